//! Looking for a phrase or a number in a reading.

use std::ops::Range;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::{Reading, words};
use crate::picture::Rect;
use crate::text::clip;

#[derive(Serialize, schemars::JsonSchema)]
pub struct Match {
    /// The whole words that hold what was sought.
    pub text: String,
    pub line: String,
    pub r#box: Rect,
    pub confidence: f64,
}

#[derive(Clone, Copy)]
struct Character {
    value: char,
    word: usize,
}

/// Without the spaces, which readers often misplace.
fn characters<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Character> {
    let plain = |character| match character {
        '’' | '‘' => '\'',
        '“' | '”' => '"',
        '–' | '−' | '—' => '-',
        other => other,
    };
    let spelt = words.map(|word| words::fold(word).nfkc().map(plain).collect::<Vec<_>>());
    spelt
        .enumerate()
        .flat_map(|(word, values)| values.into_iter().map(move |value| Character { value, word }))
        .collect()
}

/// Whether the word or number that ends `before` runs on into `after`. Both are given nearest first.
fn runs_on(edge: Character, mut beyond: impl Iterator<Item = Character>) -> bool {
    let mut next = || beyond.next().filter(|other| other.word == edge.word).map(|other| other.value);
    // Scripts without letter case have no spaces between words either, or few.
    let is_cased = |character: char| character.is_lowercase() || character.is_uppercase();
    match next() {
        Some('.' | ',') if edge.value.is_ascii_digit() => next().is_some_and(|further| further.is_ascii_digit()),
        Some(other) => {
            (edge.value.is_ascii_digit() && other.is_ascii_digit()) || (is_cased(edge.value) && is_cased(other))
        }
        None => false,
    }
}

impl Reading {
    /// Case is ignored, and a match is never part of a longer word or number.
    pub fn find(&self, phrase: &str) -> Vec<Match> {
        let (text, sought) =
            (characters(self.words.iter().map(|word| word.text.as_str())), characters(phrase.split_whitespace()));
        let Some(last) = sought.len().checked_sub(1) else { return Vec::new() };
        let parts_digits =
            |pair: &[Character]| pair[0].word != pair[1].word && pair.iter().all(|c| c.value.is_ascii_digit());
        let is_match = |(at, here): &(usize, &[Character])| {
            here.iter().zip(&sought).all(|(a, b)| a.value == b.value)
                && here
                    .windows(2)
                    .zip(sought.windows(2))
                    .all(|(found, sought)| !parts_digits(found) || parts_digits(sought))
                && !runs_on(here[0], text[..*at].iter().rev().copied())
                && !runs_on(here[last], text[at + sought.len()..].iter().copied())
        };
        let found = text.windows(sought.len()).enumerate().filter(is_match);
        found.filter_map(|(_, here)| self.matched(here[0].word..here[last].word + 1)).collect()
    }

    /// The first place where this amount is written, with either a decimal point or a decimal comma.
    pub fn find_number(&self, sought: f64) -> Option<Match> {
        let holds_it = |at: &usize| {
            let word = &self.words[*at].text;
            let after_a_sign =
                at.checked_sub(1).is_some_and(|before| matches!(self.words[before].text.as_str(), "-" | "−" | "–"));
            let may_be_negative = after_a_sign || word.contains(['-', '−', '–', '(']);
            words::written_numbers(word).any(|number| values(number.as_str()).any(|value| value == sought.abs()))
                && if sought < 0.0 { may_be_negative } else { !words::is_negative(word) }
        };
        (0..self.words.len()).find(holds_it).and_then(|at| self.matched(at..at + 1))
    }

    fn matched(&self, range: Range<usize>) -> Option<Match> {
        let found = self.words.get(range.clone())?;
        Some(Match {
            text: clip(&found.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "), 300),
            line: clip(&self.line(self.lines[range.start]), 300),
            r#box: self.page.to_source(self.bounds(range)?),
            confidence: (f64::from(found.iter().map(|word| word.confidence).fold(1.0, f32::min)) * 100.0).round()
                / 100.0,
        })
    }
}

/// What a written number may mean: "1,250" is 1250 in London and 1.25 in Berlin, but "7.25" is never 725.
fn values(written: &str) -> impl Iterator<Item = f64> {
    [('.', ','), (',', '.')].into_iter().filter_map(move |(decimal, thousands)| {
        let (whole, fraction) = written.split_once(decimal).unwrap_or((written, "0"));
        let is_grouped = whole.rsplit_once(thousands).is_none_or(|(_, last)| last.len() == 3);
        is_grouped.then(|| format!("{}.{fraction}", whole.replace(thousands, "")).parse().ok()).flatten()
    })
}
