//! The amounts whose label names a role, and which are nevertheless not the bill's own.

use g6_page::entries::{Entries, EntryId, NameId};
use g6_page::wording::{Term, Wording};
use rust_decimal::Decimal;

use super::candidates::Candidate;
use super::role::Role;
use super::rule::Rule;

/// How many rows of tips a till suggests, at most.
const ROWS_OF_SUGGESTIONS: usize = 6;

/// Where a bill's sums stand.
pub struct Outline<'a> {
    entries: &'a Entries<'a>,
    subtotal: Option<EntryId>,
    first_sum: Option<EntryId>,
    last_total: Option<EntryId>,
    /// The last total with a plain label, if there is one.
    final_total: Option<Candidate<'a>>,
    /// Of the totals and the payments.
    largest_sum: Option<Decimal>,
    has_a_payment_of_it_all: bool,
}

pub type Excludes = fn(&Outline, &Candidate) -> bool;

pub const EXCLUSIONS: [Rule<Excludes>; 9] = [
    Rule {
        name: "a report's row",
        why: "A report's total has a figure for each year or each column, and nobody is to pay it.",
        example: "Shop      North    South\nTea       12       14\nCake      30       31\nTotal     42       45",
        against: "Tea       12\nCake      30\nTotal     42",
        applies: |bill, own| is_in_a_report(bill.entries, own.entry),
    },
    Rule {
        name: "another period",
        why: "A column of last year or of an earlier bill holds none of this bill's sums.",
        example: "Item      Previous    Current\nTea       12.00       14.00\nCake      30.00       31.00\nTotal     42.00",
        against: "Item      Price       Amount\nTea       12.00       14.00\nCake      30.00       31.00\nTotal                 45.00",
        applies: |bill, own| is_of_another_period(bill.entries, own.entry),
    },
    Rule {
        name: "a rate",
        why: "A bare number is a percentage if its label says so. A shipping rate is money.",
        example: "Tax rate      20.00",
        against: "Tax 20%       20.00",
        applies: |bill, own| is_a_rate(bill.entries, own.entry),
    },
    Rule {
        name: "a suggested tip",
        why: "A tip with a rate is only proposed if it follows all totals, or words that say so.",
        example: "Total       40.00\nTip 18%      7.20",
        against: "Subtotal    40.00\nTip 18%      7.20\nTotal       47.20",
        applies: |bill, own| own.label.has(Term::Tip) && bill.is_suggested(own.entry),
    },
    Rule {
        name: "an item that is named like a payment",
        why: "Tips, payments and change follow the sums.",
        example: "Oil change     39.00\nTotal          39.00",
        against: "Total          39.00\nYour change     1.00",
        applies: |bill, own| {
            let follows_a_sum = bill.subtotal.or(bill.first_sum).is_some_and(|sum| sum < own.entry);
            matches!(own.role, Role::Tip | Role::Change | Role::Paid) && !own.is_plain() && !follows_a_sum
        },
    },
    Rule {
        name: "an item that is named like a charge",
        why: "Taxes, charges and discounts follow the subtotal.",
        example: "Tax advice     90.00\nSubtotal       90.00",
        against: "Subtotal       90.00\nCity tax        9.00",
        applies: |bill, own| {
            let is_a_charge = matches!(own.role, Role::Tax | Role::Shipping | Role::Service | Role::Discount);
            is_a_charge && !own.is_plain() && bill.subtotal.is_some_and(|sum| own.entry < sum)
        },
    },
    Rule {
        name: "what is taxed",
        why: "An amount with a tax in its label that is most of the bill is the base of that tax.",
        example: "GST txb        47.20\nCash           50.00",
        against: "GST charged     2.80\nCash           50.00",
        applies: |bill, own| {
            own.role == Role::Tax
                && !own.is_plain()
                && bill.largest_sum.is_some_and(|sum| own.amount * Decimal::TWO > sum)
        },
    },
    Rule {
        name: "an offer",
        why: "The small print may offer a discount or free delivery, and say what is then left to pay.",
        example: "Total                    40.00\nFree delivery over       50.00",
        against: "Delivery                  5.00\nTotal                    40.00",
        applies: |bill, own| {
            let is_after = |total: Candidate| {
                total.entry < own.entry && (!own.is_plain() || own.amount * Decimal::TWO > total.amount)
            };
            matches!(own.role, Role::Discount | Role::Shipping) && bill.final_total.is_some_and(is_after)
        },
    },
    Rule {
        name: "nothing left",
        why: "A total of zero after a payment is what is still due, and not what the bill came to.",
        example: "Subtotal    40.00\nPaid        40.00\nTotal        0.00",
        against: "Subtotal    40.00\nDiscount    40.00\nTotal        0.00",
        applies: |bill, own| own.role == Role::Total && own.amount.is_zero() && bill.has_a_payment_of_it_all,
    },
];

