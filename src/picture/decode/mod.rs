//! Strict decoders. Each reads the whole file, or says that it is cut short or corrupt.

mod gif;
mod jpeg;
pub mod jpeg_segments;
mod png;
mod webp;
mod whole;

use std::fmt::Display;
use std::ops::Range;

use super::{Format, Orientation, Raster, Size, View};
use crate::error::{Code, Error, Result};

/// What a file says of itself.
#[derive(Clone, Debug)]
pub struct Header {
    pub format: Format,
    /// The size before turning.
    pub stored: Size,
    pub orientation: Orientation,
    pub frames: u32,
    pub profile: Option<Vec<u8>>,
    pub lossy: bool,
    /// Bytes per source pixel that decoding holds at once. Zero where rows stream.
    pub working_bytes: u64,
    /// The parts of the file that remain without its metadata, where that is a form every client reads.
    pub bare: Option<Vec<Range<usize>>>,
}

impl Header {
    pub fn new(format: Format, stored: Size) -> Self {
        let orientation = Orientation::UPRIGHT;
        Self { format, stored, orientation, frames: 1, profile: None, lossy: false, working_bytes: 0, bare: None }
    }

    pub fn read(format: Format, bytes: &[u8]) -> Result<Self> {
        let header = match format {
            Format::Png => png::header(bytes),
            Format::Jpeg => jpeg::header(bytes),
            Format::Gif => gif::header(bytes),
            Format::Webp => webp::header(bytes),
            Format::Bmp | Format::Tiff => whole::header(format, bytes),
            Format::Svg => Err(Error::internal("an SVG has no header")),
        }?;
        if header.stored.pixels() == 0 || header.frames == 0 {
            return Err(corrupt("it holds no pixels"));
        }
        Ok(header)
    }
}

/// Pixels in the file's own colours.
pub struct Decoded {
    pub raster: Raster,
    /// False where the decoder had to apply the profile itself.
    pub needs_profile: bool,
}

/// A `view` of the stored picture. With `grey`, colour may be left out.
pub fn still(header: &Header, bytes: &[u8], view: View, grey: bool) -> Result<Decoded> {
    let raster = match header.format {
        Format::Jpeg => return jpeg::still(header, bytes, view, grey),
        Format::Png if header.frames == 1 => png::still(bytes, view),
        Format::Webp if !webp::is_animation(bytes) => webp::still(header, bytes, view),
        Format::Bmp | Format::Tiff => whole::still(header.format, bytes)?.resample(view.region, view.size),
        _ => {
            let mut first = None;
            frames(header, bytes, &mut |frame| {
                if first.is_none() {
                    first = Some(frame.canvas.resample(view.region, view.size)?);
                }
                Ok(())
            })?;
            first.ok_or_else(|| corrupt("it has no frame"))
        }
    }?;
    Ok(Decoded { raster, needs_profile: true })
}

pub struct Frame<'a> {
    /// From 0.
    pub index: u32,
    /// The animation as it looks during this frame.
    pub canvas: &'a Raster,
    pub milliseconds: u32,
}

pub type EachFrame<'a> = &'a mut dyn FnMut(Frame) -> Result<()>;

pub fn frames(header: &Header, bytes: &[u8], each: EachFrame) -> Result<()> {
    let mut count = 0;
    let mut counting = |frame: Frame| {
        count += 1;
        each(frame)
    };
    match header.format {
        Format::Gif => gif::frames(header.stored, bytes, &mut counting),
        Format::Webp => webp::frames(header.stored, bytes, &mut counting),
        _ => png::frames(bytes, &mut counting),
    }?;
    if count == header.frames { Ok(()) } else { Err(corrupt("a frame is missing")) }
}

pub fn corrupt(reason: impl Display) -> Error {
    Code::Undecodable.error(
        format!(
            "The picture is cut short or corrupt: {}.",
            crate::text::clip(&reason.to_string(), 200).trim_end_matches('.')
        ),
        "Download, copy or export it again. If it is still being written, wait and retry.",
    )
}

fn cut_short() -> Error {
    corrupt("the file ends early")
}
