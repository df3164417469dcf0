//! Drawing on RGB pixels. Whatever falls outside the canvas is left out.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::colour::blend;
use super::raster::luma;
use super::{Channels, Raster, Rect, Size};

pub type Colour = [u8; 3];
pub const BLACK: Colour = [0; 3];
pub const WHITE: Colour = [255; 3];

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));

pub fn fill(canvas: &mut Raster, rect: Rect, colour: Colour, opacity: u8) {
    let (rect, width) = (rect.intersection(canvas.size.rect()), canvas.size.width as usize);
    let rows = canvas.data.as_chunks_mut::<3>().0.chunks_exact_mut(width);
    for row in rows.skip(rect.top as usize).take(rect.height() as usize) {
        for pixel in row.iter_mut().skip(rect.left as usize).take(rect.width() as usize) {
            *pixel = [0, 1, 2].map(|channel| blend(pixel[channel], colour[channel], opacity));
        }
    }
}

/// A frame just outside `rect`, so that it hides nothing of it, or inside where the canvas ends.
pub fn outline(canvas: &mut Raster, rect: Rect, colour: Colour, thickness: u32) {
    let Rect { left, top, right, bottom } = rect.padded(thickness, thickness, canvas.size);
    for side in [
        Rect::new(left, top, right, top + thickness),
        Rect::new(left, bottom.saturating_sub(thickness), right, bottom),
        Rect::new(left, top, left + thickness, bottom),
        Rect::new(right.saturating_sub(thickness), top, right, bottom),
    ] {
        fill(canvas, side, colour, 255);
    }
}

/// `part` must have the canvas's channels.
pub fn paste(canvas: &mut Raster, part: &Raster, (left, top): (u32, u32)) {
    let (stride, start) = (canvas.stride(), left as usize * canvas.channels.count());
    for (to, from) in canvas.data.chunks_exact_mut(stride).skip(top as usize).zip(part.rows()) {
        let to = to.get_mut(start..).unwrap_or_default();
        let length = to.len().min(from.len());
        to[..length].copy_from_slice(&from[..length]);
    }
}

/// The room that a line of text takes, `height` being that of the whole line.
pub fn text_size(words: &str, height: f32) -> Size {
    let font = FONT.as_scaled(height);
    Size::new(words.chars().map(|c| font.h_advance(font.glyph_id(c))).sum::<f32>().ceil() as u32, height.ceil() as u32)
}

pub fn text(canvas: &mut Raster, words: &str, (left, top): (u32, u32), height: f32, colour: Colour) {
    text_at(canvas, words, (left as f32, top as f32), height, colour);
}

/// The corner may lie outside the canvas.
pub fn text_at(canvas: &mut Raster, words: &str, (left, top): (f32, f32), height: f32, colour: Colour) {
    let font = FONT.as_scaled(height);
    let mut pen = point(left, (top + font.ascent()).round());
    for id in words.chars().map(|character| font.glyph_id(character)) {
        if let Some(glyph) = font.outline_glyph(id.with_scale_and_position(height, pen)) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                let (x, y) = (x.checked_add_signed(corner.x as i32), y.checked_add_signed(corner.y as i32));
                if let Some((x, y)) = x.zip(y) {
                    fill(canvas, Rect::new(x, y, x + 1, y + 1), colour, (coverage * 255.0) as u8);
                }
            });
        }
        pen.x += font.h_advance(id);
    }
}

/// Text on a plate of `colour`, moved as far as needed to lie on the canvas.
pub fn label(canvas: &mut Raster, words: &str, (left, top): (u32, u32), height: f32, colour: Colour) {
    let size = text_size(words, height);
    let plate = Size::new(size.width + 4, size.height);
    let left = left.min(canvas.size.width.saturating_sub(plate.width));
    let top = top.min(canvas.size.height.saturating_sub(plate.height));
    fill(canvas, Rect::at(left, top, plate), colour, 230);
    text(canvas, words, (left + 2, top), height, if luma(&colour) > 140 { BLACK } else { WHITE });
}

/// One black line in the middle of a white picture.
pub fn card(words: &str, size: Size, height: f32) -> Raster {
    let (mut canvas, room) = (Raster::filled(size, Channels::Rgb, 255), text_size(words, height));
    let corner = (size.width.saturating_sub(room.width) / 2, size.height.saturating_sub(room.height) / 2);
    text(&mut canvas, words, corner, height, BLACK);
    canvas
}
