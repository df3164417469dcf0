//! `ctx_vision`: ask the configured model, and check what it says.

pub mod answer;
pub mod compare;
mod cross_check;
pub mod describe;
pub mod detect_objects;
pub mod extract_data;
pub mod extract_text;
pub mod find_text;
pub mod stats;
mod subject;
mod transcript;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::subject::{Needs, Subject};
use super::{Call, Grant, Region};
use crate::error::{Code, Error, Result};
use crate::model::{Answer, Model, Question, Usage, prompts};
use crate::ocr::{self, Reader, Readers};
use crate::reply::Outcome;
use crate::source::Source;
use crate::text::{clip, start_within};

const SHORT_ANSWER_TOKENS: u32 = 1024;
const LONG_ANSWER_TOKENS: u32 = 4096;
const SAID_BYTES: usize = 40_000;

const READ_TEXT: Grant = Grant {
    entry: "ctx_vision.extract_text",
    because: "may start Tesseract",
    instead: "ctx_vision.answer can ask the model to read the text, unchecked, and load_image shows the picture.",
};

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

/// The arguments of every op that reads text independently.
#[derive(Deserialize, JsonSchema)]
struct ReaderChoice {
    /// The independent reader; tesseract by default. ppocr and both need `g6-vision setup reader`.
    reader: Option<Reader>,
    /// Tesseract's language codes, such as deu or deu+eng.
    language: Option<String>,
}

impl ReaderChoice {
    fn check(&self) -> Result<()> {
        self.language.as_deref().map_or(Ok(()), ocr::check_language)
    }

    fn find(&self, call: &Call) -> Result<Readers> {
        Readers::find(self.reader.unwrap_or_default(), self.language.as_deref(), &call.config.ocr)
    }
}

/// Whether an op that can do without the model should go on.
fn means_no_sight(error: &Error) -> bool {
    matches!(error.code, Code::NoModel | Code::NoImages)
}

/// An answer recorded as the model's claim.
fn claim(model: &Model, answer: &Answer, message: &str) -> Result<Outcome> {
    #[derive(Serialize)]
    struct Claim {
        truncated: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        usage: Option<Usage>,
    }
    let label = model.config.label();
    Outcome::new(
        Code::Described,
        format!("{label} {message}"),
        "Check what matters against the picture, with load_image.",
    )
    .claimed_by(label, answer.usage)
    .noting(
        answer
            .truncated
            .then_some("The answer is truncated: the token limit cut it off. Raise max_tokens for the rest."),
    )
    .screening(&answer.text)
    .with(Claim { truncated: answer.truncated, usage: answer.usage })
}

/// A claim in the model's own words.
fn said(call: &Call, model: &Model, answer: &Answer) -> Result<Outcome> {
    #[derive(Serialize)]
    struct Said<'a> {
        said: &'a str,
        said_characters: usize,
    }
    let said = start_within(&answer.text, call.room(SAID_BYTES));
    claim(model, answer, "answered. That is a claim: nothing has checked it.")?
        .noting((said.len() < answer.text.len()).then_some("`said` was cut to fit the client."))
        .with(Said { said, said_characters: answer.text.chars().count() })
}

async fn ask_in_words(call: &Call, asking: Asking, task: &str) -> Result<Outcome> {
    let mut model = call.model().await?;
    let subject = Subject::open(call, asking.picture, asking.region, Needs::for_model(&model)).await?;
    let (prompt, max_tokens) =
        (prompts::framed(task, subject.is_sheet()), asking.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS));
    model.start_clock();
    let answer =
        model.ask(Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: None }).await?;
    subject.recorded_in(said(call, &model, &answer)?)
}

fn not_the_json_asked_for(answer: &Answer, fault: &str) -> Error {
    let remedy = if answer.truncated {
        "The token limit cut the answer off: raise max_tokens, or ask for less."
    } else {
        "Try again, ask with ctx_vision.answer, or use a stronger model."
    };
    Code::ParseFailed.error(format!("The model's answer {fault}. It began: '{}'", clip(&answer.text, 160)), remedy)
}
