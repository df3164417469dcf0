//! Lanczos resizing of rows as they are decoded, so that a large picture is never whole in memory.

use std::ops::Range;
use std::sync::mpsc;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{MulDiv, PixelType, ResizeOptions, Resizer};

use super::raster::is_opaque;
use super::{Area, Channels, Raster, Size};
use crate::error::{Error, Result};
use crate::work;

/// Lanczos reads this many output pixels' worth of source on each side.
const REACH: f64 = 3.0;
/// Source bytes resized at a time: few enough to stay in the cache.
const BATCH_BYTES: f64 = 512.0 * 1024.0;
/// The horizontal pass computes its weights anew each time, so it runs on at least this many rows.
const ROWS_PER_HORIZONTAL_PASS: u32 = 256;

/// One direction of a resize.
struct Axis {
    start: f64,
    /// Source pixels per output pixel.
    step: f64,
    source_length: u32,
}

impl Axis {
    fn new(start: f64, end: f64, source_length: u32, length: u32) -> Self {
        Self { start, step: (end.min(source_length.into()) - start) / f64::from(length), source_length }
    }

    fn is_copy(&self) -> bool {
        self.step == 1.0 && self.start.fract() == 0.0
    }

    fn at(&self, output: u32) -> f64 {
        self.start + f64::from(output) * self.step
    }

    /// The source pixels that these output pixels are made from.
    fn reads(&self, output: Range<u32>) -> Range<u32> {
        let margin = if self.is_copy() { 0.0 } else { REACH * self.step.max(1.0) + 1.0 };
        (self.at(output.start) - margin) as u32..((self.at(output.end) + margin).ceil() as u32).min(self.source_length)
    }

    /// Where these output pixels start in the source pixels `held`, and how many they span.
    fn crop(&self, output: Range<u32>, held: Range<u32>) -> (f64, f64) {
        let start = (self.at(output.start) - f64::from(held.start)).max(0.0);
        let length = f64::from(output.end - output.start) * self.step;
        let room = f64::from(held.end - held.start) - start;
        // The resizer refuses a crop that ends outside by a rounding error.
        (start, if self.is_copy() { length } else { length.min(room - 1e-9) })
    }
}

pub struct Shrinker {
    x: Axis,
    y: Axis,
    /// The source columns that are kept.
    columns: Range<u32>,
    next_row: u32,
    /// Source rows from `window_top` on.
    window: Vec<u8>,
    window_top: u32,
    /// Output rows `finished..resized`, still as wide as `columns`.
    wide: Vec<u8>,
    resized: u32,
    finished: u32,
    premultiplied: bool,
    resizer: Resizer,
    out: Raster,
}

impl Shrinker {
    pub fn new(source: Size, channels: Channels, part: Area, size: Size) -> Self {
        let [left, top, right, bottom] = part.0;
        let (x, y) =
            (Axis::new(left, right, source.width, size.width), Axis::new(top, bottom, source.height, size.height));
        Self {
            columns: x.reads(0..size.width),
            window_top: y.reads(0..1).start,
            x,
            y,
            next_row: 0,
            window: Vec::new(),
            wide: Vec::new(),
            resized: 0,
            finished: 0,
            premultiplied: false,
            resizer: Resizer::new(),
            out: Raster::filled(size, channels, 0),
        }
    }

    fn only_crops(&self) -> bool {
        self.x.is_copy() && self.y.is_copy()
    }

    fn kept_stride(&self) -> usize {
        self.columns.len() * self.out.channels.count()
    }

    /// Takes the next whole source rows.
    pub fn push(&mut self, rows: &[u8]) -> Result<()> {
        let channels = self.out.channels.count();
        let batch = ((BATCH_BYTES / (self.kept_stride() as f64 * self.y.step)) as u32).max(16);
        for row in rows.chunks_exact(self.x.source_length as usize * channels) {
            self.next_row += 1;
            if self.next_row <= self.window_top || self.finished == self.out.size.height {
                continue;
            }
            let kept = &row[self.columns.start as usize * channels..self.columns.end as usize * channels];
            if self.only_crops() {
                self.out.data[self.finished as usize * kept.len()..][..kept.len()].copy_from_slice(kept);
                self.finished += 1;
                continue;
            }
            self.keep(kept)?;
            while self.resized < self.out.size.height {
                let rows = self.resized..(self.resized + batch).min(self.out.size.height);
                if self.y.reads(rows.clone()).end > self.next_row {
                    break;
                }
                self.resize_vertically(rows)?;
                if self.resized - self.finished >= ROWS_PER_HORIZONTAL_PASS || self.resized == self.out.size.height {
                    self.resize_horizontally()?;
                }
            }
        }
        Ok(())
    }

    fn keep(&mut self, row: &[u8]) -> Result<()> {
        let start = self.window.len();
        self.window.extend_from_slice(row);
        if self.out.channels == Channels::Rgba && !is_opaque(row) {
            // Otherwise the colour of invisible pixels would bleed into their neighbours.
            self.premultiplied = true;
            let mut row = view_mut(&mut self.window[start..], self.columns.len() as u32, Channels::Rgba)?;
            MulDiv::new().multiply_alpha_inplace(&mut row).map_err(Error::internal)?;
        }
        Ok(())
    }

