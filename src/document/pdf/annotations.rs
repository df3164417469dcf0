//! Form fields, links and other annotations. Many come with no drawing of their own, or a stale one, and leave that
//! to the viewer. Those are drawn here, and their words are read from the same lines.

use hayro::hayro_interpret::RectExt;
use hayro::hayro_syntax::object::dict::keys::{ANNOTS, AP, AS, F, FF, FT, N, PARENT, RECT, SUBTYPE, V};
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Ellipse, Point, Rect, Shape};

use super::text_of;
use crate::document::lettering::glyph::Glyph;
use crate::document::text_layer::Word;
use crate::picture::{Raster, draw};

/// In source pixels: the height of a field's line where it has room, and the width of a line that is drawn here.
const LINE_HEIGHT: f64 = 24.0;
const PEN: f64 = 2.0;
/// Fields inherit from their parents, which a damaged file may link in a circle.
const MOST_ANCESTORS: usize = 16;
const HIDDEN_FLAGS: u32 = 1 << 1 | 1 << 5;
const PASSWORD_FLAG: u32 = 1 << 13;
const PUSH_BUTTON_FLAG: u32 = 1 << 16;

/// All is in source pixels.
#[derive(Default)]
pub struct Annotations {
    /// What is to be drawn over the page, before the lines.
    pub paths: Vec<Path>,
    lines: Vec<FieldLine>,
    /// Each with whether it is ticked.
    pub boxes: Vec<(Rect, bool)>,
    pub links: Vec<(Rect, String)>,
}

pub struct Path {
    pub outline: BezPath,
    pub colour: [u8; 3],
    /// Nothing if it is filled.
    pub pen: Option<f64>,
}

struct FieldLine {
    text: String,
    start: Point,
    height: f64,
}

struct Annotation<'a> {
    entries: Dict<'a>,
    rect: Rect,
    to_source: Affine,
}

impl<'a> Annotation<'a> {
    /// The field itself or its nearest ancestor, whichever has `key`.
    fn holder_of(&self, key: &[u8]) -> Dict<'a> {
        let family = std::iter::successors(Some(self.entries.clone()), |field| field.get::<Dict>(PARENT));
        family.take(MOST_ANCESTORS).find(|field| field.contains_key(key)).unwrap_or_default()
    }

    fn has_flag(&self, flag: u32) -> bool {
        self.holder_of(FF).get::<u32>(FF).is_some_and(|flags| flags & flag != 0)
    }

    fn has_a_drawing(&self) -> bool {
        self.entries.get::<Dict>(AP).is_some_and(|drawings| drawings.contains_key(N))
    }

    fn points(&self, numbers: &Array) -> Vec<Point> {
        let numbers: Vec<f32> = numbers.iter().collect();
        numbers.as_chunks().0.iter().map(|&[x, y]| self.to_source * Point::new(x.into(), y.into())).collect()
    }

    /// As it is shown. A list stores a code for each of its entries.
    fn value(&self) -> Option<String> {
        let shown = |code: String| {
            let options = self.holder_of(b"Opt").get::<Array>(b"Opt").unwrap_or_default();
            let mut pairs = options
                .iter::<Object>()
                .filter_map(Object::into_array)
                .map(|pair| pair.iter::<object::String>().map(|text| text_of(&text)).collect::<Vec<_>>());
            pairs.find(|pair| pair.first() == Some(&code)).and_then(|mut pair| pair.pop()).unwrap_or(code)
        };
        Some(match self.holder_of(V).get::<Object>(V)? {
            Object::String(code) => shown(text_of(&code)),
            Object::Array(codes) => {
                codes.iter::<object::String>().map(|code| shown(text_of(&code))).collect::<Vec<_>>().join("\n")
            }
            Object::Stream(long) => crate::text::decode(&long.decoded().ok()?).into_owned(),
            _ => return None,
        })
    }
}

/// The annotations of a page that are not hidden.
pub fn shown<'a>(page: &Page<'a>) -> impl Iterator<Item = Dict<'a>> {
    let all = page.raw().get::<Array>(ANNOTS).unwrap_or_default().iter::<Dict>();
    all.filter(|entries| entries.get::<u32>(F).is_none_or(|flags| flags & HIDDEN_FLAGS == 0))
}

