//! What changed between two pictures of a screen, measured from their pixels.
//!
//! A banner that pushes a page down changes nearly every pixel, and only one thing. So the [`elements`] of the later
//! picture are first followed to where they were ([`moves`]). Whatever no move explains is then marked in each picture,
//! block by block. Marks on both sides that lie over each other are a change; the rest were added or removed.

pub mod density;
mod elements;
mod likeness;
mod moves;
mod naming;
pub mod rebuilt;
pub mod show;
mod tidy;
mod tints;

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::likeness::Noise;
use self::likeness::{BLOCK, Pair, Shift, blocks};
use self::moves::{Coverage, Matched};
pub use self::naming::{Name, What};
use super::{Raster, Rect, Size};
use crate::work;

/// Marked blocks this many blocks apart, or nearer, belong to one change: the letters of a word, the words of a line.
const NEAR: u32 = 2;
/// A shift is tried for plain areas and lines up to this far from the elements that made it.
const REACH_OF_A_SHIFT: u32 = 600;
/// Between two scales, layouts round differently, so content that lies this near its old place has not moved.
const ROUNDING: u32 = 4;
/// Pairing is quadratic, and more areas than this mean that everything changed.
const MOST_PAIRED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Changed,
    Added,
    Removed,
    Moved,
}

/// An area as one of the pictures has it.
#[derive(Clone, Copy)]
pub struct Side {
    /// Where it is, or for an area that this picture lacks, where it would be.
    pub rect: Rect,
    pub is_present: bool,
    /// With all of the words that it touches.
    pub whole_words: Rect,
}

pub struct Area {
    pub kind: Kind,
    pub before: Side,
    pub after: Side,
    /// Empty unless it is changed.
    pub name: Name,
    /// Before and after, where they are known without reading the area.
    pub texts: [Option<String>; 2],
}

impl Area {
    fn new(kind: Kind, before: Side, after: Side) -> Self {
        Self { kind, before, after, name: Name::default(), texts: [None, None] }
    }

    /// Across and down.
    pub fn moved_by(&self) -> [i64; 2] {
        let (old, new) = (self.before.rect, self.after.rect);
        [i64::from(new.left) - i64::from(old.left), i64::from(new.top) - i64::from(old.top)]
    }
}

/// One picture, with what is known of where its content is in the other.
struct Half<'a> {
    pair: Pair<'a>,
    elements: Vec<Rect>,
    matched: Vec<Matched>,
    unmatched: Vec<Rect>,
}

/// The areas in which two RGB pictures differ, from the top down, with those that only moved last.
pub fn between(before: &Raster, after: &Raster, noise: Noise) -> Vec<Area> {
    let width = before.size.width.min(after.size.width);
    if before.size.width == after.size.width {
        return at_one_width(before, after, noise);
    }
    let [earlier, later] = [before, after].map(|own| own.crop(Size::new(width, own.size.height).rect()));
    let mut areas = at_one_width(&earlier, &later, noise);
    let (wider, narrower, kind) =
        if before.size.width > width { (before, after, Kind::Removed) } else { (after, before, Kind::Added) };
    let beyond =
        elements::find(wider, &(0..u32::MAX)).into_iter().filter(|own| own.left >= width && own.width() > BLOCK);
    if let Some(rect) = beyond.reduce(Rect::union) {
        let (edge, first_move) =
            (rect.area().pixels_in(narrower.size), areas.partition_point(|area| area.kind != Kind::Moved));
        let (there, here) = (
            Side { rect, is_present: true, whole_words: rect },
            Side { rect: edge, is_present: false, whole_words: edge },
        );
        areas.insert(
            first_move,
            if kind == Kind::Added { Area::new(kind, here, there) } else { Area::new(kind, there, here) },
        );
    }
    areas
}

