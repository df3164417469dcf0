//! What every op that reads without a model shares: the choice of reader, the pages, and what the card says of them.

use std::collections::VecDeque;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Grant, Region, charts, pages, plural};
use crate::error::{Code, Error, Result};
use crate::picture::Rect;
use crate::read::{self, Choice, ReadBy, Readers, Reading, Wanted};
use crate::reply::Outcome;
use crate::source::{Facts, Opened};
use crate::work;
use g6_judge::{Cancelled, Case};
use g6_layout::Furniture;

const PAGES_AT_ONCE: usize = 3;
/// The pages at a document's start that show how it sets its headings.
const OPENING_PAGES: u32 = 2;
/// How long a page is read on after its call's deadline. A reader that hangs is not waited for without end.
const LONGEST_OVERTIME: std::time::Duration = std::time::Duration::from_secs(300);

pub const START_TESSERACT: Grant = Grant {
    entry: "ctx_vision.extract_text",
    because: "may start Tesseract",
    instead: "read_text and check_reading need no permission for a PDF's text, or once `g6-vision setup reader` has \
              run.",
};

#[derive(Default, Deserialize, JsonSchema)]
pub struct ReaderChoice {
    /// auto by default: a PDF's own text, else the best reader installed.
    reader: Option<Choice>,
    /// Tesseract's codes, such as rus or deu+eng.
    language: Option<String>,
}

impl ReaderChoice {
    fn language(&self) -> Option<&str> {
        self.language.as_deref().filter(|language| !language.trim().is_empty())
    }

    pub fn check(&self) -> Result<()> {
        self.language().map_or(Ok(()), read::check_language)
    }

    pub fn names_a_reader(&self) -> bool {
        self.reader.is_some_and(|reader| reader != Choice::Auto)
    }

    /// Those that start no outside program.
    pub fn built_in(&self, call: &Call) -> Result<Readers> {
        let (config, session) = (&call.config.ocr, &call.session);
        let wanted = Wanted {
            choice: Choice::Auto,
            language: self.language().unwrap_or(&config.language),
            denial: Some(Code::ExtraMissing.error("Tesseract was not asked for.", "Pass `ocr_check`: true.")),
        };
        Readers::find(wanted, config, session.readings.clone(), session.resources.clone())
    }

    pub fn find(&self, call: &Call) -> Result<Readers> {
        let (config, session) = (&call.config.ocr, &call.session);
        let wanted = Wanted {
            choice: self.reader.unwrap_or(config.reader),
            language: self.language().unwrap_or(&config.language),
            denial: call.denial(START_TESSERACT),
        };
        Readers::find(wanted, config, session.readings.clone(), session.resources.clone())
    }
}

/// A place on a page.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Place {
    pub page: u32,
    pub r#box: Rect,
}

pub struct Job<'a> {
    pub readers: &'a Readers,
    pub opened: Opened,
    pub facts: &'a Facts,
    pub pages: Vec<u32>,
    pub region: Option<Region>,
}

#[derive(Clone, Default)]
pub struct Read {
    pub readings: Vec<Arc<Reading>>,
    /// The pages that there was no time or room for.
    pub rest: Vec<u32>,
    /// Why some pages could not be read.
    failures: Vec<String>,
    /// Whether page numbers, or headers and footers that repeat, are marked to be left out.
    pub has_furniture: bool,
    /// Whether a page has pictures of text, and there is no reader for them.
    pub lacks_a_reader: bool,
}

/// Which pages are enough, and how they are to be joined.
pub struct Plan<F> {
    /// Reading stops after the page for which this first holds.
    pub is_enough: F,
    pub furniture: Furniture,
}

/// A page that is being read. Cancelling its call stops it. Past the deadline it goes on, into the cache, so that the
/// next call gets further however long one page takes.
struct Pending {
    task: tokio::task::JoinHandle<Result<Arc<Reading>>>,
    stop: Option<tokio::time::Instant>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        match self.stop.filter(|&stop| stop <= tokio::time::Instant::now()) {
            Some(stop) => {
                let task = self.task.abort_handle();
                tokio::spawn(async move { (tokio::time::sleep_until(stop + LONGEST_OVERTIME).await, task.abort()) });
            }
            None => self.task.abort(),
        }
    }
}

