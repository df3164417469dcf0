//! Which glyphs a person would see.
//!
//! A glyph is hidden if it is not painted, is too small to make out, lies under later opaque paint, or has the colour
//! of its ground. The ground is the last coat painted beneath it. Only where that is a picture or a pattern is the page
//! drawn, to look at the colour around the glyph.

use std::cell::LazyCell;

use hayro::kurbo::{Point, Shape};

use super::survey::{Coat, Glyph, Survey};
use crate::picture::{Area, Raster, Size};

/// In source pixels: three quarters of a point.
const SMALLEST_VISIBLE: f64 = 1.5;
/// Of 255, in the channel that differs most.
const LEAST_CONTRAST: u8 = 12;
const PAPER: [u8; 3] = [255; 3];

pub fn visible(survey: &Survey, page: Size, draw: impl FnOnce() -> Raster) -> Vec<&Glyph> {
    let drawn = LazyCell::new(draw);
    let is_visible = |glyph: &&Glyph| {
        let centre = glyph.bounds.center();
        let (beneath, above) = survey.coats.split_at(glyph.coats_beneath);
        if !glyph.is_painted
            || glyph.size < SMALLEST_VISIBLE
            || above.iter().any(|coat| coat.is_opaque && covers(coat, centre))
        {
            return false;
        }
        let is_veiled = above.iter().any(|coat| covers(coat, centre));
        let ground = beneath.iter().rfind(|coat| covers(coat, centre)).map_or(Some(PAPER), |coat| coat.colour);
        match (glyph.colour, ground) {
            _ if glyph.is_space() => true,
            (Some(colour), Some(ground)) if !is_veiled => differ(colour, ground),
            _ => stands_out(glyph, &drawn, page, is_veiled),
        }
    };
    survey.glyphs.iter().filter(is_visible).collect()
}

fn covers(coat: &Coat, point: Point) -> bool {
    coat.bounds.contains(point) && coat.outline.as_ref().is_none_or(|outline| outline.contains(point))
}

fn differ(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.abs_diff(b) >= LEAST_CONTRAST)
}

/// Whether there is ink in the glyph's place, and the glyph's own colour is not the usual one there.
fn stands_out(glyph: &Glyph, drawn: &Raster, page: Size, is_veiled: bool) -> bool {
    let bounds = glyph.bounds.inflate(glyph.size / 8.0, glyph.size / 8.0);
    let place = Area([bounds.x0, bounds.y0, bounds.x1, bounds.y1])
        .carried(page.rect(), drawn.size.rect())
        .pixels_in(drawn.size);
    let mut pixels: Vec<[u8; 3]> = drawn.rows_in(place).flat_map(|row| row.as_chunks().0).copied().collect();
    let middle = pixels.len() / 2;
    let ground = *pixels.select_nth_unstable_by_key(middle, |pixel| crate::picture::luma(pixel)).1;
    pixels.iter().any(|&pixel| differ(pixel, ground))
        && (is_veiled || glyph.colour.is_none_or(|colour| differ(colour, ground)))
}
