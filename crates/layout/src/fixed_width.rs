//! Which rows are in fixed-width type.
//!
//! In such type every word is as wide as its number of characters times one pitch. In other fonts "will" is half as
//! wide as "mama", so few words fit any one pitch.

use g6_page::Word;

use crate::metrics::*;
use crate::run::{Row, gap_between, is_larger};

/// In pitches. A word's ink is narrower than its characters by the blank beside its first and last. A text layer's
/// widths err by half as much, where a typeset listing centres a word in the room that its characters take.
const WIDTH_ERROR: f32 = 0.5;
/// In pitches: the blank that ink leaves at a word's two ends, and what a narrow mark at one of them adds to it.
const BEARINGS: f32 = 0.15;
const BESIDE_A_NARROW_MARK: f32 = 0.22;
/// The share of words that must fit. A row of which no more than the second share fits is in another font.
const FITTING_SHARE: f32 = 0.88;
const FOREIGN_SHARE: f32 = 0.3;

pub struct Stretch {
    pub rows: Vec<Row>,
    /// Nothing if its type is not fixed-width.
    pub pitch: Option<f32>,
}

pub fn stretches(rows: Vec<Row>) -> Vec<Stretch> {
    let mut groups = groups(rows);
    // A closing brace or a short line is too little to judge alone, and goes with its neighbour.
    for at in 1..groups.len() {
        groups[at].pitch = groups[at].pitch_beside(&groups[at - 1]);
    }
    for at in (1..groups.len()).rev() {
        groups[at - 1].pitch = groups[at - 1].pitch_beside(&groups[at]);
    }

    let mut joined: Vec<Stretch> = Vec::new();
    for group in groups {
        match joined.last_mut().filter(|last| last.has_the_pitch_of(&group)) {
            Some(last) => last.rows.extend(group.rows),
            None => joined.push(group),
        }
    }
    joined
}

/// One group if all rows share a pitch, and else one for each stretch between blank lines.
fn groups(rows: Vec<Row>) -> Vec<Stretch> {
    let is_foreign = |row: &[Row], pitch: f32| share_fitting(row, pitch).is_some_and(|share| share <= FOREIGN_SHARE);
    match pitch(&rows).filter(|&pitch| !rows.chunks(1).any(|row| is_foreign(row, pitch))) {
        Some(pitch) => vec![Stretch { rows, pitch: Some(pitch) }],
        None => parted_at_blank_lines(rows).into_iter().map(|rows| Stretch { pitch: pitch(&rows), rows }).collect(),
    }
}

impl Stretch {
    /// Its own pitch, or else its neighbour's if nothing speaks against that.
    fn pitch_beside(&self, neighbour: &Self) -> Option<f32> {
        let (own, other) = (&self.rows[0], &neighbour.rows[0]);
        let is_same_size = !is_larger(own, other, LARGER) && !is_larger(other, own, LARGER);
        let fits = |&pitch: &f32| share_fitting(&self.rows, pitch).is_none_or(|share| share >= FITTING_SHARE);
        self.pitch.or_else(|| neighbour.pitch.filter(|pitch| is_same_size && fits(pitch)))
    }

    fn has_the_pitch_of(&self, other: &Self) -> bool {
        match (self.pitch, other.pitch) {
            (Some(own), Some(other)) => are_one_pitch(own, other),
            (own, other) => own == other,
        }
    }
}

fn are_one_pitch(one: f32, other: f32) -> bool {
    one.max(other) < SAME_SIZE * one.min(other)
}

