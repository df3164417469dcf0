//! Rows of words cut into the phrases that can be a label or a value.

use g6_page::value::{Notation, Unit, Written};
use g6_page::{Certainty, NOT_TICKED, Rect, TICKED, Word, pattern};

use crate::rules::Rules;
use crate::{middle, runs};

/// In font sizes: the widest space within a phrase, which is a little more than a typewriter's.
const WIDEST_SPACE: f32 = 1.0;
/// In font sizes: how far a label stands from its number, and a comb's characters from one another.
const AFTER_A_NUMBER: f32 = 3.0;
const BETWEEN_TEETH: f32 = 2.2;
/// A row of boxes for one character each has at least this many.
const FEWEST_TEETH: usize = 4;
/// Type is another if it is larger by this factor. A reader's sizes vary far more than a text layer's.
const LARGER_IF_EXACT: f32 = 1.08;
const LARGER_IF_READ: f32 = 1.3;
/// No figure takes more words, with its currency and its scale or its month's name.
const MOST_WORDS_OF_A_FIGURE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Words,
    /// An amount, a date or a code.
    Figure,
    Tick {
        is_ticked: bool,
    },
}

pub struct Phrase {
    /// Their numbers on the page, in reading order.
    pub words: Vec<usize>,
    pub rect: Rect,
    pub size: f32,
    pub kind: Kind,
    pub is_bold: bool,
    pub is_exact: bool,
    pub has_a_colon: bool,
    pub starts_small: bool,
    /// The width of its first word.
    pub first_width: u32,
}

/// A word, on a page that is mirrored if its script runs from right to left.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub number: usize,
    pub word: &'a Word,
    pub rect: Rect,
}

impl Phrase {
    fn new(placed: &[Placed]) -> Self {
        let mut in_order = placed.to_vec();
        in_order.sort_by_key(|own| own.number);
        let (words, last) = (|| in_order.iter().map(|own| own.word), placed[placed.len() - 1].word);
        Self {
            words: in_order.iter().map(|own| own.number).collect(),
            rect: placed.iter().map(|own| own.rect).fold(placed[0].rect, Rect::union),
            size: runs::usual_size(words()),
            kind: kind_of(&in_order),
            is_bold: last.style.bold,
            is_exact: last.certainty == Certainty::Exact,
            has_a_colon: has_a_colon(last),
            starts_small: placed[0].word.text.starts_with(|first: char| first.is_lowercase() || first == '('),
            first_width: placed[0].rect.width(),
        }
    }

    pub fn is_larger_than(&self, other: &Self) -> bool {
        self.size > other.size * if self.is_exact && other.is_exact { LARGER_IF_EXACT } else { LARGER_IF_READ }
    }

    pub fn has_the_size_of(&self, other: &Self) -> bool {
        !self.is_larger_than(other) && !other.is_larger_than(self)
    }

    pub fn has_the_type_of(&self, other: &Self) -> bool {
        self.has_the_size_of(other) && (self.is_bold == other.is_bold || !self.is_exact)
    }
}

fn has_a_colon(word: &Word) -> bool {
    word.text.ends_with([':', '：'])
}

fn tick_of(word: &Word) -> Option<bool> {
    [NOT_TICKED, TICKED].iter().position(|tick| *tick == word.text).map(|at| at == 1)
}

fn kind_of(placed: &[Placed]) -> Kind {
    let words = || placed.iter().map(|own| own.word);
    if let Some(is_ticked) = tick_of(placed[0].word) {
        return Kind::Tick { is_ticked };
    }
    let has_digits = words().any(|word| word.text.contains(char::is_numeric));
    let has_letters = words().any(|word| word.text.contains(char::is_alphabetic));
    let is_one_value = || {
        placed.len() <= MOST_WORDS_OF_A_FIGURE && Written::of(&g6_page::joined(words()), Notation::default()).is_some()
    };
    if has_digits && (!has_letters || is_one_value()) { Kind::Figure } else { Kind::Words }
}

