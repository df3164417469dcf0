use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made, whole};
use crate::error::Result;
use crate::ops::{Call, Op, Permission};
use crate::picture::Orientation;
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Flip {
    #[serde(flatten)]
    edit: Edit,
    /// horizontal swaps left and right; vertical swaps top and bottom.
    direction: Direction,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Horizontal,
    Vertical,
}

impl Op for Flip {
    type Output = Made;

    const NAME: &'static str = "flip";
    const SUMMARY: &'static str = "Mirrors the picture.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png", "direction": "horizontal"}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        let turn = match self.direction {
            Direction::Horizontal => Orientation::FLIP_HORIZONTAL,
            Direction::Vertical => Orientation::FLIP_VERTICAL,
        };
        self.edit.apply(call, turn, whole).await
    }
}
