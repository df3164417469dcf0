//! Dates.

use std::ops::{Range, RangeInclusive};

use jiff::civil;

use super::atoms::Atom;
use super::{Likeness, Notation};
use crate::languages::KNOWN;

/// What may stand between a date's parts.
const FILLERS: [&str; 19] = [
    "st", "nd", "rd", "th", "er", "o", "of", "de", "del", "di", "年", "月", "년", "월", "gada", "m", "thg", "tháng",
    "năm",
];
/// What may end a whole date: the word for "day" or for "year".
const ENDINGS: [&str; 6] = ["日", "일", "г", "р", "r", "d"];
/// Two-digit years from here on are more likely of the last century.
const FIRST_OLD_YEAR: u32 = 50;
/// These are as likely a birth as the end of a mortgage, or a year of the Thai calendar.
const OF_EITHER_CENTURY: Range<u32> = 40..80;
/// A year outside these is more likely one of the Persian, Islamic or Buddhist calendar.
const GREGORIAN_YEARS: RangeInclusive<u32> = 1500..=2399;
/// A date with no year may be 29 February.
const LEAP_YEAR: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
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
            _ if self.is_gregorian() != printed.is_gregorian() => Likeness::Open,
            _ if (self.month, self.day) != (printed.month, printed.day) => Likeness::Different,
            (Some(claimed), Some(printed)) if claimed != printed => Likeness::Different,
            (Some(_), None) => Likeness::Open,
            _ => Likeness::Same,
        }
    }

    /// Nothing for a day that the calendar lacks.
    pub fn new(year: Option<u32>, month: u32, day: u32) -> Option<Self> {
        Self { year: year.or(Some(LEAP_YEAR)), month, day }.civil().map(|_| Self { year, month, day })
    }

    /// Nothing without a year.
    pub fn civil(self) -> Option<civil::Date> {
        civil::Date::new(self.year?.try_into().ok()?, self.month.try_into().ok()?, self.day.try_into().ok()?).ok()
    }

    pub fn is_gregorian(self) -> bool {
        self.year.is_none_or(|year| GREGORIAN_YEARS.contains(&year))
    }

    /// The same day a century later or earlier, whichever has the same last two digits in 1900 to 2099.
    pub fn in_the_other_century(self) -> Option<Self> {
        Self::new(self.year.map(|year| if year < 2000 { year + 100 } else { year - 100 }), self.month, self.day)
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
    Date::new(Some(year), month, small(day)?)
}

fn without_year(month: u32, day: &str) -> Option<Date> {
    Date::new(None, month, small(day)?)
}

/// "14.03" as a day and its month.
pub fn dotted_day(number: &str) -> Option<Date> {
    let (day, month) = number.split_once('.')?;
    without_year(small(month)?, day)
}

/// "02/07" with its day first, and with its month first. "1/2" is a fraction.
fn both_without_year(number: &str) -> [Option<Date>; 2] {
    if number.len() > "1/2".len() { in_both_orders(number) } else { [None; 2] }
}

/// What "8/2" may mean where it is known to be a day.
pub fn slashed_day(number: &str, notation: Notation) -> Vec<Date> {
    match (in_both_orders(number), notation.day_first_without_year) {
        ([Some(european), Some(american)], None) if european != american => vec![european, american],
        ([_, Some(american)], Some(false)) | ([None, Some(american)], _) => vec![american],
        ([european, _], _) => Vec::from_iter(european),
    }
}

fn in_both_orders(number: &str) -> [Option<Date>; 2] {
    let Some((first, second)) = number.split_once('/') else { return [None; 2] };
    [(second, first), (first, second)].map(|(month, day)| without_year(small(month)?, day))
}

pub fn has_day_first_without_year(number: &str) -> Option<bool> {
    let [european, american] = both_without_year(number);
    (european.is_some() != american.is_some()).then_some(european.is_some())
}