/// `row` runs from left to right. Leaders, arrows and currency signs that stand alone are left out.
pub fn of_row(row: &[Placed], rules: &Rules) -> Vec<Phrase> {
    let has_content = |part: &&[Placed]| {
        part.iter().any(|own| own.word.text.contains(char::is_alphanumeric) || tick_of(own.word).is_some())
    };
    let kept: Vec<Placed> = row.iter().copied().filter(|own| !is_leader(own.word)).collect();
    let parts: Vec<&[Placed]> = kept.chunk_by(|a, b| goes_on(a, b, rules)).collect();
    let (mut phrases, mut rest) = (Vec::new(), &parts[..]);
    while let Some(first) = rest.first() {
        let count = teeth(rest).or_else(|| numbered_label(rest, phrases.last(), rules)).unwrap_or(1);
        if count > 1 || has_content(first) {
            phrases.push(Phrase::new(&rest[..count].concat()));
        }
        rest = &rest[count..];
    }
    phrases
}

fn is_leader(word: &Word) -> bool {
    word.text.chars().all(|mark| matches!(mark, '.' | '…' | '·' | '_' | '▶' | '►'))
}

fn gap(left: &Placed, right: &Placed) -> f32 {
    right.rect.left.saturating_sub(left.rect.right) as f32 / left.word.size.max(right.word.size)
}

fn has_a_rule_between(left: &Placed, right: &Placed, rules: &Rules) -> bool {
    let between = left.rect.right - left.rect.width() / 4..right.rect.left + right.rect.width() / 4;
    rules.stands_between(between, middle(right.rect) as u32)
}

/// What is filled into a form's sentence is in another size than the sentence.
fn goes_on(left: &Placed, right: &Placed, rules: &Rules) -> bool {
    let (a, b) = (left.word, right.word);
    let is_plain =
        |word: &Word| word.certainty == Certainty::Exact && !word.style.raised && Unit::named(&word.text).is_none();
    let changes_size = is_plain(a) && is_plain(b) && a.size.max(b.size) > LARGER_IF_EXACT * a.size.min(b.size);
    let is_a_tick = tick_of(a).is_some() || tick_of(b).is_some();
    gap(left, right) < WIDEST_SPACE
        && !(has_a_colon(a) || is_a_tick || changes_size || has_a_rule_between(left, right, rules))
}

/// How many parts at the start are the characters of a comb, a row of boxes for one character each.
fn teeth(parts: &[&[Placed]]) -> Option<usize> {
    let is_a_tooth = |part: &[Placed]| part.iter().all(|own| own.word.text.chars().count() == 1);
    let follows = |two: &&[&[Placed]]| is_a_tooth(two[1]) && gap(&two[0][two[0].len() - 1], &two[1][0]) < BETWEEN_TEETH;
    let count = usize::from(is_a_tooth(parts[0])) * (1 + parts.windows(2).take_while(follows).count());
    (parts[..count].iter().map(|part| part.len()).sum::<usize>() >= FEWEST_TEETH).then_some(count)
}

/// Two parts, if they are a box's number and its label. After other words in its box, a number is their value.
fn numbered_label(parts: &[&[Placed]], before: Option<&Phrase>, rules: &Rules) -> Option<usize> {
    let [[number], [first, ..], ..] = parts else { return None };
    let opens_its_box = before
        .is_none_or(|before| rules.stands_between(before.rect.right..number.rect.left + 1, middle(number.rect) as u32));
    let is_label = first.word.text.starts_with(char::is_alphabetic) && !has_a_rule_between(number, first, rules);
    (opens_its_box && is_label && gap(number, first) < AFTER_A_NUMBER)
        .then_some(2)
        .filter(|_| pattern!(r"^\d{1,2}[a-z]?\.?$").is_match(&number.word.text))
}
