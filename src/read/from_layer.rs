//! A PDF page: its text layer, joined with a reading of whatever on it is pixels.

use super::from_pixels::{self, Found};
use super::{Certainty, ReadBy, Readers, Reading, Word, layout, merge};
use crate::document::text_layer::{self, Patch, TextLayer};
use crate::document::{Page, Want};
use crate::error::Result;
use crate::picture::{Area, Orientation, Picture, Rect, Size, View};
use crate::work;

/// The layout counts in whole pixels, and a PDF's source pixels are too coarse for that.
const FINENESS: f32 = 8.0;
/// Drawn pixels for each source pixel: 216 dots an inch for outlines, and for a scan its own, up to 600.
const SHARPNESS_OF_OUTLINES: f64 = 1.5;
const SHARPEST: f64 = 4.2;
/// More than a scan of A4 at 600 dots an inch has.
const MOST_PIXELS: u64 = 40_000_000;

/// How to draw a part of a page for the readers. `sharpness` is that of the pictures in it.
pub fn view_to_read(region: Rect, sharpness: Option<f32>) -> View {
    let scale = sharpness.map_or(SHARPNESS_OF_OUTLINES, |own| f64::from(own).clamp(1.0, SHARPEST));
    View { region, size: region.size().scaled(scale.min(region.size().scale_to_pixels(MOST_PIXELS))) }
}

pub async fn read(readers: &Readers, page: &Page, region: Rect, mut layer: TextLayer) -> Result<Reading> {
    if !readers.uses_text_layer {
        layer.patches.push(Patch { rect: region, sharpness: None });
        layer = TextLayer { patches: layer.patches, notes: layer.notes, ..TextLayer::default() };
    }
    let frame = Frame::new(page.size, layer.turns);
    let words: Vec<Word> =
        layer.words.drain(..).map(|word| frame.word(word)).filter(|word| holds_centre(region, word.place)).collect();
    let patches: Vec<Patch> = layer
        .patches
        .iter()
        .map(|patch| Patch { rect: patch.rect.intersection(region), ..*patch })
        .filter(|patch| patch.rect.size().pixels() > 0)
        .collect();
    let found = read_patches(readers, page, &patches, &words).await?;
    work::blocking(move || Ok(joined(&layer, &frame, words, found))).await
}

fn holds_centre(region: Rect, place: Rect) -> bool {
    let (x, y) = place.area().centre();
    (region.left..region.right).contains(&(x as u32)) && (region.top..region.bottom).contains(&(y as u32))
}

/// All patches are read as one picture, from which everything that the layer has already said is wiped.
async fn read_patches(readers: &Readers, page: &Page, patches: &[Patch], words: &[Word]) -> Result<Option<Found>> {
    /// Source pixels around the patches, since letters reach beyond their measured boxes.
    const MARGIN: u32 = 6;
    let places: Vec<Rect> = patches.iter().map(|patch| patch.rect.padded(MARGIN, MARGIN, page.size)).collect();
    let Some(all) = places.iter().copied().reduce(Rect::union) else { return Ok(None) };
    page.check(all)?;
    let sharpest = patches.iter().map(|patch| view_to_read(all, patch.sharpness)).max_by_key(|view| view.size.pixels());
    let view = sharpest.unwrap_or(View::unscaled(all));
    let known: Vec<Rect> = words.iter().map(|word| word.place).collect();
    let _turn = readers.resources.readers.take(view.size.pixels()).await;
    let picture = page.decode(Want::Grey(view), move |picture| Ok(only_patches(picture, &places, &known))).await?;
    from_pixels::read(readers, picture).await.map(Some)
}