/// Whether much of what the later picture shows lies in `areas` that changed, as it does where the type is another.
pub fn is_mostly_redrawn(after: &Raster, areas: &[Area]) -> bool {
    /// One part in this many.
    const MUCH: u64 = 3;
    /// In pixels.
    const ONE_LINE: u32 = 48;
    let changed: Vec<Rect> = areas
        .iter()
        .filter(|area| area.kind != Kind::Moved && area.after.is_present)
        .map(|area| area.after.rect)
        .collect();
    // A word or two that changed are not worth finding all the others for.
    if changed.len() <= 2 && changed.iter().all(|rect| rect.height() <= ONE_LINE) {
        return false;
    }
    let shapes = elements::find(after, &(0..u32::MAX));
    let redrawn = shapes.iter().filter(|own| changed.iter().take(MOST_PAIRED).any(|rect| rect.meets(**own))).count();
    redrawn as u64 * MUCH > shapes.len() as u64
}

fn at_one_width(before: &Raster, after: &Raster, noise: Noise) -> Vec<Area> {
    if before.size == after.size && before.data == after.data {
        return Vec::new();
    }
    let tints = tints::find(before, after);
    let tinted = (!tints.is_empty()).then(|| tints::applied(&tints, before));
    // The soft edges of letters still have a little of the old ground in them.
    let noise = if tinted.is_some() && noise == Noise::None { Noise::Compression } else { noise };
    let pair = Pair { own: after, other: tinted.as_ref().unwrap_or(before), noise }.with_measured_noise();
    let mut areas = restriped(pair, measured(pair));
    if noise == Noise::Resampling {
        areas.retain(|area| !tidy::is_only_redrawn(area, pair));
    }
    tidy::join_rows(&mut areas);
    tidy::drop_pushed_out(&mut areas, after.size);
    for area in areas.iter_mut().filter(|area| area.kind == Kind::Changed) {
        area.name = naming::of(pair.other, area.before.rect, after, area.after.rect);
    }
    areas.retain(|area| !tidy::has_only_slid(area, pair));
    areas.extend(tints.into_iter().map(|tint| {
        let side = Side { rect: tint.rect, is_present: true, whole_words: tint.rect };
        Area {
            name: Name { what: vec![What::Color], colours: Some((tint.before, tint.after)) },
            ..Area::new(Kind::Changed, side, side)
        }
    }));
    areas.sort_by_key(|area| (area.kind == Kind::Moved, area.after.rect.top, area.after.rect.left));
    areas
}

/// A row that is put into a striped table gives every row below it the other ground. Where allowing for that explains
/// most of the `areas` by a move, its account is the better one.
fn restriped(pair: Pair, areas: Vec<Area>) -> Vec<Area> {
    /// So few are not worth a second measure, which must also leave half as many at most.
    const FEW: usize = 3;
    let count = |areas: &[Area]| areas.iter().filter(|area| area.kind != Kind::Moved).count();
    // The swapped grounds may themselves have been taken for compression.
    if pair.noise == Noise::Resampling || count(&areas) <= FEW {
        return areas;
    }
    let mut second = measured(Pair { noise: Noise::Stripes, ..pair });
    tidy::join_rows(&mut second);
    if (1..=count(&areas) / 2).contains(&count(&second)) && count(&second) < second.len() { second } else { areas }
}

/// The share of the later picture's pixels that did more than move.
pub fn changed_share(before: &Raster, after: &Raster, areas: &[Area], noise: Noise) -> f64 {
    let least = if noise == Noise::None { 0 } else { 6 };
    let changed = |area: &Area| match area.kind {
        Kind::Moved => 0,
        Kind::Added => area.after.rect.size().pixels(),
        Kind::Removed => area.before.rect.size().pixels(),
        Kind::Changed => {
            let rows = before.rows_in(area.before.rect).zip(after.rows_in(area.after.rect));
            let pixels = rows.flat_map(|(old, new)| old.as_chunks().0.iter().zip(new.as_chunks().0));
            pixels.filter(|(old, new)| tints::apart(**old, **new) > least).count().max(1) as u64
        }
    };
    (areas.iter().map(changed).sum::<u64>() as f64 / after.size.pixels() as f64).min(1.0)
}

