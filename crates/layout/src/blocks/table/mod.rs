//! Rows of runs made into a table: its [`rows`], the text and the span of each cell, and its [`header`].

mod header;
mod rows;

use std::ops::Range;

use g6_page::{Cell, Content, Passage, Rect, Table, Word, script};

use self::rows::TableLine;
use super::{Draft, DraftLine};
use crate::Page;
use crate::metrics::{FEWEST_ALIKE, NEAR, agree, centre};
use crate::run::{Row, Run, bounds, gap_between, middle_of_row, text_of};
use crate::separators::columns::{self, Column};
use crate::separators::{Rule, Rules};

struct Plan {
    columns: Vec<Column>,
    /// The lines that belong to the table.
    rules: Rules,
    has_grid: bool,
    /// Where the runs of its first lines are, which may be headings over several columns.
    top_runs: Vec<Rect>,
    groups: Vec<Group>,
}

/// A heading that is centred over several columns.
struct Group {
    heading: Rect,
    columns: Range<usize>,
}

pub fn build(rows: Vec<Row>, columns: Vec<Column>, grid: Option<Rules>, page: &Page) -> Draft {
    let (whole, has_grid) = (bounds(rows.iter().flatten()), grid.is_some());
    let rules = grid.unwrap_or_else(|| {
        let level = page.rules().level_within(whole.top..whole.bottom).iter();
        Rules {
            level: level.filter(|rule| rule.overlap(&(whole.left..whole.right)) > 0).cloned().collect(),
            upright: Vec::new(),
        }
    });
    let top_runs = rows.iter().take(header::MOST_ROWS).flatten().map(|run| run.rect).collect();
    let groups = if has_grid { None } else { groups(&rows, &columns) }.unwrap_or_default();
    Plan { columns, rules, has_grid, top_runs, groups }.draft(rows, page)
}

/// The headings of the first row, if each is centred over the same number of those in the second.
fn groups(rows: &[Row], columns: &[Column]) -> Option<Vec<Group>> {
    let [upper, lower, ..] = rows else { return None };
    let each = Some(lower.len() / upper.len()).filter(|&each| each > 1 && upper.len() > 1)?;
    let group = |(heading, under): (&Run, &[Run])| {
        let (first, last) = (columns::touched(columns, &under[0]), columns::touched(columns, &under[each - 1]));
        let is_centred = agree(centre(heading.rect), centre(bounds(under)), NEAR, heading.size) && !heading.has_money();
        (is_centred && first.start < last.start)
            .then_some(Group { heading: heading.rect, columns: first.start..last.end })
    };
    upper.iter().rev().zip(lower.rchunks_exact(each)).map(group).collect()
}

/// A typewriter's rule.
fn is_a_row_of_dashes(row: &Row) -> bool {
    let is_dashes =
        |word: &Word| word.text.len() >= FEWEST_ALIKE && word.text.chars().all(|own| "-=_*─═".contains(own));
    crate::run::words_of(row).all(is_dashes)
}

impl Plan {
    fn draft(self, rows: Vec<Row>, page: &Page) -> Draft {
        let lines = self.lines(rows);
        let groups = rows::of(&lines, self.has_grid);
        let (mut rows, mut words) = (Vec::<Vec<Cell>>::new(), Vec::<&Word>::new());
        for group in &groups {
            let mut row: Vec<Cell> =
                (0..self.columns.len()).map(|column| self.cell(&lines[group.clone()], column)).collect();
            for (column, word) in lines[group.clone()].iter().flat_map(words_of) {
                row[column].words.push(words.len());
                words.push(word);
            }
            rows.push(row);
        }
        self.raise_tall_cells(&mut rows, &groups, &lines);
        let mut table = without_empty_cells(Table { rows, columns: self.columns, continues: false });
        if page.metrics.is_right_to_left {
            mirror(&mut table);
        }
        header::mark(&mut table.rows, &words);

        let mut starts = groups.iter().map(|group| group.start).peekable();
        let line = |(at, line)| DraftLine {
            words: words_of(line).into_iter().map(|(_, word)| word.clone()).collect(),
            continues_row: starts.next_if_eq(&at).is_none(),
        };
        Draft::of_lines(Content::Table(table), lines.iter().enumerate().map(line).collect())
    }

    /// Its text and its span. `lines` are those of one row.
    fn cell(&self, lines: &[TableLine], column: usize) -> Cell {
        let text = Passage::unwrapped(lines.iter().map(|line| text_of(&line.cells[column])));
        let reach = |line: &TableLine| line.cells[column].iter().map(|run| self.last_column_of(run, line.y)).max();
        let last = lines.iter().filter_map(reach).max().unwrap_or(column);
        let is_free = |&next: &usize| lines.iter().all(|line| line.cells[next].is_empty());
        Cell { text, columns: 1 + (column + 1..=last).take_while(is_free).count(), ..Cell::default() }
    }

