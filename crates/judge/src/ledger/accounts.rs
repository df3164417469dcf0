//! Which lists are of one account, and which balances may open and close it.

use g6_page::entries::{Entries, EntryId, RowId};
use g6_page::wording::{Term, Wording};
use rust_decimal::Decimal;

use super::lists::{List, Use};
use crate::roles::{Role, balances_in};

#[derive(Clone, Copy)]
pub struct Balance {
    pub entry: EntryId,
    pub amount: Decimal,
    row: RowId,
    pub opens: bool,
}

#[derive(Default)]
pub struct Account<'a> {
    pub lists: Vec<List<'a>>,
    /// A summary on the first page may give those of other accounts too.
    pub openings: Vec<Balance>,
    pub closings: Vec<Balance>,
}

/// In reading order, without those that only carry a balance over a page. Where none is called opening, or none closing,
/// any balance before the first transaction is the one, and any after the last the other.
pub fn balances(entries: &Entries, lists: &[List]) -> Vec<Balance> {
    let balance = |entry: EntryId, opens: bool| {
        let (own, amount) = (&entries[entry], entries[entry].amount()?.signed());
        let is_a_debit = |list: &List| {
            own.cell.is_some_and(|cell| {
                std::ptr::eq(&entries[cell.grid], list.grid) && list.uses[cell.column] == Use::Debit
            })
        };
        let amount = if lists.iter().any(is_a_debit) { -amount.abs() } else { amount };
        Some(Balance { entry, amount, row: own.row, opens })
    };
    let named = balances_in(entries).into_iter();
    let mut all: Vec<Balance> =
        named.filter_map(|(entry, role)| balance(entry, role == Role::OpeningBalance)).collect();

    let rows = || lists.iter().flat_map(|list| &list.lines).filter(|line| line.amount.is_some()).map(|line| line.row);
    let (first, last) = (rows().min(), rows().max());
    let [lacks_an_opening, lacks_a_closing] = [true, false].map(|opens| all.iter().all(|own| own.opens != opens));
    let by_its_place = |entry: EntryId| {
        let row = Some(entries[entry].row);
        let (opens, closes) = (lacks_an_opening && row < first, lacks_a_closing && row > last);
        ((opens || closes) && is_called_a_balance(entries, entry)).then(|| balance(entry, opens))?
    };
    all.extend(entries.figures().filter_map(by_its_place));
    all.sort_by_key(|own| own.entry);
    all
}

/// A row's only amount goes by all of its words, as in "Balance on 1 March, sheet 2".
fn is_called_a_balance(entries: &Entries, entry: EntryId) -> bool {
    let is_money = |own: &&EntryId| entries[**own].plain_amount().is_some_and(|amount| amount.has_cents());
    let names_one = |words: &Wording| words.has(Term::Balance) && !words.has(Term::Aside);
    let row = &entries[entries[entry].row];
    match row.figures.iter().filter(is_money).eq([&entry]) {
        true => names_one(&Wording::of(&entries.text.atoms[row.atoms.clone()])),
        false => is_money(&&entry) && entries.label(entry).is_some_and(names_one),
    }
}

/// A new account begins with an opening balance that follows transactions, unless it is one that is known already.
pub fn of<'a>(entries: &Entries, lists: Vec<List<'a>>, balances: &[Balance]) -> Vec<Account<'a>> {
    let (mut accounts, mut balances) = (vec![Account::default()], balances.iter().copied().peekable());
    for list in lists {
        let first = list.lines.iter().find(|line| line.amount.is_some()).map_or(list.first_row(), |line| line.row);
        while let Some(balance) = balances.next_if(|balance| balance.row < first) {
            if accounts.last().is_some_and(|last| last.ends_before(balance, entries)) {
                accounts.push(Account::default());
            }
            accounts.last_mut().into_iter().for_each(|last| last.add(balance));
        }
        let last = accounts.len() - 1;
        accounts[last].lists.push(list);
    }
    // What follows the last list is its own summary, up to that of an account with no transactions.
    let last = accounts.len() - 1;
    for balance in balances {
        if accounts[last].ends_before(balance, entries) {
            break;
        }
        accounts[last].add(balance);
    }
    accounts
}

impl Account<'_> {
    fn add(&mut self, balance: Balance) {
        match balance.opens {
            true if self.lists.is_empty() || self.openings.is_empty() => self.openings.push(balance),
            true => self
                .closings
                .retain(|carried| carried.amount != balance.amount || carried.row < self.lists[0].first_row()),
            false => self.closings.push(balance),
        }
    }

    fn ends_before(&self, balance: Balance, entries: &Entries) -> bool {
        let lines = || self.lists.iter().flat_map(|list| &list.lines).filter(|line| line.row < balance.row);
        let so_far: Decimal = lines().filter_map(|line| line.amount).sum();
        let last_printed =
            lines().filter_map(|line| entries[line.balance?].amount()).next_back().map(|own| own.signed());
        let is_carried_over = last_printed == Some(balance.amount)
            || self.openings.iter().any(|opening| (opening.amount - balance.amount).abs() == so_far.abs())
            || self.closings.iter().any(|closing| closing.amount == balance.amount);
        let is_repeated = self.openings.last().is_none_or(|opening| opening.amount == balance.amount);
        balance.opens && !self.lists.is_empty() && !is_carried_over && !is_repeated
    }
}
