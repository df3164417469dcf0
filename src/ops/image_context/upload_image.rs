use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::show::{Showing, show};
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::{Call, Grant, Op, Permission};
use crate::reply::{Done, Outcome, Output};
use crate::source::{Place, Source, media};
use crate::storage::Storage;

#[derive(Deserialize, JsonSchema)]
pub struct UploadImage {
    #[serde(flatten)]
    picture: Source,
}

#[derive(Serialize, JsonSchema)]
pub struct Uploaded {
    /// The link to the stored picture.
    url: String,
    /// Its name in the bucket.
    key: String,
    /// A user message in OpenAI's format that holds the link.
    message: Message,
    /// The `file_path`, `mime_type`, `original_size` and `compressed_size`.
    metadata: Metadata,
}

impl Output for Uploaded {}

/// A user message in OpenAI's format.
#[derive(Serialize, JsonSchema)]
struct Message {
    role: &'static str,
    content: [Part; 2],
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part {
    Text { text: String },
    ImageUrl { image_url: Link },
}

#[derive(Serialize, JsonSchema)]
struct Link {
    url: String,
}

#[derive(Serialize, JsonSchema)]
struct Metadata {
    file_path: String,
    mime_type: &'static str,
    original_size: usize,
    compressed_size: usize,
}

impl Op for UploadImage {
    type Output = Uploaded;

    const NAME: &'static str = "upload_image";
    const SUMMARY: &'static str =
        "Puts the picture, prepared as for `load_image`, in the S3-compatible storage of the key file.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png"}"#;
    const PERMISSION: Permission = Permission::Needed(Grant {
        entry: "image_context.upload_image",
        because: "sends the picture to outside storage",
        instead: "load_image shows a picture without storing it.",
    });

    async fn run(self, call: &Call) -> Result<Done<Uploaded>> {
        let storage = Storage::new(&call.config)?;
        let given_path = if let Place::Path(path) = &self.picture.place { Some(path.clone()) } else { None };
        let opened = call.open(self.picture, Limits::SHOW).await?;
        let ((prepared, notes), facts) = (show(call, &opened.page, Showing::default()).await?, opened.facts().await);
        drop(opened);

        // Some storage services take only ASCII in a key.
        let stem = media::stem(&facts.name).replace(|character: char| !character.is_ascii(), "_");
        let (time, ending) = (jiff::Timestamp::now().strftime("%Y%m%d_%H%M%S").to_string(), prepared.format().ending());
        let key = format!("loaded_images/{stem}_{time}_{:08x}.{ending}", fastrand::u32(..));
        let link = storage.put(&key, &prepared).await?;
        let url = String::from(link);
        let content = [
            Part::Text { text: format!("[Image loaded from '{}']", facts.name) },
            Part::ImageUrl { image_url: Link { url: url.clone() } },
        ];
        let metadata = Metadata {
            file_path: given_path.unwrap_or_else(|| facts.name.clone()),
            mime_type: prepared.format().mime_type(),
            original_size: facts.bytes,
            compressed_size: prepared.bytes().len(),
        };
        Ok(Outcome::new(
            Code::Uploaded,
            format!("Stored the picture as {key}."),
            "Anyone who has the link can see the picture while the link lasts.",
        )
        .noting(notes)
        .about(&facts)
        .with(Uploaded { url, key, message: Message { role: "user", content }, metadata }))
    }
}
