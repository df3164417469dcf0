//! Print whose letters are dots that stand apart. A reader sees no strokes in it until the dots are joined.

use rustc_hash::FxHashMap;

use super::{grain, ink};
use crate::picture::Raster;
use crate::picture::shapes::Shape;
use crate::read::layout;

/// Three letters have that many.
const FEWEST_DOTS: usize = 40;
/// The share of all ink that must be dots. A page with some dotted lines has far less.
const DOTTED_SHARE: f64 = 0.6;
/// In diameters. Dots that are further apart make no stroke for the eye either.
const WIDEST_PITCH: f64 = 4.0;
/// In pitches: a neighbour in the same stroke. A diagonal one is 1.41 away.
const NEXT: f64 = 1.25;
/// The share of the dots that must have a neighbour above or below, which those of a dotted line never have.
const UPRIGHT_SHARE: f64 = 0.25;
/// Enough to tell the pitch.
const SAMPLE: usize = 2000;

/// In pixels.
#[derive(Clone, Copy)]
pub struct Dots {
    diameter: f64,
    /// From the centre of one to the next.
    pitch: f64,
}

impl Dots {
    /// `shapes` are those of a copy of the picture at `scale`.
    pub fn among(shapes: &[Shape], scale: f64) -> Option<Self> {
        let dots: Vec<&Shape> = shapes.iter().filter(|shape| is_a_dot(shape)).collect();
        let (dotted, inked) =
            (dots.iter().map(|dot| dot.pixels()).sum::<u64>(), shapes.iter().map(Shape::pixels).sum::<u64>());
        if dots.len() < FEWEST_DOTS || (dotted as f64) < DOTTED_SHARE * inked as f64 {
            return None;
        }
        let diameter = f64::from(layout::median(dots.iter().map(|dot| dot.bounds.height() as f32).collect())?);
        let around = neighbours(&dots, WIDEST_PITCH * diameter);
        let nearest = |steps: &Vec<Step>| steps.iter().map(|step| step.length() as f32).reduce(f32::min);
        let pitch = f64::from(layout::median(around.iter().filter_map(nearest).collect())?);
        let (mut in_strokes, mut upright) = (0, 0);
        for steps in &around {
            let next: Vec<&Step> = steps.iter().filter(|step| step.length() <= NEXT * pitch).collect();
            // A dot of a halftone has four such neighbours, and a speck has none.
            in_strokes += usize::from(matches!(next.len(), 1 | 2));
            upright += usize::from(next.iter().any(|step| step.down.abs() > step.across.abs()));
        }
        let is_print = in_strokes as f64 > DOTTED_SHARE * around.len() as f64
            && upright as f64 > UPRIGHT_SHARE * around.len() as f64;
        is_print.then_some(Self { diameter: diameter / scale, pitch: pitch / scale })
    }

    /// Black on white, with each dot grown until it meets the next.
    pub fn joined(self, grey: &Raster) -> Raster {
        let mut ink = ink::even(grey, ((2.0 * self.pitch) as usize).max(ink::LEAST_RADIUS)).ink;
        let growth = ((self.pitch - self.diameter) / 2.0).floor() as usize + 1;
        for distance in [1, ink.size.width as usize].repeat(growth) {
            let before = ink.data.clone();
            let around = before.iter().zip(before.iter().skip(2 * distance));
            for (pixel, (&one, &other)) in ink.data.iter_mut().skip(distance).zip(around) {
                *pixel = one.min(other).min(*pixel);
            }
        }
        grain::blurred(ink)
    }
}

/// About as wide as high, and filled, as no letter is.
fn is_a_dot(shape: &Shape) -> bool {
    /// Its longer side over its shorter one. A small dot may be 2 pixels by 3.
    const MOST_OBLONG: f64 = 1.5;
    /// Of its box. A disc fills 79%, and one of few pixels less.
    const FILLED_THIRDS: u64 = 2;
    let size = shape.bounds.size();
    let is_round = f64::from(size.longest()) <= MOST_OBLONG * f64::from(size.width.min(size.height));
    is_round && 3 * shape.pixels() >= FILLED_THIRDS * size.pixels()
}

/// From one dot to another.
struct Step {
    across: f64,
    down: f64,
}

impl Step {
    fn length(&self) -> f64 {
        self.across.hypot(self.down)
    }
}

/// For a sample of the dots, the steps to all others within `reach`.
fn neighbours(dots: &[&Shape], reach: f64) -> Vec<Vec<Step>> {
    let centres: Vec<(f64, f64)> = dots.iter().map(|dot| dot.bounds.area().centre()).collect();
    let cell = |(x, y): (f64, f64)| ((x / reach) as i64, (y / reach) as i64);
    let mut grid: FxHashMap<(i64, i64), Vec<(f64, f64)>> = FxHashMap::default();
    centres.iter().for_each(|&centre| grid.entry(cell(centre)).or_default().push(centre));
    let steps_from = |&(x, y): &(f64, f64)| {
        let (column, row) = cell((x, y));
        let cells = (0..9).filter_map(|at| grid.get(&(column - 1 + at % 3, row - 1 + at / 3)));
        let steps = cells.flatten().map(|other| Step { across: other.0 - x, down: other.1 - y });
        steps.filter(|step| step.length() > 0.0 && step.length() <= reach).collect()
    };
    centres.iter().step_by(centres.len() / SAMPLE + 1).map(steps_from).collect()
}
