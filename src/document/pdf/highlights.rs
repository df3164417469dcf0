//! What a highlighter marked. A viewer multiplies its colour with the page, whatever drawing the file holds for it, so
//! the same is done here.

use hayro::hayro_interpret::RectExt;
use hayro::hayro_syntax::object::dict::keys::{AP, RECT, SUBTYPE};
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape};

use super::annotations::{colour_of, shown};

const YELLOW: [u8; 3] = [255, 255, 0];

/// In source pixels.
pub struct Highlight {
    pub lines: Vec<Rect>,
    pub colour: [u8; 3],
    pub opacity: f32,
    /// Where its own drawing lies, which is to be left out. One that another annotation's drawing meets is kept.
    pub replaces: Option<Rect>,
}

impl Highlight {
    pub fn outline(&self) -> BezPath {
        self.lines.iter().flat_map(|line| line.path_elements(1.0)).collect()
    }
}

pub fn of(page: &Page, to_source: Affine) -> Vec<Highlight> {
    let is = |entries: &Dict, kind: &str| entries.get::<Name>(SUBTYPE).is_some_and(|own| own.as_str() == kind);
    let place = |entries: &Dict| Some(to_source.transform_rect_bbox(entries.get::<object::Rect>(RECT)?.to_kurbo()));
    let (marks, others): (Vec<Dict>, Vec<Dict>) = shown(page).partition(|entries| is(entries, "Highlight"));
    let drawn: Vec<Rect> =
        others.iter().filter(|other| other.contains_key(AP) && !is(other, "Link")).filter_map(place).collect();
    let highlight = |entries: &Dict| {
        let (rect, has_a_drawing) = (place(entries)?, entries.contains_key(AP));
        let numbers: Vec<f32> = entries.get::<Array>(b"QuadPoints").unwrap_or_default().iter().collect();
        let line = |quad: &[f32; 8]| {
            let corners = quad.as_chunks().0.iter().map(|&[x, y]| to_source * Point::new(x.into(), y.into()));
            corners.map(|corner| Rect::from_points(corner, corner)).reduce(|a, b| a.union(b))
        };
        let lines = numbers.as_chunks().0.iter().filter_map(line).chain(numbers.is_empty().then_some(rect)).collect();
        let (colour, opacity) = (colour_of(entries.get(b"C")).unwrap_or(YELLOW), entries.get(b"CA").unwrap_or(1.0_f32));
        let is_kept = has_a_drawing && drawn.iter().any(|other| other.overlaps(rect));
        (!is_kept).then_some(Highlight {
            lines,
            colour,
            opacity: opacity.clamp(0.0, 1.0),
            replaces: has_a_drawing.then_some(rect),
        })
    };
    marks.iter().filter_map(highlight).collect()
}
