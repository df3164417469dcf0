//! The changes between two pages as a reply gives them: in each one's source pixels, and with their text.

mod pictures;
pub mod steps;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use self::pictures::Pictures;
use crate::document::Page;
use crate::error::Result;
use crate::ops::reading::ReaderChoice;
use crate::ops::{Call, Region, plural};
use crate::picture::changes::{self, Kind, Noise, Side, What, show};
use crate::picture::{Picture, Rect, Size};
use crate::read::{Readers, Reading};
use crate::reply::{self, Cut, cut_by_rank};
use crate::source::Facts;
use crate::text::{clip, json_len};

/// Reading takes far longer than measuring, so only this many areas get their text.
const MOST_READ: usize = 24;
const LONGEST_TEXT: usize = 300;
const BY_TEXTS: &str = "Most of it is drawn anew, so its texts were paired, and lines and shadows were not compared. Mend the first areas, and compare again.";
/// Both pictures, their edges and the marks on them.
const BYTES_PER_PIXEL: u64 = 16;

/// What is compared of one file.
pub struct Part {
    pub page: Page,
    pub region: Rect,
    pub facts: Facts,
}

#[derive(Serialize, JsonSchema)]
pub struct Change {
    before: String,
    after: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Of one size, and with no difference that a person could see.
    pub identical: bool,
    /// The share of pixels that did more than move.
    changed_share: f64,
    same_size: bool,
    areas: Areas,
    boxes: Vec<Rect>,
    box_count: usize,
}

#[derive(Serialize, JsonSchema)]
struct Areas(Vec<Area>);

#[derive(Serialize, JsonSchema)]
struct Area {
    kind: Kind,
    before: Option<Rect>,
    after: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_by: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_text: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    what: Vec<What>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after_color: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The room for a picture of the changes.
    pub drawing: Option<Size>,
    pub text: bool,
    /// Boxes of the later picture to leave out.
    pub ignored: &'a [Region],
}

