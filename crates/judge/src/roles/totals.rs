//! Which of a bill's totals is the total. Where several amounts are called so, the arithmetic tells them apart.

use g6_page::entries::EntryId;
use g6_page::wording::Term;
use rust_decimal::Decimal;

use super::bill::{Bill, COIN};
use super::candidates::{Candidate, entries_of};
use super::holders::{Holders, ProvedSum};
use super::role::Role;
use super::rule::Rule;

/// A document with more totals than this is a list, of which none is the total.
const MOST_TOTALS: usize = 200;

/// The amounts that bear a total out.
pub struct Proofs {
    worked_out: Vec<Decimal>,
    paid: Vec<Decimal>,
    /// By how much two totals may differ and be one.
    rounding: Decimal,
    tip: Decimal,
}

pub type Prefers = fn(&Proofs, &Candidate) -> bool;

/// The first rule that leaves just one amount decides.
pub const PREFERENCES: [Rule<Prefers>; 5] = [
    Rule {
        name: "the only total",
        why: "Totals that differ by no more than rounding or the tip are one.",
        example: "Total        9.62\nTotal        9.60",
        against: "Total        9.60\nTotal       19.60",
        applies: |_, _| true,
    },
    Rule {
        name: "the total that adds up",
        why: "The subtotal and its additions make it, or the payment less the change does.",
        example: "Total       30.00\nSubtotal    50.00\nTax          5.00\nTotal       55.00",
        against: "Total       30.00\nSubtotal    50.00\nTax          5.00\nTotal       65.00",
        applies: |proofs, total| proofs.is_worked_out(total.amount),
    },
    Rule {
        name: "the total that was paid",
        why: "A card is charged just the total.",
        example: "Total       30.00\nTotal       55.00\nVisa        55.00",
        against: "Total       30.00\nTotal       55.00\nCash        60.00",
        applies: |proofs, total| proofs.paid.contains(&total.amount),
    },
    Rule {
        name: "the grand total",
        why: "Its label sets it above the others, or says that it has the tax in it.",
        example: "Total          30.00\nGrand total    55.00",
        against: "Total          30.00\nTotal          55.00",
        applies: |_, total| total.label.has_any(&[Term::Grand, Term::Including]),
    },
    Rule {
        name: "the plain total",
        why: "A total with a word of its own is that of a part.",
        example: "Food total     30.00\nTotal          55.00\nCash           60.00",
        against: "Food total     30.00\nDrink total    25.00\nCash           60.00",
        applies: |_, total| total.is_plain(),
    },
];

impl Proofs {
    pub fn of(bill: &Bill, before_tax: &[Candidate]) -> Self {
        let (mut worked_out, additions) = (bill.worked_out(), bill.additions());
        worked_out.extend(before_tax.iter().flat_map(|sum| additions.iter().map(|more| sum.amount + more)));
        Self {
            worked_out,
            paid: bill.roles.labelled(Role::Paid).map(|paid| bill.amount(paid).abs()).collect(),
            rounding: COIN.max(bill.size_of(Role::Rounding)),
            tip: bill.size_of(Role::Tip),
        }
    }

    fn is_worked_out(&self, amount: Decimal) -> bool {
        self.worked_out.iter().any(|sum| (sum - amount).abs() <= COIN)
    }

    fn are_alike(&self, one: Decimal, other: Decimal) -> bool {
        (one - other).abs() <= self.rounding || (one - other).abs() == self.tip
    }

    /// The last total that a rule prefers, if all that it prefers are alike.
    pub fn only(&self, totals: &[Candidate], rule: &Rule<Prefers>) -> Option<EntryId> {
        let mut preferred = totals.iter().filter(|total| (rule.applies)(self, total));
        let last = preferred.next_back()?;
        preferred.all(|other| self.are_alike(other.amount, last.amount)).then_some(last.entry)
    }
}

/// A "total" that becomes a later one when the tax is added is a subtotal.
pub fn take_subtotals<'a>(bill: &Bill, totals: &mut Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
    let all: Vec<Candidate> = totals.iter().copied().take(MOST_TOTALS).collect();
    let (additions, tip) = (bill.additions(), bill.size_of(Role::Tip));
    let becomes = |one: &Candidate, other: &Candidate| {
        let more = other.amount - one.amount;
        more != tip
            && more.abs() > COIN
            && additions.iter().any(|sum| (sum - more).abs() <= COIN)
            && (one.entry < other.entry || (more > Decimal::ZERO && one.role == Role::Total))
    };
    let is_net_of = |one: &Candidate, other: &Candidate| {
        one.label.has(Term::Net)
            && !other.label.has(Term::Net)
            && other.amount > one.amount + COIN
            && one.entry < other.entry
    };
    totals.extract_if(.., |one| all.iter().any(|other| is_net_of(one, other) || becomes(one, other))).collect()
}

