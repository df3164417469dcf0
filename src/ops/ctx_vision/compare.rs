use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::whole_for_model;
use super::{SHORT_ANSWER_TOKENS, Said, means_no_sight, said};
use crate::document::{Limits, Page, Want};
use crate::error::{Code, Result};
use crate::model::family::Family;
use crate::model::{Question, prompts};
use crate::ops::{Call, Op, Permission, Region, plural};
use crate::picture::changes::{self, Noise};
use crate::picture::{Picture, Rect, Size, View, annotate};
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::{Facts, Opened, Source};

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    /// Two or three names or paths, earliest first. By default, the loaded pictures.
    #[schemars(length(min = 2, max = 3))]
    images: Option<Vec<String>>,
    /// What to ask the model about them.
    #[schemars(length(max = 20000))]
    question: Option<String>,
    /// Also return the last picture with its changes framed.
    draw: Option<bool>,
    /// Compare only [left, top, right, bottom], which must lie inside each picture.
    region: Option<Region>,
    /// The answer's limit: 1024 by default.
    #[schemars(range(min = 64, max = 8192))]
    max_tokens: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Change {
    before: String,
    after: String,
    /// Of one size, and with no change beyond compression noise.
    identical: bool,
    same_size: bool,
    /// In the pixels of `after`.
    boxes: Vec<Rect>,
    box_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    /// One for each consecutive pair: `identical`, `same_size` and the changed `boxes`.
    changes: Vec<Change>,
    /// What each picture is.
    pictures: Vec<Facts>,
    #[serde(flatten)]
    said: Option<Said>,
}

impl Output for Compared {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let boxes = self.changes.iter_mut().map(|change| Part::new("boxes", &mut change.boxes));
        boxes.chain(self.said.iter_mut().flat_map(Said::parts)).collect()
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Change { before, after, identical, boxes, .. } in &self.changes {
            lines.push(format!("{before} -> {after}: {}", if *identical { "identical" } else { "different" }));
            lines.extend(boxes.iter().map(|&rect| format!("  changed at {:?}", <[u32; 4]>::from(rect))));
        }
        lines.extend(self.said.iter().flat_map(Said::lines));
        lines
    }
}

impl Op for Compare {
    type Output = Compared;

    const NAME: &'static str = "compare";
    const SUMMARY: &'static str = "Measures where consecutive pictures differ, ignoring JPEG noise.";
    const EXAMPLE: &'static str = r#"{"images": ["media/scene.png", "media/scene-later.png"], "draw": true}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Compared>> {
        let model = match call.model().await {
            Err(error) if !means_no_sight(&error) => return Err(error),
            model => model,
        };

        let opened = open_all(call, self.images).await?;
        let facts: Vec<Facts> = futures_util::future::join_all(opened.iter().map(Opened::facts)).await;
        let with_region = |opened: &Opened| {
            let region = Region::resolve(self.region, opened.page.size, "region")?;
            opened.page.check(region).map(|()| (opened.page.clone(), region))
        };
        let parts: Vec<(Page, Rect)> = opened.iter().map(with_region).collect::<Result<_>>()?;

        let (mut changes, mut notes) = (Vec::new(), Vec::new());
        for (pair, names) in parts.windows(2).zip(facts.windows(2)) {
            let (before, after) = (names[0].name.clone(), names[1].name.clone());
            let (mut boxes, same_size) = (measure(&pair[0], &pair[1]).await?, pair[0].1 == pair[1].1);
            let box_count = boxes.len();

            boxes.sort_by_key(|rect| (rect.top, rect.left));
            notes.push(format!("Measured from '{before}' to '{after}': {}.", plural(box_count, "changed area")));
            if !same_size {
                let (from, to) = (pair[0].1.size(), pair[1].1.size());
                notes.push(format!(
                    "Their sizes differ ({from} and {to}): widths were matched, and only the overlap was compared."
                ));
            }
            changes.push(Change { before, after, identical: same_size && box_count == 0, same_size, boxes, box_count });
        }
        notes.extend(
            facts
                .iter()
                .any(|facts| facts.frames > 1)
                .then(|| "Of an animation, only the first frame was measured.".into()),
        );
        let drawn = match parts.last().zip(changes.last()).filter(|_| self.draw == Some(true)) {
            Some((last, change)) => Some(framed(last, change.boxes.clone(), call.bounds()).await?),
            None => None,
        };
        let mut pictures = Vec::new();
        if let Ok(model) = &model {
            for (page, region) in &parts {
                pictures.push(whole_for_model(page, *region, Family::of(&model.config)).await?.0);
            }
        }
        drop((parts, opened));

