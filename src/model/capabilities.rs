//! What a server has shown about its model, kept for as long as this program runs, so that no mistake is made twice.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::config::{ModelConfig, TokenParameter};

#[derive(Clone, Copy, Default)]
pub struct Capabilities {
    pub token_parameter: Option<TokenParameter>,
    pub refuses_effort: bool,
    pub refuses_headroom: bool,
    /// Whether it thinks before it answers, although its name does not say so.
    pub thinks: bool,
}

pub fn of(model: &ModelConfig) -> Capabilities {
    learn(model, |_| ())
}

pub fn learn(model: &ModelConfig, lesson: impl FnOnce(&mut Capabilities)) -> Capabilities {
    static KNOWN: LazyLock<Mutex<HashMap<(String, String), Capabilities>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let capabilities = known.entry((model.base().into(), model.name.clone())).or_default();
    lesson(capabilities);
    *capabilities
}
