//! Files that ffmpeg reads where they lie, since a recording may be larger than memory.

use std::io::Write;
use std::path::PathBuf;

use super::places::Places;
use super::{Facts, Origin, Place, Source, decode_base64};
use crate::config::environment;
use crate::document::sniff;
use crate::error::{Code, Error, Result};
use crate::picture::{Format, Size};
use crate::{scratch, text, work};

/// Hours of a screen recording, and a few seconds of hashing.
const MAX_BYTES: u64 = 8 << 30;

pub struct OnDisk {
    pub path: PathBuf,
    pub(super) length: u64,
    pub(super) sha256: String,
    pub(super) origin: Origin,
    /// Of base64.
    pub(super) _copy: Option<tempfile::TempPath>,
}

impl OnDisk {
    pub fn facts(&self, format: Format, size: Size) -> Facts {
        self.origin.facts(format, size, self.length as usize, self.sha256.clone())
    }
}

impl Source {
    /// Its format if it is one that only ffmpeg opens.
    pub async fn recording_format(&self, places: &Places) -> Result<Option<Format>> {
        /// Enough base64 for a `data:` prefix and the file's opening box.
        const START: usize = 512;
        match &self.place {
            Place::Base64(text) => {
                let start = text.get(..START).unwrap_or(text);
                let digits: String = start.rsplit(',').next().unwrap_or_default().split_whitespace().collect();
                let head =
                    decode_base64(digits.get(..digits.len() / 4 * 4).unwrap_or_default().into()).unwrap_or_default();
                Ok(sniff::recording(&head))
            }
            Place::Url(_) | Place::Kept(_) => Ok(None),
            named => {
                let (place, places) = (named.clone(), places.clone());
                work::blocking(move || Ok(sniff::recording(&place.find(&places)?.head()?))).await
            }
        }
    }

    pub async fn on_disk(self, places: Places) -> Result<OnDisk> {
        work::blocking(move || match self.place {
            Place::Base64(text) => {
                let bytes = decode_base64(text)?;
                let mut copy = scratch::file_in(&environment::temporary_folder()).map_err(Error::internal)?;
                copy.write_all(&bytes).map_err(Error::internal)?;
                let (path, length) = (copy.path().into(), bytes.len() as u64);
                Ok(OnDisk {
                    path,
                    length,
                    sha256: text::sha256(&bytes),
                    origin: Origin::base64(),
                    _copy: Some(copy.into_temp_path()),
                })
            }
            named => match named.find(&places)? {
                found if found.length > MAX_BYTES => {
                    Err(Code::TooLarge.error("The recording is larger than 8 GiB.", "Export the part that matters."))
                }
                found => found.hashed_in_place(),
            },
        })
        .await
    }
}
