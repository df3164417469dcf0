//! What a document means by "CR", by "S" and "H", by a dash before an amount, and by "▲".

use super::numbers;
use crate::value::atoms::Atom;
use crate::value::{Side, Sign};
use crate::wording::{Term, Wording};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signs {
    /// What "CR" stands for. Nothing outside accounts, where it may be India's crore.
    credit: Option<Sign>,
    /// Whether a single letter after an amount is its sign, and not a till's tax code.
    has_letters: bool,
    /// Whether a dash stands between most labels and their amounts.
    dash_is_punctuation: bool,
    triangle_is_minus: bool,
}

impl Default for Signs {
    fn default() -> Self {
        Self { credit: Some(Sign::Plus), has_letters: false, dash_is_punctuation: false, triangle_is_minus: false }
    }
}

fn is_money(number: &Atom) -> bool {
    number.is_number && !number.is_raised && (number.unit.is_some() || number.text.contains(['.', ',', '\'']))
}

/// The countries that mark amounts with single letters have a decimal comma.
fn side_of(mark: &Atom, number: &Atom) -> Option<Side> {
    let has_a_comma = number.text.rsplit_once(',').is_some_and(|(_, cents)| cents.len() == 2);
    Side::marked_by(&mark.text)
        .filter(|_| mark.row == number.row && is_money(number) && (is_english(mark) || has_a_comma))
}

fn is_english(mark: &Atom) -> bool {
    matches!(mark.text.as_str(), "dr" | "cr")
}

impl Signs {
    pub fn of(atoms: &[Atom]) -> Self {
        let amounts = numbers(atoms).filter(|number| is_money(number));
        let dashed = amounts.clone().filter(|number| number.open_mark == Some('-')).count();
        let is_japanese =
            || atoms.iter().any(|atom| atom.text.starts_with(|own| matches!(own, '\u{3040}'..='\u{30ff}' | '円')));
        Self {
            dash_is_punctuation: dashed > 1 && dashed * 4 > amounts.count() * 3,
            triangle_is_minus: atoms.iter().any(|atom| atom.open_mark == Some('▲')) && is_japanese(),
            ..Self::by_marks(atoms)
        }
    }

    /// A credit is a plus in an account that one has, and a minus on a bill or a card, where the figures are what one owes.
    fn by_marks(atoms: &[Atom]) -> Self {
        let beside = |two: &[Atom]| side_of(&two[1], &two[0]).map(|side| (side, is_english(&two[1]), two[1].row));
        let before = |two: &[Atom]| {
            side_of(&two[0], &two[1]).filter(|_| is_english(&two[0])).map(|side| (side, true, two[0].row))
        };
        let mut marks: Vec<_> = atoms.windows(2).filter_map(|two| beside(two).or_else(|| before(two))).collect();
        if marks.is_empty() {
            return Self::default();
        }
        let words: Vec<&Atom> =
            atoms.iter().filter(|atom| !atom.is_number && Side::marked_by(&atom.text).is_none()).collect();
        let wording = Wording::exactly_of(&words);
        let has_letters = wording.has(Term::Balance) && marks.iter().any(|(_, is_english, _)| !is_english);
        marks.retain(|(_, is_english, _)| *is_english || has_letters);
        let has_debits = marks.iter().any(|(side, ..)| *side == Side::Debit);
        marks.dedup_by_key(|(.., row)| *row);
        let rows_with_money = atoms.chunk_by(|a, b| a.row == b.row).filter(|row| row.iter().any(is_money)).count();
        let credit = match () {
            () if has_debits || has_letters => Some(Sign::Plus),
            () if wording.has(Term::Due) => Some(Sign::Minus),
            () if !wording.has_any(&[Term::Balance, Term::Debit, Term::Credit, Term::Paid]) => None,
            () if wording.has(Term::Debit) || marks.len() * 2 > rows_with_money => Some(Sign::Plus),
            () => Some(Sign::Minus),
        };
        Self { credit, has_letters, ..Self::default() }
    }

    /// A caller's dash stays open, so that it fits the page's.
    pub fn of_claims(self) -> Self {
        Self { dash_is_punctuation: false, ..self }
    }

    pub fn marked_by(&self, mark: &Atom, number: &Atom) -> Option<Sign> {
        let is_after_it = mark.words.start >= number.words.start;
        match side_of(mark, number).filter(|_| is_english(mark) || (self.has_letters && is_after_it))? {
            Side::Debit => Some(Sign::Minus),
            Side::Credit => self.credit,
        }
    }

    pub fn of_number(&self, number: &Atom) -> Sign {
        match number.open_mark {
            Some('-') if self.dash_is_punctuation => Sign::Plus,
            Some('▲') if self.triangle_is_minus => Sign::Minus,
            _ => number.sign,
        }
    }
}
