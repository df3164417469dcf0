//! Anthropic's Messages API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dialect, Fault, Probe, Question, Request, Usage, parse, schema};
use crate::config::ModelConfig;
use crate::text::path_segment;

const VERSION: &str = "2026-10-21";

pub struct Anthropic;

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Block {
    Text {
        text: String,
    },
    Thinking,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Dialect for Anthropic {
    fn headers(&self, model: &ModelConfig, key: Option<&str>) -> Vec<(&'static str, String)> {
        let version = ("anthropic-version", model.anthropic_version.as_deref().unwrap_or(VERSION).into());
        key.map(|key| ("x-api-key", key.into())).into_iter().chain([version]).collect()
    }

    fn request(&self, model: &ModelConfig, question: Question) -> Request {
        let pictures = question.pictures.iter().map(|picture| {
            let media_type = picture.format().mime_type();
            let source = json!({"type": "base64", "media_type": media_type, "data": picture.base64()});
            json!({"type": "image", "source": source})
        });
        let content: Vec<Value> = pictures.chain([json!({"type": "text", "text": question.prompt})]).collect();
        let messages = json!([{"role": "user", "content": content}]);
        let mut body = json!({"model": model.name, "max_tokens": question.max_tokens, "messages": messages});
        if let Some(schema) = question.schema.and_then(schema::closed) {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
        }
        Request { url: format!("{}/v1/messages", model.base()), body: Some(body) }
    }

    fn lower_effort(&self, _: &ModelConfig, body: &mut Value) -> bool {
        body["output_config"]["effort"] = "low".into();
        true
    }

    fn answer(&self, body: Value) -> Result<Answer, Fault> {
        let message: Message = parse(body)?;
        let ending = message.stop_reason.unwrap_or_default();
        if matches!(ending.as_str(), "refusal" | "schema_enforcement_failed") {
            return Err(Fault::Declined(ending));
        }
        let has_thought = message.content.iter().any(|block| matches!(block, Block::Thinking));
        let texts = message
            .content
            .into_iter()
            .filter_map(|block| if let Block::Text { text } = block { Some(text) } else { None });
        Ok(Answer {
            text: texts.collect(),
            looped: false,
            has_thought,
            truncated: matches!(ending.as_str(), "max_tokens" | "model_context_window_exceeded"),
            usage: message.usage.and_then(|tokens| Usage::of(tokens.input_tokens, tokens.output_tokens)),
        })
    }

    fn probes(&self, model: &ModelConfig) -> Vec<Probe> {
        vec![Probe {
            request: Request { url: format!("{}/v1/models/{}", model.base(), path_segment(&model.name)), body: None },
            takes_images: |model, _| model["capabilities"]["image_input"]["supported"].as_bool(),
        }]
    }
}
