//! From the glyphs and paint of a drawn page, a PDF's or an SVG's, to the words that a person sees on it.

mod bullets;
pub mod characters;
mod cut_off;
pub mod drawings;
mod edges;
pub mod glyph;
mod illustrations;
mod leaders;
mod marks;
pub mod mask;
mod modules;
pub mod outline;
mod overprints;
mod paints;
pub mod strokes;
pub mod survey;
mod visibility;
pub mod words;

use hayro::kurbo;

use self::survey::Survey;
use super::text_layer::{Patch, TextLayer, Word, edges};
use crate::picture::{Area, Raster, Rect, Size, View};

/// What a file lays over its page, in source pixels.
#[derive(Default)]
pub struct Overlay<'a> {
    pub words: Vec<Word>,
    /// Each with whether it is ticked.
    pub boxes: &'a [(kurbo::Rect, bool)],
    pub links: &'a [(kurbo::Rect, String)],
}

/// `draw` gives a part of the page as RGB, with each glyph exactly on its outline.
pub fn text_layer(survey: &Survey, overlay: Overlay, size: Size, draw: impl Fn(View) -> Raster) -> TextLayer {
    let visible = visibility::visible(survey, size, &draw);
    let rules = edges::seen(survey);
    let mut layer = words::layer(&characters::mended(visible.glyphs), &rules, size);
    marks::raise(&mut layer.words);
    marks::join_at_underscores(&mut layer.words, survey);
    layer.words.extend(overlay.words);
    let boxes = marks::add_boxes(&mut layer.words, survey, overlay.boxes, size, &draw);
    layer.words.extend(bullets::among(&survey.drawings.dots, &layer.words));
    let underlines = marks::strike_and_underline(&mut layer.words, survey);
    let overprinted = overprints::take(&mut layer.words);
    marks::link(&mut layer.words, overlay.links);

    let codes: Vec<kurbo::Rect> = survey.drawings.modules.codes().collect();
    layer.drawn_codes = codes.iter().map(|&code| Patch { rect: pixels_of(code, size), sharpness: None }).collect();
    let is_no_rule = |&[left, top, right, bottom]: &[f32; 4]| {
        let rule = kurbo::Rect::new(left.into(), top.into(), right.into(), bottom.into());
        boxes.iter().chain(&underlines).chain(&codes).any(|place| place.inflate(2.0, 2.0).contains_rect(rule))
    };
    layer.rules = rules.into_iter().filter(|rule| !is_no_rule(rule)).collect();
    layer.figures = survey.drawings.figures(size).into_iter().map(edges).collect();
    let in_pixels = visible.damaged.into_iter().chain(overprinted).chain(survey.stencils.values().flatten().copied());
    layer.patches.extend(in_pixels.map(|place| Patch { rect: pixels_of(place, size), sharpness: None }));
    layer.patches.extend(survey.drawings.patches(size, &layer.words));
    illustrations::set_apart(&mut layer, survey, size);
    TextLayer { hidden: visible.hidden, ..layer }
}

fn pixels_of(bounds: kurbo::Rect, page: Size) -> Rect {
    Area([bounds.x0, bounds.y0, bounds.x1, bounds.y1]).pixels_in(page)
}
