//! The amounts whose label names a role.

use g6_page::entries::{Entries, EntryId, NameId};
use g6_page::wording::{Term, Wording};
use rust_decimal::Decimal;

use super::labels::role_of_amount;
use super::role::Role;

/// A label with more words that mean nothing to us is a sentence or an item's name.
const MOST_UNKNOWN_WORDS: usize = 3;

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub entry: EntryId,
    pub role: Role,
    pub amount: Decimal,
    pub label: &'a Wording,
    pub is_beside: bool,
}

impl Candidate<'_> {
    pub fn is_plain(&self) -> bool {
        self.label.unknown == 0
    }

    pub fn is_a_total(&self) -> bool {
        matches!(self.role, Role::Total | Role::AmountDue)
    }
}

/// The figures that are sums of money. In a document with cents, a bare whole number is a count or a misread amount.
pub fn money(entries: &Entries, figures: impl Iterator<Item = EntryId> + Clone) -> Vec<EntryId> {
    let amount = |figure: EntryId| entries[figure].plain_amount().filter(|_| !entries[figure].is_axis);
    let has_cents = figures.clone().filter_map(amount).any(|amount| amount.has_cents());
    let is_money = |&figure: &EntryId| {
        amount(figure)
            .is_some_and(|own| own.has_cents() || !has_cents || (own.unit.is_some() && entries.is_exact(figure)))
    };
    figures.filter(is_money).collect()
}

pub fn among<'a>(entries: &'a Entries, money: &[EntryId]) -> Vec<Candidate<'a>> {
    let candidate = |(at, &entry): (usize, &EntryId)| candidate(entries, entry, money.get(at + 1).copied());
    money.iter().enumerate().filter_map(candidate).collect()
}

/// `next` is the amount after it. Of several with one label, as in "VAT 19% of 100.00  19.00", the last is meant.
fn candidate<'a>(entries: &'a Entries, entry: EntryId, next: Option<EntryId>) -> Option<Candidate<'a>> {
    let own = &entries[entry];
    let shares_its_label = |other: EntryId| own.label.is_some() && entries[other].label == own.label;
    let labelled = |name: Option<NameId>, is_beside: bool| {
        let label = &entries[name?].wording;
        let role = role_of_amount(label).filter(|_| label.unknown <= MOST_UNKNOWN_WORDS)?;
        Some(Candidate { entry, role, amount: own.amount()?.signed(), label, is_beside })
    };
    let beside = labelled(own.label, true);
    // In a tax summary's total row, each column says what its figure is the total of.
    let is_one_of_several =
        next.is_some_and(shares_its_label) || entries.figure_before(entry).is_some_and(shares_its_label);
    let of_its_column = entries.heading(entry).and_then(role_of_amount);
    if let Some((total, role @ (Role::Tax | Role::Subtotal))) = beside.zip(of_its_column)
        && matches!(total.role, Role::Total | Role::Tax)
        && is_one_of_several
    {
        return Some(Candidate { role, is_beside: total.role == role, ..total });
    }
    // A hotel's total has what was charged and, with a minus, what was paid.
    let mirrors = |other: &EntryId| {
        shares_its_label(*other)
            && entries[*other]
                .amount()
                .zip(own.amount())
                .is_some_and(|(one, other)| one.signed() == -other.signed() && !one.size.is_zero())
    };
    if next.iter().chain(&entries.figure_before(entry)).any(mirrors) {
        return beside.filter(|total| total.amount > Decimal::ZERO);
    }
    let is_under_a_tax_heading = |other: EntryId| entries.heading(other).and_then(role_of_amount) == Some(Role::Tax);
    let has_a_tax_column =
        || entries[own.row].figures.iter().any(|&other| is_under_a_tax_heading(other) && !entries[other].is_percent());
    if beside.is_some_and(|tax| tax.role == Role::Tax) && is_one_of_several {
        let is_the_tax = match (has_a_tax_column(), gross_of_a_breakdown(entries, entry)) {
            (true, _) => false,
            (false, Some(gross)) => Some(gross) == next,
            (false, None) => !next.is_some_and(shares_its_label),
        };
        return beside.filter(|_| is_the_tax);
    }
    // Under "Total", an amount with words of its own before it is an item's. A sentence there is the small print.
    let has_a_name = own.label.is_some_and(|label| {
        !entries[label].text.ends_with('.') || entries[label].wording.unknown < MOST_UNKNOWN_WORDS
    });
    let above = labelled(own.caption.or_else(|| heading_of_a_lone_amount(entries, entry)), false)
        .filter(|above| above.is_plain() && (!has_a_name || above.role == Role::Tax));
    beside.filter(|_| !next.is_some_and(shares_its_label)).or(above)
}

