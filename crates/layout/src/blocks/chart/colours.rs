//! The colours of a chart: which legend entry has which, and whose a printed value is.

use std::collections::HashMap;

use g6_page::{Rect, Size};

use super::captions::Axis;
use crate::metrics::FEWEST_ALIKE;

pub type Rgb = [u8; 3];

/// Of 255, in the channel that differs most. JPEG moves a colour by less, and two series of one chart differ by more.
const ALIKE: u8 = 24;
/// In heights of a label: how far left of a legend's entry its swatch, the sample of its colour, may lie.
const SWATCH_REACH: f32 = 1.6;
/// In heights of a label. A swatch is of one colour for at least this length, and most strokes of letters are shorter.
const SHORTEST_SWATCH: f32 = 0.4;
/// In heights of a label: how far from its bar, slice or point it stands.
const LABEL_REACH: f32 = 0.9;
/// Thin letters are a mix of their ink and the paper, so only the direction from one to the other is compared. This is
/// the cosine of about five degrees.
const SAME_HUE: f32 = 0.996;
/// Between a colour's highest channel and its lowest. Ink with less is black or grey, as any label may be.
const LEAST_CHROMA: u8 = 40;

/// A whole page in colour, at any scale.
pub struct Pixels {
    pub size: Size,
    /// Red, green and blue, row by row.
    pub rgb: Vec<u8>,
}

/// The colour of the slice that is nearest to a name.
#[derive(Clone, Copy)]
pub struct Beside {
    pub colour: Rgb,
    /// In source pixels, roughly.
    pub distance: f32,
}

pub struct Canvas<'a> {
    pixels: &'a Pixels,
    /// Its pixels for each source pixel.
    scale: f64,
    paper: Rgb,
}

pub fn are_alike(one: Rgb, other: Rgb) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= ALIKE)
}

fn commonest(pixels: impl Iterator<Item = Rgb>) -> Option<Rgb> {
    /// Shades that differ only in their last three bits are counted together.
    const SHADE: u8 = 0b1111_1000;
    const MIDDLE_OF_A_SHADE: u8 = 4;
    let mut counts = HashMap::<Rgb, usize>::new();
    pixels.for_each(|pixel| *counts.entry(pixel.map(|channel| channel & SHADE)).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(colour, count)| (count, colour))
        .map(|(colour, _)| colour.map(|low| low + MIDDLE_OF_A_SHADE))
}

