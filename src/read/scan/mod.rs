//! A picture made ready for reading: turned, levelled, and its letters no larger than they need to be.

mod dot_matrix;
pub mod grain;
pub mod ink;
mod leaders;
pub mod letters;
pub mod rules;
pub mod surroundings;

use crate::error::Result;
use crate::picture::{Area, Channels, Mapping, Orientation, Picture, Raster, Rect, Size};

/// Taller letters only cost time.
const TALLEST_LETTER: f64 = 36.0;
/// Assumed where none can be measured.
const USUAL_LETTER: f64 = 20.0;
/// Readers cope with less slope than this, and turning blurs small letters.
const LEAST_SLOPE_DEGREES: f64 = 0.7;
/// In pixels. A lower picture is one word or one line.
const LOWEST_PAGE: u32 = 32;
const MAX_PIXELS: u64 = 48_000_000;

pub struct Scan {
    /// As photographed, but negated if its text was light on dark.
    pub grey: Raster,
    /// The same with its surroundings made plain, if they are textured.
    pub flattened: Option<Raster>,
    /// Black on even white, without ruled lines or leaders.
    pub ink: Raster,
    pub letter_height: f64,
    /// How many of its shapes could be letters.
    pub letters: usize,
    /// The way back to the source, in the order in which it is undone.
    levelling: Levelling,
    pub turn: Orientation,
    picture: Size,
    mapping: Mapping,
}

impl Scan {
    pub fn new(picture: &Picture, turn: Orientation) -> Result<Self> {
        let mut grey = grain::smoothed(picture.raster().clone().into_grey().turned(turn));
        let mut flattened = surroundings::flattened(&grey);
        let mut letters = letters::measure(flattened.as_ref().unwrap_or(&grey))?;
        if let Some(dots) = letters.dots {
            grey = dots.joined(&flattened.take().unwrap_or(grey));
            letters = letters::measure(&grey)?;
        }
        let letter_height = letters.height.unwrap_or(USUAL_LETTER);
        let scale = (TALLEST_LETTER / letter_height).min(1.0);
        if scale < 1.0 {
            for raster in flattened.iter_mut().chain([&mut grey]) {
                *raster = raster.resized(raster.size.scaled(scale))?;
            }
        }
        let levelling = Levelling::new(grey.size, letters.slope);
        let evened =
            ink::even(flattened.as_ref().unwrap_or(&grey), ((letter_height * scale) as usize).max(ink::LEAST_RADIUS));
        if evened.light_on_dark {
            for raster in flattened.iter_mut().chain([&mut grey]) {
                raster.data.iter_mut().for_each(|pixel| *pixel = !*pixel);
            }
        }
        let paper = paper(&grey);
        let (mut grey, mut ink) =
            crate::work::both(|| levelling.apply(grey, paper), || levelling.apply(evened.ink, u8::MAX));
        let mut flattened = flattened.map(|raster| levelling.apply(raster, paper));
        rules::erase(&mut ink, letter_height * scale);
        let dots = leaders::find(&ink, letter_height * scale);
        flattened.iter_mut().chain([&mut grey, &mut ink]).for_each(|raster| leaders::erase(&dots, raster));
        let (picture, mapping) = (picture.size(), picture.mapping().clone());
        Ok(Self {
            grey,
            flattened,
            ink,
            letter_height: letter_height * scale,
            letters: letters.count,
            levelling,
            turn,
            picture,
            mapping,
        })
    }

    pub fn size(&self) -> Size {
        self.grey.size
    }

    /// Of the typical text. Its small letters reach about two thirds of that.
    pub fn font_size(&self) -> f32 {
        1.5 * self.letter_height as f32
    }

    pub fn is_turned(&self) -> bool {
        self.turn != Orientation::UPRIGHT || self.levelling.sin != 0.0
    }

    pub fn to_source(&self, rect: Rect) -> Rect {
        let turned = self.turn.size(self.picture);
        let unlevelled =
            self.levelling.undo(rect).carried(self.levelling.before.rect(), turned.rect()).pixels_in(turned);
        self.mapping.to_source(self.turn.stored_rect(unlevelled, self.picture).area()).pixels_in(self.mapping.source)
    }

