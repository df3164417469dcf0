//! How tall a picture's letters are and how its lines slope, measured from connected strokes.

use super::ink;
use crate::error::Result;
use crate::picture::{Raster, Rect};

/// Grey below which an evened pixel is part of a stroke.
pub const INK: u8 = 150;

pub struct Letters {
    /// Of the typical letter, in pixels. Nothing if the picture seems to have none.
    pub height: Option<f64>,
    /// Of the lines, in radians, positive where they fall to the right.
    pub slope: f64,
}

pub fn measure(grey: &Raster) -> Result<Letters> {
    const ENOUGH_PIXELS: u64 = 3_000_000;
    let quick = grey.size.scale_to_pixels(ENOUGH_PIXELS).min(1.0);
    let letters = measure_at(grey, quick)?;
    match letters.height {
        // Too small to tell at that scale.
        Some(height) if height * quick < 8.0 && quick < 0.9 => measure_at(grey, (quick * 2.5).min(1.0)),
        // Strokes of very large letters pass for ground.
        None => measure_at(grey, quick / 4.0),
        Some(_) => Ok(letters),
    }
}

fn measure_at(grey: &Raster, scale: f64) -> Result<Letters> {
    let ink = ink::even(&grey.resized(grey.size.scaled(scale))?, 13).ink;
    let mut shapes = shapes(&ink);
    shapes.retain(|shape| {
        shape.height() >= 4 && shape.width() <= 5 * shape.height() && shape.height() <= 12 * shape.width()
    });
    shapes.sort_by_key(|shape| shape.height());
    // Weighted by height, so that specks count for little, but with a cap, so that a few large shapes do too.
    let weight = |shape: &Rect| u64::from(shape.height().min(40) - 3);
    let mut half = shapes.iter().map(weight).sum::<u64>() / 2;
    let typical = shapes.iter().find(|shape| {
        half = half.saturating_sub(weight(shape));
        half == 0
    });
    // Gravel or grain would pass for tiny letters, and be enlarged and read for minutes. Print is never that dense.
    let is_dense = ink.data.iter().filter(|&&pixel| pixel < INK).count() * 10 > ink.data.len() * 3;
    let Some(height) = typical.map(|shape| shape.height()).filter(|&height| height >= 12 || !is_dense) else {
        return Ok(Letters { height: None, slope: 0.0 });
    };
    shapes.retain(|shape| (height * 2 / 3..=height * 3 / 2).contains(&shape.height()));
    Ok(Letters {
        height: Some(f64::from(height) / scale),
        slope: slope(&shapes, height, ink.size.width + ink.size.height),
    })
}

/// The slope, up to 15 degrees, along which the letters' feet line up best.
fn slope(letters: &[Rect], height: u32, span: u32) -> f64 {
    const FEWEST_LETTERS: usize = 20;
    let band = (f64::from(height) / 4.0).max(1.5);
    let alignment = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        let mut bands = vec![0u32; (2.0 * f64::from(span) / band) as usize + 2];
        for letter in letters.iter().take(20_000) {
            bands[((f64::from(letter.bottom) * cos - letter.area().centre().0 * sin + f64::from(span)) / band)
                as usize] += 1;
        }
        bands.windows(2).map(|pair| f64::from(pair[0] + pair[1]).powi(2)).sum::<f64>()
    };
    let angles = (-75..=75).map(|fifths| (f64::from(fifths) / 5.0).to_radians());
    let best = angles.map(|angle| (alignment(angle), angle)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(score, _)| letters.len() >= FEWEST_LETTERS && *score > 1.12 * alignment(0.0))
        .map_or(0.0, |(_, angle)| angle)
}

/// The bounds of each set of touching ink pixels.
fn shapes(ink: &Raster) -> Vec<Rect> {
    // Each shape's bounds, and the shape that it was joined to, or itself.
    let mut shapes: Vec<(Rect, usize)> = Vec::new();
    let root = |shapes: &mut Vec<(Rect, usize)>, mut at: usize| {
        while shapes[at].1 != at {
            shapes[at].1 = shapes[shapes[at].1].1;
            at = shapes[at].1;
        }
        at
    };
    let mut above: Vec<(Rect, usize)> = Vec::new();
    for (y, row) in (0..).zip(ink.rows()) {
        let (mut runs, mut x, mut first_above) = (Vec::new(), 0, 0);
        for pixels in row.chunk_by(|a, b| (*a < INK) == (*b < INK)) {
            let run = Rect::new(x, y, x + pixels.len() as u32, y + 1);
            x = run.right;
            if pixels[0] >= INK {
                continue;
            }
            first_above += above[first_above..].iter().take_while(|(other, _)| other.right < run.left).count();
            let mut shape = None;
            for &(_, other) in above[first_above..].iter().take_while(|(other, _)| other.left <= run.right) {
                let other = root(&mut shapes, other);
                let joined = *shape.get_or_insert(other);
                shapes[joined].0 = shapes[joined].0.union(shapes[other].0).union(run);
                shapes[other].1 = joined;
            }
            runs.push((run, shape.unwrap_or(shapes.len())));
            if shape.is_none() {
                shapes.push((run, shapes.len()));
            }
        }
        above = runs;
    }
    shapes.iter().enumerate().filter(|(at, (_, joined))| joined == at).map(|(_, (bounds, _))| *bounds).collect()
}
