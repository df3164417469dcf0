use futures_util::future::OptionFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::transcript::{self, Provenance, Transcript};
use super::{
    Asking, Claim, LONG_ANSWER_TOKENS, Needs, READ_TEXT, ReaderChoice, Subject, claimed, cross_check, means_no_sight,
};
use crate::error::{Code, Error, Result};
use crate::model::{Answer, Model};
use crate::ocr::{Readers, Reading, check};
use crate::ops::{Call, Op, Permission};
use crate::picture::Rect;
use crate::reply::{Done, Outcome, Output, Part};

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

#[derive(Serialize, JsonSchema)]
pub struct Extracted {
    #[serde(flatten)]
    pub transcript: Transcript,
    #[serde(flatten)]
    claim: Option<Claim>,
    /// With `ocr_check`: the independent reading, and its comparison with the model's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ocr: Option<cross_check::Ocr>,
    #[serde(flatten)]
    unsure: Option<Unsure>,
}

impl Output for Extracted {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let mut parts = vec![Part::new("text", &mut self.transcript.text)];
        parts.extend(self.ocr.iter_mut().flat_map(cross_check::Ocr::parts));
        parts.extend(self.unsure.as_mut().map(|unsure| Part::new("unsure_words", &mut unsure.unsure_words)));
        parts
    }

    fn after_cut(&mut self) -> Option<String> {
        self.transcript.after_cut()
    }

    fn lines(&self) -> Vec<String> {
        vec![self.transcript.text.clone()]
    }
}

#[derive(Serialize, JsonSchema)]
struct Unsure {
    unsure_word_count: usize,
    /// Where OCR alone answered: the words that it doubts, each with its `confidence` and `box`.
    unsure_words: Vec<UnsureWord>,
}

#[derive(Serialize, JsonSchema)]
struct UnsureWord {
    text: String,
    confidence: f64,
    r#box: Rect,
}

impl Op for ExtractText {
    type Output = Extracted;

    const NAME: &'static str = "extract_text";
    const SUMMARY: &'static str = "Has the configured model transcribe a picture, in tiles if it is large.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "ocr_check": true}"#;
    const PERMISSION: Permission = Permission::Needed(READ_TEXT);

    fn check(&self) -> Result<()> {
        if self.show_disputes == Some(true) && self.ocr_check != Some(true) {
            return Err(Code::Input.error("`show_disputes` needs two readings.", "Add `ocr_check`: true."));
        }
        self.readers.check()
    }

    async fn run(self, call: &Call) -> Result<Done<Extracted>> {
        let checks = self.ocr_check == Some(true);
        let model = match call.model().await {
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
            let model = model.as_ref().map_err(|error| error.clone())?;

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
            (Ok((model, answer)), None) => Ok(by_model(&model, &answer, &subject, false)),
            (Ok((model, answer)), Some((readers, reading))) => {
                let compared =
                    check::compare(&answer.text, subject.is_complete && !answer.truncated, reading, &readers).await?;
                let uncounted = cross_check::count(call, model.config.label(), &compared.0).await;
                let Done { outcome, output } = by_model(&model, &answer, &subject, true);
                let (outcome, ocr, disputes) = cross_check::report(
                    call,
                    outcome.noting(uncounted),
                    compared,
                    readers.name(),
                    self.show_disputes == Some(true),
                )
                .await?;
                call.attach(outcome.with(Extracted { ocr: Some(ocr), ..output }), disputes).await
            }
            (Err(blind), Some((readers, reading))) => by_reader_alone(&readers, &reading, &subject, &blind),
            (Err(blind), None) => Err(blind),
        }
    }
}

fn by_model(model: &Model, answer: &Answer, subject: &Subject, is_checked: bool) -> Done<Extracted> {
    let transcript =
        Transcript::new(answer.text.clone(), &subject.facts, model.config.label(), Provenance::ModelTranscribed);
    let message = match (answer.text.is_empty(), is_checked) {
        (true, _) => "found no text.",
        (false, true) => "transcribed the picture.",
        (false, false) => {
            "transcribed the picture. That is a claim: ocr_check compares it with an independent reading."
        }
    };
    let output = Extracted { transcript, claim: Some(Claim::of(answer)), ocr: None, unsure: None };
    subject.recorded_in(claimed(model, answer, message)).with(output)
}

fn by_reader_alone(readers: &Readers, reading: &Reading, subject: &Subject, blind: &Error) -> Result<Done<Extracted>> {
    const UNSURE: f32 = 0.7;
    let unsure = reading.placed_words().filter(|(word, _)| word.confidence < UNSURE);
    let confidence = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let unsure_words: Vec<_> = unsure
        .map(|(w, r#box)| UnsureWord { text: w.text.clone(), confidence: confidence(w.confidence), r#box })
        .collect();
    let unsure_word_count = unsure_words.len();

    let (text, reader) = (reading.text(), readers.name());
    let transcript = Transcript::new(text.clone(), &subject.facts, reader.into(), Provenance::OcrTranscribed);
    let message = format!("{reader} alone read the picture, and nothing has checked its reading. {}", blind.cause);
    let outcome = Outcome::new(
        Code::OcrOnly,
        message,
        "Check amounts and names against the picture. With a model in the key file, each reading checks the other.",
    )
    .claimed_by(reader.into(), None)
    .noting(text.is_empty().then_some("It found no text."))
    .screening(text);
    Ok(subject.recorded_in(outcome).with(Extracted {
        transcript,
        claim: None,
        ocr: None,
        unsure: Some(Unsure { unsure_word_count, unsure_words }),
    }))
}