/// The rows whose elements are worth following: those that differ, and enough around them to show what stood still.
fn band_of_changes(before: &Raster, after: &Raster) -> Range<u32> {
    /// In pixels: a few lines of text, even at twice the scale.
    const MARGIN: u32 = 128;
    if before.size != after.size {
        return 0..u32::MAX;
    }
    let rows = || before.data.chunks_exact(before.stride()).zip(after.data.chunks_exact(after.stride()));
    let first = rows().position(|(old, new)| old != new).unwrap_or(0) as u32;
    let last = rows().rposition(|(old, new)| old != new).unwrap_or(0) as u32;
    first.saturating_sub(MARGIN) / BLOCK * BLOCK..last + MARGIN
}

fn measured(pair: Pair) -> Vec<Area> {
    let (before, after) = (pair.other, pair.own);
    let band = band_of_changes(before, after);
    let (earlier, later) = work::both(|| elements::find(before, &band), || elements::find(after, &band));
    let moves::Moves { matched, unmatched } = moves::find(pair, &later, &earlier);
    let later = Half { pair, elements: later, matched, unmatched };
    let mut earlier = later.opposite(earlier);
    let pushed_out = earlier.take_pushed_out();

    let (gone, new) = work::both(|| earlier.unexplained(), || later.unexplained());
    let mut areas = paired(&earlier, gone, &later, new);
    areas.extend(later.moved());
    areas.extend(pushed_out.map(|rect| Area::new(Kind::Moved, earlier.side(rect), earlier.absent_side(rect))));
    areas
}

impl<'a> Half<'a> {
    /// The other picture, given its elements.
    fn opposite(&self, elements: Vec<Rect>) -> Self {
        /// An element is accounted for if this much of it is, since the two pictures' elements differ at their edges.
        const MOSTLY: f32 = 0.7;
        let pair = self.pair.reversed();
        let reversed = |element: &Matched| Matched {
            rect: element.shift.clamped(element.rect, pair.own.size),
            shift: element.shift.reversed(),
        };
        let mut matched: Vec<Matched> = self.matched.iter().map(reversed).collect();
        matched.sort_by_key(|element| element.rect.top);
        let covered = coverage(&matched, pair.own.size);
        let has_moves = matched.iter().any(|element| element.shift != Shift::NONE);
        let is_unmatched =
            |rect: &Rect| covered.share_of(*rect) < MOSTLY && (has_moves || !pair.fits(*rect, Shift::NONE));
        Self { pair, unmatched: elements.iter().copied().filter(is_unmatched).collect(), elements, matched }
    }

    /// The shifts of the elements around a place, the nearest first, and no shift last.
    fn shifts_around(&self, rect: Rect) -> Vec<Shift> {
        const MOST: usize = 4;
        let mut near: Vec<&Matched> = moves::near(&self.matched, rect).iter().collect();
        near.sort_by_key(|element| moves::distance(element.rect, rect));
        let mut shifts = Vec::new();
        for shift in near.iter().map(|element| element.shift).chain([Shift::NONE]) {
            if !shifts.contains(&shift) && (shifts.len() < MOST || shift == Shift::NONE) {
                shifts.push(shift);
            }
        }
        shifts
    }

    /// The bounds of the elements that went over the picture's edge with their neighbours.
    fn take_pushed_out(&mut self) -> Option<Rect> {
        let is_out = |rect: &Rect| {
            let shift = self.shifts_around(*rect)[0];
            shift != Shift::NONE && shift.of(*rect, self.pair.other.size).is_none()
        };
        let (out, left): (Vec<Rect>, Vec<Rect>) = self.unmatched.iter().partition(|rect| is_out(rect));
        self.unmatched = left;
        self.matched
            .extend(out.iter().map(|&rect| Matched { rect, shift: self.shifts_around(rect)[0] }).collect::<Vec<_>>());
        self.matched.sort_by_key(|element| element.rect.top);
        out.into_iter().reduce(Rect::union)
    }

    /// Each shift with the bounds of its elements.
    fn regions(&self) -> Vec<Matched> {
        let mut regions: Vec<Matched> = Vec::new();
        for element in &self.matched {
            match regions.iter_mut().find(|region| region.shift == element.shift) {
                Some(region) => region.rect = region.rect.union(element.rect),
                None => regions.push(*element),
            }
        }
        regions
    }

