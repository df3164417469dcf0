//! The verdicts on a model's free answer: on its numbers, and on what it puts in quotation marks.

use g6_page::languages::KNOWN;
use g6_page::pattern;
use g6_page::value::{Notation, Written};
use g6_page::wording::{Term, Wording};
use serde_json::json;

use crate::case::Case;
use crate::check::{Basis, Check};
use crate::claims::labels::Labels;
use crate::{text, values};

/// In words, as in "It comes to 9.94". A longer answer says itself what its number is.
const LONGEST_BARE_ANSWER: usize = 4;
/// An answer with more is a transcript, whose numbers are checked all the same.
const MOST_QUOTATIONS: usize = 100;

#[derive(Default)]
pub struct Checked {
    pub numbers: Vec<Check>,
    pub quotations: Vec<Check>,
}

/// `question` is empty where none was asked.
pub fn judge(said: &str, question: &str, case: &Case) -> Checked {
    let case = Case { may_be_worked_out: sets_a_condition(question), ..*case };
    let mut numbers = text::judge(said, &case).judgement.checks;
    numbers.retain(|check| check.claim.contains(char::is_numeric));
    let subject = subject_of(question);
    if let Some(value) = bare_value(said, &numbers).filter(|_| !subject.is_empty()) {
        let at = Some([0, said.chars().count()]);
        let checks = values::judge(&json!({subject: value}), &Labels::default(), &case).checks;
        numbers = checks.into_iter().map(|check| Check { at, pointer: None, ..check }).collect();
    }
    Checked { numbers, quotations: quotations(said, question, &case) }
}

/// "The total without the tip" or "for 3 people" asks for a figure that the page need not have.
fn sets_a_condition(question: &str) -> bool {
    question.contains(char::is_numeric)
        || Wording::of_text(question).has_any(&[
            Term::Including,
            Term::Excluding,
            Term::Each,
            Term::Aside,
            Term::Suggested,
        ])
        || question.split(|own: char| !own.is_alphabetic()).any(|word| KNOWN.supposing.contains(&word.to_lowercase()))
}

/// "What is the total?" asks for the key "is the total".
fn subject_of(question: &str) -> String {
    let words = question.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty());
    words.filter(|word| !KNOWN.asking.contains(&word.to_lowercase())).collect::<Vec<_>>().join(" ")
}

/// The value of an answer that does not name what it is.
fn bare_value<'a>(said: &'a str, numbers: &'a [Check]) -> Option<&'a str> {
    let trimmed = |text: &'a str| text.trim().trim_matches('*').trim_end_matches(['.', '!']).trim_matches('*');
    match numbers {
        _ if Written::of(trimmed(said), Notation::default()).is_some() => Some(trimmed(said)),
        [only] if only.basis == Basis::Anywhere && said.split_whitespace().count() <= LONGEST_BARE_ANSWER => {
            Some(trimmed(&only.claim))
        }
        _ => None,
    }
}

/// Each is only looked for. Those that repeat the question, and the keys of JSON, quote nothing from the page.
fn quotations(said: &str, question: &str, case: &Case) -> Vec<Check> {
    let question = question.to_lowercase();
    let marked = pattern!(r#"(?:^|[^\w"])(?:"([^"\n]+)"|“([^”\n]+)”|„([^“\n]+)“|«([^»\n]+)»)(:?)"#).captures_iter(said);
    let quoted =
        marked.filter(|found| found[5].is_empty()).filter_map(|found| (1..=4).find_map(|group| found.get(group)));
    let (mut places, mut texts) = (Vec::new(), Vec::new());
    for quotation in quoted.take(MOST_QUOTATIONS) {
        let text = quotation.as_str().trim().trim_end_matches(['.', ',', '…', '!', '?']);
        if text.contains(char::is_alphabetic) && !question.contains(&text.to_lowercase()) {
            places.push([quotation.start(), quotation.end()].map(|end| said[..end].chars().count()));
            texts.push(text);
        }
    }
    if texts.is_empty() {
        return Vec::new();
    }
    let checks = values::judge(&json!(texts), &Labels::default(), case).checks;
    let placed = |check: Check| {
        let index: Option<usize> = check.pointer.as_ref().and_then(|pointer| pointer.strip_prefix('/')?.parse().ok());
        Check { at: index.and_then(|index| places.get(index).copied()), pointer: None, ..check }
    };
    checks.into_iter().map(placed).collect()
}
