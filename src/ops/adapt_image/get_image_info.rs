use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission};
use crate::reply::Outcome;
use crate::source::Source;

#[derive(Deserialize, JsonSchema)]
pub struct GetImageInfo {
    #[serde(flatten)]
    picture: Source,
}

impl Op for GetImageInfo {
    const NAME: &'static str = "get_image_info";
    const SUMMARY: &'static str = "Decodes a picture whole and writes nothing. Gives `picture`: its format, upright size, bytes, hash and frames.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png"}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Outcome> {
        let opened = call.open(self.picture, Limits::SHOW).await?;
        opened.page.verify().await?;
        let facts = opened.facts().await;
        let message = format!("'{}' is a {} {} that decodes whole.", facts.name, opened.page.size, facts.format.name());
        Outcome::new(Code::MediaMeasured, message, "Show it with load_image.").about(&facts)
    }
}
