//! What each kind of op will open. All of it is decided from the file's headers, before decoding.

use super::decode::Header;
use super::{Format, Size};
use crate::error::{Code, Error, Result};
use crate::work::MIB;

const MAX_SIDE: u32 = 200_000;
const MAX_FRAMES: u32 = 5000;
const MAX_PIXELS_OF_ALL_FRAMES: u64 = 2_000_000_000;
/// Each frame is composed on a whole canvas, of which decoders keep several.
const MAX_PIXELS_OF_A_FRAME: u64 = 34_000_000;

#[derive(Clone, Copy)]
pub struct Limits {
    pub formats: &'static [Format],
    pub max_bytes: u64,
    pub max_pixels: u64,
    remedy: &'static str,
}

impl Limits {
    pub const ASK: Self = Self {
        formats: &[Format::Png, Format::Jpeg, Format::Gif, Format::Webp],
        max_bytes: 20 * MIB,
        max_pixels: 40_000_000,
        remedy: "Make a smaller copy with adapt_image.resize, or cut out the part you need with adapt_image.crop.",
    };
    pub const SHOW: Self = Self {
        formats: &[Format::Png, Format::Jpeg, Format::Gif, Format::Webp, Format::Svg],
        max_bytes: 64 * MIB,
        max_pixels: 120_000_000,
        remedy: "Make a smaller copy with another program, such as `magick IN -resize 25% OUT.jpg`.",
    };
    pub const ADAPT: Self = Self {
        formats: &[Format::Png, Format::Jpeg, Format::Gif, Format::Webp, Format::Svg, Format::Bmp, Format::Tiff],
        ..Self::SHOW
    };
    /// Loaded pictures may be drawings too.
    pub const COMPARE: Self = Self { formats: Self::SHOW.formats, ..Self::ASK };
    pub const SVG: Self = Self { formats: &[Format::Svg], ..Self::SHOW };

    pub fn check_bytes(&self, bytes: u64) -> Result<()> {
        if bytes > self.max_bytes {
            return Err(
                self.too_large(format!("The file has {bytes} bytes; the limit is {} MiB.", self.max_bytes / MIB))
            );
        }
        Ok(())
    }

    pub fn check_size(&self, size: Size) -> Result<()> {
        if size.pixels() > self.max_pixels || size.longest() > MAX_SIDE {
            let limit = self.max_pixels / 1_000_000;
            return Err(self.too_large(format!(
                "The picture is {size}; the limit is {limit} million pixels, and {MAX_SIDE} a side."
            )));
        }
        Ok(())
    }

    pub(super) fn check(&self, header: &Header) -> Result<()> {
        let (size, frames) = (header.stored, header.frames);
        self.check_size(size)?;
        let too_much = frames > MAX_FRAMES
            || size.pixels() > MAX_PIXELS_OF_A_FRAME
            || size.pixels() * u64::from(frames) > MAX_PIXELS_OF_ALL_FRAMES;
        if frames > 1 && too_much {
            return Err(Code::TooLarge.error(
                format!(
                    "The animation has {frames} frames of {size}; the limit is {MAX_FRAMES} frames, {} million pixels each and {} million in all.",
                    MAX_PIXELS_OF_A_FRAME / 1_000_000,
                    MAX_PIXELS_OF_ALL_FRAMES / 1_000_000
                ),
                "Take the frames you need first, for example with `ffmpeg -i IN -vf fps=1 frame%d.png`.",
            ));
        }
        Ok(())
    }

    fn too_large(&self, cause: String) -> Error {
        Code::TooLarge.error(cause, self.remedy)
    }
}
