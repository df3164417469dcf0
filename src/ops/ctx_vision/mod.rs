//! `ctx_vision`: ask the configured model, and check what it says.

pub mod answer;
mod blocks;
mod boxes;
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
mod passages;
pub mod read_text;
pub mod review;
mod said;
pub mod save;
mod spots;
pub mod stats;
mod subject;
mod transcript;
pub mod verdicts;
mod witness;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::subject::{Needs, Subject};
use super::Region;
use crate::error::{Code, Error};
use crate::model::{Answer, Model, Usage, phrases};
use crate::reply::{Outcome, Risk};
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

/// The card for an answer that is recorded as the model's claim. Its first note says so in a brief reply too.
fn claimed(model: &Model, answer: &Answer, message: &str) -> Outcome {
    let label = model.config.label();
    let outcome = Outcome::new(
        Code::Described,
        format!("The model {message}"),
        "Check what matters against the picture, with load_image.",
    )
    .noting([format!("That is a claim of {label}.")])
    .claimed_by(label, answer.usage)
    .noting(match answer {
        Answer { looped: true, .. } => Some(LOOPED),
        Answer { truncated: true, .. } => {
            Some("The answer is truncated: the token limit cut it off. Raise max_tokens for the rest.")
        }
        _ => None,
    })
    .screening(&answer.text);
    match phrases::says_it_got_no_picture(&answer.text) {
        true => outcome.warning(
            Risk::MisreadImage,
            "The model says that it got no picture, so this is no answer.",
            "Ask again, or check that its server passes pictures on.",
        ),
        false => outcome,
    }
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
