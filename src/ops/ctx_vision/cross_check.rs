//! A comparison of two readings as the reply gives it: on the card, in `ocr`, in a picture and in the counts.

use serde::Serialize;

use crate::error::Result;
use crate::ocr::Reading;
use crate::ocr::check::{Comparison, Difference, Kind};
use crate::ocr::stats::{self, Counts};
use crate::ops::{Call, plural};
use crate::picture::{Picture, annotate};
use crate::reply::{Outcome, Part, Risk};
use crate::text::clip;
use crate::work;

const NAMED_ON_THE_CARD: usize = 5;
const MOST_SPOTS: usize = 12;

#[derive(Serialize, schemars::JsonSchema)]
pub struct Ocr {
    pub reader: String,
    pub text: String,
    text_characters: usize,
    only_in_model_count: usize,
    only_in_ocr_count: usize,
    #[serde(flatten)]
    pub comparison: Comparison,
}

impl Ocr {
    pub fn parts(&mut self) -> Vec<Part<'_>> {
        let Comparison { differences, only_in_model, only_in_ocr, .. } = &mut self.comparison;
        vec![
            Part::new("ocr.text", &mut self.text),
            Part::new("differences", differences),
            Part::new("only_in_model", only_in_model),
            Part::new("only_in_ocr", only_in_ocr),
        ]
    }
}

/// Likely misreadings first, and within them numbers and negations.
fn urgency(difference: &Difference) -> (bool, u8, usize) {
    let kind = match difference.kind {
        Kind::Number | Kind::Negation => 0,
        Kind::Word => 1,
        Kind::Order | Kind::Spacing => 2,
    };
    (!difference.likely_misread, kind, difference.at_model_word)
}

fn in_words(difference: &Difference) -> String {
    let side = |text: &str| if text.is_empty() { "nothing".into() } else { format!("'{}'", clip(text, 50)) };
    format!("the model has {} where OCR reads {}", side(&difference.model), side(&difference.ocr))
}

pub async fn report(
    call: &Call,
    outcome: Outcome,
    (mut comparison, reading): (Comparison, Reading),
    reader: &'static str,
    show_disputes: bool,
) -> Result<(Outcome, Ocr, Option<Picture>)> {
    comparison.differences.sort_by_key(urgency);
    let outcome = on_the_card(outcome.read_by(reader.into()), &comparison, reader);
    let disputes = if show_disputes { gallery(call, &comparison, &reading).await? } else { None };

    let (only_in_model_count, only_in_ocr_count) = (comparison.only_in_model.len(), comparison.only_in_ocr.len());
    comparison.differences.sort_by_key(|difference| (difference.at_model_word, difference.at_ocr_word));
    let text = reading.text();
    let outcome = outcome
        .screening(&text)
        .noting((show_disputes && disputes.is_none()).then_some("There is no disputed spot to show."));
    Ok((
        outcome,
        Ocr {
            reader: reader.into(),
            text_characters: text.chars().count(),
            text,
            only_in_model_count,
            only_in_ocr_count,
            comparison,
        },
        disputes,
    ))
}

fn on_the_card(outcome: Outcome, comparison: &Comparison, reader: &str) -> Outcome {
    let Comparison { differences, likely_misreads, differing_spans, matching_words, .. } = comparison;
    if comparison.agree {
        return outcome
            .noting([format!("The independent reading by {reader} agrees, all {}.", plural(*matching_words, "word"))]);
    }
    let (likely, others) =
        differences[..differences.len().min(NAMED_ON_THE_CARD)].split_at((*likely_misreads).min(NAMED_ON_THE_CARD));
    let examples = others.iter().map(in_words).collect::<Vec<_>>().join("; ");
    let outcome = outcome.noting([format!(
        "The independent reading by {reader} matches {matching_words} of the model's {} and differs in {}.",
        plural(comparison.model_words, "word"),
        plural(*differing_spans, "span")
    )]);
    let outcome = outcome.noting(
        (!others.is_empty()).then(|| format!("In these it is not sure enough to dispute the model: {examples}.")),
    );
    if likely.is_empty() {
        return outcome;
    }
    let numbered = (1..).zip(likely).map(|(number, difference)| format!("({number}) {}", in_words(difference)));
    let warning =
        format!("{}: {}.", plural(*likely_misreads, "likely misreading"), numbered.collect::<Vec<_>>().join("; "));
    outcome.warning(
        Risk::MisreadImage,
        &warning,
        "Look at those spots first: pass show_disputes, or load_image with a difference's box as its region.",
    )
}

/// The likely misreadings, numbered as on the card; without any, the other differences.
async fn gallery(call: &Call, comparison: &Comparison, reading: &Reading) -> Result<Option<Picture>> {
    let shown = (1..).zip(&comparison.differences).filter(|(_, d)| d.likely_misread || comparison.likely_misreads == 0);
    let caption = |number: usize, difference: &Difference| {
        let side = |text: &str| if text.is_empty() { "(nothing)".into() } else { clip(text, 20) };
        format!("{number})  model: {}     OCR: {}", side(&difference.model), side(&difference.ocr))
    };
    let spots: Vec<_> =
        shown.filter_map(|(number, d)| Some((caption(number, d), d.spot(reading)?))).take(MOST_SPOTS).collect();
    let bounds = call.bounds();
    work::blocking(move || (!spots.is_empty()).then(|| annotate::gallery(&spots, bounds)).transpose()).await
}

/// Returns why the check was not counted, which does not fail it.
pub async fn count(call: &Call, model: String, comparison: &Comparison) -> Option<String> {
    let counts = Counts {
        checks: 1,
        agreed: comparison.agree.into(),
        with_likely_misread: (comparison.likely_misreads > 0).into(),
        matching_words: comparison.matching_words as u64,
        words: comparison.model_words.max(comparison.ocr_words) as u64,
    };
    let home = call.config.home.clone();
    work::blocking(move || stats::add(&home, &model, counts)).await.err().map(|error| error.cause)
}