fn only_patches(picture: Picture, patches: &[Rect], known: &[Rect]) -> Picture {
    let (mapping, size) = (picture.mapping().clone(), picture.size());
    let shown = |place: &Rect| {
        (place.intersection(mapping.region).size().pixels() > 0)
            .then(|| mapping.to_shown(place.intersection(mapping.region).area()).pixels_in(size))
    };
    let drawn = picture.into_raster();
    let mut kept = crate::picture::Raster::filled(size, drawn.channels, u8::MAX);
    for patch in patches.iter().filter_map(shown) {
        kept.rows_in_mut(patch).zip(drawn.rows_in(patch)).for_each(|(to, from)| to.copy_from_slice(from));
    }
    for word in known.iter().filter_map(shown) {
        let around = word.padded(word.height() / 4, word.height() / 4, size);
        let ground = super::scan::median(kept.rows_in(around).flatten().copied()).unwrap_or(u8::MAX);
        kept.rows_in_mut(word.padded(1, 1, size)).for_each(|row| row.fill(ground));
    }
    Picture::of(kept, mapping)
}

fn joined(layer: &TextLayer, frame: &Frame, mut words: Vec<Word>, found: Option<Found>) -> Reading {
    let mut found = found.unwrap_or_default();
    found.words.retain(|seen| !words.iter().any(|known| merge::same_place(known.place, seen.place)));
    let mut read_by = if found.words.is_empty() && !words.is_empty() { Vec::new() } else { found.read_by.clone() };
    if !words.is_empty() || read_by.is_empty() {
        read_by.insert(0, ReadBy::TextLayer);
    }
    let (unread, codes) = (std::mem::take(&mut found.unread), std::mem::take(&mut found.codes));
    let mut rules: Vec<Rect> = layer.rules.iter().map(|&edges| frame.rect(edges)).collect();

    // A scan keeps its own levelling. What the layer adds to it is a stamp or a page number.
    let laid_out = if found.is_turned && found.words.len() > words.len() {
        let mut scan = found.into_reading();
        scan.append(layout::arrange(words, &rules));
        scan
    } else {
        let of_source = |place: Rect| frame.rect(place.area().0.map(|edge| edge as f32));
        rules.extend(found.source_rules.iter().map(|&rule| of_source(rule)));
        words.extend(found.words.into_iter().map(|word| {
            let rect = of_source(word.place);
            Word {
                rect,
                size: word.size * rect.size().longest() as f32 / word.rect.size().longest().max(1) as f32,
                ..word
            }
        }));
        Reading { turn: frame.turn, ..layout::arrange(words, &rules) }
    };
    Reading { unread, codes, read_by, hidden: layer.hidden, notes: layer.notes.clone(), ..laid_out }
}

/// The page turned so that most of its text is upright, in fine pixels.
struct Frame {
    page: Size,
    turn: Orientation,
}

impl Frame {
    fn new(page: Size, turns: u8) -> Self {
        let turn = match turns {
            1 => Orientation::COUNTER_CLOCKWISE,
            2 => Orientation::HALF_TURN,
            3 => Orientation::CLOCKWISE,
            _ => Orientation::UPRIGHT,
        };
        Self { page, turn }
    }

    fn rect(&self, [left, top, right, bottom]: [f32; 4]) -> Rect {
        let (width, height) = (self.page.width as f32, self.page.height as f32);
        let turned = match self.turn {
            Orientation::COUNTER_CLOCKWISE => [top, width - right, bottom, width - left],
            Orientation::HALF_TURN => [width - right, height - bottom, width - left, height - top],
            Orientation::CLOCKWISE => [height - bottom, left, height - top, right],
            _ => [left, top, right, bottom],
        };
        Rect::from(turned.map(|edge| (edge.min(width.max(height)) * FINENESS).round() as u32))
    }

    fn word(&self, word: text_layer::Word) -> Word {
        let place = Area(word.edges.map(f64::from)).pixels_in(self.page);
        let plain = Word::new(word.text, 1.0, self.rect(word.edges), word.size * FINENESS);
        Word { certainty: Certainty::Exact, bold: word.bold, place, ..plain }
    }
}
