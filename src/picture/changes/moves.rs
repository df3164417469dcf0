//! Where each element of the later picture was in the earlier one.
//!
//! Elements that are no longer where they were vote for the shifts that would explain them. An element that only one
//! shift explains takes it. One that several explain, such as the "Edit" in every row of a list, follows its nearest
//! neighbour. No place in the earlier picture is given out twice, so a new row is new even if its words are not.

use std::collections::HashMap;

use super::likeness::{Noise, Pair, Shift};
use crate::picture::{Channels, Raster, Rect, Size};

/// Elements that vote, for each thousand rows of pixels, and the places that each of them tries.
const VOTERS_PER_THOUSAND_ROWS: usize = 150;
const MOST_TRIED: usize = 24;
const MOST_SHIFTS: usize = 48;
/// How many elements before and after one are searched for its nearest neighbour.
const NEIGHBOURS: usize = 80;
/// The votes that a shift needs: about one short word that is found in only one place.
const FEWEST_VOTES: f32 = 16.0;

#[derive(Clone, Copy)]
pub struct Matched {
    pub rect: Rect,
    pub shift: Shift,
}

pub struct Moves {
    /// Each is a place in the later picture with its shift to the earlier, from the top down.
    pub matched: Vec<Matched>,
    pub unmatched: Vec<Rect>,
}

/// `pair` is seen from the later picture.
pub fn find(pair: Pair, later: &[Rect], earlier: &[Rect]) -> Moves {
    let strayed: Vec<Rect> = later.iter().copied().filter(|&rect| !pair.fits(rect, Shift::NONE)).collect();
    let shifts = voted_shifts(pair, &strayed, earlier);
    let fitting: Vec<Vec<Shift>> =
        later.iter().map(|&rect| shifts.iter().copied().filter(|&shift| pair.fits(rect, shift)).collect()).collect();
    let mut anchors: Vec<Matched> = later
        .iter()
        .zip(&fitting)
        .filter(|(_, shifts)| shifts.len() == 1)
        .map(|(&rect, shifts)| Matched { rect, shift: shifts[0] })
        .collect();
    anchors.sort_by_key(|anchor| anchor.rect.top);

    // Each wish with how far away the neighbour is that speaks for it.
    let mut wishes: Vec<(u32, usize, Shift)> = Vec::new();
    for (at, (&rect, shifts)) in later.iter().zip(&fitting).enumerate() {
        for &shift in shifts {
            let others = near(&anchors, rect).iter().filter(|anchor| anchor.shift == shift && anchor.rect != rect);
            let alone = if shift == Shift::NONE { u32::MAX - 1 } else { u32::MAX };
            wishes.push((others.map(|anchor| distance(anchor.rect, rect)).min().unwrap_or(alone), at, shift));
        }
    }
    wishes.sort();

    let (mut given, mut chosen) = (Coverage::new(pair.other.size), vec![None; later.len()]);
    for (_, at, shift) in wishes {
        let source = shift.clamped(later[at], pair.other.size);
        if chosen[at].is_none() && (shifts.len() == 1 || !given.holds(source, shift)) {
            given.add(source, shift);
            chosen[at] = Some(shift);
        }
    }
    let mut matched: Vec<Matched> =
        later.iter().zip(&chosen).filter_map(|(&rect, shift)| Some(Matched { rect, shift: (*shift)? })).collect();
    matched.sort_by_key(|element| element.rect.top);
    Moves {
        matched,
        unmatched: later.iter().zip(&chosen).filter(|(_, shift)| shift.is_none()).map(|(rect, _)| *rect).collect(),
    }
}

/// Of elements sorted from the top down, those at about the height of `rect`.
pub fn near(elements: &[Matched], rect: Rect) -> &[Matched] {
    let at = elements.partition_point(|element| element.rect.top < rect.top);
    &elements[at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(elements.len())]
}

/// What is on one line moves together, so a step down counts for more than one across.
pub fn distance(a: Rect, b: Rect) -> u32 {
    let across = a.left.saturating_sub(b.right).max(b.left.saturating_sub(a.right));
    across / 8 + a.top.saturating_sub(b.bottom).max(b.top.saturating_sub(a.bottom)) * 4
}

