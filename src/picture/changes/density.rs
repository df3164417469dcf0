//! Whether the wider of two screenshots is the other at another density, or just shows more.

use super::elements;
use crate::picture::Raster;

/// Below this, a difference in width is a scroll bar or a window's edge, and the letters' heights could not tell.
const LEAST_DENSITY: f64 = 1.1;
/// Below this, nobody would have resized a picture.
const LEAST_RESIZING: f64 = 1.02;
/// A picture with fewer words than this is no screen of text.
const FEWEST_WORDS: usize = 3;

/// Both are RGB.
pub fn is_denser(wide: &Raster, narrow: &Raster) -> bool {
    let ratio = f64::from(wide.size.width) / f64::from(narrow.size.width);
    let has_its_shape = narrow.size.height.abs_diff(wide.size.scaled(1.0 / ratio).height) <= 1;
    if ratio < LEAST_DENSITY {
        return ratio > LEAST_RESIZING && has_its_shape;
    }
    match crate::work::both(|| height_of_words(wide), || height_of_words(narrow)) {
        (Some(large), Some(small)) => large / small > ratio.sqrt(),
        _ => true,
    }
}

/// The median height of the elements that are wider than tall.
fn height_of_words(picture: &Raster) -> Option<f64> {
    /// In pixels: what an element has around its ink, at any density.
    const RIM: u32 = 3;
    let words = elements::find(picture, &(0..u32::MAX))
        .into_iter()
        .filter(|own| own.width() > own.height() && own.height() > 2 * RIM);
    let mut heights: Vec<u32> = words.map(|word| word.height() - RIM).collect();
    heights.sort_unstable();
    (heights.len() >= FEWEST_WORDS).then(|| heights[heights.len() / 2].into())
}
