//! One sum: its terms, the ways in which each may count, and its result.

use g6_page::Certainty;
use g6_page::entries::{Entries, EntryId};
use rust_decimal::Decimal;

use super::stated::Stated;
use super::sum::{Fault, Rule, Sum};
use crate::check::Origin;

pub const CENT: Decimal = Decimal::from_parts(1, 0, 0, false, 2);
/// With more ways to count its terms, some way would hold by chance.
const MOST_WAYS: usize = 500;

/// An amount as it is printed, and as it was read. Either may be missing.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub printed: Option<Decimal>,
    pub entry: Option<EntryId>,
    pub stated: Option<&'a Stated>,
}

/// How a term counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    AsSigned,
    /// These two take no notice of its sign.
    Added,
    Subtracted,
    Negated,
    /// As a tax that is already in the prices.
    Not,
}

pub struct Term<'a> {
    pub figure: Figure<'a>,
    /// The usual one first.
    pub ways: &'static [Way],
    /// Whether a complete reading must have it, as it must have each item.
    pub is_a_row: bool,
}

pub struct Equation<'a> {
    pub rule: Rule,
    pub terms: Vec<Term<'a>>,
    pub result: Figure<'a>,
    /// How far rounding may put it out.
    pub tolerance: Decimal,
    /// Whether the page is understood well enough to say that it does not add up.
    pub may_blame_the_page: bool,
}

impl<'a> Term<'a> {
    pub fn new(figure: Figure<'a>, ways: &'static [Way]) -> Self {
        Self { figure, ways, is_a_row: false }
    }

    pub fn row(figure: Figure<'a>, ways: &'static [Way]) -> Self {
        Self { figure, ways, is_a_row: true }
    }
}

impl Way {
    fn of(self, amount: Decimal) -> Decimal {
        match self {
            Self::AsSigned => amount,
            Self::Added => amount.abs(),
            Self::Subtracted => -amount.abs(),
            Self::Negated => -amount,
            Self::Not => Decimal::ZERO,
        }
    }
}

impl Equation<'_> {
    /// The way of each term in the variant with this number. Variant 0 is the usual one.
    fn variant(&self, mut number: usize) -> impl Iterator<Item = Way> {
        self.terms.iter().map(move |term| {
            let way = term.ways[number % term.ways.len()];
            number /= term.ways.len();
            way
        })
    }

    fn expected(&self, amounts: &[Decimal], variant: usize) -> Option<Decimal> {
        let mut counted = self.variant(variant).zip(amounts).map(|(way, &amount)| way.of(amount));
        match self.rule {
            Rule::Line => counted.try_fold(Decimal::ONE, Decimal::checked_mul).map(|product| product.round_dp(2)),
            _ => counted.try_fold(Decimal::ZERO, Decimal::checked_add),
        }
    }

    fn gap(&self, expected: Decimal, found: Decimal) -> Decimal {
        // Change and a credit note's lines are printed with or without a minus.
        if matches!(self.rule, Rule::Line | Rule::Change) {
            (expected.abs() - found.abs()).abs()
        } else {
            (expected - found).abs()
        }
    }

    /// The variant that comes nearest to the result, if it is near enough.
    fn variant_that_holds(&self, amounts: &[Decimal], result: Decimal) -> Option<usize> {
        let count =
            self.terms.iter().fold(1, |count: usize, term| count.saturating_mul(term.ways.len())).min(MOST_WAYS);
        let gaps = (0..count).filter_map(|variant| Some((self.gap(self.expected(amounts, variant)?, result), variant)));
        gaps.min().filter(|(gap, _)| *gap <= self.tolerance).map(|(_, variant)| variant)
    }

    fn printed(&self) -> Option<(Vec<Decimal>, Decimal)> {
        Some((self.terms.iter().map(|term| term.figure.printed).collect::<Option<_>>()?, self.result.printed?))
    }

    pub fn holds_as_printed(&self) -> bool {
        self.printed().is_some_and(|(amounts, result)| self.variant_that_holds(&amounts, result).is_some())
    }

    /// The entries that it bears out. Times one, or plus nothing, bears out only that two figures are the same.
    pub fn settled(&self) -> Vec<EntryId> {
        let Some((amounts, result)) = self.printed() else { return Vec::new() };
        let is_exact = |&variant: &usize| {
            self.expected(&amounts, variant).is_some_and(|expected| self.gap(expected, result).is_zero())
        };
        let Some(variant) = self.variant_that_holds(&amounts, result).filter(is_exact).filter(|_| !result.is_zero())
        else {
            return Vec::new();
        };
        let counted = self.terms.iter().zip(self.variant(variant)).filter(|(_, way)| *way != Way::Not);
        counted.map(|(term, _)| term.figure).chain([self.result]).filter_map(|figure| figure.entry).collect()
    }

    /// Nothing unless the reading has its result and one of its terms, or where a failure would prove nothing.
    pub fn tried(&self, entries: &Entries, is_complete: bool) -> Option<Sum> {
        let found = self.result.stated?.amount;
        let stated: Vec<&Stated> =
            self.terms.iter().filter_map(|term| term.figure.stated).chain(self.result.stated).collect();
        if stated.len() < 2 {
            return None;
        }
        let is_dropped = |term: &Term| is_complete && term.is_a_row && term.figure.stated.is_none();
        let as_read = |term: &Term| {
            if is_dropped(term) {
                Some(Decimal::ZERO)
            } else {
                term.figure.stated.map(|stated| stated.amount).or(term.figure.printed)
            }
        };
        let amounts: Vec<Decimal> = self.terms.iter().map(as_read).collect::<Option<_>>()?;
        let as_printed = self.printed().and_then(|(amounts, result)| self.variant_that_holds(&amounts, result));
        let is_the_page_s_way = |&variant: &usize| {
            self.expected(&amounts, variant).is_some_and(|expected| self.gap(expected, found) <= self.tolerance)
        };
        let holding = match as_printed {
            Some(variant) => Some(variant).filter(is_the_page_s_way),
            None => self.variant_that_holds(&amounts, found),
        };

        let is_confirmed = stated.iter().all(|stated| stated.is_confirmed);
        let is_legible = self.terms.iter().all(|term| {
            let is_read_well =
                |entry: EntryId| entries.text.certainty(entries[entry].words.clone()) >= Certainty::Likely;
            term.figure.stated.is_some_and(|stated| stated.is_confirmed) || term.figure.entry.is_some_and(is_read_well)
        });
        let fault = match (holding, as_printed) {
            (Some(_), _) => None,
            (None, Some(_)) => Some(Fault::Reading),
            (None, None) if self.printed().is_some() && !self.may_blame_the_page => return None,
            (None, None) if is_confirmed && is_legible && !self.terms.iter().any(is_dropped) => Some(Fault::Page),
            (None, None) => Some(Fault::Unknown),
        };
        let expected = self.expected(&amounts, holding.or(as_printed).unwrap_or(0))?;
        let result = self.result.entry;
        let on_page = result.map(|entry| entries.page_of(entry));
        let mut sum = Sum {
            rule: self.rule,
            holds: fault.is_none(),
            expected,
            found,
            fault,
            pointers: Vec::new(),
            at: Vec::new(),
            page: on_page,
            result,
        };
        for origin in stated.iter().filter_map(|stated| stated.origin.clone()) {
            match origin {
                Origin::Pointer(pointer) => sum.pointers.push(pointer),
                Origin::At(at) => sum.at.push(at),
            }
        }
        Some(sum)
    }
}
