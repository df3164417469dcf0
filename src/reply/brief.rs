//! A reply as `serve --brief` gives it: what an agent needs, each thing once.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Reply, Risk};
use crate::error::Code;

/// Fields that repeat another, or serve only as evidence.
const LEFT_OUT: [&str; 2] = ["document", "sha256"];
/// Fields whose content is the caller's or a model's own, and stays as it is.
const VERBATIM: [&str; 5] = ["data", "value", "rows", "arguments", "example"];

#[derive(Serialize)]
struct Brief<'a> {
    ok: bool,
    code: Code,
    #[serde(flatten)]
    body: Body<'a>,
    #[serde(skip_serializing_if = "str::is_empty")]
    request_id: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    run_id: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Answer {
        notes: Vec<&'a String>,
        risks: &'a [Risk],
        #[serde(flatten)]
        fields: Map<String, Value>,
    },
    Refusal {
        cause: &'a str,
        remedy: &'a str,
    },
}

impl Reply {
    pub(super) fn brief(&self) -> Value {
        let (heading, outcome) = (&self.heading, &self.outcome);
        let body = match &self.output {
            None => Body::Refusal { cause: &outcome.summary, remedy: &outcome.suggested_action },
            Some(output) => {
                let mut fields = output.fields();
                // Boxes and regions are in the source's pixels, so its size is needed.
                fields.extend(outcome.source.as_ref().map(|source| {
                    ("picture".into(), serde_json::json!({"width": source.width, "height": source.height}))
                }));
                trim(&mut fields);
                Body::Answer {
                    notes: outcome.warnings.iter().chain(&outcome.notes).collect(),
                    risks: &outcome.risks,
                    fields,
                }
            }
        };
        let request_id = if heading.request_id == heading.generated_id { "" } else { &heading.request_id };
        let brief = Brief { ok: self.is_ok(), code: outcome.code, body, request_id, run_id: &heading.run_id };
        serde_json::to_value(brief).unwrap_or_default()
    }
}

fn trim(fields: &mut Map<String, Value>) {
    fields.retain(|name, value| {
        if VERBATIM.contains(&name.as_str()) {
            return true;
        }
        match value {
            Value::Object(inner) => trim(inner),
            Value::Array(items) if items.is_empty() => return false,
            Value::Array(items) => items.iter_mut().filter_map(Value::as_object_mut).for_each(trim),
            _ => {}
        }
        !LEFT_OUT.contains(&name.as_str())
    });
}
