//! Overlapping pieces that show a large picture at a legible scale.

use super::{Rect, Size};

/// Shown pixels that neighbouring tiles share at least, so that every line of text is whole in one of them.
const OVERLAP: u32 = 96;

pub struct Tiles {
    whole: Rect,
    piece: Size,
    columns: u32,
    rows: u32,
}

impl Tiles {
    /// Full-width strips where that keeps a scale of a half or more, else a grid at full size.
    pub fn new(whole: Rect, bounds: Size) -> Self {
        let in_strips = whole.width() <= 2 * bounds.width;
        let shrink = if in_strips { (f64::from(whole.width()) / f64::from(bounds.width)).max(1.0) } else { 1.0 };
        let cut = |length: u32, shown: u32| {
            let piece = ((f64::from(shown) * shrink) as u32).min(length);
            let overlap = ((f64::from(OVERLAP.min(shown / 4)) * shrink) as u32).min(piece - 1);
            (piece, (length - overlap).div_ceil(piece - overlap))
        };
        let (width, columns) = if in_strips { (whole.width(), 1) } else { cut(whole.width(), bounds.width) };
        let (height, rows) = cut(whole.height(), bounds.height);
        Self { whole, piece: Size::new(width, height), columns, rows }
    }

    pub fn count(&self) -> u64 {
        u64::from(self.columns) * u64::from(self.rows)
    }

    /// Tile `number`, counted from 1 in reading order.
    pub fn get(&self, number: u64) -> Option<Rect> {
        let index = number.checked_sub(1).filter(|&index| index < self.count())?;
        let offset =
            |index: u64, count: u32, slack: u32| (index * u64::from(slack) / u64::from(count - 1).max(1)) as u32;
        let left = offset(index % u64::from(self.columns), self.columns, self.whole.width() - self.piece.width);
        let top = offset(index / u64::from(self.columns), self.rows, self.whole.height() - self.piece.height);
        Some(Rect::at(self.whole.left + left, self.whole.top + top, self.piece))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn tiles_cover_the_picture_with_overlap_at_a_legible_scale(
            (left, top, width, height) in (0..99u32, 0..99u32, 1..9000u32, 1..20_000u32),
            bounds in (400..2500u32, 400..2500u32).prop_map(|(width, height)| Size::new(width, height)),
        ) {
            let whole = Rect::at(left, top, Size::new(width, height));
            let tiles = Tiles::new(whole, bounds);
            let all: Vec<Rect> = (1..=tiles.count()).map(|number| tiles.get(number).unwrap()).collect();
            prop_assert_eq!(all.iter().copied().reduce(Rect::union), Some(whole));
            prop_assert!(tiles.get(0).is_none() && tiles.get(tiles.count() + 1).is_none());
            for row in all.chunks(tiles.columns as usize) {
                prop_assert!(row.windows(2).all(|pair| pair[0].intersection(pair[1]).width() >= OVERLAP));
            }
            for (above, below) in all.iter().zip(&all[tiles.columns as usize..]) {
                prop_assert!(above.intersection(*below).height() >= OVERLAP);
            }
            prop_assert!(all.iter().all(|tile| tile.size().scale_into(bounds) >= 0.5));
        }
    }
}