/// The number of the only colour that fits.
fn the_only(colours: &[Rgb], fits: impl Fn(Rgb) -> bool) -> Option<usize> {
    let mut fitting = (0..colours.len()).filter(|&at| fits(colours[at]));
    fitting.next().filter(|_| fitting.next().is_none())
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a Pixels, source: Size) -> Option<Self> {
        /// A prime, so that the samples do not follow a grid.
        const SAMPLE_STEP: usize = 53;
        let all = pixels.rgb.as_chunks::<3>().0;
        let paper = commonest(all.iter().copied().step_by(SAMPLE_STEP))?;
        let scale = f64::from(pixels.size.width) / f64::from(source.width.max(1));
        (all.len() as u64 == pixels.size.pixels()).then_some(Self { pixels, scale, paper })
    }

    /// `place` is in source pixels, and may reach beyond the page.
    fn rows(&self, place: Rect) -> impl Iterator<Item = &[Rgb]> {
        let Size { width, height } = self.pixels.size;
        let scaled = |at: u32, most: u32| ((f64::from(at) * self.scale) as u32).min(most) as usize;
        let columns = scaled(place.left, width)..scaled(place.right.max(place.left), width);
        let all = self.pixels.rgb.as_chunks::<3>().0;
        (scaled(place.top, height)..scaled(place.bottom, height))
            .map(move |y| &all[y * width as usize..][columns.clone()])
    }

    /// The pixels of a place that lie in even stretches of colour, as those of a swatch, a bar or a level line do.
    fn solid(&self, place: Rect, label: Rect) -> impl Iterator<Item = Rgb> {
        let shortest = ((SHORTEST_SWATCH * label.height() as f32 * self.scale as f32) as usize).max(FEWEST_ALIKE);
        let is_even = |run: &&[Rgb]| run.iter().all(|&pixel| are_alike(pixel, run[0]));
        let runs = self.rows(place).flat_map(move |row| row.windows(shortest)).filter(is_even);
        runs.map(|run| run[run.len() / 2]).filter(|&pixel| !are_alike(pixel, self.paper))
    }

    /// The colour of the mark that stands left of a legend's entry.
    pub fn swatch_before(&self, label: Rect) -> Option<Rgb> {
        let ground = commonest(self.rows(label).flatten().copied())?;
        let marks = self.solid(left_of(label, SWATCH_REACH), label).filter(|&pixel| !are_alike(pixel, ground));
        commonest(marks).filter(|_| !has_a_hue(ground))
    }

    /// The colour of the slice that a name stands beside.
    pub fn slice_beside(&self, label: Rect) -> Option<Beside> {
        /// In heights of the label: the steps of the search, and how far past a slice's smoothed rim its colour is taken.
        const REACHES: [f32; 4] = [0.5, LABEL_REACH, 1.25, SWATCH_REACH];
        const PAST_THE_RIM: f32 = 0.4;
        // The label's own letters have level strokes too.
        let within = |reach: f32| {
            let Rect { left, top, right, bottom } = around(label, reach);
            let sides = [
                Rect::new(left, top, right, label.top),
                Rect::new(left, label.bottom, right, bottom),
                Rect::new(left, label.top, label.left, label.bottom),
                Rect::new(label.right, label.top, right, label.bottom),
            ];
            commonest(sides.into_iter().flat_map(|side| self.solid(side, label)))
        };
        let reach = REACHES.into_iter().find(|&reach| within(reach).is_some())?;
        Some(Beside { colour: within(reach + PAST_THE_RIM)?, distance: reach * label.height() as f32 })
    }

    /// The number of a value's colour in the legend. It is sought in the ground under the value, then in its ink, then
    /// in the bar that it stands at the end of, and last all around it.
    pub fn series_of(&self, label: Rect, legend: &[Rgb], axis: Option<Axis>) -> Option<usize> {
        let own = || self.rows(label).flatten().copied();
        let ground = commonest(own())?;
        if let Some(series) = the_only(legend, |colour| are_alike(colour, ground)) {
            return Some(series);
        }
        // It is written on a bar or a slice that the legend does not have.
        if has_a_hue(ground) {
            return None;
        }
        let depth = |colour: Rgb| depth(colour, ground);
        let ink = own().map(depth).fold([0.0; 3], |sum, depth| [0, 1, 2].map(|at| sum[at] + depth[at]));
        let by_ink = the_only(legend, |colour| has_a_hue(colour) && cosine(ink, depth(colour)) > SAME_HUE);
        // A sloping line has no even stretch, but no letter or grid line has its hue.
        let only_in = |place: Rect| {
            let hued = self.rows(place).flatten().copied().filter(|&pixel| has_a_hue(pixel));
            let marks: Vec<Rgb> = self.solid(place, label).chain(hued).collect();
            the_only(legend, |colour| marks.iter().any(|&pixel| are_alike(pixel, colour)))
        };
        let foot = axis.map(|axis| if axis == Axis::Level { under(label) } else { left_of(label, LABEL_REACH) });
        by_ink.or_else(|| only_in(foot?)).or_else(|| only_in(around(label, LABEL_REACH)))
    }
}

/// Level with the middle half of a label, and this many of its heights long.
fn left_of(label: Rect, reach: f32) -> Rect {
    let (reach, margin) = ((reach * label.height() as f32) as u32, label.height() / 4);
    Rect::new(label.left.saturating_sub(reach), label.top + margin, label.left, label.bottom - margin)
}

/// Narrower than the label, which may be wider than its bar.
fn under(label: Rect) -> Rect {
    let (middle, half) = (label.left.midpoint(label.right), label.height() / 3);
    Rect::new(middle.saturating_sub(half), label.bottom, middle + half, around(label, LABEL_REACH).bottom)
}

fn around(label: Rect, reach: f32) -> Rect {
    let reach = (reach * label.height() as f32) as u32;
    Rect::new(
        label.left.saturating_sub(reach),
        label.top.saturating_sub(reach),
        label.right + reach,
        label.bottom + reach,
    )
}

/// How far a colour is from its ground, in each channel.
fn depth(colour: Rgb, ground: Rgb) -> [f32; 3] {
    let is_ground = are_alike(colour, ground);
    [0, 1, 2].map(|at| if is_ground { 0.0 } else { f32::from(ground[at]) - f32::from(colour[at]) })
}

/// Whether each can be told from all the others.
pub fn are_distinct(colours: &[Rgb]) -> bool {
    colours.iter().all(|&own| the_only(colours, |other| are_alike(own, other)).is_some())
}

fn has_a_hue([red, green, blue]: Rgb) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) >= LEAST_CHROMA
}

fn cosine(one: [f32; 3], other: [f32; 3]) -> f32 {
    let dot = |a: [f32; 3], b: [f32; 3]| a.into_iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt()
}
