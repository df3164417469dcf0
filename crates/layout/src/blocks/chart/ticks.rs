//! The ticks of an axis, which prove nothing about any bar.

use super::captions::{Axis, Caption, UNEVENNESS};
use crate::metrics::{ALIGNED, FEWEST_ALIKE};

/// In font sizes. Ticks stand further apart than a table's rows.
const CLOSEST_TICKS: f32 = 1.3;

/// Ticks grow upwards or to the right, in step with their places. Unlike a table's figures, they stand alone.
pub fn among<'a>(line: &'a [Caption], axis: Axis, all: &[Caption]) -> Vec<&'a Caption> {
    let value = |caption: &Caption| caption.amount;
    let mut ticks: Vec<&Caption> = Vec::new();
    for pair in line.windows(2) {
        let Some((first, second)) = value(&pair[0]).zip(value(&pair[1])) else { continue };
        let step = axis.along(&pair[1]) - axis.along(&pair[0]);
        if first == second || (second > first) != (axis == Axis::Level) || step < CLOSEST_TICKS * pair[0].size {
            continue;
        }
        let is_in_step = |caption: &&Caption| {
            let steps = value(caption).map_or(f32::NAN, |own| (own - first) / (second - first));
            let error = (axis.along(&pair[0]) + steps * step - axis.along(caption)).abs();
            error < UNEVENNESS * step && (2.0 * steps - (2.0 * steps).round()).abs() < 1e-3
        };
        let mut in_step: Vec<&Caption> = line.iter().filter(is_in_step).collect();
        in_step.dedup_by(|a, b| axis.along(a) - axis.along(b) < step / 3.0);
        let length = in_step.last().map_or(0.0, |last| axis.along(last) - axis.along(in_step[0]));
        let is_mostly_there = in_step.len() as f32 * 2.0 > length / step;
        if in_step.len() > ticks.len() && is_mostly_there && is_round(second - first) {
            ticks = in_step;
        }
    }
    let is_in_a_row = |tick: &&&Caption| {
        let is_level = |other: &&Caption| {
            other.words != tick.words && (axis.along(other) - axis.along(tick)).abs() < ALIGNED * tick.size
        };
        all.iter()
            .filter(is_level)
            .any(|other| axis == Axis::Upright || (axis.edge(other) - axis.edge(tick)).abs() < 2.5 * tick.size)
    };
    let has_zero = ticks.iter().any(|tick| value(tick) == Some(0.0));
    let stands_alone = ticks.iter().filter(is_in_a_row).count() < ticks.len() - ticks.len() / 4;
    let are_enough = ticks.len() >= FEWEST_ALIKE + usize::from(!has_zero && ticks.len() < line.len());
    if are_enough && stands_alone { ticks } else { Vec::new() }
}

/// An axis steps by 5, 25 or 1,500, and never by 50,490.
fn is_round(step: f32) -> bool {
    let leading = step.abs() / 10_f32.powf(step.abs().log10().floor() - 1.0);
    (leading - leading.round()).abs() < 1e-2
}
