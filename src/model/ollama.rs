//! Ollama's native API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dialect, Fault, Probe, Question, Request, Usage, lists, parse};
use crate::config::ModelConfig;
use crate::picture::Prepared;

pub struct Ollama;

#[derive(Deserialize)]
struct Chat {
    message: Message,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    thinking: Option<String>,
}

impl Dialect for Ollama {
    fn request(&self, model: &ModelConfig, question: Question) -> Request {
        let images: Vec<String> = question.pictures.iter().map(Prepared::base64).collect();
        let mut body = json!({
            "model": model.name,
            "messages": [{"role": "user", "content": question.prompt, "images": images}],
            "stream": false,
            "think": false,
            "options": {"num_predict": question.max_tokens, "num_ctx": context_tokens(question), "temperature": 0},
        });
        if let Some(schema) = question.schema {
            body["format"] = schema.clone();
        }
        Request { url: format!("{}/api/chat", model.base()), body: Some(body) }
    }

    fn answer(&self, body: Value) -> Result<Answer, Fault> {
        let chat: Chat = parse(body)?;
        Ok(Answer {
            text: chat.message.content.unwrap_or_default(),
            truncated: chat.done_reason.as_deref() == Some("length"),
            looped: false,
            has_thought: chat.message.thinking.is_some_and(|thought| !thought.is_empty()),
            usage: Usage::of(chat.prompt_eval_count, chat.eval_count),
        })
    }

    /// With `format`, a model that always thinks has its JSON taken for thinking.
    fn misfiled_json(&self, body: &Value) -> Option<String> {
        let message = &body["message"];
        let is_silent =
            body["done_reason"] == "stop" && message["content"].as_str().is_none_or(|text| text.trim().is_empty());
        message["thinking"].as_str().filter(|_| is_silent).map(Into::into)
    }

    fn probes(&self, model: &ModelConfig) -> Vec<Probe> {
        vec![show(model.base(), model)]
    }
}

pub fn show(root: &str, model: &ModelConfig) -> Probe {
    Probe {
        request: Request { url: format!("{root}/api/show"), body: Some(json!({"model": model.name})) },
        takes_images: |shown, _| lists(&shown["capabilities"], "vision"),
    }
}

/// The default context of 4,096 would silently drop part of the picture. Ollama reloads the model whenever this
/// changes, so it grows in large steps.
fn context_tokens(question: Question) -> usize {
    const TOKENS_A_PICTURE: usize = 3200;
    (question.pictures.len() * TOKENS_A_PICTURE + question.prompt.len() / 2 + question.max_tokens as usize)
        .next_multiple_of(8192)
}