pub fn total(bill: &Bill, totals: &[Candidate], before_tax: &[Candidate]) -> Holders {
    let proofs = Proofs::of(bill, before_tax);
    let has_other_sums =
        [Role::Tax, Role::Paid, Role::Change, Role::Subtotal].iter().any(|&role| bill.roles.get(role).is_some());
    let is_believed = |total: &Candidate| {
        total.is_plain()
            || (has_other_sums && total.label.unknown == 1)
            || proofs.is_worked_out(total.amount)
            || proofs.paid.contains(&total.amount)
    };
    let believed: Vec<Candidate> = totals.iter().copied().filter(is_believed).collect();
    let chosen = match believed.is_empty() {
        true => unlabelled(bill),
        false => PREFERENCES.iter().find_map(|rule| proofs.only(&believed, rule)),
    };
    let Some(chosen) = chosen else { return Holders::perhaps(entries_of(totals)) };

    let amount = bill.amount(chosen);
    let mut right = entries_of(believed.iter().filter(|total| proofs.are_alike(total.amount, amount)));
    // The one to name is the first that has the final amount.
    right.sort_by_key(|&entry| bill.amount(entry) != amount);
    right.extend(right.is_empty().then_some(chosen));
    // A total that was rounded often has no label of its own.
    let is_near = |&&entry: &&EntryId| {
        entry > chosen && bill.amount(entry) != amount && (bill.amount(entry) - amount).abs() <= COIN
    };
    let (rounded, near): (Vec<EntryId>, Vec<EntryId>) =
        bill.money.iter().filter(is_near).partition(|&&entry| proofs.worked_out.contains(&bill.amount(entry)));
    right.extend(rounded);
    Holders { tolerated: near, tolerated_amounts: other_fair_totals(bill, chosen), ..Holders::surely(right) }
}

/// With or without the tip and the rounding. A gift card may be taken off before the total, or be a payment of it.
fn other_fair_totals(bill: &Bill, total: EntryId) -> Vec<Decimal> {
    let [tip, rounding] = [Role::Tip, Role::Rounding].map(|role| bill.size_of(role));
    let paid_before = bill.roles.labelled(Role::Paid).filter(|&paid| paid < total).map(|paid| bill.amount(paid).abs());
    [tip, -tip, rounding, -rounding].into_iter().chain(paid_before).map(|more| bill.amount(total) + more).collect()
}

/// An amount with no label that we know, which the subtotal and the tax add up to, or the payment less the change.
fn unlabelled(bill: &Bill) -> Option<EntryId> {
    let (subtotal, worked_out) = (bill.roles.labelled(Role::Subtotal).next(), bill.worked_out());
    let is_it = |&entry: &EntryId| {
        let is_a_payment = bill.roles.labelled(Role::Paid).any(|paid| paid == entry);
        !is_a_payment
            && Some(entry) > subtotal
            && worked_out.contains(&bill.amount(entry))
            && !bill.amount(entry).is_zero()
    };
    // A bill that is paid may print its total as zero, and what it came to only as the payment.
    let is_paid_in_full = |&paid: &EntryId| {
        subtotal.is_some_and(|sum| bill.additions().contains(&(bill.amount(paid) - bill.amount(sum))))
    };
    bill.money.iter().copied().rfind(is_it).or_else(|| bill.roles.labelled(Role::Paid).find(is_paid_in_full))
}

pub fn subtotal(bill: &Bill, before_tax: &[Candidate], total: &Holders) -> Holders {
    let mut own = bill.roles.get(Role::Subtotal).cloned().unwrap_or_default();
    if own.entries.is_empty() {
        own.entries = entries_of(before_tax);
        own.is_sure = before_tax.iter().all(|other| other.amount == before_tax[0].amount);
    } else {
        own.tolerated.extend(entries_of(before_tax));
    }
    // A total before tax has the shipping in it, and the items alone are a subtotal too.
    let shipping = bill.size_of(Role::Shipping);
    let without_shipping = own.entries.iter().filter(|_| !shipping.is_zero()).map(|&sum| bill.amount(sum) - shipping);
    own.tolerated_amounts.extend(without_shipping);
    // It may be the only item, so it is not called the subtotal, but a reading that says so is right.
    let adds_up = |&entry: &EntryId| {
        total.entries.iter().any(|&total| bill.additions().contains(&(bill.amount(total) - bill.amount(entry))))
    };
    if let Some(unlabelled) = bill.line_above_the_tax().filter(|entry| own.entries.is_empty() && adds_up(entry)) {
        own = Holders { entries: vec![unlabelled], ..Holders::default() };
    }
    Holders { parts: of_sections(bill, &own.entries, total), ..own }
}

/// With the sum of several taxes, where the bill bears it out to the cent.
pub fn tax(bill: &Bill, subtotal: &Holders, total: &Holders) -> Holders {
    let own = bill.roles.get(Role::Tax).cloned().unwrap_or_default();
    let proved = || {
        let [first, .., last] = own.tolerated[..] else { return None };
        let amount = bill.amount(*total.entries.first()?) - bill.amount(*subtotal.entries.first()?);
        let words = bill.entries[first].words.start..bill.entries[last].words.end;
        (own.entries.is_empty() && total.is_sure && amount == bill.size_of(Role::Tax)).then(|| ProvedSum {
            amount: amount * bill.sign,
            parts: own.tolerated.clone(),
            words,
        })
    };
    Holders { proved_sum: proved(), ..own }
}

/// The subtotals of a bill's sections. Together they make the next subtotal, or lead to the total.
fn of_sections(bill: &Bill, subtotals: &[EntryId], total: &Holders) -> Vec<EntryId> {
    let (additions, mut sum) = (bill.additions(), Decimal::ZERO);
    for (at, &entry) in subtotals.iter().enumerate() {
        sum += bill.amount(entry);
        let mut rests = total.entries.iter().map(|&total| bill.amount(total) - sum);
        let is_the_whole = match subtotals.get(at + 1) {
            Some(&next) => bill.amount(next) == sum,
            None => rests.any(|rest| rest.is_zero() || additions.contains(&rest)),
        };
        if at > 0 && is_the_whole {
            return subtotals[..=at].to_vec();
        }
    }
    Vec::new()
}
