//! Ruled lines taken off a level page: Tesseract skips whole rows of a table that has them.

use super::letters::INK;
use crate::picture::{Raster, Rect, Size};

/// Straight ink that runs for more letter heights than this is no letter.
const ACROSS: f64 = 6.0;
const DOWN: f64 = 4.0;

pub fn erase(ink: &mut Raster, letter_height: f64) {
    let (size, mut rules) = (ink.size, Vec::new());
    let (across, down) = ((ACROSS * letter_height) as u32, (DOWN * letter_height) as u32);
    // How far the ink reaches up from the row above, in each column.
    let mut heights = vec![0; size.width as usize];
    let blank = vec![u8::MAX; heights.len()];
    for (y, row) in (0..).zip(ink.rows().chain([&blank[..]])) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| (*a < INK) == (*b < INK)) {
            let length = run.len() as u32;
            rules.extend((run[0] < INK && length > across).then(|| Rect::at(x, y, Size::new(length, 1))));
            x += length;
        }
        for (x, (height, &pixel)) in (0..).zip(heights.iter_mut().zip(row)) {
            rules.extend((pixel >= INK && *height > down).then(|| Rect::new(x, y - *height, x + 1, y)));
            *height = if pixel < INK { *height + 1 } else { 0 };
        }
    }
    // With their soft edges.
    let edge = (letter_height / 10.0).round().max(1.0) as u32;
    for rule in rules.into_iter().map(|rule| rule.padded(edge, edge, size)) {
        ink.rows_in_mut(rule).for_each(|row| row.fill(u8::MAX));
    }
}
