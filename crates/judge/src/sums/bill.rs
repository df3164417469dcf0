//! The sums of a receipt or an invoice: its items, its total and its change.

use g6_page::entries::{Entries, EntryId};
use g6_page::wording::Term as Word;
use rust_decimal::Decimal;

use super::books::Books;
use super::equation::Way::{Added, AsSigned, Negated, Not, Subtracted};
use super::equation::{CENT, Equation, Figure, Term};
use super::sum::Rule;
use crate::documents::Document;
use crate::roles::{Role, money, role_of_amount};

/// More amounts than this between a subtotal and its total are a table of their own.
const MOST_EXTRAS: usize = 7;
/// In font sizes: how far the right edges of a bill's amounts differ. A tax code may follow some of them.
const ALIGNED: f32 = 2.5;
const EXTRAS: [Role; 6] = [Role::Discount, Role::Shipping, Role::Tax, Role::Tip, Role::Service, Role::Rounding];

struct Bill<'a, 'b> {
    books: &'b Books<'a>,
    document: &'b Document,
    /// The rightmost sum of money in each row.
    amounts: Vec<EntryId>,
}

pub fn equations<'a>(books: &Books<'a>, document: &Document) -> Vec<Equation<'a>> {
    let entries = books.entries;
    let money = money(entries, entries.figures_in(&document.words));
    let rightmost = |row: &[EntryId]| row.iter().copied().max_by_key(|&entry| entries.rect(entry).right);
    let amounts = money.chunk_by(|&a, &b| entries[a].row == entries[b].row).filter_map(rightmost).collect();
    let bill = Bill { books, document, amounts };
    [bill.items(), bill.total(), bill.change()].into_iter().flatten().collect()
}

/// A total that is printed again as the payment or the amount due was read twice alike.
pub fn repeated_total(entries: &Entries, document: &Document) -> Vec<EntryId> {
    let Some(total) = document.roles.sure(Role::Total) else { return Vec::new() };
    let size = |entry: EntryId| entries[entry].amount().map(|amount| amount.size);
    let same: Vec<EntryId> = document
        .roles
        .labelled(Role::Total)
        .chain(document.roles.labelled(Role::Paid))
        .filter(|&entry| size(entry) == size(total))
        .collect();
    if same.len() > 1 { same } else { Vec::new() }
}

/// Cash is rounded to the smallest coin, which in many countries is five cents.
fn rounding_of(total: &Figure) -> Decimal {
    let amount = total.stated.map(|stated| stated.amount).or(total.printed).unwrap_or(CENT);
    if (amount % (CENT * Decimal::from(5))).is_zero() { CENT * Decimal::from(4) } else { CENT }
}

