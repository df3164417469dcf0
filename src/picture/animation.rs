//! Animations: kept as a GIF, or laid out as a sheet of numbered frames.

use super::geometry::Cell;
use super::{
    Channels, Format, Mapping, Original, Picture, Prepared, Raster, Rect, Size, View, colour, decode, draw, palette,
};
use crate::error::{Error, Result};

const FRAMES_ON_A_SHEET: u32 = 12;
const LABEL_HEIGHT: u32 = 24;
const GAP: u32 = 6;
/// An animation that must shrink further than this to fit is more legible as a sheet.
const SMALLEST_SCALE: f64 = 0.4;

/// Decodes every frame, and gives those `wanted` to `each`: upright, opaque, with their index and their milliseconds.
fn shown_frames(
    original: &Original,
    view: View,
    wanted: impl Fn(u32) -> bool,
    mut each: impl FnMut(Raster, u32, u32) -> Result<()>,
) -> Result<()> {
    let (stored, to_srgb, mut ground) = (original.stored_view(view), original.to_srgb(), None);
    decode::frames(&original.header, &original.bytes, &mut |frame| {
        if !wanted(frame.index) {
            return Ok(());
        }
        let raster = original.upright(frame.canvas.resample(stored.region, stored.size)?, to_srgb.as_ref());
        // One ground for all frames, or the animation would flicker.
        let ground = *ground.get_or_insert_with(|| colour::ground_for(&raster));
        each(colour::lay_on(ground, raster), frame.index, frame.milliseconds)
    })
}

/// Up to twelve evenly spaced frames, the first and the last among them.
pub fn sheet(original: &Original, region: Rect, within: Size) -> Result<Picture> {
    let (frames, count) = (original.frames(), original.frames().min(FRAMES_ON_A_SHEET));
    let chosen: Vec<u32> = (0..count).map(|n| n * (frames - 1) / (count - 1).max(1)).collect();
    let frame_size = |columns: u32| {
        let width = (within.width / columns).saturating_sub(GAP);
        let height = (within.height / count.div_ceil(columns)).saturating_sub(LABEL_HEIGHT + GAP);
        region.size().fitted(Size::new(width, height))
    };
    let squareness = |columns: u32| std::cmp::Reverse(columns.abs_diff(count.isqrt()));
    let columns = (1..=count).max_by_key(|&columns| (frame_size(columns).pixels(), squareness(columns))).unwrap_or(1);
    let size = frame_size(columns);
    let pitch = Size::new(size.width.max(LABEL_HEIGHT * 2) + GAP, size.height + LABEL_HEIGHT + GAP);
    let mut canvas =
        Raster::filled(Size::new(pitch.width * columns, pitch.height * count.div_ceil(columns)), Channels::Rgb, 255);

    let mut cells = Vec::new();
    let wanted = |index| chosen.contains(&index);
    shown_frames(original, View { region, size }, wanted, |frame, index, _| {
        let place = cells.len() as u32;
        let (left, top) = (place % columns * pitch.width + GAP / 2, place / columns * pitch.height);
        let label = if size.width < 100 { format!("{}", index + 1) } else { format!("Frame {}", index + 1) };
        draw::text(&mut canvas, &label, (left, top + 2), 20.0, draw::BLACK);
        draw::paste(&mut canvas, &frame, (left, top + LABEL_HEIGHT));
        cells.push(Cell { shown: Rect::at(left, top + LABEL_HEIGHT, size), frame: Some(index + 1) });
        Ok(())
    })?;
    let (first, further) = cells.split_first().ok_or_else(|| decode::corrupt("it has no frame"))?;
    let fitted = canvas.size.fitted(within);
    let notes = vec![format!("The animation is shown as a sheet of {count} of its {frames} frames, numbered.")];
    Picture { notes, ..Picture::of(canvas, Mapping::sheet(original.size(), region, *first, further.to_vec())) }
        .resized(fitted)
}

/// The GIF itself if it fits, else a smaller one, else nothing.
pub fn kept(original: &Original, view: View, room: usize) -> Result<Option<Prepared>> {
    let prepared = |bytes, size, encoded_again| {
        let mapping = Mapping::still(original.size(), View { size, ..view });
        Some(Prepared { bytes, format: Format::Gif, size, mapping, encoded_again })
    };
    if view == View::unscaled(original.size().rect())
        && let Some(bytes) = original.without_metadata().filter(|bytes| bytes.len() <= room)
    {
        decode::frames(&original.header, &original.bytes, &mut |_| Ok(()))?;
        return Ok(prepared(bytes, view.size, false));
    }
    // Resizing every frame of a long recording takes longer than a client waits.
    const MOST_PIXELS_TO_RESIZE: u64 = 600_000_000;
    if view.region.size().pixels() * u64::from(original.frames()) > MOST_PIXELS_TO_RESIZE {
        return Ok(None);
    }
    let mut scale = 1.0;
    while scale >= SMALLEST_SCALE {
        let size = view.size.scaled(scale);
        let (bytes, share_written) = write_gif(original, View { size, ..view }, room)?;
        if bytes.len() <= room {
            return Ok(prepared(bytes, size, true));
        }
        scale *= (room as f64 * share_written / bytes.len() as f64).sqrt() * 0.85;
    }
    Ok(None)
}

/// Stops writing once the file is over `room`, and returns the share of the frames that it holds.
fn write_gif(original: &Original, view: View, room: usize) -> Result<(Vec<u8>, f64)> {
    const UNCHANGED: u8 = 255;
    let (width, height) = (view.size.width as u16, view.size.height as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(Error::internal)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::internal)?;
    let (mut previous, mut written, is_full) = (None::<Raster>, 0, std::cell::Cell::new(false));
    let wanted = |_| !is_full.get();
    shown_frames(original, view, wanted, |raster, _, milliseconds| {
        let changed = previous.as_ref().map_or(raster.size.rect(), |previous| changed_rows(previous, &raster));
        let part = raster.crop(changed);
        let mut paletted = palette::reduce(&part, UNCHANGED.into());
        if let Some(previous) = &previous {
            let before = previous.rows_in(changed).flat_map(|row| row.as_chunks::<3>().0);
            let same = before.zip(part.data.as_chunks().0).map(|(before, after)| before == after);
            paletted
                .indices
                .data
                .iter_mut()
                .zip(same)
                .filter(|(_, same)| *same)
                .for_each(|(index, _)| *index = UNCHANGED);
        }
        paletted.colours.resize(256, [0; 3]);
        let frame = gif::Frame {
            delay: u16::try_from(milliseconds / 10).unwrap_or(u16::MAX),
            dispose: gif::DisposalMethod::Keep,
            transparent: previous.is_some().then_some(UNCHANGED),
            top: changed.top as u16,
            width,
            height: changed.height() as u16,
            palette: Some(paletted.colours.into_flattened()),
            buffer: paletted.indices.data.into(),
            ..gif::Frame::default()
        };
        encoder.write_frame(&frame).map_err(Error::internal)?;
        (previous, written) = (Some(raster), written + 1);
        is_full.set(encoder.get_ref().len() > room);
        Ok(())
    })?;
    Ok((encoder.into_inner().map_err(Error::internal)?, f64::from(written) / f64::from(original.frames())))
}

/// The band of rows that differ; one row if none does.
fn changed_rows(before: &Raster, after: &Raster) -> Rect {
    let differ = || before.rows().zip(after.rows()).map(|(before, after)| before != after);
    let (first, last) = (differ().position(|row| row).unwrap_or(0), differ().rposition(|row| row).unwrap_or(0));
    Rect::new(0, first as u32, after.size.width, last as u32 + 1)
}
