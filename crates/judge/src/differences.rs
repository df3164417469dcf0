//! Two transcriptions side by side, word for word: every span in which they differ, however harmlessly.
//!
//! The judge says which of those spans are likely misreadings. This adds the rest, and the counts of agreement.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use g6_page::entries::Text;
use g6_page::{Reading, Rect, clip, words};
use schemars::JsonSchema;
use serde::Serialize;
use similar::{Algorithm, DiffOp};

use crate::page::found;
use crate::text::Dispute;

const LONGEST_SPAN: usize = 240;
/// Past this the alignment is coarser, never wrong.
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Number,
    Negation,
    Order,
    Word,
    Spacing,
}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    pub agree: bool,
    /// In the model's order.
    pub differences: Differences,
    pub differing_spans: usize,
    pub likely_misreads: usize,
    pub matching_words: usize,
    pub model_words: usize,
    pub ocr_words: usize,
    pub only_in_model: Vec<String>,
    pub only_in_ocr: Vec<String>,
    pub character_similarity: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct Difference {
    pub model: String,
    pub ocr: String,
    pub at_model_word: usize,
    pub at_ocr_word: usize,
    pub kind: Kind,
    pub page: Option<u32>,
    pub r#box: Option<Rect>,
    pub likely_misread: bool,
}

impl Difference {
    /// Likely misreadings first, and within them numbers and negations.
    pub fn urgency(&self) -> (bool, u8, usize) {
        let kind = match self.kind {
            Kind::Number | Kind::Negation => 0,
            Kind::Word => 1,
            Kind::Order | Kind::Spacing => 2,
        };
        (!self.likely_misread, kind, self.at_model_word)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Differences(pub Vec<Difference>);

/// Positions on each side between two matching stretches.
#[derive(Clone)]
struct Gap {
    model: Range<usize>,
    ocr: Range<usize>,
}

struct Sides<'a> {
    /// Each side's words, case-folded.
    model: &'a [String],
    ocr: &'a [String],
    page: &'a Text<'a>,
    /// How many more times the model has each word than the OCR; negative where it has fewer.
    excess: HashMap<&'a str, i32>,
    deadline: Instant,
}

/// A word for the strict comparison. A likely misreading matches only its counterpart, which keeps swapped amounts
/// beside their labels and gives each a span of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key<'a> {
    Word(&'a str),
    Misread(usize),
}

pub fn compare(model_words: &[String], disputes: &[Dispute], readings: &[Arc<Reading>]) -> Comparison {
    let page = Text::of_words(readings);
    let model: Vec<String> = model_words.iter().map(|word| words::fold(word)).collect();
    let ocr: Vec<String> = page.words.iter().map(|entry| words::fold(&entry.word.text)).collect();
    let mut excess = HashMap::new();
    for (token, step) in model.iter().map(|token| (token, 1)).chain(ocr.iter().map(|token| (token, -1))) {
        *excess.entry(token.as_str()).or_default() += step;
    }
    Sides { model: &model, ocr: &ocr, page: &page, excess, deadline: Instant::now() + TIME_LIMIT }.comparison(disputes)
}

impl Sides<'_> {
    fn comparison(&self, disputes: &[Dispute]) -> Comparison {
        let [mut model, mut ocr] =
            [self.model, self.ocr].map(|side| side.iter().map(|token| Key::Word(token)).collect::<Vec<_>>());
        let (mut differences, mut unmatched) = (Vec::new(), 0);
        for (number, dispute) in disputes.iter().enumerate() {
            let gap = Gap {
                model: dispute.token..dispute.token + usize::from(!dispute.is_missing),
                ocr: dispute.words.clone(),
            };
            if ocr[gap.ocr.clone()].iter().any(|key| matches!(key, Key::Misread(_))) && dispute.is_missing {
                continue;
            }
            model[gap.model.clone()].fill(Key::Misread(number));
            ocr[gap.ocr.clone()].fill(Key::Misread(number));
            unmatched += gap.model.len();
            let difference = self.difference(&gap);
            differences.push(Difference { kind: kind_of_misreading(&difference), likely_misread: true, ..difference });
        }
        let likely_misreads = differences.len();
        for gap in gaps(&model, &ocr, self.deadline) {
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
            differences: Differences(differences),
            likely_misreads,
            matching_words: self.model.len().saturating_sub(unmatched),
            model_words: self.model.len(),
            ocr_words: self.ocr.len(),
            only_in_model: self.only_in(self.model, 1),
            only_in_ocr: self.only_in(self.ocr, -1),
            character_similarity: self.character_similarity(),
        }
    }

