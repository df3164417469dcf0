use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::boxes::{Boxed, Scene};
use super::verdicts::NAMED_ON_THE_CARD;
use super::witness::Checking;
use super::{Asking, Claim, Needs, SHORT_ANSWER_TOKENS, Subject, claimed, not_the_json_asked_for};
use crate::config::Boxes;
use crate::error::{Error, Result};
use crate::model::{Question, family, json, prompts};
use crate::ops::reading::START_TESSERACT;
use crate::ops::{Call, Op, Permission, plural};
use crate::picture::annotate::{self, Mark, Shape};
use crate::picture::{Area, Picture, Prepared};
use crate::read::Reading;
use crate::reply::{Done, Outcome, Output, Part, Risk};
use crate::text::{clip, quote};
use crate::work;

/// More boxes than this hide the picture, and are not held against it.
const MOST_DRAWN: usize = 300;
const INSIDE: &str = "inside the picture";
const NO_BOX: &str = "no box given";

#[derive(Deserialize, JsonSchema)]
pub struct DetectObjects {
    #[serde(flatten)]
    asking: Asking,
    /// What to look for.
    #[schemars(length(max = 20000))]
    prompt: Option<String>,
    /// Also return the picture with the boxes drawn on it.
    draw: Option<bool>,
    #[serde(flatten)]
    checking: Checking,
}

#[derive(Serialize, JsonSchema)]
struct Object {
    label: String,
    r#box: Option<[i64; 4]>,
    box_check: &'static str,
    /// What the picture says against the box.
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    /// Of an animation.
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<u32>,
    /// A good box, in the pixels that the model was sent.
    #[serde(skip)]
    as_sent: Option<Area>,
}

#[derive(Serialize, JsonSchema)]
pub struct Detected {
    /// Each with its `label`, its `box` in source pixels or null, `box_check`, and a `doubt` if it is on blank space,
    /// on another label or given twice. A bad box is reported as it is, never clamped.
    objects: Vec<Object>,
    /// How many there were before any cut.
    object_count: usize,
    #[serde(flatten)]
    claim: Claim,
}

impl Output for Detected {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("objects", &mut self.objects)]
    }

    fn lines(&self) -> Vec<String> {
        let line = |Object { label, r#box, box_check, doubt, .. }: &Object| match r#box {
            Some(edges) => format!("{label}\t{edges:?}\t{}", doubt.as_deref().unwrap_or(box_check)),
            None => format!("{label}\t-\t{box_check}"),
        };
        self.objects.iter().map(line).collect()
    }
}

impl Op for DetectObjects {
    type Output = Detected;

    const NAME: &'static str = "detect_objects";
    const SUMMARY: &'static str = "Has the configured model list objects.";
    const EXAMPLE: &'static str =
        r#"{"file_path": "media/scene.png", "prompt": "the house and the tree", "draw": true}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.checking.readers.check()
    }

    async fn run(self, call: &Call) -> Result<Done<Detected>> {
        let (witness, model, region) = (self.checking.witness(call)?, call.model().await?, self.asking.region);
        let opened = call.open(self.asking.picture, witness.limits()).await?;
        witness.may_read(&opened)?;
        let needs = Needs { canvas: self.draw == Some(true) || witness.is_wanted(), ..Needs::for_model(&model) };
        let mut subject = Subject::of(&opened, vec![opened.page.number], region, needs).await?;
        let sent = subject.for_model.pop().ok_or_else(|| Error::internal("no picture was prepared"))?;
        let (convention, key) = (family::boxes(&model.config), family::box_key(&model.config));
        let wanted = self.prompt.as_deref().filter(|prompt| !prompt.trim().is_empty());
        let prompt = prompts::framed(&prompts::detect(wanted, convention, key, sent.size()), subject.is_sheet());
        let max_tokens = self.asking.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS);

        let schema = schema(key);
        let question =
            Question { pictures: std::slice::from_ref(&sent), prompt: &prompt, max_tokens, schema: Some(&schema) };
        let (answer, testimony) =
            tokio::try_join!(model.ask(question), witness.read(call, opened, subject.pages.clone(), region))?;

        let (sent_size, canvas, checks) = (sent.size(), subject.canvas.take(), witness.is_wanted());
        // The boxes of an animation are in its frames, and its words are those of all frames.
        let reading = testimony.read().filter(|_| !subject.is_sheet()).and_then(|read| read.readings.first().cloned());
        let parse = move || {
            let mut objects = listed_in(&answer.text, convention, &sent)
                .ok_or_else(|| not_the_json_asked_for(&answer, "is not a JSON list of objects"))?;
            if let Some(canvas) = canvas.as_ref().filter(|_| checks) {
                hold_against(&mut objects, canvas, reading.as_deref());
            }
            Ok((objects, answer, canvas))
        };
        let (objects, answer, canvas) = work::blocking(parse).await?;

        let good: Vec<(String, Area)> =
            objects.iter().filter_map(|o| Some((o.label.clone(), o.as_sent?))).take(MOST_DRAWN).collect();
        let outcome = claimed(&model, &answer, &format!("listed {}.", plural(objects.len(), "object")));
        let outcome = witness.recorded_in(with_bad_boxes(outcome, &objects, checks), &testimony);
        let done = subject.recorded_in(outcome).with(Detected {
            object_count: objects.len(),
            objects,
            claim: Claim::of(&answer),
        });
        let (Some(canvas), bounds) = (canvas.filter(|_| self.draw == Some(true)), call.bounds()) else {
            return Ok(done);
        };
        let drawn = work::blocking(move || {
            let size = canvas.size().fitted(bounds);
            let mark = |(label, area): (String, Area)| Mark {
                rect: area.carried(sent_size.rect(), size.rect()).pixels_in(size),
                shape: Shape::Box,
                label: clip(&label, 40),
            };
            let drawn = annotate::marked(canvas.resized(size)?, &good.into_iter().map(mark).collect::<Vec<_>>());
            let fitted = drawn.size().fitted(bounds);
            drawn.resized(fitted)
        });
        call.attach(done, Some(drawn.await?)).await
    }
}