fn parted_at_blank_lines(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let mut groups: Vec<Vec<Row>> = Vec::new();
    for row in rows {
        let goes_on = |above: &Row| {
            gap_between(above, &row) < WIDEST_SPACE && line_number(above).is_some() == line_number(&row).is_some()
        };
        match groups.last_mut().filter(|group| group.last().is_some_and(goes_on)) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

pub fn length(word: &Word) -> usize {
    word.text.chars().count()
}

/// Digits have one width in most fonts, and so have Chinese characters, so neither tells anything. Nor does a short word.
fn telling(rows: &[Row]) -> impl Iterator<Item = &Word> {
    let is_telling = |word: &&Word| {
        length(word) >= FEWEST_ALIKE
            && word.text.is_ascii()
            && word.text.chars().filter(char::is_ascii_alphabetic).count() * 2 > length(word)
    };
    rows.iter().flatten().flat_map(|run| &run.words).filter(is_telling)
}

/// The width that a word's box should have, in pitches.
fn expected_width(word: &Word) -> f32 {
    if is_exact(word) {
        return length(word) as f32;
    }
    let is_narrow = |character: char| ".,:;'`!|()[]{}\"".contains(character);
    let narrow_ends = u8::from(word.text.starts_with(is_narrow)) + u8::from(word.text.ends_with(is_narrow));
    length(word) as f32 - BEARINGS - BESIDE_A_NARROW_MARK * f32::from(narrow_ends)
}

fn share_fitting(rows: &[Row], pitch: f32) -> Option<f32> {
    let fits = |word: &&Word| {
        let error = if is_exact(word) { WIDTH_ERROR / 2.0 } else { WIDTH_ERROR };
        (word.rect.width() as f32 / pitch - expected_width(word)).abs() <= error
    };
    let count = telling(rows).count();
    (count > 0).then(|| telling(rows).filter(fits).count() as f32 / count as f32)
}

/// Nothing unless the rows are fixed-width.
fn pitch(rows: &[Row]) -> Option<f32> {
    let mut words: Vec<&Word> = telling(rows).collect();
    // Running text shows after a few words that it has no pitch.
    let sample = words.get(..WORDS_OF_A_LINE * ROWS_IN_VIEW);
    if sample.is_some_and(|sample| !could_have_a_pitch(sample)) && !has_line_numbers(rows) {
        return None;
    }
    words.sort_by_key(|word| &word.text);
    words.dedup_by_key(|word| &word.text);
    let is_numbered = has_line_numbers(rows);
    if words.len() < if is_numbered { 1 } else { WORDS_OF_A_LINE } {
        return None;
    }
    // The longer half of the words gives it most exactly.
    words.sort_by_key(|word| std::cmp::Reverse(length(word)));
    let pitches =
        words[..words.len().div_ceil(2)].iter().map(|word| word.rect.width() as f32 / expected_width(word)).collect();
    let pitch = median(pitches)?;
    (is_numbered || (share_fitting(rows, pitch)? >= FITTING_SHARE && has_wide_spaces(rows, pitch))).then_some(pitch)
}

/// Whether a text layer's words have much the same width for each character, but for a title's or a caption's.
fn could_have_a_pitch(words: &[&Word]) -> bool {
    let width = |word: &&Word| word.rect.width() as f32 / length(word) as f32;
    let usual = median(words.iter().map(width).collect()).unwrap_or(0.0);
    let alike = words.iter().filter(|word| are_one_pitch(width(word), usual)).count();
    !is_exact(words[0]) || alike * 2 > words.len()
}

fn has_line_numbers(rows: &[Row]) -> bool {
    let counts_from = |first: usize| rows.iter().zip(first..).all(|(row, next)| line_number(row) == Some(next));
    rows.len() > 2 && line_number(&rows[0]).is_some_and(counts_from)
}

/// A listing's numbers are in smaller type than its text, and a table's are not. A footnote's is raised.
fn line_number(row: &Row) -> Option<usize> {
    let mut words = row.iter().flat_map(|run| &run.words);
    let first = words.next().filter(|first| is_exact(first))?;
    let number = first.text.parse::<u16>().ok()?;
    let is_larger_on_its_baseline =
        |word: &Word| SAME_SIZE * SAME_SIZE * first.size < word.size && middle(first.rect) >= middle(word.rect);
    words.all(is_larger_on_its_baseline).then_some(number.into())
}

/// A fixed-width space is as wide as a letter; any other is about half that.
fn has_wide_spaces(rows: &[Row], pitch: f32) -> bool {
    let pairs = rows.iter().flatten().flat_map(|run| run.words.windows(2));
    pairs.clone().next().is_none() || nearly_all(pairs, |two| LARGER * two[0].gap_to(&two[1]) >= pitch)
}
