//! Tables and charts as grids, whose rows and columns name their entries.

use std::ops::Range;

use super::list::{CellAt, Entries, Entry, EntryId, Grid, GridId, GridRow, NameId, Printed, Row, RowId};
use crate::wording::{Term, Wording};
use crate::{Category, Cell, Certainty, Chart, Reading, Table};

impl<'a> Entries<'a> {
    pub(super) fn add_tables(&mut self) {
        for (first_word, reading) in self.text.pages() {
            reading.tables().for_each(|table| self.add_table(table, reading, first_word));
        }
        self.figures().for_each(|figure| self.put_in_its_cell(figure));
    }

    pub(super) fn put_in_its_cell(&mut self, entry: EntryId) {
        let row = &self[self[entry].row];
        let place = row.grid.filter(|_| !row.is_header).zip(self.text.words[self[entry].words.start].column);
        if let Some((grid, column)) = place {
            (self[entry].cell, self[entry].column) = (Some(CellAt { grid, column }), self[grid].headings[column]);
        }
    }

    fn add_table(&mut self, table: &'a Table, reading: &'a Reading, first_word: usize) {
        let numbered = |cell: &Cell| -> Vec<usize> { cell.words.iter().map(|word| first_word + word).collect() };
        let goes_on =
            table.continues && self.grids.last().is_some_and(|last| last.headings.len() == table.columns.len());
        if !goes_on {
            let header = &table.rows[..table.header_rows()];
            let heading = |column: usize| {
                let lowest = header.iter().rev().map(|row| numbered(&row[column])).find(|words| !words.is_empty());
                self.add_name(&table.heading(column), lowest.map_or(0..0, |words| words[0]..words[0] + 1))
            };
            let headings = (0..table.columns.len()).map(heading).collect();
            self.grids.push(Grid { headings, ..Grid::default() });
        }
        for cells in &table.rows {
            // A tall cell has its words in any of its rows.
            let lowest = cells.iter().min_by_key(|cell| (cell.words.is_empty(), cell.rows));
            let Some(row) = lowest.and_then(|cell| cell.words.first()).map(|word| self.row_of(first_word + word))
            else {
                continue;
            };
            let heads_another = self.heads_another_table(cells, reading);
            if heads_another {
                let headings = cells.iter().map(|cell| self.add_name_of(&numbered(cell))).collect();
                self.grids.push(Grid { headings, ..Grid::default() });
            }
            let grid = GridId(self.grids.len() - 1);
            (self[row].grid, self[row].is_header) = (Some(grid), cells[0].is_header || heads_another);
            if !self[row].is_header {
                self[row].name = self.add_name_of(&numbered(&cells[0]));
                self[grid].rows.push(row);
                self[grid].cells.push(GridRow { cells, reading, first_word });
            }
        }
    }

    /// A receipt's tax summary lines up with its items, and has headings of its own.
    fn heads_another_table(&self, cells: &[Cell], reading: &Reading) -> bool {
        let has_digit =
            |cell: &Cell| cell.words.iter().any(|&word| reading.words[word].text.contains(char::is_numeric));
        let names_amounts = |cell: &Cell| {
            let wording = Wording::of_text(&cell.text.to_string());
            wording.unknown == 0 && wording.has_any(&[Term::Amount, Term::Tax, Term::Price, Term::Quantity])
        };
        // A PDF's table that has a header was laid out as one.
        let is_read_from_pixels = || reading.words.iter().any(|word| word.certainty < Certainty::Exact);
        let Some(grid) = self.grids.last() else { return false };
        !grid.rows.is_empty()
            && !cells[0].is_header
            && !cells.iter().any(has_digit)
            && cells[1..].iter().any(names_amounts)
            && (!grid.has_header() || is_read_from_pixels())
    }

    pub(super) fn add_charts(&mut self) {
        for (first_word, reading) in self.text.pages() {
            for word in reading.ticks.iter().map(|word| first_word + word) {
                self.figures_in(&(word..word + 1)).for_each(|tick| self[tick].is_axis = true);
            }
            reading.charts.iter().for_each(|chart| self.add_chart(&chart.clone().moved_by(first_word)));
        }
    }

    fn add_chart(&mut self, chart: &Chart) {
        let most = chart.categories.iter().map(|category| category.values.len()).max().unwrap_or(1);
        let mut headings = vec![None; 1 + if chart.series.is_empty() { most } else { chart.series.len() }];
        for (heading, words) in headings[1..].iter_mut().zip(&chart.series) {
            *heading = self.add_name_at(words);
        }
        self.grids.push(Grid { headings, is_chart: true, ..Grid::default() });
        chart.categories.iter().for_each(|category| self.add_category(category, GridId(self.grids.len() - 1)));
    }

    fn add_category(&mut self, category: &Category, grid: GridId) {
        let (row, name) = (RowId(self.rows.len()), self.add_name_at(&category.name));
        self.rows.push(Row { atoms: self.text.atoms_of(&category.name), grid: Some(grid), name, ..Row::default() });
        self[grid].rows.push(row);
        self.categories.extend(category.name.clone().map(|word| (word, row)));
        for value in &category.values {
            let Some(figure) = self.figures_in(&value.words).next() else { continue };
            let old_row = self[figure].row;
            self[old_row].figures.retain(|&other| other != figure);
            self[row].figures.push(figure);
            // A value whose series is not known is in no column.
            let cell = value.series.map(|series| CellAt { grid, column: series + 1 });
            self[figure].column = cell.and_then(|cell| self[grid].headings[cell.column]);
            (self[figure].row, self[figure].cell) = (row, cell);
        }
        let name = Printed::Text(vec![category.name.clone().collect()]);
        let cell = Some(CellAt { grid, column: 0 });
        self.entries.push(Entry { cell, ..Entry::new(name, category.name.clone(), row) });
        let entry = EntryId(self.entries.len() - 1);
        self[row].texts.push(entry);
    }

    fn add_name_at(&mut self, words: &Range<usize>) -> Option<NameId> {
        self.add_name(&self.text.printed(words.clone()), words.clone())
    }

    pub fn is_in_a_chart(&self, entry: EntryId) -> bool {
        self[entry].is_axis || self[self[entry].row].grid.is_some_and(|grid| self[grid].is_chart)
    }
}
