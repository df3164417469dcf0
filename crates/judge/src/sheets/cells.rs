//! What a cell would be by itself, before its column has a say.

use g6_page::entries::{EntryId, GridRow};
use g6_page::value::{Amount, Notation, Sign, Unit, Value, Written};
use g6_page::{Cell, pattern};

use crate::page::Page;

pub struct Parsed {
    pub printed: String,
    /// If it holds one value, and nothing that a number or a date would lose.
    pub written: Option<Written>,
    pub footnote: Option<String>,
    /// The first of the page's figures in it.
    pub figure: Option<EntryId>,
}

impl Parsed {
    pub fn of(page: &Page, row: &GridRow, cell: &Cell) -> Self {
        let (entries, printed) = (&page.entries, cell.text.to_string());
        let words = || cell.words.iter().map(|word| row.first_word + word);
        let figure = words().find_map(|word| entries.figures_in(&(word..word + 1)).next());
        let Some(own) = figure.and_then(|figure| entries[figure].written()) else {
            return Self { printed, written: None, footnote: None, figure };
        };
        let notation = entries.text.notation_at(own.atoms.start);
        let (whole, footnote) = match whole(&printed, notation) {
            None if let Some((before, mark)) = footnoted(&printed) => (whole(before, notation), Some(mark.into())),
            whole => (whole, None),
        };
        Self { written: whole.map(|whole| completed(whole, own)), printed, footnote, figure }
    }

    pub fn has_a_digit(&self) -> bool {
        self.printed.contains(char::is_numeric)
    }
}

/// Nothing for "< 5", "§ 3.10" or "1.2 million", which say more than their numbers.
fn whole(text: &str, notation: Notation) -> Option<Written> {
    let is_of_a_value = |own: char| {
        own.is_alphanumeric()
            || own.is_whitespace()
            || (!own.is_ascii() && !"§¶°±≤≥≈‰†‡▲▼↑↓→←".contains(own))
            || ".,'()+-/^▲▼".contains(own)
            || Unit::of_sign(own).is_some()
    };
    let may_have_a_minus = pattern!(r"[()]|(?:^|[^.,eE^])[-−–]").is_match(text);
    let is_plain = |written: &Written| {
        let loses_a_sign = |amount: &Amount| amount.sign == Sign::Plus && !amount.is_marked && may_have_a_minus;
        written.amount().is_none_or(|amount| amount.power.is_none() && !amount.is_rough && !loses_a_sign(amount))
    };
    Written::of(text, notation).filter(|written| text.chars().all(is_of_a_value) && is_plain(written))
}

/// A text and the footnote's mark at its end.
fn footnoted(text: &str) -> Option<(&str, &str)> {
    let mark = pattern!(r"(?:[(⁽]?[⁰¹²³⁴-⁹]+[)⁾]?,?|[*†‡])+$").find(text)?;
    Some((&text[..mark.start()], mark.as_str()))
}

/// The whole cell has the digits and the sign, even if it wraps. The page's own figure knows its year, what its heading
/// makes of it, and a sign that stands elsewhere.
fn completed(mut whole: Written, own: &Written) -> Written {
    if own.is_date() && (whole.atoms.len() <= own.atoms.len() || !whole.is_date()) {
        return own.clone();
    }
    let elsewhere = own.amount().filter(|amount| amount.is_marked).map(|amount| amount.sign);
    for value in &mut whole.meanings {
        match (value, elsewhere) {
            (Value::Amount(amount), Some(sign)) if amount.sign == Sign::Plus || sign == Sign::Unsure => {
                amount.sign = sign
            }
            _ => {}
        }
    }
    whole
}
