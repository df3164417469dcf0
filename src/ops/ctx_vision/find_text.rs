use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Needs, READ_TEXT, ReaderChoice, Subject};
use crate::error::{Code, Error, Result};
use crate::ocr::find::Match;
use crate::ops::{Call, Op, Permission, Region, plural, require_words};
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::Source;
use crate::text::quote;

#[derive(Deserialize, JsonSchema)]
pub struct FindText {
    #[serde(flatten)]
    picture: Source,
    /// Look only at [left, top, right, bottom], in pixels of the whole upright picture.
    region: Option<Region>,
    /// A word, number or phrase. Case is ignored; part of a longer word or number is no match.
    #[schemars(length(max = 1000))]
    text: String,
    #[serde(flatten)]
    readers: ReaderChoice,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    /// Each with its `text`, the `line` around it, its `page`, `box` and `confidence`.
    matches: Vec<Match>,
    /// How many there were before any cut.
    match_count: usize,
}

impl Output for Found {
    fn parts(&mut self) -> Vec<Part<'_>> {
        vec![Part::new("matches", &mut self.matches)]
    }
}

impl Op for FindText {
    type Output = Found;

    const NAME: &'static str = "find_text";
    const SUMMARY: &'static str = "Finds text with OCR, without a model.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "text": "total"}"#;
    const PERMISSION: Permission = Permission::Needed(READ_TEXT);

    fn check(&self) -> Result<()> {
        require_words("text", &self.text).and(self.readers.check())
    }

    async fn run(self, call: &Call) -> Result<Done<Found>> {
        let readers = self.readers.find(call)?;
        let mut subject =
            Subject::open(call, self.picture, self.region, Needs { reader: true, ..Needs::default() }).await?;
        let reading =
            readers.read(subject.for_reader.take().ok_or_else(|| Error::internal("no page was prepared"))?).await?;
        let matches = reading.find(&self.text);
        let match_count = matches.len();

        let message = format!("{} found {} in {}.", readers.name(), quote(&self.text), plural(match_count, "place"));
        let outcome = Outcome::new(
            Code::OcrOnly,
            message,
            "OCR can miss or misread text, so no match does not show that it is absent.",
        )
        .claimed_by(readers.name().into(), None)
        .screening(reading.text());
        Ok(subject.recorded_in(outcome).with(Found { matches, match_count }))
    }
}
