//! The files that a command is given: documents, folders of them, and text.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::output;
use crate::error::{Code, Result};
use crate::ops::folder::{Folder, NO_DOCUMENT, Skipped};
use crate::reply::Reply;
use crate::source::unreadable;
use crate::{text, work};

/// Twice what any op takes, since UTF-16 doubles a text.
const LONGEST_TEXT: u64 = 4 << 20;

pub struct Batch {
    pub files: Vec<PathBuf>,
    /// The folders' other files. The person has been told of each.
    pub skipped: Vec<Skipped>,
    /// Whether more than one file could have been meant.
    pub is_several: bool,
    /// False if a folder could not be used, which has been said.
    pub is_whole: bool,
    pub progress: ProgressBar,
}

impl Batch {
    pub fn of(paths: &[PathBuf]) -> Self {
        let (mut files, mut skipped, mut is_whole) = (Vec::new(), Vec::new(), true);
        for path in paths {
            match documents_at(path, &mut skipped) {
                Ok(found) => files.extend(found),
                Err(error) => {
                    output::complain(&error.to_string());
                    is_whole = false;
                }
            }
        }
        let is_several = paths.len() > 1 || paths.iter().any(|path| path.is_dir());
        let progress = if is_several { ProgressBar::new(files.len() as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left");
        progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        progress.tick();
        Self { files, skipped, is_several, is_whole, progress }
    }

    /// Prints a file's reply as one line of JSON.
    pub fn say_line(&self, file: &str, reply: &Reply) {
        #[derive(Serialize)]
        struct FileReply<'a> {
            file: &'a str,
            #[serde(flatten)]
            reply: serde_json::Value,
        }
        let line = serde_json::to_string(&FileReply { file, reply: reply.envelope() }).unwrap_or_default();
        self.progress.suspend(|| output::say_json(&line));
    }
}

/// The path itself, or the documents in a folder and its subfolders, as the ops find them. What is left out is named.
fn documents_at(path: &Path, left_out: &mut Vec<Skipped>) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let Folder { documents, skipped, other_files } = Folder::at(path)?;
    let others = other_files.into_iter().map(|file| Skipped { file, cause: NO_DOCUMENT.into() });
    for Skipped { file, cause } in skipped.into_iter().chain(others) {
        let file = path.join(file).display().to_string();
        output::complain(&format!("Skipped {file}: {cause}"));
        left_out.push(Skipped { file, cause });
    }
    if documents.is_empty() {
        return Err(Code::Input.error(format!("{} holds no pictures or PDFs.", path.display()), "Name another folder."));
    }
    Ok(documents.into_iter().map(|entry| entry.path).collect())
}

/// The text of a file, or of stdin for `-`.
pub async fn text_of(path: &Path) -> Result<String> {
    let path = path.to_owned();
    work::blocking(move || {
        let failed = |error| unreadable(&path.to_string_lossy(), &error);
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(std::fs::File::open(&path).map_err(failed)?)
        };
        let mut bytes = Vec::new();
        source.take(LONGEST_TEXT + 1).read_to_end(&mut bytes).map_err(failed)?;
        if bytes.len() as u64 > LONGEST_TEXT {
            return Err(Code::TooLarge.error(format!("{} is larger than 4 MiB.", path.display()), "Give it in parts."));
        }
        Ok(text::decode(&bytes).into_owned())
    })
    .await
}
