//! An outline as the pixels that it covers.

use hayro::kurbo::{Affine, BezPath, PathEl, Point};
use resvg::tiny_skia::{self, FillRule, PathBuilder, Transform};

use crate::picture::Size;

pub struct Mask(tiny_skia::Mask);

impl Mask {
    pub fn of(outline: &BezPath, transform: Affine, size: Size) -> Option<Self> {
        let (mut builder, mut mask) = (PathBuilder::new(), tiny_skia::Mask::new(size.width, size.height)?);
        let placed = |point: Point| [(transform * point).x as f32, (transform * point).y as f32];
        for step in outline.iter() {
            match step {
                PathEl::MoveTo(to) => builder.move_to(placed(to)[0], placed(to)[1]),
                PathEl::LineTo(to) => builder.line_to(placed(to)[0], placed(to)[1]),
                PathEl::QuadTo(control, to) => {
                    let [[x1, y1], [x, y]] = [control, to].map(placed);
                    builder.quad_to(x1, y1, x, y);
                }
                PathEl::CurveTo(first, second, to) => {
                    let [[x1, y1], [x2, y2], [x, y]] = [first, second, to].map(placed);
                    builder.cubic_to(x1, y1, x2, y2, x, y);
                }
                PathEl::ClosePath => builder.close(),
            }
        }
        mask.fill_path(&builder.finish()?, FillRule::Winding, true, Transform::identity());
        Some(Self(mask))
    }

    /// From 0 to 255, row by row.
    pub fn coverage(&self) -> &[u8] {
        self.0.data()
    }
}
