//! A table's columns, from where its runs stand.
//!
//! The narrowest runs are placed first. A run that touches no column starts one, a run that touches one widens it, and
//! a run that touches several spans them. Neighbours that hardly ever share a row are then joined: a heading set left
//! over figures set right is one column.

use std::ops::Range;

use super::Rules;
use crate::metrics::{MOST_LINES, centre};
use crate::run::{Row, Run, bounds};

pub type Column = Range<u32>;

fn touches(column: &Column, run: &Run) -> bool {
    run.rect.left < column.end && column.start < run.rect.right
}

/// The columns that a run touches.
pub fn touched(columns: &[Column], run: &Run) -> Range<usize> {
    let first = columns.partition_point(|column| column.end <= run.rect.left);
    first..first + columns[first..].iter().take_while(|column| touches(column, run)).count()
}

/// From left to right. Rows of one run say nothing about columns, and may be titles.
pub fn among<'a>(rows: impl Iterator<Item = Vec<&'a Run>>) -> Vec<Column> {
    let rows: Vec<Vec<&Run>> = rows.filter(|row| row.len() > 1).collect();
    let mut runs: Vec<&Run> = rows.iter().flatten().copied().collect();
    runs.sort_by_key(|run| run.rect.width());
    let mut columns: Vec<Column> = Vec::new();
    for run in runs {
        let at = touched(&columns, run);
        match &mut columns[at.clone()] {
            [] => columns.insert(at.start, run.rect.left..run.rect.right.max(run.rect.left + 1)),
            [only] => *only = only.start.min(run.rect.left)..only.end.max(run.rect.right),
            _ => {}
        }
    }
    while let Some(left) = weakest_pair(&columns, &rows) {
        columns[left].end = columns.remove(left + 1).end;
    }
    columns
}

pub fn of(rows: &[Row]) -> Vec<Column> {
    among(rows.iter().map(|row| row.iter().collect()))
}

/// The left one of two neighbours that should be joined: the nearest such pair.
fn weakest_pair(columns: &[Column], rows: &[Vec<&Run>]) -> Option<usize> {
    let pairs = columns.len().saturating_sub(1);
    let (mut apart, mut spanned, mut is_unit) = (vec![0; pairs], vec![0; pairs], vec![true; columns.len()]);
    for row in rows {
        let mut last_end = None;
        for (run, place) in row.iter().map(|run| (run, touched(columns, run))).filter(|(_, place)| !place.is_empty()) {
            (place.start..place.end - 1).for_each(|pair| spanned[pair] += 1);
            if last_end.replace(place.end) == Some(place.start) {
                apart[place.start - 1] += 1;
            }
            if place.len() == 1 && is_unit[place.start] {
                is_unit[place.start] = matches!(&run.words[..], [only] if ["$", "€", "£", "¥"].contains(&&*only.text));
            }
        }
    }
    // A statement's debits and credits never share a row either. The few sums of a receipt may stand anywhere.
    let has_money = |at: usize| {
        rows.iter().flatten().any(|run| {
            touches(&columns[at], run) && touched(columns, run) == (at..at + 1) && run.is_figure && run.has_money()
        })
    };
    let are_apart = |pair: usize| {
        columns[pair + 1].start.saturating_sub(columns[pair].end)
            > columns[pair].len().min(columns[pair + 1].len()) as u32 / 2
    };
    let are_debits_and_credits =
        |pair: usize| rows.len() >= MOST_LINES && are_apart(pair) && has_money(pair) && has_money(pair + 1);
    let should_join = |&pair: &usize| {
        (apart[pair] == 0 && !are_debits_and_credits(pair)) || spanned[pair] > 2 * apart[pair] || is_unit[pair]
    };
    // Looking for money goes through every run, so only as many pairs are tried as it takes.
    let mut nearest_first = Vec::from_iter(0..pairs);
    nearest_first.sort_by_key(|&pair| (!is_unit[pair], columns[pair + 1].start.saturating_sub(columns[pair].end)));
    nearest_first.into_iter().find(should_join)
}

/// One between each two upright rules, unless most rows have several figures there.
pub fn in_a_grid(rows: &[Row], grid: &Rules) -> Vec<Column> {
    let whole = bounds(rows.iter().flatten());
    let walls = grid.upright_within(whole.left + 1..whole.right).iter().map(|rule| rule.at);
    let mut edges: Vec<u32> = [whole.left].into_iter().chain(walls).chain([whole.right + 1]).collect();
    edges.dedup();
    edges.windows(2).flat_map(|two| between_walls(rows, two[0]..two[1])).collect()
}

fn between_walls<'a>(rows: &'a [Row], room: Column) -> Vec<Column> {
    let inside = |row: &'a Row| -> Vec<&'a Run> { row.iter().filter(|run| room.contains(&centre(run.rect))).collect() };
    let filled: Vec<Vec<&Run>> = rows.iter().map(inside).filter(|runs| !runs.is_empty()).collect();
    let with_several = filled.iter().filter(|runs| runs[1..].iter().any(|run| run.is_figure)).count();
    if with_several < 2 || with_several * 2 < filled.len() {
        return if filled.is_empty() { Vec::new() } else { vec![room] };
    }
    let within = |column: Column| column.start.max(room.start)..column.end.min(room.end);
    let mut columns: Vec<Column> = among(filled.into_iter()).into_iter().map(within).collect();
    if let Some(first) = columns.first_mut() {
        first.start = room.start;
    }
    columns
}