struct Found {
    areas: Vec<changes::Area>,
    changed_share: f64,
    drawn: Option<Picture>,
    is_shrunk: bool,
    /// Whether the areas come from pairing the texts, and not from the pixels.
    is_by_texts: bool,
    /// Why they do not, although most pixels differ.
    lack: Option<String>,
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub struct Measured {
    pub change: Change,
    pub notes: Vec<String>,
    pub drawn: Option<Picture>,
}

pub async fn between(call: &Call, before: &Part, after: &Part, wanted: &Wanted<'_>) -> Result<Measured> {
    let Found { areas: found, changed_share, drawn, is_shrunk, is_by_texts, lack } =
        in_source_pixels(call, before, after, wanted).await?;
    let boxes: Vec<Rect> = found.iter().filter(|area| area.kind != Kind::Moved).map(|area| area.after.rect).collect();
    let present = |side: Side| side.is_present.then_some(side.rect);
    let mut areas: Vec<Area> = found
        .iter()
        .map(|area| Area {
            kind: area.kind,
            before: present(area.before),
            after: present(area.after),
            page: None,
            moved_by: (area.kind == Kind::Moved && area.after.is_present).then(|| area.moved_by()),
            before_text: area.texts[0].as_deref().map(|text| clip(text, LONGEST_TEXT)),
            after_text: area.texts[1].as_deref().map(|text| clip(text, LONGEST_TEXT)),
            what: area.name.what.clone(),
            before_color: area.name.colours.map(|(old, _)| hex(old)),
            after_color: area.name.colours.map(|(_, new)| hex(new)),
        })
        .collect();

    let (names, same_size) = ([before, after].map(|part| part.facts.name.clone()), before.region == after.region);
    let moved = areas.len() - boxes.len();
    let moves = if moved > 0 { format!(", and {moved} that only moved") } else { String::new() };
    let mut notes = vec![format!(
        "Measured from '{}' to '{}': {}{moves}.",
        names[0],
        names[1],
        plural(boxes.len(), "changed area")
    )];
    if !same_size {
        let (from, to) = (before.region.size(), after.region.size());
        let matched = if !is_shrunk {
            ""
        } else {
            ": the wider was shrunk to the other's width, so the finest changes may be missed"
        };
        notes.push(format!("Their sizes differ ({from} and {to}){matched}."));
    }
    notes.extend(
        (wanted.drawing.is_some() && boxes.len() > show::MOST_SHOWN)
            .then(|| format!("The first {} are drawn enlarged.", show::MOST_SHOWN)),
    );
    notes.extend(is_by_texts.then(|| BY_TEXTS.into()).or(lack));
    if wanted.text && !boxes.is_empty() && !is_by_texts {
        let count = boxes.len().min(MOST_READ);
        let read = call.in_time(add_text(call, &mut areas[..count], &found, before, after)).await;
        notes.extend(match read {
            Some(Ok(())) => (count < boxes.len()).then(|| format!("Only the first {count} areas were read.")),
            Some(Err(error)) => Some(format!("Their text was not read: {}", error.cause)),
            None => Some("There was no time to read all of their text.".into()),
        });
    }
    let [before, after] = names;
    let change = Change {
        before,
        after,
        page: None,
        identical: same_size && areas.is_empty(),
        changed_share: (changed_share * 1e6).ceil() / 1e6,
        same_size,
        areas: Areas(areas),
        box_count: boxes.len(),
        boxes,
    };
    Ok(Measured { change, notes, drawn })
}

/// A page that only one of the files has.
fn of_a_lone_page([before, after]: [String; 2], old: Option<Rect>, new: Option<Rect>) -> Measured {
    let area = Area {
        kind: if new.is_some() { Kind::Added } else { Kind::Removed },
        before: old,
        after: new,
        page: None,
        moved_by: None,
        before_text: None,
        after_text: None,
        what: Vec::new(),
        before_color: None,
        after_color: None,
    };
    let (areas, boxes) = (Areas(vec![area]), Vec::from_iter(new));
    let change = Change {
        before,
        after,
        page: None,
        identical: false,
        changed_share: 1.0,
        same_size: false,
        areas,
        box_count: boxes.len(),
        boxes,
    };
    Measured { change, notes: Vec::new(), drawn: None }
}

async fn in_source_pixels(call: &Call, before: &Part, after: &Part, wanted: &Wanted<'_>) -> Result<Found> {
    let ignored = wanted.ignored.iter().map(|&place| Region::resolve(Some(place), after.page.size, "ignore"));
    let ignored = Arc::new(ignored.collect::<Result<Vec<Rect>>>()?);
    let (is_lossy, may_pair, room) = (before.page.is_lossy() || after.page.is_lossy(), wanted.text, wanted.drawing);
    // Both are decoded and held whole, so the number of comparisons at once is bounded as that of readings is.
    let _turn = call.session.resources.comparisons.take(before.region.size().pixels()).await;
    let (earlier, later) = tokio::try_join!(pictures::decoded(before), pictures::decoded(after))?;
    let (memory, left_out) = (earlier.size().pixels().max(later.size().pixels()) * BYTES_PER_PIXEL, ignored.clone());
    let measure = move || {
        let pictures = Pictures::of([earlier, later], is_lossy, &left_out)?;
        let areas = pictures.by_pixels();
        let changed_share = changes::changed_share(&pictures.earlier, &pictures.later, &areas, pictures.noise);
        let is_redrawn = may_pair && changes::is_mostly_redrawn(&pictures.later, &areas);
        Ok((pictures, areas, changed_share, is_redrawn))
    };
    let (pictures, by_pixels, changed_share, is_redrawn) = call.session.resources.heavy(memory, measure).await?;

    let (readings, lack) = match if is_redrawn { call.in_time(read_whole(call, before, after)).await } else { None } {
        Some(Ok(readings)) => (Some(readings), None),
        Some(Err(_)) => (None, Some("Most of it is drawn anew. With a reader, its texts would be paired.".into())),
        None => (None, None),
    };
    let finish = move || {
        // Where no pair differs, the difference lies in what only the pixels show.
        let by_texts =
            readings.and_then(|readings| pictures.by_texts(&readings, &ignored)).filter(|areas| !areas.is_empty());
        let (is_by_texts, areas) = (by_texts.is_some(), by_texts.unwrap_or(by_pixels));
        let drawn =
            room.map(|room| show::side_by_side(&pictures.earlier, &pictures.later, &areas, room)).transpose()?;
        let areas = areas.into_iter().map(|area| pictures.in_source_pixels(area)).collect();
        Ok(Found { areas, changed_share, drawn, is_shrunk: pictures.noise == Noise::Resampling, is_by_texts, lack })
    };
    call.session.resources.heavy(memory, finish).await
}

async fn read_whole(call: &Call, before: &Part, after: &Part) -> Result<[Arc<Reading>; 2]> {
    let readers = ReaderChoice::default().find(call)?;
    let read = async |part: &Part| readers.read(&part.page, part.region, &part.facts.sha256).await;
    Ok(tokio::try_join!(read(before), read(after))?.into())
}

async fn add_text(call: &Call, areas: &mut [Area], found: &[changes::Area], before: &Part, after: &Part) -> Result<()> {
    let readers = ReaderChoice::default().find(call)?;
    for (area, found) in areas.iter_mut().zip(found) {
        let is_a_ground =
            area.what == [What::Color] && found.after.rect.size().pixels() * 10 > after.region.size().pixels();
        if !is_a_ground {
            (area.before_text, area.after_text) =
                tokio::try_join!(text_at(&readers, before, found.before), text_at(&readers, after, found.after))?;
            area.name_by_its_text();
        }
    }
    Ok(())
}

async fn text_at(readers: &Readers, part: &Part, side: Side) -> Result<Option<String>> {
    /// A reader needs some ground around the letters, and the words beside them help it.
    const MARGIN: (u32, u32) = (48, 10);
    if !side.is_present {
        return Ok(None);
    }
    let region = side.whole_words.padded(MARGIN.0, MARGIN.1, part.page.size);
    let read = readers.read(&part.page, region, &part.facts.sha256).await?;
    let is_touched = |word: &&crate::read::Word| {
        let shared = word.place.intersection(side.rect);
        shared.width() > 0 && shared.height() * 3 > word.place.height().min(side.rect.height())
    };
    let text = g6_page::joined(read.words.iter().filter(is_touched));
    Ok((!text.is_empty()).then(|| clip(&text, LONGEST_TEXT)))
}

impl Area {
    /// The pixels alone only suggest whether a changed shape is text.
    fn name_by_its_text(&mut self) {
        let longest =
            [&self.before_text, &self.after_text].into_iter().flatten().map(|text| text.chars().count()).max();
        let is_same = self.before_text == self.after_text;
        for what in &mut self.what {
            *what = match (*what, longest) {
                (What::Text, None) => What::Picture,
                (What::Text, Some(_)) if is_same => What::Size,
                // A reader takes an icon for one letter.
                (What::Picture, Some(2..)) if !is_same => What::Text,
                (other, _) => other,
            };
        }
        // Letters in only one of two like shapes are the reader's fancy.
        let has_text_in_both = self.before_text.is_some() && self.after_text.is_some();
        if self.what == [What::Color] && has_text_in_both && longest.is_some_and(|letters| letters > 1) && !is_same {
            self.what.insert(0, What::Text);
        }
    }
}

impl Cut for Areas {
    fn bytes(&self) -> usize {
        json_len(self)
    }