impl Job<'_> {
    /// As many pages as there is time for, and at least one, with all that the judge needs.
    pub async fn read_all(self, call: &Call) -> Result<Read> {
        self.read_to_judge(call).await?.unless_empty(call)
    }

    /// As many pages as there is time for, which may be none.
    pub async fn read_in_time(self, call: &Call) -> Result<Read> {
        self.read(call, Plan { is_enough: |_: &Reading| false, furniture: Furniture::Keep }).await
    }

    /// The same, with all that the judge needs.
    pub async fn read_to_judge(self, call: &Call) -> Result<Read> {
        let opened = self.opened.clone();
        let read = self.read_in_time(call).await?;
        let in_colour = call.in_time(charts::read_in_colour(&opened, read.readings.clone())).await.transpose()?;
        Ok(Read { readings: in_colour.unwrap_or(read.readings), ..read })
    }

    /// One bad page does not lose the others.
    pub async fn read(self, call: &Call, mut plan: Plan<impl FnMut(&Reading) -> bool>) -> Result<Read> {
        let (mut read, mut first_failure, mut pending) = (Read::default(), None, VecDeque::new());
        for (at, &number) in self.pages.iter().enumerate() {
            // A PDF's next pages are looked through while this one is laid out. Pictures keep every core busy as it is.
            let is_text = read
                .readings
                .last()
                .map_or(self.opened.page.is_drawing(), |last| last.read_by.contains(&ReadBy::TextLayer));
            let ahead = &self.pages[at + pending.len()..];
            pending.extend(
                ahead
                    .iter()
                    .take(if is_text { PAGES_AT_ONCE } else { 1_usize }.saturating_sub(pending.len()))
                    .map(|&page| self.start(page, call)),
            );
            let Some(mut page) = pending.pop_front() else { break };
            let Some(outcome) = call.in_time(&mut page.task).await else {
                read.rest = self.pages[at..].into();
                break;
            };
            match outcome.map_err(Error::internal)? {
                Ok(reading) => {
                    read.readings.push(reading.clone());
                    if (plan.is_enough)(&reading) {
                        read.rest = self.pages[at + 1..].into();
                        break;
                    }
                }
                Err(error) if matches!(error.code, Code::Undecodable | Code::TooLarge | Code::Format | Code::Input) => {
                    read.failures.push(format!("Page {number} was not read: {}", error.cause));
                    first_failure.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
            if self.pages.len() > PAGES_AT_ONCE {
                call.progress.report(at + 1, self.pages.len(), "pages");
            }
        }
        drop(pending);
        if let Some(error) = first_failure.filter(|_| read.readings.is_empty() && read.rest.is_empty()) {
            return Err(error);
        }
        read.lacks_a_reader = read.unread().next().is_some() && self.readers.require_one_for_pixels().is_err();
        if read.lacks_a_reader && read.readings.iter().all(|reading| reading.words.is_empty()) && read.rest.is_empty() {
            self.readers.require_one_for_pixels()?;
        }
        let context = call.in_time(self.context(&read)).await.unwrap_or_default();
        work::blocking(move || Ok(read.joined(context, plan.furniture))).await
    }

    fn start(&self, number: u32, call: &Call) -> Pending {
        let (opened, readers, region, sha256) =
            (self.opened.clone(), self.readers.clone(), self.region, self.facts.sha256.clone());
        let read = async move {
            let page = opened.page(number).await?;
            readers.read(&page, Region::resolve(region, page.size, "region")?, &sha256).await
        };
        Pending { task: tokio::spawn(Box::pin(read)), stop: call.time_to_stop() }
    }

    /// Earlier pages of a PDF with text, which show its headings and a table that goes on.
    async fn context(&self, read: &Read) -> Vec<Reading> {
        let first =
            read.readings.first().filter(|first| first.read_by.contains(&ReadBy::TextLayer) && self.region.is_none());
        let (end, mut context) = (first.map_or(0, |first| first.page), Vec::new());
        for number in (1..end).filter(|&number| number <= OPENING_PAGES || number + 1 == end) {
            if let Ok(page) = self.opened.page(number).await {
                context.extend(self.readers.skim(&page).await.ok());
            }
        }
        context
    }
}

impl Read {
    fn joined(mut self, mut pages: Vec<Reading>, furniture: Furniture) -> Self {
        let context = pages.len();
        pages.extend(self.readings.drain(..).map(Arc::unwrap_or_clone));
        self.has_furniture = g6_layout::join_pages(&mut pages, context, furniture);
        Self { readings: pages.drain(context..).map(Arc::new).collect(), ..self }
    }

    pub fn unless_empty(self, call: &Call) -> Result<Self> {
        if self.readings.is_empty() { Err(call.too_late()) } else { Ok(self) }
    }

    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// What was left unread although there was time.
    pub fn gap(&self) -> Option<String> {
        let pictures =
            self.lacks_a_reader.then(|| "Its pictures were not read, since no reader for them is installed.".into());
        self.failures.first().cloned().or(pictures)
    }

    /// For the judge.
    pub fn case<'a>(&'a self, cancelled: Cancelled<'a>) -> Case<'a> {
        let is_a_scan = |reading: &Arc<Reading>| reading.unread.len() > reading.words.len();
        let has_unread_pages = !self.rest.is_empty()
            || self.has_failures()
            || (self.lacks_a_reader && self.readings.iter().any(is_a_scan));
        Case { has_unread_pages, cancelled, ..Case::of(&self.readings) }
    }

    pub fn read_by(&self) -> Vec<ReadBy> {
        let mut readers: Vec<ReadBy> = self.readings.iter().flat_map(|reading| reading.read_by.clone()).collect();
        readers.sort();
        readers.dedup();
        readers
    }

    /// Such as "ppocr+tesseract".
    pub fn reader_names(&self) -> String {
        self.read_by().into_iter().map(ReadBy::name).collect::<Vec<_>>().join("+")
    }

    pub fn next_pages(&self) -> Option<String> {
        pages::notation(&self.rest)
    }

    /// Line by line, with no markup.
    pub fn text(&self) -> String {
        self.readings.iter().map(|reading| reading.text()).collect::<Vec<_>>().join("\n")
    }

    pub fn unread(&self) -> impl Iterator<Item = Place> {
        self.readings.iter().flat_map(|reading| reading.unread.iter().map(|&r#box| Place { page: reading.page, r#box }))
    }

    /// Adds what was left out to the card, and has the text screened.
    pub fn noted_in(&self, outcome: Outcome, readers: &Readers) -> Outcome {
        /// Further notes of one kind say nothing new.
        const MOST_NOTES: usize = 6;
        let mut notes: Vec<&String> = self.readings.iter().flat_map(|reading| &reading.notes).collect();
        notes.sort();
        notes.dedup();
        let has_hidden = self.readings.iter().any(|reading| reading.hidden > 0);
        let unread = self.unread().count();
        let remedy = match readers.require_one_for_pixels() {
            Ok(()) => "It may be handwriting, a logo or another script: look with load_image, or name its `language`, \
                       such as rus, for Tesseract."
                .into(),
            Err(lack) => lack.to_string(),
        };
        let codes = self.readings.iter().flat_map(|reading| &reading.codes);
        codes
            .fold(outcome, |outcome, code| outcome.screening(&code.text))
            .noting(self.failures.iter().take(MOST_NOTES))
            .noting(
                (self.failures.len() > MOST_NOTES)
                    .then(|| format!("In all, {} could not be read.", plural(self.failures.len(), "page"))),
            )
            .noting(notes.into_iter().take(MOST_NOTES))
            .noting(
                has_hidden.then_some("The file also holds hidden text, which a person would not see. It was left out."),
            )
            .noting((unread > 0).then(|| {
                format!("In {}, something that looks like text was not read. {remedy}", plural(unread, "place"))
            }))
            .screening(self.text())
    }

    /// Which pages were read, and how to go on.
    pub fn page_notes(&self, facts: &Facts) -> impl Iterator<Item = String> {
        let taken: Vec<u32> = self.readings.iter().map(|reading| reading.page).collect();
        let more = self.next_pages().map(|_| "Not all pages were read: pass `next_pages` as `pages` to go on.".into());
        pages::note(&taken, facts.pages).into_iter().chain(more)
    }
}
