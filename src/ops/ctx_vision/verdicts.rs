//! A judgement as a reply gives it: its fields, its card and its doubtful spots.

use schemars::JsonSchema;
use serde::Serialize;

use super::spots::Doubt;
use crate::ops::plural;
use crate::ops::reading::Place;
use crate::reply::{Outcome, Risk};
use crate::text::clip;
use g6_judge::{Check, Counts, Fault, Judgement, Reason, Sum, Verdict};

/// With less of the caller's words found than this, the page was hardly checked at all.
const LEAST_COVERAGE: f64 = 0.5;
/// More doubts than this would bury the card's message, and are only in the result's list.
pub const NAMED_ON_THE_CARD: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct Verdicts {
    /// How many claims are `confirmed`, `contradicted` and `unconfirmed`.
    pub counts: Counts,
    /// The worst first: each `claim` with its `verdict`, its place in the text (`at`) or the JSON (`pointer`), and
    /// its `basis` (`label`, `cell`, `place` or `anywhere`), and where known what is `printed`, the page's `label`
    /// for it, the `line`, `page` and `box`. An unconfirmed one has a `reason`: `not_found`, `only_printed`,
    /// `other_meaning`, `ambiguous`, `illegible` or `page_not_read`. A date that could be two has `ambiguous`.
    pub checks: Vec<Check>,
    /// The share of the caller's words that were found, from 0 to 1.
    pub coverage: f64,
    /// How many are only known to be printed somewhere. They are unconfirmed, unless they have no key at all.
    pub only_printed: usize,
    /// The sums that were tried, failures first: each `rule`, whether it `holds`, what was `expected` and `found`, and
    /// whose `fault` a failure is (`reading`, `page` or `unknown`).
    pub sums: Vec<Sum>,
    #[serde(skip)]
    has_open_date: bool,
    #[serde(skip)]
    unused_labels: Vec<String>,
}

impl Verdicts {
    pub fn of(judgement: Judgement, with_confirmed: bool) -> Self {
        let (counts, mut checks) = (judgement.counts(), judgement.checks);
        let only_printed = checks.iter().filter(|check| check.is_only_printed()).count();
        let has_open_date = checks.iter().any(|check| check.ambiguous);
        checks.retain(|check| with_confirmed || check.verdict != Verdict::Confirmed);
        checks.sort_by_key(|check| check.verdict);
        let Judgement { coverage, sums, unused_labels, .. } = judgement;
        Self { counts, checks, coverage, only_printed, sums, has_open_date, unused_labels }
    }

    /// Whether a claim is contradicted, or makes a sum fail.
    pub fn is_misread(&self) -> bool {
        self.counts.contradicted > 0 || self.sums.iter().any(|sum| sum.fault == Some(Fault::Reading))
    }

    pub fn summary(&self) -> String {
        let Counts { confirmed, contradicted, unconfirmed } = self.counts;
        format!(
            "Of {}: {confirmed} confirmed, {contradicted} contradicted, {unconfirmed} unconfirmed.",
            plural(confirmed + contradicted + unconfirmed, "claim")
        )
    }

    /// For a caller that can see the page.
    pub fn advice_on_labels(&self, is_text: bool) -> Vec<String> {
        let only_printed = self.checks.iter().filter(|check| check.reason == Some(Reason::OnlyPrinted)).count();
        advice_on_labels(only_printed, &self.unused_labels, is_text)
    }

    /// Adds what limits the check to the card.
    pub fn limits_in(&self, outcome: Outcome) -> Outcome {
        let outcome = outcome.noting(self.has_open_date.then_some(
            "A date is unconfirmed because its day and month could be the other way round: nothing on the page says \
             which comes first.",
        ));
        let failures = self
            .sums
            .iter()
            .filter(|sum| matches!(sum.fault, Some(Fault::Page | Fault::Unknown)))
            .take(NAMED_ON_THE_CARD);
        let outcome = outcome.noting(failures.map(|sum| match sum.fault {
            Some(Fault::Page) => format!("The document itself does not add up. {}.", sum.in_words()),
            _ => format!("A sum fails, and the page does not show why. {}.", sum.in_words()),
        }));
        if self.coverage >= LEAST_COVERAGE {
            return outcome;
        }
        let warning = format!(
            "Only {:.0}% of the words were found on the page, so most of it is unchecked.",
            self.coverage * 100.0
        );
        outcome.warning(Risk::Unchecked, &warning, "Check the page, and give `language` for another script.")
    }

    pub fn contradictions_in(&self, outcome: Outcome) -> Outcome {
        if self.counts.contradicted == 0 {
            let Some(sum) = self.sums.iter().find(|sum| sum.fault == Some(Fault::Reading)) else { return outcome };
            let warning = format!("The page adds up, and the reading does not. {}.", sum.in_words());
            return outcome.warning(Risk::MisreadImage, &warning, "Look for a row that is missing or misread.");
        }
        let named = (1..)
            .zip(&self.checks)
            .take(self.counts.contradicted.min(NAMED_ON_THE_CARD))
            .map(|(number, check)| format!("({number}) '{}' is printed as {}", clip(&check.claim, 50), printed(check)));
        let warning = format!(
            "{} contradicted: {}.",
            plural(self.counts.contradicted, "claim"),
            named.collect::<Vec<_>>().join("; ")
        );
        outcome.warning(Risk::MisreadImage, &warning, "Correct those, after looking at each spot.")
    }

    /// Numbered as in `checks`.
    pub fn doubts(&self) -> Vec<Doubt> {
        let doubt = |(number, check): (usize, &Check)| {
            let found = check.found.as_ref().filter(|_| check.verdict != Verdict::Confirmed)?;
            let reading = match (check.verdict, &check.printed) {
                (Verdict::Contradicted, _) => format!("printed: {}", printed(check)),
                (_, Some(_)) => format!("perhaps: {}", printed(check)),
                (_, None) => "unconfirmed".into(),
            };
            Some(Doubt {
                caption: format!("{number})  claimed: {}     {reading}", clip(&check.claim, 20)),
                place: Place { page: found.page, r#box: found.r#box },
            })
        };
        (1..).zip(&self.checks).filter_map(doubt).take(super::spots::MOST_SPOTS).collect()
    }
}

pub fn advice_on_labels(only_printed: usize, unused: &[String], is_text: bool) -> Vec<String> {
    let how = if is_text { "as `values`, with their printed `labels`" } else { "again with their printed `labels`" };
    let to_cite = (only_printed > 0).then(|| {
        format!(
            "Nothing ties {} to a meaning (`only_printed`). To confirm them, give them {how}.",
            plural(only_printed, "printed value")
        )
    });
    let named: Vec<String> =
        unused.iter().take(NAMED_ON_THE_CARD).map(|pointer| format!("'{}'", clip(pointer, 50))).collect();
    let astray = (!unused.is_empty()).then(|| {
        format!(
            "`labels` has {} with no value, such as {}. Write one as /items/*/price.",
            plural(unused.len(), "pointer"),
            named.join(", ")
        )
    });
    to_cite.into_iter().chain(astray).collect()
}

fn printed(check: &Check) -> String {
    check
        .printed
        .as_deref()
        .filter(|text| !text.is_empty())
        .map_or("an empty cell".into(), |text| format!("'{}'", clip(text, 50)))
}
