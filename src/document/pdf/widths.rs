//! The widths of glyphs whose font the file does not hold.
//!
//! The renderer stretches each glyph of the stand-in to the width that the file gives it, and does not say by how much.
//! So a glyph that is out of proportion is either such a one, and has the file's width already, or is set narrow or wide
//! on purpose. The steps from each glyph to the next tell which.

use crate::document::lettering::glyph::{EM, Glyph};

/// Of the font's size. Proportions and baselines that differ by less are the same.
const TOLERANCE: f64 = 0.01;
/// A longer step, in font sizes, leads to another word or cell.
const LONGEST_STEP: f64 = 1.5;

/// Its width over its height, where 1 is as it was designed.
fn proportion(glyph: &Glyph) -> f64 {
    let [a, b, ..] = glyph.transform.as_coeffs();
    (a * a + b * b) / glyph.transform.determinant().abs()
}

pub fn mend(glyphs: &mut [Glyph]) {
    let are_in_line = |a: &Glyph, b: &Glyph| (b.origin - a.origin).cross(a.direction()).abs() < TOLERANCE * a.size;
    let is_stretched = |glyph: &Glyph| {
        glyph.shape.outline.is_some() && proportion(glyph).is_normal() && (proportion(glyph) - 1.0).abs() > TOLERANCE
    };
    if !glyphs.iter().any(is_stretched) {
        return;
    }
    for line in glyphs.chunk_by_mut(are_in_line) {
        let misfit = |width: &dyn Fn(&Glyph) -> f64| misfit(line.windows(2).filter(|two| is_stretched(&two[0])), width);
        if misfit(&|glyph| glyph.width() / proportion(glyph)) < misfit(&Glyph::width) {
            for glyph in line.iter_mut().filter(|glyph| is_stretched(glyph)) {
                let stretch = proportion(glyph);
                glyph.advance /= stretch;
                glyph.measure_with(glyph.shape.width / stretch, EM);
            }
        }
    }
}

/// How far the steps are from the widths, mostly. Letter spacing adds the same to each, so that counts for little.
fn misfit<'a>(pairs: impl Iterator<Item = &'a [Glyph]>, width: &dyn Fn(&Glyph) -> f64) -> f64 {
    const WEIGHT_OF_SPACING: f64 = 0.25;
    let step = |two: &[Glyph]| (two[1].origin - two[0].origin).dot(two[0].direction());
    let near = pairs.filter(|two| (0.0..LONGEST_STEP * two[0].size).contains(&step(two)));
    let errors: Vec<f64> = near.map(|two| step(two) - width(&two[0])).collect();
    let spacing = median(errors.clone());
    median(errors.iter().map(|error| (error - spacing).abs()).collect()) + WEIGHT_OF_SPACING * spacing.abs()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
