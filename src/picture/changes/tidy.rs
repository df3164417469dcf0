//! Areas that a person sees as one change, or as none.

use super::likeness::{blocks, in_proportion};
use super::{Area, Kind, Side, What};
use crate::picture::{Raster, Rect, Size, luma};

/// In pixels: the room between a row's text and its edge, and the size of the blocks that areas are made of.
const SLACK: u32 = 16;

fn joined(a: Side, b: Side) -> Side {
    Side { rect: a.rect.union(b.rect), whole_words: a.whole_words.union(b.whole_words), ..a }
}

/// Where what is below has moved down, all that is new in the room it left is one row. So too for a row that is gone.
pub fn join_rows(areas: &mut Vec<Area>) {
    let moves: Vec<(Rect, Rect)> = areas
        .iter()
        .filter(|area| area.kind == Kind::Moved && area.after.is_present)
        .map(|area| (area.before.rect, area.after.rect))
        .collect();
    for (from, to) in
        moves.into_iter().filter(|(from, to)| from.top.abs_diff(to.top) > SLACK / 2 && from.left == to.left)
    {
        let (kind, band) =
            if to.top > from.top { (Kind::Added, from.top..to.top) } else { (Kind::Removed, to.top..from.top) };
        let is_in_the_row = |area: &mut Area| {
            let rect = if kind == Kind::Added { area.after.rect } else { area.before.rect };
            let is_within = rect.top + SLACK >= band.start && rect.bottom <= band.end + SLACK / 4;
            (area.kind == kind || area.kind == Kind::Changed) && is_within && rect.intersection(to).width() > 0
        };
        let row = areas.extract_if(.., is_in_the_row).reduce(|a, b| Area {
            before: joined(a.before, b.before),
            after: joined(a.after, b.after),
            ..a
        });
        areas.extend(row.map(|Area { before, after, .. }| {
            Area::new(
                kind,
                Side { is_present: kind == Kind::Removed, ..before },
                Side { is_present: kind == Kind::Added, ..after },
            )
        }));
    }
}

/// What a move pushed over the lower edge of the later picture was not removed.
pub fn drop_pushed_out(areas: &mut Vec<Area>, later: Size) {
    let moves = areas.iter().filter(|area| area.kind == Kind::Moved && area.after.is_present);
    let at_the_edge = moves.filter(|area| area.after.rect.bottom + 3 * SLACK >= later.height);
    if let Some(drop) =
        at_the_edge.map(|area| area.after.rect.top.saturating_sub(area.before.rect.top)).max().filter(|&drop| drop > 0)
    {
        areas.retain(|area| area.kind != Kind::Removed || area.before.rect.bottom + drop < later.height);
    }
}

/// Whether its letters moved sideways by a fraction of a pixel, as when a table's columns are fitted anew. That leaves
/// each row of pixels as much ink as it had.
pub fn has_only_slid(area: &Area, pair: super::Pair) -> bool {
    /// Of 255, as a mean over a row. A renderer's gamma changes a little.
    const MOST_APART: u32 = 3;
    let rect = area.after.rect.intersection(pair.other.size.rect());
    let ink = |row: &[u8]| row.as_chunks::<3>().0.iter().map(|pixel| u32::from(luma(pixel))).sum::<u32>();
    let has_its_ink = |(old, new)| ink(old).abs_diff(ink(new)) <= MOST_APART * rect.width();
    area.name.what == [What::Text]
        && area.before.rect == area.after.rect
        && rect.width() > 2 * SLACK
        && pair.other.rows_in(rect).zip(pair.own.rows_in(rect)).all(has_its_ink)
        && is_only_redrawn(area, pair)
}

/// Whether an area holds the same letters, drawn at another scale. Their strokes then fall on other pixels, which a
/// blur evens out.
pub fn is_only_redrawn(area: &Area, pair: super::Pair) -> bool {
    /// Of 255, after the blur. Letters drawn at two scales stayed below 55, and another digit gave 75 or more.
    const MOST_APART: i32 = 62;
    let blurred = |picture: &Raster, x: i32, y: i32| {
        let around = Rect::at(x.max(0) as u32, y.max(0) as u32, Size::new(1, 1)).padded(1, 1, picture.size);
        let pixels = picture.rows_in(around.intersection(picture.size.rect())).flat_map(|row| row.as_chunks::<3>().0);
        pixels.map(|pixel| i32::from(luma(pixel))).sum::<i32>() / around.size().pixels().max(1) as i32
    };
    let fits = |block: Rect, (across, half_steps_down): (i32, i32)| {
        let mut pixels = (block.top as i32..block.bottom as i32)
            .flat_map(|y| (block.left as i32..block.right as i32).map(move |x| (x, y)));
        let most = in_proportion(MOST_APART, pair.contrast_around(block));
        let rows = [half_steps_down.div_euclid(2), (half_steps_down + 1).div_euclid(2)];
        pixels.all(|(x, y)| {
            (rows.iter().map(|down| blurred(pair.other, x + across, y + down)).sum::<i32>() / 2
                - blurred(pair.own, x, y))
            .abs()
                <= most
        })
    };
    let is_the_same = |block: Rect| {
        let mut offsets = [0, 1, -1, 2, -2].into_iter().flat_map(|across| [0, 1, -1, 2, -2].map(|down| (across, down)));
        pair.has_its_colours(block) && offsets.any(|offset| fits(block, offset))
    };
    let is_within = area.after.rect.padded(4, 4, pair.own.size).bottom <= pair.other.size.height;
    area.kind == Kind::Changed && is_within && blocks(area.after.rect).all(is_the_same)
}
