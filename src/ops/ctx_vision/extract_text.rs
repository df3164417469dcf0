use futures_util::future::OptionFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::transcript::{self, Provenance, Transcript};
use super::{Asking, Claim, LONG_ANSWER_TOKENS, Needs, Subject, claimed, cross_check, means_no_sight, spots};
use crate::document::Limits;
use crate::error::{Code, Error, Result};
use crate::model::{Answer, Model};
use crate::ops::reading::{Job, Place, Read, ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, pages};
use crate::picture::Format;
use crate::read::Readers;
use crate::reply::{Done, Outcome, Output, Part};
use crate::source::{Facts, Source};

#[derive(Deserialize, JsonSchema)]
pub struct ExtractText {
    #[serde(flatten)]
    asking: Asking,
    /// Such as "2", "1-3,7" or "all". The first by default.
    pages: Option<Pages>,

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
    /// The pages that are left, to pass as `pages`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_pages: Option<String>,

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
    #[serde(flatten)]
    place: Place,
}

impl Op for ExtractText {
    type Output = Extracted;

    const NAME: &'static str = "extract_text";
    const SUMMARY: &'static str = "Has the configured model transcribe a picture, in tiles if it is large.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/receipt.png", "ocr_check": true}"#;
    const PERMISSION: Permission = Permission::Needed(START_TESSERACT);

    fn check(&self) -> Result<()> {
        if self.show_disputes == Some(true) && self.ocr_check != Some(true) {
            return Err(Code::Input.error("`show_disputes` needs two readings.", "Add `ocr_check`: true."));
        }
        self.readers.check()
    }

    async fn run(mut self, call: &Call) -> Result<Done<Extracted>> {
        let checks = self.ocr_check == Some(true);
        let model = match call.model().await {
            Err(error) if !(checks && means_no_sight(&error)) => return Err(error),
            model => model,
        };
        let readers = checks.then(|| self.readers.find(call)).transpose()?.map(Readers::blaming_tesseract);
        let (pages, region) = (Pages::chosen(self.pages, &mut self.asking.picture, None)?, self.asking.region);
        let limits = match (&model, checks) {
            (Err(_), _) => Limits::READ,
            (Ok(_), true) => Limits::ASK.and_read(),
            (Ok(_), false) => Limits::ASK,
        };
        let opened = call.open(self.asking.picture, limits).await?;
        let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
        if facts.format != Format::Pdf {
            readers.as_ref().map_or(Ok(()), Readers::require_one_for_pixels)?;
        }
        let model = match (model, &readers) {
            (Ok(model), _) => model,
            (Err(blind), None) => return Err(blind),
            (Err(blind), Some(readers)) => {
                let read = Job { readers, opened, facts: &facts, pages, region }.read_all(call).await?;
                return Ok(by_reader_alone(readers, &read, &facts, &blind));
            }
        };

        let subject =
            Subject::of(&opened, pages, region, Needs { in_pieces: true, ..Needs::for_model(&model) }).await?;
        let kept = OptionFuture::from((self.show_disputes == Some(true)).then(|| opened.keep())).await;
        // The file is let go as soon as it has been read, or at once, while the model may take much longer.
        let reading = readers.as_ref().zip(Some(opened)).map(|(readers, opened)| {
            Job { readers, opened, facts: &facts, pages: subject.pages.clone(), region }.read_all(call)
        });
        let answer = async {
            match transcript::by_model(&model, &subject, self.asking.max_tokens.unwrap_or(LONG_ANSWER_TOKENS)).await {
                // A failure of either ends the other, except that OCR goes on without a model that sees.
                Err(error) if !(checks && means_no_sight(&error)) => Err(error),
                answer => Ok(answer),
            }
        };
        let (answer, read) = tokio::try_join!(answer, async { OptionFuture::from(reading).await.transpose() })?;
        let ((answer, silent), checking) = match (answer, readers.as_ref().zip(read)) {
            (Ok(answer), checking) => (answer, checking),
            (Err(blind), Some((readers, read))) => return Ok(by_reader_alone(readers, &read, &facts, &blind)),
            (Err(blind), None) => return Err(blind),
        };
        let Done { outcome, output } = by_model(&model, &answer, &silent, &subject, checks);
        let Some((readers, read)) = checking else { return Ok(outcome.with(output)) };

        let is_complete = subject.is_complete && !answer.truncated && silent.is_empty();
        let ocr = cross_check::Ocr::of(call, answer.text, is_complete, &read).await?;
        let outcome = ocr.noted_in(read.noted_in(outcome, readers)).noting(ocr.count(call, model.config.label()).await);
        let gallery = match kept {
            Some(kept) => {
                spots::gallery(call, &call.open(Source::kept(kept.into()), Limits::READ).await?, &read, ocr.doubts())
                    .await?
            }
            None => None,
        };
        let outcome =
            outcome.noting(read.next_pages().map(|pages| format!("There was no time to check pages {pages}."))).noting(
                (self.show_disputes == Some(true) && gallery.is_none()).then_some("There is no disputed spot to show."),
            );
        call.attach(outcome.with(Extracted { ocr: Some(ocr), ..output }), gallery).await
    }
}

fn by_model(model: &Model, answer: &Answer, silent: &[usize], subject: &Subject, is_checked: bool) -> Done<Extracted> {
    let transcript =
        Transcript::new(answer.text.clone(), &subject.facts, model.config.label(), Provenance::ModelTranscribed);
    let message = match (answer.text.is_empty(), is_checked) {
        (true, _) => "found no text.",
        (false, true) => "transcribed the picture.",
        (false, false) => {
            "transcribed the picture. That is a claim: ocr_check compares it with an independent reading."
        }
    };
    let silence = (!silent.is_empty()).then(|| {
        format!(
            "The model wrote nothing for tiles {silent:?} of {}, so text there is missing.",
            subject.for_model.len()
        )
    });
    let output = Extracted {
        transcript,
        claim: Some(Claim::of(answer)),
        next_pages: pages::notation(&subject.rest),
        ocr: None,
        unsure: None,
    };
    subject.recorded_in(claimed(model, answer, message)).noting(silence).with(output)
}

fn by_reader_alone(readers: &Readers, read: &Read, facts: &Facts, blind: &Error) -> Done<Extracted> {
    let mut unsure_words = Vec::new();
    for reading in &read.readings {
        unsure_words.extend(reading.words.iter().filter(|word| word.is_unsure()).map(|word| UnsureWord {
            text: word.text.clone(),
            confidence: (f64::from(word.confidence) * 100.0).round() / 100.0,
            place: Place { page: reading.page, r#box: word.place },
        }));
    }
    let (text, reader) = (read.text(), read.reader_names());
    let summary = format!("{reader} alone read the picture, and nothing has checked its reading. {}", blind.cause);
    let outcome = Outcome::new(
        Code::OcrOnly,
        summary,
        "Check amounts and names against the picture. read_text gives this text with its tables and indentation.",
    )
    .claimed_by(reader.clone(), None)
    .noting(text.is_empty().then_some("It found no text."))
    .noting(read.page_notes(facts));
    let unsure = Some(Unsure { unsure_word_count: unsure_words.len(), unsure_words });
    let transcript = Transcript::new(text, facts, reader, Provenance::OcrTranscribed);
    read.noted_in(outcome, readers).about_pages_of(facts).with(Extracted {
        transcript,
        claim: None,
        next_pages: read.next_pages(),
        ocr: None,
        unsure,
    })
}
