//! The spreadsheet that `data` fills. It is also the record of what is done, so there is no second file to lose.
//!
//! A row is the file, its fields, its doubts and the hash of its content. The hash comes last and only with an answer,
//! so a row that failed, or that an interruption tore, has none and is done again.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{output, spreadsheet};
use crate::error::{Code, Error, Result};
use crate::source::unreadable;
use crate::text::{self, pattern};

const OWN_COLUMNS: [&str; 3] = ["file", "doubts", "content_hash"];
/// What a spreadsheet program may have saved the file with since.
const SEPARATORS: [u8; 3] = *b",;\t";

#[derive(Clone)]
pub struct Row {
    pub file: String,
    pub cells: Vec<String>,
    pub doubts: String,
    pub hash: Option<String>,
}

pub struct Ledger {
    path: PathBuf,
    file: File,
    separator: u8,
    /// The answered rows by their hashes.
    done: HashMap<String, Vec<Row>>,
}

impl Ledger {
    /// Keeps every row of an earlier run, except the unfinished ones of `files`.
    pub fn open(path: &Path, fields: &[String], files: &[PathBuf]) -> Result<Self> {
        let title = |field: &String| {
            if OWN_COLUMNS.contains(&field.as_str()) {
                format!("{field} (field)")
            } else {
                spreadsheet::inert(field).into()
            }
        };
        let [file, doubts, hash] = OWN_COLUMNS.map(String::from);
        let header = Row { file, cells: fields.iter().map(title).collect(), doubts, hash: Some(hash) }.record();
        let (mut records, separator) = earlier_records(path, &header)?;
        let again: HashSet<String> =
            files.iter().map(|file| spreadsheet::inert(&file.to_string_lossy()).into()).collect();
        records.retain(|record| {
            Row::answered(record, fields.len()).is_some()
                || record.first().is_some_and(|file| record.len() > 1 && !again.contains(file))
        });

        let mut done: HashMap<String, Vec<Row>> = HashMap::new();
        for row in records.iter().filter_map(|record| Row::answered(record, fields.len())) {
            done.entry(row.hash.clone().unwrap_or_default()).or_default().push(row);
        }
        records.insert(0, header);
        output::write(path, &[spreadsheet::BYTE_ORDER_MARK, &spreadsheet::lines(&records, separator)?].concat(), true)?;
        let file = File::options().append(true).open(path).map_err(|error| not_written(path, &error))?;
        Ok(Self { path: path.into(), file, separator, done })
    }

    pub fn rows_with(&self, hash: &str) -> &[Row] {
        self.done.get(hash).map_or(&[], Vec::as_slice)
    }

    /// The row is on the disk when this returns.
    pub fn add(&mut self, row: Row) -> Result<()> {
        let line = spreadsheet::lines(&[row.record()], self.separator)?;
        self.file
            .write_all(&line)
            .and_then(|()| self.file.sync_data())
            .map_err(|error| not_written(&self.path, &error))?;
        if let Some(hash) = row.hash.clone() {
            self.done.entry(hash).or_default().push(row);
        }
        Ok(())
    }
}

impl Row {
    fn record(&self) -> Vec<String> {
        let last = [self.doubts.clone(), self.hash.clone().unwrap_or_default()];
        [self.file.clone()].into_iter().chain(self.cells.iter().cloned()).chain(last).collect()
    }

    fn answered(record: &[String], fields: usize) -> Option<Self> {
        let [file, cells @ .., doubts, hash] = record.get(..fields + OWN_COLUMNS.len())? else { return None };
        let is_whole = pattern!("^sha256:[0-9a-f]{64}$").is_match(hash);
        is_whole.then(|| Self {
            file: file.clone(),
            cells: cells.into(),
            doubts: doubts.clone(),
            hash: Some(hash.clone()),
        })
    }
}

/// The rows below the header, and what separates their cells.
fn earlier_records(path: &Path, header: &[String]) -> Result<(Vec<Vec<String>>, u8)> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| unreadable(&path.to_string_lossy(), &error))?,
    };
    let content = text::decode(&bytes);
    for separator in SEPARATORS {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(content.as_bytes());
        let mut records = reader.into_deserialize::<Vec<String>>();
        if records.next().is_none_or(|first| first.is_ok_and(|first| first == header)) {
            return Ok((records.collect::<Result<_, _>>().map_err(Error::internal)?, separator));
        }
    }
    Err(Code::Input.error(
        format!(
            "{} exists with other columns than this schema gives ({}); it was left as it is.",
            path.display(),
            header.join(", ")
        ),
        "Give --csv a new name, or use the schema that the file was made with.",
    ))
}

fn not_written(path: &Path, error: &std::io::Error) -> Error {
    Code::Input.error(
        format!("{} cannot be written: {error}.", path.display()),
        "Close it in other programs, check the free space, and run the command again.",
    )
}