    fn difference(&self, gap: &Gap) -> Difference {
        let (model, ocr) = (&self.model[gap.model.clone()], &self.ocr[gap.ocr.clone()]);

        let found = found(self.page, gap.ocr.clone()).or_else(|| found(self.page, self.around(gap.ocr.start)?));
        Difference {
            model: clip(&model.join(" "), LONGEST_SPAN),
            ocr: clip(&ocr.join(" "), LONGEST_SPAN),
            at_model_word: gap.model.start,
            at_ocr_word: gap.ocr.start,
            kind: self.kind(model, ocr),
            page: found.as_ref().map(|found| found.page),
            r#box: found.map(|found| found.r#box),
            likely_misread: false,
        }
    }

    /// Words that only the model has lie between their neighbours, if those share a line.
    fn around(&self, at: usize) -> Option<Range<usize>> {
        let (before, after) = (self.page.words.get(at.checked_sub(1)?)?.word, self.page.words.get(at)?.word);
        (before.rect.intersection(after.rect).height() > 0).then_some(at - 1..at + 1)
    }

    fn kind(&self, model: &[String], ocr: &[String]) -> Kind {
        let (in_model, in_ocr) = (self.unmoved(model, 1), self.unmoved(ocr, -1));
        let numbers = |side: &[&String]| side.iter().flat_map(|word| words::numbers(word)).collect::<Vec<_>>();
        let negations = |side: &[&String]| side.iter().filter(|word| words::is_negation(&words::letters(word))).count();
        if model.concat() == ocr.concat() {
            Kind::Spacing
        } else if in_model.is_empty() && in_ocr.is_empty() {
            Kind::Order
        } else if numbers(&in_model) != numbers(&in_ocr) {
            Kind::Number
        } else if negations(&in_model) != negations(&in_ocr) {
            Kind::Negation
        } else {
            Kind::Word
        }
    }

    /// Without the words that the other side has somewhere else, which were only read in another order.
    fn unmoved<'t>(&self, tokens: &'t [String], sign: i32) -> Vec<&'t String> {
        tokens.iter().filter(|token| self.excess[token.as_str()] * sign > 0).collect()
    }

    fn only_in(&self, tokens: &[String], sign: i32) -> Vec<String> {
        let mut left = self.excess.clone();
        let mut is_extra =
            |text: &str| left.get_mut(text).filter(|count| **count * sign > 0).map(|count| *count -= sign).is_some();
        tokens.iter().filter(|token| is_extra(token)).map(|token| clip(token, LONGEST_SPAN)).collect()
    }

    /// Twice the characters that match in order, over the characters of both. Only differing words are spelt out.
    fn character_similarity(&self) -> f64 {
        let spelt = |tokens: &[String]| tokens.iter().flat_map(|token| token.chars().chain([' '])).collect::<Vec<_>>();

        let deadline = self.deadline;
        let differing = gaps(self.model, self.ocr, deadline)
            .into_iter()
            .flat_map(|gap| gaps(&spelt(&self.model[gap.model]), &spelt(&self.ocr[gap.ocr]), deadline))
            .map(|gap| gap.model.len() + gap.ocr.len());
        let all = (spelt(self.model).len() + spelt(self.ocr).len()).max(1);
        ((1.0 - differing.sum::<usize>() as f64 / all as f64) * 1000.0).floor() / 1000.0
    }
}

fn kind_of_misreading(Difference { model, ocr, .. }: &Difference) -> Kind {
    if model.contains(char::is_numeric) || ocr.contains(char::is_numeric) {
        Kind::Number
    } else if [model, ocr].iter().any(|side| words::is_negation(&words::letters(side))) {
        Kind::Negation
    } else {
        Kind::Word
    }
}

fn gaps<T: Hash + Ord>(model: &[T], ocr: &[T], deadline: Instant) -> Vec<Gap> {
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

/// The stretches of `range` between likely misreadings.
fn plain_runs(keys: &[Key], range: Range<usize>) -> Vec<Range<usize>> {
    let mut start = range.start;
    let runs = keys[range].split(|key| matches!(key, Key::Misread(_))).map(|run| {
        start += run.len() + 1;
        start - run.len() - 1..start - 1
    });
    runs.filter(|run| !run.is_empty()).collect()
}
