//! An SVG parsed, with notes on what will be missing from it, and drawn.

use std::sync::Arc;

use hayro::kurbo::{Affine, Rect};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, roxmltree};

use super::fonts::Fonts;
use super::{css, labels, markup, survey};
use crate::document::lettering::{self, Overlay};
use crate::document::notes::Notes;
use crate::document::pixels::Pixels;
use crate::document::text_layer::{Patch, TextLayer};
use crate::document::worker::Refusal;
use crate::document::worker::child::Drawing;
use crate::document::{decode, sniff};
use crate::picture::{Channels, Format, Raster, Size, View};
use crate::text::clip;

const MAX_EMBEDDED_PIXELS: u64 = 25_000_000;
const MAX_SIDE: f32 = 1e9;
/// The ground on which both dark and light text stands out.
const GREY: u8 = 170;

pub struct Svg {
    tree: usvg::Tree,
    size: Size,
    notes: Vec<String>,
}

impl Svg {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, Refusal> {
        let notes = Notes::default();
        let text = css::modernised(markup::for_resvg(&markup::text(&bytes)?), &notes);
        drop(bytes);
        let tree = tree(&labels::as_svg_text(&parse(&text)?, &notes), &notes)?;
        let (width, height) = (tree.size().width(), tree.size().height());
        if width.max(height) > MAX_SIDE {
            return Err(Refusal::TooLarge(format!("a side is longer than {MAX_SIDE} pixels")));
        }
        let size = Size::new((width.round() as u32).max(1), (height.round() as u32).max(1));
        Ok(Self { tree, size, notes: notes.list() })
    }
}

impl Drawing for Svg {
    fn pages(&self) -> u32 {
        1
    }

    fn size(&self, _: u32) -> Result<Size, Refusal> {
        Ok(self.size)
    }

    fn draw(&self, _: u32, View { region, size }: View) -> Result<(Raster, Vec<String>), Refusal> {
        let mut canvas = Pixmap::new(size.width, size.height).ok_or_else(|| Refusal::TooLarge("its canvas".into()))?;
        let exact = self.tree.size();
        let transform =
            Transform::from_scale(self.size.width as f32 / exact.width(), self.size.height as f32 / exact.height())
                .post_translate(-(region.left as f32), -(region.top as f32))
                .post_scale(size.width as f32 / region.width() as f32, size.height as f32 / region.height() as f32);
        resvg::render(&self.tree, transform, &mut canvas.as_mut());
        let mut notes = self.notes.clone();
        if canvas.pixels().iter().all(|pixel| pixel.alpha() == 0) {
            notes.push("Nothing is visible here: the drawing is empty.".into());
        }
        Ok((Raster { size, channels: Channels::Rgba, data: canvas.take_demultiplied() }, notes))
    }

    fn text_layer(&self, page: u32) -> Result<TextLayer, Refusal> {
        let (exact, (width, height)) = (self.tree.size(), (f64::from(self.size.width), f64::from(self.size.height)));
        let to_source = Affine::scale_non_uniform(width / f64::from(exact.width()), height / f64::from(exact.height()));
        let survey = survey::of(&self.tree, to_source, Rect::new(0.0, 0.0, width, height));
        let layer = if survey.glyphs.is_empty() {
            TextLayer { patches: vec![Patch { rect: self.size.rect(), sharpness: None }], ..TextLayer::default() }
        } else {
            let blank = |view: View| Raster::filled(view.size, Channels::Rgb, GREY);
            let draw = |view| self.draw(page, view).map_or_else(|_| blank(view), |(raster, _)| on_grey(raster));
            lettering::text_layer(&survey, Overlay::default(), self.size, draw)
        };
        Ok(TextLayer { notes: self.notes.clone(), ..layer })
    }
}

fn on_grey(raster: Raster) -> Raster {
    let blended = |&[red, green, blue, alpha]: &[u8; 4]| {
        let share = f32::from(alpha) / 255.0;
        [red, green, blue].map(|own| (f32::from(own) * share + f32::from(GREY) * (1.0 - share)) as u8)
    };
    Raster {
        size: raster.size,
        channels: Channels::Rgb,
        data: raster.data.as_chunks().0.iter().flat_map(blended).collect(),
    }
}

fn parse(text: &str) -> Result<roxmltree::Document<'_>, Refusal> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options)
        .map_err(|error| Refusal::Invalid(clip(&error.to_string(), 120)))
}

fn tree(text: &str, notes: &Notes) -> Result<usvg::Tree, Refusal> {
    let document = parse(text)?;
    for node in document.descendants().filter(roxmltree::Node::is_element) {
        let link = node.attributes().find(|attribute| attribute.name() == "href").map(|link| link.value());
        match (node.tag_name().name(), link) {
            ("script", _) => notes.add("Scripts were not run."),
            ("animate" | "animateTransform" | "animateMotion" | "set", _) => notes.add("Animation was left out."),
            ("use", Some(link)) if !link.starts_with('#') => notes.not_opened(link),
            ("style", _) if node.text().is_some_and(|css| css.contains("@import") || css.contains("@font-face")) => {
                notes.add("Imported style sheets and web fonts were not loaded.");
            }
            _ => {}
        }
    }
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, data, options, resolvers| {
            let picture = embedded(data, options, resolvers);
            picture.inspect_err(|reason| notes.add(format!("An embedded picture was left out: {reason}."))).ok()
        }),
        resolve_string: Box::new(|link, _, _| {
            notes.not_opened(link);
            None
        }),
    };
    let options =
        usvg::Options { font_family: "sans-serif".into(), font_size: 16.0, max_depth: 256, ..Default::default() };
    let resolvers = usvg::Resolvers { image_href, font: &Fonts::new(notes) };
    usvg::Tree::from_xmltree(&document, &options, &resolvers).map_err(|error| Refusal::Invalid(error.to_string()))
}

fn embedded(
    data: Arc<Vec<u8>>,
    options: &usvg::Options,
    resolvers: &usvg::Resolvers,
) -> Result<ImageKind, &'static str> {
    const BROKEN: &str = "it is cut short or corrupt";
    let format = sniff::format(&data);
    let kind = match format {
        Some(Format::Svg) => {
            return usvg::Tree::from_data_nested(&data, options, resolvers).map(ImageKind::SVG).or(Err(BROKEN));
        }
        Some(Format::Png) => ImageKind::PNG,
        Some(Format::Jpeg) => ImageKind::JPEG,
        Some(Format::Gif) => ImageKind::GIF,
        Some(Format::Webp) => ImageKind::WEBP,
        _ => return Err("it is not PNG, JPEG, GIF, WebP or SVG"),
    };
    let decoder = format.and_then(decode::decoder).ok_or(BROKEN)?;
    let pixels = Pixels::new(decoder, data.clone(), 0).or(Err(BROKEN))?;
    if pixels.header.stored.pixels() > MAX_EMBEDDED_PIXELS {
        return Err("it has more than 25 million pixels");
    }
    // resvg would skip a broken picture without a word.
    pixels.still(View::unscaled(Size::new(1, 1).rect()), true).or(Err(BROKEN))?;
    Ok(kind(data))
}