    /// A square with much ink in it, turned: enough text to tell which way up it is.
    pub fn sample(&self, turn: Orientation) -> Self {
        let side = (self.letter_height * 26.0) as u32;
        let size = Size::new(side.min(self.size().width), side.min(self.size().height));
        let starts = |length: u32, part: u32| (0..=length - part).step_by((part as usize / 3).max(1));
        let places = starts(self.size().height, size.height)
            .flat_map(|top| starts(self.size().width, size.width).map(move |left| Rect::at(left, top, size)));
        let inked =
            |place: &Rect| self.ink.rows_in(*place).step_by(4).flatten().filter(|&&pixel| pixel < letters::INK).count();
        let place = places.max_by_key(inked).unwrap_or(size.rect());
        let (grey, ink) = (self.grey.crop(place).turned(turn), self.ink.crop(place).turned(turn));
        Self { grey, flattened: None, ink, mapping: self.mapping.clone(), ..*self }
    }
}

/// The tone of the ground, which covers more of a page than its text does.
pub fn paper(grey: &Raster) -> u8 {
    median(grey.data.iter().step_by(if grey.size.height < LOWEST_PAGE { 1 } else { 101 }).copied()).unwrap_or(u8::MAX)
}

pub fn median(values: impl Iterator<Item = u8>) -> Option<u8> {
    let mut values: Vec<u8> = values.collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable(middle).1)
}

/// A cell and those within reach of it, in a grid that is numbered row by row.
fn cells_around(
    at: usize,
    (across, down): (usize, usize),
    (columns, rows): (usize, usize),
) -> impl Iterator<Item = usize> {
    let span =
        |centre: usize, reach: usize, limit: usize| centre.saturating_sub(reach)..(centre + reach + 1).min(limit);
    span(at / columns, down, rows).flat_map(move |y| span(at % columns, across, columns).map(move |x| y * columns + x))
}

/// A small turn about the centre, onto a canvas that holds all of the picture.
#[derive(Clone, Copy)]
struct Levelling {
    before: Size,
    after: Size,
    sin: f64,
    cos: f64,
}

impl Levelling {
    fn new(before: Size, slope: f64) -> Self {
        let ((sin, cos), width, height) = (slope.sin_cos(), f64::from(before.width), f64::from(before.height));
        let after = Size::new(
            (width * cos + height * sin.abs()).ceil() as u32,
            (height * cos + width * sin.abs()).ceil() as u32,
        );
        if slope.abs().to_degrees() < LEAST_SLOPE_DEGREES || after.pixels() > MAX_PIXELS {
            // A word that was cut out has no ground around it, which readers need.
            let margin = if before.height < LOWEST_PAGE { 2 * before.height } else { 0 };
            return Self {
                before,
                after: Size::new(before.width + margin, before.height + margin),
                sin: 0.0,
                cos: 1.0,
            };
        }
        Self { before, after, sin, cos }
    }

    fn point_before(&self, x: f64, y: f64) -> (f64, f64) {
        let (x, y) = (x - f64::from(self.after.width) / 2.0, y - f64::from(self.after.height) / 2.0);
        (
            x * self.cos - y * self.sin + f64::from(self.before.width) / 2.0,
            x * self.sin + y * self.cos + f64::from(self.before.height) / 2.0,
        )
    }

    fn undo(&self, rect: Rect) -> Area {
        let [left, top, right, bottom] = rect.area().0;
        Area::around([(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| self.point_before(x, y)))
    }

    fn apply(&self, grey: Raster, outside: u8) -> Raster {
        if self.sin == 0.0 && self.after == self.before {
            return grey;
        }
        sample(&grey, self.after, outside, |x, y| self.point_before(x, y))
    }
}

/// A grey picture of `size`, each pixel's centre taken bilinearly from the point that `place` gives for it.
pub fn sample(grey: &Raster, size: Size, outside: u8, place: impl Fn(f64, f64) -> (f64, f64)) -> Raster {
    let (width, height) = (grey.size.width as usize, grey.size.height as usize);
    // Counted from one pixel outside, so that truncating rounds down at the edges too.
    let pixel = |x: usize, y: usize| {
        let inside = (1..=width).contains(&x) && (1..=height).contains(&y);
        f64::from(if inside { grey.data[(y - 1) * width + x - 1] } else { outside })
    };
    let mut sampled = Raster::filled(size, Channels::Grey, outside);
    for (y, row) in sampled.data.chunks_exact_mut(size.width as usize).enumerate() {
        for (x, out) in row.iter_mut().enumerate() {
            let (x, y) = place(x as f64 + 0.5, y as f64 + 0.5);
            let (x, y) = ((x + 0.5).max(0.0), (y + 0.5).max(0.0));
            let (left, top) = (x as u32 as usize, y as u32 as usize);
            let between = |a: f64, b: f64, share: f64| a + (b - a) * share;
            let along = |row: usize| between(pixel(left, row), pixel(left + 1, row), x - left as f64);
            *out = (between(along(top), along(top + 1), y - top as f64) + 0.5) as u8;
        }
    }
    sampled
}
