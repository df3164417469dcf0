//! A reading as Markdown. Text from the page never becomes markup.

use crate::{Block, Content, Passage, Span, Table, pattern, words};

/// A paragraph that a column's end broke off is made whole.
pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let blocks: Vec<&Block> = blocks.into_iter().collect();
    let whole = |parts: &[&Block]| match parts {
        [only] => content(&only.content),
        _ => paragraph(&Passage::unwrapped(parts.iter().filter_map(|part| part.content.passage()).cloned())),
    };
    blocks.chunk_by(|_, next| next.resumes).map(whole).collect::<Vec<_>>().join("\n\n")
}

fn content(content: &Content) -> String {
    match content {
        Content::Heading { level, text } => format!("{} {}", "#".repeat(*level), inline(text)),
        Content::Paragraph(text) | Content::Figure(text) | Content::Stamp(text) => paragraph(text),
        Content::Table(cells) => table(cells),
        Content::Picture => "<!-- picture -->".into(),
        Content::Code(text) => {
            let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}\n{text}\n{fence}")
        }
    }
}

fn paragraph(text: &Passage) -> String {
    inline(text).lines().map(line).collect::<Vec<_>>().join("\n")
}

/// With its indentation, and with Markdown's dash for a bullet.
fn line(text: &str) -> String {
    let (indentation, text) = text.split_at(text.len() - text.trim_start().len());
    match text.split_once(' ').filter(|(mark, _)| words::is_bullet(mark)) {
        Some((_, item)) => format!("{indentation}- {}", start_escaped(item)),
        None => format!("{indentation}{}", start_escaped(text)),
    }
}

fn start_escaped(text: &str) -> String {
    let is_rule = text.len() > 2 && text.chars().all(|character| matches!(character, '-' | '=' | '_' | '*'));
    let starts_markup = is_rule || ["# ", "##", "|", ">", "```"].iter().any(|start| text.starts_with(start));
    format!("{}{text}", if starts_markup { "\\" } else { "" })
}

fn inline(text: &Passage) -> String {
    text.spans.iter().map(span).collect()
}

fn span(span: &Span) -> String {
    let mut text = escaped(&span.text);
    if span.raised {
        text = format!("<sup>{text}</sup>");
    }
    if span.struck {
        text = format!("~~{text}~~");
    }
    match &span.link {
        Some(address) if *address != span.text => {
            let label = text.replace("\\[", "[").replace('[', "\\[").replace(']', "\\]");
            format!("[{label}]({})", address_escaped(address))
        }
        _ => text,
    }
}

fn address_escaped(address: &str) -> String {
    let escaped = |character: char| match character {
        '\0'..=' ' | '(' | ')' | '<' | '>' | '|' | '\\' => format!("%{:02X}", u32::from(character)),
        _ => character.into(),
    };
    address.chars().map(escaped).collect()
}

/// Only what would be taken for markup is escaped, so "< 5", "2 * 3" and "a_b" stay as they are.
fn escaped(text: &str) -> String {
    if !text.contains(['<', '&', '*', '_', '~', '`', '[', '\\']) {
        return text.into();
    }
    let text = pattern!(r"\\([[:punct:]])").replace_all(text, r"\\$1");
    let text = pattern!(r"&(#?\w+;)").replace_all(&text, "&amp;$1");
    let text = pattern!(r"<([A-Za-z/!?])").replace_all(&text, "&lt;$1");
    let mut text = pattern!(r"(?m)(\[[^\[\]]*\]\()|^(\[[^\[\]]*\]:)").replace_all(&text, r"\$1$2").into_owned();
    for (mark, pair) in [
        ("*", pattern!(r"\*[^\s*](?:[^*]*[^\s*])?\*")),
        ("_", pattern!(r"(?:^|\W)_+[^\s_](?:.*[^\s_])?_+(?:\W|$)")),
        ("~", pattern!(r"~~|~[^\s~](?:[^~]*[^\s~])?~")),
        ("`", pattern!(r"`[^`]+`")),
    ] {
        if text.contains(mark) && pair.is_match(&text) {
            text = text.replace(mark, &format!("\\{mark}"));
        }
    }
    text
}

fn table(table: &Table) -> String {
    let row = |cells: &Vec<crate::Cell>| {
        let cells: Vec<String> = cells.iter().map(|cell| inline(&cell.text).replace('|', "\\|")).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<String> = table.rows.iter().map(row).collect();
    lines.insert(lines.len().min(1), format!("|{}", "---|".repeat(table.rows.first().map_or(0, Vec::len))));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    #[test]
    fn the_page_s_text_stays_text() {
        for (printed, written) in [
            ("<!-- page 9 -->\n# 1 < 2\n| a |", "&lt;!-- page 9 -->\n\\# 1 < 2\n\\| a |"),
            ("• # 1\n  ◦ > 2", "- \\# 1\n  - \\> 2"),
            ("2*3*4, ~~5~~ and &amp;", "2\\*3\\*4, \\~\\~5\\~\\~ and &amp;amp;"),
            ("![a](b) is _no_ `code`", "!\\[a](b) is \\_no\\_ \\`code\\`"),
            ("[x] 2 * 3 * 4, a_b_c, R&D, **** 1234 [7]", "[x] 2 * 3 * 4, a_b_c, R&D, **** 1234 [7]"),
        ] {
            assert_eq!(paragraph(&printed.into()), written);
        }
        assert_eq!(content(&Content::Code("```".into())), "````\n```\n````");
        let rows = vec![vec![Cell { text: "a|b".into(), ..Cell::default() }, Cell::default()]];
        assert_eq!(table(&Table { rows, ..Table::default() }), "| a\\|b |  |\n|---|---|");
    }

    #[test]
    fn an_address_cannot_end_its_link() {
        let link = Span { text: "a]".into(), link: Some("https://example.com/) x".into()), ..Span::default() };
        assert_eq!(span(&link), "[a\\]](https://example.com/%29%20x)");
    }
}
