//! OpenAI's chat completions, and the servers that copy them: llama.cpp, vLLM, LM Studio and Ollama's `/v1`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dialect, Fault, Probe, Question, Request, Usage, lists, ollama, parse, schema};
use crate::config::{ModelConfig, Provider, TokenParameter};
use crate::text::pattern;

pub struct OpenAi;

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
struct Choice {
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
    reasoning_content: Option<Value>,
    reasoning: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    r#type: String,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl Dialect for OpenAi {
    fn request(&self, model: &ModelConfig, question: Question) -> Request {
        let pictures = question.pictures.iter().map(|picture| {
            let url = format!("data:{};base64,{}", picture.format().mime_type(), picture.base64());
            json!({"type": "image_url", "image_url": {"url": url, "detail": "high"}})
        });
        let content: Vec<Value> = pictures.chain([json!({"type": "text", "text": question.prompt})]).collect();
        // Some gateways stream unless they are told not to.
        let mut body =
            json!({"model": model.name, "messages": [{"role": "user", "content": content}], "stream": false});
        body[match token_parameter(model) {
            TokenParameter::MaxTokens => "max_tokens",
            TokenParameter::MaxCompletionTokens => "max_completion_tokens",
        }] = question.max_tokens.into();
        if let Some(asked) = question.schema.filter(|schema| schema["type"] == "object") {
            let strict = schema::closed(asked).filter(schema::requires_everything);
            let format =
                json!({"name": "answer", "strict": strict.is_some(), "schema": strict.as_ref().unwrap_or(asked)});
            body["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        Request { url: format!("{}/chat/completions", model.base()), body: Some(body) }
    }

    fn lower_effort(&self, model: &ModelConfig, body: &mut Value) -> bool {
        let thinks = super::thinks_by_default(model);
        if thinks {
            body["reasoning_effort"] = "low".into();
        }
        thinks
    }

    fn answer(&self, body: Value) -> Result<Answer, Fault> {
        let completion: Completion = parse(body)?;
        let choice = completion.choices.into_iter().next().ok_or(Fault::Empty { truncated: false })?;
        let (message, ending) = (choice.message.unwrap_or_default(), choice.finish_reason.unwrap_or_default());
        if let Some(refusal) = message.refusal.filter(|refusal| !refusal.is_empty()) {
            return Err(Fault::Declined(refusal));
        } else if matches!(ending.as_str(), "content_filter" | "error") {
            return Err(Fault::Declined(ending));
        }
        let has_thought =
            [&message.reasoning_content, &message.reasoning].into_iter().flatten().any(|thought| thought != "");
        Ok(Answer {
            has_thought,
            text: match message.content {
                Some(Content::Text(text)) => text,
                Some(Content::Parts(parts)) => {
                    parts.into_iter().filter(|p| p.r#type == "text").filter_map(|p| p.text).collect()
                }
                None => String::new(),
            },
            truncated: ending == "length",
            looped: false,
            usage: completion.usage.and_then(|tokens| Usage::of(tokens.prompt_tokens, tokens.completion_tokens)),
        })
    }

    fn probes(&self, model: &ModelConfig) -> Vec<Probe> {
        if model.hosted {
            return Vec::new();
        }
        let root = model.base().trim_end_matches("/v1");
        let get = |path: &str| Request { url: format!("{root}{path}"), body: None };
        let llama_cpp =
            Probe { request: get("/props"), takes_images: |props, _| props["modalities"]["vision"].as_bool() };
        let lm_studio = Probe {
            request: get("/api/v1/models"),
            takes_images: |list, name| listed(list, name)?["capabilities"]["vision"].as_bool(),
        };
        vec![model_list(model), llama_cpp, lm_studio, ollama::show(root, model)]
    }
}

pub fn model_list(model: &ModelConfig) -> Probe {
    Probe {
        request: Request { url: format!("{}/models", model.base()), body: None },
        takes_images: |list, name| lists(&listed(list, name)?["architecture"]["input_modalities"], "image"),
    }
}

/// As OpenRouter lists a model that thinks unless it is told not to.
pub fn is_listed_as_thinking(list: &Value, name: &str) -> bool {
    listed(list, name)
        .is_some_and(|model| ["mandatory", "default_enabled"].iter().any(|key| model["reasoning"][key] == true))
}

fn listed<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    let mut models = ["data", "models"].iter().filter_map(|key| list[key].as_array()).flatten();
    models.find(|model| model["id"] == name || model["key"] == name)
}

/// OpenAI's reasoning models reject `max_tokens`, and local servers may ignore its successor.
fn token_parameter(model: &ModelConfig) -> TokenParameter {
    let is_new =
        model.hosted || model.provider == Provider::OpenRouter || pattern!(r"^(o\d|gpt-[5-9])").is_match(&model.name);
    model.token_parameter.unwrap_or(if is_new {
        TokenParameter::MaxCompletionTokens
    } else {
        TokenParameter::MaxTokens
    })
}

pub fn other_token_parameter(model: &ModelConfig) -> TokenParameter {
    match token_parameter(model) {
        TokenParameter::MaxTokens => TokenParameter::MaxCompletionTokens,
        TokenParameter::MaxCompletionTokens => TokenParameter::MaxTokens,
    }
}
