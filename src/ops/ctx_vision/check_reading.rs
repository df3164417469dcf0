use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::spots;
use super::verdicts::Verdicts;
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::reading::{Job, ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, Region};
use crate::read::ReadBy;
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::Source;
use crate::text::json_len;
use crate::work::{self, Interest};
use g6_judge::{Labels, Omission, Verdict};

/// A book of several hundred pages.
const MOST_BYTES: usize = 2 << 20;
/// What the judge holds for each byte of claims, and of the page's words.
const MEMORY_PER_BYTE: u64 = 100;

#[derive(Deserialize, JsonSchema)]
pub struct CheckReading {
    #[serde(flatten)]
    picture: Source,
    #[serde(flatten)]
    claimed: Claimed,
    /// List confirmed claims too. By default, values do and a text does not.
    all: Option<bool>,
    /// You read all of it: a row that you lack fails its sum.
    complete: Option<bool>,
    /// false leaves out the picture of doubtful spots.
    show_disputes: Option<bool>,
}

/// What is to be checked, and against which part of the file.
#[derive(Deserialize, JsonSchema)]
pub struct Claimed {
    /// What you read, all or part: plain, Markdown, HTML or CSV.
    text: Option<String>,
    /// Instead of text: JSON whose keys say what each value is, such as total or due_date.
    #[serde(default)]
    #[schemars(schema_with = "any_json")]
    values: Option<Value>,
    /// With values, give each one's printed label or heading: {"/wages": "1 Wages, tips", "/sales": ["Revenue",
    /// "2025"], "/items/*/net": "Netto"}.
    #[serde(default)]
    #[schemars(schema_with = "any_json")]
    labels: Option<Value>,
    /// Such as "2", "1-3,7" or "5-". All by default.
    pages: Option<Pages>,
    /// Check only against [left, top, right, bottom].
    region: Option<Region>,
    #[serde(flatten)]
    readers: ReaderChoice,
}

impl CheckReading {
    pub fn of_every_claim(picture: Source, claimed: Claimed) -> Self {
        Self { picture, claimed, all: Some(true), complete: None, show_disputes: Some(false) }
    }
}

/// Clients want one type for each argument. An array or a string is let through before the schema is applied.
fn any_json(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object"})
}

enum Claims {
    Text(String),
    Values(Value, Labels),
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    #[serde(flatten)]
    pub verdicts: Verdicts,
    /// With `complete`: the numbers and negations on the page that the text lacks, or the rows that `values` lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<Vec<Omission>>,
    /// Which of `text_layer`, `ppocr` and `tesseract` were used.
    read_by: Vec<ReadBy>,
    /// The pages that there was no time for.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_pages: Option<String>,
}

impl Op for CheckReading {
    type Output = Checked;

    const NAME: &'static str = "check_reading";
    const SUMMARY: &'static str = "Checks what you read in a picture or PDF, with no model. Each value is confirmed \
                                   (printed under that label, row and column), contradicted or unconfirmed, and \
                                   sums are checked. Always cite `labels` with `values`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/invoice.pdf", "text": "Total due 1,284.50"}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.claimed.readers.check()
    }

    async fn run(mut self, call: &Call) -> Result<Done<Checked>> {
        let (text, values, labels) = (self.claimed.text, self.claimed.values, self.claimed.labels);
        let claims = work::blocking(move || Claims::of(text, values, labels)).await?;
        let readers = self.claimed.readers.find(call)?;
        let pages = Pages::chosen(self.claimed.pages, &mut self.picture, Some(Pages::all()))?;
        let opened = call.open(self.picture, Limits::READ).await?;
        let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
        let read = Job { readers: &readers, opened: opened.clone(), facts: &facts, pages, region: self.claimed.region }
            .read_to_judge(call)
            .await?;

        let (for_judging, interest, is_text) = (read.clone(), Interest::default(), matches!(claims, Claims::Text(_)));
        let memory = claims.bytes() as u64 * MEMORY_PER_BYTE
            + read.readings.iter().map(|reading| reading.bytes_in_memory() as u64 * 4).sum::<u64>();
        let (cancelled, is_complete) = (interest.lost(), self.complete == Some(true));
        let judge = move || {
            let case = for_judging.case(&cancelled);
            let case = g6_judge::Case { is_complete: is_complete && !case.has_unread_pages, ..case };
            Ok(match &claims {
                Claims::Text(text) => g6_judge::text::judge(text, &case).judgement,
                Claims::Values(values, labels) => g6_judge::values::judge(values, labels, &case),
            })
        };
        let mut judgement = call.session.resources.heavy(memory, judge).await?;
        let omitted = is_complete.then(|| std::mem::take(&mut judgement.omitted));
        let verdicts = Verdicts::of(judgement, self.all.unwrap_or(!is_text));

        let doubts = if self.show_disputes == Some(false) { Vec::new() } else { verdicts.doubts() };
        let (wants_a_picture, gallery) =
            (!doubts.is_empty(), call.in_time(spots::gallery(call, &opened, &read, doubts)).await);
        let is_too_late = wants_a_picture && gallery.is_none();
        let gallery = gallery.transpose()?.flatten();
        let outcome = Outcome::new(
            Code::Checked,
            verdicts.summary(),
            "An unconfirmed claim may be right or wrong: look at it, and say so if you cannot tell.",
        )
        .read_by(read.reader_names())
        .noting(read.page_notes(&facts))
        .noting(verdicts.advice_on_labels(is_text))
        .noting(is_too_late.then_some("There was no time left for a picture of the doubtful spots."))
        .noting(gallery.as_ref().map(|_| "The picture shows the doubtful spots, numbered as in `checks`."));
        let outcome =
            verdicts.contradictions_in(verdicts.limits_in(read.noted_in(outcome, &readers))).about_pages_of(&facts);
        call.attach(
            outcome.with(Checked { verdicts, omitted, read_by: read.read_by(), next_pages: read.next_pages() }),
            gallery,
        )
        .await
    }
}

