//! What a text means: an amount, a date, a time, an identifier or the state of a box.
//!
//! A text is cut into [`atoms`]. [`all_in`] reads the values that they spell, by the page's [`Notation`], and
//! [`Value::compare`] says whether a claimed one is the printed one. [`Key`]s find equal spans quickly.

mod amount;
pub mod atoms;
mod currencies;
mod date;
mod doubt;
mod keys;
mod notation;
mod sign;
#[cfg(test)]
mod tests;
mod time;
pub mod unit;

use std::ops::Range;

pub use self::amount::Amount;
use self::atoms::Atom;
pub use self::date::{Date, dotted_day, has_a_short_year, slashed_day};
pub use self::doubt::Doubt;
pub use self::keys::{Key, key_of_amount};
pub use self::notation::{Notation, has_us_dollars};
pub use self::sign::{Side, Sign};
pub use self::unit::Unit;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Amount(Amount),
    Date(Date),
    /// Seconds since midnight.
    Time(u32),
    /// Its letters and digits, in small letters.
    Identifier(String),
    /// Whether a box is ticked.
    Tick(bool),
}

/// The best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// As a date and an amount are.
    Unrelated,
    Different,
    /// Alike but for something that one side leaves open, such as the scale.
    Open,
    Same,
}

impl Value {
    /// `self` is the claim.
    pub fn compare(&self, printed: &Self) -> Likeness {
        let same_if = |is_same| if is_same { Likeness::Same } else { Likeness::Different };
        match (self, printed) {
            (Self::Amount(claimed), Self::Amount(printed)) => claimed.compare(printed),
            (Self::Date(claimed), Self::Date(printed)) => claimed.compare(*printed),
            (Self::Time(claimed), Self::Time(printed)) if claimed % 60 == 0 && claimed / 60 == printed / 60 => {
                if claimed == printed {
                    Likeness::Same
                } else {
                    Likeness::Open
                }
            }
            (Self::Time(claimed), Self::Time(printed)) => same_if(claimed == printed),
            (Self::Tick(claimed), Self::Tick(printed)) => same_if(claimed == printed),
            (Self::Identifier(claimed), Self::Identifier(printed)) => compare_identifiers(claimed, printed),
            (Self::Identifier(code), Self::Amount(amount)) | (Self::Amount(amount), Self::Identifier(code))
                if amount.size.scale() == 0 && amount.unit.is_none() =>
            {
                compare_identifiers(code, &amount.size.to_string())
            }
            _ => Likeness::Unrelated,
        }
    }
}

/// "4217" is neither "004217" nor another number, and the same holds for "INV-4217".
fn compare_identifiers(a: &str, b: &str) -> Likeness {
    let core = |code: &str| code.trim_start_matches(|first: char| first == '0' || first.is_alphabetic()).to_owned();
    let (shorter, longer) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match a == b {
        true => Likeness::Same,
        false if longer.ends_with(shorter) && core(a) == core(b) => Likeness::Open,
        false => Likeness::Different,
    }
}

/// A value as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    /// What it may mean, the likeliest first: "04/03/2026" is two dates, and "A12" an identifier or an amount.
    pub meanings: Vec<Value>,
    /// With its currency and its scale word.
    pub atoms: Range<usize>,
}

impl Written {
    /// Of a text that holds one value and nothing else.
    pub fn of(text: &str, notation: Notation) -> Option<Self> {
        Self::whole(&atoms::of_text(text), notation)
    }

    pub fn whole(atoms: &[Atom], notation: Notation) -> Option<Self> {
        let [only] = all_in(atoms, 0..atoms.len(), notation).try_into().ok()?;
        Some(only).filter(|only: &Self| only.atoms == (0..atoms.len()))
    }

    pub fn amount(&self) -> Option<&Amount> {
        self.meanings.iter().find_map(|value| if let Value::Amount(amount) = value { Some(amount) } else { None })
    }

    pub fn dates(&self) -> impl Iterator<Item = Date> {
        self.meanings.iter().filter_map(|value| if let Value::Date(date) = value { Some(*date) } else { None })
    }

    pub fn is_date(&self) -> bool {
        matches!(self.meanings.first(), Some(Value::Date(_)))
    }

