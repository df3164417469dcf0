use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SHORT_ANSWER_TOKENS;
use super::measure::steps::{Steps, Versions};
use super::measure::{Change, Wanted};
use super::said::{Hearing, Said};
use super::subject::{MODEL_BUDGET, whole_for_model};
use super::witness::Checking;
use crate::document::Limits;
use crate::error::{Code, Error, Result};
use crate::model::family::Family;
use crate::model::{Answer, Model, Question, phrases, prompts};
use crate::ops::reading::START_TESSERACT;
use crate::ops::{Call, Op, Pages, Permission, Region, plural};
use crate::picture::sheet::Sheet;
use crate::picture::{Picture, Prepared, Size};
use crate::reply::{Done, Outcome, Output, Part, Risk};
use crate::source::{Facts, Opened, Selection, Source};

use crate::work;

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    /// Two or three names or paths, earliest first. By default, the loaded pictures.
    #[schemars(length(min = 2, max = 3))]
    images: Option<Vec<String>>,
    /// Also return a picture of each change, before beside after.
    draw: Option<bool>,
    /// Compare only [left, top, right, bottom].
    region: Option<Region>,
    /// Boxes to leave out, such as a clock.
    #[schemars(length(max = 1000))]
    ignore: Option<Vec<Region>>,
    /// One page of each PDF or TIFF. All by default.
    page: Option<u32>,
    /// Or some, such as "5-".
    pages: Option<Pages>,
    /// The second of each animation or recording.
    #[schemars(range(min = 0))]
    at: Option<f64>,
    /// Opens locked PDFs.
    password: Option<String>,
    /// false leaves out the text of each area, which is quicker.
    with_text: Option<bool>,
    /// Ask no model.
    measure_only: Option<bool>,
    /// What to ask the model about them.
    #[schemars(length(max = 20000))]
    question: Option<String>,
    /// The answer's limit: 1024 by default.
    #[schemars(range(min = 64, max = 8192))]
    max_tokens: Option<u32>,
    #[serde(flatten)]
    checking: Checking,
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    /// One for each consecutive pair, or for each `page` of it that differs, with `identical`, `changed_share`, `same_size`, `areas` and `boxes`.
    /// Each area has its `kind`, its
    /// box `before` and `after` or null, and where it holds text `before_text` and `after_text`.
    /// A changed area says `what` changed: `text`, `color`, `size`, `picture`, `weight` or `ground`, with `before_color` and `after_color`.
    /// A moved one has `moved_by`, across and down.
    /// `boxes` are the places
    /// in the later picture that did more than move.
    changes: Vec<Change>,
    /// What each picture is.
    pictures: Vec<Facts>,
    #[serde(flatten)]
    said: Option<Said>,
}

impl Compared {
    pub fn has_changes(&self) -> bool {
        self.changes.iter().any(|change| !change.identical)
    }
}

impl Output for Compared {
    fn parts(&mut self) -> Vec<Part<'_>> {
        self.changes.iter_mut().flat_map(Change::parts).chain(self.said.iter_mut().flat_map(Said::parts)).collect()
    }

    fn lines(&self) -> Vec<String> {
        self.changes.iter().flat_map(Change::lines).chain(self.said.iter().flat_map(Said::lines)).collect()
    }
}

impl Op for Compare {
    type Output = Compared;

