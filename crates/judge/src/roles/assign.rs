//! Gives one document's entries their roles.

use std::ops::Range;

use g6_page::entries::{Entries, EntryId};
use g6_page::wording::Term;
use rust_decimal::Decimal;

use super::bill::Bill;
use super::candidates::{self, Candidate, entries_of};
use super::holders::{Holders, Roles};
use super::role::Role;
use super::{balances, dates, exclusions, owed, parties, totals};

pub fn roles_in(entries: &Entries, words: &Range<usize>) -> Roles {
    let money = candidates::money(entries, entries.figures_in(words));
    let (candidates, sign) = believed_candidates(entries, &money);
    let mut roles = by_labels_alone(entries, &candidates);
    let by_arithmetic = by_arithmetic(&Bill { entries, money: &money, roles: &roles, sign }, &candidates);
    by_arithmetic.into_iter().for_each(|(role, holders)| roles.give(role, holders));
    dates::give(entries, words, &mut roles);
    parties::give(entries, words, &mut roles);
    roles
}

/// Every amount that is called an opening or a closing balance, in reading order.
pub fn balances_in(entries: &Entries) -> Vec<(EntryId, Role)> {
    let money = candidates::money(entries, entries.figures());
    let mut candidates = candidates::among(entries, &money);
    candidates.retain(balances::is_a_balance);
    // In a summary of several accounts, the columns have these names.
    if candidates.iter().any(|own| own.is_beside) {
        candidates.retain(|own| own.is_beside);
    }
    balances::settle(entries, &money, &mut candidates);
    candidates.sort_by_key(|own| own.entry);
    candidates.iter().map(|own| (own.entry, own.role)).collect()
}

/// With the bill's sign, by which their amounts have been multiplied.
pub fn believed_candidates<'a>(entries: &'a Entries, money: &[EntryId]) -> (Vec<Candidate<'a>>, Decimal) {
    let mut candidates = candidates::among(entries, money);
    let sign = candidates::sign_of_the_bill(&candidates);
    candidates.iter_mut().for_each(|candidate| candidate.amount *= sign);
    candidates::settle_tax_or_total(&mut candidates);
    exclusions::apply(entries, &mut candidates);
    balances::settle(entries, money, &mut candidates);
    (candidates, sign)
}

pub fn by_labels_alone(entries: &Entries, candidates: &[Candidate]) -> Roles {
    let of = |role: Role| candidates::best(candidates.iter().copied().filter(|own| own.role == role).collect());
    let first = |role: Role| candidates.iter().find(|own| own.role == role).map(|first| first.entry);
    let (mut roles, sums) = (Roles::default(), Sums { subtotal: first(Role::Subtotal), total: first(Role::Total) });
    for role in [Role::Tax, Role::Tip, Role::Service, Role::Discount, Role::Shipping, Role::Rounding] {
        roles.give(role, one_or_parts(entries, &of(role), sums));
    }
    for role in [Role::Subtotal, Role::Paid, Role::Change, Role::OpeningBalance, Role::ClosingBalance] {
        roles.give(role, any_of(&of(role)));
    }
    if let Some(service) = roles.get(Role::Service).cloned() {
        let mut tip = roles.get(Role::Tip).cloned().unwrap_or_default();
        tip.tolerated.extend(service.entries.into_iter().chain(service.tolerated));
        roles.give(Role::Tip, tip);
    }
    roles
}

fn by_arithmetic(bill: &Bill, candidates: &[Candidate]) -> Vec<(Role, Holders)> {
    let mut totals = candidates::best(candidates.iter().copied().filter(Candidate::is_a_total).collect());
    let before_tax = totals::take_subtotals(bill, &mut totals);
    let remainders = owed::take_remainders(bill, &mut totals, candidates);
    let total = totals::total(bill, &totals, &before_tax);
    if bill.has_slipped(&total) {
        let doubted = |role: Role| {
            let labelled =
                bill.roles.labelled(role).chain(total.entries.iter().copied().filter(|_| role == Role::Total));
            (role, Holders { has_slipped: true, ..Holders::perhaps(labelled.collect()) })
        };
        return [Role::Total, Role::Subtotal, Role::Tax, Role::Tip, Role::Paid, Role::Change].map(doubted).into();
    }
    let subtotal = totals::subtotal(bill, &before_tax, &total);
    vec![
        (Role::Tax, totals::tax(bill, &subtotal, &total)),
        (Role::Paid, owed::paid(bill, &total)),
        (Role::AmountDue, owed::amount_due(bill, &remainders, &totals, &total)),
        (Role::Subtotal, subtotal),
        (Role::Total, total),
    ]
}

/// The first of each.
#[derive(Clone, Copy)]
struct Sums {
    subtotal: Option<EntryId>,
    total: Option<EntryId>,
}

/// Two equal taxes are the same tax only if one is called a total, repeats the other after the bill's total, or
/// restates it after the subtotal.
fn are_the_same(entries: &Entries, one: &Candidate, other: &Candidate, sums: Sums) -> bool {
    /// The next line's tax has at most its own rate before it.
    const NEXT_FIGURES: usize = 2;
    let mut next = std::iter::successors(Some(one.entry), |&at| entries.figure_after(at)).take(NEXT_FIGURES + 1);
    let (is_spelt_alike, is_further_on) =
        (other.label.is_spelt_like(one.label), other.entry > one.entry && !next.any(|at| at == other.entry));
    let is_repeated = Some(one.entry.max(other.entry)) > sums.total && (is_spelt_alike || is_further_on);
    let is_a_total = other.label.has_any(&[Term::Total, Term::Including]) || one.label.has(Term::Total);
    let is_restated = sums.subtotal.is_some_and(|sum| (one.entry < sum) != (other.entry < sum)) && !is_spelt_alike;
    other.amount.abs() == one.amount.abs() && (other.entry == one.entry || is_repeated || is_restated || is_a_total)
}

/// Of several taxes, none is "the tax" but one that is their sum.
fn one_or_parts(entries: &Entries, candidates: &[Candidate], sums: Sums) -> Holders {
    let all: Decimal = candidates.iter().map(|candidate| candidate.amount.abs()).sum();
    let is_the_only = |one: &&Candidate| candidates.iter().all(|other| are_the_same(entries, one, other, sums));
    let is_the_sum = |one: &&Candidate| candidates.len() > 2 && one.amount.abs() * Decimal::TWO == all;
    let Some(one) = candidates.iter().find(is_the_only).or_else(|| candidates.iter().find(is_the_sum)) else {
        return Holders { tolerated_amounts: vec![all], ..Holders::perhaps(entries_of(candidates)) };
    };
    let (same, others): (Vec<&Candidate>, Vec<&Candidate>) =
        candidates.iter().partition(|other| other.amount.abs() == one.amount.abs());
    Holders { tolerated: entries_of(others), tolerated_amounts: vec![all], ..Holders::surely(entries_of(same)) }
}

/// Each amount with this label is right, as a subtotal is before and after a discount.
fn any_of(candidates: &[Candidate]) -> Holders {
    let has_plain = candidates.iter().any(Candidate::is_plain);
    let (right, others): (Vec<&Candidate>, Vec<&Candidate>) =
        candidates.iter().partition(|candidate| candidate.is_plain() || !has_plain);
    Holders {
        is_sure: right.iter().all(|other| other.amount == right[0].amount),
        entries: entries_of(right),
        tolerated_amounts: vec![candidates.iter().map(|candidate| candidate.amount).sum()],
        ..Holders::perhaps(entries_of(others))
    }
}
