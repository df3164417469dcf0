//! Test pictures, and ways to judge one that comes back.

use std::io::{Cursor, Write};
use std::process::{Command, Stdio};

use ab_glyph::{Font, FontRef, ScaleFont, point};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use libjpeg_turbo_rs::{Encoder, PixelFormat};

pub const RED: [u8; 3] = [220, 30, 30];
pub const GREEN: [u8; 3] = [30, 200, 60];
pub const BLUE: [u8; 3] = [40, 60, 220];
pub const YELLOW: [u8; 3] = [240, 220, 40];
pub const COLOURS: [[u8; 3]; 4] = [RED, GREEN, BLUE, YELLOW];

pub fn encode(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    encode(picture, ImageFormat::Png)
}

pub fn jpeg_encoder(picture: &RgbImage) -> Encoder<'_> {
    Encoder::new(picture, picture.width() as usize, picture.height() as usize, PixelFormat::Rgb).quality(90)
}

pub fn jpeg(picture: &RgbImage) -> Vec<u8> {
    jpeg_encoder(picture).encode().unwrap()
}

pub fn plain(width: u32, height: u32, colour: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(width, height, Rgb(colour))
}

/// [`COLOURS`] in reading order.
pub fn quarters(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb(COLOURS[(2 * x / width + 2 * (2 * y / height)) as usize]))
}

/// Which of [`COLOURS`] each quarter has, in reading order.
pub fn quarters_of(picture: &RgbImage) -> [Option<usize>; 4] {
    [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(x, y)| {
        let pixel = picture.get_pixel(x * picture.width() / 4, y * picture.height() / 4);
        COLOURS.iter().position(|colour| is_near(pixel, *colour, 24))
    })
}

pub const UPRIGHT: [Option<usize>; 4] = [Some(0), Some(1), Some(2), Some(3)];

pub fn noise(width: u32, height: u32) -> RgbImage {
    let mut picture = RgbImage::new(width, height);
    fastrand::Rng::with_seed(6).fill(&mut picture);
    picture
}

pub fn is_near(pixel: &Rgb<u8>, colour: [u8; 3], tolerance: u8) -> bool {
    pixel.0.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

/// The part of a picture that is about this colour.
pub fn share(picture: &RgbImage, colour: [u8; 3]) -> f64 {
    picture.pixels().filter(|pixel| is_near(pixel, colour, 30)).count() as f64 / picture.pixels().len() as f64
}

/// Darkens `picture` with one line of text.
pub fn write(picture: &mut RgbImage, text: &str, (left, top): (u32, u32), height: f32) {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
    let font = font.as_scaled(height);
    let mut pen = point(left as f32, top as f32 + font.ascent());
    for id in text.chars().map(|character| font.glyph_id(character)) {
        if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(height, pen)) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                if let Some(pixel) = picture.get_pixel_mut_checked(x + corner.x as u32, y + corner.y as u32) {
                    pixel.0 = pixel.0.map(|value| (f32::from(value) * (1.0 - coverage)) as u8);
                }
            });
        }
        pen.x += font.h_advance(id);
    }
}

/// Line `n` starts at 40, 30 + 60 n. A tab moves on to the next column, 320 pixels further.
pub fn page(text: &str) -> RgbImage {
    let mut picture = plain(900, 60 + 60 * text.lines().count() as u32, [255; 3]);
    for (row, line) in (0..).zip(text.lines()) {
        for (column, cell) in (0..).zip(line.split('\t')) {
            write(&mut picture, cell, (40 + 320 * column, 30 + 60 * row), 34.0);
        }
    }
    picture
}

/// A little-endian EXIF block that holds only an orientation.
pub fn exif(orientation: u8) -> Vec<u8> {
    [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation, 0, 0, 0], &[0; 4]].concat()
}

pub fn png_chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(&[kind, body].concat());
    [&(body.len() as u32).to_be_bytes(), kind, body, &checksum.sum().to_be_bytes()].concat()
}

/// `png` with one more chunk after its header.
pub fn with_chunk(png: &[u8], kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&png[..33], &png_chunk(kind, body), &png[33..]].concat()
}

/// A PNG that declares this size and holds almost nothing.
pub fn hollow_png(width: u32, height: u32) -> Vec<u8> {
    let (small, header) = (png(plain(1, 1, RED)), [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 2, 0, 0, 0]]);
    [&small[..8], &png_chunk(b"IHDR", &header.concat()), &small[33..]].concat()
}

pub fn riff_chunk(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [kind, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// Width and height, as WebP's extended chunks write them.
pub fn webp_size(picture: &RgbImage) -> Vec<u8> {
    [picture.width(), picture.height()].iter().flat_map(|side| (side - 1).to_le_bytes().into_iter().take(3)).collect()
}

/// A lossless picture's chunk.
pub fn webp_pixels(picture: &RgbImage) -> Vec<u8> {
    encode(picture.clone(), ImageFormat::WebP).split_off(12)
}

pub fn extended_webp(flags: u8, canvas: &RgbImage, chunks: &[Vec<u8>]) -> Vec<u8> {
    let header = riff_chunk(b"VP8X", &[&[flags, 0, 0, 0][..], &webp_size(canvas)].concat());
    riff_chunk(b"RIFF", &[b"WEBP".as_slice(), &header, &chunks.concat()].concat())
}

pub fn gif(frames: impl IntoIterator<Item = RgbImage>) -> Vec<u8> {
    let mut file = Vec::new();
    let frames = frames.into_iter().map(|frame| image::Frame::new(DynamicImage::from(frame).into_rgba8()));
    image::codecs::gif::GifEncoder::new_with_speed(&mut file, 30).encode_frames(frames).unwrap();
    file
}

pub fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="160">{body}</svg>"#)
}

/// What plain Tesseract reads: the measure of "legible".
pub fn legible_text(file: &[u8]) -> String {
    let mut command = Command::new("tesseract");
    command.args(["-", "-", "--psm", "11"]).env("OMP_THREAD_LIMIT", "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(file).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}