    fn resize_vertically(&mut self, rows: Range<u32>) -> Result<()> {
        let (width, stride, start) = (self.columns.len() as u32, self.kept_stride(), self.wide.len());
        self.wide.resize(start + rows.len() * stride, 0);
        let (top, height) = self.y.crop(rows.clone(), self.window_top..self.next_row);
        let options = ResizeOptions::new().use_alpha(false).crop(0.0, top, width.into(), height);
        let from = view(&self.window, width, self.out.channels)?;
        let mut to = view_mut(&mut self.wide[start..], width, self.out.channels)?;
        self.resizer.resize(&from, &mut to, &options).map_err(Error::internal)?;

        self.resized = rows.end;
        let still_needed = self.y.reads(rows.end..rows.end).start.clamp(self.window_top, self.next_row);
        self.window.drain(..(still_needed - self.window_top) as usize * stride);
        self.window_top = still_needed;
        Ok(())
    }

    fn resize_horizontally(&mut self) -> Result<()> {
        let (size, channels, stride) = (self.out.size, self.out.channels, self.out.stride());
        let (left, width) = self.x.crop(0..size.width, self.columns.clone());
        let options =
            ResizeOptions::new().use_alpha(false).crop(left, 0.0, width, (self.resized - self.finished).into());
        let from = view(&self.wide, self.columns.len() as u32, channels)?;
        let rows = &mut self.out.data[self.finished as usize * stride..self.resized as usize * stride];
        self.resizer.resize(&from, &mut view_mut(rows, size.width, channels)?, &options).map_err(Error::internal)?;
        self.wide.clear();
        self.finished = self.resized;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Raster> {
        if self.finished < self.out.size.height {
            return Err(super::decode::corrupt("it has fewer rows than its header says"));
        }
        if self.premultiplied {
            let mut all = view_mut(&mut self.out.data, self.out.size.width, Channels::Rgba)?;
            MulDiv::new().divide_alpha_inplace(&mut all).map_err(Error::internal)?;
        }
        Ok(self.out)
    }
}

/// Runs `decode`, which hands over the rows of each plane as they come, while a second thread resizes them.
/// Rows of a plane that has no shrinker are dropped.
pub fn beside_decoding(
    mut planes: Vec<Shrinker>,
    decode: impl FnOnce(&mut dyn FnMut(usize, Vec<u8>)) -> Result<()>,
) -> Result<Vec<Raster>> {
    const WORTH_A_THREAD: u64 = 500_000;
    let worth_a_thread = planes.iter().any(|plane| {
        !plane.only_crops() && Size::new(plane.x.source_length, plane.y.source_length).pixels() > WORTH_A_THREAD
    });
    let mut outcome = Ok(());
    let mut take = |plane: usize, rows: Vec<u8>| {
        if let (Some(plane), Ok(())) = (planes.get_mut(plane), &outcome) {
            outcome = plane.push(&rows);
        }
    };
    if worth_a_thread {
        let (sender, receiver) = mpsc::sync_channel(48);
        let resize = || receiver.into_iter().for_each(|(plane, rows)| take(plane, rows));
        work::both(resize, move || decode(&mut |plane, rows| drop(sender.send((plane, rows))))).1?;
    } else {
        decode(&mut take)?;
    }
    outcome?;
    planes.into_iter().map(Shrinker::finish).collect()
}

fn layout(bytes: usize, width: u32, channels: Channels) -> (u32, PixelType) {
    let pixel = match channels {
        Channels::Grey => PixelType::U8,
        Channels::Rgb => PixelType::U8x3,
        Channels::Rgba => PixelType::U8x4,
    };
    ((bytes / (width as usize * channels.count())) as u32, pixel)
}

fn view(rows: &[u8], width: u32, channels: Channels) -> Result<ImageRef<'_>> {
    let (height, pixel) = layout(rows.len(), width, channels);
    ImageRef::new(width, height, rows, pixel).map_err(Error::internal)
}

fn view_mut(rows: &mut [u8], width: u32, channels: Channels) -> Result<Image<'_>> {
    let (height, pixel) = layout(rows.len(), width, channels);
    Image::from_slice_u8(width, height, rows, pixel).map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(96))]

        #[test]
        fn streaming_equals_resizing_the_whole_picture(
            (width, height, to_width, to_height) in (1..2000u32, 1..900u32, 1..300u32, 1..700u32),
            corners in [0.0..0.5f64, 0.0..0.5, 0.5..1.5, 0.5..1.5],
            seed: u64,
        ) {
            let (size, target) = (Size::new(width, height), Size::new(to_width, to_height));
            let mut raster = Raster::filled(size, Channels::Grey, 0);
            fastrand::Rng::with_seed(seed).fill(&mut raster.data);
            let part = Area(corners).scaled(width.into(), height.into()).pixels_in(size);

            let mut whole = Image::new(to_width, to_height, PixelType::U8);
            let crop = ResizeOptions::new().crop(part.left.into(), part.top.into(), part.width().into(), part.height().into());
            Resizer::new().resize(&view(&raster.data, width, Channels::Grey).unwrap(), &mut whole, &crop).unwrap();

            let streamed = raster.resample(part, target).unwrap();
            prop_assert!(streamed.data.iter().zip(whole.buffer()).all(|(a, b)| a.abs_diff(*b) <= 2));
        }
    }
}