impl<'a> Bill<'a, '_> {
    /// The page's, and the one that the reading gives the role if the page has none.
    fn figures(&self, role: Role) -> Vec<Figure<'a>> {
        let entries = self.document.roles.get(role).map_or(&[][..], |own| &own.entries);
        let mut figures: Vec<Figure> = entries.iter().map(|&entry| self.books.figure(entry)).collect();
        figures.sort_by_key(|figure| figure.stated.is_none());
        let is_unprinted = self.document.roles.get(role).is_none() && self.books.documents.0.len() == 1;
        let due_is_the_total = role == Role::Total && self.document.roles.get(Role::AmountDue).is_none();
        let has_the_role = |own: Role| own == role || (own == Role::AmountDue && due_is_the_total);
        let read = self.books.statements.roles.iter().filter(|(own, _)| is_unprinted && has_the_role(*own));
        figures.extend(read.take(1).map(|(_, stated)| Figure { printed: None, entry: None, stated: Some(stated) }));
        figures
    }

    fn role_of(&self, entry: EntryId) -> Option<Role> {
        self.books.entries.label(entry).and_then(role_of_amount)
    }

    fn is_exact(&self, figure: &Figure) -> bool {
        figure.entry.is_some_and(|entry| self.books.entries.is_exact(entry))
    }

    /// What stands between two amounts of a bill, and each tax or discount that stands elsewhere.
    fn extras(&self, after: Option<EntryId>, before: Option<EntryId>) -> Option<Vec<Term<'a>>> {
        let row = |entry: EntryId| self.books.entries[entry].row;
        let is_between = |entry: EntryId| {
            after.zip(before).is_some_and(|(after, before)| match row(after) == row(before) {
                true => after < entry && entry < before,
                false => row(after) < row(entry) && row(entry) < row(before),
            })
        };
        // Some invoices set their sums side by side.
        let in_one_row = after.zip(before).filter(|&(after, before)| row(after) == row(before));
        let money_of =
            |entry: EntryId| money(self.books.entries, self.books.entries[row(entry)].figures.iter().copied());
        let amounts = in_one_row.map_or(self.amounts.clone(), |(after, _)| money_of(after));
        let mut terms: Vec<Term> = Vec::new();
        for entry in amounts.into_iter().filter(|&entry| is_between(entry)) {
            let ways: &[_] = match self.role_of(entry) {
                Some(Role::Tax | Role::Service) => &[AsSigned, Not],
                Some(Role::Tip | Role::Shipping) => &[AsSigned],
                Some(Role::Discount) => &[Subtracted, Not],
                Some(Role::Subtotal | Role::Total | Role::AmountDue) => continue,
                Some(Role::Rounding) => &[AsSigned, Negated, Not],
                _ => &[AsSigned, Subtracted, Not],
            };
            terms.push(Term::new(self.books.figure(entry), ways));
        }
        for role in EXTRAS {
            let is_listed = self.document.roles.labelled(role).any(is_between);
            let parts = self
                .document
                .roles
                .get(role)
                .filter(|own| own.entries.is_empty() && role != Role::Tip)
                .map_or(&[][..], |own| &own.tolerated);
            let elsewhere =
                self.figures(role).into_iter().take(1).chain(parts.iter().map(|&entry| self.books.figure(entry)));
            let ways: &[_] = if role == Role::Discount { &[Subtracted, Not] } else { &[AsSigned, Not] };
            terms.extend(elsewhere.filter(|_| !is_listed).map(|figure| Term::new(figure, ways)));
        }
        terms.retain(|term| {
            term.figure.printed.is_some() || term.figure.stated.is_some_and(|stated| !stated.amount.is_zero())
        });
        (terms.len() <= MOST_EXTRAS).then_some(terms)
    }

    /// Of several ways to read a bill, the first that holds, or else the first.
    fn likeliest(equations: impl Iterator<Item = Equation<'a>>) -> Option<Equation<'a>> {
        equations.min_by_key(|equation| !equation.holds_as_printed())
    }

    fn total(&self) -> Option<Equation<'a>> {
        let totals = self.figures(Role::Total);
        let pairs = totals
            .iter()
            .flat_map(|&total| self.figures(Role::Subtotal).into_iter().map(move |subtotal| (subtotal, total)));
        Self::likeliest(pairs.filter_map(|(subtotal, result)| {
            let mut terms = vec![Term::new(subtotal, &[AsSigned])];
            terms.extend(self.extras(subtotal.entry, result.entry)?);
            // On a photo, a part of the total may simply not have been read.
            let is_all_read = self.is_exact(&result) || self.is_wholly_read(subtotal.entry, result.entry);
            // Under a total that comes first, nothing shows which amounts are its parts.
            let may_blame_the_page = is_all_read && subtotal.entry < result.entry;
            Some(Equation { rule: Rule::Total, terms, result, tolerance: rounding_of(&result), may_blame_the_page })
        }))
    }

    /// Whether each row from one amount to another has its sum of money, with a label that we know.
    fn is_wholly_read(&self, first: Option<EntryId>, last: Option<EntryId>) -> bool {
        let Some((first, last)) = first.zip(last) else { return false };
        let between: Vec<&EntryId> = self.amounts.iter().filter(|entry| (first..=last).contains(*entry)).collect();
        between.len() > 2
            && between.len() == self.books.entries[last].row.below(self.books.entries[first].row) + 1
            && between.into_iter().all(|&entry| self.role_of(entry).is_some())
    }

    fn change(&self) -> Option<Equation<'a>> {
        let result = *self.figures(Role::Change).first()?;
        let totals: Vec<Figure> = self.figures(Role::Total);
        let payments = self.figures(Role::Paid);
        let equation = |paid: &[Figure<'a>], total: Figure<'a>| {
            let terms =
                paid.iter().map(|&paid| Term::new(paid, &[Added])).chain([Term::new(total, &[Subtracted])]).collect();
            Equation {
                rule: Rule::Change,
                terms,
                result,
                tolerance: rounding_of(&result),
                may_blame_the_page: payments.len() == 1 && self.is_exact(&result),
            }
        };
        let ways_to_pay = payments.chunks(1).chain((payments.len() > 1).then_some(&payments[..]));
        Self::likeliest(
            ways_to_pay
                .flat_map(|paid| totals.iter().map(move |&total| (paid, total)))
                .map(|(paid, total)| equation(paid, total)),
        )
    }

    fn items(&self) -> Option<Equation<'a>> {
        let entries = self.books.entries;
        let by_place = |role: Role| {
            self.figures(role).into_iter().filter(|figure| figure.entry.is_some()).min_by_key(|figure| figure.entry)
        };
        let subtotal = by_place(Role::Subtotal)
            .filter(|_| self.document.roles.sure(Role::Subtotal).is_some() || self.figures(Role::Subtotal).len() > 1);
        let result = subtotal.or_else(|| by_place(Role::Total))?;
        // Figures to one decimal are a report's, each rounded, and its table has a rule of its own.
        let end = result.entry.filter(|_| result.printed.is_some_and(|total| total.scale() != 1))?;
        let right = |entry: EntryId| entries.rect(entry).right as f32;
        let is_in_line = |entry: EntryId| {
            (right(entry) - right(end)).abs() < ALIGNED * entries.text.words[entries[end].words.start].word.size
        };
        let is_an_extra = |entry: EntryId| {
            subtotal.is_none()
                && EXTRAS.iter().any(|&role| self.document.roles.labelled(role).any(|other| other == entry))
        };
        let is_a_count = |entry: EntryId| {
            entries.label(entry).is_some_and(|name| {
                name.unknown == 0 && name.has_any(&[Word::Total, Word::Subtotal, Word::Savings, Word::Due])
            })
        };
        let items: Vec<EntryId> = self
            .amounts
            .iter()
            .copied()
            .filter(|&entry| entry < end && is_in_line(entry) && !is_an_extra(entry) && !is_a_count(entry))
            .collect();
        let in_one_table =
            items.iter().all(|&entry| entries[entry].cell.is_some() && entries[entry].cell == entries[items[0]].cell);
        // A column of prices may be of one piece each.
        let are_prices = items.iter().any(|&entry| {
            entries.heading(entry).is_some_and(|heading| heading.has(Word::Price) && !heading.has(Word::Total))
                && entries[entries[entry].row].figures.len() > 1
        });

        let equation = |items: &[EntryId]| {
            let ways = |entry: EntryId| -> &'static [_] {
                if self.role_of(entry) == Some(Role::Discount) { &[Subtracted, Not, AsSigned] } else { &[AsSigned] }
            };
            let mut terms: Vec<Term> =
                items.iter().map(|&entry| Term::row(self.books.figure(entry), ways(entry))).collect();
            // A reading that says it is complete and has no items at all is one of the totals alone.
            if terms.iter().all(|term| term.figure.stated.is_none()) && !self.books.statements.stated.is_empty() {
                return None;
            }
            if subtotal.is_none() {
                terms.extend(self.extras(None, None)?);
            }
            let tolerance = if subtotal.is_some() { CENT } else { rounding_of(&result) };
            Some(Equation {
                rule: Rule::Items,
                terms,
                result,
                tolerance,
                may_blame_the_page: self.is_exact(&result)
                    && !are_prices
                    && (in_one_table || items.len() > 1 && self.is_one_block(items[0], end)),
            })
        };
        /// A letterhead may hold an amount or two before the first item.
        const MOST_BEFORE_THE_ITEMS: usize = 3;
        Self::likeliest((0..items.len().min(MOST_BEFORE_THE_ITEMS + 1)).filter_map(|first| equation(&items[first..])))
    }

    fn is_one_block(&self, first: EntryId, last: EntryId) -> bool {
        let block = |entry: EntryId| self.books.entries.text.words[self.books.entries[entry].words.start].block;
        block(first) == block(last)
    }
}
