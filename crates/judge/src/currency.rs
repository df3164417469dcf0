//! A document's currency: that of its total, or else of its other amounts, or the one that it declares.

use std::ops::Range;

use g6_page::entries::{Entries, EntryId, RowId};
use g6_page::value::{Unit, has_us_dollars, unit};
use g6_page::wording::{Term, Wording};

use crate::roles::{Role, Roles};

/// Some twenty countries have one.
const ANY_DOLLAR: Unit = Unit::Currency("$");
const US_DOLLAR: Unit = Unit::Currency("USD");

#[derive(Clone)]
pub struct Currency {
    pub unit: Unit,
    /// Which of the currencies with its sign the document's country makes it.
    pub local: Option<Unit>,
    pub words: Range<usize>,
}

pub fn of(entries: &Entries, words: &Range<usize>, roles: &Roles) -> Option<Currency> {
    let printed = as_printed(entries, words, roles)?;
    let is_american = printed.unit == ANY_DOLLAR && has_us_dollars(&entries.text.atoms[entries.text.atoms_of(words)]);
    Some(Currency { local: is_american.then_some(US_DOLLAR), ..printed })
}

fn as_printed(entries: &Entries, words: &Range<usize>, roles: &Roles) -> Option<Currency> {
    let of_amounts = || agreed(entries.figures_in(words).filter_map(|figure| of_figure(entries, figure)).collect());
    let declared = agreed(entries.rows_of(words).flat_map(|row| declared_in(entries, row)).collect());
    // What other amounts have may be a unit of goods, as "Kr" is for crates.
    let fits_the_declared = |own: &Currency| declared.as_ref().is_none_or(|declared| own.unit.fits(declared.unit));
    match (of_total(entries, roles).or_else(|| of_amounts().filter(fits_the_declared)), declared) {
        (Some(printed), Some(declared)) if printed.unit.fits(declared.unit) && !declared.unit.is_shared() => {
            Some(declared)
        }
        (printed, declared) => printed.or(declared),
    }
}

fn agreed(currencies: Vec<Currency>) -> Option<Currency> {
    let first = currencies.first()?;
    currencies.iter().all(|other| other.unit.fits(first.unit)).then(|| first.clone())
}

fn of_figure(entries: &Entries, figure: EntryId) -> Option<Currency> {
    let unit = entries[figure].amount()?.unit.filter(|unit| *unit != Unit::Percent)?;
    Some(Currency { unit, local: None, words: entries[figure].words.clone() })
}

fn named_in(entries: &Entries, row: RowId) -> Vec<Currency> {
    let atoms = &entries.text.atoms;
    let named = |at: usize| {
        let spelt = atoms[at].unit.filter(|_| !atoms[at].is_number);
        let unit = spelt.or_else(|| Unit::of_word(&atoms[at].text)).filter(|unit| *unit != Unit::Percent)?;
        let is_us = unit == ANY_DOLLAR && at > 0 && atoms[at - 1].text == "us";
        Some(Currency { unit: if is_us { US_DOLLAR } else { unit }, local: None, words: atoms[at].words.clone() })
    };
    entries[row].atoms.clone().filter_map(named).collect()
}

/// In a table's header, beside a scale, or after the word for a currency.
fn declared_in(entries: &Entries, row: RowId) -> Vec<Currency> {
    let (named, atoms) = (named_in(entries, row), &entries.text.atoms[entries[row].atoms.clone()]);
    let declares = || {
        entries[row].is_header
            || atoms.iter().any(|atom| unit::power_of(&atom.text).is_some())
            || Wording::of(atoms).has(Term::Currency)
    };
    if !named.is_empty() && declares() { named } else { Vec::new() }
}

/// The total may stand twice, once with "$" and once with "USD".
fn of_total(entries: &Entries, roles: &Roles) -> Option<Currency> {
    roles.sure(Role::Total)?;
    let beside = |total: EntryId| of_figure(entries, total).into_iter().chain(named_in(entries, entries[total].row));
    let all: Vec<Currency> = roles.labelled(Role::Total).flat_map(beside).collect();
    let first = all.first()?.unit;
    all.into_iter().filter(|other| first.fits(other.unit)).min_by_key(|currency| currency.unit.is_shared())
}
