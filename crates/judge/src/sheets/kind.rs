//! What a column holds. A cell becomes a number or a date only if its column is of such.

use std::collections::HashSet;

use g6_page::pattern;
use g6_page::value::{Value, Written};
use g6_page::wording::{Term, Wording};

use super::cells::Parsed;
use crate::column::names_codes;

/// Without a heading that says "date", the share of cells that may look like dates and be none.
const MOST_IMPOSSIBLE_DATES: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Numbers,
    Dates,
    Text,
}

impl Kind {
    pub fn of(heading: Option<&Wording>, cells: &[&Parsed]) -> Self {
        let of_kind = |kind: Self| -> Vec<&Parsed> {
            cells
                .iter()
                .copied()
                .filter(|cell| cell.written.as_ref().is_some_and(|written| kind.holds(written)))
                .collect()
        };
        let (numbers, dates) = (of_kind(Self::Numbers), of_kind(Self::Dates));
        let (with_digits, without): (Vec<&Parsed>, Vec<&Parsed>) = cells.iter().partition(|cell| cell.has_a_digit());
        // A column of numbers may say "n/a" in most of its rows.
        let words: HashSet<&str> = without
            .iter()
            .map(|cell| cell.printed.as_str())
            .filter(|text| text.contains(char::is_alphabetic))
            .collect();
        let are_most = |some: &[&Parsed]| !some.is_empty() && some.len() * 2 >= with_digits.len() + words.len();
        let says_date = heading.is_some_and(|heading| heading.has_any(&[Term::Date, Term::Birth]));
        let has_money = || numbers.iter().any(|cell| is_money(cell));
        match () {
            () if heading.is_some_and(names_codes) && !has_money() => Self::Text,
            () if are_most(&numbers) && numbers.len() >= dates.len() && !are_codes(&with_digits) => Self::Numbers,
            () if says_date && (are_most(&dates) || (numbers.is_empty() && are_most(&with_digits))) => Self::Dates,
            () if are_most(&dates) && !only_look_like_dates(&dates, &with_digits) => Self::Dates,
            () => Self::Text,
        }
    }

    pub fn holds(self, written: &Written) -> bool {
        matches!((self, &written.meanings[0]), (Self::Numbers, Value::Amount(_)) | (Self::Dates, Value::Date(_)))
    }

    /// The doubt about a cell that is not of its column's kind and should be, since a sum or a sort would pass over it.
    /// A bound, a range or a note is plainly no number.
    pub fn misfit(self, cell: &Parsed) -> Option<&'static str> {
        let has_one_number = pattern!(r"^[^\d<>≤≥~≈±]*\d[\w\s']*[.,][\w.,']*\d[^\d]*$").is_match(&cell.printed)
            || (cell.has_a_digit()
                && cell.printed.contains(['(', ')'])
                && cell.printed.split_whitespace().count() <= 2);
        match self {
            Self::Numbers if has_one_number => Some("It is not a plain number, and was left as text."),
            Self::Dates if cell.has_a_digit() => Some("It was not understood as a date, and was left as text."),
            _ => None,
        }
    }
}

/// With a currency, or with grouped thousands and cents.
fn is_money(cell: &Parsed) -> bool {
    let amount = cell.written.as_ref().and_then(Written::amount);
    amount.is_some_and(|amount| {
        amount.unit.is_some() || (amount.has_cents() && cell.printed.matches(['.', ',']).count() > 1)
    })
}

/// Whether the cells' own shapes show that their digits are no quantities.
fn are_codes(cells: &[&Parsed]) -> bool {
    let texts = || cells.iter().map(|cell| cell.printed.as_str());
    let has_leading_zeros = texts().any(|text| pattern!(r"^0\d[\d ]*$").is_match(text));
    let are_long_and_alike = texts().all(|text| pattern!(r"^\+?\d{8,}$").is_match(text))
        && (texts().all(|text| text.len() == cells[0].printed.len()) || texts().any(|text| text.starts_with('+')));
    let are_references = cells.len() > 1 && texts().all(|text| pattern!(r"^\(\d\d?\)$").is_match(text));
    has_leading_zeros || are_long_and_alike || are_references || are_an_outline(cells)
}

/// Clauses and versions: one has three levels, or "3.10" stands among such as "3.9".
fn are_an_outline(cells: &[&Parsed]) -> bool {
    let has = |shape: &dyn Fn(&str) -> bool| cells.iter().any(|cell| shape(&cell.printed));
    cells.iter().all(|cell| pattern!(r"^\d+(\.\d{1,2})*\.?$").is_match(&cell.printed))
        && (has(&|text| text.trim_end_matches('.').matches('.').count() > 1)
            || (has(&|text| pattern!(r"\.[1-9]0$").is_match(text))
                && has(&|text| pattern!(r"^\d+\.\d$").is_match(text))))
}

/// Sort codes have the shape of dates, but many of them are no day. "1.2.10" is a version.
fn only_look_like_dates(dates: &[&Parsed], all: &[&Parsed]) -> bool {
    let shape = |cell: &Parsed| cell.printed.replace(|own: char| own.is_ascii_digit(), "0");
    let shapes: HashSet<String> = dates.iter().map(|cell| shape(cell)).collect();
    let alike = all.iter().filter(|cell| shapes.contains(&shape(cell))).count();
    (alike - dates.len()) as f32 > MOST_IMPOSSIBLE_DATES * alike as f32
        || shapes.iter().any(|shape| pattern!(r"^(0\.0{1,2}|00\.0)\.00$").is_match(shape))
}
