use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edit, Made, to_show};
use crate::document::{Limits, Want};
use crate::error::{Code, Result};
use crate::ops::reading::{ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Permission, Region, plural};
use crate::picture::{Format, Picture, Rect, Size, View, draw};
use crate::read::{Readers, Reading, Word};
use crate::reply::{Done, Output, Part};
use crate::secrets::{self, Kind};
use crate::work;

/// The result is read again until that finds nothing, this often at most.
const MOST_PROOFS: usize = 3;

#[derive(Deserialize, JsonSchema)]
pub struct Redact {
    #[serde(flatten)]
    edit: Edit,
    /// Places to hide, each [left, top, right, bottom].
    #[schemars(length(max = 1000))]
    boxes: Option<Vec<Region>>,
    /// Strings to hide wherever they stand, despite small reading errors.
    #[schemars(length(max = 200), inner(length(max = 1000)))]
    text: Option<Vec<String>>,
    /// Any of secret, email, card, iban and phone. With none of `boxes`, `text` and `kinds`, all of them.
    kinds: Option<Vec<Kind>>,
    /// Also return the written picture.
    show: Option<bool>,
    #[serde(flatten)]
    readers: ReaderChoice,
}

#[derive(Serialize, JsonSchema)]
pub struct Redacted {
    #[serde(flatten)]
    pub made: Made,
    /// Each place that was filled, with its `kind` (also `box` or `text`) and its `box`.
    hidden: Vec<Hidden>,
    /// The indices in `text` of the strings that were not found.
    not_found: Vec<usize>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Hidden {
    kind: &'static str,
    r#box: Rect,
}

impl Output for Redacted {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("hidden", &mut self.hidden)]
    }

    fn lines(&self) -> Vec<String> {
        self.hidden.iter().map(|hidden| format!("{}\t{:?}", hidden.kind, <[u32; 4]>::from(hidden.r#box))).collect()
    }
}

#[derive(Clone)]
struct Search {
    text: Vec<String>,
    kinds: Vec<Kind>,
    page: Size,
    /// The first reading. Once a password is filled, the harmless word after it follows "password is".
    judged: Option<Arc<Reading>>,
}

#[derive(Default)]
struct Findings {
    hidden: Vec<Hidden>,
    not_found: Vec<usize>,
}

impl Op for Redact {
    type Output = Redacted;

    const NAME: &'static str = "redact";
    const SUMMARY: &'static str = "Writes a copy with keys, emails, cards, accounts, phone numbers, given strings or \
                                   boxes filled solid, and reads it again to see that they are gone.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/invoice.pdf", "kinds": ["iban", "email"], "show": true}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        if self.boxes.iter().flatten().next().is_none() && !self.searches() && !self.names_nothing() {
            return Err(Code::Input.error("There is nothing to hide.", "Give `kinds`, `text` or `boxes`."));
        }
        self.edit.saving.check().and(self.readers.check())
    }

    async fn run(mut self, call: &Call) -> Result<Done<Redacted>> {
        if self.names_nothing() {
            self.kinds = Some(Kind::ALL.into());
        }
        let readers = self.searches().then(|| self.readers.find(call)).transpose()?;
        let opened = call.open(self.edit.picture, Limits::READ).await?;
        let (facts, size) = (opened.facts().await, opened.page.size);
        let given = |region| Region::resolve(Some(region), size, "boxes").map(|r#box| Hidden { kind: "box", r#box });
        let mut hidden = self.boxes.into_iter().flatten().map(given).collect::<Result<Vec<_>>>()?;
        let mut search = Search {
            judged: None,
            text: self.text.unwrap_or_default(),
            kinds: self.kinds.unwrap_or_default(),
            page: size,
        };

        let (mut not_found, mut notes) = (Vec::new(), Vec::new());
        let mut picture = opened.page.decode(Want::Still(View::unscaled(size.rect())), Ok).await?;
        if let Some(readers) = &readers {
            // Of an animation, only the first frame is written, so only that is read.
            let reading = match facts.frames {
                1 => readers.read(&opened.page, size.rect(), &facts.sha256).await?,
                _ => readers.read_drawn(picture.clone()).await?.into(),
            };
            if reading.words.is_empty() && !reading.unread.is_empty() {
                readers.require_one_for_pixels()?;
            }
            notes.extend(unsearched(&reading.unread));
            let findings = search.through(reading.clone()).await?;
            (not_found, search.judged) = (findings.not_found, Some(reading));
            hidden.extend(findings.hidden);
            let proof;
            (picture, proof) = proven(readers, &search, picture, &mut hidden, &mut not_found).await?;
            notes.extend([proof.into(), "A search can miss: look at the result before it is shared.".into()]);
        }

        let (encode, bounds, places) = (self.edit.saving.encoder(Format::Png), call.bounds(), hidden.clone());
        let finish = move || {
            let picture = filled(picture, &places);
            Ok((to_show(&picture, self.show, bounds)?, encode(picture)?))
        };
        let (shown, encoded) = call.session.resources.heavy(size.pixels() * 8, finish).await?;
        let Done { outcome, output } = self.edit.saving.write(call, &facts, encoded).await?;
        let outcome = outcome
            .noting([format!("Filled {}.", plural(hidden.len(), "place"))])
            .noting((!not_found.is_empty()).then_some("Some of `text` was not found: see `not_found`."))
            .noting(notes);
        call.attach(outcome.with(Redacted { made: output, hidden, not_found }), shown).await
    }
}

impl Redact {
    fn names_nothing(&self) -> bool {
        self.boxes.is_none() && self.text.is_none() && self.kinds.is_none()
    }

    fn searches(&self) -> bool {
        self.text.iter().flatten().next().is_some() || self.kinds.iter().flatten().next().is_some()
    }
}

fn unsearched(unread: &[Rect]) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let places: Vec<String> =
        unread.iter().take(MOST_NAMED).map(|&place| format!("{:?}", <[u32; 4]>::from(place))).collect();
    let (count, places) = (plural(unread.len(), "place"), places.join(", "));
    (!unread.is_empty())
        .then(|| format!("What looks like text could not be read, and so was not searched, in {count}: {places}."))
}

