//! From an op's picture argument to a file that has passed the limits.

mod address;
pub mod fetch;
mod file;
pub mod loaded;
pub mod media;
pub mod places;

use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::file::unreadable;
use self::places::Places;
use crate::error::{Code, Result};
use crate::picture::{Format, Limits, Original};
use crate::text::{self, pattern};
use crate::work::{self, MIB, Share};

const MAX_BASE64_BYTES: u64 = 20 * MIB;

#[derive(Deserialize, JsonSchema)]
struct PictureArguments {
    /// A file name in the media folder.
    #[serde(alias = "source")]
    image: Option<String>,
    /// The picture's bytes in base64, up to 20 MiB.
    image_base64: Option<String>,
    /// A path inside a workspace folder or the media folder.
    file_path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "PictureArguments")]
pub enum Source {
    Media(String),
    Base64(String),
    Path(String),
    Url(String),
}

impl TryFrom<PictureArguments> for Source {
    type Error = &'static str;

    fn try_from(arguments: PictureArguments) -> Result<Self, Self::Error> {
        // Some clients fill every optional argument, with an empty string.
        let given = |argument: Option<String>| argument.filter(|text| !text.is_empty());
        match (given(arguments.image), given(arguments.image_base64), given(arguments.file_path)) {
            (Some(name), None, None) => Ok(Self::Media(name)),
            (None, Some(base64), None) => Ok(Self::Base64(base64)),
            (None, None, Some(path)) => Ok(Self::from_path(path)),
            _ => Err("give exactly one of `image`, `image_base64` and `file_path`, and not empty"),
        }
    }
}

impl Source {
    pub fn from_path(path: String) -> Self {
        if pattern!(r"(?i)^\s*https?://").is_match(&path) { Self::Url(path) } else { Self::Path(path) }
    }

    /// Never fetches: only `load_image` does, through [`fetch::open`].
    pub async fn open(self, places: Places, limits: Limits) -> Result<Opened> {
        let found = match self {
            Self::Media(name) => work::blocking(move || places.media_file(&name)).await?,
            Self::Path(path) => work::blocking(move || places.file(&path)).await?,
            Self::Base64(text) => {
                let share = work::FILES.take(text.len() as u64).await;
                let bytes = work::blocking(move || decode_base64(text)).await?;
                return Opened::new(bytes.into(), Origin::base64(), limits, share).await;
            }
            Self::Url(_) => {
                return Err(Code::Input.error(
                    "This op fetches nothing; of the ops that take a picture, only load_image takes a URL.",
                    "Save it with image_context.fetch_image, then pass its name as `image`.",
                ));
            }
        };
        limits.check_bytes(found.length)?;
        let share = work::FILES.take(found.length).await;
        let (bytes, origin) = work::blocking(move || found.read(limits.max_bytes + 1)).await?;
        Opened::new(bytes.into(), origin, limits, share).await
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum From {
    Media,
    Workspace,
    Base64,
    Url,
}

#[derive(Clone)]
pub struct Origin {
    pub from: From,
    /// Both are empty for base64, which is named by its content.
    name: String,
    uri: String,
}

impl Origin {
    fn base64() -> Self {
        Self { from: From::Base64, name: String::new(), uri: String::new() }
    }
}

/// A picture's file in memory, which is accounted for until this is dropped.
pub struct Opened {
    pub original: Original,
    origin: Origin,
    sha256: Arc<OnceLock<String>>,
    _share: Share,
}

/// `result.picture`.
#[derive(Clone, Serialize)]
pub struct Facts {
    pub name: String,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    pub bytes: usize,
    pub sha256: String,
    pub frames: u32,
    pub from: From,
    #[serde(skip)]
    pub uri: String,
}

impl Opened {
    async fn new(bytes: Arc<Vec<u8>>, origin: Origin, limits: Limits, share: Share) -> Result<Self> {
        let original = Original::inspect(bytes.clone(), limits).await?;
        let sha256 = Arc::new(OnceLock::new());
        let early = sha256.clone();
        // Hashed beside the decoding that follows.
        tokio::task::spawn_blocking(move || {
            early.get_or_init(|| text::sha256(&bytes));
        });
        Ok(Self { original, origin, sha256, _share: share })
    }

    /// Empty for base64. Unlike [`Self::facts`], this does not wait for the hash.
    pub fn given_name(&self) -> &str {
        &self.origin.name
    }

    pub fn facts(&self) -> Facts {
        let (original, Origin { from, name, uri }) = (&self.original, self.origin.clone());
        let sha256 = self.sha256.get_or_init(|| text::sha256(original.bytes())).clone();
        Facts {
            name: if name.is_empty() {
                format!("base64-{}.{}", &sha256[..8], original.format().ending())
            } else {
                name
            },
            uri: if uri.is_empty() { format!("urn:sha256:{sha256}") } else { uri },
            format: original.format(),
            width: original.size().width,
            height: original.size().height,
            bytes: original.bytes().len(),
            sha256,
            frames: original.frames(),
            from,
        }
    }
}
