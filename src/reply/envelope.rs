//! A reply as the full envelope of G6, the family of tools that this server belongs to.

use serde::Serialize;
use serde_json::{Map, Value};

use super::outcome::Evidence;
use super::{Reply, Risk};
use crate::error::Code;
use crate::source::Facts;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    QualifiedDraft,
    BlockedEscalated,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Amber,
    Blocked,
}

#[derive(Serialize)]
struct Card<'a> {
    code: Code,
    message: String,
    suggested_action: &'a str,
    severity: Severity,
    risks: &'a [Risk],
}

#[derive(Serialize)]
struct OpResult<'a> {
    component: &'a str,
    op: &'a str,
    code: Code,
    completion_state: State,
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<&'a Facts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    written: Option<&'a str>,
}

#[derive(Serialize)]
struct Envelope<'a> {
    ok: bool,
    code: Code,
    completion_state: State,
    warning_card: Card<'a>,
    evidence: &'a [Evidence],
    request_id: &'a str,
    run_id: &'a str,
    result: OpResult<'a>,
}

impl Reply {
    /// With nothing cut.
    pub fn envelope(&self) -> Value {
        let (heading, outcome, code) = (&self.heading, &self.outcome, self.outcome.code);
        let (completion_state, severity) = if self.is_ok() {
            (State::QualifiedDraft, Severity::Amber)
        } else {
            (State::BlockedEscalated, Severity::Blocked)
        };
        let envelope = Envelope {
            ok: self.is_ok(),
            code,
            completion_state,
            warning_card: Card {
                code,
                message: outcome.message(),
                suggested_action: &outcome.suggested_action,
                severity,
                risks: &outcome.risks,
            },
            evidence: &outcome.evidence,
            request_id: &heading.request_id,
            run_id: &heading.run_id,
            result: OpResult {
                component: &heading.component,
                op: &heading.op,
                code,
                completion_state,
                fields: self.output.as_deref().map(|output| output.fields()).unwrap_or_default(),
                picture: outcome.source.as_ref(),
                written: self.written.as_deref(),
            },
        };
        serde_json::to_value(envelope).unwrap_or_default()
    }
}
