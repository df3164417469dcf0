use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made};
use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission};
use crate::picture::{Orientation, Size, View};
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Resize {
    #[serde(flatten)]
    edit: Edit,
    /// In pixels.
    #[schemars(range(min = 1, max = 200000))]
    width: Option<u32>,
    /// In pixels.
    #[schemars(range(min = 1, max = 200000))]
    height: Option<u32>,
}

impl Op for Resize {
    type Output = Made;

    const NAME: &'static str = "resize";
    const SUMMARY: &'static str = "Resizes to `width` or `height`, keeping the aspect, or to exactly both.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/scene.png", "width": 320}"#;
    const PERMISSION: Permission = Permission::Open;

    fn check(&self) -> Result<()> {
        let missing = || Code::Input.error("`width` and `height` are missing.", "Give one of them, or both.");
        self.width.or(self.height).map(drop).ok_or_else(missing)
    }

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        let choose = |whole: Size| {
            let size = match (self.width, self.height) {
                (Some(width), Some(height)) => Size::new(width, height),
                (Some(width), None) => whole.scaled(f64::from(width) / f64::from(whole.width)),
                (None, height) => whole.scaled(f64::from(height.unwrap_or(whole.height)) / f64::from(whole.height)),
            };
            Ok(View { region: whole.rect(), size })
        };
        self.edit.apply(call, Orientation::UPRIGHT, choose).await
    }
}
