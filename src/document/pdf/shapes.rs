//! The shapes that a PDF's fonts give, and what each is called.

use std::cell::RefCell;
use std::rc::Rc;

use hayro::hayro_interpret::font;
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::kurbo::{self, Affine, BezPath, Rect, Shape as _};
use rustc_hash::FxHashMap;

use super::{looks, names};
use crate::document::lettering::glyph::{ASCENT, EM, Shape};
use crate::document::lettering::strokes::Strokes;

/// Kept for a whole document.
#[derive(Default)]
pub struct Shapes(RefCell<FxHashMap<Key, Rc<Shape>>>);

/// Two fonts of a file may share their outlines, and give them other names and widths.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    outline: u128,
    code: u32,
    character: Option<char>,
    width: Option<u32>,
}

impl Shapes {
    pub fn of<'a>(&self, glyph: &font::Glyph<'a>, paint: &Paint<'a>) -> Rc<Shape> {
        let (outline, width) = match glyph {
            font::Glyph::Outline(own) => (own.identifier().cache_key(), own.advance_width()),
            font::Glyph::Type3(drawn) => (drawn.cache_key(), None),
        };
        let character = glyph.as_unicode().and_then(|text| match text {
            BfString::Char(character) => Some(character),
            BfString::String(text) => text.chars().next(),
        });
        let key = Key { outline, code: glyph.char_code(), character, width: width.map(f32::to_bits) };
        let new = || Rc::new(shape_of(glyph, paint));
        self.0.borrow_mut().entry(key).or_insert_with(new).clone()
    }
}

fn shape_of<'a>(glyph: &font::Glyph<'a>, paint: &Paint<'a>) -> Shape {
    let text: Option<Rc<str>> = glyph.as_unicode().map(|text| match text {
        BfString::Char(character) => character.to_string().into(),
        BfString::String(text) => text.into(),
    });
    let own = match glyph {
        font::Glyph::Outline(own) => own,
        font::Glyph::Type3(drawn) => {
            let mut extent = Extent(None);
            drawn.interpret(&mut extent, Affine::IDENTITY, Affine::IDENTITY, paint);
            let width = drawn.advance_width().map_or(EM / 2.0, f64::from);
            return Shape { text, bounds: extent.0, width, ..Shape::default() };
        }
    };
    let outline = own.outline();
    let bounds = outline.segments().next().map(|_| outline.bounding_box());
    let is_a_letter = text.as_ref().is_none_or(|text| text.contains(char::is_alphanumeric));
    let is_missing = is_a_letter
        && (own.glyph_id().to_u32() == 0
            || (bounds.is_none() && text.is_some())
            || (bounds.is_none() && own.char_code() > 0xFF));
    let is_drawn = own.glyph_id().to_u32() != 0 && bounds.is_some_and(|ink| !ink.is_zero_area());
    let font = own.font_data();
    let name = font.as_ref().and_then(|font| font.postscript_name.clone()).unwrap_or_default().to_lowercase();
    let is_named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    const BOLD_WEIGHT: u32 = 600;
    Shape {
        strokes: text.as_deref().filter(|_| font.is_none()).and_then(|text| Strokes::of(text, &outline)),
        looks_otherwise: text.as_deref().filter(|_| is_drawn).and_then(|text| looks::is_another_letter(text, &outline)),
        text: text.and_then(|text| if is_drawn { names::as_drawn(text, &outline) } else { Some(text) }),
        bold: font.as_ref().and_then(|font| font.weight).is_some_and(|weight| weight >= BOLD_WEIGHT)
            || is_named(&["bold", "black", "-medi", "cmbx", "cmb1", "sfbx", "demi"]),
        italic: font.is_some_and(|font| font.is_italic) || is_named(&["ital", "oblique", "cmti", "cmmi"]),
        width: own.advance_width().map_or(EM / 2.0, f64::from),
        outline: Some(outline),
        bounds,
        is_missing,
    }
}

/// Measures a glyph that is a drawing.
struct Extent(Option<Rect>);

impl Extent {
    fn add(&mut self, bounds: Rect) {
        self.0 = Some(self.0.map_or(bounds, |others| others.union(bounds)));
    }
}

impl<'a> Device<'a> for Extent {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.add(props.transform.transform_rect_bbox(path.control_box()));
    }

    fn draw_glyph_run(&mut self, run: &font::GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            self.add((props.transform * glyph.transform()).transform_rect_bbox(Rect::new(
                0.0,
                0.0,
                EM / 2.0,
                ASCENT * EM,
            )));
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.add(props.transform.transform_rect_bbox(kurbo::Rect::new(
            0.0,
            0.0,
            image.width().into(),
            image.height().into(),
        )));
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