    fn lines(&self, mut rows: Vec<Row>) -> Vec<TableLine> {
        let typed_rules: Vec<u32> =
            rows.extract_if(.., |row| is_a_row_of_dashes(row)).map(|row| middle_of_row(&row) as u32).collect();
        let gaps: Vec<f32> =
            [f32::INFINITY].into_iter().chain(rows.windows(2).map(|two| gap_between(&two[0], &two[1]))).collect();
        let mut lines: Vec<TableLine> = Vec::new();
        for (row, gap) in rows.into_iter().zip(gaps) {
            let y = middle_of_row(&row) as u32;
            let between = lines.last().map_or(y, |above| above.y)..y;
            let follows_a_rule = typed_rules.iter().any(|rule| between.contains(rule))
                || self.rules.level_within(between).iter().any(|rule| !self.is_underline(rule));
            let cells = self.columns.iter().map(|_| Vec::new()).collect();
            let mut line = TableLine { cells, figures: Vec::new(), y, gap, follows_a_rule, spans: false };
            for run in row {
                line.spans |= columns::touched(&self.columns, &run).len() > 1 || self.spanned_by(&run, y).is_some();
                line.cells[self.column_of(&run, y)].push(run);
            }
            lines.push(line);
        }
        rows::mark_figures(&mut lines, self.has_grid);
        lines
    }

    /// An underline lies under one column, and is less than twice as long. The edge of a form's field is longer.
    fn is_underline(&self, rule: &Rule) -> bool {
        let mut touched = self.columns.iter().filter(|column| rule.overlap(column) > 0);
        let is_short = touched.next().is_none_or(|column| rule.span.len() <= 2 * column.len());
        !self.has_grid && is_short && touched.next().is_none()
    }

    /// The first column that the run touches, or the nearest. In a grid, the first of the cell that it stands in.
    fn column_of(&self, run: &Run, y: u32) -> usize {
        let touched = columns::touched(&self.columns, run);
        let distance = |&at: &usize| {
            self.columns[at]
                .start
                .saturating_sub(run.rect.right)
                .max(run.rect.left.saturating_sub(self.columns[at].end))
        };
        let is_grazed = |&at: &usize| {
            self.columns[at].end.saturating_sub(run.rect.left) < (run.size / 2.0) as u32 && at + 1 < touched.end
        };
        let own = touched.clone().find(|at| !is_grazed(at));
        let mut column = own.or_else(|| (0..self.columns.len()).min_by_key(distance)).unwrap_or(0);
        while !run.is_figure && column > 0 && self.is_open_before(column, y) {
            column -= 1;
        }
        column.min(self.spanned_by(run, y).map_or(column, |columns| columns.start))
    }

    fn last_column_of(&self, run: &Run, y: u32) -> usize {
        let touched = self.spanned_by(run, y).unwrap_or_else(|| columns::touched(&self.columns, run));
        let mut last = touched.end.saturating_sub(1);
        while !run.is_figure && last + 1 < self.columns.len() && self.is_open_before(last + 1, y) {
            last += 1;
        }
        last
    }

    /// Whether the grid's line at a column's left edge is missing here. Where only the heading has upright rules, the
    /// body's cells do not span.
    fn is_open_before(&self, column: usize, y: u32) -> bool {
        let edge = self.columns[column].start;
        let rules = self.rules.upright_within(edge..edge + 1);
        !rules.is_empty() && !rules.iter().any(|rule| rule.span.contains(&y)) && self.is_ruled_mostly(edge)
    }

    /// The columns that a heading spans, going by the headings under it, or by a short rule on whose middle it stands.
    fn spanned_by(&self, run: &Run, y: u32) -> Option<Range<usize>> {
        if let Some(group) = self.groups.iter().find(|group| group.heading == run.rect) {
            return Some(group.columns.clone());
        }
        let centre = centre(run.rect);
        let below = self.rules.level_within(y..run.rect.bottom + run.size as u32).iter();
        let is_centred = |rule: &&Rule| (rule.span.start.midpoint(rule.span.end).abs_diff(centre) as f32) < run.size;
        let rule = below.filter(|_| !self.has_grid).find(is_centred)?;
        let is_over = |column: &Column| rule.span.contains(&column.start.midpoint(column.end));
        let columns = self.columns.iter().position(is_over)?..self.columns.iter().rposition(is_over)? + 1;
        let is_beside =
            |other: &&Rect| rule.overlap(&(other.left..other.right)) > 0 && (other.top..other.bottom).contains(&y);
        (columns.start > 0 && columns.len() > 1 && self.top_runs.iter().filter(is_beside).count() == 1)
            .then_some(columns)
    }

