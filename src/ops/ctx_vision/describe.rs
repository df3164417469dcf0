use schemars::JsonSchema;
use serde::Deserialize;

use super::said::{Hearing, Said};
use super::witness::Checking;
use super::{Asking, Needs, SHORT_ANSWER_TOKENS, Subject};
use crate::error::Result;
use crate::model::{Question, prompts};
use crate::ops::reading::START_TESSERACT;
use crate::ops::{Call, Op, Permission};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Describe {
    #[serde(flatten)]
    asking: Asking,
    /// What to describe, or how.
    #[schemars(length(max = 20000))]
    prompt: Option<String>,
    #[serde(flatten)]
    checking: Checking,
}

impl Op for Describe {
    type Output = Said;

    const NAME: &'static str = "describe";
    const SUMMARY: &'static str = "Has the configured model describe a picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png"}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.checking.readers.check()
    }

    async fn run(self, call: &Call) -> Result<Done<Said>> {
        let task = self.prompt.filter(|prompt| !prompt.trim().is_empty());
        let (witness, model, region) = (self.checking.witness(call)?, call.model().await?, self.asking.region);
        let opened = call.open(self.asking.picture, witness.limits()).await?;
        witness.may_read(&opened)?;
        let subject = Subject::of(&opened, vec![opened.page.number], region, Needs::for_model(&model)).await?;
        let prompt = prompts::framed(task.as_deref().unwrap_or(prompts::DESCRIBE), subject.is_sheet());
        let max_tokens = self.asking.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS);

        let question = Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: None };
        let (answer, testimony) =
            tokio::try_join!(model.ask(question), witness.read(call, opened, subject.pages.clone(), region))?;

        let hearing = Hearing {
            model: &model,
            question: task.as_deref().unwrap_or_default(),
            witness: &witness,
            testimonies: vec![testimony],
        };
        let Done { outcome, output } = hearing.of(answer).await?;
        Ok(subject.recorded_in(outcome).with(output))
    }
}
