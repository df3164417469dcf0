//! Glyphs that their font misnames. What they really are is plain from their shape, or is left to a reader of pixels.

use std::collections::HashSet;
use std::rc::Rc;

use hayro::kurbo::{BezPath, Rect, Shape as _};

use super::looks;
use crate::document::lettering::glyph::{EM, Glyph, Shape};
use crate::document::lettering::words;

/// Heights above the baseline, in a glyph's units: a dash lies within the first, and a raised digit above the second.
const LEVEL_OF_A_DASH: std::ops::Range<f64> = 0.12 * EM..0.5 * EM;
const FOOT_OF_A_RAISED_DIGIT: f64 = 0.22 * EM;
/// A comma's tail reaches below the first, and a point stays above the second.
const FOOT_OF_A_COMMA: f64 = -0.09 * EM;
const FOOT_OF_A_POINT: f64 = -0.025 * EM;
/// Height over width. The stubbiest hyphen of a heavy type is flatter, and a plus is square.
const TALLEST_MINUS: f64 = 0.8;
/// Fewer different letters in a line may all be oddly drawn.
const FEWEST_LETTERS: usize = 5;

/// One stroke, wide and thin, at half a small letter's height.
fn is_a_dash(outline: &BezPath, ink: Rect) -> bool {
    /// Width over height, and the share of its bounds that it fills.
    const FLAT: f64 = 2.0;
    const SOLID: f64 = 0.8;
    ink.width() > FLAT * ink.height()
        && LEVEL_OF_A_DASH.contains(&ink.y0)
        && LEVEL_OF_A_DASH.contains(&ink.y1)
        && outline.area().abs() > SOLID * ink.area()
}

/// The text of a glyph that has ink. Nothing if it is something else than `named`, and its shape does not say what.
pub fn as_drawn(named: Rc<str>, outline: &BezPath) -> Option<Rc<str>> {
    let (ink, trimmed) = (outline.bounding_box(), named.trim());
    let is_small = ink.width().max(ink.height()) < EM / 3.0;
    let is_misnamed = match trimmed.parse::<char>() {
        _ if trimmed.is_empty() && is_a_dash(outline, ink) => return Some("-".into()),
        _ if trimmed.is_empty() => !named.is_empty(),
        Ok(own @ '!'..='ÿ') if is_a_dash(outline, ink) && !"-_~¯¬\u{ad}".contains(own) => return Some("-".into()),
        Ok('0'..='9') if ink.y0 > FOOT_OF_A_RAISED_DIGIT => return Some(g6_page::words::raised(trimmed).into()),
        Ok('-' | '−') => ink.height() > TALLEST_MINUS * ink.width(),
        Ok('.') => is_small && ink.y0 < FOOT_OF_A_COMMA && ink.y1 > 0.0,
        Ok(',') => is_small && (FOOT_OF_A_POINT..-FOOT_OF_A_POINT).contains(&ink.y0),
        Ok(own) => looks::is_another_figure(own, outline),
        Err(_) => false,
    };
    // A font that has drawn a row of dots may name its full stop " .".
    (!is_misnamed).then(|| if trimmed.len() == named.len() { named.clone() } else { trimmed.into() })
}

/// Where most letters of a line look like others, its font misnames them all, wherever it is used.
pub fn forget_false_ones(glyphs: &mut [Glyph]) {
    let mut false_shapes: HashSet<*const Shape> = HashSet::new();
    let is_odd = |glyph: &Glyph| glyph.shape.looks_otherwise == Some(true);
    for line in glyphs
        .chunk_by(words::continues)
        .filter(|line| line.iter().filter(|own| is_odd(own)).count() * 2 > FEWEST_LETTERS)
    {
        let shapes = |is_wanted: &dyn Fn(&Glyph) -> bool| -> HashSet<*const Shape> {
            line.iter().filter(|glyph| is_wanted(glyph)).map(|glyph| Rc::as_ptr(&glyph.shape)).collect()
        };
        let (letters, odd) = (shapes(&|glyph| glyph.shape.looks_otherwise.is_some()), shapes(&is_odd));
        if letters.len() >= FEWEST_LETTERS && odd.len() * 2 > letters.len() {
            false_shapes.extend(letters);
        }
    }
    glyphs
        .iter_mut()
        .filter(|glyph| false_shapes.contains(&Rc::as_ptr(&glyph.shape)))
        .for_each(|glyph| glyph.text = None);
}
