use schemars::JsonSchema;
use serde::Deserialize;

use super::{Edit, Made, whole};
use crate::error::{Code, Result};
use crate::ops::{Call, Op, Permission};
use crate::picture::Orientation;
use crate::reply::Done;

#[derive(Deserialize, JsonSchema)]
pub struct Convert {
    #[serde(flatten)]
    edit: Edit,
}

impl Op for Convert {
    type Output = Made;

    const NAME: &'static str = "convert";
    const SUMMARY: &'static str = "Writes the picture, or a page, in another `format`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/diagram.svg", "format": "png"}"#;
    const PERMISSION: Permission = Permission::Open;

    fn check(&self) -> Result<()> {
        let missing = || Code::Input.error("`format` is missing.", "Give png, jpeg or webp.");
        self.edit.saving.chosen_format().map(drop).ok_or_else(missing)
    }

    async fn run(self, call: &Call) -> Result<Done<Made>> {
        self.edit.apply(call, Orientation::UPRIGHT, whole).await
    }
}
