use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::find_in_time::{self, Sought, Span};
use super::passages::{self, Passage};
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::folder::{self, Entry, Folder, Skipped};
use crate::ops::reading::{Job, ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, Region, pages, plural, require_words};
use crate::picture::sheet::MOST_CELLS;
use crate::read::Readers;
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::{MaybeSource, Source};
use crate::text::quote;
use crate::work;

pub const MAY_BE_MISSED: &str = "OCR can miss or misread text, so no match does not show that it is absent.";
const ONLY_BY_WORDS: &str =
    "Passages are found by their words. If none answers, ask again as the document would put it.";

#[derive(Deserialize, JsonSchema)]
pub struct FindText {
    #[serde(flatten)]
    picture: MaybeSource,
    /// Instead of one file: search this folder and its subfolders.
    folder: Option<String>,
    /// With folder: the previous reply's `next_offset`.
    offset: Option<usize>,
    /// Such as "2", "1-3,7" or "5-". All by default.
    pages: Option<Pages>,
    /// Look only at [left, top, right, bottom], in source pixels.
    region: Option<Region>,
    /// A phrase, or an amount or date in any spelling.
    #[schemars(length(max = 1000))]
    text: Option<String>,
    /// Instead of text: gives the passages that bear on this question.
    #[schemars(length(max = 1000))]
    question: Option<String>,
    #[serde(flatten)]
    span: Span,
    #[serde(flatten)]
    readers: ReaderChoice,
}

#[derive(Serialize, JsonSchema)]
pub struct Match {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(flatten)]
    pub place: g6_judge::Match,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
    /// Its file's number in the folder.
    #[serde(skip)]
    pub offset: usize,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Found {
    /// Each with its `text`, the `line` around it, its `page`, `box` and `confidence`. In a folder it has its `file`,
    /// and in a recording the `seconds` at which it appears and `until` when it stays. For a `question` they are up to
    /// eight passages, the best first.
    pub matches: Vec<Match>,
    /// How many there were before any cut.
    pub match_count: usize,
    /// The pages that there was no time or room for, to pass as `pages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_pages: Option<String>,
    /// With `folder`: the files that could not be read, or not whole, each with its `file` and the `cause`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Vec<Skipped>>,
    /// With `folder`: where to go on, to pass as `offset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// In a recording: where to go on, to pass as `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_start: Option<f64>,
    /// Those of one file that were asked for.
    #[serde(skip)]
    pub pages: Vec<u32>,
}

impl From<g6_judge::Match> for Match {
    fn from(place: g6_judge::Match) -> Self {
        Self { file: None, place, seconds: None, until: None, offset: 0 }
    }
}

impl Output for Found {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let skipped = self.skipped.as_mut().map(|skipped| Part::new("skipped", skipped));
        [Part::new("matches", &mut self.matches)].into_iter().chain(skipped).collect()
    }

    /// The last file or page that is listed may have lost matches, so it is searched again.
    fn after_cut(&mut self) -> Option<String> {
        let is_a_folder = self.skipped.is_some();
        if self.matches.len() == self.match_count || (!is_a_folder && self.pages.is_empty()) {
            return None;
        }
        let place = |found: &Match| if is_a_folder { found.offset } else { found.place.page as usize };
        let (first, last) = (place(self.matches.first()?), place(self.matches.last()?));
        self.matches.retain(|found| place(found) < last || first == last);
        let next = last.max(first + 1);
        let more = if first == last {
            " The listed one has more matches than fit: search it by itself, or by `region`."
        } else {
            ""
        };
        if is_a_folder {
            self.next_offset = Some(next);
            return Some(format!("{GO_ON}{more}"));
        }
        self.next_pages = pages::notation(&self.pages[self.pages.partition_point(|&page| (page as usize) < next)..]);
        Some(format!("Not all matches are listed: pass `next_pages` as `pages` to go on.{more}"))
    }

    fn lines(&self) -> Vec<String> {
        let line = |found: &Match| {
            let file = found.file.as_ref().map(|file| format!("{file}: ")).unwrap_or_default();
            match found.seconds.zip(found.until) {
                Some((seconds, until)) => format!("{file}{seconds} to {until} s: {}", found.place.line),
                None => format!("{file}page {}: {}", found.place.page, found.place.line),
            }
        };
        self.matches.iter().map(line).collect()
    }
}

