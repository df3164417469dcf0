//! Google's Gemini API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dialect, Fault, Probe, Question, Request, Usage, parse};
use crate::config::ModelConfig;
use crate::text::{path_segment, pattern};

pub struct Gemini;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Generated {
    candidates: Vec<Candidate>,
    prompt_feedback: Feedback,
    usage_metadata: Tokens,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    content: Content,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content {
    parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    text: String,
    thought: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    block_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    prompt_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
}

impl Dialect for Gemini {
    fn headers(&self, _: &ModelConfig, key: Option<&str>) -> Vec<(&'static str, String)> {
        Vec::from_iter(key.map(|key| ("x-goog-api-key", key.into())))
    }

    fn request(&self, model: &ModelConfig, question: Question) -> Request {
        let pictures = question
            .pictures
            .iter()
            .map(|p| json!({"inlineData": {"mimeType": p.format().mime_type(), "data": p.base64()}}));
        let parts: Vec<Value> = pictures.chain([json!({"text": question.prompt})]).collect();
        let mut generation = json!({"maxOutputTokens": question.max_tokens});
        if let Some(schema) = question.schema {
            generation["responseMimeType"] = "application/json".into();
            generation["responseJsonSchema"] = schema.clone();
        }
        let name = path_segment(model.name.trim_start_matches("models/"));
        Request {
            url: format!("{}/v1beta/models/{name}:generateContent", model.base()),
            body: Some(json!({"contents": [{"role": "user", "parts": parts}], "generationConfig": generation})),
        }
    }

    /// Gemini 2.5 takes a budget and refuses a level, and those before it do not think.
    fn lower_effort(&self, model: &ModelConfig, body: &mut Value) -> bool {
        /// The least that Pro, Flash and Flash-Lite all take.
        const SMALL_BUDGET: u32 = 512;
        body["generationConfig"]["thinkingConfig"] = match &model.name {
            name if pattern!(r"gemini-(1\.|2\.0)|gemma").is_match(name) => return false,
            name if name.contains("gemini-2.5") => json!({"thinkingBudget": SMALL_BUDGET}),
            _ => json!({"thinkingLevel": "low"}),
        };
        true
    }

    fn answer(&self, body: Value) -> Result<Answer, Fault> {
        let Generated { candidates, prompt_feedback, usage_metadata: tokens } = parse(body)?;
        let Some(candidate) = candidates.into_iter().next() else {
            return Err(prompt_feedback.block_reason.map_or(Fault::Empty { truncated: false }, Fault::Declined));
        };
        let truncated = match candidate.finish_reason.as_deref() {
            Some("STOP") => false,
            Some("MAX_TOKENS" | "CONTINUATION") => true,
            other => return Err(Fault::Declined(other.unwrap_or("no reason given").into())),
        };
        let output = [tokens.candidates_token_count, tokens.thoughts_token_count]
            .into_iter()
            .flatten()
            .reduce(u64::saturating_add);
        let text = candidate.content.parts.into_iter().filter(|part| !part.thought).map(|part| part.text).collect();
        Ok(Answer {
            text,
            truncated,
            looped: false,
            has_thought: tokens.thoughts_token_count > Some(0),
            usage: Usage::of(tokens.prompt_token_count, output),
        })
    }

    /// Gemini's model list says nothing about images.
    fn probes(&self, _: &ModelConfig) -> Vec<Probe> {
        Vec::new()
    }
}
