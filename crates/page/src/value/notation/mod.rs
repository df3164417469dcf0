//! How a document writes its amounts and dates, settled from all that it shows.

mod country;
mod day_order;
mod decimal_mark;
mod signs;

use std::cell::LazyCell;

use self::country::Country;
pub use self::country::has_us_dollars;
use self::signs::Signs;
use super::atoms::Atom;
use super::{Sign, Unit};

/// The default knows nothing of the document, and leaves open what could be read in two ways.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Notation {
    pub(super) decimal_mark: Option<char>,
    pub(super) day_first: Option<bool>,
    /// The same for dates with no year. A card's "12/25" must not decide how whole dates are read.
    pub(super) day_first_without_year: Option<bool>,
    /// Whether "26/03/04" may be 4 March 2026.
    pub(super) may_have_year_first: bool,
    /// Whether "14.03." is a day.
    pub(super) has_dotted_days: bool,
    /// The currency whose code is one in this document, though it is a word too.
    currency: Option<Unit>,
    signs: Signs,
    /// A claim's date whose day and month could swap has only the key of its spelling.
    pub(super) is_claim: bool,
}

impl Notation {
    pub fn of_json() -> Self {
        Self { decimal_mark: Some('.'), is_claim: true, ..Self::default() }
    }

    /// `is_a_total` is asked of a number whose separator is open.
    pub fn of_document(atoms: &[Atom], is_a_total: impl Fn(usize) -> bool) -> Self {
        let currency = country::currency_of(atoms);
        let country = LazyCell::new(|| Country::of(atoms, currency));
        let decimal_mark = decimal_mark::of(atoms, || &country, is_a_total);
        let order = day_order::of(atoms, || &country);
        Self {
            decimal_mark,
            day_first: order.day_first,
            day_first_without_year: order.day_first_without_year,
            may_have_year_first: order.may_have_year_first,
            has_dotted_days: decimal_mark == Some(','),
            currency,
            signs: Signs::of(atoms),
            is_claim: false,
        }
    }

    /// One page of the document. Where its own figures leave no doubt they hold, since a file may bind anything together.
    pub fn on_page(self, atoms: &[Atom]) -> Self {
        let decimal_mark = decimal_mark::by_figures(atoms).or(self.decimal_mark);
        let day_first = day_order::by_whole_dates(atoms).or(self.day_first);
        Self { decimal_mark, day_first, has_dotted_days: decimal_mark == Some(','), ..self }
    }

    /// A caller may write figures as the page does or in its own way, so only what both show is settled.
    pub fn of_claims(atoms: &[Atom], page: Self) -> Self {
        let decimal_mark = decimal_mark::by_any_figure(atoms).filter(|&own| Some(own) == page.decimal_mark);
        Self {
            decimal_mark,
            day_first: None,
            day_first_without_year: None,
            signs: page.signs.of_claims(),
            is_claim: true,
            ..page
        }
    }

    pub(super) fn unit_named_by(&self, word: &Atom) -> Option<Unit> {
        let is_used = |named: &Unit| self.currency.is_some_and(|own| own.fits(*named));
        let named = word.unit.or_else(|| Unit::of_word(&word.text)).or(word.may_name.filter(is_used));
        named.filter(|_| !word.is_number)
    }

    /// The sign that a mark such as "DR" gives the number beside it.
    pub fn sign_marked_by(&self, mark: &Atom, number: &Atom) -> Option<Sign> {
        self.signs.marked_by(mark, number)
    }

    pub(super) fn sign_of(&self, number: &Atom) -> Sign {
        self.signs.of_number(number)
    }
}

/// Nothing unless one side has more than three quarters of the votes.
fn majority<T: Copy + PartialEq>(votes: impl Iterator<Item = T>) -> Option<T> {
    let votes: Vec<T> = votes.collect();
    let (first, other) = (*votes.first()?, votes.iter().copied().find(|vote| *vote != votes[0]));
    let wins = |side: &T| votes.iter().filter(|vote| *vote == side).count() * 4 > votes.len() * 3;
    [Some(first), other].into_iter().flatten().find(wins)
}

fn numbers(atoms: &[Atom]) -> impl Iterator<Item = &Atom> + Clone {
    atoms.iter().filter(|atom| atom.is_number)
}
