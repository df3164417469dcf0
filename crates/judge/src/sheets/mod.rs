//! A document's tables as a spreadsheet wants them: joined across pages, each cell with its value and its doubt.

mod cells;
mod kind;

use std::collections::HashMap;

use g6_page::entries::{EntryId, Grid, GridRow, NameId};
use g6_page::value::{Value, Written};
use g6_page::{Cell, Certainty, Rect};

use self::cells::Parsed;
use self::kind::Kind;
use crate::page::Page;
use crate::sums::Sum;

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
    /// In source pixels. An empty cell has its row's.
    pub place: Option<Rect>,
    pub doubt: Option<String>,
    pub fails_a_sum: bool,
}

impl Entry {
    pub(crate) fn text(text: &str, page: u32) -> Self {
        Self { printed: text.into(), value: None, footnote: None, page, place: None, doubt: None, fails_a_sum: false }
    }
}

/// The cells of some rows of a table, each column of the type that those rows give it.
pub(crate) fn rows_of<'a>(
    page: &Page,
    grid: &Grid,
    rows: impl IntoIterator<Item = &'a GridRow<'a>>,
    failures: &HashMap<EntryId, &Sum>,
) -> Vec<Vec<Entry>> {
    let rows: Vec<&GridRow> = rows.into_iter().collect();
    let parsed: Vec<Vec<Parsed>> =
        rows.iter().map(|row| row.cells.iter().map(|cell| Parsed::of(page, row, cell)).collect()).collect();
    let kind = |(column, heading): (usize, &Option<NameId>)| {
        let cells: Vec<&Parsed> = parsed.iter().filter_map(|row| row.get(column)).collect();
        Kind::of(heading.map(|name| &page.entries[name].wording), &cells)
    };
    let kinds: Vec<Kind> = grid.headings.iter().enumerate().map(kind).collect();
    let row = |(row, parsed): (&&GridRow, &Vec<Parsed>)| {
        let cells = row.cells.iter().zip(parsed).zip(&kinds);
        cells.map(|((cell, parsed), &kind)| entry(page, row, cell, parsed, kind, failures)).collect()
    };
    rows.iter().zip(&parsed).map(row).collect()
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
    let place = cell.place.or_else(|| row.cells.iter().filter_map(|own| own.place).reduce(Rect::union));
    let fails_a_sum = parsed.figure.is_some_and(|figure| failures.contains_key(&figure));
    let value = written.filter(|_| open.is_none()).map(|written| written.meanings[0].clone());
    Entry {
        printed: parsed.printed.clone(),
        value,
        footnote: parsed.footnote.clone(),
        page: row.reading.page,
        place,
        doubt,
        fails_a_sum,
    }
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
