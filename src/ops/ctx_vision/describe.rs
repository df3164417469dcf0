use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asking, Said, ask_in_words};
use crate::error::Result;
use crate::model::prompts;
use crate::ops::{Call, Op, Permission};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Describe {
    #[serde(flatten)]
    asking: Asking,
    /// What to describe, or how.
    #[schemars(length(max = 20000))]
    prompt: Option<String>,
}

impl Op for Describe {
    type Output = Said;

    const NAME: &'static str = "describe";
    const SUMMARY: &'static str = "Has the configured model describe a picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png"}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Said>> {
        let task = self.prompt.filter(|prompt| !prompt.trim().is_empty());
        ask_in_words(call, self.asking, task.as_deref().unwrap_or(prompts::DESCRIBE)).await
    }
}