fn schema(box_key: &str) -> Value {
    let properties =
        json!({"label": {"type": "string"}, box_key: {"type": "array", "items": {"type": "number"}, "maxItems": 4}});
    let object = json!({"type": "object", "properties": properties, "required": ["label", box_key]});
    json!({"type": "object", "properties": {"objects": {"type": "array", "items": object}}, "required": ["objects"]})
}

fn hold_against(objects: &mut [Object], canvas: &Picture, reading: Option<&Reading>) {
    let (scene, mut earlier) = (Scene::new(canvas.raster(), reading), Vec::new());
    for Object { label, as_sent, doubt, .. } in objects.iter_mut().take(MOST_DRAWN) {
        let Some(area) = *as_sent else { continue };
        let in_source = canvas.mapping().to_source(area).pixels_in(canvas.mapping().source);
        let own = Boxed { label, as_sent: area.pixels_in(canvas.size()), in_source };
        *doubt = scene.doubt(&own, &earlier);
        earlier.push(own);
    }
}

fn with_bad_boxes(outcome: Outcome, objects: &[Object], were_checked: bool) -> Outcome {
    let outside = objects.iter().filter(|own| ![INSIDE, NO_BOX].contains(&own.box_check)).count();
    let scope = if were_checked {
        "Only where its boxes lie was checked, and not what is in them."
    } else {
        "Only that each box lies inside the picture was checked."
    };
    let outcome = outcome
        .noting([scope])
        .noting((outside > 0).then(|| format!("{outside} of the boxes cannot be right: see box_check.")));
    let doubts: Vec<String> =
        objects.iter().filter_map(|own| Some(format!("for {}, {}", quote(&own.label), own.doubt.as_ref()?))).collect();
    if doubts.is_empty() {
        return outcome;
    }
    let warning = format!(
        "The picture speaks against {}: {}.",
        plural(doubts.len(), "object"),
        doubts[..doubts.len().min(NAMED_ON_THE_CARD)].join("; ")
    );
    outcome.warning(Risk::MisreadImage, &warning, "Do not act on those boxes: find_text finds a label exactly.")
}

/// The objects of every list in an answer, and those that stand alone, as when a model gives one a line. Nothing if
/// there is no list and no box.
fn listed_in(answer: &str, convention: Boxes, sent: &Prepared) -> Option<Vec<Object>> {
    let (mut all, mut has_a_list, mut lists) = (Vec::new(), false, HashSet::new());
    for value in json::embedded(answer) {
        match value.get("objects").unwrap_or(&value) {
            // A model may repeat its whole answer.
            Value::Array(list) if lists.insert(value.to_string()) => {
                let objects: Option<Vec<Object>> = list.iter().map(|item| object(item, convention, sent)).collect();
                has_a_list |= objects.is_some();
                all.extend(objects.into_iter().flatten());
            }
            single => all.extend(object(single, convention, sent)),
        }
    }
    (has_a_list || all.iter().any(|own| own.box_check != NO_BOX)).then_some(all)
}

fn object(item: &Value, convention: Boxes, sent: &Prepared) -> Option<Object> {
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| item.get(key).filter(|value| !value.is_null()));
    let given = first_of(&["box", "box_2d", "bbox_2d", "bbox", "bounding_box"]).filter(|given| **given != json!([]));
    let label = first_of(&["label", "name", "object"])
        .map(|label| label.as_str().map_or_else(|| label.to_string(), Into::into));
    let label = clip(&label.or_else(|| given.map(|_| "unlabelled".into()))?, 200);
    let unplaced = |box_check| {
        Some(Object { label: label.clone(), r#box: None, box_check, doubt: None, frame: None, as_sent: None })
    };
    let Some(given) = given else { return unplaced(NO_BOX) };
    let number =
        |value: &Value| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|n: &f64| n.is_finite());
    let numbers =
        given.as_array().and_then(|list| list.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok());
    let Some(numbers) = numbers else { return unplaced("outside the picture: the box is not four numbers") };

    let (area, mapping) = (family::box_in_pixels(convention, numbers, sent.size()), sent.mapping());
    let source = Area(mapping.to_source(area).0.map(f64::round));
    let region = mapping.region;
    let box_check = if area.is_inverted() {
        "outside the picture: the box is inverted or empty"
    } else if !source.lies_in(mapping.source) || (!area.lies_in(sent.size()) && region == mapping.source.rect()) {
        "outside the picture"
    } else if !area.lies_in(sent.size()) {
        "outside the region that the model was shown"
    } else {
        INSIDE
    };
    let (r#box, as_sent) = (Some(source.0.map(|edge| edge as i64)), (box_check == INSIDE).then_some(area));
    Some(Object { label, r#box, box_check, doubt: None, frame: mapping.cell(area).number, as_sent })
}
