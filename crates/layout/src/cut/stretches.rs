//! A column cut across: where its type becomes fixed-width or ceases to be, and where its rows begin or cease to share
//! their gutters.

use std::ops::Range;

use super::{Bond, Region};
use crate::Page;
use crate::blocks::lists;
use crate::fixed_width;
use crate::metrics::*;
use crate::run::*;
use crate::separators::columns::{self, Column};
use crate::words::rows;

pub(super) fn of(runs: Vec<Run>, page: &Page) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for fixed_width::Stretch { rows, pitch } in fixed_width::stretches(rows(runs, |run| run.rect)) {
        let (aligned, count, mut rest, mut taken) = (aligned_among(&rows, page), rows.len(), rows.into_iter(), 0);
        let mut take = |end: usize, bond: Bond| {
            let rows: Vec<Row> = rest.by_ref().take(end - std::mem::replace(&mut taken, end)).collect();
            if !rows.is_empty() {
                regions.push(Region { rows, bond, pitch, follows: !regions.is_empty() });
            }
        };
        for stretch in aligned {
            take(stretch.start, Bond::Column);
            take(stretch.end, Bond::Gutters);
        }
        take(count, Bond::Column);
    }
    regions
}

fn aligned_among(rows: &[Row], page: &Page) -> Vec<Range<usize>> {
    let (mut stretches, mut at) = (Vec::<Range<usize>>::new(), 0);
    while at < rows.len() {
        let end = if has_cells(&rows[at]) { end_of_stretch(rows, at, page) } else { at + 1 };
        if end > at + 1 {
            let is_free = at > stretches.last().map_or(0, |last| last.end);
            stretches.push(at - usize::from(is_free && reaches_into(&rows[at - 1], &rows[at]))..end);
        }
        at = end;
    }
    stretches
}

/// Several runs, unless they are an item's mark and its text, or a section's number and its title.
fn has_cells(row: &Row) -> bool {
    let [mark, text] = &row[..] else { return row.len() > 1 };
    let is_a_title = || (text.is_bold() || text.is_wordy) && agree(mark.rect.right, text.rect.left, FAR, text.size);
    text.is_figure
        || !mark.only_word().is_some_and(|mark| lists::is_mark(mark) || (lists::is_a_counter(mark) && is_a_title()))
}

fn end_of_stretch(rows: &[Row], start: usize, page: &Page) -> usize {
    let mut end = start + 1;
    for at in start + 1..rows.len() {
        let (above, before, row) = (&rows[start.max(end.saturating_sub(ROWS_IN_VIEW))..end], &rows[at - 1], &rows[at]);
        let gap = gap_between(before, row);
        if at - end >= MOST_LINES || (gap > FAR && !(at == end && repeats_an_entry(row, above))) {
            break;
        }
        if has_cells(row) {
            let follows_a_break = (end..=at).any(|row| gap_between(&rows[row - 1], &rows[row]) > LOOSEST_LINES);
            if (Junction { above, before, row, below: rows.get(at + 1), follows_a_break }).parts_two_things(page) {
                break;
            }
            end = at + 1;
        } else if is_text_across(row, &columns::of(above))
            || (matches!(above, [title] if title.len() == 2) && row[0].has_bullet())
        {
            // A line with a date at its right end is no table's heading if a list follows it.
            break;
        } else if at == end && (reaches_into(row, before) || (gap < ALIGNED && wraps_a_cell(&row[0], above))) {
            end = at + 1;
        }
    }
    end
}

/// Whether a row is set just as those above it are, with a date or a number and an amount. No blank parts a statement's
/// entries.
fn repeats_an_entry(row: &Row, above: &[Row]) -> bool {
    let is_an_entry = row.iter().filter(|run| run.is_figure).count() > 1 && row.iter().any(Run::has_money);
    is_an_entry && above.len() > 1 && stands_under(row, above)
}

/// Whether nearly all of a row's runs line up with some above.
fn stands_under(row: &Row, above: &[Row]) -> bool {
    nearly_all(row, |run| above.iter().flatten().any(|other| line_up(run.rect, other.rect, ALIGNED, run.size)))
}

