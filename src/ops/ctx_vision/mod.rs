//! `ctx_vision`: ask the configured model, and check what it says.

pub mod answer;
mod blocks;
pub mod check_reading;
mod citing;
pub mod compare;
mod cross_check;
pub mod describe;
pub mod detect_objects;
pub mod extract_data;
pub mod extract_text;
mod find_in_time;
pub mod find_text;
mod measure;
pub mod read_text;
pub mod save;
mod spots;
pub mod stats;
mod subject;
mod transcript;
pub mod verdicts;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::subject::{Needs, Subject};
use super::{Call, Region};
use crate::error::{Code, Error, Result};
use crate::model::{Answer, Model, Question, Usage, prompts};

use crate::reply::{Done, Outcome, Output, Part};
use crate::source::Source;
use crate::text::clip;

const SHORT_ANSWER_TOKENS: u32 = 1024;
const LONG_ANSWER_TOKENS: u32 = 4096;
const LOOPED: &str = "The model got stuck repeating itself: the repeats were removed, and the rest may be missing. \
                      Try a smaller `region`, or read_text.";

/// The arguments of every op that asks about one picture.
#[derive(Deserialize, JsonSchema)]
struct Asking {
    #[serde(flatten)]
    picture: Source,
    /// Look only at [left, top, right, bottom], in pixels of the whole upright picture.
    region: Option<Region>,
    /// The answer's limit: 1024 by default, 4096 for text and data.
    #[schemars(range(min = 64, max = 8192))]
    max_tokens: Option<u32>,
}

/// Whether an op that can do without the model should go on.
fn means_no_sight(error: &Error) -> bool {
    matches!(error.code, Code::NoModel | Code::NoImages)
}

/// What every answer of a model comes with.
#[derive(Serialize, JsonSchema)]
struct Claim {
    /// Whether the token limit cut the model's answer off.
    truncated: bool,
    /// The tokens that the provider counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Usage>,
}

impl Claim {
    fn of(answer: &Answer) -> Self {
        Self { truncated: answer.truncated, usage: answer.usage }
    }
}

/// The card for an answer that is recorded as the model's claim.
fn claimed(model: &Model, answer: &Answer, message: &str) -> Outcome {
    let label = model.config.label();
    Outcome::new(
        Code::Described,
        format!("{label} {message}"),
        "Check what matters against the picture, with load_image.",
    )
    .claimed_by(label, answer.usage)
    .noting(match answer {
        Answer { looped: true, .. } => Some(LOOPED),
        Answer { truncated: true, .. } => {
            Some("The answer is truncated: the token limit cut it off. Raise max_tokens for the rest.")
        }
        _ => None,
    })
    .screening(&answer.text)
}

#[derive(Serialize, JsonSchema)]
pub struct Said {
    /// The model's answer, in its own words.
    said: String,
    /// Its length before any cut.
    said_characters: usize,
    #[serde(flatten)]
    claim: Claim,
}

impl Output for Said {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("said", &mut self.said)]
    }

    fn lines(&self) -> Vec<String> {
        vec![self.said.clone()]
    }
}

fn said(model: &Model, answer: Answer) -> Done<Said> {
    let (claim, said_characters) = (Claim::of(&answer), answer.text.chars().count());
    claimed(model, &answer, "answered. That is a claim: nothing has checked it.").with(Said {
        said: answer.text,
        said_characters,
        claim,
    })
}

async fn ask_in_words(call: &Call, asking: Asking, task: &str) -> Result<Done<Said>> {
    let model = call.model().await?;
    let subject = Subject::open(call, asking.picture, asking.region, Needs::for_model(&model)).await?;
    let (prompt, max_tokens) =
        (prompts::framed(task, subject.is_sheet()), asking.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS));

    let answer =
        model.ask(Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: None }).await?;
    let Done { outcome, output } = said(&model, answer);
    Ok(subject.recorded_in(outcome).with(output))
}

fn not_the_json_asked_for(answer: &Answer, fault: &str) -> Error {
    let remedy = if answer.looped {
        LOOPED
    } else if answer.truncated {
        "The token limit cut the answer off: raise max_tokens, or ask for less."
    } else {
        "Try again, ask with ctx_vision.answer, or use a stronger model."
    };
    Code::ParseFailed.error(format!("The model's answer {fault}. It began: '{}'", clip(&answer.text, 160)), remedy)
}
