//! A page that has been looked through once, which is enough to draw any part of it and to give its text layer.

use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use hayro::hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, Affine, BezPath, Shape, Stroke};
use hayro::vello_cpu::color::AlphaColor;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::peniko::{BlendMode, Mix};
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};

use super::annotations::{Annotations, Path};
use super::device::Surveying;
use super::fonts::Substitutes;
use super::highlights::{self, Highlight};
use super::shapes::Shapes;
use super::{names, widths};
use crate::document::lettering::glyph::Ink;
use crate::document::lettering::survey::{Survey, Surveyor};
use crate::document::lettering::{self, Overlay, characters, strokes};
use crate::document::text_layer::TextLayer;
use crate::document::worker::Refusal;
use crate::picture::{Channels, Raster, Rect, Size, View, draw};

/// The renderer counts pixels in 16 bits, so a larger view is drawn in pieces.
const LONGEST_PIECE: u32 = 16_000;

const LOST_A_PICTURE: &str = "A picture on the page is damaged, and was left out.";
const LOST_A_FONT: &str = "A font could not be used, so some text may be missing.";
const LACKS_GLYPHS: &str =
    "Some characters are missing: the file does not hold their font, and no installed font has them.";
const IS_XFA: &str = "The file is an XFA form, whose content only Adobe's viewer shows: print it to a new PDF there.";
const IS_A_PORTFOLIO: &str =
    "The file is a portfolio, and the documents inside it were not opened: save each one from a viewer.";

/// What is kept from page to page.
pub struct Tools<'a> {
    pub substitutes: Substitutes,
    fonts: InterpreterCache<'a>,
    shapes: Shapes,
}

impl Tools<'_> {
    pub fn new(substitutes: Substitutes) -> Self {
        Self { substitutes, fonts: InterpreterCache::new(), shapes: Shapes::default() }
    }
}

pub struct Surveyed<'a> {
    page: &'a Page<'a>,
    size: Size,
    /// From the page's own coordinates to source pixels.
    to_source: Affine,
    settings: InterpreterSettings,
    /// What could not be drawn. The renderer adds to it.
    notes: Arc<Mutex<Vec<&'static str>>>,
    survey: Survey,
    annotations: Annotations,
    highlights: Vec<Highlight>,
}

fn note(notes: &Mutex<Vec<&'static str>>, note: &'static str) {
    let mut notes = notes.lock().unwrap_or_else(PoisonError::into_inner);
    if !notes.contains(&note) {
        notes.push(note);
    }
}

impl<'a> Surveyed<'a> {
    pub fn of(page: &'a Page<'a>, size: Size, catalog: &Dict, tools: Rc<Tools<'a>>) -> Self {
        let (width, height) = page.render_dimensions();
        let scale = Affine::scale_non_uniform(
            f64::from(size.width) / f64::from(width),
            f64::from(size.height) / f64::from(height),
        );
        let (to_source, bounds) = (
            scale * page.initial_transform(true).to_kurbo(),
            kurbo::Rect::new(0.0, 0.0, size.width.into(), size.height.into()),
        );
        let (notes, substitutes) = (Arc::<Mutex<_>>::default(), tools.substitutes);
        let warnings = notes.clone();
        let warn = move |warning| match warning {
            InterpreterWarning::ImageDecodeFailure => note(&warnings, LOST_A_PICTURE),
            InterpreterWarning::UnsupportedFont => note(&warnings, LOST_A_FONT),
            _ => {}
        };
        let settings = InterpreterSettings {
            font_resolver: Arc::new(move |query| substitutes.find(query)),
            warning_sink: Arc::new(warn),
            ..Default::default()
        };

        let (highlights, mut device) =
            (highlights::of(page, to_source), Surveying::new(Surveyor::new(bounds, Some(draw::WHITE)), &tools.shapes));
        for render_content in [RenderContent::PAGE, RenderContent::ANNOTATIONS] {
            let settings = InterpreterSettings { render_content, ..settings.clone() };
            interpret_page(
                page,
                &mut Context::new(to_source, bounds, &tools.fonts, page.xref(), settings),
                &mut device,
            );
            device.left_out = highlights.iter().filter_map(|highlight| highlight.replaces).collect();
        }
        let mut surveyor = device.surveyor;
        highlights.iter().flat_map(|highlight| &highlight.lines).for_each(|&line| surveyor.add_tint(line));
        characters::measure_drawn_fonts(&mut surveyor.survey.glyphs);
        widths::mend(&mut surveyor.survey.glyphs);
        names::forget_false_ones(&mut surveyor.survey.glyphs);
        strokes::style_fonts(&mut surveyor.survey.glyphs);
        let form = catalog.get::<Dict>(b"AcroForm").unwrap_or_default();
        let annotations =
            Annotations::of(page, to_source, &surveyor.survey.glyphs, form.get(b"NeedAppearances") == Some(true));
        for Path { outline, colour, pen } in &annotations.paths {
            match pen {
                Some(width) => surveyor.add_stroke(outline, *width),
                None => surveyor.add_fill(outline, Ink::Plain { colour: *colour, opacity: 1.0 }),
            }
        }
        let lacks = [
            (surveyor.survey.missing_glyphs > 0, LACKS_GLYPHS),
            (form.contains_key(b"XFA") && catalog.get(b"NeedsRendering") == Some(true), IS_XFA),
            (catalog.contains_key(b"Collection"), IS_A_PORTFOLIO),
        ];
        lacks.into_iter().filter(|(holds, _)| *holds).for_each(|(_, lack)| note(&notes, lack));
        Self { page, size, to_source, settings, notes, survey: surveyor.survey, annotations, highlights }
    }

