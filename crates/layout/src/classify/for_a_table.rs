//! The evidence for a table that has no grid. One sign is enough.

use super::{Aligned, Sign};
use crate::metrics::*;
use crate::run::{Row, Run, bounds, middle_of_row};

pub(super) const SIGNS: &[Sign] = &[
    Sign { name: "a column of figures", shows: has_a_column_of_figures },
    Sign { name: "a header", shows: has_a_header },
    Sign { name: "ruled rows", shows: has_ruled_rows },
    Sign { name: "flush columns", shows: has_flush_columns },
];

/// In fixed-width type, a log or a listing has figures in line too. There it takes money, or more rows and columns.
fn has_a_column_of_figures(table: &Aligned) -> bool {
    let is_large = table.columns.len() >= FEWEST_ALIKE && table.full_rows().count() >= FEWEST_ALIKE;
    let is_of_figures = |column: usize| {
        let figures: Vec<&Run> =
            table.entries(column).filter(|run| run.is_figure && run.has_a_digit() && !is_an_index(run)).collect();
        let are_enough =
            figures.len() > 1 || (table.columns.len() >= FEWEST_ALIKE && is_headed(table) && !figures.is_empty());
        let is_telling = !table.is_fixed_width
            || most(&figures, |run| run.has_money())
            || (is_large && column > 0 && is_headed(table));
        are_enough && is_telling && (column > 0 || figures.len() >= FEWEST_ALIKE)
    };
    (0..table.columns.len()).any(is_of_figures)
}

fn is_an_index(run: &Run) -> bool {
    run.words[0].style.raised
}

/// Whether the first row has a word over every column.
fn is_headed(table: &Aligned) -> bool {
    table.rows[0].len() == table.columns.len() && !table.rows[0].iter().any(|run| run.is_figure)
}

/// A first row that is bolder than the next, or is ruled off from it.
fn has_a_header(table: &Aligned) -> bool {
    let is_bold = |row: &Row| row.iter().all(Run::is_bold);
    let Some(first) = table.full_rows().next() else { return false };
    let stands_out = is_bold(first) && !table.full_rows().all(is_bold);
    let is_ruled_off = table.rows.windows(2).take(FEWEST_ALIKE).any(|two| is_ruled_between(&two[0], &two[1], table));
    let is_large_enough = table.columns.len().max(table.full_rows().count()) >= FEWEST_ALIKE;
    (stands_out || is_ruled_off) && is_large_enough && !table.is_fixed_width
}

fn has_ruled_rows(table: &Aligned) -> bool {
    table.rows.windows(2).filter(|two| is_ruled_between(&two[0], &two[1], table)).count() + 1 >= FEWEST_ALIKE
}

/// By a rule that crosses a gutter. An underline or a line to write on does not.
fn is_ruled_between(above: &Row, below: &Row, table: &Aligned) -> bool {
    let (text, rules) = (bounds(above.iter().chain(below)), table.page.rules());
    let mut between = rules.level_within(middle_of_row(above) as u32..middle_of_row(below) as u32).iter();
    between.any(|rule| {
        rule.overlap(&(text.left..text.right)) > 0
            && table.columns.iter().filter(|column| rule.overlap(column) > 0).count() > 1
    })
}

/// Several rows whose entries keep to the edges or the middles of their columns.
fn has_flush_columns(table: &Aligned) -> bool {
    let is_flush = |column: usize| {
        let entries: Vec<&Run> = table.entries(column).collect();
        entries.len() >= FEWEST_ALIKE
            && most(entries.windows(2), |two| line_up(two[0].rect, two[1].rect, ALIGNED, two[0].size))
    };
    !table.is_fixed_width && (0..table.columns.len()).filter(|&column| is_flush(column)).count() > 1
}
