use futures_util::future::OptionFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::transcript::{self, Provenance, Transcript};
use super::{Asking, LONG_ANSWER_TOKENS, Needs, READ_TEXT, ReaderChoice, Subject, claim, cross_check, means_no_sight};
use crate::error::{Code, Error, Result};
use crate::model::{Answer, Model};
use crate::ocr::{Readers, Reading, check};
use crate::ops::{Call, Op, Permission};
use crate::picture::Rect;
use crate::reply::Outcome;
use crate::text::keep_within;

/// The text stands twice in a reply: as `text`, and in `document`.
const TEXT_BYTES: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
pub struct ExtractText {
    #[serde(flatten)]
    asking: Asking,
    /// Also read the picture with OCR and compare the two readings. Without a model, OCR alone answers.
    ocr_check: Option<bool>,
    #[serde(flatten)]
    readers: ReaderChoice,
    /// With ocr_check: also return a picture of the disputed spots, enlarged and numbered.
    show_disputes: Option<bool>,
}

impl Op for ExtractText {
    const NAME: &'static str = "extract_text";
    const SUMMARY: &'static str = "Has the configured model transcribe a picture, in tiles if it is large. Gives `text` and `document`; with `ocr_check` also `ocr`, an independent reading and its `differences`.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "ocr_check": true}"#;
    const PERMISSION: Permission = Permission::Needed(READ_TEXT);

    fn check(&self) -> Result<()> {
        if self.show_disputes == Some(true) && self.ocr_check != Some(true) {
            return Err(Code::Input.error("`show_disputes` needs two readings.", "Add `ocr_check`: true."));
        }
        self.readers.check()
    }

    async fn run(self, call: &Call) -> Result<Outcome> {
        let checks = self.ocr_check == Some(true);
        let mut model = match call.model().await {
            Err(error) if !(checks && means_no_sight(&error)) => return Err(error),
            model => model,
        };
        let readers = checks.then(|| self.readers.find(call)).transpose()?;
        let needs =
            Needs { in_pieces: true, reader: checks, ..model.as_ref().map(Needs::for_model).unwrap_or_default() };
        let mut subject = Subject::open(call, self.asking.picture, self.asking.region, needs).await?;

        let reading = OptionFuture::from(
            readers.as_ref().zip(subject.for_reader.take()).map(|(readers, page)| readers.read(page)),
        );
        let answer = async {
            let model = model.as_mut().map_err(|error| error.clone())?;
            model.start_clock();
            transcript::by_model(model, &subject, self.asking.max_tokens.unwrap_or(LONG_ANSWER_TOKENS)).await
        };
        // A failure of either ends the other, except that OCR goes on without a model that sees.
        let (answer, reading) = tokio::try_join!(
            async {
                match answer.await {
                    Err(error) if !(checks && means_no_sight(&error)) => Err(error),
                    answer => Ok(answer),
                }
            },
            async { reading.await.transpose() }
        )?;
        match (model.and_then(|model| Ok((model, answer?))), readers.zip(reading)) {
            (Ok((model, answer)), None) => by_model(call, &model, &answer, &subject, false),
            (Ok((model, answer)), Some((readers, reading))) => {
                let compared =
                    check::compare(&answer.text, subject.is_complete && !answer.truncated, reading, &readers).await?;
                let uncounted = cross_check::count(call, model.config.label(), &compared.0).await;
                let outcome = by_model(call, &model, &answer, &subject, true)?.noting(uncounted);
                cross_check::report(call, outcome, compared, readers.name(), self.show_disputes == Some(true)).await
            }
            (Err(blind), Some((readers, reading))) => by_reader_alone(call, &readers, &reading, &subject, &blind),
            (Err(blind), None) => Err(blind),
        }
    }
}

fn by_model(call: &Call, model: &Model, answer: &Answer, subject: &Subject, is_checked: bool) -> Result<Outcome> {
    let room = call.room(if is_checked { cross_check::TEXT_BYTES } else { TEXT_BYTES });
    let transcript =
        Transcript::new(&answer.text, room, &subject.facts, model.config.label(), Provenance::ModelTranscribed);
    let message = match (answer.text.is_empty(), is_checked) {
        (true, _) => "found no text.",
        (false, true) => "transcribed the picture.",
        (false, false) => {
            "transcribed the picture. That is a claim: ocr_check compares it with an independent reading."
        }
    };
    subject.recorded_in(claim(model, answer, message)?.noting(transcript.note()).with(transcript)?)
}

fn by_reader_alone(
    call: &Call,
    readers: &Readers,
    reading: &Reading,
    subject: &Subject,
    blind: &Error,
) -> Result<Outcome> {
    const UNSURE: f32 = 0.7;
    #[derive(Serialize)]
    struct UnsureWord<'a> {
        text: &'a str,
        confidence: f64,
        r#box: Rect,
    }
    #[derive(Serialize)]
    struct Unsure<'a> {
        unsure_word_count: usize,
        unsure_words: Vec<UnsureWord<'a>>,
    }
    let unsure = reading.placed_words().filter(|(word, _)| word.confidence < UNSURE);
    let confidence = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let mut unsure_words: Vec<_> =
        unsure.map(|(w, r#box)| UnsureWord { text: &w.text, confidence: confidence(w.confidence), r#box }).collect();
    let unsure_word_count = unsure_words.len();
    keep_within(&mut unsure_words, call.room(4000));

    let (text, reader) = (reading.text(), readers.name());
    let transcript =
        Transcript::new(&text, call.room(TEXT_BYTES), &subject.facts, reader.into(), Provenance::OcrTranscribed);
    let message = format!("{reader} alone read the picture, and nothing has checked its reading. {}", blind.cause);
    let outcome = Outcome::new(
        Code::OcrOnly,
        message,
        "Check amounts and names against the picture. With a model in the key file, each reading checks the other.",
    )
    .claimed_by(reader.into(), None)
    .noting(text.is_empty().then_some("It found no text."))
    .noting(transcript.note())
    .screening(&text)
    .with(transcript)?
    .with(Unsure { unsure_word_count, unsure_words })?;
    subject.recorded_in(outcome)
}
