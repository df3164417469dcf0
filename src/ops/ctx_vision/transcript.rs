//! A page's text as the model reads it, and as G6's `document`.

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use super::Subject;
use crate::error::Result;
use crate::model::{Answer, Model, Question, Usage, prompts};
use crate::ocr::pieces;
use crate::source::Facts;
use crate::text::{self, pattern};

/// Tiles asked about at once: a hosted model is much faster for it, and a local one queues them.
const AT_ONCE: usize = 4;

pub async fn by_model(model: &Model, subject: &Subject, max_tokens: u32) -> Result<Answer> {
    let prompt = prompts::framed(prompts::TRANSCRIBE, subject.is_sheet());
    let question =
        |at: usize| Question { pictures: &subject.for_model[at..=at], prompt: &prompt, max_tokens, schema: None };
    // The first goes alone: if it is refused, the others would be too.
    let mut answers = vec![model.ask(question(0)).await?];
    answers.extend(
        stream::iter(1..subject.for_model.len())
            .map(|at| model.ask(question(at)))
            .buffered(AT_ONCE)
            .try_collect::<Vec<_>>()
            .await?,
    );

    let mut lines = Vec::new();
    for (at, answer) in answers.iter().enumerate() {
        pieces::join(
            &mut lines,
            only_the_text(&answer.text),
            subject.pieces.get(at).is_some_and(|piece| piece.overlaps),
        );
    }
    Ok(Answer {
        text: lines.join("\n"),
        truncated: answers.iter().any(|answer| answer.truncated),
        usage: answers.iter().filter_map(|answer| answer.usage).reduce(Usage::plus),
    })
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

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    ModelTranscribed,
    OcrTranscribed,
}

#[derive(Serialize)]
pub struct Transcript<'a> {
    text: &'a str,
    /// Before any cut.
    text_characters: usize,
    document: Document<'a>,
}

/// Exactly the keys that G6's `knowledge_chunker` and grounding take.
#[derive(Serialize)]
struct Document<'a> {
    text: &'a str,
    sha256: String,
    media_type: &'static str,
    converted_by: String,
    trust: &'static str,
    source: DocumentSource<'a>,
}

#[derive(Serialize)]
struct DocumentSource<'a> {
    uri: &'a str,
    sha256: &'a str,
    retrieved_at: String,
    provenance: Provenance,
}

impl<'a> Transcript<'a> {
    pub fn new(whole: &'a str, room: usize, picture: &'a Facts, converted_by: String, provenance: Provenance) -> Self {
        let text = text::start_within(whole, room);
        let retrieved_at = format!("{:.0}", jiff::Timestamp::now());
        let source = DocumentSource { uri: &picture.uri, sha256: &picture.sha256, retrieved_at, provenance };
        let sha256 = text::sha256(text.as_bytes());
        let document = Document { text, sha256, media_type: "text/plain", converted_by, trust: "untrusted", source };
        Self { text, text_characters: whole.chars().count(), document }
    }

    pub fn note(&self) -> Option<String> {
        let kept = self.text.chars().count();
        (kept < self.text_characters).then(|| {
            format!(
                "To fit the client, the text was cut to {kept} of its {} characters: read the rest with `region`, or all of it with `g6-vision text`.",
                self.text_characters
            )
        })
    }
}