/// No shift first, then the others by their votes.
fn voted_shifts(pair: Pair, strayed: &[Rect], earlier: &[Rect]) -> Vec<Shift> {
    /// The grid on which elements are found makes their sizes and corners vary by this much.
    const SLACK: u32 = 2;
    let voters = VOTERS_PER_THOUSAND_ROWS * (pair.own.size.height as usize).div_ceil(1000);
    let mut by_width: Vec<Rect> = earlier.to_vec();
    by_width.sort_by_key(|rect| rect.width());
    let (mut votes, mut last) = (HashMap::<Shift, f32>::new(), Shift::NONE);
    for &rect in strayed.iter().step_by(strayed.len().div_ceil(voters).max(1)) {
        let alike = &by_width[by_width.partition_point(|other| other.width() + SLACK < rect.width())..];
        let mut alike: Vec<&Rect> = alike
            .iter()
            .take_while(|other| other.width() <= rect.width() + SLACK)
            .filter(|other| other.height().abs_diff(rect.height()) <= SLACK)
            .collect();
        alike.sort_by_key(|other| other.top.abs_diff(rect.top) + other.left.abs_diff(rect.left));
        let exact_shift = |other: &&Rect| {
            let (x, y) = (other.left as i32 - rect.left as i32, other.top as i32 - rect.top as i32);
            let around =
                [0, -1, 1].into_iter().flat_map(|down| [0, -1, 1].map(|across| Shift { x: x + across, y: y + down }));
            let is_last = last.x.abs_diff(x) <= SLACK && last.y.abs_diff(y) <= SLACK;
            is_last.then_some(last).into_iter().chain(around).find(|&shift| pair.fits(rect, shift))
        };
        let found: Vec<Shift> = alike.iter().take(MOST_TRIED).filter_map(exact_shift).collect();
        found.iter().for_each(|&shift| {
            *votes.entry(shift).or_default() += rect.width() as f32 / (found.len() * found.len()) as f32
        });
        last = found.first().copied().unwrap_or(last);
    }
    let mut ranked: Vec<(Shift, f32)> = votes.into_iter().filter(|&(_, votes)| votes >= FEWEST_VOTES).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let mut shifts = vec![Shift::NONE];
    for (shift, _) in ranked {
        let is_same = |other: &Shift| {
            *other == shift
                || (pair.noise == Noise::Resampling && other.x.abs_diff(shift.x) <= 1 && other.y.abs_diff(shift.y) <= 1)
        };
        if shifts.len() < MOST_SHIFTS && !shifts.iter().any(is_same) {
            shifts.push(shift);
        }
    }
    shifts
}

/// Which parts of a picture have been claimed, and under which shift.
pub struct Coverage {
    /// For each pixel, 0 or one more than its shift's number.
    marks: Raster,
    shifts: Vec<Shift>,
}

impl Coverage {
    pub fn new(size: Size) -> Self {
        Self { marks: Raster::filled(size, Channels::Grey, 0), shifts: Vec::new() }
    }

    pub fn add(&mut self, rect: Rect, shift: Shift) {
        let number = self.shifts.iter().position(|&known| known == shift).unwrap_or_else(|| {
            self.shifts.push(shift);
            self.shifts.len() - 1
        });
        self.marks.rows_in_mut(rect).for_each(|row| row.fill(number as u8 + 1));
    }

    /// Whether most of a place has gone to another shift. Under one shift, elements may lie inside each other.
    fn holds(&self, rect: Rect, shift: Shift) -> bool {
        let is_foreign = |mark: u8| mark > 0 && !is_near(self.shifts[usize::from(mark) - 1], shift);
        self.marks.rows_in(rect).flatten().filter(|&&mark| is_foreign(mark)).count() as u64 * 2 > rect.size().pixels()
    }

    pub fn share_of(&self, rect: Rect) -> f32 {
        self.marks.rows_in(rect).flatten().filter(|&&mark| mark > 0).count() as f32 / rect.size().pixels().max(1) as f32
    }

    pub fn has(&self, x: u32, y: u32) -> bool {
        self.marks.data[y as usize * self.marks.stride() + x as usize] > 0
    }
}

fn is_near(a: Shift, b: Shift) -> bool {
    a.x.abs_diff(b.x) <= 2 && a.y.abs_diff(b.y) <= 2
}
