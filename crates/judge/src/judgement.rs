//! All that the judge says of one set of claims.

use schemars::JsonSchema;
use serde::Serialize;

use crate::check::{Check, Omission, Verdict};
use crate::sums::Sum;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Counts {
    pub confirmed: usize,
    pub contradicted: usize,
    pub unconfirmed: usize,
}

#[derive(Default)]
pub struct Judgement {
    /// In the order of the claims.
    pub checks: Vec<Check>,
    /// The share of the claims' words that were found, from 0 to 1.
    pub coverage: f64,
    pub omitted: Vec<Omission>,
    /// Those that fail come first.
    pub sums: Vec<Sum>,
    /// The pointers of `labels` that lead to no value.
    pub unused_labels: Vec<String>,
}

impl Judgement {
    pub fn counts(&self) -> Counts {
        let count = |verdict| self.checks.iter().filter(|check| check.verdict == verdict).count();
        Counts {
            confirmed: count(Verdict::Confirmed),
            contradicted: count(Verdict::Contradicted),
            unconfirmed: count(Verdict::Unconfirmed),
        }
    }
}

pub fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 1.0 } else { (part as f64 / whole as f64 * 1000.0).floor() / 1000.0 }
}
