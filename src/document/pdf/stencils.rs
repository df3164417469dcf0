//! Text that is only the shape of a mask, through which a colour or a picture shows. Browsers print gradient text so.

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};
use hayro::kurbo::{BezPath, Rect};

use crate::document::lettering::glyph::{ASCENT, DESCENT, EM};

/// Around the glyphs of a mask, on the page.
pub fn text_in(mask: &SoftMask) -> Option<Rect> {
    let mut lettering = Lettering(None);
    mask.interpret(&mut lettering);
    lettering.0
}

struct Lettering(Option<Rect>);

impl<'a> Device<'a> for Lettering {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let room = Rect::new(0.0, -DESCENT * EM, EM, ASCENT * EM);
        let places = run.glyphs().iter().map(|glyph| (props.transform * glyph.transform()).transform_rect_bbox(room));
        self.0 = places.chain(self.0).reduce(|a, b| a.union(b));
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
