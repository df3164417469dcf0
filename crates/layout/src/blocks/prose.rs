//! Rows of ordinary text made into paragraphs. The pass over the document decides which of them are headings.

use g6_page::{Content, Passage, Word, value};

use super::Draft;
use super::lists::{self, Nesting};
use crate::metrics::*;
use crate::run::*;

/// In font sizes. A line this wide was wrapped even if the next begins with a capital; those of an address are shorter.
const WIDE_LINE: f32 = 18.0;

pub fn paragraphs(rows: Vec<Row>) -> Vec<Draft> {
    let gaps = rows.windows(2).map(|two| gap_between(&two[0], &two[1])).collect();
    let usual_gap = lower_third(gaps).unwrap_or(0.0).min(LOOSEST_LINES);
    let widest_gap = ALIGNED.max(usual_gap + FLUSH);

    let mut paragraphs: Vec<Vec<Row>> = Vec::new();
    for row in rows {
        match paragraphs.last_mut().filter(|paragraph| goes_on(paragraph, &row, widest_gap)) {
            Some(paragraph) => paragraph.push(row),
            None => paragraphs.push(vec![row]),
        }
    }
    let mut nesting = Nesting::default();
    paragraphs.into_iter().map(|rows| Draft::of_rows(Content::Paragraph(text(&rows, &mut nesting)), rows)).collect()
}

/// How a word is set, apart from its size.
#[derive(PartialEq)]
struct Look {
    is_bold: bool,
    is_italic: bool,
    is_underlined: bool,
    colour: [u8; 3],
}

impl Look {
    fn of(Word { style, .. }: &Word) -> Self {
        Self { is_bold: style.bold, is_italic: style.italic, is_underlined: style.underlined, colour: style.colour }
    }
}

/// Whether one of two lines is all in a look in which the other does not go on. A number or a link does not count.
fn changes_look(above: &Row, below: &Row) -> bool {
    let looks = |row: &Row| -> Vec<Look> {
        let is_telling = |word: &&Word| word.text.chars().filter(|own| own.is_alphabetic()).nth(1).is_some();
        words_of(row).filter(is_telling).filter(|word| word.style.link.is_none()).map(Look::of).collect()
    };
    let (above, below) = (looks(above), looks(below));
    let is_unlike = |line: &[Look], other: &[Look]| {
        line.windows(2).all(|two| two[0] == two[1]) && line.first().is_some_and(|look| !most(other, |own| own == look))
    };
    let is_emphasised = |line: &[Look]| line[0].is_bold || line[0].is_italic || line[0].is_underlined;
    above.last().zip(below.first()).is_some_and(|(end, start)| {
        (is_unlike(&above, &below) && (end != start || is_emphasised(&above)))
            || (is_unlike(&below, &above) && end != start)
    })
}

fn goes_on(paragraph: &[Row], row: &Row, widest_gap: f32) -> bool {
    let above = &paragraph[paragraph.len() - 1];
    let (ends, starts, gap) = (bounds(above), bounds(row), gap_between(above, row));
    let starts_small = row[0].starts_small() && !lists::begins_an_item(row);
    let is_same_size = !is_larger(above, row, LARGER) && !is_larger(row, above, LARGER);
    let is_set_alike =
        starts_small || !(changes_look(above, row) || changes_case(above, row) || changes_size(above, row));
    let is_indented = paragraph.len() > 1
        && !starts_small
        && (WIDEST_SPACE..FAR + NEAR).contains(&((starts.left as f32 - ends.left as f32) / row[0].size))
        && row[0].is_wordy
        && ends.right < starts.right;
    // A reader measures sizes and gaps roughly, so they count for less where a sentence plainly goes on.
    let runs_on = !is_exact(&row[0].words[0])
        && starts_small
        && is_running_text(above)
        && is_mid_sentence(&text_of(above).to_string());
    let is_close =
        if runs_on { gap < widest_gap.max(LOOSEST_LINES) } else { gap < widest_gap && is_same_size && is_set_alike };
    let are_two_titles = [above, row]
        .iter()
        .all(|line| line.iter().all(Run::is_bold) && lists::is_a_section_number(&line[0].words[0].text));
    is_close && !are_two_titles && !is_indented && ends.intersection(starts).width() > 0
}

/// A text layer shows even a small step.
fn changes_size(above: &Row, below: &Row) -> bool {
    is_exact(&above[0].words[0]) && (is_larger(above, below, SAME_SIZE) || is_larger(below, above, SAME_SIZE))
}

