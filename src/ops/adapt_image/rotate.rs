use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made, whole};
use crate::error::Result;
use crate::ops::{Call, Op, Permission};
use crate::picture::Orientation;
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Rotate {
    #[serde(flatten)]
    edit: Edit,
    /// Degrees counter-clockwise: a multiple of 90, which may be negative.
    #[schemars(extend("multipleOf" = 90))]
    angle: i64,
}

impl Op for Rotate {
    type Output = Made;

    const NAME: &'static str = "rotate";
    const SUMMARY: &'static str = "Turns the picture counter-clockwise by `angle`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png", "angle": 90}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        let turn = match self.angle.rem_euclid(360) {
            90 => Orientation::COUNTER_CLOCKWISE,
            180 => Orientation::HALF_TURN,
            270 => Orientation::CLOCKWISE,
            _ => Orientation::UPRIGHT,
        };
        self.edit.apply(call, turn, whole).await
    }
}
