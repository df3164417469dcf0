//! Fixed-width text, kept line for line with its indentation.

use std::borrow::Cow;
use std::ops::Range;

use g6_page::Word;

use crate::fixed_width::length;
use crate::metrics::{FEWEST_ALIKE, is_exact, lower_third};
use crate::run::{Row, middle_of_row};

/// In pitches: the furthest that a character's ink is from the edge of its place.
const WIDEST_BEARING: f32 = 0.4;

/// Where the places of a word's characters begin and end, which is a little outside its ink.
fn places(word: &Word, pitch: f32) -> Range<f32> {
    let (left, right, width) = (word.rect.left as f32, word.rect.right as f32, length(word) as f32 * pitch);
    // A misread character shifts a word's middle, so its ink decides where the two disagree.
    let start = (left.midpoint(right) - width / 2.0).clamp(left - WIDEST_BEARING * pitch, left);
    start..(start + width).clamp(right, right + WIDEST_BEARING * pitch)
}

/// Readers take a bar for a small L, which in a fixed-width font fills more than half its place.
fn spelt(word: &Word, pitch: f32) -> Cow<'_, str> {
    let is_bars = !is_exact(word)
        && word.text.chars().all(|character| matches!(character, 'l' | '|'))
        && word.rect.width() as f32 / pitch < length(word) as f32 - 1.0 / 2.0;
    if is_bars { word.text.replace('l', "|").into() } else { word.text.as_str().into() }
}

pub fn typed(rows: &[Row], pitch: f32) -> String {
    let margin = rows.iter().map(|row| places(&row[0].words[0], pitch).start).fold(f32::MAX, f32::min);
    let steps = rows.windows(2).map(|two| middle_of_row(&two[1]) - middle_of_row(&two[0])).collect();
    let line_height = lower_third(steps).unwrap_or(1.0).max(pitch);

    let mut text = String::new();
    for (at, row) in rows.iter().enumerate() {
        if let Some(above) = at.checked_sub(1) {
            let lines = ((middle_of_row(row) - middle_of_row(&rows[above])) / line_height).round() as usize;
            text += &"\n".repeat(lines.clamp(1, FEWEST_ALIKE + 1));
        }
        let (mut end, mut ink_end) = (margin, f32::MAX);
        for word in row.iter().flat_map(|run| &run.words) {
            let places = places(word, pitch);
            let is_apart = 2.0 * (word.rect.left as f32 - ink_end) > pitch;
            text += &" ".repeat((((places.start - end) / pitch).round() as usize).max(is_apart.into()));
            text += &spelt(word, pitch);
            (end, ink_end) = (places.end, word.rect.right as f32);
        }
    }
    text
}
