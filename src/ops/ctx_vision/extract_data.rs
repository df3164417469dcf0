use jsonschema::Validator;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::citing;
use super::verdicts::{NAMED_ON_THE_CARD, Verdicts};
use super::witness::{Checking, Testimony};
use super::{Asking, Claim, LONG_ANSWER_TOKENS, Needs, Subject, claimed, not_the_json_asked_for};
use crate::error::{Code, Result};
use crate::model::{Answer, Question, json, prompts};
use crate::ops::reading::{Read, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, pages};
use crate::picture::Rect;
use crate::reply::{Cut, Done, Outcome, Output, Part, Risk, cut_by_rank};
use crate::text::{clip, json_len};
use crate::work::{self, Interest};
use g6_judge::{Cancelled, Check, Labels, Reason, Sum, Verdict};

const MAX_SCHEMA_BYTES: usize = 64 << 10;

#[derive(Deserialize, JsonSchema)]
pub struct ExtractData {
    #[serde(flatten)]
    asking: Asking,
    /// Such as "2", "1-3,7" or "all". The first by default.
    pages: Option<Pages>,

    /// The JSON Schema of the data, up to 64 KiB. It may not refer to other files.
    schema: Map<String, Value>,
    /// What to extract, beyond what the schema says.
    #[schemars(length(max = 20000))]
    prompt: Option<String>,
    #[serde(flatten)]
    checking: Checking,
}

#[derive(Serialize, JsonSchema)]
pub struct Extracted {
    /// What the model found, valid against the schema.
    pub data: Value,
    #[serde(flatten)]
    claim: Claim,
    /// The pages that are left, to pass as `pages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_pages: Option<String>,

    #[serde(flatten)]
    pub grounded: Option<Grounded>,
}

impl Output for Extracted {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let Some(Grounded { grounding, sums, .. }) = &mut self.grounded else { return Vec::new() };
        vec![Part::new("grounding", grounding), Part::new("sums", sums)]
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Grounded {
    /// If it was checked: for each value its `pointer`, whether it `appears`, its `verdict`, the `reason` if that is
    /// unconfirmed, and where known what is `printed`, its `label`, the `line`, `page` and `box`.
    pub grounding: Groundings,
    grounding_count: usize,
    /// If it was checked: the sums that were tried, as `check_reading` gives them.
    pub sums: Vec<Sum>,
    #[serde(skip)]
    pub checks: Vec<Check>,
}

#[derive(Serialize, JsonSchema)]
pub struct Groundings(pub Vec<Grounding>);

impl Cut for Groundings {
    fn bytes(&self) -> usize {
        json_len(self)
    }

