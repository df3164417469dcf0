//! Asking the configured vision model, and never blind.

mod anthropic;
mod capabilities;
mod failure;
pub mod family;
mod gemini;
pub mod injection;
pub mod json;
mod loops;
mod marks;
mod ollama;
mod openai;
mod openrouter;
pub mod phrases;
pub mod prompts;
mod schema;
mod sight;
mod transport;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::failure::Fault;
use self::transport::{Request, Transport};
use crate::config::{ModelConfig, Provider};
use crate::error::{Error, Result};
use crate::picture::Prepared;
use crate::resources::Share;
use crate::text::pattern;
use crate::work;

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub pictures: &'a [Prepared],
    pub prompt: &'a str,
    pub max_tokens: u32,
    /// For providers that can hold an answer to a JSON Schema. The prompt must ask for it too.
    pub schema: Option<&'a Value>,
}

#[derive(Default)]
pub struct Answer {
    pub text: String,
    /// Stopped by the token limit.
    pub truncated: bool,
    /// It repeated itself until then, and the repeats were removed.
    pub looped: bool,
    /// Whether the model thought before it answered.
    pub has_thought: bool,
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    fn of(input: Option<u64>, output: Option<u64>) -> Option<Self> {
        input.or(output).map(|_| Self { input_tokens: input.unwrap_or(0), output_tokens: output.unwrap_or(0) })
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

/// One provider's way of speaking.
trait Dialect: Sync {
    fn request(&self, model: &ModelConfig, question: Question) -> Request;

    fn answer(&self, body: Value) -> Result<Answer, Fault>;

    /// Asks a model that thinks by default to think little. Returns whether the request was changed.
    fn lower_effort(&self, _model: &ModelConfig, _body: &mut Value) -> bool {
        false
    }

    /// JSON that the server filed somewhere else than in the answer.
    fn misfiled_json(&self, _body: &Value) -> Option<String> {
        None
    }

    /// Ways to ask the server whether the model takes images, in order.
    fn probes(&self, model: &ModelConfig) -> Vec<Probe>;

    fn headers(&self, _model: &ModelConfig, key: Option<&str>) -> Vec<(&'static str, String)> {
        Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}"))))
    }
}

struct Probe {
    request: Request,
    /// Given the reply and the model's name.
    takes_images: fn(&Value, &str) -> Option<bool>,
}

fn dialect(provider: Provider) -> &'static dyn Dialect {
    match provider {
        Provider::Ollama => &ollama::Ollama,
        Provider::OpenAi => &openai::OpenAi,
        Provider::OpenRouter => &openrouter::OpenRouter,
        Provider::Anthropic => &anthropic::Anthropic,
        Provider::Gemini => &gemini::Gemini,
    }
}

fn parse<T: DeserializeOwned>(body: Value) -> Result<T, Fault> {
    serde_json::from_value(body).map_err(|_| Fault::NotUnderstood)
}

fn lists(list: &Value, word: &str) -> Option<bool> {
    Some(list.as_array()?.iter().any(|item| item == word))
}

/// A model that is known to see. Everything asked of it shares one deadline.
pub struct Model {
    pub config: ModelConfig,
    transport: Transport,

    _turn: Option<Share>,
}

impl Model {
    pub async fn that_sees(config: ModelConfig) -> Result<Self> {
        let transport = Transport::new(&config, dialect(config.provider), config.timeout).await?;
        let mut model = Self { config, transport, _turn: None };
        sight::require(&model).await?;
        model.transport.pause_clock();
        Ok(model)
    }

    /// For a caller that nobody is timing: it waits out a limit for each minute.
    pub fn patient(mut self) -> Self {
        self.transport.is_patient = true;
        self
    }

    /// With a turn that bounds how many calls hold pictures for a model.
    pub fn holding(self, turn: Share) -> Self {
        Self { _turn: Some(turn), ..self }
    }

    pub async fn ask(&self, question: Question<'_>) -> Result<Answer> {
        let answer = self.ask_allowing_silence(question).await?;
        if answer.text.is_empty() { Err(self.silence(answer.truncated)) } else { Ok(answer) }
    }

    /// Nothing if the server takes only one picture in a request.
    pub async fn ask_about_several(&self, question: Question<'_>) -> Result<Option<Answer>> {
        match self.exchange(question).await {
            Ok(answer) if answer.text.is_empty() => Err(self.silence(answer.truncated)),
            Ok(answer) => Ok(Some(answer)),
            Err(fault) if fault.says_one_picture_only() => Ok(None),
            Err(fault) => Err(fault.explain(&self.config)),
        }
    }

