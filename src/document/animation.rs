//! Animations: kept as a GIF, or laid out as a sheet of numbered frames.

use super::decode::Frame;
use super::pixels::Pixels;
use crate::error::Result;
use crate::picture::sheet::{MOST_CELLS, Sheet};
use crate::picture::{Picture, Prepared, Raster, Rect, Size, View, colour, gif};

/// An animation that must shrink further than this to fit is more legible as a sheet.
const SMALLEST_SCALE: f64 = 0.4;
/// Resizing every frame of a long recording takes longer than a client waits.
const MOST_PIXELS_TO_RESIZE: u64 = 600_000_000;

/// Makes frames upright, opaque and of the size wanted.
struct Shaper<'a> {
    pixels: &'a Pixels,
    stored: View,
    to_srgb: Option<colour::ToSrgb>,
    /// One for all frames, or the animation would flicker.
    ground: Option<u8>,
}

impl<'a> Shaper<'a> {
    fn new(pixels: &'a Pixels, view: View) -> Self {
        Self { pixels, stored: pixels.stored_view(view), to_srgb: pixels.to_srgb(), ground: None }
    }

    fn shape(&mut self, frame: &Frame) -> Result<Raster> {
        let raster = frame.canvas.resample(self.stored.region, self.stored.size)?;
        let raster = self.pixels.upright(raster, self.to_srgb.as_ref());
        Ok(colour::lay_on(*self.ground.get_or_insert_with(|| colour::ground_for(&raster)), raster))
    }
}

/// Up to twelve evenly spaced frames, the first and the last among them.
pub fn sheet(pixels: &Pixels, region: Rect, within: Size) -> Result<Picture> {
    let (frames, count) = (pixels.header.frames, pixels.header.frames.min(MOST_CELLS as u32));
    let chosen: Vec<u32> = (0..count).map(|n| n * (frames - 1) / (count - 1).max(1)).collect();
    let mut sheet = Sheet::new(chosen.len(), region.size(), within);
    let mut shaper = Shaper::new(pixels, View { region, size: sheet.cell });
    pixels.frames(&mut |frame| {
        if chosen.contains(&frame.index) {
            sheet.add(&shaper.shape(&frame)?, frame.index + 1, None, &format!("Frame {}", frame.index + 1));
        }
        Ok(())
    })?;
    let note = format!("The animation is shown as a sheet of {count} of its {frames} frames, numbered.");
    Ok(sheet.finish(pixels.size(), region)?.noting([note]))
}

/// The GIF itself if it fits and is opaque, else a new one, smaller if need be, else nothing.
pub fn kept(pixels: &Pixels, view: View, room: usize) -> Result<Option<Prepared>> {
    if view == View::unscaled(pixels.size().rect())
        && let Some(bytes) = pixels.without_metadata().filter(|bytes| bytes.len() <= room)
    {
        let mut is_opaque = true;
        pixels.frames(&mut |frame| {
            is_opaque = is_opaque && !frame.canvas.has_transparency();
            Ok(())
        })?;
        if is_opaque {
            return Ok(Some(Prepared::animation(bytes, pixels.size(), view, false)));
        }
    }
    if view.region.size().pixels() * u64::from(pixels.header.frames) > MOST_PIXELS_TO_RESIZE {
        return Ok(None);
    }
    let mut scale = 1.0;
    while scale >= SMALLEST_SCALE {
        let smaller = View { size: view.size.scaled(scale), ..view };
        let (mut writer, mut shaper, mut written) = (gif::Writer::new(smaller.size)?, Shaper::new(pixels, smaller), 0);
        pixels.frames(&mut |frame| {
            if writer.bytes_written() > room {
                return Ok(());
            }
            written += 1;
            writer.add(shaper.shape(&frame)?, frame.milliseconds)
        })?;
        let bytes = writer.finish()?;
        if bytes.len() <= room {
            return Ok(Some(Prepared::animation(bytes, pixels.size(), smaller, true)));
        }
        let whole_length = bytes.len() as f64 * f64::from(pixels.header.frames) / f64::from(written.max(1));
        // With a margin, since a GIF's length falls more slowly than its area.
        scale *= (room as f64 / whole_length).sqrt() * 0.85;
    }
    Ok(None)
}
