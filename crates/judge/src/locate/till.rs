//! What the figures of an item are where no heading says so. Their order does, and their product.

use g6_page::entries::{Entries, EntryId};
use rust_decimal::Decimal;

use super::items::{Item, is_a_price};

/// A larger whole number is a price or an article's code.
const LARGEST_COUNT: u32 = 999;
/// In digits. A longer whole number is a bar code.
const LONGEST_PRICE: usize = 7;

#[derive(Default)]
pub struct Till {
    pub quantity: Option<EntryId>,
    pub unit_price: Option<EntryId>,
    pub amount: Option<EntryId>,
    /// Whether nothing else in the item could be its amount.
    pub is_sure: bool,
}

impl Till {
    pub fn of(item: Item, entries: &Entries) -> Self {
        let figures: Vec<EntryId> = item
            .figures(entries)
            .filter(|&figure| entries[figure].amount().is_some_and(|own| !own.is_percent()))
            .collect();
        let size = |figure: EntryId| entries[figure].amount().map_or(Decimal::ZERO, |amount| amount.size);
        let ends_its_row = |figure: EntryId| {
            entries[entries[figure].row].figures.last() == Some(&figure) && !entries[figure].is_among_words
        };
        let is_money = |&figure: &EntryId| {
            let is_whole_money = entries[figure].plain_amount().is_some()
                && !entries.is_year(figure)
                && ends_its_row(figure)
                && !begins_a_row(figure, entries);
            is_a_price(entries, figure)
                || (is_whole_money
                    && size(figure).to_string().len() <= LONGEST_PRICE
                    && !entries.text.words[entries[figure].words.start].follows)
        };
        let Some(amount) = figures.iter().copied().rfind(is_money) else { return Self::default() };
        let others: Vec<EntryId> = figures.into_iter().filter(|&figure| figure != amount).collect();
        let is_a_count = |&figure: &EntryId| {
            !is_a_price(entries, figure) && size(figure) <= Decimal::from(LARGEST_COUNT) && is_set_off(figure, entries)
        };
        let makes_the_amount = |one: EntryId, other: EntryId| {
            let cent = Decimal::new(1, size(amount).scale());
            size(one)
                .checked_mul(size(other))
                .is_some_and(|product| !product.is_zero() && (product - size(amount)).abs() < cent)
        };
        /// A longer row is no till's.
        const MOST_FIGURES: usize = 8;
        let few = &others[others.len().saturating_sub(MOST_FIGURES)..];
        let mut pairs =
            few.iter().enumerate().flat_map(|(at, &one)| few[at + 1..].iter().map(move |&other| (one, other)));
        if let Some((one, other)) = pairs.find(|&(one, other)| makes_the_amount(one, other)) {
            let is_turned = is_a_price(entries, one) && (!is_a_price(entries, other) || size(other) == Decimal::ONE);
            let (quantity, unit_price) = if is_turned { (other, one) } else { (one, other) };
            return Self {
                quantity: Some(quantity),
                unit_price: Some(unit_price),
                amount: Some(amount),
                is_sure: true,
            };
        }
        let mut counts = others.iter().copied().filter(is_a_count);
        let quantity = counts.next().filter(|_| counts.next().is_none());
        let is_sure = !others.iter().any(|&figure| is_a_price(entries, figure) && size(figure) != size(amount));
        let is_one = is_sure && quantity.is_none_or(|quantity| size(quantity) == Decimal::ONE);
        Self { quantity, unit_price: is_one.then_some(amount), amount: Some(amount), is_sure }
    }
}

fn begins_a_row(figure: EntryId, entries: &Entries) -> bool {
    entries[entries[figure].row].atoms.start == entries[figure].atoms().start
}

/// A count begins its row, has an "x", or stands apart. The 6 of "Eggs 6 pack" is none.
fn is_set_off(figure: EntryId, entries: &Entries) -> bool {
    let (atoms, text) = (entries[figure].atoms(), &entries.text);
    let has_an_x =
        (atoms.start.saturating_sub(1)..=atoms.end).any(|at| text.atoms.get(at).is_some_and(|atom| atom.text == "x"));
    let stands_apart = !text.words[entries[figure].words.start].follows && !entries[figure].is_among_words;
    has_an_x || (entries[figure].plain_amount().is_some() && (begins_a_row(figure, entries) || stands_apart))
}
