//! The child process's side: an SVG on stdin, a report and pixels on stdout.

use std::io::{self, Read, Write};
use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, roxmltree};

use super::fonts::Fonts;
use super::notes::Notes;
use super::{HEAP, Report, TIME_LIMIT, labels, markup};
use crate::picture::decode::{self, Header};
use crate::picture::{Format, Size, View};
use crate::text::clip;

const MAX_EMBEDDED_PIXELS: u64 = 25_000_000;
const MAX_SIDE: f32 = 1e9;

/// `view` is JSON: the view to draw, or null to measure only.
pub fn serve(view: &str, limit_heap: fn(usize), mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let view: Option<View> = serde_json::from_str(view)?;
    // The server stops a long drawing, unless it was itself killed.
    std::thread::Builder::new().spawn(|| {
        std::thread::sleep(TIME_LIMIT * 2);
        std::process::exit(1)
    })?;
    limit_heap((HEAP + view.map_or(0, |view| view.size.pixels() * 4)) as usize);
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let (report, pixels) = draw(bytes, view).unwrap_or_else(|failure| (failure, Vec::new()));
    writeln!(output, "{}", serde_json::to_string(&report)?)?;
    output.write_all(&pixels)?;
    output.flush()
}

fn draw(bytes: Vec<u8>, view: Option<View>) -> Result<(Report, Vec<u8>), Report> {
    let notes = Notes::default();
    let text = markup::for_resvg(&markup::text(&bytes)?);
    drop(bytes);
    let tree = tree(&labels::as_svg_text(&parse(&text)?, &notes), &notes)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    if width.max(height) > MAX_SIDE {
        return Err(Report::TooLarge(format!("a side is longer than {MAX_SIDE} pixels")));
    }
    let size = Size::new((width.round() as u32).max(1), (height.round() as u32).max(1));
    let mut pixels = Vec::new();
    if let Some(View { region, size: shown }) = view {
        let mut canvas = Pixmap::new(shown.width, shown.height).ok_or_else(|| Report::TooLarge("its canvas".into()))?;
        let transform = Transform::from_scale(size.width as f32 / width, size.height as f32 / height)
            .post_translate(-(region.left as f32), -(region.top as f32))
            .post_scale(shown.width as f32 / region.width() as f32, shown.height as f32 / region.height() as f32);
        resvg::render(&tree, transform, &mut canvas.as_mut());
        if canvas.pixels().iter().all(|pixel| pixel.alpha() == 0) {
            notes.add("Nothing is visible here: the drawing is empty.");
        }
        pixels = canvas.take_demultiplied();
    }
    Ok((Report::Done { size, notes: notes.into_list() }, pixels))
}

fn parse(text: &str) -> Result<roxmltree::Document<'_>, Report> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options)
        .map_err(|error| Report::Invalid(clip(&error.to_string(), 120)))
}

fn tree(text: &str, notes: &Notes) -> Result<usvg::Tree, Report> {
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
    usvg::Tree::from_xmltree(&document, &options, &resolvers).map_err(|error| Report::Invalid(error.to_string()))
}

fn embedded(
    data: Arc<Vec<u8>>,
    options: &usvg::Options,
    resolvers: &usvg::Resolvers,
) -> Result<ImageKind, &'static str> {
    const BROKEN: &str = "it is cut short or corrupt";
    let format = Format::sniff(&data);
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
    let header = format.and_then(|format| Header::read(format, &data).ok()).ok_or(BROKEN)?;
    if header.stored.pixels() > MAX_EMBEDDED_PIXELS {
        return Err("it has more than 25 million pixels");
    }
    // resvg would skip a broken picture without a word.
    decode::still(&header, &data, View::unscaled(Size::new(1, 1).rect()), true).or(Err(BROKEN))?;
    Ok(kind(data))
}
