//! The cross-check: every span in which two readings differ, and which of those are worth a look.

mod align;
mod suspects;
mod witnesses;

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use self::align::{Gap, Token};
use self::suspects::Suspect;
use self::witnesses::Jury;
use super::{Readers, Reading, words};
use crate::error::Result;
use crate::picture::Rect;
use crate::picture::annotate::Spot;
use crate::text::clip;
use crate::work;

const LONGEST_SPAN: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Number,
    Negation,
    Order,
    Word,
    Spacing,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Difference {
    pub model: String,
    pub ocr: String,
    pub at_model_word: usize,
    pub at_ocr_word: usize,
    pub kind: Kind,
    pub r#box: Option<Rect>,
    pub likely_misread: bool,
    #[serde(skip)]
    on_page: Option<Rect>,
}

impl Difference {
    pub fn spot(&self, reading: &Reading) -> Option<Spot> {
        self.on_page.map(|place| reading.spot(place))
    }
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Comparison {
    pub agree: bool,
    /// In the model's order.
    pub differences: Vec<Difference>,
    pub differing_spans: usize,
    pub likely_misreads: usize,
    pub matching_words: usize,
    pub model_words: usize,
    pub ocr_words: usize,
    pub only_in_model: Vec<String>,
    pub only_in_ocr: Vec<String>,
    pub character_similarity: f64,
}

/// `complete` says that the model's text is meant to be all of the page. The readers never see that text.
pub async fn compare(text: &str, complete: bool, reading: Reading, readers: &Readers) -> Result<(Comparison, Reading)> {
    let text = text.to_owned();
    let (model, ocr, suspects, mut reading) = work::blocking(move || {
        let lines = text.lines().enumerate();
        let model: Vec<Token> =
            lines.flat_map(|(at, line)| line.split_whitespace().map(move |word| Token::new(word, at))).collect();
        let ocr: Vec<Token> =
            reading.words.iter().zip(&reading.lines).map(|(word, line)| Token::new(&word.text, *line)).collect();
        let mut suspects = suspects::find(&model, &ocr, complete);
        suspects
            .retain(|s| reading.bounds(s.ocr).is_none_or(|place| !witnesses::is_cleared(s, place, &reading.passes)));
        Ok((model, ocr, suspects, reading))
    })
    .await?;

    let places: Vec<Rect> = suspects.iter().filter_map(|suspect| reading.bounds(suspect.ocr)).collect();
    let second_looks = readers.read_again(&reading.page, &places).await?;

    work::blocking(move || {
        reading.passes.extend(second_looks);
        let jury = Jury::new(&model, &ocr, &reading);
        let likely: Vec<Suspect> = suspects.into_iter().filter(|suspect| jury.upholds(suspect)).collect();
        Ok((Sides::new(&model, &ocr, &reading).comparison(&likely), reading))
    })
    .await
}

struct Sides<'a> {
    model: &'a [Token],
    ocr: &'a [Token],
    reading: &'a Reading,
    excess: HashMap<&'a str, i32>,
}

/// A word for the strict comparison. A likely misreading matches only its counterpart, which keeps swapped amounts
/// beside their labels and gives each a span of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key<'a> {
    Word(&'a str),
    Misread(usize),
}

impl<'a> Sides<'a> {
    fn new(model: &'a [Token], ocr: &'a [Token], reading: &'a Reading) -> Self {
        let texts = |tokens: &'a [Token]| tokens.iter().map(|token| token.text.as_str());
        Self { model, ocr, reading, excess: align::excess(texts(model), texts(ocr)) }
    }

    fn comparison(&self, likely: &[Suspect]) -> Comparison {
        let [mut model, mut ocr] =
            [self.model, self.ocr].map(|side| side.iter().map(|token| Key::Word(&token.text)).collect::<Vec<_>>());
        let mut differences = Vec::new();
        for (number, suspect) in likely.iter().enumerate() {
            suspect.model.inspect(|&at| model[at] = Key::Misread(number));
            suspect.ocr.inspect(|&at| ocr[at] = Key::Misread(number));
            let span = |word: Option<usize>, at: usize| at..at + usize::from(word.is_some());
            let gap = Gap { model: span(suspect.model, suspect.at.0), ocr: span(suspect.ocr, suspect.at.1) };
            differences.push(Difference { kind: suspect.kind, likely_misread: true, ..self.difference(&gap) });
        }
        let mut unmatched = likely.iter().filter(|suspect| suspect.model.is_some()).count();
        for gap in align::gaps(&model, &ocr, align::deadline()) {
            let (in_model, in_ocr) = (plain_runs(&model, gap.model.clone()), plain_runs(&ocr, gap.ocr.clone()));
            unmatched += in_model.iter().map(Range::len).sum::<usize>();
            for at in 0..in_model.len().max(in_ocr.len()) {
                let run = |runs: &[Range<usize>], end: usize| runs.get(at).cloned().unwrap_or(end..end);
                differences.push(
                    self.difference(&Gap { model: run(&in_model, gap.model.end), ocr: run(&in_ocr, gap.ocr.end) }),
                );
            }
        }
        differences.sort_by_key(|difference| (difference.at_model_word, difference.at_ocr_word));
        Comparison {
            agree: differences.is_empty(),
            differing_spans: differences.len(),
            differences,
            likely_misreads: likely.len(),
            matching_words: self.model.len() - unmatched,
            model_words: self.model.len(),
            ocr_words: self.ocr.len(),
            only_in_model: self.only_in(self.model, 1),
            only_in_ocr: self.only_in(self.ocr, -1),
            character_similarity: self.character_similarity(),
        }
    }

