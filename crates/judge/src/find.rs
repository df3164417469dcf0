//! Looking for a phrase, an amount or a date: a search, and part of a word's spelling besides.

use std::ops::Range;
use std::sync::Arc;

use g6_page::value::{Notation, Sign, Value};
use g6_page::{Reading, Rect, clip, words};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::claims::Claimed;
use crate::compare::SignRule;
use crate::page::Page;
use crate::search::Search;

#[derive(Clone, Serialize, schemars::JsonSchema)]
pub struct Match {
    /// The whole words that hold what was sought.
    pub text: String,
    pub line: String,
    pub page: u32,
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

/// Case is ignored, and a match is never part of a longer word or number. An amount is found with or without a minus,
/// unless it is sought with one. On each page, whole labels come before parts of longer ones.
pub fn find(readings: &[Arc<Reading>], phrase: &str) -> Vec<Match> {
    let mut claim = Claimed::of_text(phrase, Notation::default());
    claim.atoms.iter_mut().filter(|atom| atom.sign == Sign::Plus).for_each(|atom| atom.sign = Sign::Either);
    for value in claim.value.iter_mut().flat_map(|written| &mut written.meanings) {
        match value {
            Value::Amount(amount) if amount.sign == Sign::Plus => amount.sign = Sign::Either,
            _ => {}
        }
    }
    // The search takes no notice of signs such as those of "C++".
    let has_only_values = !phrase.contains(['+', '#', '@', '&', '=', '*', '_', '<', '>']);
    let in_page = |reading: &Arc<Reading>| {
        let page = Page::of_figures(std::slice::from_ref(reading));
        let places =
            Search::of(&page).places(&claim, SignRule::AsPrinted, usize::MAX).into_iter().filter(|_| has_only_values);
        let mut found = spelt_in(reading, phrase);
        let meant: Vec<Range<usize>> = places.map(|place| page.text().words_of(&place)).collect();
        let is_new = |words: &Range<usize>| {
            found
                .get(found.partition_point(|other| other.end <= words.start))
                .is_none_or(|other| other.start >= words.end)
        };
        let new: Vec<Range<usize>> = meant.into_iter().filter(is_new).collect();
        found.extend(new);
        found.sort_by_key(|words| (!is_a_whole_label(reading, words), words.start));
        found.into_iter().filter_map(|words| Match::of(reading, words)).collect::<Vec<_>>()
    };
    readings.iter().flat_map(in_page).collect()
}

/// Whether nothing stands close beside these words in their line, as with a button's.
fn is_a_whole_label(reading: &Reading, words: &Range<usize>) -> bool {
    let is_parted_before = |word: usize| {
        let begins_a_line = reading.lines.binary_search_by_key(&word, |line| line.words.start).is_ok();
        word == 0
            || word >= reading.words.len()
            || begins_a_line
            || !reading.words[word - 1].is_followed_by(&reading.words[word])
    };
    is_parted_before(words.start) && is_parted_before(words.end)
}

/// The words that hold these very characters, as "14/03/2026" holds "2026".
fn spelt_in(reading: &Reading, phrase: &str) -> Vec<Range<usize>> {
    let (text, sought) =
        (characters(reading.words.iter().map(|word| word.text.as_str())), characters(phrase.split_whitespace()));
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
    found.map(|(_, here)| here[0].word..here[last].word + 1).collect()
}

impl Match {
    /// Nothing for no words.
    pub fn of(reading: &Reading, range: Range<usize>) -> Option<Self> {
        let found = reading.words.get(range.clone())?;
        Some(Self {
            text: clip(&g6_page::joined(found), 300),
            line: clip(&reading.line_around(range.start), 300),
            page: reading.page,
            r#box: reading.place(range)?,
            confidence: (f64::from(found.iter().map(|word| word.confidence).fold(1.0, f32::min)) * 100.0).round()
                / 100.0,
        })
    }
}
