//! A document's tables as a spreadsheet wants them: joined across pages, each cell with its value and its doubt.

use std::collections::HashMap;
use std::sync::Arc;

use g6_page::entries::{EntryId, Grid, GridRow};
use g6_page::value::{Value, Written};
use g6_page::wording::Term;
use g6_page::{Cell, Certainty, Reading};

use crate::page::Page;
use crate::sums::Sum;

pub struct Sheets {
    pub tables: Vec<Sheet>,
    pub sums: Vec<Sum>,
}

pub struct Sheet {
    /// Empty if the table has none.
    pub header: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
    pub first_page: u32,
}

pub struct Entry {
    pub printed: String,
    /// An amount or a whole date, if that is all that the cell holds.
    pub value: Option<Value>,
    pub page: u32,
    pub doubt: Option<String>,
}

pub fn sheets(readings: &[Arc<Reading>]) -> Sheets {
    let page = Page::of(readings);
    let sums = page.own_sums();
    let failures: HashMap<EntryId, &Sum> =
        sums.iter().filter(|sum| !sum.holds).filter_map(|sum| Some((sum.result?, sum))).collect();
    let sheet = |grid: &Grid| {
        let are_codes: Vec<bool> =
            (0..grid.headings.len()).map(|column| holds_identifiers(&page, grid, column)).collect();
        let row = |row: &GridRow| {
            row.cells
                .iter()
                .zip(&are_codes)
                .map(|(cell, &is_code)| entry(&page, row, cell, is_code, &failures))
                .collect()
        };
        let header = grid
            .headings
            .iter()
            .filter(|_| grid.has_header())
            .map(|heading| heading.map(|name| page.entries[name].text.clone()).unwrap_or_default())
            .collect();
        Some(Sheet { header, rows: grid.cells.iter().map(row).collect(), first_page: grid.cells.first()?.reading.page })
    };
    let tables = page.entries.grids().filter_map(sheet).collect();
    Sheets { tables, sums }
}

/// Where some numbers of a column have leading zeros, the others are codes too.
fn holds_identifiers(page: &Page, grid: &Grid, column: usize) -> bool {
    let entries = &page.entries;
    let mut figures = grid.rows.iter().flat_map(|&row| entries.figures_at(row, column)).map(|figure| &entries[figure]);
    let is_code = |figure: &g6_page::entries::Entry| {
        entries.text.atoms[figure.atoms().start].text.starts_with('0')
            && matches!(figure.meanings(), [Value::Identifier(_)])
    };
    grid.headings[column].is_some_and(|heading| entries[heading].wording.has(Term::Number)) || figures.any(is_code)
}

fn entry(page: &Page, row: &GridRow, cell: &Cell, is_code: bool, failures: &HashMap<EntryId, &Sum>) -> Entry {
    let (printed, words) = (cell.text.to_string(), cell.words.iter().map(|word| row.first_word + word));
    let figure = words.clone().next().and_then(|first| page.entries.figures_in(&(first..first + 1)).next());
    // The page's own figure knows its year, and the whole cell's text whether there is more in it.
    let whole = Written::of(&printed, page.text().notation)
        .filter(|_| !printed.contains(['=', '+', '~', '<', '>', '±']) || printed.starts_with('+'));
    let written = whole.as_ref().map(|whole| {
        figure
            .and_then(|figure| page.entries[figure].written())
            .filter(|own| own.is_date() == whole.is_date())
            .unwrap_or(whole)
    });
    let is_open = written
        .is_some_and(|written| written.meanings.len() > 1 && !matches!(written.meanings[0], Value::Identifier(_)));
    let value = written.map(|written| &written.meanings[0]).filter(|value| match value {
        Value::Amount(amount) => !(is_code && amount.size.scale() == 0),
        Value::Date(date) => date.year.is_some(),
        _ => false,
    });
    let is_unsure = words.clone().any(|word| page.certainty(word..word + 1) == Certainty::Doubtful);
    let doubt = match figure.and_then(|figure| failures.get(&figure)) {
        Some(sum) => Some(format!("{}.", sum.in_words())),
        None if is_unsure => Some("It is hard to read, and may be wrong.".into()),
        None if is_open && written.is_some_and(Written::is_date) => {
            Some("Its day and month could be the other way round.".into())
        }
        None if is_open => Some("Its separator could mark thousands or decimals.".into()),
        None if is_under_unread_ink(row, cell) => Some("Something is printed here that could not be read.".into()),
        None => None,
    };
    let own_power = whole.as_ref().and_then(Written::amount).and_then(|amount| amount.power);
    Entry { value: value.filter(|_| !is_open && own_power.is_none()).cloned(), printed, page: row.reading.page, doubt }
}

/// An empty cell has no box, so ink anywhere level with its row, and outside the other cells, counts.
fn is_under_unread_ink(row: &GridRow, cell: &Cell) -> bool {
    let places = || row.cells.iter().filter_map(|cell| cell.place);
    let is_level =
        |ink: &g6_page::Rect| places().any(|place| (place.top..place.bottom).contains(&ink.top.midpoint(ink.bottom)));
    let is_here = |ink: &g6_page::Rect| {
        cell.place.map_or_else(|| is_level(ink) && !places().any(|place| place.meets(*ink)), |place| place.meets(*ink))
    };
    row.reading.unread.iter().any(is_here)
}
