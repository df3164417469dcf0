//! An SVG's glyphs and paint, noted as a PDF's are, so that its text is taken from the file.

use std::collections::HashMap;
use std::rc::Rc;

use ab_glyph::{Font, FontRef};
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape as _};
use resvg::tiny_skia::{self, PathSegment, Transform};
use resvg::usvg::layout::{PositionedGlyph, Span};
use resvg::usvg::{self, BlendMode, FontKey, Group, Node, Opacity, Paint};

use crate::document::lettering::glyph::{EM, Glyph, Ink, Shape};
use crate::document::lettering::outline;
use crate::document::lettering::strokes::{self, Strokes};
use crate::document::lettering::survey::{Survey, Surveyor};

struct Surveying<'a> {
    tree: &'a usvg::Tree,
    surveyor: Surveyor,
    shapes: HashMap<(FontKey, u32, &'a str), Option<SizedShape>>,
}

/// A glyph's shape, and the size of its font's em in that font's own units.
type SizedShape = (Rc<Shape>, f64);

/// `to_source` leads from the tree's own units to the pixels of `page`.
pub fn of(tree: &usvg::Tree, to_source: Affine, page: Rect) -> Survey {
    let mut surveying = Surveying { tree, surveyor: Surveyor::new(page, None), shapes: HashMap::new() };
    surveying.group(tree.root(), to_source);
    strokes::style_fonts(&mut surveying.surveyor.survey.glyphs);
    surveying.surveyor.survey
}

fn affine(Transform { sx, ky, kx, sy, tx, ty }: Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn bez_path(path: &tiny_skia::Path) -> BezPath {
    let (mut own, point) = (BezPath::new(), |point: tiny_skia::Point| Point::new(point.x.into(), point.y.into()));
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => own.move_to(point(to)),
            PathSegment::LineTo(to) => own.line_to(point(to)),
            PathSegment::QuadTo(control, to) => own.quad_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => own.curve_to(point(first), point(second), point(to)),
            PathSegment::Close => own.close_path(),
        }
    }
    own
}

impl<'a> Surveying<'a> {
    fn group(&mut self, group: &'a Group, outer: Affine) {
        let placed = outer * affine(group.transform());
        // A clip of one path is followed here. What any other leaves, the renderer decides.
        let clip = group.clip_path().and_then(|clip| match clip.root().children() {
            [Node::Path(only)] if clip.clip_path().is_none() => {
                Some(placed * affine(clip.transform()) * bez_path(only.data()))
            }
            _ => None,
        });
        let is_plain = clip.is_some() == group.clip_path().is_some()
            && group.mask().is_none()
            && group.filters().is_empty()
            && group.blend_mode() == BlendMode::Normal;
        self.surveyor.groups.push(is_plain.then(|| group.opacity().get()));
        clip.iter().for_each(|clip| self.surveyor.push_clip(clip));
        for node in group.children() {
            match node {
                Node::Group(inner) => self.group(inner, placed),
                Node::Path(path) => self.path(path, placed),
                Node::Image(picture) if picture.is_visible() => {
                    let pixels = Rect::new(0.0, 0.0, picture.size().width().into(), picture.size().height().into());
                    self.surveyor.add_picture(placed.transform_rect_bbox(pixels), pixels.area());
                }
                Node::Image(_) => {}
                Node::Text(text) => text.layouted().iter().for_each(|span| self.span(span, placed)),
            }
        }
        clip.iter().for_each(|_| self.surveyor.pop_clip());
        self.surveyor.groups.pop();
    }

    fn ink(&self, paint: &Paint, opacity: Opacity) -> Ink {
        let Paint::Color(colour) = paint else { return Ink::Uncertain };
        self.surveyor.ink([colour.red, colour.green, colour.blue, opacity.to_u8()], true)
    }

    fn path(&mut self, path: &usvg::Path, placed: Affine) {
        let outline = placed * bez_path(path.data());
        let fill = path.fill().map(|fill| self.ink(fill.paint(), fill.opacity()));
        // A line is filled too, with nothing to show for it.
        if let Some(ink) =
            fill.filter(|&ink| path.is_visible() && ink != Ink::None && !outline.control_box().is_zero_area())
        {
            self.surveyor.add_fill(&outline, ink);
        }
        if let Some(stroke) =
            path.stroke().filter(|own| path.is_visible() && self.ink(own.paint(), own.opacity()) != Ink::None)
        {
            self.surveyor.add_stroke(&outline, f64::from(stroke.width().get()) * placed.determinant().abs().sqrt());
        }
    }

    fn span(&mut self, span: &'a Span, placed: Affine) {
        let ink = match (&span.fill, &span.stroke) {
            _ if !span.visible => Ink::None,
            (Some(fill), _) => self.ink(fill.paint(), fill.opacity()),
            (None, Some(stroke)) => self.ink(stroke.paint(), stroke.opacity()),
            (None, None) => Ink::None,
        };
        for (at, own) in span.positioned_glyphs.iter().enumerate() {
            let shape = self.shapes.entry((own.font, own.id.0, &own.text)).or_insert_with(|| shape_of(own, self.tree));
            if let Some((shape, em)) = shape.clone() {
                let transform = placed * affine(own.outline_transform()) * Affine::scale(em / EM);
                self.surveyor.add_glyph(Glyph { begins_a_string: at == 0, ..Glyph::new(shape, transform, ink) });
            }
        }
        span.line_through.iter().for_each(|line| self.path(line, placed));
    }
}

fn shape_of(glyph: &PositionedGlyph, tree: &usvg::Tree) -> Option<(Rc<Shape>, f64)> {
    let data = tree.font(glyph.font)?;
    let font = FontRef::try_from_slice_and_index(data.as_bytes(), data.index).ok()?;
    let (id, em) = (ab_glyph::GlyphId(glyph.id.0.try_into().ok()?), f64::from(font.units_per_em()?));
    let outline = Affine::scale(EM / em) * outline::of(&font, id).unwrap_or_default();
    let shape = Shape {
        text: Some(glyph.text.as_str().into()),
        bounds: (!outline.is_empty()).then(|| outline.bounding_box()),
        width: f64::from(font.h_advance_unscaled(id)) * EM / em,
        strokes: Strokes::of(&glyph.text, &outline),
        is_missing: id.0 == 0,
        outline: Some(outline),
        ..Shape::default()
    };
    Some((Rc::new(shape), em))
}
