use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::show::{Showing, show};
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::{Call, Grant, Op, Permission};
use crate::reply::Outcome;
use crate::source::{Place, Source, media};
use crate::storage::Storage;

#[derive(Deserialize, JsonSchema)]
pub struct UploadImage {
    #[serde(flatten)]
    picture: Source,
}

#[derive(Serialize)]
struct Uploaded<'a> {
    url: &'a str,
    key: &'a str,
    message: Message<'a>,
    metadata: Metadata<'a>,
}

/// A user message in OpenAI's format.
#[derive(Serialize)]
struct Message<'a> {
    role: &'static str,
    content: [Part<'a>; 2],
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    Text { text: String },
    ImageUrl { image_url: Link<'a> },
}

#[derive(Serialize)]
struct Link<'a> {
    url: &'a str,
}

#[derive(Serialize)]
struct Metadata<'a> {
    file_path: &'a str,
    mime_type: &'static str,
    original_size: usize,
    compressed_size: usize,
}

impl Op for UploadImage {
    const NAME: &'static str = "upload_image";
    const SUMMARY: &'static str = "Puts the picture, prepared as for `load_image`, in the S3-compatible storage of the key file. Gives `url`, an OpenAI-format `message` that holds it, and `metadata`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png"}"#;
    const PERMISSION: Permission = Permission::Needed(Grant {
        entry: "image_context.upload_image",
        because: "sends the picture to outside storage",
        instead: "load_image shows a picture without storing it.",
    });

    async fn run(self, call: &Call) -> Result<Outcome> {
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
        let url = link.as_str();
        let content = [
            Part::Text { text: format!("[Image loaded from '{}']", facts.name) },
            Part::ImageUrl { image_url: Link { url } },
        ];
        let metadata = Metadata {
            file_path: given_path.as_deref().unwrap_or(&facts.name),
            mime_type: prepared.format().mime_type(),
            original_size: facts.bytes,
            compressed_size: prepared.bytes().len(),
        };
        Outcome::new(
            Code::Uploaded,
            format!("Stored the picture as {key}."),
            "Anyone who has the link can see the picture while the link lasts.",
        )
        .noting(notes)
        .about(&facts)?
        .with(Uploaded { url, key: &key, message: Message { role: "user", content }, metadata })
    }
}
