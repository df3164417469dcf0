//! BMP, as Windows puts it on the clipboard. It is decoded whole.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{DynamicImage, ImageDecoder};

use super::{Decoded, Decoder, Header, corrupt};
use crate::error::Result;
use crate::picture::{Channels, Format, Raster, Size, View};

pub struct Bmp;

impl Decoder for Bmp {
    fn header(&self, bytes: &[u8], _: u32) -> Result<Header> {
        header(bytes)
    }

    fn still(&self, _: &Header, bytes: &[u8], view: View, _: bool) -> Result<Decoded> {
        still(bytes)?.resample(view.region, view.size).map(Decoded::from)
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    BmpDecoder::new(Cursor::new(bytes)).map_err(corrupt)
}

fn header(bytes: &[u8]) -> Result<Header> {
    let mut decoder = decoder(bytes)?;
    let (width, height) = decoder.dimensions();
    Ok(Header {
        profile: decoder.icc_profile().ok().flatten(),
        working_bytes: 2 * u64::from(decoder.color_type().bytes_per_pixel()),
        ..Header::new(Format::Bmp, Size::new(width, height))
    })
}

fn still(bytes: &[u8]) -> Result<Raster> {
    let picture = DynamicImage::from_decoder(decoder(bytes)?).map_err(corrupt)?;
    let size = Size::new(picture.width(), picture.height());
    let (channels, data) = match picture.color() {
        colour if colour.has_alpha() => (Channels::Rgba, picture.into_rgba8().into_raw()),
        colour if colour.has_color() => (Channels::Rgb, picture.into_rgb8().into_raw()),
        _ => (Channels::Grey, picture.into_luma8().into_raw()),
    };
    Ok(Raster { size, channels, data })
}
