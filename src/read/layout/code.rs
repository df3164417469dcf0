//! Fixed-width text, kept line for line with its indentation.
//!
//! In such text every word is as wide as its number of characters times one pitch. In other fonts "will" is half as
//! wide as "mama", so few words fit any one pitch.

use super::{Draft, Row, gap_between, middle_of_row};
use crate::read::{Content, Word};

/// In pitches. A word's ink is narrower than its characters by the blank beside its first and last.
const WIDTH_ERROR: f32 = 0.5;
/// Shorter words fit any pitch.
const SHORTEST_WORD: usize = 3;
/// The fewest different words that show a font to be fixed-width, and the share of them that must fit.
const FEWEST_WORDS: usize = 6;
const FITTING_SHARE: f32 = 0.88;
/// In font sizes: a blank line sets one group of rows apart from the next.
const BLANK_LINE: f32 = 0.9;
const MOST_BLANK_LINES: usize = 3;

pub enum Stretch {
    Code(Draft),
    Other(Vec<Row>),
}

struct Group {
    rows: Vec<Row>,
    pitch: Option<f32>,
}

pub fn stretches(rows: Vec<Row>) -> Vec<Stretch> {
    let mut groups: Vec<Group> = match pitch(&rows) {
        Some(pitch)
            if rows
                .iter()
                .all(|row| share_fitting(std::slice::from_ref(row), pitch).is_none_or(|share| share > 0.3)) =>
        {
            vec![Group { rows, pitch: Some(pitch) }]
        }
        _ => parted_at_blank_lines(rows).into_iter().map(|rows| Group { pitch: pitch(&rows), rows }).collect(),
    };
    // A closing brace or a short line is too little to judge alone, and goes with its neighbour.
    let order: Vec<usize> = (1..groups.len()).collect();
    for (at, beside) in order.iter().map(|&at| (at, at - 1)).chain(order.iter().rev().map(|&at| (at - 1, at))) {
        if let (None, Some(pitch)) = (groups[at].pitch, groups[beside].pitch) {
            let is_same_size =
                (super::size_of_row(&groups[at].rows[0]) / super::size_of_row(&groups[beside].rows[0]) - 1.0).abs()
                    < 0.3;
            groups[at].pitch = (is_same_size
                && share_fitting(&groups[at].rows, pitch).is_none_or(|share| share >= FITTING_SHARE))
            .then_some(pitch);
        }
    }

    let mut joined: Vec<Group> = Vec::new();
    for group in groups {
        let is_alike = |last: &&mut Group| {
            last.pitch.zip(group.pitch).map_or(last.pitch == group.pitch, |(a, b)| (a / b - 1.0).abs() < 0.05)
        };
        match joined.last_mut().filter(is_alike) {
            Some(last) => last.rows.extend(group.rows),
            None => joined.push(group),
        }
    }
    let stretch = |Group { rows, pitch }| match pitch {
        Some(pitch) => Stretch::Code(Draft::of_rows(Content::Code(typed(&rows, pitch)), rows)),
        None => Stretch::Other(rows),
    };
    joined.into_iter().map(stretch).collect()
}

fn parted_at_blank_lines(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let mut groups: Vec<Vec<Row>> = Vec::new();
    for row in rows {
        match groups.last_mut().filter(|group| group.last().is_some_and(|above| gap_between(above, &row) < BLANK_LINE))
        {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

fn length(word: &Word) -> usize {
    word.text.chars().count()
}

/// Digits have one width in most fonts, and so have Chinese characters, so neither tells anything.
fn telling(rows: &[Row]) -> impl Iterator<Item = &Word> {
    let is_telling = |word: &&Word| {
        length(word) >= SHORTEST_WORD
            && word.text.is_ascii()
            && word.text.chars().filter(char::is_ascii_alphabetic).count() * 2 > length(word)
    };
    rows.iter().flatten().flat_map(|run| &run.words).filter(is_telling)
}

/// A word's width in characters, with the blank that its ink leaves at its ends.
fn expected_width(word: &Word) -> f32 {
    let is_narrow = |character: char| ".,:;'`!|()[]{}\"".contains(character);
    match word.certainty {
        crate::read::Certainty::Exact => length(word) as f32,
        _ => {
            length(word) as f32
                - 0.15
                - 0.22
                    * f32::from(u8::from(word.text.starts_with(is_narrow)) + u8::from(word.text.ends_with(is_narrow)))
        }
    }
}

fn share_fitting(rows: &[Row], pitch: f32) -> Option<f32> {
    let fits = |word: &&Word| {
        let error = if word.certainty == crate::read::Certainty::Exact { WIDTH_ERROR / 5.0 } else { WIDTH_ERROR };
        (word.rect.width() as f32 / pitch - expected_width(word)).abs() <= error
    };
    let count = telling(rows).count();
    (count > 0).then(|| telling(rows).filter(fits).count() as f32 / count as f32)
}

/// Nothing unless the rows are fixed-width.
fn pitch(rows: &[Row]) -> Option<f32> {
    let mut words: Vec<&Word> = telling(rows).collect();
    words.sort_by_key(|word| &word.text);
    words.dedup_by_key(|word| &word.text);
    if words.len() < FEWEST_WORDS {
        return None;
    }
    // The longer half of the words gives it most exactly.
    words.sort_by_key(|word| std::cmp::Reverse(length(word)));
    let pitches =
        words[..words.len().div_ceil(2)].iter().map(|word| word.rect.width() as f32 / expected_width(word)).collect();
    let pitch = super::median(pitches)?;
    (share_fitting(rows, pitch)? >= FITTING_SHARE && has_wide_spaces(rows, pitch)).then_some(pitch)
}

/// A fixed-width space is as wide as a letter; any other is about half that.
fn has_wide_spaces(rows: &[Row], pitch: f32) -> bool {
    let spaces = || {
        rows.iter()
            .flatten()
            .flat_map(|run| run.words.windows(2))
            .map(|two| two[1].rect.left.saturating_sub(two[0].rect.right) as f32)
    };
    spaces().filter(|&space| space >= 0.9 * pitch).count() * 4 >= spaces().count() * 3
}

fn typed(rows: &[Row], pitch: f32) -> String {
    let start_of =
        |word: &Word| (word.rect.left as f32).midpoint(word.rect.right as f32) - length(word) as f32 * pitch / 2.0;
    // A misread character shifts a word's middle, so its ink decides where the two disagree.
    let start_of = |word: &Word| start_of(word).clamp(word.rect.left as f32 - 0.4 * pitch, word.rect.left as f32);
    let margin = rows.iter().map(|row| start_of(&row[0].words[0])).fold(f32::MAX, f32::min);
    let steps = rows.windows(2).map(|two| middle_of_row(&two[1]) - middle_of_row(&two[0])).collect();
    let line_height = super::lower_third(steps).unwrap_or(1.0).max(pitch);

    let mut text = String::new();
    for (at, row) in rows.iter().enumerate() {
        if let Some(above) = at.checked_sub(1) {
            let lines = ((middle_of_row(row) - middle_of_row(&rows[above])) / line_height).round() as usize;
            text += &"\n".repeat(lines.clamp(1, MOST_BLANK_LINES + 1));
        }
        let mut end = None;
        for word in row.iter().flat_map(|run| &run.words) {
            let blank = ((start_of(word) - end.unwrap_or(margin)) / pitch).round() as usize;
            text += &" ".repeat(blank);
            text += &word.text;
            end = Some(
                (start_of(word) + length(word) as f32 * pitch)
                    .clamp(word.rect.right as f32, word.rect.right as f32 + 0.4 * pitch),
            );
        }
    }
    text
}