    fn is_ruled_mostly(&self, edge: u32) -> bool {
        let length = |x: u32| self.rules.upright_within(x..x + 1).iter().map(|rule| rule.span.len()).sum::<usize>();
        length(edge) * 2 > self.rules.upright.iter().map(|rule| rule.span.len()).max().unwrap_or(0)
    }

    /// In a grid, a cell that is as tall as several rows has its text in the first of them. An amount stays in
    /// the row that it is level with, since a photo's rules break off.
    fn raise_tall_cells(&self, cells: &mut [Vec<Cell>], rows: &[Range<usize>], lines: &[TableLine]) {
        for (at, column) in self.columns.iter().enumerate().filter(|_| self.has_grid) {
            let x = column.start.midpoint(column.end);
            let is_open_above = |row: usize| {
                let first = rows[row].start;
                lines[first].follows_a_rule && !self.rules.lies_between(lines[first - 1].y..lines[first].y, x)
            };
            let numbers: Vec<usize> = (0..rows.len()).collect();
            for tall in numbers.chunk_by(|_, &below| is_open_above(below)).filter(|tall| tall.len() > 1) {
                let filled: Vec<usize> = tall.iter().copied().filter(|&row| !cells[row][at].text.is_empty()).collect();
                let has_figures = |&row: &usize| lines[rows[row].clone()].iter().any(|line| line.figures[at]);
                let goes_on =
                    |&row: &usize| cells[row][at].text.to_string().starts_with(|first: char| !first.is_uppercase());
                let is_one_text = filled.len() <= 1
                    || (filled.iter().filter(|row| has_figures(row)).count() < 2
                        && (filled[1..].iter().all(goes_on) || (tall[0] == 0 && tall.len() <= header::MOST_ROWS)));
                let is_money = |&row: &usize| g6_page::value::is_money(&cells[row][at].text.to_string());
                if is_one_text && !filled.is_empty() && !filled.iter().any(is_money) {
                    let parts: Vec<Cell> = filled.iter().map(|&row| std::mem::take(&mut cells[row][at])).collect();
                    let words = parts.iter().flat_map(|part| &part.words).copied().collect();
                    let (columns, text) =
                        (parts[0].columns, Passage::unwrapped(parts.into_iter().map(|part| part.text)));
                    cells[tall[0]][at] = Cell { text, words, rows: tall.len(), columns, ..Cell::default() };
                }
            }
        }
    }
}

/// In reading order, each with its column.
fn words_of(line: &TableLine) -> Vec<(usize, &Word)> {
    let mut words = Vec::new();
    for (column, runs) in line.cells.iter().enumerate() {
        words.extend(runs.iter().flat_map(|run| &run.words).map(|word| (column, word)));
    }
    script::into_logical_order(&mut words, |(_, word)| &word.text);
    words
}

/// Without the rows and columns that hold nothing.
fn without_empty_cells(Table { rows, columns, continues }: Table) -> Table {
    let has_text = |cell: &Cell| !cell.text.is_empty();
    let keeps_column: Vec<bool> = (0..columns.len()).map(|at| rows.iter().any(|row| has_text(&row[at]))).collect();
    let keeps_row: Vec<bool> = rows.iter().map(|row| row.iter().any(has_text)).collect();
    let kept_of =
        |keeps: &[bool], from: usize, count: usize| keeps[from..].iter().take(count).filter(|&&keep| keep).count();
    let mut table = Table { continues, ..Table::default() };
    for (row, cells) in rows.into_iter().enumerate().filter(|(row, _)| keeps_row[*row]) {
        let shrunk = |(column, cell): (usize, Cell)| Cell {
            rows: kept_of(&keeps_row, row, cell.rows),
            columns: kept_of(&keeps_column, column, cell.columns),
            ..cell
        };
        table
            .rows
            .push(cells.into_iter().enumerate().filter(|(column, _)| keeps_column[*column]).map(shrunk).collect());
    }
    table.columns = columns.into_iter().zip(keeps_column).filter_map(|(column, keep)| keep.then_some(column)).collect();
    table
}

/// For a page that is read from the right.
fn mirror(table: &mut Table) {
    table.columns.reverse();
    for row in &mut table.rows {
        for at in (0..row.len()).rev() {
            let last = at + row[at].columns - 1;
            row.swap(at, last);
        }
        row.reverse();
    }
}