pub fn apply<'a>(entries: &'a Entries, candidates: &mut Vec<Candidate<'a>>) {
    for rule in &EXCLUSIONS {
        let outline = Outline::of(entries, candidates);
        candidates.retain(|candidate| !(rule.applies)(&outline, candidate));
    }
}

impl<'a> Outline<'a> {
    pub fn of(entries: &'a Entries, candidates: &[Candidate<'a>]) -> Self {
        let first_of = |roles: &[Role]| candidates.iter().find(|own| roles.contains(&own.role)).map(|own| own.entry);
        let totals = || candidates.iter().copied().filter(Candidate::is_a_total);
        let last_total = totals().next_back();
        let is_paid_before = |own: &Candidate| {
            own.role == Role::Paid && !own.amount.is_zero() && last_total.is_some_and(|total| own.entry < total.entry)
        };
        Self {
            entries,
            subtotal: first_of(&[Role::Subtotal]),
            first_sum: first_of(&[Role::Subtotal, Role::Total, Role::AmountDue, Role::Tax]),
            last_total: last_total.map(|total| total.entry),
            final_total: totals().rfind(Candidate::is_plain).or(last_total),
            largest_sum: candidates
                .iter()
                .filter(|own| own.is_a_total() || own.role == Role::Paid)
                .map(|own| own.amount.abs())
                .max(),
            has_a_payment_of_it_all: candidates.iter().any(is_paid_before),
        }
    }

    fn is_suggested(&self, entry: EntryId) -> bool {
        let (entries, row) = (self.entries, self.entries[entry].row);
        let has_a_rate = entries[row].figures.iter().any(|&other| entries[other].is_percent());
        let mut above = entries.rows_up_from(row).take(ROWS_OF_SUGGESTIONS + 1);
        has_a_rate
            && (self.last_total.is_none_or(|total| total < entry)
                || above.any(|row| Wording::of(&entries.text.atoms[entries[row].atoms.clone()]).has(Term::Suggested)))
    }
}

fn has_cents(entries: &Entries, entry: EntryId) -> bool {
    entries[entry].amount().is_some_and(|amount| amount.has_cents())
}

fn is_in_a_report(entries: &Entries, entry: EntryId) -> bool {
    let own = &entries[entry];
    let is_its_like = |other: EntryId| {
        own.label.is_some() && entries[other].label == own.label && entries[other].plain_amount().is_some()
    };
    own.cell.is_some() && !has_cents(entries, entry) && entries.figure_before(entry).is_some_and(is_its_like)
}

fn is_of_another_period(entries: &Entries, entry: EntryId) -> bool {
    let Some(heading) = entries[entry].column else { return false };
    let has_a_year = |name: &NameId| entries[*name].wording.numbers().any(g6_page::value::is_year);
    // A receipt's date may stand over its amounts too, but has no other year beside it.
    let headings = entries[entry].cell.map_or(&[][..], |cell| &entries[cell.grid].headings);
    let is_one_of_several_years = || headings.iter().flatten().filter(|name| has_a_year(name)).count() > 1;
    entries[heading].wording.has(Term::Earlier)
        || (has_a_year(&heading) && (!has_cents(entries, entry) || is_one_of_several_years()))
}

fn is_a_rate(entries: &Entries, entry: EntryId) -> bool {
    let own = &entries[entry];
    let Some(label) = own.label.map(|label| &entries[label]) else { return false };
    let start = label.words.start.max(own.words.start.saturating_sub(label.words.len() + 1));
    let before = entries.text.printed(start..own.words.start);
    (label.wording.has(Term::Rate) || before.contains('%'))
        && !before.contains(char::is_numeric)
        && !label.wording.has(Term::Shipping)
        && own.amount().is_some_and(|amount| amount.unit.is_none() && amount.size <= Decimal::ONE_HUNDRED)
}
