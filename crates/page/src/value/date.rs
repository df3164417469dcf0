//! Dates and times of day.

use super::atoms::Atom;
use super::{Likeness, Notation};
use crate::languages::KNOWN;

/// What may stand between a date's parts, or after them.
const FILLERS: [&str; 14] = ["st", "nd", "rd", "th", "er", "o", "of", "de", "del", "年", "月", "년", "월", "di"];
/// Two-digit years from here on are of the last century.
const FIRST_OLD_YEAR: u32 = 69;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    /// A statement's rows often leave it out.
    pub year: Option<u32>,
    pub month: u32,
    pub day: u32,
}

impl Date {
    /// `self` is the claim. A year that is not printed is not known.
    pub(super) fn compare(self, printed: Self) -> Likeness {
        match (self.year, printed.year) {
            _ if (self.month, self.day) != (printed.month, printed.day) => Likeness::Different,
            (Some(claimed), Some(printed)) if claimed != printed => Likeness::Different,
            (Some(_), None) => Likeness::Open,
            _ => Likeness::Same,
        }
    }

    /// Roughly, for telling which of two dates is nearer.
    pub fn days(self) -> Option<u32> {
        Some(self.year? * 372 + self.month * 31 + self.day)
    }
}

/// As in ISO 8601.
impl std::fmt::Display for Date {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let year = self.year.map_or("-".into(), |year| year.to_string());
        write!(out, "{year}-{:02}-{:02}", self.month, self.day)
    }
}

fn date(year: &str, month: u32, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse().ok()?) {
        (4, year @ 1000..=2999) => year,
        (2, year @ FIRST_OLD_YEAR..) => 1900 + year,
        (2, year) => 2000 + year,
        _ => return None,
    };
    Some(Date { year: Some(year), ..without_year(month, day)? })
}

fn without_year(month: u32, day: &str) -> Option<Date> {
    let day = small(day)?;
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some(Date { year: None, month, day })
}

/// "02/07" with its day first, and with its month first. "1/2" is a fraction.
fn both_without_year(number: &str) -> [Option<Date>; 2] {
    let Some((first, second)) = number.split_once('/').filter(|_| (4..=5).contains(&number.len())) else {
        return [None; 2];
    };
    [(second, first), (first, second)].map(|(month, day)| without_year(small(month)?, day))
}

pub fn has_day_first_without_year(number: &str) -> Option<bool> {
    let [european, american] = both_without_year(number);
    (european.is_some() != american.is_some()).then_some(european.is_some())
}

/// As [`dates`], and else a day and a month alone.
pub fn whole_or_partial(atoms: &[Atom], notation: Notation) -> Option<(Vec<Date>, usize)> {
    let (whole, count) = dates(atoms, notation.day_first);
    // Eight digits in a row are far more often a number than a date.
    if !whole.is_empty() && (count > 1 || parts(&atoms[0].text).is_some()) {
        return Some((whole, count));
    }
    let partial = match (both_without_year(&atoms[0].text), notation.day_first_without_year) {
        ([None, None], _) => return day_and_month_in_words(atoms).map(|date| (vec![date], 2)),
        ([Some(european), Some(american)], None) if european != american => vec![european, american],
        ([_, Some(american)], Some(false)) | ([None, Some(american)], _) => vec![american],
        ([Some(european), _], _) => vec![european],
    };
    Some((partial, 1))
}

fn day_and_month_in_words(atoms: &[Atom]) -> Option<Date> {
    let [first, second, ..] = atoms else { return None };
    let (day, month) = if first.is_number { (first, second) } else { (second, first) };
    if !day.is_number || day.unit.is_some() || month.is_number {
        return None;
    }
    without_year(KNOWN.month(&month.text)?, &day.text)
}

