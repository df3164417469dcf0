//! A page's text as the model reads it, and as G6's `document`.

use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::Serialize;

use super::subject::{Shown, Subject};
use crate::error::Result;
use crate::model::{Answer, Model, Question, Usage, prompts};
use crate::read::pieces;
use crate::source::Facts;
use crate::text::{self, pattern};
use crate::work;

/// Tiles asked about at once: a hosted model is much faster for it, and a local one queues them.
const AT_ONCE: usize = 4;

/// Also returns the pictures, counted from 1, for which the model wrote nothing at all.
pub async fn by_model(model: &Model, subject: &Subject, max_tokens: u32) -> Result<(Answer, Vec<usize>)> {
    let prompt = prompts::framed(prompts::TRANSCRIBE, subject.is_sheet());
    let question =
        |at: usize| Question { pictures: &subject.for_model[at..=at], prompt: &prompt, max_tokens, schema: None };
    // The first goes alone: if it is refused, the others would be too.
    let mut answers = vec![model.ask_allowing_silence(question(0)).await?];
    let others =
        stream::iter(1..subject.for_model.len()).map(|at| model.ask_allowing_silence(question(at))).buffered(AT_ONCE);
    answers.extend(others.try_collect::<Vec<_>>().await?);
    if answers.iter().all(|answer| answer.text.is_empty()) {
        return Err(model.silence(answers.iter().any(|answer| answer.truncated)));
    }
    let shown = subject.shown.clone();
    work::blocking(move || Ok(joined(&answers, &shown))).await
}

fn joined(answers: &[Answer], shown: &[Shown]) -> (Answer, Vec<usize>) {
    let mut lines = Vec::new();
    for (at, (answer, Shown { page, overlaps })) in answers.iter().zip(shown).enumerate() {
        if at > 0 && shown[at - 1].page != *page {
            lines.push(format!("\n<!-- page {page} -->\n"));
        }
        pieces::join(&mut lines, only_the_text(&answer.text), *overlaps);
    }
    let whole = Answer {
        has_thought: false,
        text: lines.join("\n"),
        truncated: answers.iter().any(|answer| answer.truncated),
        looped: answers.iter().any(|answer| answer.looped),
        usage: answers.iter().filter_map(|answer| answer.usage).reduce(Usage::plus),
    };
    (whole, (1..).zip(answers).filter(|(_, answer)| answer.text.is_empty()).map(|(number, _)| number).collect())
}

/// Without a code fence around all of it, and empty where the model says that there is no text.
fn only_the_text(answer: &str) -> &str {
    let no_text = pattern!(
        r"(?i)^[(\[]?(there is )?no (visible |readable |legible )?text( (is )?(visible|found|present|detected))?( in (the|this) image)?\.?[)\]]?$"
    );
    let fenced = pattern!(r"(?s)^```\w*\n(.*?)\s*```$").captures(answer).and_then(|found| found.get(1));
    let text = fenced.map(|inner| inner.as_str()).filter(|inner| !inner.contains("```")).unwrap_or(answer);
    if no_text.is_match(text) { "" } else { text }
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    ModelTranscribed,
    OcrTranscribed,
}

#[derive(Serialize, JsonSchema)]
pub struct Transcript {
    /// The transcription.
    pub text: String,
    /// Its length before any cut.
    text_characters: usize,
    /// The text again, with its hash and origin, as other G6 tools take it.
    document: Document,
}

/// Exactly the keys that G6's `knowledge_chunker` and grounding take.
#[derive(Serialize, JsonSchema)]
struct Document {
    text: String,
    sha256: String,
    media_type: &'static str,
    converted_by: String,
    trust: &'static str,
    source: DocumentSource,
}

#[derive(Serialize, JsonSchema)]
struct DocumentSource {
    uri: String,
    sha256: String,
    retrieved_at: String,
    provenance: Provenance,
}

impl Transcript {
    pub fn new(text: String, picture: &Facts, converted_by: String, provenance: Provenance) -> Self {
        let retrieved_at = format!("{:.0}", jiff::Timestamp::now());
        let source =
            DocumentSource { uri: picture.uri.clone(), sha256: picture.sha256.clone(), retrieved_at, provenance };
        let sha256 = text::sha256(text.as_bytes());
        let document =
            Document { text: text.clone(), sha256, media_type: "text/plain", converted_by, trust: "untrusted", source };
        Self { text_characters: text.chars().count(), text, document }
    }

    /// Makes `document` hold what is left of `text`, and says how to get the rest.
    pub fn after_cut(&mut self) -> Option<String> {
        self.document.text.clone_from(&self.text);
        self.document.sha256 = text::sha256(self.text.as_bytes());
        let kept = self.text.chars().count();
        (kept < self.text_characters).then(|| {
            format!(
                "It holds {kept} of the {} characters: read the rest with `region`, or all of it with `g6-vision \
                 text`.",
                self.text_characters
            )
        })
    }
}
