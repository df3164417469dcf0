//! BMP and TIFF, which only `adapt_image` opens, decoded whole by the `image` crate.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Header, corrupt};
use crate::error::Result;
use crate::picture::{Channels, Format, Orientation, Raster, Size};

fn decoder(format: Format, bytes: &[u8]) -> Result<impl ImageDecoder> {
    let format = if format == Format::Bmp { ImageFormat::Bmp } else { ImageFormat::Tiff };
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(corrupt)
}

pub fn header(format: Format, bytes: &[u8]) -> Result<Header> {
    let mut decoder = decoder(format, bytes)?;
    let (width, height) = decoder.dimensions();
    Ok(Header {
        orientation: decoder.orientation().map(|found| Orientation::from_exif(found.to_exif())).unwrap_or_default(),
        profile: decoder.icc_profile().ok().flatten(),
        working_bytes: 2 * u64::from(decoder.color_type().bytes_per_pixel()),
        ..Header::new(format, Size::new(width, height))
    })
}

pub fn still(format: Format, bytes: &[u8]) -> Result<Raster> {
    let picture = DynamicImage::from_decoder(decoder(format, bytes)?).map_err(corrupt)?;
    let size = Size::new(picture.width(), picture.height());
    let (channels, data) = match picture.color() {
        colour if colour.has_alpha() => (Channels::Rgba, picture.into_rgba8().into_raw()),
        colour if colour.has_color() => (Channels::Rgb, picture.into_rgb8().into_raw()),
        _ => (Channels::Grey, picture.into_luma8().into_raw()),
    };
    Ok(Raster { size, channels, data })
}
