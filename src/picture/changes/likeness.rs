//! Whether a place in one picture looks like a place in the other, allowing for the noise between them.

use super::tints::{apart, plain_colour};
use crate::picture::{Raster, Rect, Size, luma};

pub const BLOCK: u32 = 8;

/// What may differ between two pictures of the same thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Noise {
    /// Both files are lossless.
    None,
    Compression,
    /// Rows of a table have swapped their pale grounds.
    Stripes,
    /// One was resized to match the other, so edges differ too, and letters lie a pixel or two apart.
    Resampling,
}

/// From a place in one picture to the same content in the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shift {
    pub x: i32,
    pub y: i32,
}

impl Shift {
    pub const NONE: Self = Self { x: 0, y: 0 };

    pub fn reversed(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }

    /// Nothing if the place would not lie wholly within `bounds`.
    pub fn of(self, rect: Rect, bounds: Size) -> Option<Rect> {
        let moved = Rect::at(rect.left.checked_add_signed(self.x)?, rect.top.checked_add_signed(self.y)?, rect.size());
        (moved.right <= bounds.width && moved.bottom <= bounds.height).then_some(moved)
    }

    /// As much of the place as lies within `bounds`, or the nearest pixel.
    pub fn clamped(self, rect: Rect, bounds: Size) -> Rect {
        rect.area().shifted(self.x.into(), self.y.into()).pixels_in(bounds)
    }
}

/// How far two blocks may differ, in levels of 255, and still be the same thing.
#[derive(Clone, Copy)]
struct Tolerance {
    in_a_pixel: i32,
    mean_brightness: i32,
    mean_colour: i32,
}

impl Tolerance {
    /// JPEG rings around letters, and stores colour at half the size.
    const COMPRESSED: Self = Self { in_a_pixel: 72, mean_brightness: 7, mean_colour: 28 };
    const RESTRIPED: Self = Self { in_a_pixel: 26, mean_brightness: 22, mean_colour: 24 };
    /// An edge may fall half a pixel further on.
    const RESAMPLED: Self = Self { in_a_pixel: 128, mean_brightness: 22, mean_colour: 36 };
    /// Resizing leaves a plain area's colour exactly as it was, and compression nearly so.
    const RESAMPLED_PLAIN: Self = Self { mean_brightness: 5, mean_colour: 10, ..Self::RESAMPLED };
}

/// A block whose brightness varies by no more than this is plain.
const PLAIN: u8 = 2;

/// Two RGB pictures, seen from the side of the first.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub own: &'a Raster,
    pub other: &'a Raster,
    pub noise: Noise,
}

