//! Two readings side by side: their words, and the gaps between the words that match in order.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

use crate::ocr::words;

pub struct Token {
    /// Case-folded.
    pub text: String,
    pub letters: String,
    pub numbers: Vec<String>,
    pub line: usize,
}

impl Token {
    pub fn new(word: &str, line: usize) -> Self {
        let text = words::fold(word);
        Self { letters: words::letters(&text), numbers: words::numbers(&text), text, line }
    }

    /// Equal for words that differ only in punctuation outside their numbers.
    pub fn gist(&self) -> (&str, &[String]) {
        (&self.letters, &self.numbers)
    }
}

/// Positions on each side between two matching stretches.
#[derive(Clone)]
pub struct Gap {
    pub model: Range<usize>,
    pub ocr: Range<usize>,
}

pub fn deadline() -> Instant {
    // Past this the alignment is coarser, never wrong.
    Instant::now() + Duration::from_secs(2)
}

pub fn gaps<T: Hash + Ord>(model: &[T], ocr: &[T], deadline: Instant) -> Vec<Gap> {
    let (mut gaps, mut next) = (Vec::new(), (0, 0));
    let changes = similar::capture_diff_slices_deadline(Algorithm::Myers, model, ocr, Some(deadline));
    let matches = changes.into_iter().filter_map(|change| match change {
        DiffOp::Equal { old_index, new_index, len } => Some((old_index, new_index, len)),
        _ => None,
    });
    for (at_model, at_ocr, length) in matches.chain([(model.len(), ocr.len(), 0)]) {
        if (at_model, at_ocr) != next {
            gaps.push(Gap { model: next.0..at_model, ocr: next.1..at_ocr });
        }
        next = (at_model + length, at_ocr + length);
    }
    gaps
}

/// How many more times the model has each item than the OCR; negative where it has fewer.
pub fn excess<T: Hash + Eq>(model: impl IntoIterator<Item = T>, ocr: impl IntoIterator<Item = T>) -> HashMap<T, i32> {
    let mut counts = HashMap::new();
    for (item, step) in model.into_iter().map(|item| (item, 1)).chain(ocr.into_iter().map(|item| (item, -1))) {
        *counts.entry(item).or_default() += step;
    }
    counts
}

pub fn run_together(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}
