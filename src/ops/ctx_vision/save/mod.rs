//! A spreadsheet to take away: a document's tables, or a row for each of many documents.

mod lists;
pub mod papers;
pub mod records;
pub mod rows;
pub mod tables;
mod told;

use std::io::ErrorKind;

use g6_judge::Sum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::told::Doubted;
use crate::error::{Code, Error, Result};
use crate::ops::{Call, plural};
use crate::reply::{Form, Outcome, Output, Part};
use crate::source::media;
use crate::text::{self, quote};
use crate::work;
use crate::workbook::{Kind, Sheet};

#[derive(Deserialize, JsonSchema)]
struct Saving {
    /// The file's name, ending in .xlsx or .csv.
    name: Option<String>,
    /// Replace a file of that name.
    overwrite: Option<bool>,
}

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
    /// The names of the worksheets that are not in `data`.
    #[serde(skip)]
    left_out: Vec<String>,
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

#[derive(Serialize, JsonSchema)]
pub struct Artifact {
    name: String,
    pub path: String,
    mime_type: &'static str,
    bytes: usize,
    sha256: String,
}

impl Output for Saved {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let checks = self.checks.as_mut().map(|checks| Part::new("checks", checks));
        [Part::new("sums", &mut self.sums), Part::new("doubted", &mut self.doubted)].into_iter().chain(checks).collect()
    }
}

impl Saving {
    fn name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !name.is_empty())
    }

    fn kind(&self) -> Result<Kind> {
        self.name().map_or(Ok(Kind::Xlsx), |name| media::check_plain(name).and(Kind::of(name)))
    }

    fn file_name(&self) -> Option<String> {
        self.name().map(|name| if name.contains('.') { name.into() } else { format!("{name}.xlsx") })
    }

    /// Before the reading, which may take minutes.
    fn check_free(&self, call: &Call) -> Result<()> {
        let is_taken =
            |name: &String| self.overwrite != Some(true) && call.output_folder().join(name).symlink_metadata().is_ok();
        self.kind().and(self.file_name().filter(is_taken).map_or(Ok(()), |name| Err(already_there(&name))))
    }

    /// Without a name, it is called after `source`, the one file that all rows come from, with a number if that is taken.
    async fn write(
        &self,
        call: &Call,
        source: Option<String>,
        sheets: Vec<Sheet>,
        mut sums: Vec<InFile<Sum>>,
    ) -> Result<Saved> {
        const MOST_NAMESAKES: usize = 10_000;
        let (kind, folder, given) = (self.kind()?, call.output_folder(), self.file_name());
        let stem = source.as_deref().map_or_else(|| "documents".into(), media::stem);
        sums.retain(|sum| !sum.entry.holds || call.session.options.form != Form::Brief);
        let overwrite = self.overwrite == Some(true) && given.is_some();
        work::blocking(move || {
            let bytes = kind.bytes(&sheets)?;
            let numbered = |number: usize| {
                if number == 1 {
                    format!("{stem}.{}", kind.ending())
                } else {
                    format!("{stem}-{number}.{}", kind.ending())
                }
            };
            let free = || (1..MOST_NAMESAKES).map(numbered).find(|name| folder.join(name).symlink_metadata().is_err());
            let name = given.or_else(free).unwrap_or_else(|| numbered(MOST_NAMESAKES));
            let path = folder.join(&name);
            media::write_whole(&path, &bytes, overwrite).map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => already_there(&name),
                _ => Code::Input.error(
                    format!("{} cannot be written in {}: {error}.", quote(&name), folder.display()),
                    "Close it in other programs, and check that folder's permissions and the free space.",
                ),
            })?;
            let artifact = Artifact {
                name,
                path: path.display().to_string(),
                mime_type: kind.mime_type(),
                bytes: bytes.len(),
                sha256: text::sha256(&bytes),
            };
            let (rows, doubts) =
                (sheets.iter().map(|sheet| sheet.rows.len()).sum(), sheets.iter().map(Sheet::doubts).sum());
            let ((data, told), doubted) = (told::data(&sheets)?, told::doubted(&sheets, source.as_deref()));
            let left_out = sheets[told..].iter().map(|sheet| sheet.name.clone()).collect();
            Ok(Saved { artifact, rows, doubts, doubted, data, left_out, sums, checks: None })
        })
        .await
    }
}

impl Saved {
    fn outcome(&self) -> Outcome {
        let summary = format!(
            "Saved {} with {} as {}.",
            plural(self.rows, "row"),
            plural(self.doubts, "doubt"),
            self.artifact.path
        );
        let advice = match self.doubts {
            0 => "Tell the person where the file is.",
            _ => "Tell the person where the file is, and what to look at, which `doubted` lists.",
        };
        let left_out = text::clip(&self.left_out.join(", "), 200);
        Outcome::new(Code::Saved, summary, advice)
            .noting((!left_out.is_empty()).then(|| format!("Too long for `data`, and only in the file: {left_out}.")))
            .screening(&self.data)
    }
}

fn already_there(name: &str) -> Error {
    Code::Input.error(
        format!("{} already exists; it was left as it is.", quote(name)),
        "Choose another `name`, leave it out, or pass `overwrite`: true.",
    )
}

fn out_of_time(done: usize, total: usize, noun: &str) -> Error {
    Code::Deadline.error(
        format!("Time ran out after {done} of {}, and nothing was written.", plural(total, noun)),
        "Call again with the same arguments: it goes on from what was read.",
    )
}
