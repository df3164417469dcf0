use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission};
use crate::reply::{Done, Outcome, Output};
use crate::source::Source;

#[derive(Deserialize, JsonSchema)]
pub struct GetImageInfo {
    #[serde(flatten)]
    picture: Source,
}

/// All that it finds is in `picture`.
#[derive(Serialize, JsonSchema)]
pub struct Inspected {}

impl Output for Inspected {}

impl Op for GetImageInfo {
    type Output = Inspected;

    const NAME: &'static str = "get_image_info";
    const SUMMARY: &'static str = "Decodes a picture whole and writes nothing.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png"}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Inspected>> {
        let opened = call.open(self.picture, Limits::SHOW).await?;
        opened.page.verify().await?;
        let facts = opened.facts().await;
        let message = format!("'{}' is a {} {} that decodes whole.", facts.name, opened.page.size, facts.format.name());
        Ok(Outcome::new(Code::MediaMeasured, message, "Show it with load_image.").about(&facts).with(Inspected {}))
    }
}
