use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made};
use crate::error::Result;
use crate::ops::{Call, Op, Permission, Region};
use crate::picture::{Orientation, View};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Crop {
    #[serde(flatten)]
    edit: Edit,
    /// [left, top, right, bottom], inside the upright picture.
    r#box: Region,
}

impl Op for Crop {
    type Output = Made;

    const NAME: &'static str = "crop";
    const SUMMARY: &'static str = "Cuts out a `box`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png", "box": [60, 120, 340, 400]}"#;
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        let choose = |size| Region::resolve(Some(self.r#box), size, "box").map(View::unscaled);
        self.edit.apply(call, Orientation::UPRIGHT, choose).await
    }
}