/// As [`dates`], and else a day and a month alone.
pub fn whole_or_partial(atoms: &[Atom], notation: Notation) -> Option<(Vec<Date>, usize)> {
    let (whole, count) = dates(atoms, notation);
    // Eight digits in a row are far more often a number than a date.
    if !whole.is_empty() && (count > 1 || parts(&atoms[0].text).is_some()) {
        return Some((whole, count + usize::from(atoms.get(count).is_some_and(ends_a_date))));
    }
    if let Some(day) = dotted_day(&atoms[0].text).filter(|_| atoms[0].ends_with_a_point && notation.has_dotted_days) {
        return Some((vec![day], 1));
    }
    match both_without_year(&atoms[0].text) {
        [None, None] => day_and_month_in_words(atoms).map(|date| (vec![date], 2)),
        _ => Some((slashed_day(&atoms[0].text, notation), 1)),
    }
}

fn ends_a_date(atom: &Atom) -> bool {
    ENDINGS.contains(&atom.text.as_str()) && (atom.ends_with_a_point || !atom.text.is_ascii())
}

fn day_and_month_in_words(atoms: &[Atom]) -> Option<Date> {
    let [first, second, ..] = atoms else { return None };
    let (day, month) = if first.is_number { (first, second) } else { (second, first) };
    if !day.is_number || day.unit.is_some() || month.is_number {
        return None;
    }
    without_year(KNOWN.month(&month.text)?, &day.text)
}

pub(super) fn small(digits: &str) -> Option<u32> {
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
pub fn dates(atoms: &[Atom], notation: Notation) -> (Vec<Date>, usize) {
    let (mut dates, count) = match atoms[0].text.as_str() {
        number if atoms[0].is_number && number.len() > 4 => {
            (in_digits(number, notation.day_first).unwrap_or_default(), 1)
        }
        _ => in_words(atoms).map_or((Vec::new(), 0), |(date, count)| (vec![date], count)),
    };
    if !dates.is_empty() && has_a_short_year(&atoms[..count]) {
        let year_first = parts(&atoms[0].text).and_then(|[year, month, day]| date(year, small(month)?, day));
        dates.extend(year_first.filter(|date| notation.may_have_year_first && !dates.contains(date)));
        let is_open = |date: &&Date| date.year.is_some_and(|year| OF_EITHER_CENTURY.contains(&(year % 100)));
        dates.extend(dates.iter().filter(is_open).filter_map(|date| date.in_the_other_century()).collect::<Vec<_>>());
    }
    (dates, count)
}

/// Whether a date's century is not printed.
pub fn has_a_short_year(atoms: &[Atom]) -> bool {
    atoms
        .iter()
        .flat_map(|atom| atom.text.split(|character: char| !character.is_ascii_digit()))
        .all(|digits| digits.len() < 4)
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
    let has_points = first.ends_with_a_point && second.ends_with_a_point;
    let found = match (first.is_number, second.is_number) {
        (true, false) if first_text.len() == 4 => date(first_text, KNOWN.month_anywhere(second_text)?, last_text),
        (true, false) if last_text.len() == 4 => date(last_text, KNOWN.month_anywhere(second_text)?, first_text),
        (true, false) => date(last_text, KNOWN.month(second_text)?, first_text),
        (false, _) => date(last_text, KNOWN.month(first_text)?, second_text),
        (true, true) if first_text.len() == 4 && (at > 2 || has_points) => {
            date(first_text, small(second_text)?, last_text)
        }
        (true, true) if last_text.len() == 4 && (at > 2 || has_points) => {
            date(last_text, small(second_text)?, first_text)
        }
        (true, true) => None,
    };
    Some((found?, at + 1))
}

/// Readers often lose the space in "25/12/2018 8:13".
pub fn start_of_glued_time(number: &str) -> Option<usize> {
    let colon = number.find(':')?;
    let ends_a_date = |&at: &usize| in_digits(number[..at].trim_end_matches(['-', '/']), None).is_some();
    [colon.checked_sub(2)?, colon - 1].into_iter().find(ends_a_date)
}
