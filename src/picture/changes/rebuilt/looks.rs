//! How a text looks on its screen: its ink, its ground, and the box that it stands in.

use super::super::naming::commonest;
use super::super::tints::{Colour, apart};
use crate::picture::{Raster, Rect};

/// Of 255. Two flat colours that differ by no more are one.
pub const FLAT: u8 = 5;
/// In pixels: a reader's box may clip a letter's edge.
const RIM: u32 = 2;

pub struct Looks {
    /// Tight around the letters.
    pub rect: Rect,
    pub ink: Colour,
    pub ground: Colour,
    /// The share of `rect` that the letters cover, which grows with their weight.
    pub cover: f32,
    /// The button or the badge whose colour lies all round it.
    pub frame: Option<Rect>,
}

fn pixels(picture: &Raster, rect: Rect) -> impl Iterator<Item = Colour> {
    picture.rows_in(rect).flat_map(|row| row.as_chunks().0).copied()
}

/// The commonest colour along the picture's sides.
pub fn page_ground(picture: &Raster) -> Colour {
    let (width, height) = (picture.size.width, picture.size.height);
    let sides = [0, width - 1].into_iter().flat_map(|x| pixels(picture, Rect::new(x, 0, x + 1, height)));
    commonest(sides).map_or([0; 3], |(colour, _)| colour)
}

impl Looks {
    pub fn of(picture: &Raster, place: Rect) -> Self {
        let around = place.padded(RIM, RIM, picture.size);
        let ground = commonest(pixels(picture, around)).map_or([0; 3], |(colour, _)| colour);
        // A reader's box may reach past a badge's edge, so ink counts only with ground on both sides of it.
        let inside = |line: Rect| -> Vec<Colour> {
            let (all, is_ground): (Vec<Colour>, _) =
                (pixels(picture, line).collect(), |pixel: &Colour| apart(*pixel, ground) <= FLAT);
            all.iter()
                .position(is_ground)
                .zip(all.iter().rposition(is_ground))
                .map_or(Vec::new(), |(first, last)| all[first..=last].into())
        };
        let middle = (place.top + place.height() / 4..place.bottom - place.height() / 4)
            .flat_map(|y| inside(Rect { top: y, bottom: y + 1, ..around }));
        let ink = middle.max_by_key(|&pixel| apart(pixel, ground)).unwrap_or(ground);
        let depth = |pixel: Colour| f32::from(apart(pixel, ground)) / f32::from(apart(ink, ground).max(1));
        let is_inked = |line: Rect| inside(line).into_iter().any(|pixel| depth(pixel) > 0.5);
        let rows = || (around.top..around.bottom).filter(|&y| is_inked(Rect { top: y, bottom: y + 1, ..around }));
        let columns = || (around.left..around.right).filter(|&x| is_inked(Rect { left: x, right: x + 1, ..around }));
        let rect = match (columns().next(), rows().next(), columns().next_back(), rows().next_back()) {
            (Some(left), Some(top), Some(right), Some(bottom)) => Rect::new(left, top, right + 1, bottom + 1),
            _ => place,
        };
        let cover =
            pixels(picture, rect).map(|pixel| depth(pixel).min(1.0)).sum::<f32>() / rect.size().pixels().max(1) as f32;
        Self { rect, ink, ground, cover, frame: frame_around(picture, rect, ground) }
    }
}

/// Its ground must end on all four sides, in one colour, and within a few times the text's own size.
fn frame_around(picture: &Raster, text: Rect, ground: Colour) -> Option<Rect> {
    /// In heights of the text: a button as wide as a form, and as tall as three lines.
    const WIDEST: u32 = 20;
    const TALLEST: u32 = 3;
    let at = |x: u32, y: u32| pixels(picture, Rect::new(x, y, x + 1, y + 1)).next().unwrap_or(ground);
    let (inner, middle) = (text.padded(RIM, RIM, picture.size), text.area().centre());
    let outer = text.padded(WIDEST * text.height(), TALLEST * text.height(), picture.size);
    let (x, y) = (middle.0 as u32, middle.1 as u32);
    let is_other = |colour: Colour| apart(colour, ground) > FLAT;
    let left = (outer.left..inner.left).rfind(|&x| is_other(at(x, y)))?;
    let right = (inner.right..outer.right).find(|&x| is_other(at(x, y)))?;
    let top = (outer.top..inner.top).rfind(|&y| is_other(at(x, y)))?;
    let bottom = (inner.bottom..outer.bottom).find(|&y| is_other(at(x, y)))?;
    // Another text would not run along the whole side, as an edge does.
    let is_an_edge = |side: Rect| pixels(picture, side).all(is_other);
    let sides = [
        Rect { left, right: left + 1, ..text },
        Rect { left: right, right: right + 1, ..text },
        Rect { top, bottom: top + 1, ..text },
        Rect { top: bottom, bottom: bottom + 1, ..text },
    ];
    sides.into_iter().all(is_an_edge).then(|| Rect::new(left + 1, top + 1, right, bottom))
}
