//! A picture prepared for the client.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::{Page, Want};
use crate::error::Result;
use crate::ops::Call;
use crate::picture::{Format, Picture, Prepared, Rect, annotate};
use crate::text::json_len;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Animation {
    #[default]
    Keep,
    Sheet,
    First,
}

#[derive(Default)]
pub struct Showing {
    /// By default, the whole picture.
    pub region: Option<Rect>,
    pub animation: Animation,
    pub grid: bool,
    /// What the reply's text will take, apart from the notes returned here.
    pub text_bytes: usize,
}

/// The picture, and what its card should say about it.
pub async fn show(call: &Call, page: &Page, showing: Showing) -> Result<(Prepared, Vec<String>)> {
    let (region, mut budget) = (showing.region.unwrap_or(page.size.rect()), call.budget(showing.text_bytes));
    let (view, frames, mut notes) = (page.fitted(region, call.bounds()), page.frames(), Vec::new());
    let want = match showing.animation {
        _ if frames == 1 => Want::Still(view),
        Animation::First => {
            notes.push(format!("This is the first of {frames} frames."));
            Want::Still(view)
        }
        Animation::Keep if page.document.format == Format::Gif && !showing.grid => {
            match page.animation(view, budget).await? {
                Some(kept) => {
                    let note = format!(
                        "It is an animation of {frames} frames. Most models see only its first frame: pass animation \"sheet\" to see more."
                    );
                    return Ok((kept, vec![note]));
                }
                None => {
                    notes.push("The animation is too large to keep.".into());
                    Want::Sheet { region, within: call.bounds() }
                }
            }
        }
        _ => Want::Sheet { region, within: call.bounds() },
    };
    let prepare = move |picture: Picture| {
        notes.extend_from_slice(picture.notes());
        budget.bytes = budget.bytes.saturating_sub(2 * json_len(&notes));
        Ok((if showing.grid { annotate::rulers(picture) } else { picture }.prepare(budget)?, notes))
    };
    page.decode(want, prepare).await
}