    /// For a tile, which may hold nothing to read.
    pub async fn ask_allowing_silence(&self, question: Question<'_>) -> Result<Answer> {
        match self.exchange(question).await {
            Err(Fault::Empty { truncated }) => Ok(Answer { truncated, ..Answer::default() }),
            other => other.map_err(|fault| fault.explain(&self.config)),
        }
    }

    /// The refusal for an empty answer.
    pub fn silence(&self, truncated: bool) -> Error {
        Fault::Empty { truncated }.explain(&self.config)
    }

    /// The answer may be empty.
    async fn exchange(&self, mut question: Question<'_>) -> Result<Answer, Fault> {
        let dialect = dialect(self.config.provider);
        let mut capabilities = capabilities::of(&self.config);
        loop {
            let token_parameter = self.config.token_parameter.or(capabilities.token_parameter);
            let config = ModelConfig { token_parameter, ..self.config.clone() };
            let thinks = thinks_by_default(&config);
            let headroom = if thinks && !capabilities.refuses_headroom { THINKING_TOKENS } else { 0 };
            let mut request =
                dialect.request(&config, Question { max_tokens: question.max_tokens + headroom, ..question });
            let is_lowered = !capabilities.refuses_effort
                && request.body.as_mut().is_some_and(|body| dialect.lower_effort(&config, body));
            match self.transport.send(request).await {
                Ok(body) => {
                    let wants_json = question.schema.is_some();
                    let read = move || Ok(understood(dialect, &config, body, wants_json));
                    let answer = work::blocking(read).await.unwrap_or(Err(Fault::NotUnderstood))?;
                    if !answer.has_thought || thinks {
                        return Ok(answer);
                    }
                    // Only its reply shows that a model thinks. If that took its tokens, it gets more.
                    capabilities = capabilities::learn(&self.config, |capabilities| capabilities.thinks = true);
                    if !answer.truncated {
                        return Ok(answer);
                    }
                }
                Err(fault) if fault.says_tokens_ran_out() => {
                    return Ok(Answer { truncated: true, ..Answer::default() });
                }
                // Compatible servers differ in what they take, and say so only by refusing. Each change is made once.
                Err(fault) if config.token_parameter.is_none() && fault.names_token_parameter() => {
                    capabilities = capabilities::learn(&config, |capabilities| {
                        capabilities.token_parameter = Some(openai::other_token_parameter(&config))
                    });
                }
                Err(fault) if question.schema.is_some() && fault.names_schema() => question.schema = None,
                Err(fault) if is_lowered && fault.names_effort() => {
                    capabilities = capabilities::learn(&config, |capabilities| capabilities.refuses_effort = true)
                }
                Err(fault) if headroom > 0 && fault.names_token_limit() => {
                    capabilities = capabilities::learn(&config, |capabilities| capabilities.refuses_headroom = true)
                }
                Err(fault) if question.schema.is_some() && fault.may_concern_schema() => question.schema = None,
                Err(fault) => return Err(fault),
            }
        }
    }
}

/// Thinking counts against the token limit, so this much is added to what the answer may take.
const THINKING_TOKENS: u32 = 2048;

fn thinks_by_default(model: &ModelConfig) -> bool {
    pattern!(r"(?i)(^|/)(o\d|gpt-[5-9]|gemini-(2\.5|[3-9]|\w+-latest)|claude-[a-z]+-[5-9])|-thinking")
        .is_match(&model.name)
        || capabilities::of(model).thinks
}

fn understood(dialect: &dyn Dialect, config: &ModelConfig, body: Value, wants_json: bool) -> Result<Answer, Fault> {
    let misfiled = dialect.misfiled_json(&body).filter(|_| wants_json);
    let answer = dialect.answer(body)?;
    let (text, has_thoughts) = marks::without_them(misfiled.as_ref().unwrap_or(&answer.text));
    let trimmed = answer.truncated.then(|| loops::without_repeats(&text)).flatten();
    let has_thought = answer.has_thought || has_thoughts;
    Ok(Answer {
        text: config.redact_answer(trimmed.unwrap_or(&text)),
        looped: trimmed.is_some(),
        has_thought,
        ..answer
    })
}
