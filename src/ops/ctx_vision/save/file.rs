//! A spreadsheet's name, and writing it into the output folder.

use std::io::ErrorKind;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::ops::Call;
use crate::source::media;
use crate::text::{self, quote};
use crate::work;
use crate::workbook::Kind;

const MOST_NAMESAKES: usize = 10_000;

#[derive(Default, Deserialize, JsonSchema)]
pub struct Saving {
    /// The file's name, ending in .xlsx or .csv.
    name: Option<String>,
    /// Replace a file of that name.
    overwrite: Option<bool>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Artifact {
    name: String,
    pub path: String,
    mime_type: &'static str,
    bytes: usize,
    pub sha256: String,
}

impl Artifact {
    pub fn of(path: &Path, mime_type: &'static str, bytes: &[u8]) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, path: path.display().to_string(), mime_type, bytes: bytes.len(), sha256: text::sha256(bytes) }
    }
}

impl Saving {
    fn name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| !name.is_empty())
    }

    pub fn kind(&self) -> Result<Kind> {
        self.name().map_or(Ok(Kind::Xlsx), |name| media::check_plain(name).and(Kind::of(name)))
    }

    fn file_name(&self) -> Option<String> {
        self.name().map(|name| if name.contains('.') { name.into() } else { format!("{name}.xlsx") })
    }

    /// Before the reading, which may take minutes.
    pub async fn check_free(&self, call: &Call) -> Result<()> {
        self.kind()?;
        let (folder, name) = (call.output_folder(), self.file_name().filter(|_| self.overwrite != Some(true)));
        work::blocking(move || match name.filter(|name| folder.join(name).symlink_metadata().is_ok()) {
            Some(taken) => Err(already_there(&taken)),
            None => media::check_writable(&folder).map_err(|error| not_written(&folder, &error)),
        })
        .await
    }

    /// Without a name, it is called `stem`, with a number if that is taken.
    pub async fn write(&self, call: &Call, stem: String, bytes: Vec<u8>) -> Result<Artifact> {
        let (kind, folder, given) = (self.kind()?, call.output_folder(), self.file_name());
        let overwrite = self.overwrite == Some(true) && given.is_some();
        work::blocking(move || {
            let numbered = |number: usize| match number {
                1 => format!("{stem}.{}", kind.ending()),
                _ => format!("{stem}-{number}.{}", kind.ending()),
            };
            // Another save may take a name between the look and the write.
            let free = (1..MOST_NAMESAKES).map(numbered).filter(|name| folder.join(name).symlink_metadata().is_err());
            let generated = free.take(if given.is_some() { 0 } else { MOST_NAMESAKES });
            for name in given.iter().cloned().chain(generated) {
                let path = folder.join(&name);
                match media::write_whole(&path, &bytes, overwrite) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    Err(error) => return Err(not_written(&path, &error)),
                    Ok(()) => return Ok(Artifact::of(&path, kind.mime_type(), &bytes)),
                }
            }
            Err(already_there(&given.unwrap_or_else(|| numbered(1))))
        })
        .await
    }
}

fn already_there(name: &str) -> Error {
    Code::Input.error(
        format!("{} already exists; it was left as it is.", quote(name)),
        "Choose another `name`, leave it out, or pass `overwrite`: true.",
    )
}

fn not_written(path: &Path, error: &std::io::Error) -> Error {
    Code::Input.error(
        format!("{} cannot be written: {error}.", path.display()),
        "Close it in other programs, and check that folder's permissions and the free space.",
    )
}