    pub fn missing_glyphs(&self) -> usize {
        self.survey.missing_glyphs
    }

    fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).iter().map(|&note| note.into()).collect()
    }

    /// A page of which something could not be drawn is never called blank.
    pub fn shown(&self, view: View) -> Result<(Raster, Vec<String>), Refusal> {
        let (raster, is_whole_page) = (self.draw(view, RenderSettings::default()), view.region == self.size.rect());
        let mut notes = self.notes();
        if raster.data.iter().all(|&value| value == u8::MAX) {
            if is_whole_page && notes.iter().any(|note| [LOST_A_PICTURE, LACKS_GLYPHS].contains(&note.as_str())) {
                return Err(Refusal::Invalid(
                    "nothing on the page can be drawn, since its picture or its font is damaged or missing".into(),
                ));
            }
            let blank = if is_whole_page { "The page is blank." } else { "This part of the page is blank." };
            notes.extend(notes.is_empty().then(|| blank.into()));
        }
        Ok((raster, notes))
    }

    pub fn text_layer(&self) -> TextLayer {
        // Hinting would move the glyphs off their outlines.
        let exactly = |view| {
            self.draw(view, RenderSettings { hinting: false, glyph_caching: false, ..RenderSettings::default() })
        };
        let Annotations { boxes, links, .. } = &self.annotations;
        let overlay = Overlay { words: self.annotations.words(), boxes, links };
        let layer = lettering::text_layer(&self.survey, overlay, self.size, exactly);
        TextLayer { notes: self.notes(), ..layer }
    }

    fn draw(&self, View { region, size }: View, settings: RenderSettings) -> Raster {
        let scale = Affine::scale_non_uniform(
            f64::from(size.width) / f64::from(region.width()),
            f64::from(size.height) / f64::from(region.height()),
        );
        let to_view = scale * Affine::translate((-f64::from(region.left), -f64::from(region.top)));
        let cache = RenderCache::new();
        let mut canvas = if size.longest() <= LONGEST_PIECE {
            self.draw_piece(size.rect(), to_view, &cache, &settings)
        } else {
            let mut canvas = Raster::filled(size, Channels::Rgb, 255);
            for top in (0..size.height).step_by(LONGEST_PIECE as usize) {
                for left in (0..size.width).step_by(LONGEST_PIECE as usize) {
                    let piece = Rect::at(left, top, Size::new(LONGEST_PIECE, LONGEST_PIECE)).intersection(size.rect());
                    draw::paste(&mut canvas, &self.draw_piece(piece, to_view, &cache, &settings), (left, top));
                }
            }
            canvas
        };
        self.annotations.draw_lines(to_view, &mut canvas);
        canvas
    }

    fn draw_piece(&self, piece: Rect, to_view: Affine, cache: &RenderCache<'a>, settings: &RenderSettings) -> Raster {
        let mut context = RenderContext::new(piece.width() as u16, piece.height() as u16);
        let transform = Affine::translate((-f64::from(piece.left), -f64::from(piece.top))) * to_view;
        hayro::render_into(self.page, cache, &self.settings, settings, &mut context, transform * self.to_source);
        let reset = |context: &mut RenderContext| {
            context.set_transform(transform);
            context.set_blend_mode(Default::default());
            context.reset_mask();
        };
        reset(&mut context);
        let replaced: BezPath =
            self.highlights.iter().filter_map(|own| own.replaces).flat_map(|place| place.path_elements(1.0)).collect();
        if !replaced.is_empty() {
            context.set_fill_rule(Default::default());
            context.push_clip_layer(&replaced);
            context.set_paint(WHITE);
            context.fill_rect(&replaced.bounding_box().inflate(1.0, 1.0));
            let bare = InterpreterSettings { render_content: RenderContent::PAGE, ..self.settings.clone() };
            hayro::render_into(self.page, cache, &bare, settings, &mut context, transform * self.to_source);
            context.pop_layer();
            reset(&mut context);
        }
        for highlight in &self.highlights {
            let [red, green, blue] = highlight.colour;
            context.set_fill_rule(Default::default());
            context.set_blend_mode(BlendMode::from(Mix::Multiply));
            context.set_paint(AlphaColor::from_rgb8(red, green, blue).with_alpha(highlight.opacity));
            context.fill_path(&highlight.outline());
            reset(&mut context);
        }
        for Path { outline, colour: [red, green, blue], pen } in &self.annotations.paths {
            context.set_paint(AlphaColor::from_rgb8(*red, *green, *blue));
            match pen {
                Some(width) => {
                    context.set_stroke(Stroke::new(*width));
                    context.stroke_path(outline);
                }
                None => context.fill_path(outline),
            }
        }
        context.flush();
        let mut pixmap = Pixmap::new(context.width(), context.height());
        let on_white = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
        context.render_with(&mut pixmap, &mut Resources::default(), on_white);
        let pixels: Vec<[u8; 3]> = pixmap.data().iter().map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        Raster { size: piece.size(), channels: Channels::Rgb, data: pixels.into_flattened() }
    }
}