/// One file of a folder.
struct Searched {
    /// What was not read of it.
    gap: Option<String>,
    matches: Vec<g6_judge::Match>,
    /// For a question. They are ranked with those of the other files.
    passages: Vec<Passage>,
}

const SOME_FRAMES: &str =
    "It is an animation, of which only some frames were searched. Search one frame of it with `at`.";
const GO_ON: &str = "Not all files were searched: pass `next_offset` as `offset` to go on.";

impl Op for FindText {
    type Output = Found;

    const NAME: &'static str = "find_text";
    const SUMMARY: &'static str =
        "Finds a phrase, amount or date, or the passages that answer a question, in a file or a folder.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "text": "total"}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        match [&self.text, &self.question].map(|own| own.as_deref().filter(|own| !own.is_empty())) {
            [Some(text), None] => require_words("text", text),
            [None, Some(question)] => require_words("question", question),
            [None, None] if self.text.is_some() => require_words("text", ""),
            _ => Err(Code::InputValidation.error("find_text takes `text` or `question`.", "Give exactly one of them.")),
        }
        .and(self.readers.check())
    }

    async fn run(mut self, call: &Call) -> Result<Done<Found>> {
        let readers = self.readers.find(call)?.blaming_tesseract();
        // The words in a small picture make no passage.
        let readers = if self.question().is_some() { readers.without_illustrations() } else { readers };
        match (self.picture.source.take(), self.folder.take().filter(|folder| !folder.is_empty())) {
            (Some(picture), None) => match picture.recording_format(&call.places()).await? {
                Some(_) if picture.selection.at.is_none() && self.question().is_some() => Err(Code::Input
                    .error("A recording has no passages for a `question`.", "Give `text`, or one moment as `at`.")),
                Some(format) if picture.selection.at.is_none() => {
                    let sought = Sought { text: self.sought(), span: self.span, region: self.region };
                    find_in_time::search(call, &readers, picture, format, sought).await
                }
                _ => self.in_file(call, &readers, picture).await,
            },
            (None, Some(folder)) => self.in_folder(call, &readers, Folder::list(call, folder).await?).await,
            _ => Err(Code::InputValidation.error(
                "find_text takes one picture, or a `folder`.",
                "Give exactly one of `image`, `image_base64`, `file_path` and `folder`.",
            )),
        }
    }
}

impl FindText {
    fn question(&self) -> Option<&str> {
        self.question.as_deref().filter(|question| !question.is_empty())
    }

    fn sought(&self) -> &str {
        self.question().or(self.text.as_deref()).unwrap_or_default()
    }

