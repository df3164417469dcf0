//! What a PDF page says of its own text, reduced to what a person would see.

use serde::{Deserialize, Serialize};

use crate::picture::Rect;

/// Every place is in the page's source pixels.
#[derive(Default, Serialize, Deserialize)]
pub struct TextLayer {
    pub words: Vec<Word>,
    /// Quarter turns clockwise by which most of the text is turned.
    pub turns: u8,
    /// Straight lines, and the edges of shaded areas. Each has no height or no width.
    pub rules: Vec<[f32; 4]>,
    /// Where text may stand that only the pixels show: pictures, outlines, and glyphs that name no character.
    pub patches: Vec<Patch>,
    /// How many characters were left out because nobody would see them.
    pub hidden: usize,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Word {
    /// In logical order.
    pub text: String,
    /// Left, top, right and bottom.
    pub edges: [f32; 4],
    /// The font's size.
    pub size: f32,
    pub bold: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Patch {
    pub rect: Rect,
    /// A picture's own pixels for each source pixel. Nothing for what is drawn from outlines.
    pub sharpness: Option<f32>,
}
