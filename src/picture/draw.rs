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

/// Lines no wider than `width`, broken between words where that can be done.
pub fn wrapped(words: &str, height: f32, width: u32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let fits = |line: &str| text_size(line, height).width <= width;
    for word in words.split_whitespace() {
        match lines.last_mut().filter(|line| fits(&format!("{line} {word}"))) {
            Some(line) => line.push(' '),
            None => lines.push(String::new()),
        }
        for character in word.chars() {
            match lines.last_mut().filter(|line| line.is_empty() || fits(&format!("{line}{character}"))) {
                Some(line) => line.push(character),
                None => lines.push(character.into()),
            }
        }
    }
    lines
}

/// Whether the built-in font has every character.
pub fn can_write(words: &str) -> bool {
    words.chars().all(|character| character.is_whitespace() || FONT.glyph_id(character).0 != 0)
}

/// From the middle of `from` to the nearest point of `to`, which it does not enter.
pub fn arrow(canvas: &mut Raster, from: Rect, to: Rect, colour: Colour, thickness: u32) {
    let (start, [left, top, right, bottom]) = (from.area().centre(), to.area().0);
    let tip = (start.0.clamp(left, right), start.1.clamp(top, bottom));
    let length = (start.0 - tip.0).hypot(start.1 - tip.1).max(1.0);
    let (back, thickness) = (((start.0 - tip.0) / length, (start.1 - tip.1) / length), f64::from(thickness));
    let head = 5.0 * thickness;
    // In half pixels, so that a slanted line has no holes.
    for along in (0..(2.0 * length) as u32).map(|step| f64::from(step) / 2.0) {
        let half_width = if along < head { along * 0.45 } else { thickness / 2.0 };
        for across in (0..=(4.0 * half_width) as u32).map(|step| f64::from(step) / 2.0 - half_width) {
            let (x, y) = (tip.0 + back.0 * along - back.1 * across, tip.1 + back.1 * along + back.0 * across);
            if x >= 0.0 && y >= 0.0 {
                fill(canvas, Rect::at(x as u32, y as u32, Size::new(1, 1)), colour, u8::MAX);
            }
        }
    }
}
