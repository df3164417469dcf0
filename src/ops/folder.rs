//! The documents in a folder and its subfolders, for the ops that go through them all.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use super::Call;
use crate::document::sniff;
use crate::error::{Code, Result};
use crate::source::{Source, name_behind_a_stub, only_in_the_cloud, unreadable};
use crate::work;

/// Years of a small firm's papers. A larger folder is most likely the wrong one.
const MOST_DOCUMENTS: usize = 20_000;
const MOST_ENTRIES: usize = 200_000;
/// How many documents are read at once. One is opened while another is read.
pub const AT_ONCE: usize = 3;
pub const NO_DOCUMENT: &str = "It is not named as a picture or a PDF. Save or print what it holds as one.";

#[derive(Default)]
pub struct Folder {
    /// In the order of their paths.
    pub documents: Vec<Entry>,
    /// Folders that could not be listed, links, and files that are only in the cloud.
    pub skipped: Vec<Skipped>,
    /// Those that are not named as pictures or PDFs.
    pub other_files: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Within the folder, with slashes.
    pub name: String,
    pub path: PathBuf,
    /// Its length and its time, when it was listed.
    state: Option<(u64, SystemTime)>,
}

#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    pub file: String,
    pub cause: String,
}

impl Entry {
    pub fn source(&self) -> Source {
        Source::from_path(self.path.to_string_lossy().into_owned())
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// What Windows and its office programs leave in a folder.
fn is_a_system_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ["thumbs.db", "desktop.ini"].contains(&name.as_str()) || name.starts_with("~$")
}

impl Folder {
    pub async fn list(call: &Call, typed: String) -> Result<Self> {
        let places = call.places();
        work::blocking(move || Self::at(&places.folder(&typed)?)).await
    }

    /// Hidden entries are passed over, and links are not followed, since they may lead outside.
    pub fn at(root: &Path) -> Result<Self> {
        let name_of = |path: &Path| {
            let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            parts.collect::<Vec<_>>().join("/")
        };
        let is_a_hidden_folder = |entry: &DirEntry| entry.file_type().is_dir() && is_hidden(entry);
        let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_a_hidden_folder(entry));
        let mut folder = Self::default();
        for (seen, entry) in entries.enumerate() {
            match entry {
                Ok(entry) => folder.add(&entry, name_of),
                Err(error) if error.depth() == 0 => return Err(unreadable(&root.to_string_lossy(), &error.into())),
                Err(error) => {
                    let file = error.path().map(name_of).unwrap_or_default();
                    let cause = format!("The folder cannot be read: {}.", std::io::Error::from(error).kind());
                    folder.skipped.push(Skipped { file, cause });
                }
            }
            if folder.documents.len() > MOST_DOCUMENTS || seen >= MOST_ENTRIES {
                let cause = format!("The folder holds more than {MOST_DOCUMENTS} documents, or {MOST_ENTRIES} files.");
                return Err(Code::TooLarge.error(cause, "Name one of the folders inside it."));
            }
        }
        folder.documents.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(folder)
    }

    fn add(&mut self, entry: &DirEntry, name_of: impl Fn(&Path) -> String) {
        let path = entry.path();
        if let Some(name) = name_behind_a_stub(&entry.file_name().to_string_lossy()) {
            let file = name_of(&path.with_file_name(name));
            self.skipped.push(Skipped { file, cause: only_in_the_cloud(name).cause });
        }
        if is_hidden(entry) || entry.file_type().is_dir() || is_a_system_file(path) {
            return;
        }
        let name = name_of(path);
        if entry.path_is_symlink() {
            self.skipped.push(Skipped { file: name, cause: "It is a link, which is not followed.".into() });
        } else if sniff::is_suggested_by(path) {
            let state = entry.metadata().ok().and_then(|facts| Some((facts.len(), facts.modified().ok()?)));
            self.documents.push(Entry { name, path: path.into(), state });
        } else {
            self.other_files.push(name);
        }
    }

    /// It changes if any of its files does.
    pub fn stamp(&self) -> String {
        let states: Vec<_> = self.documents.iter().map(|entry| (&entry.path, entry.state)).collect();
        format!("{states:?} {:?}", self.other_files)
    }

    pub fn note(&self) -> Option<String> {
        let others = super::plural(self.other_files.len(), "file");
        (!self.other_files.is_empty())
            .then(|| format!("Left out, since their names are of no picture or PDF: {others}."))
    }
}
