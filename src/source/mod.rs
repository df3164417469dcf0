//! From an op's picture argument to a document that has passed the limits.

mod address;
pub mod fetch;
mod file;
pub mod loaded;
pub mod media;
mod opened;
pub mod places;
mod recording;

use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use self::file::Found;
pub use self::file::{name_behind_a_stub, only_in_the_cloud, unreadable};
use self::opened::Origin;
pub use self::opened::{Facts, From, Kept, Opened, Selection};
use self::places::Places;
pub use self::recording::OnDisk;
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::resources::{MIB, Resources};
use crate::text::pattern;
use crate::work;

const MAX_BASE64_BYTES: u64 = 20 * MIB;
/// The coarsest disks keep a file's time to two seconds.
const CLOCK_STEP: std::time::Duration = std::time::Duration::from_secs(2);

pub struct Stamp {
    pub text: String,
    /// False for a file so new that it could change again and keep its time.
    pub is_settled: bool,
}

#[derive(Deserialize, JsonSchema)]
struct PictureArguments {
    /// A path inside a workspace folder or the media folder.
    file_path: Option<String>,
    /// A file name in the media folder.
    #[serde(alias = "source")]
    image: Option<String>,
    /// The file's bytes in base64, up to 20 MiB.
    image_base64: Option<String>,
    /// The page of a PDF or TIFF, from 1.
    page: Option<u32>,
    /// Opens a locked PDF.
    password: Option<String>,
    /// The second of an animation or recording.
    #[schemars(range(min = 0))]
    at: Option<f64>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "PictureArguments")]
#[schemars(with = "PictureArguments")]
pub struct Source {
    pub place: Place,
    pub selection: Selection,
}

/// For an op that can also take a folder.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "PictureArguments")]
#[schemars(with = "PictureArguments")]
pub struct MaybeSource {
    pub source: Option<Source>,
    /// For the files of the folder.
    pub password: Option<String>,
}

impl TryFrom<PictureArguments> for MaybeSource {
    type Error = &'static str;

    fn try_from(arguments: PictureArguments) -> Result<Self, Self::Error> {
        let is_given = [&arguments.image, &arguments.image_base64, &arguments.file_path]
            .into_iter()
            .flatten()
            .any(|text| !text.is_empty());
        let password = arguments.password.clone().filter(|password| !password.is_empty());
        Ok(Self { source: is_given.then(|| arguments.try_into()).transpose()?, password })
    }
}

#[derive(Clone)]
pub enum Place {
    Media(String),
    Base64(String),
    Path(String),
    Url(String),
    Kept(Arc<Kept>),
}

impl TryFrom<PictureArguments> for Source {
    type Error = &'static str;

    fn try_from(arguments: PictureArguments) -> Result<Self, Self::Error> {
        // Some clients fill every optional argument, with an empty string.
        let given = |argument: Option<String>| argument.filter(|text| !text.is_empty());
        let place = match (given(arguments.image), given(arguments.image_base64), given(arguments.file_path)) {
            (Some(name), None, None) => Place::Media(name),
            (None, Some(base64), None) => Place::Base64(base64),
            (None, None, Some(path)) => Self::from_path(path).place,
            _ => return Err("give exactly one of `image`, `image_base64` and `file_path`, and not empty"),
        };
        let password = given(arguments.password).map(SecretString::from);
        Ok(Self { place, selection: Selection { page: arguments.page, password, at: arguments.at } })
    }
}

impl Source {
    pub fn from_path(path: String) -> Self {
        let place = if pattern!(r"(?i)^\s*https?://").is_match(&path) { Place::Url(path) } else { Place::Path(path) };
        Self { place, selection: Selection::default() }
    }

    /// A file that the server has kept, at the page at which it was open.
    pub fn kept(kept: Arc<Kept>) -> Self {
        Self { selection: kept.selection.clone(), place: Place::Kept(kept) }
    }

