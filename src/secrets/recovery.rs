//! A wallet's recovery phrase: a dozen or more plain words, on a page that names one.

use std::ops::Range;

use crate::read::Reading;
use crate::text::pattern;

const FEWEST_WORDS: usize = 12;
/// A sentence of that length has one of these, and the lists that such phrases are drawn from have none.
const OF_A_SENTENCE: [&str; 8] = ["the", "and", "your", "for", "with", "these", "are", "not"];

/// The runs of words that may be one, with the numbers between them.
pub fn phrases(reading: &Reading) -> Vec<Range<usize>> {
    if !pattern!(r"(?i)\b(recovery|seed|backup|secret) (phrase|words)\b|\bmnemonic\b").is_match(&reading.text()) {
        return Vec::new();
    }
    let is_listed = |text: &str| {
        let word = text.trim_start_matches(|own: char| own.is_ascii_digit() || own == '.');
        pattern!("^[a-z]{3,8}$").is_match(word) && !OF_A_SENTENCE.contains(&word)
    };
    let is_of_it = |text: &str| is_listed(text) || pattern!(r"^\d\d?[.):]?$").is_match(text);
    let (mut start, mut phrases) = (0, Vec::new());
    for run in reading.words.chunk_by(|a, b| is_of_it(&a.text) && is_of_it(&b.text)) {
        if run.iter().filter(|word| is_listed(&word.text)).count() >= FEWEST_WORDS {
            phrases.push(start..start + run.len());
        }
        start += run.len();
    }
    phrases
}