pub fn colour_of(components: Option<Array>) -> Option<[u8; 3]> {
    let shares = match components?.iter::<f32>().collect::<Vec<_>>()[..] {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black)),
        _ => return None,
    };
    Some(shares.map(|share| (share * 255.0) as u8))
}

fn polyline(points: impl IntoIterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    points
        .into_iter()
        .for_each(|point| if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) });
    path
}

impl Annotations {
    /// `glyphs` are those that the page and its annotations draw by themselves. `are_stale` says that the form asks the
    /// viewer to draw its fields anew.
    pub fn of(page: &Page, to_source: Affine, glyphs: &[Glyph], are_stale: bool) -> Self {
        let mut all = Self::default();
        for entries in shown(page) {
            let Some((rect, kind)) = entries.get::<object::Rect>(RECT).zip(entries.get::<Name>(SUBTYPE)) else {
                continue;
            };
            let annotation = Annotation { rect: to_source.transform_rect_bbox(rect.to_kurbo()), entries, to_source };
            match (kind.as_str(), annotation.holder_of(FT).get::<Name>(FT).as_ref().map(Name::as_str)) {
                ("Link", _) => all.add_link(&annotation),
                (_, Some("Btn")) if !annotation.has_flag(PUSH_BUTTON_FLAG) => all.add_box(&annotation),
                (_, Some("Tx" | "Ch")) if !annotation.has_flag(PASSWORD_FLAG) => {
                    all.add_field(&annotation, glyphs, are_stale)
                }
                (kind, None) if !annotation.has_a_drawing() => all.add_markup(kind, &annotation),
                _ => {}
            }
        }
        all
    }

    fn add_link(&mut self, link: &Annotation) {
        let address = link
            .entries
            .get::<Dict>(b"A")
            .and_then(|action| action.get::<object::String>(b"URI"))
            .map(|address| text_of(&address));
        // Any other kind could run a script or open a file.
        let is_harmless = |address: &String| {
            ["http://", "https://", "mailto:"].iter().any(|start| address.to_lowercase().starts_with(start))
        };
        self.links.extend(address.filter(is_harmless).map(|address| (link.rect, address)));
    }

    fn add_box(&mut self, field: &Annotation) {
        let state = field.entries.get::<Name>(AS).or_else(|| field.holder_of(V).get(V));
        let (rect, is_ticked) = (field.rect, state.is_some_and(|state| !matches!(state.as_str(), "Off" | "")));
        self.boxes.push((rect, is_ticked));
        if !field.has_a_drawing() {
            let tick = [(0.2, 0.55), (0.42, 0.78), (0.82, 0.22)]
                .map(|(x, y)| Point::new(rect.x0 + x * rect.width(), rect.y0 + y * rect.height()));
            self.paths.push(Path {
                outline: rect.inflate(-PEN / 2.0, -PEN / 2.0).to_path(1.0),
                colour: draw::BLACK,
                pen: Some(PEN),
            });
            self.paths.extend(is_ticked.then(|| Path {
                outline: polyline(tick),
                colour: draw::BLACK,
                pen: Some(rect.height() / 8.0),
            }));
        }
    }

    fn add_field(&mut self, field: &Annotation, glyphs: &[Glyph], are_stale: bool) {
        let Some(value) = field.value() else { return };
        let is_own = |glyph: &&Glyph| field.has_a_drawing() && field.rect.contains(glyph.bounds.center());
        let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>();
        let drawn =
            letters(&glyphs.iter().filter(is_own).filter_map(|glyph| glyph.text.as_deref()).collect::<String>());
        let is_current = drawn.contains(&letters(&value)) && (drawn.is_empty() || !value.is_empty());
        if !drawn.is_empty() && (is_current || !are_stale) {
            return;
        }
        let ground = colour_of(field.entries.get::<Dict>(b"MK").and_then(|look| look.get(b"BG")))
            .or((!drawn.is_empty()).then_some(draw::WHITE));
        self.paths.extend(ground.map(|colour| Path { outline: field.rect.to_path(1.0), colour, pen: None }));
        self.add_text(&value, field.rect);
    }

