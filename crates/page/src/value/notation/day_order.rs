//! Whether "04/03/2026" is in March or in April.

use super::country::Country;
use super::{majority, numbers};
use crate::value::atoms::Atom;
use crate::value::{currencies, date};

/// The countries of these currencies may put a year of two digits first.
const WITH_THE_YEAR_FIRST: [&str; 9] = ["JPY", "CNY", "¥", "KRW", "TWD", "SEK", "kr", "HUF", "Ft"];

#[derive(Default)]
pub struct Order {
    pub day_first: Option<bool>,
    pub day_first_without_year: Option<bool>,
    pub may_have_year_first: bool,
}

/// By the dates that can be read in only one way. Those with their century count first, since "20-12-31" may be a code.
pub fn by_whole_dates(atoms: &[Atom]) -> Option<bool> {
    let votes = |is_short: bool| {
        let dates =
            numbers(atoms).filter(move |number| date::has_a_short_year(std::slice::from_ref(number)) == is_short);
        dates.filter_map(|number| date::has_day_first(&number.text))
    };
    majority(votes(votes(false).next().is_none()))
}

pub fn of<'a>(atoms: &[Atom], country: impl Fn() -> &'a Country) -> Order {
    let may_be_dates =
        || numbers(atoms).filter(|number| number.text.contains(['/', '-']) || number.text.matches('.').count() == 2);
    if may_be_dates().next().is_none() {
        return Order::default();
    }
    let are_all_open = may_be_dates().all(|number| date::has_day_first(&number.text).is_none());
    let day_first = by_whole_dates(atoms)
        .or_else(|| by_a_pattern(atoms))
        .or_else(|| by_country(country()).filter(|_| are_all_open));
    let without_year = majority(numbers(atoms).filter_map(|number| date::has_day_first_without_year(&number.text)));
    let has_a_short_year = may_be_dates().any(|number| date::has_a_short_year(std::slice::from_ref(number)));
    let has_the_year_first = |country: &Country| {
        country.is_east_asian || country.currency.is_some_and(|own| WITH_THE_YEAR_FIRST.contains(&own))
    };
    Order {
        day_first,
        day_first_without_year: without_year.or(day_first),
        may_have_year_first: has_a_short_year && has_the_year_first(country()),
    }
}

/// A form may say "DD/MM/YYYY".
fn by_a_pattern(atoms: &[Atom]) -> Option<bool> {
    let said = |three: &[Atom]| match [0, 1, 2].map(|at| three[at].text.as_str()) {
        ["dd" | "tt" | "jj" | "gg", "mm", "yy" | "yyyy" | "jjjj" | "aaaa"] => Some(true),
        ["mm", "dd", "yy" | "yyyy"] => Some(false),
        _ => None,
    };
    majority(atoms.windows(3).filter_map(said))
}

/// Only where all that speaks agrees. A dollar settles nothing, but raises a doubt.
fn by_country(country: &Country) -> Option<bool> {
    let day_first = country.conventions.day_first == Some(true)
        || country.has_a_british_address
        || country.currency.is_some_and(currencies::has_the_day_first);
    match (day_first, country.has_a_us_address) {
        (true, false) if !matches!(country.currency, Some("USD" | "$")) => Some(true),
        (false, true) => Some(false),
        _ => None,
    }
}
