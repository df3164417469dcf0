//! The states of a screen in a recording: what stands still from one frame to the next, apart from a moving pointer.

use super::{Raster, Rect, Size};

/// Of 255. Video compression stays below it.
const LEAST_CHANGE: u8 = 28;
/// The share of a frame that a pointer, a caret or a spinner changes at most.
const STILL: f64 = 0.003;
/// In pixels of the small frames. One changed digit has more.
const FEWEST_CHANGED: usize = 3;
/// In pixels of the small frames: half a pointer's length. Only the edges of a slow one change from frame to frame.
const POINTER: u32 = 6;
/// In seconds: how often a picture that never rests, as in a film or a long scroll, counts as a state all the same.
const RESTLESS: f64 = 2.0;

pub struct State {
    pub since: f64,
    /// A second at which it is surely on show.
    pub at: f64,
    /// Small and grey.
    pub frame: Raster,
}

#[derive(Default)]
pub struct States {
    /// The last two frames, each with its second.
    recent: Vec<(f64, Raster)>,
    /// The latest state, as far as it has stood still, and when it began.
    known: Option<(f64, Raster)>,
}

fn differ(a: u8, b: u8) -> bool {
    a.abs_diff(b) > LEAST_CHANGE
}

fn changed(a: &Raster, b: &Raster) -> usize {
    a.data.iter().zip(&b.data).filter(|(a, b)| differ(**a, **b)).count()
}

pub fn look_alike(a: &Raster, b: &Raster) -> bool {
    changed(a, b) < FEWEST_CHANGED
}

/// The rows of `region` in which two small frames of it differ, with those around them.
pub fn changed_band(a: &Raster, b: &Raster, region: Rect) -> Option<Rect> {
    /// The margin is the height divided by this: a few lines of text, over which a phrase may wrap.
    const PARTS: u32 = 10;
    let differing = || a.data.iter().zip(&b.data).map(|(a, b)| differ(*a, *b));
    let row = |at: usize| (at as u64 * u64::from(region.height()) / a.data.len() as u64) as u32;
    let (first, last) = (row(differing().position(|is| is)?), row(differing().rposition(|is| is)?));
    let margin = region.height() / PARTS;
    let (top, bottom) = (first.saturating_sub(margin), (last + 1 + margin).min(region.height()));
    Some(Rect { top: region.top + top, bottom: region.top + bottom, ..region })
}

/// The surroundings of each pixel that is not the same in all three frames.
fn moving([first, second, third]: [&Raster; 3]) -> impl Iterator<Item = Rect> {
    let (size, pixels) = (first.size, first.data.iter().zip(&second.data).zip(&third.data));
    let moved = (0..).zip(pixels).filter(|(_, ((a, b), c))| differ(**a, **b) || differ(**b, **c));
    moved.map(move |(at, _)| Rect::at(at % size.width, at / size.width, Size::new(1, 1)).padded(POINTER, POINTER, size))
}

impl States {
    /// The last frame as a state, if it is a new one. It may stand for long, while the sound goes on.
    pub fn finish(&mut self) -> Option<State> {
        let (seconds, frame) = self.recent.pop()?;
        let is_new = self.known.as_ref().is_none_or(|(_, known)| !look_alike(known, &frame));
        is_new.then_some(State { since: seconds, at: seconds, frame })
    }

    /// Takes small grey frames at even steps. Returns the state that has now lasted for three of them, if it is new.
    pub fn offer(&mut self, seconds: f64, frame: Raster) -> Option<State> {
        self.recent.push((seconds, frame));
        let [(since, first), (at, second), (_, third)] = &self.recent[..] else { return None };
        let rests = (changed(first, third) as f64) < STILL * first.data.len() as f64;
        let mut steady = second.clone();
        if let Some((_, known)) = self.known.as_ref().filter(|_| rests) {
            // A pointer that moves leaves the state as it was.
            for place in moving([first, second, third]) {
                steady.rows_in_mut(place).zip(known.rows_in(place)).for_each(|(row, old)| row.copy_from_slice(old));
            }
        }
        let is_new = self
            .known
            .as_ref()
            .is_none_or(|(began, known)| !look_alike(known, &steady) && (rests || since - began >= RESTLESS));
        let state = is_new.then_some(State { since: *since, at: *at, frame: steady });
        self.known = state.as_ref().map(|state| (state.since, state.frame.clone())).or(self.known.take());
        self.recent.remove(0);
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Channels;

    #[test]
    fn a_small_change_that_lasts_is_a_state_and_a_moving_pointer_is_none() {
        [1, 6].into_iter().for_each(with_a_pointer);
    }

    #[test]
    fn a_band_holds_what_changed_and_the_lines_around_it() {
        let before = Raster::filled(Size::new(100, 100), Channels::Grey, 250);
        let (mut after, region) = (before.clone(), Rect::new(30, 50, 1030, 1050));
        after.rows_in_mut(Rect::new(0, 40, 100, 45)).for_each(|row| row.fill(0));
        assert_eq!(changed_band(&before, &after, region), Some(Rect::new(30, 350, 1030, 600)));
        assert_eq!(changed_band(&before, &before, region), None);
    }

    fn with_a_pointer(step: u32) {
        let mut states = States::default();
        let frame = |number: u32| {
            let mut frame = Raster::filled(Size::new(400, 200), Channels::Grey, 250);
            let digit = (10..13).contains(&number).then_some(Rect::new(5, 90, 7, 93));
            let pointer = (number > 2).then_some(Rect::at(number * step, 20, Size::new(6, 9)));
            for place in digit.into_iter().chain(pointer) {
                frame.rows_in_mut(place).for_each(|row| row.fill(0));
            }
            frame
        };
        let began: Vec<f64> =
            (0..30).filter_map(|number| states.offer(number.into(), frame(number))).map(|state| state.since).collect();
        assert_eq!(began, [0.0, 10.0, 13.0], "at {step} pixels a frame");
    }
}
