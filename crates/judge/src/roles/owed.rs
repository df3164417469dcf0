//! What has been paid of a bill, and what is still due. Neither is its total.

use g6_page::entries::EntryId;
use g6_page::wording::Term;
use rust_decimal::Decimal;

use super::bill::{Bill, COIN};
use super::candidates::Candidate;
use super::holders::Holders;
use super::role::Role;

/// A document with more totals than this is a list, and only the last ones are asked what is left of them.
const MOST_TOTALS: usize = 20;

/// Takes from `totals` those that are left after a payment, and returns their entries.
pub fn take_remainders(bill: &Bill, totals: &mut Vec<Candidate>, candidates: &[Candidate]) -> Vec<EntryId> {
    let all: Vec<Candidate> = totals.iter().copied().rev().take(MOST_TOTALS).collect();
    let is_a_rest = |due: EntryId| all.iter().any(|total| is_rest_of(bill, due, total));
    // "Total due" is the total, whatever was paid of an earlier bill.
    let is_a_remainder = |due: &mut Candidate| {
        due.role == Role::AmountDue
            && (is_a_rest(due.entry)
                || (!due.label.tokens.iter().any(|word| word.is(&[Term::Total]) && !word.spelling.starts_with("net"))
                    && is_rest_of_an_unprinted_total(bill, due.entry)))
    };
    let mut remainders: Vec<EntryId> = totals.extract_if(.., is_a_remainder).map(|due| due.entry).collect();
    if remainders.is_empty() {
        /// As in "Patient balance".
        const MOST_OTHER_WORDS: usize = 1;
        let is_a_balance = |&entry: &EntryId| {
            let name = bill.entries.label(entry);
            name.is_some_and(|name| {
                name.unknown <= MOST_OTHER_WORDS && name.has(Term::Balance) && name.has_only(&[Term::Balance])
            })
        };
        remainders.extend(bill.money.iter().copied().rfind(is_a_balance).filter(|&balance| is_a_rest(balance)));
    }
    if remainders.is_empty() && totals.iter().any(|total| !total.amount.is_zero()) {
        let zero = candidates.iter().find(|due| due.role == Role::AmountDue && due.amount.is_zero());
        remainders.extend(zero.map(|due| due.entry));
    }
    remainders
}

/// Whether one amount after the total, or all those between the two, make the difference.
fn is_rest_of(bill: &Bill, due: EntryId, total: &Candidate) -> bool {
    let paid = total.amount - bill.amount(due);
    let size = |&entry: &EntryId| bill.amount(entry).abs();
    let later = || bill.money.iter().filter(|&&entry| entry > total.entry && entry != due);
    paid > COIN
        && (later().any(|entry| size(entry) == paid)
            || later().take_while(|&&entry| entry < due).map(size).sum::<Decimal>() == paid)
}

/// Some invoices go from the subtotal and the tax straight to a payment and what is left, or call their total by
/// no name that is known.
fn is_rest_of_an_unprinted_total(bill: &Bill, due: EntryId) -> bool {
    let payments = bill.roles.labelled(Role::Paid).filter(|&paid| paid < due);
    let paid: Decimal = payments.map(|paid| bill.amount(paid).abs()).sum();
    let printed = bill.money.iter().copied().filter(|&earlier| earlier < due).map(|earlier| bill.amount(earlier));
    let mut totals = bill.worked_out().into_iter().chain(printed);
    paid > COIN && totals.any(|total| total - paid == bill.amount(due))
}

/// `totals` are the candidates that are neither subtotals nor remainders.
pub fn amount_due(bill: &Bill, remainders: &[EntryId], totals: &[Candidate], total: &Holders) -> Holders {
    let called_due: Vec<&Candidate> =
        totals.iter().filter(|due| due.role == Role::AmountDue && due.is_plain()).collect();
    let is_agreed = called_due.first().is_some_and(|first| called_due.iter().all(|due| due.amount == first.amount));
    let is_the_total = called_due.iter().any(|due| total.entries.contains(&due.entry));
    match remainders.last() {
        Some(&rest) if !bill.amount(rest).is_zero() => Holders::surely(vec![rest]),
        // Once a bill is paid in full, its total and its zero both pass for what was due.
        Some(&rest) => Holders { entries: vec![rest], tolerated: total.entries.clone(), ..total.clone() },
        // Nothing shows why the two differ, so the total is neither right nor wrong.
        None if is_agreed && !is_the_total => Holders {
            tolerated: [&total.entries[..], &total.tolerated].concat(),
            ..Holders::surely(called_due.iter().map(|due| due.entry).collect())
        },
        // A careful person might give the first instalment or the minimum payment as what is due.
        None => {
            let is_due_too = |&entry: &EntryId| {
                bill.entries.label(entry).is_some_and(|name| name.has(Term::Due) && name.has(Term::Aside))
            };
            let mut due = total.clone();
            due.tolerated.extend(bill.money.iter().copied().filter(is_due_too));
            due
        }
    }
}

/// Where several payments each fall short of the total, none of them is what was paid.
pub fn paid(bill: &Bill, total: &Holders) -> Holders {
    let mut paid = bill.roles.get(Role::Paid).cloned().unwrap_or_default();
    let falls_short =
        |&entry: &EntryId| total.entries.iter().all(|&total| bill.amount(entry).abs() < bill.amount(total));
    let together: Decimal = paid.entries.iter().map(|&entry| bill.amount(entry).abs()).sum();
    // Equal amounts may be one payment that is printed twice, unless they make the total.
    let are_several = !paid.is_sure || total.entries.iter().any(|&total| bill.amount(total) == together);
    if paid.entries.len() > 1 && are_several && paid.entries.iter().all(falls_short) {
        (paid.parts, paid.is_sure) = (paid.entries.clone(), false);
    }
    paid
}
