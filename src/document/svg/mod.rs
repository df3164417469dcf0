//! SVG, drawn by `resvg` in a worker.

mod css;
mod drawing;
mod fonts;
mod html_style;
mod labels;
mod markup;
mod survey;
mod text_block;

pub use self::drawing::Svg;
use crate::document::notes::Notes;
use crate::error::Result;
use crate::picture::Format;

/// The text of an SVG or SVGZ file, mended so that a browser takes it as a picture, and notes on what it lacks.
pub fn for_browser(bytes: &[u8]) -> Result<(String, Vec<String>)> {
    let (notes, text) = (Notes::default(), markup::text(bytes).map_err(|refusal| refusal.explain(Format::Svg))?);
    Ok((markup::without_linked_pictures(&text, &notes), notes.list()))
}
