//! Spans that mean the same get the same key: "12 480,90" and "12480.9", or "31 Dec 2017" and "2017-12-31".

use std::hash::{DefaultHasher, Hash, Hasher};

use rust_decimal::Decimal;

use super::atoms::Atom;
use super::{Notation, amount, date, time};

/// Readers split a word into at most this many; a number, such as an IBAN, may be printed in more groups.
const LONGEST_SPLIT: usize = 4;
const MOST_GROUPS: usize = 9;
/// "1 2" is not "12", but "0123 4567" is "01234567".
const FEWEST_DIGITS_TO_JOIN: usize = 5;

#[derive(Hash)]
enum Canonical {
    /// Character for character, apart from spaces and from the punctuation within a long number.
    Identifier(String),
    /// Three or more groups of digits, whatever stands between them: a version, or a list of house numbers.
    Groups(String),
    /// Without its sign.
    Amount(Decimal),
    Date(date::Date),
    /// Seconds since midnight.
    Time(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub hash: u64,
    /// How many atoms the span has.
    pub atoms: usize,
    pub is_date: bool,
}

impl Canonical {
    fn key(self, atoms: usize) -> Key {
        let (mut hasher, is_date) = (DefaultHasher::new(), matches!(self, Self::Date(_)));
        self.hash(&mut hasher);
        Key { hash: hasher.finish(), atoms, is_date }
    }
}

pub fn key_of_amount(size: Decimal) -> Key {
    Canonical::Amount(size).key(1)
}

/// The keys of the spans at the start of `atoms`.
pub fn keys(atoms: &[Atom], notation: Notation) -> Vec<Key> {
    let mut keys = identifiers(atoms);
    if atoms[0].is_number {
        let amounts = amount::spans(atoms, notation.decimal_mark);
        keys.extend(amounts.into_iter().map(|(amount, count)| Canonical::Amount(amount).key(count)));
        keys.extend(groups(atoms));
        keys.extend(time::time(atoms).map(|(seconds, count)| Canonical::Time(seconds).key(count)));
    }
    let (dates, count) = date::dates(atoms, notation);
    let is_open_date = dates.len() > 1;
    if !(is_open_date && notation.is_claim) {
        keys.extend(dates.into_iter().map(|date| Canonical::Date(date).key(count)));
    }
    keys
}

fn identifiers(atoms: &[Atom]) -> Vec<Key> {
    let (mut keys, mut spelt, mut joins_numbers) = (Vec::new(), String::new(), false);
    let has_point = |atom: &Atom| atom.text.contains(['.', ',']);
    for (at, atom) in atoms.iter().enumerate().take(MOST_GROUPS) {
        let follows_a_number = at > 0 && atom.is_number && atoms[at - 1].is_number && !atom.is_raised;
        let is_too_long = at >= LONGEST_SPLIT && !atoms[..=at].iter().all(|atom| atom.is_number);
        // A word and a number are always cut apart, on both sides, so a span of both is never needed.
        if is_too_long
            || atom.is_number != atoms[0].is_number
            || (follows_a_number && (has_point(atom) || has_point(&atoms[at - 1])))
        {
            break;
        }
        joins_numbers |= follows_a_number;
        spelt.extend(atom.text.chars().map(|character| if character == ',' { '.' } else { character }));
        if spelt.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_DIGITS_TO_JOIN {
            keys.push(Canonical::Identifier(spelt.replace(['-', '/', ':', '\''], "")).key(at + 1));
        } else if !joins_numbers {
            keys.push(Canonical::Identifier(spelt.clone()).key(at + 1));
        }
    }
    keys
}

fn groups(atoms: &[Atom]) -> Vec<Key> {
    let (mut keys, mut groups) = (Vec::new(), Vec::new());
    for (at, atom) in atoms.iter().take(LONGEST_SPLIT).take_while(|atom| atom.is_number).enumerate() {
        groups.extend(atom.text.split(|character: char| !character.is_ascii_digit()));
        if groups.len() >= 3 || (groups.len() == 2 && !atoms[..=at].iter().any(|atom| atom.text.contains(['.', ',']))) {
            keys.push(Canonical::Groups(groups.join(" ")).key(at + 1));
        }
    }
    keys
}

/// A number that is really two: a date that runs into its time, a range, or amounts with only a comma between them.
pub fn unglued(number: &str) -> Vec<&str> {
    if let Some(at) = date::start_of_glued_time(number) {
        return vec![number[..at].trim_end_matches(['-', '/', ':']), &number[at..]];
    }
    if let Some((from, to)) = number.split_once('-').filter(|(from, to)| is_grouped(from) && is_grouped(to)) {
        return vec![from, to];
    }
    let is_a_list =
        number.contains(',') && number.contains(['.', '-', '/', ':']) && amount::readings(number, None).is_empty();
    if is_a_list { number.split(',').collect() } else { vec![number] }
}

/// Whether it is an amount with a separator, and so no part of a date or a code.
fn is_grouped(number: &str) -> bool {
    number.contains(['.', ',']) && !amount::readings(number, None).is_empty()
}
