//! What the server keeps of a spreadsheet that it saved: its cells, its sources, and a person's decisions.
//!
//! A workbook cannot be changed in place, so it is written again from here after each decision.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::source::{Facts, media};
use crate::text;
use crate::workbook::{Content, Kind, Sheet};

const VERSION: u32 = 1;
const FOLDER: &str = "reviews";
const MOST_COPIES: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// The file that gets the decisions: the spreadsheet itself, or a copy if that was changed by someone else.
    pub target: PathBuf,
    /// Of that file, as it was last written here.
    sha256: String,
    /// As they were first saved. Empty if they have no doubt.
    pub sheets: Vec<Sheet>,
    /// By the names that the rows give them.
    pub sources: Sources,
    pub decisions: Vec<Decision>,
}

pub type Sources = BTreeMap<String, SourceFile>;

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceFile {
    /// A `file:` address, or another kind for a picture that came as base64.
    pub uri: String,
    pub sha256: String,
}

/// The numbers of a worksheet, a row under its header and a column, from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellAt {
    pub sheet: usize,
    pub row: usize,
    pub column: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Decision {
    pub at: CellAt,
    pub value: Content,
}

impl From<&Facts> for SourceFile {
    fn from(facts: &Facts) -> Self {
        Self { uri: facts.uri.clone(), sha256: facts.sha256.clone() }
    }
}

/// The record of one spreadsheet. While this lasts, no other call or server changes it.
pub struct Store {
    path: PathBuf,
    workbook: PathBuf,
    _lock: std::fs::File,
}

impl Store {
    pub fn of(home: &Path, workbook: &Path) -> Result<Self> {
        let whole = media::folder_of(workbook).canonicalize().map_err(|error| failed(workbook, &error))?;
        let workbook = dunce::simplified(&whole).join(workbook.file_name().unwrap_or_default());
        let folder = home.join(FOLDER);
        let lock = std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::File::create(folder.join("lock")))
            .and_then(|file| file.lock().map(|()| file));
        let name = format!("{:.32}.json", text::sha256(workbook.to_string_lossy().as_bytes()));
        Ok(Self { _lock: lock.map_err(|error| failed(&folder, &error))?, path: folder.join(name), workbook })
    }

    /// For a spreadsheet that has just been written as `sha256`. Decisions on one that it replaced are kept where the
    /// same cell of the same file has the same doubt again.
    pub fn begin(&self, sha256: String, mut sheets: Vec<Sheet>, sources: Sources) -> Result<()> {
        if sheets.iter().all(|sheet| sheet.doubts() == 0) {
            sheets.clear();
        }
        let mut record = Record { target: self.workbook.clone(), sha256, ..Record::unsaved(sheets, sources) };
        if let Ok(mut earlier) = self.read() {
            let mut decisions = std::mem::take(&mut earlier.decisions);
            decisions.retain(|own| earlier.identity(own.at).is_some_and(|was| record.identity(own.at) == Some(was)));
            record.decisions = decisions;
        }
        match record.decisions.is_empty() {
            true => self.keep(&record),
            false => self.keep_and_apply(&mut record),
        }
    }

    pub fn read(&self) -> Result<Record> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let refusal =
            |cause: &str, remedy: &str| Code::Input.error(format!("{} {cause}.", self.workbook.display()), remedy);
        let bytes = std::fs::read(&self.path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => refusal(
                "was not saved there by this program",
                "Give the `path` that save_tables or save_records replied with.",
            ),
            _ => failed(&self.path, &error),
        })?;
        if serde_json::from_slice::<Versioned>(&bytes).is_ok_and(|own| own.version > VERSION) {
            return Err(refusal("was saved by a later version of g6-vision", "Review it with that version."));
        }
        serde_json::from_slice(&bytes).map_err(|_| {
            refusal(&format!("has a damaged record, {}", self.path.display()), "Save the spreadsheet again.")
        })
    }

    fn keep(&self, record: &Record) -> Result<()> {
        let bytes = serde_json::to_vec(record).map_err(Error::internal)?;
        media::write_whole(&self.path, &bytes, true).map_err(|error| failed(&self.path, &error))
    }

    /// The decisions are kept first, so that a spreadsheet which cannot be written loses none.
    pub fn keep_and_apply(&self, record: &mut Record) -> Result<()> {
        self.keep(record)?;
        let bytes = Kind::of(&self.workbook.file_name().unwrap_or_default().to_string_lossy())?
            .bytes(&record.decided_sheets())?;
        let is_untouched = std::fs::read(&record.target).is_ok_and(|old| text::sha256(&old) == record.sha256);
        if !is_untouched {
            record.target = self.name_of_a_copy();
        }
        media::write_whole(&record.target, &bytes, is_untouched).map_err(|error| {
            Code::Input.error(
                format!("The decision is kept, but {} cannot be written: {error}.", record.target.display()),
                "Close it in other programs, and decide once more.",
            )
        })?;
        record.sha256 = text::sha256(&bytes);
        self.keep(record)
    }

    fn name_of_a_copy(&self) -> PathBuf {
        let [stem, ending] = [self.workbook.file_stem(), self.workbook.extension()]
            .map(|part| part.unwrap_or_default().to_string_lossy());
        let copy = |number: usize| {
            let number = if number > 1 { format!("-{number}") } else { String::new() };
            self.workbook.with_file_name(format!("{stem}-reviewed{number}.{ending}"))
        };
        (1..MOST_COPIES).map(copy).find(|path| path.symlink_metadata().is_err()).unwrap_or_else(|| copy(MOST_COPIES))
    }

    /// Where the decisions went, if not into the spreadsheet itself.
    pub fn note(&self, record: &Record) -> Option<String> {
        (record.target != self.workbook).then(|| {
            format!("The spreadsheet was changed or moved since it was saved, so it is left as it is. The decisions are in {}.", record.target.display())
        })
    }
}