    const NAME: &'static str = "compare";
    const SUMMARY: &'static str =
        "Finds what was changed, added, removed or only moved between screenshots, with the text before and after.";
    const EXAMPLE: &'static str = r#"{"images": ["media/scene.png", "media/scene-later.png"], "draw": true}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.checking.readers.check()
    }

    async fn run(self, call: &Call) -> Result<Done<Compared>> {
        // Nothing if none is wanted. Whatever goes wrong with the model, the measurements are returned.
        let model = match self.measure_only {
            Some(true) => None,
            _ => Some(call.in_time(call.model()).await.unwrap_or_else(|| Err(too_late()))),
        };
        let selection = Selection { page: self.page, password: self.password.clone().map(Into::into), at: self.at };
        let opened = open_all(call, self.images.clone(), &selection).await?;
        let versions = Versions { files: &opened, pages: self.pages_of(&opened)?, region: self.region };
        let wanted = Wanted {
            drawing: (self.draw == Some(true)).then(|| call.bounds()),
            text: self.with_text != Some(false),
            ignored: self.ignore.as_deref().unwrap_or_default(),
        };
        let Steps { changes, mut notes, drawn } = versions.measured(call, wanted).await?;
        // The model is shown the first page that differs, if all the files have it.
        let has_it = |page: &u32| opened.iter().all(|file| *page <= file.document().pages);
        let (shown_page, mut parts) = (changes.iter().filter_map(|change| change.page).find(has_it), Vec::new());
        for file in &opened {
            parts.extend(versions.part(file, shown_page).await?);
        }
        let is_one_of_several = versions.pages.is_none() && parts.iter().any(|part| part.facts.pages > 1);
        notes.extend(
            parts
                .iter()
                .any(|part| part.facts.frames > 1)
                .then(|| "Of an animation, only the first frame was measured.".into()),
        );
        notes.extend(
            is_one_of_several.then(|| "Of a file with several pages, one was compared: `page` picks it.".into()),
        );
        let (mut pictures, mut pixels) = (Vec::new(), Vec::new());
        if let Some(Ok(model)) = &model {
            for part in &parts {
                let (prepared, picture) = whole_for_model(&part.page, part.region, Family::of(&model.config)).await?;
                pictures.push(prepared);
                pixels.push(picture);
            }
        }
        let facts: Vec<Facts> = parts.into_iter().map(|part| part.facts).collect();

        let answered = match model {
            Some(Ok(model)) => {
                let shown = Shown {
                    opened,
                    page: shown_page,
                    pictures,
                    pixels,
                    are_identical: changes.iter().all(|change| change.identical),
                };
                Some(self.ask_and_check(call, &model, shown).await)
            }
            Some(Err(error)) => Some(Err(error)),
            None => None,
        };
        let measured = Outcome::new(
            Code::Measured,
            "The pictures were measured.",
            "Look at a change with `draw`, or with load_image and its box as the region.",
        );
        let (outcome, said) = match answered {
            Some(Ok(done)) => (done.outcome, Some(done.output)),
            Some(Err(error)) if super::means_no_sight(&error) => {
                (measured.noting([format!("No model was asked: {}", error.cause)]), None)
            }
            Some(Err(error)) => (measured.noting([format!("The model gave no answer: {error}")]), None),
            None => (measured, None),
        };
        let outcome = facts
            .iter()
            .fold(outcome, Outcome::decoded)
            .noting(notes)
            .screening(changes.iter().flat_map(Change::texts).collect::<Vec<_>>().join("\n"));
        call.attach(outcome.with(Compared { changes, pictures: facts, said }), drawn).await
    }
}

/// The pictures that the model is asked about.
struct Shown {
    opened: Vec<Opened>,
    /// Nothing for the one at which each is open.
    page: Option<u32>,
    pictures: Vec<Prepared>,
    pixels: Vec<Picture>,
    are_identical: bool,
}

impl Compare {
    /// Nothing unless whole files of pages are meant, and one has several.
    fn pages_of(&self, files: &[Opened]) -> Result<Option<Vec<u32>>> {
        let Some(longest) = files.iter().map(Opened::document).max_by_key(|document| document.pages) else {
            return Ok(None);
        };
        let is_whole = |file: &Opened| file.page.number == 1 && file.document().format.has_pages();
        match self.pages.as_ref().filter(|pages| !pages.is_empty()) {
            Some(pages) => pages.of(longest).map(Some),
            None if self.page.is_none() && longest.pages > 1 && files.iter().all(is_whole) => {
                Pages::all().of(longest).map(Some)
            }
            None => Ok(None),
        }
    }

