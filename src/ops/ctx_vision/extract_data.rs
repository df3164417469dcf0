use futures_util::future::OptionFuture;
use jsonschema::Validator;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{
    Asking, Claim, LONG_ANSWER_TOKENS, Needs, READ_TEXT, ReaderChoice, Subject, claimed, not_the_json_asked_for,
};
use crate::error::{Code, Result};
use crate::model::{Answer, Question, json, prompts};
use crate::ocr::Reading;
use crate::ops::{Call, Op, Permission};
use crate::picture::Rect;
use crate::reply::Risk;
use crate::reply::{Done, Outcome, Output, Part};
use crate::text::{clip, json_len};

const MAX_SCHEMA_BYTES: usize = 64 << 10;

#[derive(Deserialize, JsonSchema)]
pub struct ExtractData {
    #[serde(flatten)]
    asking: Asking,
    /// The JSON Schema of the data, up to 64 KiB. It may not refer to other files.
    schema: Map<String, Value>,
    /// What to extract, beyond what the schema says.
    #[schemars(length(max = 20000))]
    prompt: Option<String>,
    /// Also look for each string and number in an OCR reading.
    ocr_check: Option<bool>,
    #[serde(flatten)]
    readers: ReaderChoice,
}

#[derive(Serialize, JsonSchema)]
pub struct Extracted {
    /// What the model found, valid against the schema.
    pub data: Value,
    #[serde(flatten)]
    claim: Claim,
    #[serde(flatten)]
    grounded: Option<Grounded>,
}

impl Output for Extracted {
    fn parts(&mut self) -> Vec<Part<'_>> {
        Vec::from_iter(self.grounded.as_mut().map(|grounded| Part::new("grounding", &mut grounded.grounding)))
    }
}

#[derive(Serialize, JsonSchema)]
struct Grounded {
    grounding: Vec<Grounding>,
    grounding_count: usize,
}

#[derive(Serialize, JsonSchema)]
struct Grounding {
    pointer: String,
    value: Value,
    appears: bool,
    line: Option<String>,
    r#box: Option<Rect>,
}

impl Op for ExtractData {
    type Output = Extracted;

    const NAME: &'static str = "extract_data";
    const SUMMARY: &'static str = "Has the configured model fill a JSON Schema from a picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "schema": {"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}}"#;
    const PERMISSION: Permission = Permission::NeededWith("`ocr_check`", READ_TEXT);

    fn check(&self) -> Result<()> {
        validator(&self.schema.clone().into()).and(self.readers.check())
    }

    fn is_sensitive(&self) -> bool {
        self.ocr_check == Some(true)
    }

    async fn run(self, call: &Call) -> Result<Done<Extracted>> {
        let model = call.model().await?;
        let readers = self.is_sensitive().then(|| self.readers.find(call)).transpose()?;
        let needs = Needs { reader: readers.is_some(), ..Needs::for_model(&model) };
        let mut subject = Subject::open(call, self.asking.picture, self.asking.region, needs).await?;
        let schema = Value::from(self.schema);
        let prompt = prompts::framed(&prompts::extract(self.prompt.as_deref(), &schema), subject.is_sheet());
        let max_tokens = self.asking.max_tokens.unwrap_or(LONG_ANSWER_TOKENS);
        let reading = OptionFuture::from(
            readers.as_ref().zip(subject.for_reader.take()).map(|(readers, page)| readers.read(page)),
        );

        let question = Question { pictures: &subject.for_model, prompt: &prompt, max_tokens, schema: Some(&schema) };
        let (answer, reading) = tokio::try_join!(model.ask(question), async { reading.await.transpose() })?;

        let (data, answer) =
            crate::work::blocking(move || Ok((valid_data(&answer, &validator(&schema)?)?, answer))).await?;
        let is_shrunk = subject.for_model.iter().any(|sent| sent.mapping().scale() < 0.35);
        let outcome = claimed(
            &model,
            &answer,
            "filled the schema. That is a claim: the data has the right shape, and may still be wrong.",
        )
        .noting(
            is_shrunk.then_some("The picture was shrunk a lot for the model, so small text may be lost: use `region`."),
        );
        let done = subject.recorded_in(outcome).with(Extracted { data, claim: Claim::of(&answer), grounded: None });
        let Some((readers, reading)) = readers.zip(reading) else { return Ok(done) };
        crate::work::blocking(move || Ok(grounded(done.outcome.read_by(readers.name().into()), done.output, &reading)))
            .await
    }
}

fn validator(schema: &Value) -> Result<Validator> {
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

fn valid_data(answer: &Answer, validator: &Validator) -> Result<Value> {
    let mut first_fault = None;
    for candidate in json::candidates(&answer.text) {
        let Err(fault) = validator.validate(&candidate) else { return Ok(candidate) };
        first_fault.get_or_insert_with(|| {
            format!("does not fit the schema at '{}': {}", fault.instance_path(), fault.masked())
        });
    }
    Err(not_the_json_asked_for(answer, &clip(first_fault.as_deref().unwrap_or("is not JSON"), 300)))
}

fn grounded(outcome: Outcome, mut output: Extracted, reading: &Reading) -> Done<Extracted> {
    let mut grounding = Vec::new();
    ground(&output.data, String::new(), reading, &mut grounding);
    let absent: Vec<String> =
        grounding.iter().filter(|g| !g.appears).map(|g| clip(&format!("{} = {}", g.pointer, g.value), 80)).collect();
    let grounding_count = grounding.len();

    let outcome = outcome
        .noting([format!(
            "{} of its {grounding_count} values appear in the OCR reading. That a value appears does not show that it belongs to that field.",
            grounding_count - absent.len()
        )])
        .screening(reading.text());
    output.grounded = Some(Grounded { grounding, grounding_count });
    if absent.is_empty() {
        return outcome.with(output);
    }
    let warning = format!(
        "OCR did not find {}{}.",
        absent[..absent.len().min(5)].join(", "),
        if absent.len() > 5 { " and more" } else { "" }
    );
    outcome
        .warning(Risk::MisreadImage, &warning, "Those values may be misread, invented or only reformatted.")
        .with(output)
}

fn ground(value: &Value, pointer: String, reading: &Reading, found: &mut Vec<Grounding>) {
    let place = match value {
        Value::String(text) if !text.trim().is_empty() => reading.find(text).into_iter().next(),
        Value::Number(number) => number.as_f64().and_then(|number| reading.find_number(number)),
        Value::Array(items) => {
            return (0..).zip(items).for_each(|(at, item)| ground(item, format!("{pointer}/{at}"), reading, found));
        }
        Value::Object(fields) => {
            let step = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
            return fields.iter().for_each(|(key, field)| ground(field, step(key), reading, found));
        }
        _ => return,
    };
    let (line, r#box) = place.map(|place| (place.line, place.r#box)).unzip();
    found.push(Grounding { pointer, value: value.clone(), appears: line.is_some(), line, r#box });
}
