use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made, to_show};
use crate::document::{Limits, Want};
use crate::error::Result;
use crate::ops::{Call, Op, Permission, Region};
use crate::picture::annotate::{self, Mark, Shape};
use crate::picture::{Format, Picture, View, draw};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Annotate {
    #[serde(flatten)]
    edit: Edit,
    /// Each with a `box`, a `shape` (box, the default, or arrow) and a `label` of up to 200 characters.
    #[schemars(length(min = 1, max = 100))]
    marks: Vec<Wanted>,
    /// Also return the written picture.
    show: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wanted {
    r#box: Region,
    shape: Option<Shape>,
    #[schemars(length(max = 200))]
    label: Option<String>,
}

impl Op for Annotate {
    type Output = Made;

    const NAME: &'static str = "annotate";
    const SUMMARY: &'static str =
        "Draws frames, arrows and labels on a copy of the picture. No label covers a marked box.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png", "marks": [{"box": [70, 130, 330, 390], "label": "The house"}], "show": true}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        let Edit { picture, saving } = self.edit;
        saving.check()?;
        let opened = call.open(picture, Limits::SHOW).await?;
        let size = opened.page.size;
        let mark = |wanted: Wanted| {
            Ok(Mark {
                rect: Region::resolve(Some(wanted.r#box), size, "box")?,
                shape: wanted.shape.unwrap_or_default(),
                label: wanted.label.unwrap_or_default(),
            })
        };
        let marks = self.marks.into_iter().map(mark).collect::<Result<Vec<_>>>()?;
        let lacks_letters = marks.iter().any(|mark| !draw::can_write(&mark.label));

        let (encode, bounds) = (saving.encoder(Format::Png), call.bounds());
        let draw = move |picture: Picture| {
            let marked = annotate::marked(picture, &marks);
            Ok((to_show(&marked, self.show, bounds)?, marked.size() != size, encode(marked)?))
        };
        let (shown, has_grown, encoded) = opened.page.decode(Want::Still(View::unscaled(size.rect())), draw).await?;
        let Done { outcome, output } = saving.write(call, &opened.facts().await, encoded).await?;
        let outcome = outcome
            .noting(has_grown.then_some("Some labels found no room, and stand on a strip that was added below."))
            .noting(
                lacks_letters
                    .then_some("The built-in font lacks some of the labels' characters; they are drawn as boxes."),
            );
        call.attach(outcome.with(output), shown).await
    }
}
