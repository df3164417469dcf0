//! A run is words with only spaces between them: a column's line, or a table's cell. A row is runs side by side.

use g6_page::{Passage, Rect, Word, script, value};

use crate::metrics::{self, FAR, FEWEST_ALIKE, WORDS_OF_A_LINE, around, middle, usual_size};

pub struct Run {
    /// From left to right. There is at least one.
    pub words: Vec<Word>,
    pub rect: Rect,
    pub size: f32,
    /// A figure, perhaps with its unit, or the dash that stands for none.
    pub is_figure: bool,
    /// Whether it has enough words, with enough letters, for a line of running text.
    pub is_wordy: bool,
}

/// From left to right.
pub type Row = Vec<Run>;

impl Run {
    pub fn new(words: Vec<Word>) -> Self {
        let rect = around(words.iter().map(|word| word.rect));
        Self { size: usual_size(&words), rect, is_figure: are_a_figure(&words), is_wordy: are_wordy(&words), words }
    }

    /// Its text, if it has one word.
    pub fn only_word(&self) -> Option<&str> {
        if let [only] = &self.words[..] { Some(&only.text) } else { None }
    }

    /// Whether it begins as the middle of a sentence does: with a small letter, or in a script without capitals.
    pub fn starts_small(&self) -> bool {
        let first = characters(&self.words).find(|character| character.is_alphanumeric());
        first.is_some_and(|first| first.is_alphabetic() && !first.is_uppercase()) && !self.has_bullet()
    }

    /// Whether it may be the rest of a sentence. A long line that is all in capitals does not show that it is not.
    pub fn may_go_on(&self) -> bool {
        self.starts_small() || (self.words.len() > WORDS_OF_A_LINE && is_in_capitals(&self.words))
    }

    pub fn has_bullet(&self) -> bool {
        g6_page::words::is_bullet(&self.words[0].text)
    }

    pub fn is_bold(&self) -> bool {
        self.words.iter().all(|word| word.style.bold)
    }

    pub fn has_a_digit(&self) -> bool {
        characters(&self.words).any(char::is_numeric)
    }

    pub fn has_money(&self) -> bool {
        self.words.iter().any(|word| word.text.contains(char::is_numeric) && value::is_money(&word.text))
    }
}

fn characters(words: &[Word]) -> impl Iterator<Item = char> + Clone {
    words.iter().flat_map(|word| word.text.chars())
}

pub fn are_a_figure(words: &[Word]) -> bool {
    /// In letters, as in "12 USD".
    const LONGEST_UNIT: usize = 3;
    const BLANK_MARKS: [&str; 8] = ["-", "–", "—", ":", "..", "n/a", "n.a.", "na"];
    let digits = characters(words).filter(|character| character.is_numeric()).count();
    match words {
        [only] if digits == 0 => BLANK_MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(&only.text)),
        _ => digits > 0 && characters(words).filter(|own| own.is_alphabetic()).nth(digits.min(LONGEST_UNIT)).is_none(),
    }
}

fn are_wordy(words: &[Word]) -> bool {
    /// A name or a label seldom has so many.
    const FEWEST_LETTERS: usize = 16;
    let weight = |own: char| if script::is_unspaced(own) { 2 } else { usize::from(own.is_alphabetic()) };
    let letters: usize = characters(words).map(weight).sum();
    letters >= FEWEST_LETTERS
        && letters * 3 > characters(words).count() * 2
        && (words.len() >= FEWEST_ALIKE || characters(words).any(script::is_unspaced))
}

/// A short abbreviation does not count.
pub fn is_in_capitals<'a>(words: impl IntoIterator<Item = &'a Word>) -> bool {
    let mut capitals = 0;
    for letter in words.into_iter().flat_map(|word| word.text.chars()) {
        if letter.is_lowercase() {
            return false;
        }
        capitals += usize::from(letter.is_uppercase());
    }
    capitals > FEWEST_ALIKE
}

pub fn words_of(row: &[Run]) -> impl DoubleEndedIterator<Item = &Word> + Clone {
    row.iter().flat_map(|run| &run.words)
}

pub fn bounds<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Rect {
    around(runs.into_iter().map(|run| run.rect))
}

pub fn size_of_row(row: &[Run]) -> f32 {
    if let [only] = row { only.size } else { usual_size(words_of(row)) }
}

pub fn middle_of_row(row: &[Run]) -> f32 {
    row.iter().map(|run| middle(run.rect)).sum::<f32>() / row.len().max(1) as f32
}

/// The blank between two rows, in font sizes. It is negative where they overlap.
pub fn gap_between(above: &[Run], below: &[Run]) -> f32 {
    let (upper, lower) = (size_of_row(above), size_of_row(below));
    (middle_of_row(below) - middle_of_row(above) - upper.midpoint(lower)) / upper.min(lower).max(upper.max(lower) / FAR)
}

/// Whether one row's type is larger than another's, beyond what a reader's measure varies.
pub fn is_larger(row: &[Run], other: &[Run], factor: f32) -> bool {
    size_of_row(row) > factor * metrics::noise(&other[0].words[0]) * size_of_row(other)
}

pub fn in_reading_order(row: Row) -> Vec<Word> {
    let mut words: Vec<Word> = row.into_iter().flat_map(|run| run.words).collect();
    script::into_logical_order(&mut words, |word| &word.text);
    words
}

/// The text of runs that stand side by side.
pub fn text_of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Passage {
    let mut words: Vec<&Word> = runs.into_iter().flat_map(|run| &run.words).collect();
    script::into_logical_order(&mut words, |word| &word.text);
    Passage::of(words)
}
