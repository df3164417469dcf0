//! What a PDF page or an SVG says of its own text, reduced to what a person would see.

use g6_page::{InvoiceData, Style};
use hayro::kurbo;
use serde::{Deserialize, Serialize};

use crate::picture::Rect;

/// Every place is in the page's source pixels.
#[derive(Default, Serialize, Deserialize)]
pub struct TextLayer {
    pub words: Vec<Word>,
    /// Watermarks and stamps, each as one word.
    pub stamps: Vec<Word>,
    /// The edges of charts, diagrams and pictures.
    pub figures: Vec<[f32; 4]>,
    /// Quarter turns clockwise by which most of the text is turned.
    pub turns: u8,
    /// Straight lines, and the edges of shaded areas. Each has no height or no width.
    pub rules: Vec<[f32; 4]>,
    /// Where text may stand that only the pixels show: pictures, outlines, and glyphs that name no character.
    pub patches: Vec<Patch>,
    /// Small pictures that only illustrate the page's text.
    pub illustrations: Vec<Patch>,
    /// Where a QR code may be drawn.
    pub drawn_codes: Vec<Patch>,
    pub invoice_data: Option<Box<InvoiceData>>,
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
    #[serde(default, skip_serializing_if = "Style::is_plain")]
    pub style: Style,
    /// For a word that is turned: the edges of its lowest letter, by which it has its place in a row or a column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foot: Option<[f32; 4]>,
}

pub fn edges(bounds: kurbo::Rect) -> [f32; 4] {
    [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge as f32)
}

impl Word {
    pub fn plain(text: String, bounds: kurbo::Rect, size: f64) -> Self {
        Self { text, edges: edges(bounds), size: size as f32, style: Style::default(), foot: None }
    }

    pub fn bounds(&self) -> kurbo::Rect {
        let [left, top, right, bottom] = self.edges.map(f64::from);
        kurbo::Rect::new(left, top, right, bottom)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Patch {
    pub rect: Rect,
    /// A picture's own pixels for each source pixel. Nothing for what is drawn from outlines.
    pub sharpness: Option<f32>,
}