    fn difference(&self, gap: &Gap) -> Difference {
        let (model, ocr) = (&self.model[gap.model.clone()], &self.ocr[gap.ocr.clone()]);
        let spaced = |tokens: &[Token]| {
            clip(&tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" "), LONGEST_SPAN)
        };
        let on_page = self.reading.bounds(gap.ocr.clone()).or_else(|| self.between_words(gap.ocr.start));
        Difference {
            model: spaced(model),
            ocr: spaced(ocr),
            at_model_word: gap.model.start,
            at_ocr_word: gap.ocr.start,
            kind: self.kind(model, ocr),
            r#box: on_page.map(|place| self.reading.page.to_source(place)),
            likely_misread: false,
            on_page,
        }
    }

    /// Words that only the model has lie between their neighbours, if those share a line.
    fn between_words(&self, at: usize) -> Option<Rect> {
        let before = at.checked_sub(1)?;
        (self.ocr[before].line == self.ocr.get(at)?.line).then(|| self.reading.bounds(before..=at))?
    }

    fn kind(&self, model: &[Token], ocr: &[Token]) -> Kind {
        // Words that the other side has somewhere else were only read in another order.
        let unmoved = |tokens: &'_ [Token], sign: i32| -> Vec<(Vec<String>, bool)> {
            let own = tokens.iter().filter(|token| self.excess[token.text.as_str()] * sign > 0);
            own.map(|token| (token.numbers.clone(), words::is_negation(&token.letters))).collect()
        };
        let sides = [unmoved(model, 1), unmoved(ocr, -1)];
        let [model_numbers, ocr_numbers] =
            sides.each_ref().map(|side| side.iter().flat_map(|word| &word.0).collect::<Vec<_>>());
        let [model_negations, ocr_negations] = sides.each_ref().map(|side| side.iter().filter(|word| word.1).count());
        if align::run_together(model) == align::run_together(ocr) {
            Kind::Spacing
        } else if sides.iter().all(Vec::is_empty) {
            Kind::Order
        } else if model_numbers != ocr_numbers {
            Kind::Number
        } else if model_negations != ocr_negations {
            Kind::Negation
        } else {
            Kind::Word
        }
    }

    fn only_in(&self, tokens: &[Token], sign: i32) -> Vec<String> {
        let mut left = self.excess.clone();
        let mut is_extra =
            |text: &str| left.get_mut(text).filter(|count| **count * sign > 0).map(|count| *count -= sign).is_some();
        tokens.iter().filter(|token| is_extra(&token.text)).map(|token| clip(&token.text, LONGEST_SPAN)).collect()
    }

    /// Twice the characters that match in order, over the characters of both. Only differing words are spelt out.
    fn character_similarity(&self) -> f64 {
        let spelt =
            |tokens: &[Token]| tokens.iter().flat_map(|token| token.text.chars().chain([' '])).collect::<Vec<_>>();
        let [model, ocr] = [self.model, self.ocr].map(|side| side.iter().map(|token| &token.text).collect::<Vec<_>>());
        let deadline = align::deadline();
        let differing = align::gaps(&model, &ocr, deadline)
            .into_iter()
            .flat_map(|gap| align::gaps(&spelt(&self.model[gap.model]), &spelt(&self.ocr[gap.ocr]), deadline))
            .map(|gap| gap.model.len() + gap.ocr.len());
        let all = (spelt(self.model).len() + spelt(self.ocr).len()).max(1);
        ((1.0 - differing.sum::<usize>() as f64 / all as f64) * 1000.0).floor() / 1000.0
    }
}

/// The stretches of `range` between likely misreadings.
fn plain_runs(keys: &[Key], range: Range<usize>) -> Vec<Range<usize>> {
    let mut start = range.start;
    let runs = keys[range].split(|key| matches!(key, Key::Misread(_))).map(|run| {
        start += run.len() + 1;
        start - run.len() - 1..start - 1
    });
    runs.filter(|run| !run.is_empty()).collect()
}
