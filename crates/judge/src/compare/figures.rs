//! A claim against an entry, or against the atoms that a copy faces.

use std::ops::Range;

use g6_page::entries::{EntryId, Printed};
use g6_page::value::atoms::Atom;
use g6_page::value::{Amount, Doubt, Likeness, Sign, Unit, Value, Written};
use g6_page::words;
use rust_decimal::Decimal;

use super::place::{Place, SignRule};
use super::spelt::end_of_match;
use super::texts;
use crate::claims::Claimed;
use crate::page::Page;

pub fn likeness(claimed: &Claimed, page: &Page, place: Place) -> Likeness {
    match &page.entries[place.entry].printed {
        Printed::Text(lines) => texts::likeness(claimed, &page.entries, lines, place.portion),
        Printed::Figure(written) if begins_with(claimed, page, written) => Likeness::Same,
        Printed::Figure(written) => of_figure(claimed, page, place, written),
    }
}

/// Whether a longer claim, such as a date with its time or a number in groups, is printed from this figure on.
fn begins_with(claimed: &Claimed, page: &Page, figure: &Written) -> bool {
    let is_longer = claimed.is_spelt() && claimed.amount().is_none() && !claimed.atoms.is_empty();
    is_longer
        && end_of_match(&claimed.atoms, page.text(), figure.atoms.start).is_some_and(|end| end >= figure.atoms.end)
}

fn of_figure(claimed: &Claimed, page: &Page, place: Place, written: &Written) -> Likeness {
    let Some(value) = &claimed.value else { return Likeness::Unrelated };
    let (Some(amount), Some(printed)) = (value.amount(), written.amount()) else { return value.compare(written) };
    // "46,912 billion" could be read as 46.912 billion, but not where the page spells its millions just so.
    let is_printed_so = |own: &Atom| page.text().atoms[written.atoms.clone()].iter().any(|atom| atom.text == own.text);
    let has_another_scale = amount.power.zip(printed.power).is_some_and(|(own, other)| own != other);
    if has_another_scale && claimed.atoms.iter().any(|own| own.is_number && is_printed_so(own)) {
        return Likeness::Different;
    }
    let entry = &page.entries[place.entry];
    let mut meanings = written.meanings.clone();
    for value in &mut meanings {
        let Value::Amount(printed) = value else { continue };
        printed.sign = match place.sign {
            SignRule::AsPrinted => printed.sign,
            SignRule::Either => Sign::Either,
            SignRule::Minus => Sign::Minus,
            SignRule::Plus => Sign::Plus,
        };
        printed.unit = printed.unit.or((amount.is_percent() && entry.may_be_percent).then_some(Unit::Percent));
    }
    // A share of 0.19 is a printed "19%".
    if printed.is_percent() && amount.unit.is_none() && amount.size < Decimal::ONE {
        meanings.push(Value::Amount(Amount {
            size: printed.size / Decimal::ONE_HUNDRED,
            unit: None,
            ..printed.clone()
        }));
    }
    let likeness = value.compare(&Written { meanings, atoms: 0..0 });
    let currency = page.documents.at(entry.words.start).and_then(|document| document.currency.as_ref());
    let is_implied = printed.unit.is_none_or(|own| currency.is_some_and(|currency| currency.unit.fits(own)));
    let is_another = |(own, of_the_page): (Unit, Unit)| own != Unit::Percent && !own.fits(of_the_page);
    match likeness {
        Likeness::Different if amount.is_percent() && !printed.is_percent() && !entry.may_be_percent => {
            Likeness::Unrelated
        }
        Likeness::Same if is_implied && amount.unit.zip(currency.map(|own| own.unit)).is_some_and(is_another) => {
            Likeness::Open
        }
        _ => likeness,
    }
}

/// For a copy, whose words may be cut otherwise than the page's figures are.
pub fn likeness_of_atoms(claimed: &Claimed, page: &Page, atoms: &Range<usize>) -> Likeness {
    let (text, printed) = (page.text(), &page.text().atoms);
    let has_a_negation = |atoms: &[Atom]| atoms.iter().any(Atom::is_negation);
    if printed[atoms.start].is_negation() && atoms.len() > 1 && !has_a_negation(&claimed.atoms) && !claimed.is_code() {
        return Likeness::Different;
    }
    let figure = atoms.clone().find(|&at| printed[at].is_number).and_then(|at| page.entries.figure_at(at));
    let by_value = figure.map_or(Likeness::Unrelated, |figure| likeness(claimed, page, Place::of(figure)));
    // Neither a unit nor an exponent is part of a number's spelling.
    let has_an_exponent =
        figure.is_some_and(|figure| printed[page.entries[figure].atoms()].iter().any(|atom| atom.is_raised));
    let says_more =
        has_an_exponent || claimed.amount().is_some_and(|amount| amount.power.is_some() || amount.unit.is_some());
    let is_spelt_alike = atoms.clone().any(|start| {
        end_of_match(essential(claimed), text, start)
            .is_some_and(|end| !printed[end.min(atoms.end)..atoms.end].iter().any(|atom| atom.is_number))
            && !printed[atoms.start..start].iter().any(|atom| atom.is_number)
    });
    let is_the_same_word = || words::spelling(&text.printed(text.words_of(atoms))) == words::spelling(&claimed.text);
    match by_value {
        Likeness::Same => by_value,
        Likeness::Different | Likeness::Open if says_more => by_value,
        _ if is_spelt_alike => Likeness::Same,
        Likeness::Open => by_value,
        // The years under a chart follow one another as a category and its value do in a text.
        _ if figure.is_some_and(|figure| page.entries.is_year(figure))
            && claimed.amount().is_some_and(|own| own.unit.is_some() || own.size.to_string().len() != "2026".len()) =>
        {
            Likeness::Open
        }
        _ if is_the_same_word() && by_value == Likeness::Unrelated => Likeness::Open,
        _ => Likeness::Different,
    }
}

/// The "RM" of "RM9.00" and the "th" of "4th" may be missing from the page. A code's letters may not.
fn essential(claimed: &Claimed) -> &[Atom] {
    let is_number = |atom: &Atom| atom.is_number;
    let numbers = claimed.atoms.iter().position(is_number).zip(claimed.atoms.iter().rposition(is_number));
    match numbers.filter(|_| claimed.amount().is_some() && !claimed.is_code()) {
        Some((first, last)) => &claimed.atoms[first..=last],
        None => &claimed.atoms,
    }
}

/// What is left open, if the claim is right only under one of two ways to read the print, or itself. A copy takes no side.
pub fn doubt(claimed: &Claimed, page: &Page, entry: EntryId) -> Option<Doubt> {
    let printed = page.entries[entry].written()?;
    let digits = |atoms: &[Atom]| atoms.iter().find(|atom| atom.is_number).map(|number| number.text.clone());
    let own = claimed.value.as_ref().and_then(Written::doubt);
    // A number of JSON has a decimal point, however it is spelt.
    let is_copied =
        digits(&claimed.atoms) == digits(&page.text().atoms[printed.atoms.clone()]) && (!claimed.is_a_number);
    let of_the_print = printed.doubt().filter(|&doubt| doubt != Doubt::Sign);
    of_the_print.or(own.filter(|&doubt| doubt == Doubt::DayAndMonth)).filter(|_| !is_copied)
}
