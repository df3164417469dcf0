//! Whether a font is bold or italic, told from its strokes. The renderer gives no name or weight for a Type 1 font,
//! which the standard fonts and most of TeX's are.

use std::rc::Rc;

use g6_page::sets;
use hayro::kurbo::{self, BezPath, PathEl, Point};
use rustc_hash::FxHashMap;

use super::glyph::Glyph;

/// In thousandths of the font's size: the heights at which strokes are measured, clear of serifs and of most bars.
const HEIGHTS: [f64; 5] = [130.0, 175.0, 220.0, 310.0, 355.0];
/// Regular stems are 65 to 95 wide, and bold ones 105 to 150. Those of capitals are a little wider.
const BOLD_STEM: f64 = 101.0;
const BOLD_STEM_OF_A_CAPITAL: f64 = 118.0;
/// A wider stroke is a bar that runs across.
const WIDEST_STEM: f64 = 200.0;
/// About seven degrees. Italics lean by ten or more.
const ITALIC_SLANT: f64 = 0.125;

#[derive(Clone, Copy)]
pub struct Strokes {
    /// Its stem over the least that is bold.
    weight: f64,
    slant: f64,
}

fn middle(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Strokes {
    /// Nothing for what is no letter or digit, and for letters of diagonals, which show neither.
    pub fn of(text: &str, outline: &BezPath) -> Option<Self> {
        let letter = text
            .chars()
            .next()
            .filter(|letter| letter.is_ascii_alphanumeric() && !"szxwkyvgSZXWKYVAMN247".contains(*letter))?;
        let edges = crossings(outline);
        let widths = |row: &Vec<f64>| {
            row.as_chunks()
                .0
                .iter()
                .map(|[left, right]| right - left)
                .filter(|&width| width < WIDEST_STEM)
                .reduce(f64::max)
        };
        let stem = middle(edges.iter().filter_map(widths).collect())?;
        let slant = |at: usize| {
            let (below, above) = (&edges[at], &edges[at + 1]);
            let shift: f64 = above.iter().zip(below).map(|(above, below)| above - below).sum();
            (above.len() == below.len() && !above.is_empty())
                .then(|| shift / above.len() as f64 / (HEIGHTS[at + 1] - HEIGHTS[at]))
        };
        let weight = stem / if letter.is_uppercase() { BOLD_STEM_OF_A_CAPITAL } else { BOLD_STEM };
        Some(Self { weight, slant: middle((0..HEIGHTS.len() - 1).filter_map(slant).collect())? })
    }
}

/// Gives each glyph the style of its font's middle letter, since one letter alone may be heavy or lean. Glyphs are
/// known to be of one font by being drawn in one instruction.
pub fn style_fonts(glyphs: &mut [Glyph]) {
    if glyphs.iter().all(|glyph| glyph.shape.strokes.is_none()) {
        return;
    }
    let (mut numbers, mut strokes, mut fonts) = (FxHashMap::default(), Vec::new(), Vec::new());
    let mut shape_of = Vec::with_capacity(glyphs.len());
    for glyph in glyphs.iter() {
        let shape = *numbers.entry(Rc::as_ptr(&glyph.shape)).or_insert_with(|| {
            strokes.push(glyph.shape.strokes);
            fonts.push(fonts.len());
            fonts.len() - 1
        });
        if let Some(&before) = shape_of.last().filter(|_| !glyph.begins_a_string) {
            let (own, other) = (sets::first_of(&mut fonts, shape), sets::first_of(&mut fonts, before));
            fonts[own.max(other)] = own.min(other);
        }
        shape_of.push(shape);
    }
    let mut letters: Vec<Vec<Strokes>> = vec![Vec::new(); fonts.len()];
    for (shape, strokes) in strokes.into_iter().enumerate() {
        letters[sets::first_of(&mut fonts, shape)].extend(strokes);
    }
    let usual = |letters: &Vec<Strokes>| {
        let (weights, slants) = letters.iter().map(|strokes| (strokes.weight, strokes.slant)).unzip();
        Some(Strokes { weight: middle(weights)?, slant: middle(slants)? })
    };
    let styles: Vec<Option<Strokes>> = letters.iter().map(usual).collect();
    for (glyph, shape) in glyphs.iter_mut().zip(shape_of) {
        if let Some(usual) = styles[sets::first_of(&mut fonts, shape)] {
            (glyph.bold, glyph.italic) = (usual.weight >= 1.0, usual.slant >= ITALIC_SLANT);
        }
    }
}

/// At each height, where the outline crosses it, from left to right.
fn crossings(outline: &BezPath) -> [Vec<f64>; HEIGHTS.len()] {
    const TOLERANCE: f64 = 6.0;
    let (mut rows, mut start, mut last) = (HEIGHTS.map(|_| Vec::new()), Point::ZERO, Point::ZERO);
    kurbo::flatten(outline.iter(), TOLERANCE, |step| {
        let next = step.end_point().unwrap_or(start);
        if let PathEl::MoveTo(_) = step {
            (start, last) = (next, next);
        }
        for (row, y) in rows.iter_mut().zip(HEIGHTS).filter(|(_, y)| (last.y < *y) != (next.y < *y)) {
            row.push(last.x + (next.x - last.x) * (y - last.y) / (next.y - last.y));
        }
        last = next;
    });
    rows.iter_mut().for_each(|row| row.sort_by(f64::total_cmp));
    rows
}
