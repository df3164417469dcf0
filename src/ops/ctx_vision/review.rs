use std::path::{Path, PathBuf};

use g6_judge::Check;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check_reading::{CheckReading, Claimed};
use super::save::file::{Artifact, Saving};
use super::save::{Unwritten, rows};
use crate::error::{Code, Error, Result};
use crate::ops::reading::START_TESSERACT;
use crate::ops::{Call, Op, Permission, plural};
use crate::reply::{Done, Outcome, Output, Part};
use crate::review::doubts::Decided;
use crate::review::page;
use crate::review::record::{Record, SourceFile, Sources, Store};
use crate::source::{MaybeSource, Source, media};
use crate::work;
use crate::workbook::{Content, Kind, Sheet};

#[derive(Deserialize, JsonSchema)]
pub struct Review {
    /// The path of a spreadsheet that was saved here.
    workbook: Option<String>,
    #[serde(flatten)]
    picture: MaybeSource,
    #[serde(flatten)]
    claimed: Claimed,
}

#[derive(Serialize, JsonSchema)]
pub struct Reviewed {
    /// The spreadsheet's path. Without `workbook`, a new one holds the checks.
    workbook: String,
    /// How many are left.
    doubts: usize,
    /// What a person decided: each `file`, `cell`, what it `was`, and its `value`.
    decisions: Vec<Decided>,
    /// Where the client has no view: the same view as an HTML file, for looking only.
    #[serde(skip_serializing_if = "Option::is_none")]
    artifact: Option<Artifact>,
}

impl Output for Reviewed {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("decisions", &mut self.decisions)]
    }

    fn lines(&self) -> Vec<String> {
        self.artifact.iter().map(|artifact| artifact.path.clone()).collect()
    }
}

impl Op for Review {
    type Output = Reviewed;

    const NAME: &'static str = "review";
    const SUMMARY: &'static str =
        "Offers the person a spreadsheet's doubts with their pages. Call again for their decisions.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/invoice.pdf", "values": {"total": 108}}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    async fn run(self, call: &Call) -> Result<Done<Reviewed>> {
        let typed = match (self.workbook.filter(|path| !path.is_empty()), self.picture.source) {
            (Some(workbook), None) => workbook,
            (None, Some(picture)) => checks_as_a_workbook(call, picture, self.claimed).await?,
            _ => {
                return Err(Code::Input.error(
                    "review takes a `workbook`, or else what check_reading takes.",
                    "Give exactly one of the two.",
                ));
            }
        };
        let Opened { path, record, notes } = opened(call, typed).await?;
        let doubts = record.doubts().iter().filter(|doubt| doubt.decision.is_none()).count();
        let artifact = match call.has_a_view || record.sheets.is_empty() {
            true => None,
            false => Some(page_for(call, &path, &record, notes.clone()).await?),
        };
        let advice = match &artifact {
            _ if doubts == 0 => "Use the values in `decisions` in place of the earlier ones.".into(),
            Some(page) => format!(
                "Tell the person that they can open {} in a browser, and correct the spreadsheet by hand.",
                page.path
            ),
            None => "The person may decide them in the view, if it appears. Call review again when they say so.".into(),
        };
        let summary = format!("{} left, and {}.", plural(doubts, "doubt"), plural(record.decisions.len(), "decision"));
        let output = Reviewed { workbook: path.display().to_string(), doubts, decisions: record.decided(), artifact };
        Ok(Outcome::new(Code::Checked, summary, advice).noting(notes).with(output))
    }
}

pub struct Opened {
    pub path: PathBuf,
    pub record: Record,
    pub notes: Vec<String>,
}

/// A name alone is in the output folder. Any other folder must be one that the caller may read.
pub fn workbook_at(call: &Call, typed: &str) -> Result<PathBuf> {
    let output = call.output_folder();
    let path = if call.is_person() && Path::new(typed).exists() { PathBuf::from(typed) } else { output.join(typed) };
    let (folder, name) = (media::folder_of(&path), path.file_name().unwrap_or_default());
    match folder == output || output.canonicalize().is_ok_and(|whole| dunce::simplified(&whole) == folder) {
        true => Ok(path.clone()),
        false => Ok(call.places().folder(&folder.to_string_lossy())?.join(name)),
    }
}

pub async fn opened(call: &Call, typed: String) -> Result<Opened> {
    let call = call.without_deadline();
    work::blocking(move || {
        let path = workbook_at(&call, &typed)?;
        let store = Store::of(&call.config.home, &path)?;
        let record = store.read()?;
        Ok(Opened { notes: Vec::from_iter(store.note(&record)), path, record })
    })
    .await
}

pub fn title_of(workbook: &Path) -> String {
    workbook.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// It replaces only an earlier page of its own.
async fn page_for(call: &Call, workbook: &Path, record: &Record, notes: Vec<String>) -> Result<Artifact> {
    let html = page::standing_alone(call, record, title_of(workbook), notes, None).await?;
    let folder = if call.is_person() { media::folder_of(workbook).into() } else { call.output_folder() };
    let stem = media::stem(&title_of(workbook));
    work::blocking(move || {
        let name = |number: usize| {
            format!("{stem}-review{}.html", if number > 1 { format!("-{number}") } else { String::new() })
        };
        let is_free =
            |path: &PathBuf| std::fs::read(path).map_or(true, |old| old.starts_with(page::FIRST_LINE.as_bytes()));
        let path = (1..).map(|number| folder.join(name(number))).find(is_free).unwrap_or_default();
        media::write_whole(&path, html.as_bytes(), true).map_err(|error| {
            Code::Input.error(format!("{} cannot be written: {error}.", path.display()), "Check that folder.")
        })?;
        Ok(Artifact::of(&path, "text/html", html.as_bytes()))
    })
    .await
}

/// Returns its path.
async fn checks_as_a_workbook(call: &Call, picture: Source, claimed: Claimed) -> Result<String> {
    let Done { outcome, output } = CheckReading::of_every_claim(picture, claimed).run(call).await?;
    let facts = outcome.source.ok_or_else(|| Error::internal("a check has no picture"))?;
    let (sheet, sources) = (
        sheet_of(&facts.name, &output.verdicts.checks),
        Sources::from([(facts.name.clone(), SourceFile::from(&facts))]),
    );
    let stem = format!("{}-checks", media::stem(&facts.name));
    let unwritten = Unwritten::of(call, Kind::Xlsx, stem, sources, move || Ok(vec![sheet]), Vec::new()).await?;
    Ok(unwritten.written(call, &Saving::default()).await?.output.artifact.path)
}

/// A row for each claim about one file.
pub fn sheet_of(file: &str, checks: &[Check]) -> Sheet {
    let row = |check: &Check| {
        let name = check
            .pointer
            .as_deref()
            .map(|pointer| pointer.trim_start_matches('/'))
            .or(check.label.as_deref())
            .unwrap_or("The value");
        let number = check.pointer.as_ref().and_then(|_| check.claim.parse::<serde_json::Number>().ok());
        let content = Content::of_json(&number.map_or_else(|| check.claim.as_str().into(), Into::into));
        vec![Content::text(name).into(), rows::checked_cell(content, name, check)]
    };
    Sheet {
        name: "Checks".into(),
        header: vec!["claim".into(), "value".into()],
        file: Some(file.into()),
        rows: checks.iter().map(row).collect(),
    }
}