    fn cut_to(&mut self, bytes: usize) {
        let pixels = |area: &Area| area.after.or(area.before).map_or(0, |rect| rect.size().pixels());
        cut_by_rank(&mut self.0, bytes, |area| (area.kind == Kind::Moved, std::cmp::Reverse(pixels(area))));
    }
}

impl Change {
    fn put_on(&mut self, page: Option<u32>) {
        self.page = page;
        self.areas.0.iter_mut().for_each(|area| area.page = page);
    }

    pub fn parts(&mut self) -> [reply::Part<'_>; 2] {
        [reply::Part::new("areas", &mut self.areas), reply::Part::new("boxes", &mut self.boxes)]
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.areas.0.iter().flat_map(|area| [&area.before_text, &area.after_text]).filter_map(Option::as_deref)
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |area: &Area| {
            let place = area.after.or(area.before).map(<[u32; 4]>::from).unwrap_or_default();
            let texts: Vec<String> =
                [&area.before_text, &area.after_text].into_iter().flatten().map(|text| format!("'{text}'")).collect();
            let colours: Vec<&str> =
                [&area.before_color, &area.after_color].into_iter().filter_map(Option::as_deref).collect();
            let what: String = area.what.iter().map(|what| format!(" {what:?}")).collect();
            let by = area.moved_by.map(|by| format!(" by {by:?}")).unwrap_or_default();
            format!(
                "  {}{by} at {place:?} {} {}",
                format!("{:?}{what}", area.kind).to_lowercase(),
                texts.join(" -> "),
                colours.join(" -> ")
            )
            .trim_end()
            .to_owned()
        };
        let page = self.page.map(|page| format!(", page {page}")).unwrap_or_default();
        let heading = format!(
            "{} -> {}{page}: {}",
            self.before,
            self.after,
            if self.identical { "identical" } else { "different" }
        );
        std::iter::once(heading).chain(self.areas.0.iter().map(line)).collect()
    }
}
