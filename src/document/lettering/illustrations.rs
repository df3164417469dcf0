//! Small pictures in a page of text. Reading them costs many times the page, and seldom adds to what it says.

use hayro::kurbo::Rect;

use super::survey::Survey;
use crate::document::text_layer::{Patch, TextLayer, Word};
use crate::picture::Size;

/// With fewer words, as on a slide or a covering note, the pictures may be what the page is about.
const FEWEST_WORDS: usize = 25;
/// Of the page.
const LARGEST_SHARE: f64 = 1.0 / 3.0;
/// In font sizes: a picture no taller than this stands in a line, and one no further from two rules stands in a cell.
const WITHIN_A_ROW: f64 = 2.5;

/// Moves them from the layer's patches to its illustrations.
pub fn set_apart(layer: &mut TextLayer, survey: &Survey, page: Size) {
    if layer.words.len() < FEWEST_WORDS {
        return;
    }
    let is_an_illustration = |patch: &mut Patch| {
        let [left, top, right, bottom] = patch.rect.area().0;
        let picture = Rect::new(left, top, right, bottom);
        patch.sharpness.is_some()
            && picture.area() < LARGEST_SHARE * page.pixels() as f64
            && !covers_text(picture, &layer.words, survey)
            && !layer.words.iter().any(|word| is_in_the_row_of(word, picture, &layer.rules))
    };
    layer.illustrations = layer.patches.extract_if(.., is_an_illustration).collect();
}

/// Whether the file has letters there that are not among the words which are seen.
fn covers_text(picture: Rect, words: &[Word], survey: &Survey) -> bool {
    let on_it: Vec<Rect> = words.iter().map(Word::bounds).filter(|word| word.overlaps(picture)).collect();
    let letters = survey.glyphs.iter().filter(|glyph| !glyph.is_space()).map(|glyph| glyph.bounds.center());
    letters.filter(|&letter| picture.contains(letter)).any(|letter| !on_it.iter().any(|word| word.contains(letter)))
}

fn is_in_the_row_of(word: &Word, picture: Rect, rules: &[[f32; 4]]) -> bool {
    let (own, reach) = (word.bounds(), WITHIN_A_ROW * f64::from(word.size));
    if !(picture.y0..picture.y1).contains(&own.center().y) || picture.contains(own.center()) {
        return false;
    }
    let has_a_rule_near = |y: f64, x: f64| {
        let mut level = rules.iter().map(|rule| rule.map(f64::from)).filter(|[_, top, _, bottom]| top == bottom);
        level.any(|[left, top, right, _]| (top - y).abs() < reach && (left..right).contains(&x))
    };
    let is_ruled_at = |x: f64| has_a_rule_near(picture.y0, x) && has_a_rule_near(picture.y1, x);
    picture.height() < reach || (is_ruled_at(picture.center().x) && is_ruled_at(own.center().x))
}
