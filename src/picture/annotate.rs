//! Marks on a picture: rulers, labelled boxes, and a gallery of enlarged spots.

use super::draw::{self, Colour};
use super::{Area, Channels, Picture, Raster, Rect, Size};
use crate::error::Result;
use crate::text::clip;

const COLOURS: [Colour; 6] = [[214, 30, 60], [0, 100, 220], [0, 130, 70], [150, 50, 200], [200, 90, 0], [0, 120, 140]];

/// Lines at round source coordinates, labelled along the top and the left.
pub fn rulers(picture: Picture) -> Picture {
    const LEAST_SPACING: f64 = 80.0;
    const LINE: Colour = [255, 0, 150];
    const PLATE: Colour = [255, 245, 160];
    picture.painted(|canvas, mapping| {
        let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
        let step = steps.find(|&step| f64::from(step) * mapping.scale() >= LEAST_SPACING).unwrap_or(u32::MAX / 2);
        let marks = |start: u32, end: u32| (start.next_multiple_of(step).max(step)..end).step_by(step as usize);
        let region = mapping.region;
        for cell in mapping.cells().map(|cell| cell.shown) {
            let shown =
                |x: u32, y: u32| Rect::new(x, y, x, y).area().carried(region, cell).0.map(|edge| edge.round() as u32);
            for x in marks(region.left, region.right) {
                let at = shown(x, region.top)[0];
                draw::fill(canvas, Rect::new(at, cell.top, at + 1, cell.bottom), LINE, 110);
                draw::label(canvas, &x.to_string(), (at + 1, cell.top), 18.0, PLATE);
            }
            for y in marks(region.top, region.bottom) {
                let at = shown(region.left, y)[1];
                draw::fill(canvas, Rect::new(cell.left, at, cell.right, at + 1), LINE, 110);
                draw::label(canvas, &y.to_string(), (cell.left, at + 1), 18.0, PLATE);
            }
        }
    })
}

/// Boxes given in the picture's own pixels, each with its label.
pub fn boxes(picture: Picture, boxes: &[(String, Area)]) -> Picture {
    const LABEL_HEIGHT: u32 = 20;
    picture.painted(|canvas, _| {
        for ((label, area), colour) in boxes.iter().zip(COLOURS.iter().cycle()) {
            let rect = area.pixels_in(canvas.size);
            draw::outline(canvas, rect, *colour, 3);
            let corner = (rect.left.saturating_sub(3), rect.top.saturating_sub(LABEL_HEIGHT + 3));
            draw::label(canvas, &clip(label, 40), corner, LABEL_HEIGHT as f32, *colour);
        }
    })
}

/// A place in a picture with its surroundings.
pub struct Spot {
    pub surroundings: Raster,
    /// In the pixels of `surroundings`.
    pub place: Rect,
}

impl Spot {
    /// The spot at `size`, its place framed.
    pub fn framed(&self, size: Size) -> Result<Raster> {
        let mut enlarged = self.surroundings.resized(size)?.into_rgb();
        let place = self.place.area().carried(self.surroundings.size.rect(), size.rect()).pixels_in(size);
        // Pale and well clear of the letters, so that it is not read as one of them.
        draw::outline(&mut enlarged, place.padded(9, 9, size), [255, 170, 60], 3);
        Ok(enlarged)
    }
}

/// Enlarged spots under their captions, in one or two columns within `bounds`.
pub fn gallery(spots: &[(String, Spot)], bounds: Size) -> Result<Picture> {
    const CELL: Size = Size::new(900, 170);
    const CAPTION: u32 = 36;
    const MARGIN: u32 = 12;
    let columns = if spots.len() > 5 { 2 } else { 1 };
    let rows = (spots.len() as u32).div_ceil(columns).max(1);
    let mut canvas = Raster::filled(Size::new(CELL.width * columns, CELL.height * rows), Channels::Rgb, 255);
    for (n, (caption, spot)) in (0..).zip(spots) {
        let (left, top) = (n / rows * CELL.width + MARGIN, n % rows * CELL.height);
        draw::text(&mut canvas, &clip(caption, 64), (left, top + 6), 26.0, draw::BLACK);
        let (size, room) = (spot.surroundings.size, Size::new(CELL.width - 2 * MARGIN, CELL.height - CAPTION - MARGIN));
        draw::paste(&mut canvas, &spot.framed(size.scaled(size.scale_into(room)))?, (left, top + CAPTION));
    }
    let fitted = canvas.size.fitted(bounds);
    Picture::drawn(canvas).resized(fitted)
}
