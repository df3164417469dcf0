//! A glyph of a font file, as a path in the font's own units.

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use hayro::kurbo::{BezPath, Point};

pub fn of(font: &FontRef, glyph: GlyphId) -> Option<BezPath> {
    let (mut path, point) = (BezPath::new(), |point: ab_glyph::Point| Point::new(point.x.into(), point.y.into()));
    for curve in font.outline(glyph)?.curves {
        let (OutlineCurve::Line(start, ..) | OutlineCurve::Quad(start, ..) | OutlineCurve::Cubic(start, ..)) = curve;
        if path.elements().last().and_then(|step| step.end_point()) != Some(point(start)) {
            path.move_to(point(start));
        }
        match curve {
            OutlineCurve::Line(_, end) => path.line_to(point(end)),
            OutlineCurve::Quad(_, control, end) => path.quad_to(point(control), point(end)),
            OutlineCurve::Cubic(_, first, second, end) => path.curve_to(point(first), point(second), point(end)),
        }
    }
    Some(path)
}