    fn unexplained(&self) -> Vec<Rect> {
        let size = self.pair.own.size;
        let grid = Size::new(size.width.div_ceil(BLOCK), size.height.div_ceil(BLOCK));
        let (covered, regions) = (coverage(&self.matched, size), self.regions());
        let mut marked = Vec::with_capacity(grid.pixels() as usize);
        for top in (0..size.height).step_by(BLOCK as usize) {
            let in_reach = regions.iter().filter(|region| {
                region.shift != Shift::NONE
                    && (region.rect.top.saturating_sub(REACH_OF_A_SHIFT)..region.rect.bottom + REACH_OF_A_SHIFT)
                        .contains(&top)
            });
            let shifts: Vec<Shift> = [Shift::NONE].into_iter().chain(in_reach.map(|region| region.shift)).collect();
            marked.extend(
                blocks(Rect::new(0, top, size.width, (top + BLOCK).min(size.height)))
                    .map(|block| !self.is_explained(block, &shifts, &covered)),
            );
        }
        for &element in &self.unmatched {
            // Where it stands over its old self, only the part that differs counts.
            let shift = self.shifts_around(element)[0];
            let on_the_grid = Rect { left: element.left / BLOCK * BLOCK, top: element.top / BLOCK * BLOCK, ..element };
            let differs = |block: &Rect| !self.pair.block_fits(block.intersection(element), shift);
            // A faint speck, such as a rule's end, counts as an element on one ground and not on another.
            let is_a_speck = element.width().max(element.height()) < BLOCK;
            let is_whole = !is_a_speck && !blocks(on_the_grid).any(|block| differs(&block)) && regions.len() > 1;
            for block in blocks(on_the_grid).filter(|block| is_whole || differs(block)) {
                marked[(block.top / BLOCK * grid.width + block.left / BLOCK) as usize] = true;
            }
        }
        groups(marked, grid)
            .into_iter()
            .map(|cells| cells.area().scaled(BLOCK.into(), BLOCK.into()).pixels_in(size))
            .collect()
    }

    /// A block on the seam between two moves fits neither as a whole, so its pixels are then tried one by one.
    fn is_explained(&self, block: Rect, shifts: &[Shift], covered: &Coverage) -> bool {
        let mut pixels = (block.top..block.bottom).flat_map(|y| (block.left..block.right).map(move |x| (x, y)));
        let fits_nowhere =
            |&(x, y): &(u32, u32)| !covered.has(x, y) && !shifts.iter().any(|&shift| self.pair.pixel_fits(x, y, shift));
        let strays_allowed = if self.pair.noise == Noise::None { 0 } else { 3 };
        shifts.iter().any(|&shift| self.pair.block_fits(block, shift))
            || pixels.by_ref().filter(fits_nowhere).nth(strays_allowed).is_none()
    }

    /// Whether a place and its rim are one colour: blank ground, which a change paints over or lays bare.
    fn is_blank(&self, rect: Rect) -> bool {
        let tolerance = if self.pair.noise == Noise::None { 0 } else { 12 };
        let mut pixels =
            self.pair.own.rows_in(rect.padded(1, 1, self.pair.own.size)).flat_map(|row| row.as_chunks::<3>().0);
        pixels
            .next()
            .is_some_and(|first| pixels.all(|pixel| pixel.iter().zip(first).all(|(a, b)| a.abs_diff(*b) <= tolerance)))
    }

    fn side(&self, rect: Rect) -> Side {
        let touched = self.elements.iter().filter(|element| element.meets(rect));
        Side { rect, is_present: true, whole_words: touched.copied().fold(rect, Rect::union) }
    }

    /// The other picture's side of something that only this one has.
    fn absent_side(&self, rect: Rect) -> Side {
        // What is above an insertion has not moved, so its shift says where the insertion is.
        let above = moves::near(&self.matched, rect)
            .iter()
            .filter(|element| element.rect.top < rect.bottom && element.rect.left < rect.right);
        let shift = above
            .min_by_key(|element| moves::distance(element.rect, rect))
            .map_or(Shift::NONE, |element| element.shift);
        let rect = shift.clamped(rect, self.pair.other.size);
        Side { rect, is_present: false, whole_words: rect }
    }

