//! Never blind: a real Ollama, and some gateways, drop the picture for a text-only model and let it answer anyway.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::OnceCell;

use super::failure::Fault;
use super::{Model, Question, capabilities, dialect, openai, prompts};
use crate::config::Provider;
use crate::error::{Code, Result};
use crate::picture::{Budget, Picture, Prepared, Size, draw};
use crate::text::pattern;

/// A compatible server is asked at paths that it may not have, so it is not waited for long.
const GUESS_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
enum Verdict {
    Sees,
    SaysItCannot,
    FailedTheTest,
}

pub async fn require(model: &Model) -> Result<()> {
    let reason = match model.config.vision {
        Some(true) => return Ok(()),
        Some(false) => "is marked vision = false in the key file",
        None => match remembered_verdict(model).await? {
            Verdict::Sees => return Ok(()),
            Verdict::SaysItCannot => "takes no images, its server says",
            Verdict::FailedTheTest => "failed the sight test: it could not read a number from a picture",
        },
    };
    Err(Code::NoImages.error(
        format!("{} {reason}. Your picture was not sent.", model.config.label()),
        "Name a vision model in the key file, or use load_image or read_text, which need no model. If this model does \
         see, vision = true under [model] overrides the check.",
    ))
}

/// Calls that arrive together share one check. One that fails leaves no verdict.
async fn remembered_verdict(model: &Model) -> Result<Verdict> {
    type Verdicts = HashMap<(Provider, String, String), Arc<OnceCell<Verdict>>>;
    static VERDICTS: LazyLock<Mutex<Verdicts>> = LazyLock::new(Mutex::default);
    let config = &model.config;
    let key = (config.provider, config.base().to_owned(), config.name.clone());
    let cell = VERDICTS.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
    let judging = cell.get_or_try_init(|| async {
        match ask_the_server(model).await.map_err(|fault| fault.explain(config))? {
            Some(true) => Ok(Verdict::Sees),
            Some(false) => Ok(Verdict::SaysItCannot),
            None => test(model).await,
        }
    });
    let verdict = tokio::time::timeout_at(model.transport.deadline(), judging).await;
    verdict.map_err(|_| Fault::TimedOut.explain(config))?.copied()
}

async fn ask_the_server(model: &Model) -> Result<Option<bool>, Fault> {
    let guessing = model.config.provider == Provider::OpenAi;
    for probe in dialect(model.config.provider).probes(&model.config) {
        let reply = if guessing {
            tokio::time::timeout(GUESS_TIME, model.transport.send_once(probe.request))
                .await
                .unwrap_or(Err(Fault::NotUnderstood))
        } else {
            model.transport.send(probe.request).await
        };
        match reply {
            Ok(body) => {
                if openai::is_listed_as_thinking(&body, &model.config.name) {
                    capabilities::learn(&model.config, |capabilities| capabilities.thinks = true);
                }
                if let Some(takes_images) = (probe.takes_images)(&body, &model.config.name) {
                    return Ok(Some(takes_images));
                }
            }
            Err(fault @ (Fault::Unreachable(_) | Fault::TimedOut)) => return Err(fault),
            Err(fault) if !guessing && (fault.may_pass() || lacks_the_model(&fault)) => return Err(fault),
            Err(_) => {}
        }
    }
    Ok(None)
}

fn lacks_the_model(fault: &Fault) -> bool {
    let Fault::Refused(refusal) = fault else { return false };
    refusal.status == 404 && pattern!("model .*not found").is_match(&refusal.whole)
}

/// Two tries at reading a random four-digit number: a guess passes once in about 4,500 checks.
async fn test(model: &Model) -> Result<Verdict> {
    // A blind model may ramble until it is stopped, so room is given only once an answer was cut, which is no verdict.
    const ROOM_TO_THINK: u32 = 4096;
    let (mut max_tokens, mut wrong_answers) = (64, 0);
    while wrong_answers < 2 {
        let number = fastrand::u32(1000..10_000).to_string();
        let question = Question { pictures: &[card(&number)?], prompt: prompts::SIGHT_TEST, max_tokens, schema: None };
        match model.exchange(question).await {
            Ok(answer) if reads(&answer.text, &number) => return Ok(Verdict::Sees),
            Ok(answer) if answer.truncated && max_tokens < ROOM_TO_THINK => max_tokens = ROOM_TO_THINK,
            Ok(answer) if answer.text.is_empty() => {
                return Err(Fault::Empty { truncated: answer.truncated }.explain(&model.config));
            }
            Ok(_) => wrong_answers += 1,
            Err(fault) => {
                let error = fault.explain(&model.config);
                return if error.code == Code::NoImages { Ok(Verdict::SaysItCannot) } else { Err(error) };
            }
        }
    }
    Ok(Verdict::FailedTheTest)
}

/// Only the first long number counts, so that a list of guesses does not pass.
fn reads(answer: &str, number: &str) -> bool {
    let first = pattern!(r"\d(?:[ ,-]?\d){3}\d*").find(answer);
    first.is_some_and(|first| first.as_str().chars().filter(char::is_ascii_digit).eq(number.chars()))
}

fn card(number: &str) -> Result<Prepared> {
    Picture::drawn(draw::card(number, Size::new(448, 448), 110.0)).prepare(Budget { bytes: 100_000, jpeg_quality: 85 })
}
