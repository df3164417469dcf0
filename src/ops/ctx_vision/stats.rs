use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Result};
use crate::ocr::stats;
use crate::ops::{Call, Op, Permission, plural};
use crate::reply::Outcome;
use crate::text::keep_within;

#[derive(Deserialize, JsonSchema)]
pub struct Stats {}

#[derive(Serialize)]
struct Record {
    model: String,
    checks: u64,
    agreed: u64,
    with_likely_misread: u64,
    word_agreement: f64,
}

#[derive(Serialize)]
struct Records {
    models: Vec<Record>,
    model_count: usize,
}

impl Op for Stats {
    const NAME: &'static str = "stats";
    const SUMMARY: &'static str = "How each model has fared in the cross-checks so far. Gives `models`, each with `checks`, `agreed`, `with_likely_misread` and `word_agreement` (0 to 1).";
    const EXAMPLE: &'static str = "{}";
    const PERMISSION: Permission = Permission::Open;

    async fn run(self, call: &Call) -> Result<Outcome> {
        let record = |(model, counts): (String, stats::Counts)| {
            let share = if counts.words == 0 { 1.0 } else { counts.matching_words as f64 / counts.words as f64 };
            let stats::Counts { checks, agreed, with_likely_misread, .. } = counts;
            Record { model, checks, agreed, with_likely_misread, word_agreement: (share * 10_000.0).round() / 10_000.0 }
        };
        let mut models: Vec<Record> = stats::read(&call.config.home)?.into_iter().map(record).collect();
        let model_count = models.len();
        keep_within(&mut models, call.room(40_000));
        let message = format!("Cross-checks have been counted for {}.", plural(model_count, "model"));
        Outcome::new(Code::Measured, message, "Agreement with OCR is not accuracy: OCR errs too.")
            .with(Records { models, model_count })
    }
}
