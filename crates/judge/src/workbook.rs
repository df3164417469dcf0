//! All that a workbook gets of a document: a statement's ledgers, the other tables, and the sums.

use std::collections::HashMap;
use std::sync::Arc;

use g6_page::Reading;
use g6_page::entries::{EntryId, Grid, NameId};

use crate::ledger::{Ledger, first_unproved, ledgers, with_those_of};
use crate::page::Page;
use crate::sheets::{Sheet, rows_of};
use crate::sums::{Rule, Sum};

const NOT_UNDERSTOOD: &str =
    "This seems to be a statement, but its columns were not understood, so it is not proved complete.";

pub struct Sheets {
    /// One for each account of a statement.
    pub ledgers: Vec<Ledger>,
    /// The others.
    pub tables: Vec<Sheet>,
    pub sums: Vec<Sum>,
}

pub fn sheets(readings: &[Arc<Reading>]) -> Sheets {
    let page = Page::of(readings);
    let ledgers = ledgers(&page);
    let sums = with_those_of(page.own_sums(), &ledgers);
    let failures: HashMap<EntryId, &Sum> = sums
        .iter()
        .filter(|sum| !sum.holds && sum.rule != Rule::Statement)
        .filter_map(|sum| Some((sum.result?, sum)))
        .collect();
    let unproved = ledgers.is_empty().then(|| first_unproved(&page)).flatten();
    let sheet = |grid: &Grid| {
        let name = |heading: &Option<NameId>| heading.map(|name| page.entries[name].text.clone()).unwrap_or_default();
        let header = grid.headings.iter().filter(|_| grid.has_header()).map(name).collect();
        let mut rows = rows_of(&page, grid, &grid.cells, &failures);
        if unproved.is_some_and(|own| own.rows == grid.rows) {
            rows.first_mut()?.first_mut()?.doubt.get_or_insert_with(|| NOT_UNDERSTOOD.into());
        }
        Some(Sheet { header, rows, first_page: grid.cells.first()?.reading.page })
    };
    let is_in_a_ledger =
        |grid: &Grid| grid.rows.first().is_some_and(|row| ledgers.iter().any(|own| own.tables.contains(row)));
    let tables = page.entries.grids().filter(|grid| !is_in_a_ledger(grid)).filter_map(sheet).collect();
    Sheets { ledgers, tables, sums }
}
