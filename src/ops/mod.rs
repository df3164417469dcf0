//! The ops, one a file, and what each is given.

pub mod adapt_image;
mod call;
mod charts;
pub mod ctx_vision;
pub mod folder;
mod frames;
pub mod image_context;
mod outlasting;
mod pages;
pub mod reading;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::call::{Attachments, Call, Caller, Options, Progress, Session};
pub use self::pages::Pages;
use crate::config::environment::SENSITIVE;
use crate::error::{Code, Error, Result};
use crate::picture::{Area, Rect, Size};
use crate::reply::{Done, Output};
use crate::text::plural;

/// An op is its arguments. Their doc comments and bounds become its schema, which every call is checked against.
pub trait Op: DeserializeOwned + JsonSchema + Send + 'static {
    type Output: Output + JsonSchema;

    const NAME: &'static str;
    const SUMMARY: &'static str;
    /// Arguments that work on the sample pictures, as JSON.
    const EXAMPLE: &'static str;
    const PERMISSION: Permission;
    /// False for an op that still runs when the key file is broken.
    const NEEDS_KEY_FILE: bool = true;

    /// What the schema cannot say.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Whether the condition of [`Permission::NeededWith`] holds.
    fn is_sensitive(&self) -> bool {
        true
    }

    fn run(self, call: &Call) -> impl Future<Output = Result<Done<Self::Output>>> + Send;
}

/// What `G6_MCP_SENSITIVE` must list for an agent to run an op.
#[derive(Clone, Copy)]
pub enum Permission {
    Open,
    Needed(Grant),
    /// Only with certain arguments, which [`Op::is_sensitive`] tells.
    NeededWith(&'static str, Grant),
    /// Only in a case that shows as the op runs, which then asks [`Call::denial`].
    NeededLater(&'static str, Grant),
}

#[derive(Clone, Copy)]
pub struct Grant {
    pub entry: &'static str,
    /// Why it is sensitive.
    pub because: &'static str,
    /// What works without it.
    pub instead: &'static str,
}

impl Grant {
    /// `what` is the call that needs it.
    pub fn denial(self, what: &str) -> Error {
        Code::Denied.error(
            format!("{what} {}, and this server does not allow that. Nothing was run or sent.", self.because),
            format!(
                "The person can allow it by adding {} to {SENSITIVE} in the client's settings for this server, then \
                 restarting it. {}",
                self.entry, self.instead
            ),
        )
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Region([f64; 4]);

impl Region {
    /// Of a picture of `size`; no region is the whole picture. `argument` names it in a refusal.
    pub fn resolve(region: Option<Self>, size: Size, argument: &str) -> Result<Rect> {
        let Some(area) = region.map(|region| Area(region.0)) else { return Ok(size.rect()) };
        if area.is_inverted() || !area.lies_in(size) {
            return Err(Code::Input.error(
                format!("The `{argument}` {:?} is empty or reaches outside the picture, which is {size}.", area.0),
                format!("Give [left, top, right, bottom] within [0, 0, {}, {}].", size.width, size.height),
            ));
        }
        Ok(area.pixels_in(size))
    }
}

fn require_words(argument: &str, text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Code::Input.error(format!("`{argument}` is empty."), "Put it in words."));
    }
    Ok(())
}