        let (outcome, said) = match model {
            Ok(model) => {
                let task = prompts::compare(pictures.len(), self.question.as_deref().unwrap_or(prompts::COMPARE));
                let (prompt, max_tokens) =
                    (prompts::framed(&task, false), self.max_tokens.unwrap_or(SHORT_ANSWER_TOKENS));

                let done = said(
                    &model,
                    model.ask(Question { pictures: &pictures, prompt: &prompt, max_tokens, schema: None }).await?,
                );
                (done.outcome, Some(done.output))
            }
            Err(blind) => (
                Outcome::new(
                    Code::Measured,
                    format!("No model was asked: {}", blind.cause),
                    "Look at a change with load_image, its box as the region.",
                ),
                None,
            ),
        };
        let outcome = facts.iter().fold(outcome, Outcome::decoded).noting(notes);
        call.attach(outcome.with(Compared { changes, pictures: facts, said }), drawn).await
    }
}

async fn open_all(call: &Call, names: Option<Vec<String>>) -> Result<Vec<Opened>> {
    let loaded = call.session.loaded.entries();
    let Some(names) = names else {
        if loaded.len() < 2 {
            return Err(Code::Input.error(
                format!(
                    "There is nothing to compare: `images` is absent, and only {} loaded.",
                    plural(loaded.len(), "picture")
                ),
                "Give `images` two or three names or paths, or load the pictures first.",
            ));
        }
        return call.open_all(loaded.iter().map(|entry| entry.source()).collect(), Limits::ASK).await;
    };
    // A file that was loaded twice is listed as "a.png" and "a.png (2)". Beside the second, the first means the earlier
    // version, not the file as it is now.
    let is_later_version = |name: &str, of: &str| name.strip_prefix(of).is_some_and(|rest| rest.starts_with(" ("));
    let is_loaded = |name: &str| loaded.iter().any(|entry| entry.name == name);
    let mut sources = Vec::new();
    for name in &names {
        let file = Source::from_path(name.clone());
        let means_a_version = names.iter().any(|other| is_later_version(other, name) && is_loaded(other));
        let is_no_file = file.measure(&call.places(), Limits::ASK).await.is_err_and(|error| error.code == Code::Input);
        let entry = loaded.iter().find(|entry| entry.name == *name && (means_a_version || is_no_file));
        sources.push(entry.map_or(file, |entry| entry.source()));
    }
    call.open_all(sources, Limits::ASK).await
}

/// The wider picture is shrunk to the other's width, since enlarging would blur every edge into a change.
async fn measure((before, before_region): &(Page, Rect), (after, after_region): &(Page, Rect)) -> Result<Vec<Rect>> {
    let width = before_region.width().min(after_region.width());
    let at_width = |region: Rect| {
        Want::Still(View { region, size: region.size().scaled(f64::from(width) / f64::from(region.width())) })
    };
    let noise = if before_region.width() != after_region.width() {
        Noise::Resampling
    } else if before.is_lossy() || after.is_lossy() {
        Noise::Compression
    } else {
        Noise::None
    };
    let earlier = before.decode(at_width(*before_region), |picture| Ok(picture.into_raster().into_rgb())).await?;
    let find = move |later: Picture| {
        let mapping = later.mapping().clone();
        let boxes = changes::between(&earlier, &later.into_raster().into_rgb(), noise);
        Ok(boxes.into_iter().map(|rect| mapping.to_source(rect.area()).pixels_in(mapping.source)).collect())
    };
    after.decode(at_width(*after_region), find).await
}

async fn framed((page, region): &(Page, Rect), boxes: Vec<Rect>, bounds: Size) -> Result<Picture> {
    let draw = move |picture: Picture| {
        let numbered: Vec<_> =
            (1..).zip(boxes).map(|(n, rect)| (format!("{n}"), picture.mapping().to_shown(rect.area()))).collect();
        Ok(annotate::boxes(picture, &numbered))
    };
    page.decode(Want::Still(page.fitted(*region, bounds)), draw).await
}
