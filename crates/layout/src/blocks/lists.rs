//! The items of a list: what marks one, and how deeply it is nested.

use g6_page::{NOT_TICKED, TICKED, pattern};

use crate::metrics::{FAR, MOST_LINES, WIDEST_SPACE};
use crate::run::Run;

/// A bullet, a dash, a tick, or a number or letter such as "3.", "2.1", "(a)" or "iv)".
pub fn is_mark(text: &str) -> bool {
    let inner = text.trim_start_matches(['(', '[']).trim_end_matches(['.', ')', ']']);
    let is_counter = inner.len() <= 2 || inner.chars().all(|c| matches!(c, 'i' | 'v' | 'x'));
    g6_page::words::is_bullet(text)
        || matches!(text, "-" | "–" | "—" | "*" | "✓" | "✔" | TICKED | NOT_TICKED)
        || is_a_clause_number(inner)
        || (inner.len() < text.len() && !inner.is_empty() && is_counter && inner.chars().all(char::is_alphanumeric))
}

/// A mark, or a bare number such as a footnote or a chapter has.
pub fn is_a_counter(text: &str) -> bool {
    text.parse::<u8>().is_ok() || is_mark(text)
}

/// Such as "2", "2.1." or "A.3".
pub fn is_a_section_number(text: &str) -> bool {
    pattern!(r"^(?:\d{1,2}(?:\.\d{1,2})*|[A-H](?:\.\d{1,2})+)\.?$").is_match(text)
}

/// With one digit on each level, so that it cannot be an amount.
fn is_a_clause_number(text: &str) -> bool {
    text.contains('.') && text.split('.').all(|part| part.len() == 1 && part.chars().all(|c| c.is_ascii_digit()))
}

/// Whether a line begins with a mark and some text. "4.2 million" is the middle of a sentence.
pub fn begins_an_item(line: &[Run]) -> bool {
    let mut words = line.iter().flat_map(|run| &run.words);
    let Some((mark, first)) = words.next().zip(words.next()) else { return false };
    is_mark(&mark.text) && !(is_a_clause_number(&mark.text) && first.text.starts_with(char::is_lowercase))
}

/// A wrapped line may begin with "E. Smith" or "pp. 12", but no list does.
fn could_open_a_list(mark: &str) -> bool {
    let counter = mark.trim_matches(|character: char| !character.is_alphanumeric());
    matches!(counter, "" | "1" | "a" | "i") || counter.ends_with(".1")
}

/// The items that are open, as a column is read from the top. The outermost comes first.
#[derive(Default)]
pub struct Nesting(Vec<Item>);

struct Item {
    left: f32,
    /// Characters from the line's start to the item's text, which is where Markdown wants an inner list to begin.
    text_at: usize,
}

impl Nesting {
    /// The spaces that go before the next line. Only an item within another has any.
    pub fn indentation(&mut self, line: &[Run]) -> String {
        let Some(first) = line.first().and_then(|run| run.words.first()) else { return String::new() };
        let (left, size) = (first.rect.left as f32, line[0].size);
        let goes_on_a_list = self.0.iter().any(|item| (left - item.left).abs() < WIDEST_SPACE * size);
        self.0.retain(|outer| left - outer.left >= WIDEST_SPACE * size);
        self.0.truncate(MOST_LINES);
        if !begins_an_item(line) || !(goes_on_a_list || self.0.is_empty() || could_open_a_list(&first.text)) {
            return String::new();
        }
        // A mark that stands much further right is in another part of the page.
        if self.0.last().is_some_and(|outer| left - outer.left > 2.0 * FAR * size) {
            self.0.clear();
        }
        let spaces = self.0.last().map_or(0, |outer| outer.text_at);
        self.0.push(Item { left, text_at: spaces + first.text.chars().count() + 1 });
        " ".repeat(spaces)
    }
}
