//! The lines that a person sees. A word processor shades a cell strip by strip, and the seams between those are no lines.

use hayro::kurbo::{Point, Rect, Vec2};

use super::drawings::Rule;
use super::survey::Survey;
use crate::document::text_layer::edges;

/// In source pixels: more than rounding leaves between two fills that are meant to touch.
const SEAM: f64 = 0.4;
/// A page with more is a map, on which looking at each would take long.
const MOST_RULES: usize = 10_000;

pub fn seen(survey: &Survey) -> Vec<[f32; 4]> {
    let rules = &survey.drawings.rules;
    rules.iter().filter(|rule| rules.len() > MOST_RULES || is_seen(rule, survey)).map(|rule| edges(rule.line)).collect()
}

/// A fill's edge is seen where the colour changes across it.
fn is_seen(&Rule { line, filled_thickness }: &Rule, survey: &Survey) -> bool {
    let Some(thickness) = filled_thickness else { return true };
    let across = if line.width() > line.height() { Vec2::new(0.0, 1.0) } else { Vec2::new(1.0, 0.0) };
    let aside = across * (thickness / 2.0 + SEAM);
    [0.2, 0.5, 0.8].into_iter().any(|along| {
        let point = line.origin().lerp(Point::new(line.x1, line.y1), along);
        let (before, after) = (colour_at(point - aside, survey), colour_at(point + aside, survey));
        before.is_none() || before != after || (thickness > 0.0 && colour_at(point, survey) != before)
    })
}

/// Nothing where it is not one plain colour.
fn colour_at(point: Point, survey: &Survey) -> Option<[u8; 3]> {
    let top = survey.paints.at(Rect::from_points(point, point)).max_by_key(|(number, _)| *number);
    top.map_or(survey.paper, |(_, paint)| paint.solid)
}