impl Claims {
    fn of(text: Option<String>, values: Option<Value>, labels: Option<Value>) -> Result<Self> {
        let invalid = |cause: &str| {
            Code::Input.error(cause, "Give what you read as `text`, or as a JSON object or array in `values`.")
        };
        // Some clients fill every optional argument, with an empty one.
        let values =
            values.filter(|values| *values != "" && values.as_object().is_none_or(|fields| !fields.is_empty()));
        let labels = labels_of(labels)?;
        let claims = match (text.filter(|text| !text.trim().is_empty()), values) {
            (Some(_), None) if !labels.0.is_empty() => {
                return Err(invalid("`labels` goes with `values`. A text has its labels in its own lines."));
            }
            (Some(text), None) => Self::Text(text),
            (None, Some(Value::String(json))) => {
                let parsed = serde_json::from_str(without_fence(&json));
                Self::Values(parsed.map_err(|error| invalid(&format!("`values` is not valid JSON: {error}.")))?, labels)
            }
            (None, Some(values)) => Self::Values(values, labels),
            (None, None) => return Err(invalid("There is nothing to check.")),
            (Some(_), Some(_)) => {
                return Err(invalid("`text` and `values` are both given, and only one can be checked at a time."));
            }
        };
        require_room(claims.bytes(), "What is to be checked")?;
        match &claims {
            Self::Values(values, _) if !(values.is_object() || values.is_array()) => {
                Err(invalid("`values` is not an object or an array."))
            }
            Self::Values(values, _) if !g6_judge::has_claims(values) => {
                Err(invalid("`values` holds no string or number."))
            }
            _ => Ok(claims),
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Values(values, labels) => bytes_of(values) + json_len(labels),
        }
    }
}

/// Long keys that nest count again in each of their values' pointers.
pub fn bytes_of(values: &Value) -> usize {
    json_len(values).max(g6_judge::bytes_of_pointers(values) / 4)
}

pub fn require_room(bytes: usize, what: &str) -> Result<()> {
    match bytes > MOST_BYTES {
        true => Err(Code::TooLarge.error(format!("{what} takes more than 2 MiB."), "Check it in parts, with `pages`.")),
        false => Ok(()),
    }
}

/// Some clients send an object as a string, and fill every optional argument with an empty one.
pub fn labels_of(labels: Option<Value>) -> Result<Labels> {
    let parsed = match labels.filter(|labels| *labels != "" && !labels.is_null()) {
        None => return Ok(Labels::default()),
        Some(Value::String(json)) => serde_json::from_str(without_fence(&json)),
        Some(labels) => serde_json::from_value(labels),
    };
    parsed.map_err(|error| {
        Code::Input.error(
            format!("`labels` is not understood: {}.", crate::text::clip(&error.to_string(), 200)),
            r#"Give it as {"/wages": "1 Wages, tips", "/sales": ["Revenue", "2025"], "/items/*/net": "Netto"}."#,
        )
    })
}

/// A model's JSON is often saved with the Markdown fence that it came in.
fn without_fence(json: &str) -> &str {
    let json = json.trim_start_matches('\u{feff}');
    let fenced = json.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.map_or(json, |inside| inside.trim_start_matches(char::is_alphanumeric))
}

impl Output for Checked {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let omitted = self.omitted.as_mut().map(|omitted| Part::new("omitted", omitted));
        [Part::new("checks", &mut self.verdicts.checks), Part::new("sums", &mut self.verdicts.sums)]
            .into_iter()
            .chain(omitted)
            .collect()
    }

    fn lines(&self) -> Vec<String> {
        let line = |check: &g6_judge::Check| {
            let verdict = match check.verdict {
                Verdict::Confirmed => "confirmed",
                Verdict::Contradicted => "CONTRADICTED",
                Verdict::Unconfirmed => "unconfirmed",
            };
            let field = check.pointer.as_ref().map(|pointer| format!("{pointer} = ")).unwrap_or_default();
            let printed = check.printed.as_ref().map(|printed| format!("  printed: {printed}")).unwrap_or_default();
            let place = check
                .found
                .as_ref()
                .map(|found| format!("  (page {}: {})", found.page, found.line))
                .unwrap_or_default();
            let reason = check.reason.map(|reason| format!("  {}.", reason.in_words())).unwrap_or_default();
            format!("{verdict:<13}{field}{}{printed}{reason}{place}", check.claim)
        };
        let omitted =
            self.omitted.iter().flatten().map(|Omission { text, found }| {
                format!("{:<13}{text}  (page {}: {})", "omitted", found.page, found.line)
            });
        let sums = self
            .verdicts
            .sums
            .iter()
            .filter(|sum| !sum.holds)
            .map(|sum| format!("{:<13}{}", "sum fails", sum.in_words()));
        self.verdicts.checks.iter().map(line).chain(sums).chain(omitted).collect()
    }
}
