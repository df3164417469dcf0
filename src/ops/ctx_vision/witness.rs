//! The independent reading that a model's answer is held against. It is made while the model is being asked.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::Limits;
use crate::error::{Error, Result};
use crate::ops::reading::{Job, Read, ReaderChoice};
use crate::ops::{Call, Region};
use crate::picture::Format;
use crate::read::Readers;
use crate::reply::Outcome;
use crate::source::Opened;

#[derive(Deserialize, JsonSchema)]
pub struct Checking {
    /// Hold the answer against an independent reading. By default, wherever that needs no outside program.
    ocr_check: Option<bool>,
    #[serde(flatten)]
    pub readers: ReaderChoice,
}

pub struct Witness {
    /// Nothing if the caller wants no check.
    readers: Option<Readers>,
    /// Whether the caller asked for the check, so that a page which cannot be read is a refusal.
    is_required: bool,
}

/// What was read, or why nothing was.
pub enum Testimony {
    Read(Read),
    Lacking(String),
}

impl Checking {
    pub fn witness(&self, call: &Call) -> Result<Witness> {
        let is_required = self.ocr_check == Some(true);
        let readers = match self.ocr_check {
            Some(false) => None,
            None if !self.readers.names_a_reader() => Some(self.readers.built_in(call)?),
            _ => Some(self.readers.find(call)?.blaming_tesseract()),
        };
        Ok(Witness { readers, is_required })
    }
}

impl Witness {
    pub fn is_wanted(&self) -> bool {
        self.readers.is_some()
    }

    pub fn limits(&self) -> Limits {
        if self.is_wanted() { Limits::ASK.and_read() } else { Limits::ASK }
    }

    /// Whether it may be able to read this file. If it must and cannot, the call is refused before a model is paid.
    pub fn may_read(&self, opened: &Opened) -> Result<bool> {
        let Some(readers) = &self.readers else { return Ok(false) };
        match readers.require_one_for_pixels() {
            _ if matches!(opened.document().format, Format::Pdf | Format::Svg) => Ok(true),
            Err(lack) if self.is_required => Err(lack),
            found => Ok(found.is_ok()),
        }
    }

    pub async fn read(
        &self,
        call: &Call,
        opened: Opened,
        pages: Vec<u32>,
        region: Option<Region>,
    ) -> Result<Testimony> {
        let Some(readers) = &self.readers else { return Ok(Testimony::Lacking("`ocr_check` is false.".into())) };
        let facts = opened.facts().await;
        match (Job { readers, opened, facts: &facts, pages, region }).read_all(call).await {
            Ok(read) => Ok(Testimony::Read(read)),
            Err(error) if self.is_required => Err(error),
            Err(error) => Ok(Testimony::Lacking(in_brief(error))),
        }
    }

    /// Says on the card what was read, or that the answer is unchecked, and has the page's own words screened.
    pub fn recorded_in(&self, outcome: Outcome, testimony: &Testimony) -> Outcome {
        match (testimony, &self.readers) {
            (Testimony::Read(read), Some(readers)) => read.noted_in(outcome, readers).read_by(read.reader_names()),
            (Testimony::Lacking(why), _) => {
                outcome.noting([format!("It was not checked against the page's text: {why}")])
            }
            (Testimony::Read(_), None) => outcome,
        }
    }
}

impl Testimony {
    pub fn read(&self) -> Option<&Read> {
        if let Self::Read(read) = self { Some(read) } else { None }
    }
}

fn in_brief(error: Error) -> String {
    match error.code {
        crate::error::Code::ExtraMissing => "no reader is installed, which `g6-vision setup reader` mends.".into(),
        _ => error.cause,
    }
}
