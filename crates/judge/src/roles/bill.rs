//! What a bill's labelled amounts say that its total should be.

use g6_page::entries::{Entries, EntryId};
use rust_decimal::Decimal;

use super::holders::{Holders, Roles};
use super::role::Role;

/// The most that rounding to the smallest coin changes a total by.
pub const COIN: Decimal = Decimal::from_parts(5, 0, 0, false, 2);

pub struct Bill<'a> {
    pub entries: &'a Entries<'a>,
    pub money: &'a [EntryId],
    /// Those that labels alone give.
    pub roles: &'a Roles,
    /// Minus one on a credit note.
    pub sign: Decimal,
}

impl Bill<'_> {
    pub fn amount(&self, entry: EntryId) -> Decimal {
        self.entries[entry].amount().map_or(Decimal::ZERO, |amount| amount.signed() * self.sign)
    }

    /// Without its sign. Parts, such as two taxes, are added up.
    pub fn size_of(&self, role: Role) -> Decimal {
        let count = if self.roles.get(role).is_some_and(|own| own.entries.is_empty()) { usize::MAX } else { 1 };
        self.roles.labelled(role).take(count).map(|entry| self.amount(entry).abs()).sum()
    }

    /// What a bill may add to its subtotal.
    pub fn additions(&self) -> Vec<Decimal> {
        let tip = self.roles.sure(Role::Tip).map_or(Decimal::ZERO, |tip| self.amount(tip));
        // The tax may be in the prices already.
        let mut sums = vec![self.size_of(Role::Tax), Decimal::ZERO];
        // Equal taxes may be one that is printed twice.
        let taxes: Vec<Decimal> = self.roles.labelled(Role::Tax).map(|tax| self.amount(tax).abs()).collect();
        sums.extend(taxes.first().filter(|&first| taxes.len() > 1 && taxes.iter().all(|other| other == first)));
        for part in [self.size_of(Role::Service), self.size_of(Role::Shipping), -self.size_of(Role::Discount), tip] {
            sums.extend(sums.clone().into_iter().filter(|_| !part.is_zero()).map(|sum| sum + part));
        }
        sums.retain(|sum| !sum.is_zero());
        sums
    }

    /// What the other amounts say that the total is.
    pub fn worked_out(&self) -> Vec<Decimal> {
        let unlabelled = self.line_above_the_tax().filter(|_| self.roles.get(Role::Subtotal).is_none());
        let subtotals = self.roles.labelled(Role::Subtotal).chain(unlabelled).map(|entry| self.amount(entry));
        let additions = self.additions();
        let mut totals: Vec<Decimal> =
            subtotals.flat_map(|subtotal| additions.iter().map(move |more| subtotal + more)).collect();
        if self.roles.get(Role::Change).is_some() {
            let change = self.size_of(Role::Change);
            totals.extend(self.roles.labelled(Role::Paid).map(|paid| self.amount(paid).abs() - change));
        }
        totals
    }

    pub fn line_above_the_tax(&self) -> Option<EntryId> {
        let tax = self.roles.labelled(Role::Tax).next()?;
        self.money.iter().copied().rfind(|&entry| self.entries[entry].row < self.entries[tax].row)
    }

    /// Whether a photo's amounts seem to stand a row off their labels: the total is less than a part of it, or the
    /// parts add up to its neighbour.
    pub fn has_slipped(&self, total: &Holders) -> bool {
        let Some(&total) = total.entries.first() else { return false };
        let amount = self.amount(total);
        if self.entries.is_exact(total) || self.worked_out().iter().any(|sum| (sum - amount).abs() <= COIN) {
            return false;
        }
        let at = self.money.partition_point(|&entry| entry < total);
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| self.money.get(at).map(|&own| self.amount(own)));
        let is_a_sum_too_early = before
            .zip(after)
            .is_some_and(|(before, after)| !amount.is_zero() && before + amount == after && amount < before);
        let is_below_the_subtotal =
            self.roles.get(Role::Discount).is_none() && amount.abs() * Decimal::TWO < self.size_of(Role::Subtotal);
        amount.abs() < self.size_of(Role::Tax) || is_below_the_subtotal || is_a_sum_too_early
    }
}