    fn add_markup(&mut self, kind: &str, markup: &Annotation) {
        let (entries, rect) = (&markup.entries, markup.rect);
        let colour = colour_of(entries.get(b"C"));
        let pen = entries
            .get::<Dict>(b"BS")
            .and_then(|border| border.get::<f32>(b"W"))
            .map_or(PEN, |width| f64::from(width) * PEN);
        let mut stroke =
            |outline: BezPath| self.paths.push(Path { outline, colour: colour.unwrap_or(draw::BLACK), pen: Some(pen) });
        match kind {
            "Square" | "Circle" => {
                let outline = if kind == "Square" { rect.to_path(1.0) } else { Ellipse::from_rect(rect).to_path(0.1) };
                colour.filter(|_| pen > 0.0).into_iter().for_each(|_| stroke(outline.clone()));
                self.paths.extend(colour_of(entries.get(b"IC")).map(|colour| Path { outline, colour, pen: None }));
            }
            "Ink" => entries
                .get::<Array>(b"InkList")
                .unwrap_or_default()
                .iter::<Array>()
                .for_each(|line| stroke(polyline(markup.points(&line)))),
            "StrikeOut" | "Underline" => {
                let corners = markup.points(&entries.get::<Array>(b"QuadPoints").unwrap_or_default());
                let quads = corners.as_chunks::<4>().0.iter().map(|quad| polyline(*quad).control_box());
                for quad in quads.chain(corners.is_empty().then_some(rect)) {
                    let y = if kind == "StrikeOut" { quad.center().y } else { quad.y1 - PEN };
                    stroke(polyline([Point::new(quad.x0, y), Point::new(quad.x1, y)]));
                }
            }
            "FreeText" => self.add_text(
                &entries.get::<object::String>(b"Contents").map(|text| text_of(&text)).unwrap_or_default(),
                rect,
            ),
            _ => {}
        }
    }

    /// As large as fits.
    fn add_text(&mut self, value: &str, rect: Rect) {
        const TRIAL_HEIGHT: f32 = 100.0;
        let mut texts: Vec<String> =
            value.split(['\r', '\n']).filter(|text| !text.trim().is_empty()).map(Into::into).collect();
        if rect.height() > 2.0 * LINE_HEIGHT {
            texts =
                texts.iter().flat_map(|text| draw::wrapped(text, LINE_HEIGHT as f32, rect.width() as u32)).collect();
        }
        let widest = texts.iter().map(|text| draw::text_size(text, TRIAL_HEIGHT).width).max().unwrap_or(1).max(1);
        let height = LINE_HEIGHT
            .min(rect.height() / texts.len() as f64)
            .min(f64::from(TRIAL_HEIGHT) * rect.width() / f64::from(widest));
        let top = if texts.len() == 1 { rect.center().y - height / 2.0 } else { rect.y0 };
        let line = |(row, text): (usize, String)| FieldLine {
            text,
            start: Point::new(rect.x0 + PEN, top + row as f64 * height),
            height,
        };
        self.lines.extend(texts.into_iter().enumerate().map(line));
    }

    pub fn draw_lines(&self, to_view: Affine, canvas: &mut Raster) {
        for FieldLine { text, start, height } in &self.lines {
            let (start, scale) = (to_view * *start, to_view.determinant().abs().sqrt());
            draw::text_at(canvas, text, (start.x as f32, start.y as f32), (height * scale) as f32, draw::BLACK);
        }
    }

    pub fn words(&self) -> Vec<Word> {
        let mut words = Vec::new();
        for line in &self.lines {
            let mut left = line.start.x;
            let width = |text: &str| f64::from(draw::text_size(text, line.height as f32).width);
            for text in line.text.split_whitespace() {
                words.push(Word::plain(
                    text.into(),
                    Rect::new(left, line.start.y, left + width(text), line.start.y + line.height),
                    line.height,
                ));
                left += width(text) + width(" ");
            }
        }
        words
    }
}
