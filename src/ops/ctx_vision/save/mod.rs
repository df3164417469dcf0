//! A spreadsheet to take away: a document's tables, or a row for each of many documents.

pub mod file;
mod lists;
pub mod papers;
pub mod records;
pub mod rows;
pub mod tables;
mod told;

use g6_judge::Sum;
use schemars::JsonSchema;
use serde::Serialize;

use self::file::{Artifact, Saving};
use self::told::Doubted;
use crate::error::{Code, Result};
use crate::ops::{Call, plural};
use crate::reply::{Done, Form, Outcome, Output, Part};
use crate::review::record::{Sources, Store};
use crate::text;
use crate::work;
use crate::workbook::{Kind, Sheet, csv};

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    /// The new file: its `name`, `path`, `mime_type`, `bytes` and `sha256`.
    pub artifact: Artifact,
    /// How many rows it has, without the headers.
    rows: usize,
    /// How many of its cells are marked as doubtful.
    doubts: usize,
    /// Those cells, each with its `file`, `page`, `cell` and `reason`.
    doubted: Vec<Doubted>,
    /// The rows as CSV text, where they fit. Each further worksheet follows a line `# NAME`.
    #[serde(skip_serializing_if = "String::is_empty")]
    data: String,
    /// The sums that were tried, failures first. A brief reply has only the failures.
    sums: Vec<InFile<Sum>>,
    /// With `records`: the values that were not confirmed, each with its `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Vec<InFile<g6_judge::Check>>>,
}

#[derive(Serialize, JsonSchema)]
pub struct InFile<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(flatten)]
    entry: T,
}

impl Output for Saved {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let checks = self.checks.as_mut().map(|checks| Part::new("checks", checks));
        [Part::new("sums", &mut self.sums), Part::new("doubted", &mut self.doubted)].into_iter().chain(checks).collect()
    }
}

/// A spreadsheet and the reply about it, both ready but for the file's place.
pub struct Unwritten {
    bytes: Vec<u8>,
    sheets: Vec<Sheet>,
    sources: Sources,
    stem: String,
    outcome: Outcome,
    saved: Saved,
}

impl Unwritten {
    /// Without a name, the file is called `stem`.
    pub async fn of(
        call: &Call,
        kind: Kind,
        stem: String,
        sources: Sources,
        sheets: impl FnOnce() -> Result<Vec<Sheet>> + Send + 'static,
        mut sums: Vec<InFile<Sum>>,
    ) -> Result<Self> {
        sums.retain(|sum| !sum.entry.holds || call.session.options.form != Form::Brief);
        work::blocking(move || {
            let sheets = sheets()?;
            let (rows, doubts) =
                (sheets.iter().map(|sheet| sheet.rows.len()).sum(), sheets.iter().map(Sheet::doubts).sum());
            let ((data, told), doubted) = (told::data(&sheets)?, told::doubted(&sheets));
            let left_out: Vec<&str> = sheets[told..].iter().map(|sheet| sheet.name.as_str()).collect();
            let left_out = (!left_out.is_empty()).then(|| {
                format!("Too long for `data`, and only in the file: {}.", text::clip(&left_out.join(", "), 200))
            });
            let spoiling =
                sheets.first().filter(|_| kind == Kind::Csv).and_then(|sheet| csv::spoiling(&csv::texts(sheet)));
            let advice = match doubts {
                0 => "Tell the person where the file is.",
                _ => "Tell the person where the file is, and what to look at, which `doubted` lists and review shows.",
            };
            Ok(Self {
                bytes: kind.bytes(&sheets)?,
                stem,
                sources,
                outcome: Outcome::new(Code::Saved, "", advice).noting(left_out).noting(spoiling).screening(&data),
                saved: Saved { artifact: Artifact::default(), rows, doubts, doubted, data, sums, checks: None },
                sheets,
            })
        })
        .await
    }

    fn adding(self, to_the_card: impl FnOnce(Outcome) -> Outcome) -> Self {
        Self { outcome: to_the_card(self.outcome), ..self }
    }

    pub async fn written(self, call: &Call, saving: &Saving) -> Result<Done<Saved>> {
        let Self { bytes, sheets, sources, stem, outcome, saved } = self;
        let artifact = saving.write(call, stem, bytes).await?;
        let (home, path, sha256) = (call.config.home.clone(), artifact.path.clone(), artifact.sha256.clone());
        let kept = work::blocking(move || Store::of(&home, path.as_ref())?.begin(sha256, sheets, sources)).await;
        let mut outcome = outcome.noting(kept.err().map(|error| format!("It cannot be reviewed: {}", error.cause)));
        outcome.summary =
            format!("Saved {} with {} as {}.", plural(saved.rows, "row"), plural(saved.doubts, "doubt"), artifact.path);
        Ok(outcome.with(Saved { artifact, ..saved }))
    }
}
