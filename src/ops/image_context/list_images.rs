use std::cmp::Reverse;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::sniff;
use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission, plural};
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::{name_behind_a_stub, unreadable};
use crate::text::clip;
use crate::work;

/// A whole folder may be in the cloud, and its names must leave the reply room for the list.
const LONGEST_CLOUD_NOTE: usize = 1000;

const PAGE: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct ListImages {
    /// A folder inside the workspace. By default, the media folder.
    folder: Option<String>,
    /// How many files to skip: the previous reply's `next_offset`.
    offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct File {
    name: String,
    bytes: u64,
    modified: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    /// The names of the loaded pictures.
    loaded: Vec<String>,
    /// The folder that was listed.
    folder: String,
    /// Each with its `name`, `bytes` and `modified` time.
    files: Vec<File>,
    /// The folders inside it, by name.
    subfolders: Vec<String>,
    /// How many of its files are no pictures or documents, going by their names.
    other_files: usize,
    /// How many files there are in all.
    total: usize,
    /// The `offset` that lists the next files, or null.
    next_offset: Option<usize>,
    /// The workspace's folders.
    folders: Vec<String>,
    #[serde(skip)]
    offset: usize,
}

impl Output for Listed {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("files", &mut self.files), Part::new("subfolders", &mut self.subfolders)]
    }

    fn after_cut(&mut self) -> Option<String> {
        self.next_offset = Some(self.offset + self.files.len()).filter(|&next| next < self.total);
        None
    }
}

impl Op for ListImages {
    type Output = Listed;

    const NAME: &'static str = "list_images";
    const SUMMARY: &'static str = "Lists a folder's pictures and PDFs, newest first, and its subfolders. Also names \
                                   the folders that may be read.";
    const EXAMPLE: &'static str = r#"{"folder": "media"}"#;
    const PERMISSION: Permission = Permission::Open;
    const NEEDS_KEY_FILE: bool = false;

    async fn run(self, call: &Call) -> Result<Done<Listed>> {
        let (places, media, offset) = (call.places(), call.config.media(), self.offset.unwrap_or(0));
        let listing = work::blocking(move || {
            let folder =
                self.folder.filter(|folder| !folder.is_empty()).map_or(Ok(media), |folder| places.folder(&folder))?;
            Ok((contents(&folder)?, folder))
        });
        let (Contents { files: all, subfolders, other_files, in_the_cloud }, folder) = listing.await?;
        let total = all.len();
        let files: Vec<File> = all.into_iter().skip(offset).take(PAGE).collect();

        let next_offset = Some(offset + files.len()).filter(|&next| next < total);
        let spelt = |path: &PathBuf| path.display().to_string();
        let (loaded, folders) = (call.session.loaded.names(), call.config.workspace.iter().map(spelt).collect());
        Ok(Outcome::new(
            Code::Listed,
            format!("{} holds {}.", folder.display(), plural(total, "picture")),
            "Show one with load_image, giving the folder and its name as `file_path`.",
        )
        .noting(next_offset.map(|_| "Pass `next_offset` as `offset` for the next files."))
        .noting((other_files > 0).then(|| {
            format!("Not listed, since their names are of no picture or PDF: {}.", plural(other_files, "other file"))
        }))
        .noting((!in_the_cloud.is_empty()).then(|| {
            format!(
                "Only in the cloud, to be downloaded first: {}.",
                clip(&in_the_cloud.join(", "), LONGEST_CLOUD_NOTE)
            )
        }))
        .noting(call.config.problem.as_ref().map(ToString::to_string))
        .with(Listed {
            loaded,
            folder: spelt(&folder),
            files,
            subfolders,
            other_files,
            total,
            next_offset,
            folders,
            offset,
        }))
    }
}

#[derive(Default)]
struct Contents {
    /// Newest first.
    files: Vec<File>,
    subfolders: Vec<String>,
    other_files: usize,
    in_the_cloud: Vec<String>,
}

/// A link counts among the other files, since it may lead outside. Hidden entries do not count at all.
fn contents(folder: &Path) -> Result<Contents> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::default()),
        entries => entries.map_err(|error| unreadable(&folder.to_string_lossy(), &error))?,
    };
    let (mut contents, mut dated) = (Contents::default(), Vec::new());
    for entry in entries.flatten() {
        match (entry.file_name().into_string(), entry.metadata()) {
            (Ok(name), _) if name.starts_with('.') => {
                contents.in_the_cloud.extend(name_behind_a_stub(&name).map(String::from))
            }
            (Ok(name), Ok(facts)) if facts.is_dir() => contents.subfolders.push(name),
            (Ok(name), Ok(facts)) if facts.is_file() && sniff::is_suggested_by(&entry.path()) => {
                dated.push((Reverse(facts.modified().unwrap_or(SystemTime::UNIX_EPOCH)), name, facts.len()));
            }
            _ => contents.other_files += 1,
        }
    }
    dated.sort();
    contents.subfolders.sort();
    let spelt = |time: SystemTime| format!("{:.0}", jiff::Timestamp::try_from(time).unwrap_or_default());
    contents.files =
        dated.into_iter().map(|(Reverse(time), name, bytes)| File { name, bytes, modified: spelt(time) }).collect();
    Ok(contents)
}