    /// `self` is the claim. Two identifiers are compared whole, so "A12" is not "B12" for their amounts.
    pub fn compare(&self, printed: &Self) -> Likeness {
        if let [Some(claimed @ Value::Identifier(_)), Some(printed @ Value::Identifier(_))] =
            [self, printed].map(|side| side.meanings.first())
        {
            return claimed.compare(printed);
        }
        // A printed "x2" may be a quantity, but a claimed "INV2" is not every 2 on the page.
        if matches!(self.meanings.first(), Some(Value::Identifier(code)) if code.chars().filter(|c| c.is_alphabetic()).count() > 2)
        {
            return Likeness::Unrelated;
        }
        let pairs =
            self.meanings.iter().flat_map(|claimed| printed.meanings.iter().map(|other| claimed.compare(other)));
        pairs.max().unwrap_or(Likeness::Unrelated)
    }
}

/// Whether a word is a sum of money with its cents, such as "3.50", "RM3.50", "7,80" or "-1,203.50*".
pub fn is_money(word: &str) -> bool {
    /// A currency or a till's tax code. More letters make it a label that ran into its amount.
    const MOST_LETTERS: usize = 4;
    // Cents need a separator, so most words are refused without being parsed.
    if word.chars().all(char::is_alphanumeric) || word.chars().filter(|own| own.is_alphabetic()).count() > MOST_LETTERS
    {
        return false;
    }
    let atoms = atoms::of_text(word);
    let has_cents = |only: &Written| only.amount().is_some_and(Amount::has_cents);
    matches!(&all_in(&atoms, 0..atoms.len(), Notation::default())[..], [only] if has_cents(only))
}

/// Whether a word is four digits that could be a year of our time.
pub fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse().is_ok_and(|year: u32| (1900..=2100).contains(&year))
}

/// The values in one phrase, which is the atoms of a cell or of words with only spaces between them.
pub fn all_in(atoms: &[Atom], phrase: Range<usize>, notation: Notation) -> Vec<Written> {
    let (atoms, mut found, mut at) = (&atoms[..phrase.end], Vec::<Written>::new(), phrase.start);
    while at < phrase.end {
        let free_from = found.last().map_or(phrase.start, |last| last.atoms.end);
        let written = written_at(atoms, free_from, at, notation);
        at = written.as_ref().map_or(at + 1, |written| written.atoms.end);
        found.extend(written);
    }
    found
}

/// The atoms from `free_from` on belong to no earlier value.
fn written_at(atoms: &[Atom], free_from: usize, at: usize, notation: Notation) -> Option<Written> {
    let (atom, rest) = (&atoms[at], &atoms[at..]);
    let spanning = |meanings: Vec<Value>, count: usize| Some(Written { meanings, atoms: at..at + count });
    if let Some(is_ticked) = atom.tick {
        return spanning(vec![Value::Tick(is_ticked)], 1);
    }
    if let Some((dates, count)) = date::whole_or_partial(rest, notation) {
        // A caller's "14.03." may be an amount at the end of a sentence.
        let amounts =
            (notation.is_claim && count == 1).then(|| amount::written_at(&atoms[..=at], at, at, notation).meanings);
        return spanning(amounts.into_iter().flatten().chain(dates.into_iter().map(Value::Date)).collect(), count);
    }
    if !atom.is_number || atom.is_raised {
        return None;
    }
    if let Some((seconds, count)) = time::time(rest) {
        return spanning(vec![Value::Time(seconds)], count);
    }
    let amounts = amount::written_at(atoms, free_from, at, notation);
    let is_plainly_an_amount = |amount: &Amount| {
        amount.size.scale() > 0 || amount.unit.is_some() || amount.power.is_some() || amount.is_marked
    };
    if amounts.amount().is_some_and(is_plainly_an_amount) || atom.text.contains('e') && !amounts.meanings.is_empty() {
        return Some(amounts);
    }
    let word = identifier_around(atoms, free_from, at);
    if word.len() == 1 && !amounts.meanings.is_empty() {
        return Some(amounts);
    }
    let spelt = atoms[word.clone()].iter().flat_map(|atom| atom.text.chars()).filter(|c| c.is_alphanumeric());
    let has_one_number = atoms[word.clone()].iter().filter(|atom| atom.is_number).count() == 1;
    let mut meanings = vec![Value::Identifier(spelt.collect())];
    meanings.extend(amounts.meanings.into_iter().filter(|_| has_one_number));
    Some(Written { meanings, atoms: word })
}

/// The atoms of the number's own word, without a label that ran into it, as in "No:A12".
fn identifier_around(atoms: &[Atom], free_from: usize, at: usize) -> Range<usize> {
    let is_attached = |atom: &&Atom| atom.is_attached && !atom.is_raised;
    let before = atoms[free_from..=at][1..].iter().rev().take_while(is_attached).count();
    at - before..at + 1 + atoms[at + 1..].iter().take_while(is_attached).count()
}
