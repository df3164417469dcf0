//! A model's answer in its own words, with the verdicts on the numbers and quotations in it.

use g6_judge::answer::Checked;
use g6_judge::{Check, Counts, Judgement, Reason, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::verdicts::{NAMED_ON_THE_CARD, Verdicts};
use super::witness::{Testimony, Witness};
use super::{Claim, claimed};
use crate::error::Result;
use crate::model::{Answer, Model};
use crate::ops::reading::Read;
use crate::reply::{Done, Outcome, Output, Part, Risk};
use crate::text::quote;
use crate::work::{self, Interest};

#[derive(Serialize, JsonSchema)]
pub struct Said {
    /// The model's answer, in its own words.
    said: String,
    /// Its length before any cut.
    said_characters: usize,
    #[serde(flatten)]
    claim: Claim,
    /// If it was checked: how many of its numbers and quotations are `confirmed`, `contradicted` and `unconfirmed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<Counts>,
    /// If it was checked: each number and quotation, the worst first, as `check_reading` gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Vec<Check>>,
}

impl Output for Said {
    fn parts(&mut self) -> Vec<Part<'_>> {
        let checks = self.checks.as_mut().map(|checks| Part::new("checks", checks));
        [Part::new("said", &mut self.said)].into_iter().chain(checks).collect()
    }

    fn lines(&self) -> Vec<String> {
        vec![self.said.clone()]
    }
}

pub struct Hearing<'a> {
    pub model: &'a Model,
    /// Empty where none was asked.
    pub question: &'a str,
    pub witness: &'a Witness,
    /// One for each file that the model was shown.
    pub testimonies: Vec<Testimony>,
}

impl Hearing<'_> {
    pub async fn of(self, answer: Answer) -> Result<Done<Said>> {
        let outcome = claimed(self.model, &answer, "answered.");
        let outcome = self.testimonies.iter().fold(outcome, |outcome, own| self.witness.recorded_in(outcome, own));
        let (claim, said_characters) = (Claim::of(&answer), answer.text.chars().count());
        let said = Said { said: answer.text, said_characters, claim, counts: None, checks: None };
        // A value may be right about any of the pictures, so all must have been read.
        let Some(reads) = self.testimonies.iter().map(|own| own.read().cloned()).collect::<Option<Vec<Read>>>() else {
            return Ok(outcome.with(said));
        };
        let (question, interest) = (self.question.to_owned(), Interest::default());
        let cancelled = interest.lost();
        work::blocking(move || {
            let each = reads.iter().map(|read| g6_judge::answer::judge(&said.said, &question, &read.case(&cancelled)));
            Ok(with_verdicts(outcome, each.reduce(kinder).unwrap_or_default(), said))
        })
        .await
    }
}

/// For each claim, the better of its verdicts on two pictures.
fn kinder(one: Checked, other: Checked) -> Checked {
    let of_each = |checks: Vec<Check>, others: Vec<Check>| -> Vec<Check> {
        let rank = |check: &Check| (check.verdict, check.is_printed);
        let better = |own: Check| {
            others.iter().find(|other| other.at == own.at && rank(other) > rank(&own)).cloned().unwrap_or(own)
        };
        checks.into_iter().map(better).collect()
    };
    Checked { numbers: of_each(one.numbers, other.numbers), quotations: of_each(one.quotations, other.quotations) }
}

fn not_found(checks: &[Check]) -> Option<String> {
    let absent =
        checks.iter().filter(|check| check.verdict == Verdict::Unconfirmed && check.reason == Some(Reason::NotFound));
    let named: Vec<String> =
        absent.take(NAMED_ON_THE_CARD).map(|check| quote(check.claim.trim_end_matches(['.', ',']))).collect();
    (!named.is_empty()).then(|| named.join(", "))
}

fn with_verdicts(outcome: Outcome, Checked { numbers, quotations }: Checked, said: Said) -> Done<Said> {
    let (absent_numbers, absent_quotations) = (not_found(&numbers), not_found(&quotations));
    let verdicts = Verdicts::of(Judgement { checks: [numbers, quotations].concat(), ..Judgement::default() }, true);
    let scope = match verdicts.checks.is_empty() {
        true => "It has no number or quotation, so nothing in it could be checked.".into(),
        false => format!("Only its numbers and quotations were checked. {}", verdicts.summary()),
    };
    let mut outcome = outcome.noting([scope]).noting(
        absent_numbers.map(|named| format!("Not found on the page, so counted, worked out or wrong: {named}.")),
    );
    if let Some(named) = absent_quotations {
        let warning = format!("The model quotes {named}, which was not found on the page.");
        outcome = outcome.warning(Risk::Unchecked, &warning, "It may be invented.");
    }
    verdicts.contradictions_in(outcome).with(Said {
        counts: Some(verdicts.counts),
        checks: Some(verdicts.checks),
        ..said
    })
}