/// The last of a row's three amounts, where the net and the tax before it add up to it.
fn gross_of_a_breakdown(entries: &Entries, entry: EntryId) -> Option<EntryId> {
    let with_cents =
        |&figure: &EntryId| Some((figure, entries[figure].plain_amount().filter(|own| own.has_cents())?.size));
    let amounts: Vec<(EntryId, Decimal)> = entries[entries[entry].row].figures.iter().filter_map(with_cents).collect();
    let [(_, net), (_, tax), (last, gross)] = amounts[..] else { return None };
    (net + tax == gross && tax < net).then_some(last)
}

/// A heading is the label of an amount that is the only one under it.
fn heading_of_a_lone_amount(entries: &Entries, entry: EntryId) -> Option<NameId> {
    /// A table with more rows lists items.
    const MOST_ROWS: usize = 3;
    let cell = entries[entry].cell?;
    let rows = Some(&entries[cell.grid].rows).filter(|rows| rows.len() <= MOST_ROWS)?;
    let mut figures = rows.iter().flat_map(|&row| entries.figures_at(row, cell.column));
    let has_a_role = |other: EntryId| entries.label(other).and_then(role_of_amount).is_some();
    let is_alone = figures.all(|other| {
        other == entry || has_a_role(other) || entries[other].amount().is_some_and(|own| own.size.is_zero())
    });
    entries[entry].column.filter(|_| is_alone)
}

/// A credit note is a bill with every sign turned round.
pub fn sign_of_the_bill(candidates: &[Candidate]) -> Decimal {
    let mut totals = candidates.iter().filter(|candidate| candidate.role == Role::Total).peekable();
    let is_credit = totals.peek().is_some() && totals.all(|total| total.amount < Decimal::ZERO);
    if is_credit { Decimal::NEGATIVE_ONE } else { Decimal::ONE }
}

/// "Total incl. VAT" is a total, and "Total includes VAT" or "VAT total" a tax. Their sizes tell them apart.
pub fn settle_tax_or_total(candidates: &mut [Candidate]) {
    let sums = candidates.iter().filter(|candidate| candidate.is_a_total() || candidate.role == Role::Subtotal);
    let Some(largest) = sums.map(|candidate| candidate.amount.abs()).max() else { return };
    for candidate in candidates.iter_mut().filter(|candidate| candidate.label.has(Term::Tax)) {
        // No tax is half of what it is paid on.
        let is_small = candidate.amount.abs() * Decimal::TWO < largest;
        candidate.role = match candidate.role {
            Role::Total if is_small => Role::Tax,
            Role::Tax if !is_small && candidate.label.has(Term::Including) => Role::Total,
            Role::Tax if !is_small => Role::Service,
            role => role,
        };
    }
}

/// A label above counts only where there is none beside. A zero says nothing beside another amount.
pub fn best(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    for is_better in [|candidate: &Candidate| candidate.is_beside, |candidate: &Candidate| !candidate.amount.is_zero()]
    {
        if candidates.iter().any(is_better) {
            candidates.retain(is_better);
        }
    }
    candidates
}

pub fn entries_of<'a>(candidates: impl IntoIterator<Item = &'a Candidate<'a>>) -> Vec<EntryId> {
    candidates.into_iter().map(|candidate| candidate.entry).collect()
}
