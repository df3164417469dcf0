//! What the renderer's interpreter draws on a page, passed on to the survey.

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::hayro_cmap::WritingMode;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::hayro_syntax::object::{self, Dict};
use hayro::kurbo::{BezPath, Rect, Vec2};

use super::shapes::Shapes;
use super::{stencils, text_of};
use crate::document::lettering::characters;
use crate::document::lettering::drawings::fills_its_bounds;
use crate::document::lettering::glyph::{Glyph, Ink};
use crate::document::lettering::survey::Surveyor;

pub struct Surveying<'s> {
    pub surveyor: Surveyor,
    /// Paths within these are not drawn in the end.
    pub left_out: Vec<Rect>,
    shapes: &'s Shapes,
    /// For each open stretch of marked content: its first glyph, and the text that it says it stands for.
    marked: Vec<(usize, Option<String>)>,
    /// The first of the latest glyphs that were not painted. They may be about to become a clip.
    unpainted_from: Option<usize>,
}

impl<'s> Surveying<'s> {
    pub fn new(surveyor: Surveyor, shapes: &'s Shapes) -> Self {
        Self { surveyor, left_out: Vec::new(), shapes, marked: Vec::new(), unpainted_from: None }
    }

    fn ink(&self, props: &DrawProps) -> Ink {
        let Paint::Color(colour) = &props.paint else { return Ink::Uncertain };
        self.surveyor
            .ink(colour.to_rgba().to_rgba8(), props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal)
    }

    fn add_mask(&mut self, mask: Option<&SoftMask>) {
        if let Some(mask) = mask {
            self.surveyor.survey.stencils.entry(mask.cache_key()).or_insert_with(|| stencils::text_in(mask));
        }
    }

    fn glyphs_from(&mut self, first: usize) -> &mut [Glyph] {
        self.surveyor.survey.glyphs.get_mut(first..).unwrap_or_default()
    }
}

impl<'a> Device<'a> for Surveying<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.add_mask(props.soft_mask.as_ref());
        let (ink, placed) = (self.ink(&props), props.transform * path);
        if path.is_empty()
            || ink == Ink::None
            || self.left_out.iter().any(|place| place.contains(placed.control_box().center()))
        {
            return;
        }
        if let DrawMode::Fill(_) | DrawMode::FillAndStroke(..) = mode {
            self.surveyor.add_fill(&placed, ink);
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            self.surveyor
                .add_stroke(&placed, f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt());
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let is_painted = !matches!(mode, DrawMode::Invisible);
        let ink = if is_painted { self.ink(&props) } else { Ink::None };
        self.unpainted_from = self.unpainted_from.or(Some(self.surveyor.survey.glyphs.len())).filter(|_| !is_painted);
        for (at, placed) in run.glyphs().iter().enumerate() {
            let mut glyph = Glyph::new(self.shapes.of(placed, &props.paint), props.transform * placed.transform(), ink);
            glyph.begins_a_string = at == 0;
            if run.writing_mode() == WritingMode::Vertical {
                glyph.advance = Vec2::new(-glyph.direction().y, glyph.direction().x) * glyph.size;
                glyph.origin = glyph.bounds.center() - glyph.advance / 2.0;
            }
            self.surveyor.add_glyph(glyph);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.surveyor.add_picture(props.transform.transform_rect_bbox(pixels), pixels.area());
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        let first = self.unpainted_from.take().unwrap_or(usize::MAX);
        let unpainted = self.glyphs_from(first);
        let inked = unpainted.iter().filter_map(Glyph::inked).reduce(|a, b| a.union(b));
        let is_of_these_glyphs = !fills_its_bounds(&clip.path)
            && inked.is_some_and(|inked| inked.inflate(2.0, 2.0).contains_rect(clip.path.control_box()));
        unpainted.iter_mut().filter(|_| is_of_these_glyphs).for_each(|glyph| glyph.ink = Ink::Uncertain);
        self.surveyor.push_clip(&clip.path);
    }

    fn pop_clip(&mut self) {
        self.surveyor.pop_clip();
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.add_mask(mask.as_ref());
        self.surveyor.groups.push((mask.is_none() && blend == BlendMode::Normal).then_some(opacity));
    }

    fn pop_transparency_group(&mut self) {
        self.surveyor.groups.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual = properties.and_then(|properties| properties.get::<object::String>(b"ActualText"));
        self.marked.push((self.surveyor.survey.glyphs.len(), actual.map(|text| text_of(&text))));
    }

    fn end_marked_content(&mut self) {
        if let Some((first, Some(actual))) = self.marked.pop() {
            characters::name_anew(self.glyphs_from(first), &actual);
        }
    }
}
