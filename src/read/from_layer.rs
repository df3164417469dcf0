//! A page of a PDF, or an SVG: its text layer, joined with a reading of whatever on it is pixels.

use futures_util::{StreamExt, TryStreamExt, stream};
use g6_page::{Marks, QrCode, UnreadPicture};

use super::from_pixels::Found;
use super::{Certainty, ReadBy, Readers, Reading, Unarranged, Word, merge, qr};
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

pub async fn read(readers: &Readers, page: &Page, region: Rect, mut layer: TextLayer) -> Result<Unarranged> {
    // Whoever asks for a region wants what is in it.
    if readers.reads_illustrations || !readers.uses_text_layer || region != page.size.rect() {
        layer.patches.append(&mut layer.illustrations);
    }
    if !readers.uses_text_layer {
        layer.patches.push(Patch { rect: region, sharpness: None });
        layer = TextLayer {
            patches: layer.patches,
            notes: layer.notes,
            invoice_data: layer.invoice_data,
            ..TextLayer::default()
        };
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
    let found = read_patches(readers, page, patches, &words).await?;
    let is_wanted = |code: &&Patch| code.rect.meets(region);
    let codes =
        codes_among(layer.illustrations.iter().chain(&layer.drawn_codes).filter(is_wanted).copied().collect(), page)
            .await?;
    let stamps =
        layer.stamps.drain(..).map(|word| frame.word(word)).filter(|word| holds_centre(region, word.place)).collect();
    work::blocking(move || {
        let mut page = joined(&layer, &frame, Marks { stamps, ..words.into() }, found);
        page.about.codes.retain(|seen| codes.iter().all(|code| code.text != seen.text));
        page.about.codes.extend(codes);
        Ok(page)
    })
    .await
}

/// A square picture or drawing may be a QR code, which is quick to look for.
async fn codes_among(places: Vec<Patch>, page: &Page) -> Result<Vec<QrCode>> {
    /// Its longer side over its shorter one, with room for a caption.
    const SQUARE: f32 = 1.4;
    let is_square =
        |Patch { rect, .. }: &&Patch| (rect.size().longest() as f32) < SQUARE * rect.width().min(rect.height()) as f32;
    let mut codes = Vec::new();
    for group in grouped(places.iter().filter(is_square).copied().collect(), page.size) {
        page.check(group.bounds)?;
        codes.extend(page.decode(Want::Grey(group.view()), |picture| Ok(qr::find(&picture))).await?);
    }
    Ok(codes)
}

fn holds_centre(region: Rect, place: Rect) -> bool {
    let (x, y) = place.area().centre();
    (region.left..region.right).contains(&(x as u32)) && (region.top..region.bottom).contains(&(y as u32))
}

/// Each group of patches is read as one picture, from which everything that the layer has already said is wiped.
async fn read_patches(readers: &Readers, page: &Page, patches: Vec<Patch>, words: &[Word]) -> Result<Vec<Found>> {
    let groups = grouped(patches, page.size);
    groups.iter().try_for_each(|group| page.check(group.bounds))?;
    if groups.is_empty() {
        return Ok(Vec::new());
    }
    let _turn = readers.resources.readers.take(groups.iter().map(|group| group.view().size.pixels()).sum()).await;
    let read = async |group: Group| {
        let known: Vec<Rect> = words.iter().map(|word| word.place).collect();
        let want = Want::Grey(group.view());
        let picture = page.decode(want, move |picture| Ok(only_patches(picture, &group.patches, &known))).await?;
        readers.memory.logos.read(readers, picture).await
    };
    // One is drawn while another is read.
    stream::iter(groups).map(read).buffered(2).try_collect().await
}

/// Patches that lie together.
struct Group {
    bounds: Rect,
    patches: Vec<Patch>,
}

impl Group {
    fn view(&self) -> View {
        let views = self.patches.iter().map(|patch| view_to_read(self.bounds, patch.sharpness));
        views.max_by_key(|view| view.size.pixels()).unwrap_or(View::unscaled(self.bounds))
    }

    fn joined(mut self, other: Self) -> Self {
        self.patches.extend(other.patches);
        Self { bounds: self.bounds.union(other.bounds), ..self }
    }
}

/// A logo and a signature at the two ends of a page are read apart, each at its own size and without the blank between.
fn grouped(patches: Vec<Patch>, page: Size) -> Vec<Group> {
    /// Source pixels around a patch, since letters reach beyond their measured boxes.
    const MARGIN: u32 = 6;
    /// Patches that are nearer than this, a line or two of print, belong together.
    const REACH: u32 = 40;
    /// Each group costs a pass over the page's instructions, so a page with more is read as one.
    const MOST_GROUPS: usize = 6;
    let (mut groups, mut is_scattered) = (Vec::<Group>::new(), false);
    for patch in patches {
        let rect = patch.rect.padded(MARGIN, MARGIN, page);
        let mut group = Group { bounds: rect, patches: vec![Patch { rect, ..patch }] };
        is_scattered |= groups.len() > MOST_GROUPS;
        let is_near = |a: Rect, b: Rect| is_scattered || a.padded(REACH, REACH, page).meets(b);
        while let Some(at) = groups.iter().position(|other| is_near(group.bounds, other.bounds)) {
            group = groups.remove(at).joined(group);
        }
        groups.push(group);
    }
    groups
}

fn only_patches(picture: Picture, patches: &[Patch], known: &[Rect]) -> Picture {
    let (mapping, size) = (picture.mapping().clone(), picture.size());
    let shown = |place: &Rect| {
        place.meets(mapping.region).then(|| mapping.to_shown(place.intersection(mapping.region).area()).pixels_in(size))
    };
    let drawn = picture.into_raster();
    let mut kept = crate::picture::Raster::filled(size, drawn.channels, u8::MAX);
    for patch in patches.iter().filter_map(|patch| shown(&patch.rect)) {
        kept.rows_in_mut(patch).zip(drawn.rows_in(patch)).for_each(|(to, from)| to.copy_from_slice(from));
    }
    for word in known.iter().filter_map(shown) {
        let around = word.padded(word.height() / 4, word.height() / 4, size);
        let ground = super::scan::median(kept.rows_in(around).flatten().copied()).unwrap_or(u8::MAX);
        kept.rows_in_mut(word.padded(1, 1, size)).for_each(|row| row.fill(ground));
    }
    Picture::of(kept, mapping)
}

fn joined(
    layer: &TextLayer,
    frame: &Frame,
    Marks { mut words, mut stamps, .. }: Marks,
    found: Vec<Found>,
) -> Unarranged {
    let mut rules: Vec<Rect> = layer.rules.iter().map(|&edges| frame.rect(edges)).collect();
    let (in_layer, mut read_by) = (words.len(), Vec::new());
    let (mut unread, mut codes, mut scans) = (Vec::new(), Vec::new(), Vec::new());
    for mut part in found {
        part.words.retain(|seen| !words[..in_layer].iter().any(|known| merge::same_place(known.place, seen.place)));
        if !part.words.is_empty() || in_layer == 0 {
            read_by.clone_from(&part.read_by);
        }
        unread.append(&mut part.unread);
        codes.append(&mut part.codes);
        // A scan keeps its own levelling. What the layer adds to it is a stamp or a page number.
        if part.is_turned && part.words.len() > in_layer {
            scans.push(Unarranged::from(part));
        } else {
            rules.extend(part.source_rules.iter().map(|&rule| frame.place(rule)));
            stamps.extend(part.stamps.into_iter().map(|word| frame.seen_word(word)));
            words.extend(part.words.into_iter().map(|word| frame.seen_word(word)));
        }
    }
    if in_layer > 0 || read_by.is_empty() {
        read_by.insert(0, ReadBy::TextLayer);
    }
    // On a page with no text of its own, a picture is the page.
    let figures = layer.figures.iter().filter(|_| in_layer > 0).map(|&edges| frame.rect(edges)).collect();
    let picture = |patch: &Patch| UnreadPicture { rect: frame.place(patch.rect), place: patch.rect };
    let pictures = layer.illustrations.iter().map(picture).collect();
    let own = Marks { words, rules, figures, stamps, pictures, ..Marks::default() };
    let turn = scans.first().map_or(frame.turn, |scan| scan.about.turn);
    let rules = layer.rules.iter().map(|edges| Rect::from(edges.map(|edge| edge as u32))).collect();
    let (hidden, notes) = (layer.hidden, layer.notes.clone());
    Unarranged {
        parts: scans.into_iter().flat_map(|scan| scan.parts).chain([own]).collect(),
        about: Reading {
            invoice_data: layer.invoice_data.clone(),
            unread,
            codes,
            read_by,
            turn,
            rules,
            hidden,
            notes,
            ..Reading::default()
        },
    }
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

    fn place(&self, place: Rect) -> Rect {
        self.rect(place.area().0.map(|edge| edge as f32))
    }

    /// A word that was read from pixels.
    fn seen_word(&self, word: Word) -> Word {
        let rect = self.place(word.place);
        let scale = rect.size().longest() as f32 / word.rect.size().longest().max(1) as f32;
        Word { rect, size: word.size * scale, ..word }
    }

    fn word(&self, word: text_layer::Word) -> Word {
        let place = Area(word.edges.map(f64::from)).pixels_in(self.page);
        let plain = Word::new(word.text, 1.0, self.rect(word.foot.unwrap_or(word.edges)), word.size * FINENESS);
        Word { certainty: Certainty::Exact, style: word.style, place, ..plain }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_are_read_apart_unless_they_are_near_or_many() {
        let sizes_of_groups = |tops: &[u32]| {
            let patch = |&top: &u32| Patch { rect: Rect::at(100, top, Size::new(200, 20)), sharpness: None };
            let groups = grouped(tops.iter().map(patch).collect(), Size::new(1200, 1600));
            groups.iter().map(|group| group.patches.len()).collect::<Vec<_>>()
        };
        assert_eq!(sizes_of_groups(&[50, 1400]), [1, 1]);
        assert_eq!(sizes_of_groups(&[50, 170, 1400, 110]), [1, 3]);
        assert_eq!(sizes_of_groups(&(0..10).map(|row| row * 150).collect::<Vec<_>>()), [10]);
    }
}
