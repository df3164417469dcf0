//! Rules that meet: grids, and the frames of cards and buttons.

use g6_page::{Rect, sets};

use super::{Rule, Rules};
use crate::metrics::{ALIGNED, BREAK, Metrics, around, centre, middle};

pub struct Grid {
    pub rect: Rect,
    pub rules: Rules,
}

/// Each set of rules that meet. The smallest come first, so that a table is not lost in a page's frame.
pub fn grids(Rules { level, upright }: &Rules, metrics: &Metrics) -> Vec<Grid> {
    let reach = metrics.pixels(ALIGNED);
    let reaches = |rule: &Rule, at: u32| (rule.span.start.saturating_sub(reach)..=rule.span.end + reach).contains(&at);
    let mut joined: Vec<usize> = (0..level.len() + upright.len()).collect();
    for (one, across) in level.iter().enumerate() {
        let meets = |&other: &usize| reaches(across, upright[other].at) && reaches(&upright[other], across.at);
        for other in (0..upright.len()).filter(meets) {
            let (a, b) = (sets::first_of(&mut joined, one), sets::first_of(&mut joined, level.len() + other));
            joined[a.max(b)] = a.min(b);
        }
    }
    let mut sets: Vec<Rules> = level.iter().map(|_| Rules::default()).collect();
    for at in 0..joined.len() {
        match (sets.get_mut(sets::first_of(&mut joined, at)), level.get(at)) {
            (Some(set), Some(rule)) => set.level.push(rule.clone()),
            (Some(set), None) => set.upright.push(upright[at - level.len()].clone()),
            (None, _) => {}
        }
    }
    let grid = |rules: Rules| {
        let level = rules.level.iter().map(|rule| Rect::new(rule.span.start, rule.at, rule.span.end, rule.at));
        let upright = rules.upright.iter().map(|rule| Rect::new(rule.at, rule.span.start, rule.at, rule.span.end));
        Grid { rect: around(level.chain(upright)), rules }
    };
    let mut grids: Vec<Grid> = sets.into_iter().filter(|set| !set.upright.is_empty()).map(grid).collect();
    grids.sort_by_key(|grid| grid.rect.size().pixels());
    grids
}

/// Closed frames, the smallest first. Round corners keep their edges a little apart.
pub fn frames(rules: &Rules, metrics: &Metrics) -> Vec<Rect> {
    let corner = metrics.pixels(BREAK);
    let side = |top: &Rule, x: u32| {
        let near = rules.upright_within(x.saturating_sub(corner)..x + corner).iter();
        near.filter(|side| side.span.start.abs_diff(top.at) <= corner).min_by_key(|side| side.at.abs_diff(x))
    };
    let frame = |top: &Rule| {
        let (left, right) = (side(top, top.span.start)?, side(top, top.span.end)?);
        let (end, centre) = (left.span.end, left.at.midpoint(right.at));
        let near_the_end = rules.level_within(end.saturating_sub(corner / 2)..end + corner).iter();
        let bottom = near_the_end.filter(|rule| rule.span.contains(&centre)).min_by_key(|rule| rule.at.abs_diff(end));
        (left.at < right.at && end.abs_diff(right.span.end) <= corner)
            .then(|| Rect::new(left.at, top.at, right.at, bottom.map_or(end + corner / 2, |rule| rule.at).max(top.at)))
    };
    let mut frames: Vec<Rect> = rules.level.iter().filter_map(frame).collect();
    frames.sort_by_key(|frame| frame.size().pixels());
    frames
}

/// A text's box on a page whose usual size is `size`, between the nearest rules above and below. A side with no rule is where those two end.
pub fn box_around(text: Rect, size: f32, rules: &Rules) -> Option<Rect> {
    /// In font sizes. A taller frame holds a part of the page, and not one field.
    const TALLEST_BOX: f32 = 18.0;
    let (x, y, reach) = (centre(text), middle(text) as u32, (TALLEST_BOX * size) as u32);
    let top = rules.level_within(y.saturating_sub(reach)..y).iter().rfind(|rule| rule.span.contains(&x))?;
    let bottom = rules.level_within(y..top.at + reach).iter().find(|rule| rule.span.contains(&x))?;
    let (start, end) = (top.span.start.max(bottom.span.start), top.span.end.min(bottom.span.end));
    let is_a_side = |rule: &&Rule| rule.span.contains(&y);
    let left = rules.upright_within(start..text.left + 1).iter().rfind(is_a_side).map_or(start, |rule| rule.at);
    let right = rules.upright_within(text.right..end).iter().find(is_a_side).map_or(end, |rule| rule.at);
    Some(Rect::new(left, top.at, right, bottom.at))
}
