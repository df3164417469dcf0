use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asking, Said, ask_in_words};
use crate::error::Result;
use crate::ops::{Call, Op, Permission, require_words};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Answer {
    #[serde(flatten)]
    asking: Asking,
    /// What to ask about the picture.
    #[schemars(length(max = 20000))]
    question: String,
}

impl Op for Answer {
    type Output = Said;

    const NAME: &'static str = "answer";
    const SUMMARY: &'static str = "Asks the configured model a question about a picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/chart.png", "question": "Which quarter is highest?"}"#;
    const PERMISSION: Permission = Permission::Open;

    fn check(&self) -> Result<()> {
        require_words("question", &self.question)
    }

    async fn run(self, call: &Call) -> Result<Done<Said>> {
        ask_in_words(call, self.asking, &self.question).await
    }
}