/// A row with cells, which may go on from the table above it.
struct Junction<'a> {
    /// The table's last rows so far.
    above: &'a [Row],
    /// The rows next to it, which may be lone lines.
    before: &'a Row,
    row: &'a Row,
    below: Option<&'a Row>,
    follows_a_break: bool,
}

impl Junction<'_> {
    fn parts_two_things(&self, page: &Page) -> bool {
        let Self { above, row, follows_a_break, .. } = *self;
        let (is_ruled_off, has_figures) =
            (follows_a_rule(self.before, row, page), |row: &Row| row.iter().any(|run| run.is_figure));
        if let [title] = above {
            // A page's title may have buttons or a date beside it.
            let is_a_header = row.iter().all(Run::is_bold) && row.len() > 2 * title.len()
                || self.below.is_some_and(|below| follows_a_rule(row, below, page));
            let heads_its_card = (is_ruled_off || is_a_header) && row.len() > title.len() && !has_figures(row);
            return follows_a_break && (title[0].size > LARGER * LARGER * size_of_row(row) || heads_its_card);
        }
        let is_at_the_foot = bounds(row).bottom >= page.metrics.text.bottom;
        let is_a_footer = (follows_a_break || is_at_the_foot)
            && above.iter().all(|other| is_larger(other, row, LARGER))
            && (row.len() <= FEWEST_ALIKE || !stands_under(row, above));
        // As the headings of an invoice's items do, under the lines that give its number and date.
        let heads_a_wider_table =
            !has_figures(row) && above.iter().all(|other| other.len() < row.len()) && above.iter().any(has_figures);
        is_a_footer
            || (follows_a_break && !fits(row, &columns::of(above)))
            || ((follows_a_break || is_ruled_off) && heads_a_wider_table)
            || self.heads_other_columns(page)
    }

    /// Bold or underlined headings that do not stand under the cells above them.
    fn heads_other_columns(&self, page: &Page) -> bool {
        let Self { above, before, row, .. } = *self;
        let (has_digits, is_bold) =
            (|row: &Row| row.iter().any(Run::has_a_digit), |row: &Row| row.iter().all(Run::is_bold));
        row.len() >= FEWEST_ALIKE
            && !has_digits(row)
            && has_digits(before)
            && !is_bold(before)
            && self.below.is_some_and(|below| is_bold(row) || follows_a_rule(row, below, page))
            && !stands_under(row, above)
    }
}

/// Whether a lone line reaches in between a row's cells, which stand midway beside it and its neighbour.
fn reaches_into(line: &Row, row: &Row) -> bool {
    let (own, cells) = (bounds(line), bounds(row));
    line.len() == 1 && own.left > row[0].rect.right && own.right < cells.right && own.intersection(cells).height() > 0
}

/// Whether a lone run is the rest of a cell above it. One that starts with a capital counts only under a cell of text
/// after the first column, because a note on the table also starts at the left edge.
fn wraps_a_cell(run: &Run, above: &[Row]) -> bool {
    let cells = above.iter().rev().take(MOST_LINES).filter(|row| row.len() > 1).flat_map(|row| &row[1..]);
    run.starts_small()
        || cells.into_iter().any(|cell| !cell.is_figure && agree(cell.rect.left, run.rect.left, ALIGNED, run.size))
}

fn follows_a_rule(above: &Row, row: &Row, page: &Page) -> bool {
    page.rules().lies_between(middle_of_row(above) as u32..middle_of_row(row) as u32, row[0].rect.right)
}

/// Whether a row's runs each keep to one of the columns above, but for a few.
fn fits(row: &Row, columns: &[Column]) -> bool {
    let places: Vec<_> = row.iter().map(|run| columns::touched(columns, run)).collect();
    let strays = places.iter().filter(|place| place.len() != 1).count()
        + places.windows(2).filter(|two| two[0] == two[1]).count();
    strays * 2 <= row.len()
}

/// A line of a paragraph, or a caption: it starts in the first column or before, and reaches well into the next.
fn is_text_across(row: &Row, columns: &[Column]) -> bool {
    let whole = bounds(row);
    let is_reached = |column: &&Column| whole.left < column.end && column.start.midpoint(column.end) < whole.right;
    columns.iter().filter(is_reached).count() > 1 && row.iter().any(|run| run.is_wordy) && whole.left < columns[0].end
}