impl Record {
    /// For doubts that are only looked at.
    pub fn unsaved(sheets: Vec<Sheet>, sources: Sources) -> Self {
        Self { version: VERSION, target: PathBuf::new(), sha256: String::new(), sheets, sources, decisions: Vec::new() }
    }

    fn identity(&self, at: CellAt) -> Option<(String, String, String)> {
        let sheet = self.sheets.get(at.sheet)?;
        let cell = sheet.rows.get(at.row)?.get(at.column)?;
        Some((sheet.file_of(at.row), cell.content.to_string(), cell.doubt.clone()?))
    }

    fn decided_sheets(&self) -> Vec<Sheet> {
        let mut sheets = self.sheets.clone();
        for Decision { at, value } in &self.decisions {
            let Some(sheet) = sheets.get_mut(at.sheet) else { continue };
            let lists_doubts = sheet.lists_doubts();
            let Some(row) = sheet.rows.get_mut(at.row).filter(|row| at.column < row.len()) else { continue };
            let cell = &mut row[at.column];
            let (doubt, was) =
                (cell.doubt.take().unwrap_or_default(), std::mem::replace(&mut cell.content, value.clone()));
            let change = if was == *value { String::new() } else { format!(" It was '{was}'.") };
            cell.remark = Some(format!("A person decided this.{change} The doubt: {doubt}"));
            if lists_doubts {
                let left =
                    Content::text(row.iter().filter_map(|cell| cell.doubt.as_deref()).collect::<Vec<_>>().join("; "));
                row.last_mut().into_iter().for_each(|last| last.content = left.clone());
            }
        }
        sheets
    }
}

fn failed(path: &Path, error: &std::io::Error) -> Error {
    Code::Input.error(
        format!("{} cannot be used: {error}.", path.display()),
        "Check the path, its permissions and the free space.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every later release must open this.
    #[test]
    fn a_record_of_the_first_version_opens() {
        let record: Record = serde_json::from_str(include_str!("../../tests/files/review-1.json")).unwrap();
        let row = &record.decided_sheets()[0].rows[0];
        let texts: Vec<String> = row.iter().map(|cell| cell.content.to_string()).collect();
        assert_eq!(texts, ["a.pdf", "2026-03-14", "417.12", "20%", "true", ""]);
        assert!(row[2].remark.as_ref().unwrap().contains("It was '393.70'"));
    }
}