fn small(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

fn parts(number: &str) -> Option<[&str; 3]> {
    number.split(['/', '-', '.']).collect::<Vec<_>>().try_into().ok()
}

/// Whether a date has its day before its month. Nothing if that is open, or it is no such date.
pub fn has_day_first(number: &str) -> Option<bool> {
    let [first, second, year] = parts(number)?;
    match (date(year, small(second)?, first), date(year, small(first)?, second)) {
        (Some(_), None) => Some(true),
        (None, Some(_)) => Some(false),
        _ => None,
    }
}

/// What the atoms may mean as a date, and how many of them it takes. There are two where day and month could swap.
pub fn dates(atoms: &[Atom], day_first: Option<bool>) -> (Vec<Date>, usize) {
    match atoms[0].text.as_str() {
        number if atoms[0].is_number && number.len() > 4 => (in_digits(number, day_first).unwrap_or_default(), 1),
        _ => in_words(atoms).map_or((Vec::new(), 0), |(date, count)| (vec![date], count)),
    }
}

fn in_digits(number: &str, day_first: Option<bool>) -> Option<Vec<Date>> {
    if number.len() == 8 && number.starts_with("20") && number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(vec![date(&number[..4], small(&number[4..6])?, &number[6..])?]);
    }
    let [first, second, last] = parts(number)?;
    let year_first = || date(first, small(second)?, last);
    if first.len() == 4 {
        return Some(vec![year_first()?]);
    }
    // No country that writes dates with points puts the month first.
    let day_first = if number.contains('.') { day_first.or(Some(true)) } else { day_first };
    Some(match (date(last, small(second)?, first), date(last, small(first)?, second), day_first) {
        (Some(european), Some(american), None) if european != american => vec![european, american],
        (_, Some(american), Some(false)) | (None, Some(american), _) => vec![american],
        (Some(european), ..) => vec![european],
        (None, None, _) => vec![year_first()?],
    })
}

/// "31 Dec 2017", "December 31st, 2017", "31 de diciembre de 2017", "2017年12月31".
fn in_words(atoms: &[Atom]) -> Option<(Date, usize)> {
    const MOST_ATOMS: usize = 6;
    let mut parts = atoms
        .iter()
        .take(MOST_ATOMS)
        .enumerate()
        .filter(|(at, atom)| *at == 0 || !FILLERS.contains(&atom.text.as_str()));
    let ((_, first), (_, second)) = (parts.next()?, parts.next()?);
    if !first.is_number && !second.is_number {
        return None;
    }
    // "Dec 31,2017" has its day and year in one atom.
    if let Some((day, year)) = second.text.split_once([',', '.', '/', '-', '\'']).filter(|_| !first.is_number) {
        return Some((date(year, KNOWN.month(&first.text)?, day)?, 2));
    }
    // Readers lose the apostrophe of "Dec31'17".
    let is_glued = !first.is_number && second.is_attached && second.text.len() == 4 && !second.text.starts_with("20");
    if let Some((day, year)) = second.text.split_at_checked(2).filter(|_| is_glued && !second.text.starts_with("19")) {
        return Some((date(year, KNOWN.month(&first.text)?, day)?, 2));
    }
    // "Dec 31 20:49:53 2017" has its time before its year.
    let (at, last) = parts
        .find(|(at, atom)| *at != 2 || first.is_number || !atom.text.contains(':'))
        .filter(|(_, last)| last.is_number)?;
    let (first_text, second_text, last_text) = (first.text.as_str(), second.text.as_str(), last.text.as_str());
    let found = match (first.is_number, second.is_number) {
        (true, false) if first_text.len() == 4 => date(first_text, KNOWN.month(second_text)?, last_text),
        (true, false) => date(last_text, KNOWN.month(second_text)?, first_text),
        (false, _) => date(last_text, KNOWN.month(first_text)?, second_text),
        (true, true) if first_text.len() == 4 && at > 2 => date(first_text, small(second_text)?, last_text),
        (true, true) if last_text.len() == 4 && first.words.end < last.words.end => {
            date(last_text, small(second_text)?, first_text)
        }
        (true, true) => None,
    };
    Some((found?, at + 1))
}

/// Seconds since midnight, and how many atoms give them.
pub fn time(atoms: &[Atom]) -> Option<(u32, usize)> {
    let numbers: Vec<u32> = atoms[0].text.split(':').map(small).collect::<Option<_>>()?;
    let next = |at: usize| atoms.get(at).map_or("", |atom| atom.text.as_str());
    let (is_afternoon, count) = match (next(1), next(2)) {
        ("am" | "pm", _) => (Some(next(1) == "pm"), 2),
        ("a" | "p", "m") => (Some(next(1) == "p"), 3),
        _ => (None, 1),
    };
    let (hour, minute, second) = match numbers[..] {
        [hour] if is_afternoon.is_some() => (hour, 0, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let hour = is_afternoon.map_or(hour, |is_afternoon| hour % 12 + 12 * u32::from(is_afternoon));
    (hour < 24 && minute < 60 && second < 60).then_some((hour * 3600 + minute * 60 + second, count))
}

/// Readers often lose the space in "25/12/2018 8:13".
pub fn start_of_glued_time(number: &str) -> Option<usize> {
    let colon = number.find(':')?;
    let ends_a_date = |&at: &usize| in_digits(number[..at].trim_end_matches(['-', '/']), None).is_some();
    [colon.checked_sub(2)?, colon - 1].into_iter().find(ends_a_date)
}
