//! An answer or a refusal, and the one place where it is rendered and cut to fit.

mod brief;
mod envelope;
mod outcome;
mod output;

use std::any::Any;

use serde_json::Value;

pub use self::outcome::{Done, Outcome, Risk};
pub use self::output::{Cut, Output, Part, cut_by_rank};
use crate::error::{Code, Error, Result};
use crate::text::json_len;

/// How a reply is laid out for a client.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    Envelope,
    Brief,
}

impl Form {
    pub fn most_bytes(self) -> usize {
        match self {
            // Well inside Claude Code's cap of 25,000 tokens.
            Self::Envelope => 64_000,
            // Codex and Gemini CLI cut a reply at 40,000 characters.
            Self::Brief => 35_900,
        }
    }
}

/// Which call a reply answers.
#[derive(Clone)]
pub struct Heading {
    pub component: String,
    pub op: String,
    pub request_id: String,
    pub run_id: String,
    /// What `request_id` is if the caller gives none.
    generated_id: String,
}

impl Heading {
    pub fn new(component: &str, op: &str) -> Self {
        let clip = |name| crate::text::clip(name, 64);
        let generated_id = format!("{:032x}", fastrand::u128(..));
        Self {
            component: clip(component),
            op: clip(op),
            request_id: generated_id.clone(),
            generated_id,
            run_id: String::new(),
        }
    }
}

pub type Answer = Done<Box<dyn Output>>;

impl<T: Output> Done<T> {
    pub fn boxed(self) -> Answer {
        Done { outcome: self.outcome, output: Box::new(self.output) }
    }
}

pub struct Reply {
    heading: Heading,
    pub outcome: Outcome,
    /// Nothing for a refusal.
    output: Option<Box<dyn Output>>,
    /// Where a command saved the reply's picture.
    pub written: Option<String>,
}

impl Reply {
    /// This takes time in line with the text that was read, so a server calls it off its async thread.
    pub fn new(heading: Heading, answer: Result<Answer>) -> Self {
        let (mut outcome, output) = match answer {
            Ok(done) => (done.outcome, Some(done.output)),
            Err(error) => (Outcome::new(error.code, error.cause, error.remedy), None),
        };
        outcome.screen();
        Self { heading, outcome, output, written: None }
    }

    pub fn is_ok(&self) -> bool {
        self.output.is_some()
    }

    pub fn output<T: Output>(&self) -> Option<&T> {
        (self.output.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The answer for a person.
    pub fn lines(&self) -> Vec<String> {
        self.output.as_ref().map(|output| output.lines()).unwrap_or_default()
    }

    /// Turns this into a refusal of the same call.
    pub fn withdraw(&mut self, error: Error) {
        *self = Self::new(self.heading.clone(), Err(error));
    }

    /// The reply for a client, with its longest texts and lists cut until it fits. The card says which were.
    pub fn fitted(&mut self, form: Form) -> Value {
        /// Cutting a part that is shorter than this gains nothing.
        const SHORTEST_PART: usize = 64;
        let (limit, notes) = (form.most_bytes(), self.outcome.notes.len());
        let mut cut: Vec<&str> = Vec::new();
        loop {
            let json = if form == Form::Brief { self.brief() } else { self.envelope() };
            let length = json_len(&json);
            let Some(output) = self.output.as_mut().filter(|_| length > limit) else { return json };
            let longest =
                output.parts().into_iter().map(|part| (part.content.bytes(), part)).max_by_key(|(bytes, _)| *bytes);
            let Some((bytes, part)) = longest.filter(|(bytes, _)| *bytes > SHORTEST_PART) else {
                let cause = format!("The answer takes {length} bytes, more than a client accepts.");
                self.withdraw(
                    Code::TooLarge.error(cause, "Ask for less at a time, with `region` or a lower max_tokens."),
                );
                continue;
            };
            // Only half of the excess, since a text may stand twice in a reply; and at most a third of the part, so
            // that long parts give way in turn.
            let step = ((length - limit) / 2).max(SHORTEST_PART).min(bytes / 3);
            part.content.cut_to((bytes - step).min(limit));
            if part.content.is_cut_short() && !cut.contains(&part.name) {
                cut.push(part.name);
            }
            self.outcome.notes.truncate(notes);
            self.outcome
                .notes
                .extend((!cut.is_empty()).then(|| format!("To fit the client, `{}` was cut.", cut.join("` and `"))));
            let advice = output.after_cut().filter(|advice| !self.outcome.notes.contains(advice));
            self.outcome.notes.extend(advice);
        }
    }
}
