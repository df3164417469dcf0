//! All that a page paints beside its text, in order, and found again by place.

use hayro::kurbo::Rect;
use rustc_hash::FxHashMap;

/// In source pixels: about two lines of text.
const CELL: f64 = 64.0;
/// A paint over more cells is kept in one list, with the few others that are as large.
const MOST_CELLS: usize = 512;

#[derive(Clone, Copy)]
pub struct Paint {
    pub bounds: Rect,
    /// Its colour, if it fills its bounds with that and hides all beneath.
    pub solid: Option<[u8; 3]>,
    pub is_picture: bool,
}

#[derive(Default)]
pub struct Paints {
    pub all: Vec<Paint>,
    cells: FxHashMap<(i32, i32), Vec<u32>>,
    large: Vec<u32>,
}

fn cells_of(bounds: Rect) -> impl Iterator<Item = (i32, i32)> {
    let [left, top, right, bottom] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| (edge / CELL) as i32);
    (top..=bottom).flat_map(move |y| (left..=right).map(move |x| (x, y)))
}

impl Paints {
    /// Its bounds lie within the page.
    pub fn add(&mut self, paint: Paint) {
        let number = self.all.len() as u32;
        match cells_of(paint.bounds).nth(MOST_CELLS) {
            Some(_) => self.large.push(number),
            None => cells_of(paint.bounds).for_each(|cell| self.cells.entry(cell).or_default().push(number)),
        }
        self.all.push(paint);
    }

    /// Those that reach into `place`, each with its number, in no order and perhaps more than once.
    pub fn at(&self, place: Rect) -> impl Iterator<Item = (usize, &Paint)> {
        let near =
            cells_of(place).take(MOST_CELLS).filter_map(|cell| self.cells.get(&cell)).flatten().chain(&self.large);
        near.map(|&number| (number as usize, &self.all[number as usize]))
            .filter(move |(_, paint)| paint.bounds.overlaps(place))
    }
}
