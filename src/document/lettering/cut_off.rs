//! Glyphs that a cell's edge or a margin cuts through. A person reads them with the rest of their word.

use super::glyph::{Glyph, Ink};
use super::words;

/// Of a letter's ink. With less, nobody would know that it is there.
const SLIVER: f64 = 0.1;

/// The numbers of those that count although their clip leaves little of them: a letter or a digit of which something
/// shows, and the comma or point within a number.
pub fn read_with_their_words(glyphs: &[Glyph]) -> Vec<usize> {
    let (mut kept, mut start) = (Vec::new(), 0);
    if glyphs.iter().all(|glyph| glyph.left_by_its_clip.is_none()) {
        return kept;
    }
    for word in glyphs.chunk_by(words::are_one_word) {
        let is_shown = |glyph: &Glyph| glyph.ink != Ink::None;
        if let Some((first, last)) = word.iter().position(is_shown).zip(word.iter().rposition(is_shown)) {
            let counts = |at: &usize| {
                word[*at].left_by_its_clip.is_some_and(|share| share > SLIVER || (first..last).contains(at))
            };
            kept.extend((0..word.len()).filter(counts).map(|at| start + at));
        }
        start += word.len();
    }
    kept
}
