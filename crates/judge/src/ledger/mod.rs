//! A bank or card statement as one ledger for each account, with the proof that no transaction is missing.
//!
//! Its tables are cut into [`lists`] of transactions. The lists between two opening balances are one of its
//! [`accounts`]. The [`proof`] settles which way each list goes, and the [`sheet`] gives every row its [`dates`].

mod accounts;
mod dates;
mod lists;
mod proof;
mod sheet;

use std::collections::HashSet;

use g6_page::entries::{Grid, RowId};

use self::lists::List;
use crate::kinds::{Kind, has_a_title};
use crate::page::Page;
use crate::roles::{Role, balances_in};
use crate::sheets::Sheet;
use crate::sums::Sum;

pub struct Ledger {
    pub sheet: Sheet,
    /// Whether its rows lead from its opening to its closing balance, or why that is not known.
    pub proof: String,
    pub sums: Vec<Sum>,
    /// The first row of each table that it was made of.
    pub(crate) tables: HashSet<RowId>,
}

pub fn ledgers(page: &Page) -> Vec<Ledger> {
    let lists = lists::of(&page.entries);
    let balances = if lists.is_empty() { Vec::new() } else { accounts::balances(&page.entries, &lists) };
    let has_balances = balances.iter().any(|own| own.opens) || lists.iter().any(List::is_of_an_account);
    if lists.is_empty() || !is_a_statement(page, has_balances) {
        return Vec::new();
    }
    let calendar = dates::Calendar::of(&page.entries);
    let ledger = |account| sheet::of(page, proof::of(page, account), &calendar);
    accounts::of(&page.entries, lists, &balances).into_iter().filter_map(ledger).collect()
}

/// The first table of a statement that became no ledger, although it has dates and amounts.
pub fn first_unproved<'a>(page: &'a Page) -> Option<&'a Grid<'a>> {
    let table = page.entries.grids().find(|grid| lists::has_dated_amounts(&page.entries, grid))?;
    is_a_statement(page, !balances_in(&page.entries).is_empty()).then_some(table)
}

/// A hotel's bill has dated charges and credits too, but also a number and a total.
fn is_a_statement(page: &Page, has_balances: bool) -> bool {
    let has = |role: Role| page.documents.0.iter().any(|document| document.roles.sure(role).is_some());
    let is_a_bill = has(Role::InvoiceNumber) && has(Role::Total);
    let is_titled = || has_a_title(&page.entries, page.entries.rows(), Kind::Statement);
    !is_a_bill && (has_balances || is_titled())
}

/// The pages' own sums and the ledgers', failures first. A ledger knows its running balances better than a table does.
pub fn with_those_of(mut sums: Vec<Sum>, ledgers: &[Ledger]) -> Vec<Sum> {
    let of_ledgers = || ledgers.iter().flat_map(|ledger| &ledger.sums);
    let known: HashSet<_> = of_ledgers().map(|sum| (sum.rule, sum.result)).collect();
    sums.retain(|sum| !known.contains(&(sum.rule, sum.result)));
    sums.splice(..0, of_ledgers().cloned());
    sums.sort_by_key(|sum| sum.holds);
    sums
}
