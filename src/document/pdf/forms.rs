//! Filled fields that come with no drawing of their value. Many programs leave that to the viewer.

use hayro::hayro_interpret::RectExt;
use hayro::hayro_syntax::object::dict::keys::{ANNOTS, AP, F, FF, FT, N, PARENT, RECT, V};
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, Affine};

use crate::document::text_layer::Word;
use crate::picture::{Raster, draw};
use crate::text::pattern;

/// The height of a line in points, where the field has room for it.
const LINE_POINTS: f64 = 12.0;
/// Fields inherit from their parents, which a damaged file may link in a circle.
const MOST_ANCESTORS: usize = 16;
const HIDDEN_FLAGS: u32 = 1 << 1 | 1 << 5;
const PASSWORD_FLAG: u32 = 1 << 13;

struct Line {
    text: String,
    left: f64,
    top: f64,
    height: f64,
}

pub fn draw(page: &Page, to_view: Affine, canvas: &mut Raster) {
    for Line { text, left, top, height } in lines(page, to_view) {
        draw::text_at(canvas, &text, (left as f32, top as f32), height as f32, draw::BLACK);
    }
}

pub fn words(page: &Page, to_source: Affine) -> Vec<Word> {
    let mut words = Vec::new();
    for line in lines(page, to_source) {
        let (mut left, top, size) = (line.left as f32, line.top as f32, line.height as f32);
        let width = |text: &str| draw::text_size(text, size).width as f32;
        for text in line.text.split_whitespace() {
            words.push(Word {
                text: text.into(),
                edges: [left, top, left + width(text), top + size],
                size,
                bold: false,
            });
            left += width(text) + width(" ");
        }
    }
    words
}

fn lines(page: &Page, transform: Affine) -> Vec<Line> {
    let (scale, mut lines) = (transform.determinant().abs().sqrt(), Vec::new());
    let annotations = page.raw().get::<Array>(ANNOTS).unwrap_or_default();
    for (value, rect) in annotations.iter::<Dict>().filter_map(|widget| undrawn_value(&widget)) {
        let rect = transform.transform_rect_bbox(rect);
        let texts: Vec<&str> = value.split(['\r', '\n']).filter(|text| !text.is_empty()).collect();
        let widest = texts.iter().map(|text| draw::text_size(text, 100.0).width).max().unwrap_or(1).max(1);
        let height =
            (LINE_POINTS * scale).min(rect.height() / texts.len() as f64).min(100.0 * rect.width() / f64::from(widest));
        let top = if texts.len() == 1 { rect.center().y - height / 2.0 } else { rect.y0 };
        let line = |(row, text): (usize, &str)| Line {
            text: text.into(),
            left: rect.x0 + scale,
            top: top + row as f64 * height,
            height,
        };
        lines.extend(texts.into_iter().enumerate().map(line));
    }
    lines
}

fn undrawn_value(widget: &Dict) -> Option<(String, kurbo::Rect)> {
    let family = || std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>(PARENT)).take(MOST_ANCESTORS);
    let kind = family().find_map(|field| field.get::<Name>(FT))?;
    let is_secret = family().find_map(|field| field.get::<u32>(FF)).is_some_and(|flags| flags & PASSWORD_FLAG != 0);
    let is_hidden = widget.get::<u32>(F).is_some_and(|flags| flags & HIDDEN_FLAGS != 0);
    if !matches!(kind.as_str(), "Tx" | "Ch") || is_secret || is_hidden {
        return None;
    }
    let drawing = widget.get::<Dict>(AP).and_then(|appearances| appearances.get::<Stream>(N));
    let shows_text = |drawing: Stream| {
        drawing.decoded().is_ok_and(|content| pattern!(r"T[jJ]\b|Do\b").is_match(&String::from_utf8_lossy(&content)))
    };
    if drawing.is_some_and(shows_text) {
        return None;
    }
    let value = family().find_map(|field| field.get::<object::String>(V))?;
    Some((
        encoding_rs::WINDOWS_1252.decode(value.as_bytes()).0.into_owned(),
        widget.get::<object::Rect>(RECT)?.to_kurbo(),
    ))
}
