//! The kinds of file, and their names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
    Gif,
    Webp,
    Svg,
    Bmp,
    Tiff,
    Heic,
    Pdf,
    /// These three are opened only by ffmpeg. MP4 stands for MOV too, and MKV for WebM.
    Mp4,
    Mkv,
    Avif,
}

impl Format {
    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::Webp => "image/webp",
            Self::Svg => "image/svg+xml",
            Self::Bmp => "image/bmp",
            Self::Tiff => "image/tiff",
            Self::Heic => "image/heic",
            Self::Mp4 => "video/mp4",
            Self::Mkv => "video/x-matroska",
            Self::Avif => "image/avif",
            Self::Pdf => "application/pdf",
        }
    }

    /// The file name endings of this format, the usual one first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Png => &["png"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::Gif => &["gif"],
            Self::Webp => &["webp"],
            Self::Svg => &["svg", "svgz"],
            Self::Bmp => &["bmp"],
            Self::Tiff => &["tiff", "tif"],
            Self::Heic => &["heic", "heif"],
            Self::Mp4 => &["mp4", "mov", "m4v"],
            Self::Mkv => &["mkv", "webm"],
            Self::Avif => &["avif"],
            Self::Pdf => &["pdf"],
        }
    }

    /// Whether a file can hold a whole book.
    pub fn has_pages(self) -> bool {
        matches!(self, Self::Tiff | Self::Pdf)
    }

    pub fn ending(self) -> &'static str {
        self.endings()[0]
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}