    fn moved(&self) -> impl Iterator<Item = Area> {
        let least = if self.pair.noise == Noise::Resampling { ROUNDING } else { 0 };
        let has_moved =
            move |region: &Matched| region.shift.x.unsigned_abs().max(region.shift.y.unsigned_abs()) > least;
        let side = |rect| Side { rect, is_present: true, whole_words: rect };
        let earlier = self.pair.other.size;
        self.regions()
            .into_iter()
            .filter(has_moved)
            .map(move |Matched { rect, shift }| Area::new(Kind::Moved, side(shift.clamped(rect, earlier)), side(rect)))
    }
}

fn coverage(elements: &[Matched], size: Size) -> Coverage {
    let mut covered = Coverage::new(size);
    elements.iter().for_each(|element| covered.add(element.rect, Shift::NONE));
    covered
}

fn paired(earlier: &Half, mut gone: Vec<Rect>, later: &Half, mut new: Vec<Rect>) -> Vec<Area> {
    for marks in [&mut gone, &mut new].into_iter().filter(|marks| marks.len() > MOST_PAIRED) {
        *marks = Vec::from_iter(marks.iter().copied().reduce(Rect::union));
    }
    let (mut areas, mut was_paired) = (Vec::new(), vec![false; gone.len()]);
    for rect in new {
        let under = |shift: Shift| {
            let there = shift.clamped(rect, earlier.pair.own.size);
            let overlaps = |&at: &usize| {
                gone[at].intersection(there).size().pixels() * 4 > gone[at].size().pixels().min(there.size().pixels())
            };
            let found: Vec<usize> = (0..gone.len()).filter(overlaps).collect();
            (!found.is_empty() && shift.of(rect, earlier.pair.own.size).is_some()).then_some(found)
        };
        let found = later.shifts_around(rect).into_iter().find_map(under).unwrap_or_default();
        found.iter().for_each(|&at| was_paired[at] = true);
        let old = found.iter().map(|&at| gone[at]).reduce(Rect::union);
        areas.push(match (old, old.is_none_or(|old| earlier.is_blank(old)), later.is_blank(rect)) {
            (Some(old), false, true) => {
                Area::new(Kind::Removed, earlier.side(old), Side { is_present: false, ..later.side(rect) })
            }
            (Some(old), false, false) | (Some(old), true, true) => {
                Area::new(Kind::Changed, earlier.side(old), later.side(rect))
            }
            _ => Area::new(Kind::Added, later.absent_side(rect), later.side(rect)),
        });
    }
    let removed = gone.into_iter().zip(was_paired).filter(|&(rect, was_paired)| !was_paired && !earlier.is_blank(rect));
    areas.extend(removed.map(|(rect, _)| Area::new(Kind::Removed, earlier.side(rect), earlier.absent_side(rect))));
    areas
}

/// The bounds, in blocks, of each group of marked blocks. A group inside another's bounds joins it.
fn groups(mut marked: Vec<bool>, grid: Size) -> Vec<Rect> {
    // Bounds the search for an enclosing group, which only tidies the list.
    const MOST_TO_SEARCH: usize = 200;
    let mut found: Vec<Rect> = Vec::new();
    for start in 0..marked.len() as u32 {
        if !std::mem::take(&mut marked[start as usize]) {
            continue;
        }
        let mut bounds = Rect::at(start % grid.width, start / grid.width, Size::new(1, 1));
        let mut pending = vec![bounds];
        while let Some(cell) = pending.pop() {
            bounds = bounds.union(cell);
            let around = cell.padded(NEAR, NEAR, grid);
            for (x, y) in (around.top..around.bottom).flat_map(|y| (around.left..around.right).map(move |x| (x, y))) {
                if std::mem::take(&mut marked[(y * grid.width + x) as usize]) {
                    pending.push(Rect::new(x, y, x + 1, y + 1));
                }
            }
        }
        if !found.iter().take(MOST_TO_SEARCH).any(|outer| outer.union(bounds) == *outer) {
            found.push(bounds);
        }
    }
    found
}
