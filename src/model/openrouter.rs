//! OpenRouter: OpenAI's format, with a list that says which models take images.

use serde_json::Value;

use super::openai::{self, OpenAi};
use super::{Answer, Dialect, Fault, Probe, Question, Request};
use crate::config::ModelConfig;

pub struct OpenRouter;

impl Dialect for OpenRouter {
    /// `require_parameters` stays off: a route without schema support still gets the schema in the prompt, and its
    /// answer is validated here.
    fn request(&self, model: &ModelConfig, question: Question) -> Request {
        OpenAi.request(model, question)
    }

    fn lower_effort(&self, model: &ModelConfig, body: &mut Value) -> bool {
        OpenAi.lower_effort(model, body)
    }

    fn answer(&self, body: Value) -> Result<Answer, Fault> {
        OpenAi.answer(body)
    }

    fn probes(&self, model: &ModelConfig) -> Vec<Probe> {
        vec![openai::model_list(model)]
    }
}