    /// What tells this file, in its present state and with this selection, from any other, without reading it.
    pub async fn stamp(&self, places: &Places) -> Result<Stamp> {
        let (Self { place, selection }, places) = (self.clone(), places.clone());
        work::blocking(move || {
            let (file, modified) = match place {
                Place::Base64(text) => (text, None),
                Place::Kept(kept) => (format!("{:p}", Arc::as_ptr(&kept)), None),
                named => named
                    .find(&places)
                    .map(|found| (format!("{:?} {} {:?}", found.path, found.length, found.modified), found.modified))?,
            };
            let password = selection.password.as_ref().map(ExposeSecret::expose_secret);
            let text =
                crate::text::sha256(format!("{file} {:?} {:?} {password:?}", selection.page, selection.at).as_bytes());
            Ok(Stamp {
                text,
                is_settled: modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > CLOCK_STEP),
            })
        })
        .await
    }

    /// The file's length, once it is known to be within the limits. No file is held open afterwards.
    pub async fn measure(&self, places: &Places, limits: Limits) -> Result<u64> {
        match &self.place {
            Place::Base64(text) => Ok(text.len() as u64),
            Place::Kept(kept) => Ok(kept.length),
            named => {
                let (place, places) = (named.clone(), places.clone());
                work::blocking(move || place.find(&places)?.checked_length(limits)).await
            }
        }
    }
}

impl Place {
    /// Never fetches: only `load_image` does, through [`fetch::open`].
    fn find(&self, places: &Places) -> Result<Found> {
        match self {
            Self::Media(name) => places.media_file(name),
            Self::Path(path) => places.file(path),
            Self::Url(_) | Self::Base64(_) | Self::Kept(_) => Err(Code::Input.error(
                "This op fetches nothing; of the ops that take a picture, only load_image takes a URL.",
                "Save it with image_context.fetch_image, then pass its name as `image`.",
            )),
        }
    }

    fn read(self, places: &Places, limits: Limits) -> Result<(Arc<Vec<u8>>, Origin)> {
        match self {
            Self::Base64(text) => Ok((decode_base64(text)?.into(), Origin::base64())),
            Self::Kept(kept) => kept.read(),
            named => named.find(places)?.read(limits),
        }
    }
}

/// Opens several files with one reservation for them all, since two calls that each held some could starve each other.
pub async fn open_all(
    sources: Vec<Source>,
    places: &Places,
    limits: Limits,
    resources: &Arc<Resources>,
) -> Result<Vec<Opened>> {
    /// More than a phone's usual photo. Such a picture may wait long for memory, however small its file is.
    const MOST_PIXELS_OF_A_SMALL_JOB: u64 = 16_000_000;
    let mut length = 0;
    for source in &sources {
        length += source.measure(places, limits).await?;
    }
    let pool = if limits.is_slow { &resources.files_to_read } else { &resources.files };
    let (share, mut opened) = (Arc::new(pool.take(length).await), Vec::new());
    for Source { place, selection } in sources {
        let places = places.clone();
        let (bytes, origin) = work::blocking(move || place.read(&places, limits)).await?;
        opened.push(Opened::new(bytes, origin, selection, limits, share.clone(), resources).await?);
    }
    if opened.iter().any(|one| one.page.size.pixels() > MOST_PIXELS_OF_A_SMALL_JOB) {
        pool.move_to_the_large(&share, length);
    }
    Ok(opened)
}

fn decode_base64(text: String) -> Result<Vec<u8>> {
    let start = pattern!(r"(?i)^\s*data:[^,]{0,200},").find(&text).map_or(0, |prefix| prefix.end());
    let mut text = text.into_bytes();
    text.drain(..start);
    text.retain(|byte| !byte.is_ascii_whitespace());
    let digits = text.iter().rposition(|&byte| byte != b'=').map_or(0, |last| last + 1);
    if digits as u64 * 3 / 4 > MAX_BASE64_BYTES {
        return Err(Code::TooLarge.error(
            "`image_base64` holds more than 20 MiB.",
            "Pass the file as `file_path`, or make a smaller copy with adapt_image.resize.",
        ));
    }
    let any_padding = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    GeneralPurpose::new(&base64::alphabet::STANDARD, any_padding).decode(&text).map_err(|error| {
        Code::Input.error(
            format!("`image_base64` is not valid base64: {}.", error.to_string().trim_end_matches('.')),
            "Pass the file's bytes in standard base64, or its path as `file_path`.",
        )
    })
}
