//! A table that goes on from the page before gets the same columns, under the same header.

use std::ops::Range;

use g6_page::{Block, Cell, Content, Passage, Reading, Rect, Table, Word};

use super::furniture::Margin;
use crate::metrics::WIDEST_SPACE;

/// Blocks that may stand between two parts with the same header, such as "continued" or an account's number.
const MOST_BETWEEN: usize = 3;

pub fn join(pages: &mut [Reading], margins: &[Vec<Margin>]) {
    for at in 1..pages.len() {
        let [before, page] = &mut pages[at - 1..=at] else { continue };
        if before.page + 1 != page.page {
            continue;
        }
        let earlier = body(before, &margins[at - 1]).into_iter().rev().take(MOST_BETWEEN + 1).enumerate();
        let Some((after, earlier)) =
            earlier.filter_map(|(count, block)| Some((count, table_of(&before.blocks[block])?))).next()
        else {
            continue;
        };
        for (count, block) in body(page, &margins[at]).into_iter().take(MOST_BETWEEN + 1).enumerate() {
            let own =
                table_of(&page.blocks[block]).cloned().or_else(|| lone_row(page, block).filter(|_| count + after == 0));
            if let Some(table) = own.and_then(|own| continuation(earlier, own, count + after <= 1, &page.words)) {
                page.blocks[block].content = Content::Table(table);
                break;
            }
        }
    }
}

fn body(page: &Reading, margins: &[Margin]) -> Vec<usize> {
    let is_body = |&block: &usize| {
        margins.iter().all(|margin| margin.block != block)
            && !matches!(page.blocks[block].content, Content::Stamp(_) | Content::Picture)
    };
    (0..page.blocks.len()).filter(is_body).collect()
}

fn table_of(block: &Block) -> Option<&Table> {
    if let Content::Table(table) = &block.content { Some(table) } else { None }
}

/// A table's last row may be all that is left for the next page, and one row alone was taken for a paragraph.
fn lone_row(page: &Reading, block: usize) -> Option<Table> {
    let (words, mut table) = (page.blocks[block].words.clone(), Table { rows: vec![Vec::new()], ..Table::default() });
    page.lines.iter().find(|line| line.words == words)?;
    let numbers: Vec<usize> = words.collect();
    for cell in numbers.chunk_by(|&a, &b| page.words[a].gap_to(&page.words[b]) < WIDEST_SPACE * page.words[a].size) {
        let words = || cell.iter().map(|&word| &page.words[word]);
        let rect = words().map(|word| word.rect).reduce(Rect::union)?;
        let place = words().map(|word| word.place).reduce(Rect::union);
        table.columns.push(rect.left..rect.right);
        table.rows[0].push(Cell { text: Passage::of(words()), words: cell.to_vec(), place, ..Cell::default() });
    }
    (table.columns.len() > 1).then_some(table)
}

/// `is_next` says that nothing of note stands between the two.
fn continuation(earlier: &Table, mut own: Table, is_next: bool, words: &[Word]) -> Option<Table> {
    let headings = |table: &Table| -> Vec<String> {
        (0..table.columns.len()).map(|column| g6_page::words::fold(&table.heading(column))).collect()
    };
    if earlier.header_rows() > 0 && headings(earlier) == headings(&own) {
        return Some(Table { continues: true, ..own });
    }
    let is_bold = own.rows[0].iter().flat_map(|cell| &cell.words).all(|&word| words[word].style.bold);
    let has_other_kinds = own.rows.len() > 1 && kinds(&own.rows[0]).ne(kinds(&own.rows[1]));
    if !is_next || (own.header_rows() > 0 && (is_bold || has_other_kinds)) {
        return None;
    }
    let columns: Vec<usize> =
        own.columns.iter().map(|column| counterpart(column, &earlier.columns)).collect::<Option<_>>()?;
    let fits_its_column = |(at, &column): (usize, &usize)| has_figures(&own, at) == has_figures(earlier, column);
    if !columns.is_sorted_by(|a, b| a < b)
        || columns.len() * 2 <= earlier.columns.len()
        || !columns.iter().enumerate().all(fits_its_column)
    {
        return None;
    }
    let carried_over = |cell: &Cell| Cell { words: Vec::new(), place: None, ..cell.clone() };
    let mut rows: Vec<Vec<Cell>> =
        earlier.rows[..earlier.header_rows()].iter().map(|row| row.iter().map(carried_over).collect()).collect();
    for row in std::mem::take(&mut own.rows) {
        let mut cells = vec![Cell::default(); earlier.columns.len()];
        row.into_iter().zip(&columns).for_each(|(cell, &column)| cells[column] = Cell { is_header: false, ..cell });
        rows.push(cells);
    }
    Some(Table { rows, columns: earlier.columns.clone(), continues: true })
}

/// The one that it overlaps most.
fn counterpart(column: &Range<u32>, others: &[Range<u32>]) -> Option<usize> {
    let overlap = |at: &usize| others[*at].end.min(column.end).saturating_sub(others[*at].start.max(column.start));
    (0..others.len()).max_by_key(overlap).filter(|at| overlap(at) > 0)
}

fn is_figure(cell: &Cell) -> bool {
    let text = cell.text.to_string();
    text.chars().filter(|character| character.is_numeric()).count()
        > text.chars().filter(|character| character.is_alphabetic()).count()
}

fn kinds(row: &[Cell]) -> impl Iterator<Item = bool> {
    row.iter().map(is_figure)
}

fn has_figures(table: &Table, column: usize) -> bool {
    let filled = table.rows.iter().map(|row| &row[column]).filter(|cell| !cell.text.is_empty() && !cell.is_header);
    let (figures, all) = filled.fold((0, 0), |(figures, all), cell| (figures + usize::from(is_figure(cell)), all + 1));
    // A column with nothing under its heading may be the credits of a statement.
    figures * 2 >= all
}
