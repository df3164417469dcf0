use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission, plural};

use crate::reply::Outcome;
use crate::source::unreadable;
use crate::text::keep_within;
use crate::work;

const PAGE: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct ListImages {
    /// A folder inside the workspace. By default, the media folder.
    folder: Option<String>,
    /// How many files to skip: the previous reply's `next_offset`.
    offset: Option<usize>,
}

#[derive(Serialize)]
struct File {
    name: String,
    bytes: u64,
    modified: String,
}

#[derive(Serialize)]
struct Listed {
    loaded: Vec<String>,
    folder: String,
    files: Vec<File>,
    total: usize,
    next_offset: Option<usize>,
    folders: Vec<String>,
}

impl Op for ListImages {
    const NAME: &'static str = "list_images";
    const SUMMARY: &'static str = "Lists a folder's pictures, newest first and 100 at a time. Gives `files`, `total`, `next_offset`, the `loaded` pictures and the workspace's `folders`.";
    const EXAMPLE: &'static str = r#"{"folder": "media"}"#;
    const PERMISSION: Permission = Permission::Open;
    const NEEDS_KEY_FILE: bool = false;

    async fn run(self, call: &Call) -> Result<Outcome> {
        let (places, media, offset) = (call.places(), call.config.media(), self.offset.unwrap_or(0));
        let listing = work::blocking(move || {
            let folder =
                self.folder.filter(|folder| !folder.is_empty()).map_or(Ok(media), |folder| places.folder(&folder))?;
            Ok((pictures(&folder)?, folder))
        });
        let (all, folder) = listing.await?;
        let total = all.len();
        let mut files: Vec<File> = all.into_iter().skip(offset).take(PAGE).collect();
        keep_within(&mut files, call.room(30_000));
        let next_offset = Some(offset + files.len()).filter(|&next| next < total);
        let spelt = |path: &PathBuf| path.display().to_string();
        let (loaded, folders) = (call.session.loaded.names(), call.config.workspace.iter().map(spelt).collect());
        Outcome::new(
            Code::Listed,
            format!("{} holds {}.", folder.display(), plural(total, "picture")),
            "Show one with load_image, giving the folder and its name as `file_path`.",
        )
        .noting(next_offset.map(|next| format!("Pass offset {next} for the next page.")))
        .noting(call.config.problem.as_ref().map(ToString::to_string))
        .with(Listed { loaded, folder: spelt(&folder), files, total, next_offset, folders })
    }
}

/// Newest first. Links are left out, since they may lead outside.
fn pictures(folder: &Path) -> Result<Vec<File>> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| unreadable(&folder.to_string_lossy(), &error))?,
    };
    let picture = |entry: std::fs::DirEntry| {
        let facts = entry
            .metadata()
            .ok()
            .filter(|facts| facts.is_file() && crate::document::sniff::is_suggested_by(&entry.path()))?;
        Some((
            std::cmp::Reverse(facts.modified().unwrap_or(SystemTime::UNIX_EPOCH)),
            entry.file_name().into_string().ok()?,
            facts.len(),
        ))
    };
    let mut found: Vec<_> = entries.flatten().filter_map(picture).collect();
    found.sort();
    let spelt = |time: SystemTime| format!("{:.0}", jiff::Timestamp::try_from(time).unwrap_or_default());
    Ok(found.into_iter().map(|(modified, name, bytes)| File { name, bytes, modified: spelt(modified.0) }).collect())
}