    fn cut_to(&mut self, bytes: usize) {
        cut_by_rank(&mut self.0, bytes, |value| value.verdict);
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Grounding {
    pub pointer: String,
    value: Value,
    appears: bool,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    basis: g6_judge::Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    line: Option<String>,
    page: Option<u32>,
    r#box: Option<Rect>,
}

impl Grounding {
    fn of(data: &Value, check: &Check) -> Self {
        let (found, pointer) = (check.found.as_ref(), check.pointer.clone().unwrap_or_default());
        Self {
            value: data.pointer(&pointer).cloned().unwrap_or_default(),
            pointer,
            basis: check.basis,
            label: check.label.clone(),
            appears: check.is_printed,
            reason: check.reason,
            verdict: check.verdict,
            printed: check.printed.clone(),
            line: found.map(|found| found.line.clone()),
            page: found.map(|found| found.page),
            r#box: found.map(|found| found.r#box),
        }
    }
}

impl Op for ExtractData {
    type Output = Extracted;

    const NAME: &'static str = "extract_data";
    const SUMMARY: &'static str = "Has the configured model fill a JSON Schema from a picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "schema": {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        validator(&self.schema.clone().into()).and(self.checking.readers.check())
    }

    async fn run(mut self, call: &Call) -> Result<Done<Extracted>> {
        let (witness, model) = (self.checking.witness(call)?, call.model().await?);
        let (pages, region) = (Pages::chosen(self.pages, &mut self.asking.picture, None)?, self.asking.region);
        let opened = call.open(self.asking.picture, witness.limits()).await?;
        let may_check = witness.may_read(&opened)?;
        let subject = Subject::of(&opened, pages.of(opened.document())?, region, Needs::for_model(&model)).await?;
        let schema = Value::from(self.schema);
        let cites = may_check && citing::has_room_in(&schema);
        let asked = if cites { citing::added_to(schema.clone()) } else { schema.clone() };
        let prompt = prompts::extract(self.prompt.as_deref(), &asked, cites.then_some(citing::MEMBER));
        let prompt = prompts::framed(&prompt, subject.is_sheet());
        let max_tokens = self.asking.max_tokens.unwrap_or(LONG_ANSWER_TOKENS);

        let question = Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: Some(&asked) };
        let (answer, testimony) =
            tokio::try_join!(model.ask(question), witness.read(call, opened, subject.pages.clone(), region))?;

        let parse = move || Ok((valid_data(&answer, &validator(&schema)?, cites)?, answer));
        let (Filled { data, labels }, answer) = work::blocking(parse).await?;
        let is_shrunk = subject.for_model.iter().any(|sent| sent.mapping().scale() < 0.35);
        let outcome = claimed(&model, &answer, "filled the schema.").noting(
            is_shrunk.then_some("The picture was shrunk a lot for the model, so small text may be lost: use `region`."),
        );
        let done = subject.recorded_in(witness.recorded_in(outcome, &testimony)).with(Extracted {
            data,
            claim: Claim::of(&answer),
            next_pages: pages::notation(&subject.rest),
            grounded: None,
        });
        let Testimony::Read(read) = testimony else { return Ok(done) };
        let interest = Interest::default();
        let cancelled = interest.lost();
        work::blocking(move || Ok(grounded(done.outcome, done.output, &labels, &read, &cancelled))).await
    }
}

pub fn validator(schema: &Value) -> Result<Validator> {
    let invalid = |fault: &str| {
        Code::Input.error(
            format!("`schema` cannot be used: {}.", clip(fault, 300)),
            "Give a JSON Schema that stands on its own.",
        )
    };
    if json_len(schema) > MAX_SCHEMA_BYTES {
        return Err(invalid("it is larger than 64 KiB"));
    }
    // Built without the features that would fetch or open what a `$ref` names.
    jsonschema::validator_for(schema).map_err(|error| invalid(&error.to_string()))
}

struct Filled {
    data: Value,
    labels: Labels,
}

fn valid_data(answer: &Answer, validator: &Validator, cites: bool) -> Result<Filled> {
    let mut first_fault = None;
    for mut data in json::candidates(&answer.text) {
        let labels = if cites { citing::taken_from(&mut data) } else { Labels::default() };
        if let Some(data) = without_stray_nulls(&data, validator) {
            return Ok(Filled { data, labels });
        }
        let Err(fault) = validator.validate(&data) else { return Ok(Filled { data, labels }) };
        first_fault.get_or_insert_with(|| {
            format!("does not fit the schema at '{}': {}", fault.instance_path(), fault.masked())
        });
    }
    Err(not_the_json_asked_for(answer, &clip(first_fault.as_deref().unwrap_or("is not JSON"), 300)))
}

/// Models write null for an optional member that they did not find. Nothing unless leaving those out mends the data.
fn without_stray_nulls(data: &Value, validator: &Validator) -> Option<Value> {
    let mut mended = None;
    for fault in validator.iter_errors(data) {
        let pointer = fault.instance_path().to_string();
        let (parent, key) = pointer.rsplit_once('/').filter(|_| data.pointer(&pointer).is_some_and(Value::is_null))?;
        let members = mended.get_or_insert_with(|| data.clone()).pointer_mut(parent)?.as_object_mut()?;
        members.shift_remove(&key.replace("~1", "/").replace("~0", "~"));
    }
    mended.filter(|mended| validator.is_valid(mended))
}

/// Adds the verdict on each value.
fn grounded(
    outcome: Outcome,
    mut output: Extracted,
    labels: &Labels,
    read: &Read,
    cancelled: Cancelled,
) -> Done<Extracted> {
    let judgement = g6_judge::values::judge(&output.data, labels, &read.case(cancelled));
    let (checks, verdicts) = (judgement.checks.clone(), Verdicts::of(judgement, false));
    let grounding: Vec<Grounding> = checks.iter().map(|check| Grounding::of(&output.data, check)).collect();
    let is_absent = |value: &&Grounding| {
        let needs_no_print = value.value.is_boolean() || value.value.as_f64() == Some(0.0);
        !value.appears && value.verdict == Verdict::Unconfirmed && !needs_no_print
    };
    let absent: Vec<String> = grounding
        .iter()
        .filter(is_absent)
        .map(|value| clip(&format!("{} = {}", value.pointer, value.value), 80))
        .collect();
    let outcome = verdicts.limits_in(outcome).noting([verdicts.summary()]);
    let more = if absent.len() > NAMED_ON_THE_CARD { " and more" } else { "" };
    let warning = format!("OCR did not find {}{more}.", absent[..absent.len().min(NAMED_ON_THE_CARD)].join(", "));
    let outcome = match absent.is_empty() {
        false if !verdicts.is_misread() => {
            outcome.warning(Risk::MisreadImage, &warning, "Those values may be misread, invented or worked out.")
        }
        false => verdicts.contradictions_in(outcome.noting([warning])),
        true => verdicts.contradictions_in(outcome),
    };
    output.grounded = Some(Grounded {
        grounding_count: grounding.len(),
        grounding: Groundings(grounding),
        sums: verdicts.sums,
        checks,
    });
    outcome.with(output)
}
