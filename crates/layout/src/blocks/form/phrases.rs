//! Rows of words cut into the phrases that can be a label or a value.

use g6_page::value::{Notation, Unit, Written};
use g6_page::{NOT_TICKED, Rect, TICKED, Word, pattern};

use crate::metrics::{self, FAR, FEWEST_ALIKE, NEAR, WORDS_OF_A_LINE, is_exact, middle};
use crate::separators::Rules;

/// In font sizes: how far a comb's characters stand from one another.
const BETWEEN_TEETH: f32 = 2.2;
/// Type is another if it is larger by this factor, and by what a reader's measure varies.
const OTHER_TYPE: f32 = 1.08;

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
    noise: f32,
    colour: [u8; 3],
    pub has_a_colon: bool,
    /// Whether it ends with a full stop or a comma.
    pub is_punctuated: bool,
    pub starts_small: bool,
    /// Whether it is words after a box's number, as "12a Codes" is.
    pub is_numbered: bool,
    /// Whether it is the key of a reference, such as "[2]", or a bullet with its item.
    pub is_a_list_mark: bool,
    pub has_cents: bool,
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
            size: metrics::usual_size(words()),
            kind: kind_of(&in_order),
            is_bold: last.style.bold,
            is_exact: is_exact(last),
            noise: metrics::noise(last),
            colour: if last.style.link.is_some() { placed[0].word } else { last }.style.colour,
            has_a_colon: has_a_colon(last),
            is_punctuated: last.text.ends_with(['.', ',']),
            starts_small: placed[0].word.text.starts_with(|first: char| first.is_lowercase() || first == '('),
            is_numbered: placed.len() > 1
                && is_a_box_number(&placed[0].word.text)
                && placed[1].word.text.starts_with(char::is_alphabetic),
            is_a_list_mark: pattern!(r"^\[\d+\]$").is_match(&placed[0].word.text)
                || g6_page::words::is_bullet(&placed[0].word.text),
            has_cents: words().any(|word| word.text.contains(char::is_numeric) && g6_page::value::is_money(&word.text)),
            first_width: placed[0].rect.width(),
        }
    }

    pub fn is_larger_than(&self, other: &Self) -> bool {
        self.size > other.size * OTHER_TYPE * self.noise.max(other.noise)
    }

    /// Whether it looks like the answer to that label.
    pub fn is_written_in(&self, label: &Self) -> bool {
        self.is_larger_than(label) || (self.colour != label.colour && !label.is_larger_than(self))
    }

    pub fn has_the_size_of(&self, other: &Self) -> bool {
        !self.is_larger_than(other) && !other.is_larger_than(self)
    }

    pub fn has_the_type_of(&self, other: &Self) -> bool {
        self.has_the_size_of(other) && self.colour == other.colour && (self.is_bold == other.is_bold || !self.is_exact)
    }
}

fn is_a_box_number(text: &str) -> bool {
    pattern!(r"^\d{1,2}[a-z]?\.?$").is_match(text)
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
    let is_one_value =
        || placed.len() < WORDS_OF_A_LINE && Written::of(&g6_page::joined(words()), Notation::default()).is_some();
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

/// What is filled into a form's sentence is in another size than the sentence.
fn goes_on(left: &Placed, right: &Placed, rules: &Rules) -> bool {
    let (a, b) = (left.word, right.word);
    let is_plain = |word: &Word| is_exact(word) && !word.style.raised && Unit::named(&word.text).is_none();
    let changes_size = is_plain(a) && is_plain(b) && a.size.max(b.size) > OTHER_TYPE * a.size.min(b.size);
    let is_a_tick = tick_of(a).is_some() || tick_of(b).is_some();
    gap(left, right) < NEAR && !(has_a_colon(a) || is_a_tick || changes_size || rules.part(left.rect, right.rect))
}

/// How many parts at the start are the characters of a comb, a row of boxes for one character each.
fn teeth(parts: &[&[Placed]]) -> Option<usize> {
    let is_a_tooth = |part: &[Placed]| part.iter().all(|own| own.word.text.chars().count() == 1);
    let follows = |two: &&[&[Placed]]| is_a_tooth(two[1]) && gap(&two[0][two[0].len() - 1], &two[1][0]) < BETWEEN_TEETH;
    let count = usize::from(is_a_tooth(parts[0])) * (1 + parts.windows(2).take_while(follows).count());
    (parts[..count].iter().map(|part| part.len()).sum::<usize>() > FEWEST_ALIKE).then_some(count)
}

/// Two parts, if they are a box's number and its label. After other words in its box, a number is their value.
fn numbered_label(parts: &[&[Placed]], before: Option<&Phrase>, rules: &Rules) -> Option<usize> {
    let [[number], [first, ..], ..] = parts else { return None };
    let opens_its_box = before
        .is_none_or(|before| rules.stands_between(before.rect.right..number.rect.left + 1, middle(number.rect) as u32));
    let is_label = first.word.text.starts_with(char::is_alphabetic) && !rules.part(number.rect, first.rect);
    (opens_its_box && is_label && gap(number, first) < FAR).then_some(2).filter(|_| is_a_box_number(&number.word.text))
}
