//! Whether "1.250" is a thousand and more, or one and a quarter.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::country::Country;
use super::{majority, numbers};
use crate::value::atoms::Atom;
use crate::value::{Unit, amount, currencies, date};

/// Fewer plain figures may be the numbers of clauses, or times of day.
const FEWEST_FIGURES: usize = 3;

/// What each kind of evidence weighs. One side wins with twice the weight of the other.
const OF_A_SUM: u32 = 4;
const OF_A_FIGURE: u32 = 2;
/// "3.1" is as likely a clause.
const OF_A_SHORT_FIGURE: u32 = 1;
const OF_A_TOTAL: u32 = 2;
const OF_MONEY: u32 = 1;
const OF_THE_CURRENCY: u32 = 1;
const OF_THE_LANGUAGE: u32 = 1;

fn may_be_a_day(number: &Atom) -> bool {
    number.ends_with_a_point && date::dotted_day(&number.text).is_some()
}

fn shown_by(number: &Atom) -> Option<char> {
    number
        .text
        .contains(['.', ','])
        .then(|| amount::only_decimal_mark(&number.text))
        .flatten()
        .filter(|_| !may_be_a_day(number))
}

fn is_open(number: &Atom) -> bool {
    number.is_number && number.text.contains(['.', ',']) && amount::readings(&number.text, None).len() == 2
}

pub fn by_any_figure(atoms: &[Atom]) -> Option<char> {
    majority(numbers(atoms).filter_map(shown_by))
}

/// By those that can be nothing but amounts, since they have a unit or several separators, or else by many.
pub fn by_figures(atoms: &[Atom]) -> Option<char> {
    let is_an_amount = |number: &&Atom| number.unit.is_some() || number.text.matches(['.', ',', '\'']).count() > 1;
    let (of_amounts, all) =
        (numbers(atoms).filter(is_an_amount).filter_map(shown_by), numbers(atoms).filter_map(shown_by));
    let of_many = || majority(all.clone()).filter(|_| all.clone().count() >= FEWEST_FIGURES);
    of_many().or_else(|| majority(of_amounts))
}

pub fn of<'a>(atoms: &[Atom], country: impl Fn() -> &'a Country, is_a_total: impl Fn(usize) -> bool) -> Option<char> {
    let is_needed = || numbers(atoms).any(|number| is_open(number) || may_be_a_day(number));
    by_figures(atoms).or_else(|| if is_needed() { weighed(atoms, country(), is_a_total) } else { by_any_figure(atoms) })
}

fn weighed(atoms: &[Atom], country: &Country, is_a_total: impl Fn(usize) -> bool) -> Option<char> {
    let open = || (0..atoms.len()).filter(|&at| is_open(&atoms[at]));
    // Money has no three decimals, so its separator marks thousands.
    let is_whole = !country.currency.is_some_and(currencies::may_have_three_decimals);
    let as_thousands = |is_money: &dyn Fn(usize) -> bool| {
        majority(
            open()
                .filter(|&at| is_whole && is_money(at))
                .map(|at| if atoms[at].text.contains(',') { '.' } else { ',' }),
        )
    };
    // Three decimals are rarer than thousands, so it takes more to show them.
    let gives_decimals = |mark: char| open().any(|at| atoms[at].text.contains(mark));
    let language =
        country.conventions.decimal_mark.filter(|&mark| !(country.conventions.is_faint && gives_decimals(mark)));
    // Where a "$" stands on a page whose language has a decimal point, so has its country.
    let of_a_dollar = language.filter(|&mark| mark == '.' && country.currency == Some("$"));
    let are_all_short =
        numbers(atoms).filter(|number| shown_by(number).is_some()).all(|number| number.text.len() <= "3.1".len());
    let witnesses = [
        (OF_A_SUM, by_sums(atoms)),
        (if are_all_short { OF_A_SHORT_FIGURE } else { OF_A_FIGURE }, by_any_figure(atoms)),
        (OF_A_TOTAL, as_thousands(&is_a_total)),
        (OF_MONEY, as_thousands(&|at| has_a_currency(atoms, at))),
        (OF_THE_CURRENCY, country.currency.and_then(currencies::decimal_mark).or(of_a_dollar)),
        (OF_THE_LANGUAGE, language),
    ];
    let weight =
        |mark: char| witnesses.iter().filter(|(_, own)| *own == Some(mark)).map(|(weight, _)| weight).sum::<u32>();
    match (weight('.'), weight(',')) {
        // The languages that have a decimal comma seldom do without accents.
        (0, 0) => {
            (is_whole && country.has_only_ascii_letters && open().all(|at| atoms[at].text.contains(','))).then_some('.')
        }
        (point, comma) if point >= 2 * comma => Some('.'),
        (point, comma) if comma >= 2 * point => Some(','),
        _ => None,
    }
}

fn has_a_currency(atoms: &[Atom], number: usize) -> bool {
    let beside = [number.wrapping_sub(1), number + 1].into_iter().filter_map(|at| atoms.get(at));
    let words = beside.filter(|word| !word.is_number && word.row == atoms[number].row);
    let mut units = words.filter_map(|word| word.unit.or_else(|| Unit::of_word(&word.text))).chain(atoms[number].unit);
    units.any(|unit| unit != Unit::Percent)
}

/// The mark under which alone the last figure of some row is the sum of those of the rows just before it.
fn by_sums(atoms: &[Atom]) -> Option<char> {
    let lasts: Vec<&Atom> = atoms.chunk_by(|a, b| a.row == b.row).filter_map(|row| numbers(row).last()).collect();
    let totals = |mark: char| {
        let (mut so_far, mut earlier, mut totals) = (Decimal::ZERO, HashSet::new(), Vec::new());
        for (at, last) in lasts.iter().enumerate() {
            let size = amount::read_with(&last.text, mark).unwrap_or_default();
            totals.extend((is_open(last) && earlier.contains(&(so_far - size))).then_some(at));
            earlier.insert(so_far);
            so_far += size;
        }
        totals
    };
    let (under_a_point, under_a_comma) = (totals('.'), totals(','));
    let only = |own: &[usize], other: &[usize]| own.iter().any(|at| other.binary_search(at).is_err());
    match (only(&under_a_point, &under_a_comma), only(&under_a_comma, &under_a_point)) {
        (true, false) => Some('.'),
        (false, true) => Some(','),
        _ => None,
    }
}