/// A line of capitals beside running text that is not.
fn changes_case(above: &Row, below: &Row) -> bool {
    let is_a_title_beside = |title: &Row, text: &Row| {
        is_in_capitals(words_of(title))
            && !is_in_capitals(words_of(text))
            && words_of(text).count() > WORDS_OF_A_LINE
            && !text_of(title).to_string().ends_with('.')
    };
    is_a_title_beside(above, below) || is_a_title_beside(below, above)
}

fn is_running_text(row: &Row) -> bool {
    row.iter().any(|run| run.is_wordy)
        || row.iter().filter(|run| !run.is_figure).map(|run| run.words.len()).sum::<usize>() >= WORDS_OF_A_LINE
}

fn is_mid_sentence(text: &str) -> bool {
    text.ends_with(|last: char| last.is_alphanumeric() || matches!(last, ',' | '-'))
}

/// Lines that were only wrapped are joined. Those of an address, a list or a form stay lines.
fn text(rows: &[Row], nesting: &mut Nesting) -> Passage {
    let whole = bounds(rows.iter().flatten());
    // In a narrow column, every other line after the first begins with a small letter. In an address, one may.
    let small_beginnings = rows.iter().filter(|row| row[0].starts_small()).count();
    let is_sentences = small_beginnings > 1 && small_beginnings * 2 + 1 >= rows.len();
    let wraps = |above: &Row, below: &Row| {
        let (first, line) = (&below[0].words[0], bounds(above));
        // Where a sentence goes on, only the room after the line counts, since an indented line can be full too.
        let room = if first.text.starts_with(char::is_lowercase) {
            whole.right - line.right
        } else {
            whole.width() - line.width()
        };
        // Ragged text is not filled exactly.
        let is_full = (room as f32) < first.rect.width().min(whole.width() / 3) as f32 + FAR * first.size;
        let is_long = is_running_text(above) && (rows.len() > 2 || below[0].starts_small());
        let is_an_entry = |row: &Row| row.len() > 1 && row[row.len() - 1].is_figure;
        let begins_anew = lists::begins_an_item(below)
            || counts_on(rows, below)
            || is_an_entry(above)
            || (is_a_labelled_line(below) && !below[0].starts_small());
        let is_no_address = below[0].starts_small() || is_sentences || line.width() as f32 > WIDE_LINE * first.size;
        is_long && is_full && !begins_anew && is_no_address
    };
    let mut text = Passage::default();
    for wrapped in rows.chunk_by(wraps) {
        let joint = if text.is_empty() { "" } else { "\n" }.to_owned() + &nesting.indentation(&wrapped[0]);
        text.append(&joint, Passage::unwrapped(wrapped.iter().map(text_of)));
    }
    text
}

/// Such as "Opening balance $2,400.00", or a form's label with its answer.
fn is_a_labelled_line(row: &Row) -> bool {
    let ends_with_money = words_of(row)
        .next_back()
        .is_some_and(|last| last.text.ends_with(char::is_numeric) && value::is_money(&last.text));
    row.len() > 1 || (ends_with_money && words_of(row).count() <= WORDS_OF_A_LINE)
}

/// Whether a row begins with a later number of a list that is numbered without points, as footnotes are.
fn counts_on(rows: &[Row], row: &Row) -> bool {
    let number = |row: &Row| row[0].words[0].text.parse::<u8>().ok().map(usize::from);
    let Some((first, this)) = number(&rows[0]).zip(number(row)) else { return false };
    (first + 1..first + rows.len()).contains(&this) && words_of(row).count() > 1
}

/// Whether a paragraph that was broken off at the foot of one column goes on with this one, at the head of the next.
pub fn resumes(before: &Draft, after: &Draft) -> bool {
    let (Content::Paragraph(start), Content::Paragraph(rest)) = (&before.content, &after.content) else { return false };
    let foot = before.lines.last().and_then(|line| line.words.last());
    let head = after.lines.first().and_then(|line| line.words.first());
    let is_long = |line: Option<&str>| line.is_some_and(|line| line.split(' ').count() >= WORDS_OF_A_LINE);
    foot.zip(head).is_some_and(|(foot, head)| head.rect.bottom < foot.rect.top) && {
        let (start, rest) = (start.to_string(), rest.to_string());
        is_mid_sentence(&start)
            && rest.starts_with(char::is_lowercase)
            && is_long(start.lines().last())
            && is_long(rest.lines().next())
    }
}
