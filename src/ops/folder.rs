//! The documents in a folder and its subfolders, for the ops that go through them all.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::Serialize;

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
        let (mut folder, mut pending, mut seen) = (Self::default(), vec![root.to_owned()], 0);
        let name_of = |path: &Path| {
            path.strip_prefix(root)
                .unwrap_or(path)
                .iter()
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/")
        };
        while let Some(inner) = pending.pop() {
            let entries = match inner.read_dir() {
                Ok(entries) => entries,
                Err(error) if inner == root => return Err(unreadable(&root.to_string_lossy(), &error)),
                Err(error) => {
                    folder
                        .skipped
                        .push(Skipped { file: name_of(&inner), cause: format!("The folder cannot be read: {error}.") });
                    continue;
                }
            };
            for entry in entries.flatten() {
                let (path, own_name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                if let Some(name) = name_behind_a_stub(&own_name) {
                    folder
                        .skipped
                        .push(Skipped { file: name_of(&inner.join(name)), cause: only_in_the_cloud(name).cause });
                }
                match entry.file_type() {
                    _ if own_name.starts_with('.') => continue,
                    Ok(kind) if kind.is_dir() => pending.push(path),
                    Ok(kind) if kind.is_symlink() => folder
                        .skipped
                        .push(Skipped { file: name_of(&path), cause: "It is a link, which is not followed.".into() }),
                    _ if sniff::is_suggested_by(&path) => {
                        let state = entry.metadata().ok().and_then(|facts| Some((facts.len(), facts.modified().ok()?)));
                        folder.documents.push(Entry { name: name_of(&path), path, state });
                    }
                    _ if is_a_system_file(&path) => {}
                    _ => folder.other_files.push(name_of(&path)),
                }
                seen += 1;
                if folder.documents.len() > MOST_DOCUMENTS || seen > MOST_ENTRIES {
                    let cause =
                        format!("The folder holds more than {MOST_DOCUMENTS} documents, or {MOST_ENTRIES} files.");
                    return Err(Code::TooLarge.error(cause, "Name one of the folders inside it."));
                }
            }
        }
        folder.documents.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(folder)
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