/// Reads the filled picture, and adds whatever is still found. Also returns what the card should say of that.
async fn proven(
    readers: &Readers,
    search: &Search,
    mut picture: Picture,
    hidden: &mut Vec<Hidden>,
    not_found: &mut Vec<usize>,
) -> Result<(Picture, &'static str)> {
    if readers.require_one_for_pixels().is_err() {
        return Ok((picture, "The result was not read again, since no reader for pixels is installed."));
    }
    for _ in 0..MOST_PROOFS {
        let places = hidden.clone();
        picture = work::blocking(move || Ok(filled(picture, &places))).await?;
        let reading = readers.read_drawn(picture.clone()).await?;
        let left = search.through(reading.into()).await?;
        not_found.retain(|index| left.not_found.contains(index));
        if left.hidden.is_empty() {
            return Ok((picture, "The result was read again, and nothing more was found."));
        }
        hidden.extend(left.hidden);
    }
    Ok((picture, "Reading the result again did not show that all is hidden."))
}

fn filled(picture: Picture, places: &[Hidden]) -> Picture {
    let (notes, mut canvas) = (picture.notes().to_vec(), picture.into_raster().into_rgb());
    places.iter().for_each(|place| draw::fill(&mut canvas, place.r#box, draw::BLACK, u8::MAX));
    Picture::drawn(canvas).noting(notes)
}

impl Search {
    async fn through(&self, reading: Arc<Reading>) -> Result<Findings> {
        let search = self.clone();
        work::blocking(move || Ok(search.findings(&reading))).await
    }

    /// Whether the first reading had the same words there.
    fn was_judged(&self, place: Rect, reading: &Reading) -> bool {
        let text_in = |reading: &Reading| -> String {
            let is_here =
                |word: &&Word| word.place.intersection(place).size().pixels() * 3 > word.place.size().pixels();
            reading.words.iter().filter(is_here).map(|word| word.text.as_str()).collect()
        };
        self.judged.as_deref().map(text_in).is_some_and(|first| !first.is_empty() && first == text_in(reading))
    }

    fn findings(&self, reading: &Reading) -> Findings {
        let mut findings = Findings::default();
        let mut add = |kind: &'static str, places: Vec<Rect>| {
            for place in places {
                let r#box = secrets::with_margin(place, reading, self.page);
                if !findings.hidden.iter().any(|known| known.kind == kind && known.r#box.union(r#box) == known.r#box) {
                    findings.hidden.push(Hidden { kind, r#box });
                }
            }
        };
        for &kind in &self.kinds {
            let mut places = secrets::of_kind(reading, kind);
            places.retain(|&place| kind != Kind::Secret || !self.was_judged(place, reading));
            add(kind.name(), places);
        }
        let mut not_found = Vec::new();
        for (index, sought) in self.text.iter().enumerate() {
            let places = secrets::of_text(reading, sought);
            not_found.extend(places.is_empty().then_some(index));
            add("text", places);
        }
        Findings { not_found, ..findings }
    }
}