    fn advice(&self) -> &'static str {
        if self.question().is_some() { ONLY_BY_WORDS } else { MAY_BE_MISSED }
    }

    async fn in_file(self, call: &Call, readers: &Readers, mut picture: Source) -> Result<Done<Found>> {
        let pages = Pages::chosen(self.pages.clone(), &mut picture, Some(Pages::all()))?;
        let opened = call.open(picture, Limits::READ).await?;
        let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
        let job = Job { readers, opened, facts: &facts, pages: pages.clone(), region: self.region };
        let read = job.read_in_time(call).await?;
        let readers = readers.clone();
        work::blocking(move || {
            let matches: Vec<Match> = match self.question() {
                Some(question) => passages::ranked(passages::of(&read.readings, 0), question)
                    .into_iter()
                    .map(|own| own.place.into())
                    .collect(),
                None => g6_judge::find(&read.readings, self.sought()).into_iter().map(Match::from).collect(),
            };
            let summary = format!(
                "{} found {} in {}.",
                read.reader_names(),
                quote(self.sought()),
                plural(matches.len(), "place")
            );
            let outcome = Outcome::new(Code::OcrOnly, summary, self.advice())
                .claimed_by(read.reader_names(), None)
                .noting(read.page_notes(&facts))
                .noting((facts.frames as usize > MOST_CELLS).then_some(SOME_FRAMES));
            let found =
                Found { match_count: matches.len(), matches, next_pages: read.next_pages(), pages, ..Found::default() };
            Ok(read.noted_in(outcome, &readers).about_pages_of(&facts).with(found))
        })
        .await
    }

    async fn in_folder(&self, call: &Call, readers: &Readers, folder: Folder) -> Result<Done<Found>> {
        let (first, total, note) = (self.offset.unwrap_or(0), folder.documents.len(), folder.note());
        let (mut found, mut skipped) = (Found::default(), if first == 0 { folder.skipped } else { Vec::new() });
        let (names, mut candidates): (Vec<String>, _) =
            (folder.documents.iter().map(|entry| entry.name.clone()).collect(), Vec::new());
        let search =
            |(at, entry): (usize, Entry)| async move { (at, self.in_entry(call, readers, &entry, at).await, entry) };
        let mut searches =
            stream::iter(folder.documents.into_iter().enumerate().skip(first)).map(search).buffered(folder::AT_ONCE);
        while let Some((at, outcome, entry)) = searches.next().await {
            call.progress.report(at + 1, total, "files");
            match outcome {
                Err(error) if error.code == Code::Deadline => found.next_offset = Some(at),
                Ok(Searched { gap, matches, passages }) => {
                    candidates.extend(passages);
                    let in_file =
                        |place: g6_judge::Match| Match { file: Some(entry.name.clone()), offset: at, ..place.into() };
                    found.matches.extend(matches.into_iter().map(in_file));
                    skipped.extend(gap.map(|cause| Skipped { file: entry.name.clone(), cause }));
                }
                Err(error) => skipped.push(Skipped { file: entry.name, cause: error.cause }),
            }
            if at + 1 < total && call.time_to_stop().is_some_and(|stop| stop <= tokio::time::Instant::now()) {
                found.next_offset.get_or_insert(at + 1);
            }
            if found.next_offset.is_some() {
                break;
            }
        }
        if let Some(question) = self.question().map(String::from) {
            let best = work::blocking(move || Ok(passages::ranked(candidates, &question))).await?;
            found.matches =
                best.into_iter().map(|own| Match { file: Some(names[own.file].clone()), ..own.place.into() }).collect();
        }
        let searched = found.next_offset.unwrap_or(total).saturating_sub(first);
        let summary = format!(
            "Found {} in {}, searching {}.",
            quote(self.sought()),
            plural(found.matches.len(), "place"),
            plural(searched, "file")
        );
        let outcome =
            Outcome::new(Code::OcrOnly, summary, self.advice())
                .noting((!skipped.is_empty()).then(|| {
                    format!("`skipped` names {} that could not be read whole.", plural(skipped.len(), "file"))
                }))
                .noting(note)
                .noting(found.next_offset.map(|_| GO_ON))
                .screening(
                    found
                        .matches
                        .iter()
                        .map(|found| format!("{}\n{}", found.place.line, found.place.text))
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
        Ok(outcome.with(Found { match_count: found.matches.len(), skipped: Some(skipped), ..found }))
    }

    async fn in_entry(&self, call: &Call, readers: &Readers, entry: &Entry, number: usize) -> Result<Searched> {
        let (mut picture, password) = (entry.source(), &self.picture.password);
        picture.selection.password = password.clone().map(Into::into);
        let pages = Pages::chosen(self.pages.clone(), &mut picture, Some(Pages::all()))?;
        let (readers, region, text, is_a_question) =
            (readers.clone(), self.region, self.sought().to_owned(), self.question().is_some());
        let key =
            format!("{entry:?} {number} {pages:?} {region:?} {} {password:?} {is_a_question} {text}", readers.settings);
        let search = async move |call: Call| {
            let opened = call.open(picture, Limits::READ).await?;
            let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
            let read = Job { readers: &readers, opened, facts: &facts, pages, region }.read_in_time(&call).await?;
            let gap = read.gap().or_else(|| (facts.frames as usize > MOST_CELLS).then(|| SOME_FRAMES.into()));
            work::blocking(move || {
                Ok(match is_a_question {
                    true => Searched { passages: passages::of(&read.readings, number), matches: Vec::new(), gap },
                    false => Searched { matches: g6_judge::find(&read.readings, &text), passages: Vec::new(), gap },
                })
            })
            .await
        };
        call.outlasting(&key, search).await
    }
}
