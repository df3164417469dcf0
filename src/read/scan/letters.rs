//! How tall a picture's letters are and how its lines slope, measured from connected strokes.

use super::dot_matrix::Dots;
use super::ink;
use crate::error::Result;
use crate::picture::{Raster, Rect, Size, shapes};

/// Grey below which an evened pixel is part of a stroke.
pub const INK: u8 = 150;
/// In pixels. A lower shape is a speck or a dot.
const LOWEST_LETTER: u32 = 4;
/// A shape more than this many times as wide as high is a dash or a rule. Letters that touch stay below it.
const FLATTEST: u32 = 5;
/// A shape more than this many times as high as wide is an upright rule. An "l" stays below it.
const SLIMMEST: u32 = 12;

pub struct Letters {
    /// Of the typical letter, in pixels. Nothing if the picture seems to have none.
    pub height: Option<f64>,
    /// Of the lines, in radians, positive where they fall to the right.
    pub slope: f64,
    /// How many shapes have about that height.
    pub count: usize,
    /// If the shapes are no letters, but the dots that letters are made of.
    pub dots: Option<Dots>,
}

pub fn measure(grey: &Raster) -> Result<Letters> {
    const ENOUGH_PIXELS: u64 = 3_000_000;
    /// In pixels. Lower letters run together, so they are measured again at a larger scale.
    const MEASURABLE: f64 = 8.0;
    /// From this scale on, a second measure would see no more.
    const NEARLY_FULL_SIZE: f64 = 0.9;
    /// Enough to make the lowest shapes that count as letters measurable.
    const CLOSER: f64 = 2.5;
    let quick = grey.size.scale_to_pixels(ENOUGH_PIXELS).min(1.0);
    let letters = measure_at(grey, quick)?;
    match letters.height {
        _ if letters.dots.is_some() => Ok(letters),
        Some(height) if height * quick < MEASURABLE && quick < NEARLY_FULL_SIZE => {
            measure_at(grey, (quick * CLOSER).min(1.0))
        }
        // Strokes of very large letters pass for ground.
        None => measure_at(grey, quick / 4.0),
        Some(_) => Ok(letters),
    }
}

fn measure_at(grey: &Raster, scale: f64) -> Result<Letters> {
    /// No shape counts for more than one of this height.
    const HEAVIEST: u32 = 40;
    /// Gravel or grain would pass for tiny letters, and be enlarged and read for minutes. Print never inks this share.
    const TEXTURE_DENSITY: f64 = 0.3;
    const COARSEST_TEXTURE: u32 = 11;
    let ink = ink::even(&grey.resized(grey.size.scaled(scale))?, ink::LEAST_RADIUS).ink;
    let shapes = shapes::find(&ink, |pixel| pixel < INK);
    let (dots, mut shapes) = (Dots::among(&shapes, scale), Vec::from_iter(shapes.iter().map(|shape| shape.bounds)));
    shapes.retain(could_be_a_letter);
    shapes.sort_by_key(|shape| shape.height());
    // Weighted by height, so that specks count for little, but with a cap, so that a few large shapes do too.
    let weight = |shape: &Rect| u64::from(shape.height().min(HEAVIEST) + 1 - LOWEST_LETTER);
    let mut half = shapes.iter().map(weight).sum::<u64>() / 2;
    let typical = shapes.iter().find(|shape| {
        half = half.saturating_sub(weight(shape));
        half == 0
    });
    let inked = ink.data.iter().filter(|&&pixel| pixel < INK).count();
    let is_dense = inked as f64 > TEXTURE_DENSITY * ink.data.len() as f64;
    let Some(height) = typical.map(|shape| shape.height()).filter(|&height| height > COARSEST_TEXTURE || !is_dense)
    else {
        return Ok(Letters { height: None, slope: 0.0, count: 0, dots });
    };
    shapes.retain(|shape| (height * 2 / 3..=height * 3 / 2).contains(&shape.height()));
    Ok(Letters {
        height: Some(f64::from(height) / scale),
        slope: slope(&shapes, height, ink.size.width + ink.size.height),
        count: shapes.len(),
        dots,
    })
}

fn could_be_a_letter(shape: &Rect) -> bool {
    let Size { width, height } = shape.size();
    height >= LOWEST_LETTER && width <= FLATTEST * height && height <= SLIMMEST * width
}

/// The slope, up to 15 degrees, along which the letters' feet line up best.
fn slope(letters: &[Rect], height: u32, span: u32) -> f64 {
    /// Fewer line up by chance, and more add only time.
    const FEWEST_LETTERS: usize = 20;
    const ENOUGH_LETTERS: usize = 20_000;
    /// Turning blurs the page, so a slope must line the letters up this many times as well as none does.
    const WORTH_TURNING: f64 = 1.12;
    /// The scattered figures of a chart line up that well at some angle by chance, so fewer letters must do better.
    const FEW_LETTERS: usize = 150;
    const WORTH_TURNING_FEW: f64 = 1.4;
    let worth = if letters.len() < FEW_LETTERS { WORTH_TURNING_FEW } else { WORTH_TURNING };
    let band = (f64::from(height) / 4.0).max(1.5);
    let alignment = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        let mut bands = vec![0u32; (2.0 * f64::from(span) / band) as usize + 2];
        for letter in letters.iter().take(ENOUGH_LETTERS) {
            let foot = f64::from(letter.bottom) * cos - letter.area().centre().0 * sin;
            bands[((foot + f64::from(span)) / band) as usize] += 1;
        }
        bands.windows(2).map(|pair| f64::from(pair[0] + pair[1]).powi(2)).sum::<f64>()
    };
    let angles = (-75..=75).map(|fifths| (f64::from(fifths) / 5.0).to_radians());
    let best = angles.map(|angle| (alignment(angle), angle)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(score, _)| letters.len() >= FEWEST_LETTERS && *score > worth * alignment(0.0))
        .map_or(0.0, |(_, angle)| angle)
}
