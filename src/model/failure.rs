//! The ways a model call fails: which are worth retrying, and what the person can do about each.

use std::time::Duration;

use crate::config::{ModelConfig, Provider};
use crate::error::{Code, Error};
use crate::text::{clip, pattern};

pub enum Fault {
    Unreachable(String),
    Interrupted(String),
    TimedOut,
    Redirected,
    TooLong,
    NotUnderstood,
    Refused(Refusal),
    /// The model or its provider's filter declined to answer, for this reason.
    Declined(String),
    Empty {
        truncated: bool,
    },
}

/// An error that the server sent.
pub struct Refusal {
    pub status: u16,
    pub message: String,
    /// The whole error in lower case. Providers tell their cases apart only by wording, each in another field.
    pub whole: String,
    pub wait: Option<Duration>,
    pub should_retry: Option<bool>,
}

impl Refusal {
    fn says_no_images(&self) -> bool {
        pattern!(
            "image input is not supported|image_url is only supported|not a multimodal model|multimodal data \
             provided|support image input|(does not|doesn't) support (images|vision|multimodal)|missing data required \
             for image input|at most 0 image"
        )
        .is_match(&self.whole)
    }

    fn is_out_of_credit(&self) -> bool {
        let spent = pattern!("insufficient_quota|perday|credit balance|spend(ing)?[ _-](limit|cap)|usage limit");
        self.status == 402 || spent.is_match(&self.whole)
    }

    fn is_bad_request(&self) -> bool {
        matches!(self.status, 400 | 422) && !self.says_no_images()
    }
}

impl Fault {
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Interrupted(_) => true,
            Self::Refused(refusal) if refusal.says_no_images() || refusal.is_out_of_credit() => false,
            Self::Refused(refusal) => {
                refusal.should_retry.unwrap_or(matches!(refusal.status, 408 | 409 | 429 | 500 | 502..))
            }
            _ => false,
        }
    }

    pub fn asked_wait(&self) -> Option<Duration> {
        if let Self::Refused(refusal) = self { refusal.wait } else { None }
    }

    pub fn names_token_parameter(&self) -> bool {
        self.is_bad_request_about(pattern!("max_completion_tokens"))
    }

    fn is_bad_request_about(&self, topic: &regex_lite::Regex) -> bool {
        matches!(self, Self::Refused(refusal) if refusal.is_bad_request() && topic.is_match(&refusal.whole))
    }

    pub fn names_effort(&self) -> bool {
        self.is_bad_request_about(pattern!("effort|thinking|reasoning|output_config"))
    }

    pub fn names_token_limit(&self) -> bool {
        self.is_bad_request_about(pattern!("max_?(output|completion)?_?tokens"))
    }

    /// OpenAI may refuse in place of an answer that thinking left no room for.
    pub fn says_tokens_ran_out(&self) -> bool {
        self.is_bad_request_about(pattern!("output limit was reached"))
    }

    pub fn says_one_picture_only(&self) -> bool {
        let limit = pattern!(
            r"(at most|only( supports?)?|more than|limit\D{0,20}) (1|one|a single) image|(multiple|too many) images"
        );
        matches!(self, Self::Refused(refusal) if limit.is_match(&refusal.whole))
    }

    pub fn names_schema(&self) -> bool {
        self.is_bad_request_about(pattern!("schema|grammar|[._]format"))
            && !self.is_bad_request_about(pattern!("effort"))
    }

    pub fn may_concern_schema(&self) -> bool {
        self.is_bad_request_about(pattern!("schema|format|json|grammar|output_config"))
    }

    pub fn explain(self, model: &ModelConfig) -> Error {
        let (label, address) = (model.label(), model.base());
        let said = |text: &str| clip(&model.redact_error(text), 400).trim_end_matches('.').to_owned();
        let check_address =
            format!("Check that base_url in the key file is the API address of a {} server.", model.provider.name());
        let (cause, remedy) = match self {
            Self::Unreachable(why) => (
                format!("{address} cannot be reached: {}", said(&why)),
                match model.provider {
                    Provider::Ollama => {
                        "Start Ollama (`ollama serve`, or open its app), or correct base_url in the key file.".into()
                    }
                    _ if model.hosted => "Check this machine's connection and proxy.".into(),
                    _ => "Start the model's server, or correct base_url in the key file.".into(),
                },
            ),
            Self::Interrupted(why) => (
                format!("The connection to {address} broke: {}", said(&why)),
                "Try again, and look at that server's log.".into(),
            ),
            Self::TimedOut => (
                format!("{label} timed out: no answer within {} s", model.timeout.as_secs()),
                "Try again, ask about a smaller region, or raise timeout_seconds under [model] in the key file.".into(),
            ),
            Self::Redirected => {
                (format!("{address} answered with a redirect, which is never followed with a key"), check_address)
            }
            Self::TooLong => (format!("{address} sent a reply far too long to be an answer"), check_address),
            Self::NotUnderstood => {
                (format!("The reply from {address} is not a model's answer; it may be a proxy's page"), check_address)
            }
            Self::Declined(why) => (
                format!("{label} refused or withheld its answer: {}", said(&why)),
                "Reword the question, or use load_image.".into(),
            ),
            Self::Empty { truncated: true } => (
                format!("{label} spent all its tokens, probably on thinking, and gave an empty answer"),
                "Raise max_tokens (up to 8192), or use a model that thinks less.".into(),
            ),
            Self::Empty { truncated: false } => {
                (format!("{label} gave an empty answer"), "Try again, reword the question, or raise max_tokens.".into())
            }
            Self::Refused(refusal) if refusal.says_no_images() => {
                return Code::NoImages.error(
                    format!("{label} takes no images; its server says: {}.", said(&refusal.message)),
                    "Name a vision model in the key file, or use load_image or read_text, which need no model.",
                );
            }
            Self::Refused(refusal) => {
                let wait =
                    refusal.wait.map(|wait| format!(" It asks for a wait of {} s", wait.as_secs())).unwrap_or_default();
                let cause = format!("{label} failed with status {}: {}.{wait}", refusal.status, said(&refusal.message));
                (cause.trim_end_matches('.').into(), remedy(&refusal, model))
            }
        };
        Code::ModelFailed.error(cause + ".", remedy)
    }
}

fn remedy(refusal: &Refusal, model: &ModelConfig) -> String {
    match refusal.status {
        _ if refusal.is_out_of_credit() => {
            "The account's credit or quota is used up: add some, or wait until it is renewed."
        }
        403 if pattern!("moderation|flagged").is_match(&refusal.whole) => {
            "The provider's moderation refused this. Use load_image."
        }
        401 | 403 => "Fix api_key in the key file, and check that the key may use this model.",
        400 if pattern!("api[ _]key").is_match(&refusal.whole) => "Fix api_key in the key file.",
        404 if model.provider == Provider::Ollama => {
            return format!("Pull the model: `ollama pull {}`. Or correct its name in the key file.", model.name);
        }
        404 => "Check the model's name and base_url in the key file.",
        413 => "Ask about a smaller region, or make a smaller copy with adapt_image.resize.",
        429 => "This is a rate limit: wait, then try again.",
        400..500 => "Check the model's name in the key file and that it takes images, or lower max_tokens.",
        _ => "Try again later. If the server is your own, look at its log.",
    }
    .into()
}
