//! A document's tables as a spreadsheet wants them: joined across pages, each cell with its value and its doubt.

mod cells;
mod kind;

use std::collections::HashMap;
use std::sync::Arc;

use g6_page::entries::{EntryId, Grid, GridRow, NameId};
use g6_page::value::{Value, Written};
use g6_page::{Cell, Certainty, Reading};

use self::cells::Parsed;
use self::kind::Kind;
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
    /// An amount or a whole date, if that is all that the cell holds, and its column is of such.
    pub value: Option<Value>,
    /// The footnote's mark after that value.
    pub footnote: Option<String>,
    pub page: u32,
    pub doubt: Option<String>,
}

pub fn sheets(readings: &[Arc<Reading>]) -> Sheets {
    let page = Page::of(readings);
    let sums = page.own_sums();
    let failures: HashMap<EntryId, &Sum> =
        sums.iter().filter(|sum| !sum.holds).filter_map(|sum| Some((sum.result?, sum))).collect();
    let sheet = |grid: &Grid| {
        let parsed: Vec<Vec<Parsed>> =
            grid.cells.iter().map(|row| row.cells.iter().map(|cell| Parsed::of(&page, row, cell)).collect()).collect();
        let kind = |(column, heading): (usize, &Option<NameId>)| {
            let cells: Vec<&Parsed> = parsed.iter().filter_map(|row| row.get(column)).collect();
            Kind::of(heading.map(|name| &page.entries[name].wording), &cells)
        };
        let kinds: Vec<Kind> = grid.headings.iter().enumerate().map(kind).collect();
        let row = |(row, parsed): (&GridRow, &Vec<Parsed>)| {
            let cells = row.cells.iter().zip(parsed).zip(&kinds);
            cells.map(|((cell, parsed), &kind)| entry(&page, row, cell, parsed, kind, &failures)).collect()
        };
        let header = grid
            .headings
            .iter()
            .filter(|_| grid.has_header())
            .map(|heading| heading.map(|name| page.entries[name].text.clone()).unwrap_or_default())
            .collect();
        Some(Sheet {
            header,
            rows: grid.cells.iter().zip(&parsed).map(row).collect(),
            first_page: grid.cells.first()?.reading.page,
        })
    };
    let tables = page.entries.grids().filter_map(sheet).collect();
    Sheets { tables, sums }
}

fn entry(
    page: &Page,
    row: &GridRow,
    cell: &Cell,
    parsed: &Parsed,
    kind: Kind,
    failures: &HashMap<EntryId, &Sum>,
) -> Entry {
    let written = parsed.written.as_ref().filter(|written| kind.holds(written));
    let open = written.and_then(Written::doubt);
    let is_unsure = cell.words.iter().any(|word| page.certainty([row.first_word + word]) == Certainty::Doubtful);
    let doubt = match (parsed.figure.and_then(|figure| failures.get(&figure)), open) {
        (Some(sum), _) => Some(format!("{}.", sum.in_words())),
        _ if is_unsure => Some("It is hard to read, and may be wrong.".into()),
        (_, Some(open)) => Some(format!("Its {}.", open.in_words())),
        _ if is_under_unread_ink(row, cell) => Some("Something is printed here that could not be read.".into()),
        _ => kind.misfit(parsed).filter(|_| written.is_none()).map(Into::into),
    };
    let value = written.filter(|_| open.is_none()).map(|written| written.meanings[0].clone());
    Entry { printed: parsed.printed.clone(), value, footnote: parsed.footnote.clone(), page: row.reading.page, doubt }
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
