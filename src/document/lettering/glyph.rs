//! One glyph of a page, and the shapes that its fonts give.

use std::rc::Rc;

use hayro::kurbo::{Affine, BezPath, Point, Rect, Vec2};

use super::strokes::Strokes;

/// Glyphs are measured in thousandths of their font's size.
pub const EM: f64 = 1000.0;
/// The parts of a font's size that its letters reach above and below the baseline.
pub const ASCENT: f64 = 0.78;
pub const DESCENT: f64 = 0.22;

/// Places and sizes are in source pixels.
#[derive(Clone)]
pub struct Glyph {
    /// Nothing if the font does not say which character it is, or says another than it draws.
    pub text: Option<Rc<str>>,
    pub shape: Rc<Shape>,
    /// From the shape's units.
    pub transform: Affine,
    pub origin: Point,
    /// To the next glyph's origin.
    pub advance: Vec2,
    pub size: f64,
    pub bounds: Rect,
    pub ink: Ink,
    pub bold: bool,
    pub italic: bool,
    /// The share of its ink that a clip leaves, where that is too little to read it by.
    pub left_by_its_clip: Option<f64>,
    /// How many paints came before it.
    pub paints_beneath: usize,
    /// Whether it is the first that its instruction draws.
    pub begins_a_string: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    /// It is not painted, or lies outside its clip.
    None,
    Plain {
        colour: [u8; 3],
        opacity: f32,
    },
    /// A pattern, a blend, a mask or a clip decides what comes of it.
    Uncertain,
}

/// What is the same wherever a font's glyph is used.
#[derive(Default)]
pub struct Shape {
    pub text: Option<Rc<str>>,
    /// Nothing for a glyph that is a drawing of its own.
    pub outline: Option<BezPath>,
    /// Around its ink. Nothing if it has none.
    pub bounds: Option<Rect>,
    pub width: f64,
    pub bold: bool,
    pub italic: bool,
    /// Where the font does not tell its style.
    pub strokes: Option<Strokes>,
    /// Whether the font lacks it.
    pub is_missing: bool,
    /// For a letter or a digit, whether it looks like another than it is named as.
    pub looks_otherwise: Option<bool>,
}

impl Glyph {
    pub fn is_space(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.trim().is_empty())
    }

    /// Around its ink, on the page.
    pub fn inked(&self) -> Option<Rect> {
        self.shape.bounds.map(|bounds| self.transform.transform_rect_bbox(bounds))
    }

    /// The unit vector along the baseline.
    pub fn direction(&self) -> Vec2 {
        if self.advance == Vec2::ZERO { Vec2::new(1.0, 0.0) } else { self.advance / self.width() }
    }

    pub fn width(&self) -> f64 {
        self.advance.hypot2().sqrt()
    }

    pub fn new(shape: Rc<Shape>, transform: Affine, ink: Ink) -> Self {
        let origin = transform * Point::ORIGIN;
        let mut glyph = Self {
            text: shape.text.clone(),
            advance: transform * Point::new(shape.width, 0.0) - origin,
            bold: shape.bold,
            italic: shape.italic,
            shape,
            transform,
            origin,
            size: 0.0,
            bounds: Rect::ZERO,
            ink,
            left_by_its_clip: None,
            paints_beneath: 0,
            begins_a_string: false,
        };
        glyph.measure(EM);
        glyph
    }

    /// `em` is the font's size in the shape's units.
    pub fn measure(&mut self, em: f64) {
        self.measure_with(self.shape.width, em);
    }

    /// The same with another width than its shape's.
    pub fn measure_with(&mut self, width: f64, em: f64) {
        self.bounds = self.transform.transform_rect_bbox(Rect::new(0.0, -DESCENT * em, width, ASCENT * em));
        self.size = (self.transform * Point::new(0.0, em) - self.origin).hypot2().sqrt();
    }
}