    async fn ask_and_check(&self, call: &Call, model: &Model, shown: Shown) -> Result<Done<Said>> {
        let witness = self.checking.witness(call)?;
        let read = |opened: Opened| {
            let pages = vec![shown.page.unwrap_or(opened.page.number)];
            witness.read(call, opened, pages, self.region)
        };
        let asked = async {
            call.in_time(self.ask(model, &shown.pictures, shown.pixels)).await.unwrap_or_else(|| Err(too_late()))
        };
        let ((answer, note), testimonies) =
            tokio::try_join!(asked, futures_util::future::try_join_all(shown.opened.into_iter().map(read)))?;

        // The model sees what `ignore` leaves out.
        let may_differ = !shown.are_identical || self.ignore.as_ref().is_some_and(|boxes| !boxes.is_empty());
        let is_invented =
            witness.is_wanted() && !may_differ && phrases::reports_a_change(&answer.text, self.question.is_none());
        let question = self.question.as_deref().unwrap_or_default();
        let Done { mut outcome, output } =
            Hearing { model, question, witness: &witness, testimonies }.of(answer).await?;
        outcome.notes.dedup();
        if is_invented {
            outcome = outcome.warning(
                Risk::MisreadImage,
                "The model reports a change, but the pictures are identical.",
                "Go by `changes`, which is measured.",
            );
        }
        Ok(outcome.noting(note).noting(shown.page.map(|page| format!("The model saw only page {page}."))).with(output))
    }

    /// With a note if the pictures had to be joined.
    async fn ask(
        &self,
        model: &Model,
        pictures: &[Prepared],
        pixels: Vec<Picture>,
    ) -> Result<(Answer, Option<&'static str>)> {
        let task = prompts::compare(pictures.len(), self.question.as_deref().unwrap_or(prompts::COMPARE));
        let (prompt, max_tokens) = (prompts::framed(&task, false), self.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS));
        let question = Question { pictures, prompt: &prompt, max_tokens, schema: None };
        if let Some(answer) = model.ask_about_several(question).await? {
            return Ok((answer, None));
        }
        let family = Family::of(&model.config);
        let sheet = [work::blocking(move || joined(&pixels, family)).await?];
        let prompt = format!("The pictures are joined in one, each under its number. {prompt}");
        let answer = model.ask(Question { pictures: &sheet, prompt: &prompt, ..question }).await?;
        Ok((answer, Some("The model's server takes one picture at a time, so it got them joined, and smaller.")))
    }
}

fn joined(pictures: &[Picture], family: Family) -> Result<Prepared> {
    let shape = pictures.first().ok_or_else(|| Error::internal("there is no picture to join"))?.size();
    let mut sheet = Sheet::new(pictures.len(), shape, family.fit(Size::new(1920, 1920)));
    for (number, picture) in (1..).zip(pictures) {
        sheet.add(&picture.raster().resized(picture.size().fitted(sheet.cell))?, number, None, &number.to_string());
    }
    let sheet = sheet.finish(shape, shape.rect())?;
    let size = family.size_for(sheet.size());
    sheet.resized(size)?.prepare(MODEL_BUDGET)
}

fn too_late() -> Error {
    Code::Deadline.error("It did not answer before the deadline.", "Ask again, or use a quicker model.")
}

async fn open_all(call: &Call, names: Option<Vec<String>>, selection: &Selection) -> Result<Vec<Opened>> {
    let loaded = call.session.loaded.entries();
    let Some(names) = names else {
        if loaded.len() < 2 {
            return Err(Code::Input.error(
                format!(
                    "There is nothing to compare: `images` is absent, and only {} loaded.",
                    plural(loaded.len(), "picture")
                ),
                "Give `images` two or three names or paths, or load the pictures first.",
            ));
        }
        return call.open_all(loaded.iter().map(|entry| entry.source()).collect(), Limits::ASK.and_read()).await;
    };
    // A file that was loaded twice is listed as "a.png" and "a.png (2)". Beside the second, the first means the earlier
    // version, not the file as it is now.
    let is_later_version = |name: &str, of: &str| name.strip_prefix(of).is_some_and(|rest| rest.starts_with(" ("));
    let is_loaded = |name: &str| loaded.iter().any(|entry| entry.name == name);
    let mut sources = Vec::new();
    for name in &names {
        let file = Source { selection: selection.clone(), ..Source::from_path(name.clone()) };
        let means_a_version = names.iter().any(|other| is_later_version(other, name) && is_loaded(other));
        let is_no_file =
            file.measure(&call.places(), Limits::ASK.and_read()).await.is_err_and(|error| error.code == Code::Input);
        let entry = loaded.iter().find(|entry| entry.name == *name && (means_a_version || is_no_file));
        sources.push(entry.map_or(file, |entry| entry.source()));
    }
    call.open_all(sources, Limits::ASK.and_read()).await
}