impl Pair<'_> {
    pub fn reversed(self) -> Self {
        Self { own: self.other, other: self.own, ..self }
    }

    /// Between lossless files a faint change is real, unless it is everywhere: then one of them was once a JPEG.
    pub fn with_measured_noise(self) -> Self {
        const SAMPLED_EVERY: usize = 7;
        /// Faint changes in one block of this many count as everywhere.
        const EVERYWHERE: usize = 20;
        let shared = self.own.size.rect().intersection(self.other.size.rect());
        let as_jpeg = Self { noise: Noise::Compression, ..self };
        let is_faint =
            |&block: &Rect| !self.is_equal(block, block) && as_jpeg.is_near(block, block) && !self.is_repainted(block);
        let sample = || blocks(shared).step_by(SAMPLED_EVERY);
        if self.noise == Noise::None && sample().filter(is_faint).count() * EVERYWHERE >= sample().count() {
            as_jpeg
        } else {
            self
        }
    }

    /// Whether a block has one colour in each picture, and they are further apart than compression would put them.
    fn is_repainted(&self, block: Rect) -> bool {
        /// Of 255. JPEG's rounding moves a plain colour by this much at most.
        const ROUNDING: u8 = 3;
        let colours = plain_colour(self.own, block).zip(plain_colour(self.other, block));
        colours.is_some_and(|(own, other)| apart(own, other) > ROUNDING)
    }

    pub fn fits(&self, rect: Rect, shift: Shift) -> bool {
        blocks(rect).all(|block| self.block_fits(block, shift))
    }

    /// `block` is at most eight pixels a side.
    pub fn block_fits(&self, block: Rect, shift: Shift) -> bool {
        /// Where letters drawn at two scales may lie from one another, the likeliest first.
        const JITTER: [(i32, i32); 15] = [
            (0, 0),
            (1, 0),
            (-1, 0),
            (0, 1),
            (0, -1),
            (1, 1),
            (-1, -1),
            (1, -1),
            (-1, 1),
            (2, 0),
            (-2, 0),
            (2, 1),
            (-2, 1),
            (2, -1),
            (-2, -1),
        ];
        let there = |&(x, y): &(i32, i32)| Shift { x: shift.x + x, y: shift.y + y }.of(block, self.other.size);
        match self.noise {
            Noise::None => there(&(0, 0)).is_some_and(|there| self.is_equal(block, there)),
            Noise::Compression | Noise::Stripes => there(&(0, 0)).is_some_and(|there| self.is_near(block, there)),
            Noise::Resampling => JITTER.iter().filter_map(there).any(|there| self.is_near(block, there)),
        }
    }

    fn is_equal(&self, here: Rect, there: Rect) -> bool {
        self.own.rows_in(here).eq(self.other.rows_in(there))
    }

    /// Noise swings both ways and averages out over a block. It is far stronger in colour than in brightness.
    fn is_near(&self, here: Rect, there: Rect) -> bool {
        if self.is_equal(here, there) {
            return true;
        }
        let tolerance = match self.noise {
            Noise::None | Noise::Compression => Tolerance::COMPRESSED,
            Noise::Stripes => Tolerance::RESTRIPED,
            Noise::Resampling if !self.has_its_hue(here, there) => return false,
            Noise::Resampling => Tolerance::RESAMPLED,
        };
        let (mut drift, mut brightness, mut darkest, mut lightest) = ([0i32; 3], 0, u8::MAX, 0);
        let mut steepest = 0;
        for (own, other) in self.own.rows_in(here).zip(self.other.rows_in(there)) {
            for (own, other) in own.as_chunks::<3>().0.iter().zip(other.as_chunks::<3>().0) {
                let step = i32::from(luma(other)) - i32::from(luma(own));
                if step.abs() > tolerance.in_a_pixel {
                    return false;
                }
                steepest = steepest.max(step.abs());
                (brightness, darkest, lightest) = (brightness + step, darkest.min(luma(own)), lightest.max(luma(own)));
                (0..3).for_each(|channel| drift[channel] += i32::from(other[channel]) - i32::from(own[channel]));
            }
        }
        // Pale letters differ by less, and so do their edges.
        if self.noise == Noise::Resampling && steepest > in_proportion(tolerance.in_a_pixel, self.contrast_around(here))
        {
            return false;
        }
        let count = (BLOCK * BLOCK) as i32;
        let is_plain = lightest - darkest <= PLAIN && here.size().pixels() == count as u64;
        let most = if is_plain && self.noise == Noise::Resampling { Tolerance::RESAMPLED_PLAIN } else { tolerance };
        brightness.abs() <= most.mean_brightness * count
            && drift.iter().all(|drift| drift.abs() <= most.mean_colour * count)
    }

    /// From the darkest to the lightest pixel near a block.
    pub fn contrast_around(&self, block: Rect) -> u8 {
        let levels = || {
            self.own
                .rows_in(block.padded(BLOCK, BLOCK / 2, self.own.size))
                .flat_map(|row| row.as_chunks::<3>().0)
                .map(|pixel| luma(pixel))
        };
        levels().max().zip(levels().min()).map_or(0, |(lightest, darkest)| lightest - darkest)
    }

    /// A thin line changes a block's mean colour too little to tell, but it turns its hue.
    fn has_its_hue(&self, here: Rect, there: Rect) -> bool {
        /// Of 255, as a mean over the block. A block with less colour has no hue.
        const LEAST_COLOUR: f32 = 8.0;
        /// The cosine of 25 degrees.
        const SAME_HUE: f32 = 0.9;
        let colour = |[red, green, blue]: [f32; 3]| (red - green, blue - green);
        let (a, b) = (colour(mean(self.own, here)), colour(mean(self.other, there)));
        let (own, other) = (a.0.hypot(a.1), b.0.hypot(b.1));
        own.min(other) < LEAST_COLOUR || a.0 * b.0 + a.1 * b.1 > SAME_HUE * own * other
    }

    /// Whether a block and its surroundings have the same colours in both pictures, wherever those lie exactly.
    pub fn has_its_colours(&self, block: Rect) -> bool {
        /// Of 255, as a mean. Letters drawn at two scales differ a little in weight.
        const MOST_APART: f32 = 14.0;
        let around = block.padded(3, 3, self.own.size).intersection(self.other.size.rect());
        let pixels = || self.own.rows_in(block).flat_map(|row| row.as_chunks::<3>().0).map(|pixel| luma(pixel));
        let is_plain = pixels().max().zip(pixels().min()).is_none_or(|(lightest, darkest)| lightest - darkest <= PLAIN);
        let most = if is_plain { MOST_APART / 3.0 } else { MOST_APART };
        self.has_its_hue(block, block)
            && mean(self.own, around).iter().zip(mean(self.other, around)).all(|(a, b)| (a - b).abs() <= most)
    }

    /// Whether one pixel is found under a shift. Past the other picture's edge, that edge goes on.
    pub fn pixel_fits(&self, x: u32, y: u32, shift: Shift) -> bool {
        let (reach, tolerance) = match self.noise {
            Noise::None => (0, 0),
            Noise::Compression => (0, 10),
            Noise::Stripes => (0, 24),
            Noise::Resampling => (1, 6),
        };
        let here = Rect::at(x, y, Size::new(1, 1));
        let there = shift.clamped(here, self.other.size).padded(reach, reach, self.other.size);
        let own = self.own.rows_in(here).next().unwrap_or_default();
        own.iter().enumerate().all(|(channel, &value)| {
            let values = || self.other.rows_in(there).flat_map(|row| row.iter().skip(channel).step_by(3));
            values().any(|other| other.saturating_add(tolerance) >= value)
                && values().any(|other| other.saturating_sub(tolerance) <= value)
        })
    }
}

/// A tolerance that was set for black on white, for letters of this contrast. Below a half it would meet the noise.
pub fn in_proportion(tolerance: i32, contrast: u8) -> i32 {
    /// Small black letters get no darker against white once they are shrunk.
    const FULL: i32 = 220;
    tolerance * i32::from(contrast).clamp(FULL / 2, FULL) / FULL
}

fn mean(picture: &Raster, rect: Rect) -> [f32; 3] {
    let mut sums = [0_u32; 3];
    for pixel in picture.rows_in(rect).flat_map(|row| row.as_chunks::<3>().0) {
        sums.iter_mut().zip(pixel).for_each(|(sum, &value)| *sum += u32::from(value));
    }
    sums.map(|sum| sum as f32 / rect.size().pixels().max(1) as f32)
}

/// A place cut into blocks, row by row.
pub fn blocks(rect: Rect) -> impl Iterator<Item = Rect> {
    let starts = |start: u32, end: u32| (start..end).step_by(BLOCK as usize);
    starts(rect.top, rect.bottom).flat_map(move |top| {
        starts(rect.left, rect.right).map(move |left| Rect::at(left, top, Size::new(BLOCK, BLOCK)).intersection(rect))
    })
}
