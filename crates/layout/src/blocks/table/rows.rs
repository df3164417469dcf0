//! A table's rows, from its lines of text: the lines of a wrapped cell are joined.
//!
//! Rules decide where they part every row, unless figures are stacked between two of them. Elsewhere a line begins a
//! new row if it has figures of its own, or a new label in the first column: "Rent and" followed by "heating  850.00"
//! is one row.

use std::ops::Range;

use crate::metrics::*;
use crate::run::Run;

/// In font sizes: lines that are nearer than rows usually are by this much are one row.
const TIGHTER: f32 = 0.2;

/// One line of text, with its runs sorted into the columns.
pub struct TableLine {
    pub cells: Vec<Vec<Run>>,
    /// For each column, whether the line has a figure there that counts as its row's own.
    pub figures: Vec<bool>,
    pub y: u32,
    /// To the line above, in font sizes.
    pub gap: f32,
    pub follows_a_rule: bool,
    /// Whether a run reaches over several columns.
    pub spans: bool,
}

/// A reference number among the lines of a description is part of that text, so a figure counts only if it is money or
/// stands in a column that has many.
pub fn mark_figures(lines: &mut [TableLine], has_grid: bool) {
    let is_a_sign = |run: &Run| run.words.iter().all(|word| !word.text.contains(char::is_alphanumeric));
    let is_a_figure = |cell: &Vec<Run>| {
        cell.iter().any(|run| run.is_figure) && cell.iter().all(|run| run.is_figure || is_a_sign(run))
    };
    for column in 0..lines.first().map_or(0, |line| line.cells.len()) {
        let filled = lines.iter().map(|line| &line.cells[column]).filter(|cell| !cell.is_empty());
        let has_many = if has_grid { most(filled, is_a_figure) } else { 3.0 * share(filled, is_a_figure) > 1.0 };
        for line in lines.iter_mut() {
            let cell = &line.cells[column];
            line.figures.push(
                is_a_figure(cell) && (has_many || (line.filled() > 1 && !has_grid) || cell.iter().any(Run::has_money)),
            );
        }
    }
}

impl TableLine {
    fn has_figures(&self) -> bool {
        self.figures[1..].contains(&true)
    }

    fn has_labelled_figures(&self) -> bool {
        self.has_figures() && !self.cells[0].is_empty()
    }

    /// Whether it has money outside so many of its last columns.
    fn has_an_amount(&self, but_the_last: usize) -> bool {
        (0..self.cells.len())
            .rev()
            .skip(but_the_last)
            .any(|at| self.figures[at] && self.cells[at].iter().any(Run::has_money))
    }

    fn is_bold(&self) -> bool {
        self.cells.iter().flatten().all(Run::is_bold)
    }

    /// Several cells that each begin with a capital, and none of them in bold.
    fn is_a_plain_entry(&self) -> bool {
        let is_plain = |run: &Run| !run.is_bold() && run.words[0].text.starts_with(char::is_uppercase);
        self.filled() > 1 && self.cells.iter().flatten().all(is_plain)
    }

    /// After the first column, which may name a whole group of rows, every cell is filled and begins anew.
    fn is_a_new_entry(&self) -> bool {
        let begins_anew = |run: &Run| {
            !run.has_bullet()
                && !run.words[0].text.starts_with(|first: char| first.is_ascii_lowercase() || first == '(')
        };
        self.cells.len() > 2
            && self.cells[1..].iter().all(|cell| cell.first().is_some_and(begins_anew))
            && !self.is_bold()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The lines of a table, and how it sets them.
struct Body<'a> {
    lines: &'a [TableLine],
    /// Between two rows, in font sizes.
    usual_gap: f32,
    /// Where no label begins with a capital, a small letter does not show that a line goes on from the one above.
    has_capitals: bool,
    /// The first line that has a label and figures.
    first_entry: usize,
    /// Whether its cells stand midway beside taller ones, which shows where a label falls between two lines.
    is_centred: bool,
    /// How many of its last columns may hold a balance: one, or none if the last is a side of an account.
    balances: usize,
}

/// The lines between two rules.
struct Band {
    lines: Range<usize>,
    /// What its rows would be, going by their text alone.
    rows: Vec<Range<usize>>,
    /// How many of those have figures, and how many a label too.
    with_figures: usize,
    labelled: usize,
}

/// The lines of each row.
pub fn of(lines: &[TableLine], has_grid: bool) -> Vec<Range<usize>> {
    let (body, mut bands) = (Body::of(lines), Vec::<Band>::new());
    for band in lines.chunk_by(|_, below| !below.follows_a_rule) {
        let start = bands.last().map_or(0, |last| last.lines.end);
        bands.push(body.band(start..start + band.len()));
    }
    // Without a grid, three bands are just a header, a body and a total.
    let is_ruled_by_row =
        bands.len() >= FEWEST_ALIKE + usize::from(!has_grid) && nearly_all(&bands, |band| band.with_figures <= 1);
    let has_a_body = bands.len() > 1;

    let mut rows = Vec::new();
    for (number, band) in bands.into_iter().enumerate() {
        let own = &lines[band.lines.clone()];
        let is_the_header =
            number == 0 && has_a_body && own.len() <= MOST_LINES && (has_grid || !own.iter().any(|line| line.spans));
        // Stripes part rows as rules do, but two unshaded rows may lie between two stripes.
        let is_close = band.rows.len() <= FEWEST_ALIKE && own[1..].iter().all(|line| line.gap <= CLOSE_LINES);
        // A value may have its share or its error below it.
        let is_one_row = is_ruled_by_row && band.with_figures <= 2 && (has_grid || is_close);
        let is_a_box_of_text = has_grid && band.with_figures <= 1 && !is_a_list_of_entries(own);
        if band.labelled <= 1 && (is_the_header || is_one_row || is_a_box_of_text) {
            rows.push(band.lines);
        } else {
            rows.extend(band.rows);
        }
    }
    rows
}

/// Whether nearly each line begins anew in several cells, as in a table that is ruled only down its columns.
fn is_a_list_of_entries(lines: &[TableLine]) -> bool {
    let begins_anew = |line: &&TableLine| {
        line.filled() > 1 && line.cells[0].first().is_some_and(|label| !label.has_bullet() && !label.starts_small())
    };
    let entries = lines.iter().filter(begins_anew).count();
    entries > 1 && entries * 2 > lines.len()
}

impl<'a> Body<'a> {
    fn of(lines: &'a [TableLine]) -> Self {
        let has_capitals = lines.iter().filter_map(|line| line.cells[0].first()).any(|label| !label.starts_small());
        // Two lines that both have figures surely are two rows.
        let between_figures =
            lines.windows(2).filter(|two| two.iter().all(TableLine::has_figures)).map(|two| two[1].gap);
        let has_a_label = |line: &&TableLine| {
            line.filled() > 1 && line.cells[0].first().is_some_and(|run| !has_capitals || !run.starts_small())
        };
        let before_labels = || median(lines.iter().skip(1).filter(has_a_label).map(|line| line.gap).collect());
        let usual_gap = median(between_figures.collect()).or_else(before_labels).unwrap_or(0.0);
        let falls_between = |three: &[TableLine]| {
            three[1..].iter().all(|line| line.gap < -TIGHTER)
                && three.iter().map(|line| line.cells[0].is_empty()).eq([true, false, true])
        };
        let with_money =
            || lines.iter().filter(|line| line.cells.last().is_some_and(|last| last.iter().any(Run::has_money)));
        let is_a_side =
            with_money().any(TableLine::has_labelled_figures) && !with_money().any(|line| line.has_an_amount(1));
        Self {
            balances: usize::from(!is_a_side),
            lines,
            usual_gap,
            has_capitals,
            is_centred: lines.windows(3).any(falls_between),
            first_entry: lines.iter().position(TableLine::has_labelled_figures).unwrap_or(lines.len()),
        }
    }

    fn band(&self, lines: Range<usize>) -> Band {
        let mut rows: Vec<Range<usize>> = Vec::new();
        for at in lines.clone() {
            match rows.last_mut().filter(|row| self.goes_on(&self.lines[(*row).clone()], at)) {
                Some(row) => row.end = at + 1,
                None => rows.push(at..at + 1),
            }
        }
        let count =
            |has: fn(&TableLine) -> bool| rows.iter().filter(|&row| self.lines[row.clone()].iter().any(has)).count();
        Band {
            lines,
            with_figures: count(TableLine::has_figures),
            labelled: count(TableLine::has_labelled_figures),
            rows,
        }
    }

    /// Whether a line belongs to the row above it.
    fn goes_on(&self, row: &[TableLine], at: usize) -> bool {
        let line = &self.lines[at];
        let ends_a_bold_header = row.iter().all(TableLine::is_bold) && row[0].filled() > 1 && line.is_a_plain_entry();
        if line.gap > CLOSE_LINES
            || has_its_own_figures(line, row, self.balances)
            || ends_a_bold_header
            || self.opens_a_centred_row(row, at)
        {
            return false;
        }
        // The last line of a wrapped cell reaches in between the cells that stand midway beside it.
        let is_tight = line.gap < self.usual_gap - TIGHTER;
        if (line.gap < -TIGHTER && line.filled() == 1) || self.wraps_the_header(row, at, is_tight) {
            return true;
        }
        let is_under_text =
            |column: usize| line.figures[column] && row.iter().any(|above| !above.cells[column].is_empty());
        let has_a_label_above = row.iter().any(|above| !above.cells[0].is_empty());
        match line.cells[0].first() {
            _ if (1..line.cells.len()).any(is_under_text) => false,
            None if self.has_capitals
                && !is_tight
                && line.is_a_new_entry()
                && row.iter().all(TableLine::is_a_new_entry) =>
            {
                false
            }
            None => !row.iter().any(|above| above.spans && above.cells[0].is_empty()),
            Some(_) if !has_a_label_above => line.gap < 0.0 || is_tight || (self.is_centred && at >= self.first_entry),
            Some(_) if !self.has_capitals => {
                is_tight || (line.filled() == 1 && row.len() == 1 && !row[0].has_figures())
            }
            Some(label) => {
                let is_full = line.filled() == line.cells.len() && !line.cells.iter().flatten().all(Run::starts_small);
                is_tight || (label.starts_small() && (!is_full || row.iter().all(|above| above.filled() == 1)))
            }
        }
    }

    /// A browser sets a row's other cells midway beside a wrapped one, whose first line then stands above them. It is
    /// nearer to them than to the row before.
    fn opens_a_centred_row(&self, above: &[TableLine], at: usize) -> bool {
        let line = &self.lines[at];
        let mut nearer =
            self.lines[at + 1..].iter().take(MOST_LINES / 2).take_while(|next| next.gap + TIGHTER < line.gap);
        // The row above has as much under its label as over it.
        let is_past_its_end = |label: &TableLine| {
            line.y.abs_diff(label.y) as f32 > label.y.abs_diff(above[0].y) as f32 + ALIGNED * label.cells[0][0].size
        };
        let follows_a_whole_row = self.is_centred
            && line.cells[0].is_empty()
            && above.iter().rfind(|line| line.has_labelled_figures()).is_some_and(is_past_its_end);
        !line.has_figures()
            && (follows_a_whole_row
                || (line.filled() == 1
                    && above.iter().any(|other| other.filled() > 1)
                    && nearer.any(TableLine::has_figures)))
    }

    /// A heading over several columns, a title above and a subheading below are each a row of their own.
    fn wraps_the_header(&self, row: &[TableLine], at: usize, is_tight: bool) -> bool {
        let line = &self.lines[at];
        let is_in_the_header =
            at < self.first_entry && self.lines[at..].iter().take(MOST_LINES).any(TableLine::has_figures);
        let is_a_subheading = line.filled() <= 1 && !line.cells[0].is_empty();
        let follows_headings = 2.0 * line.gap < CLOSE_LINES && row.iter().any(|above| above.filled() > 1);
        is_in_the_header
            && !line.has_an_amount(0)
            && !row.iter().any(|above| above.spans)
            && !is_a_subheading
            && (is_tight || follows_headings)
    }
}

/// A figure under a figure, or a debit with its own description under a credit with its own. A balance in the last
/// column may stand by any line of its entry.
fn has_its_own_figures(line: &TableLine, row: &[TableLine], balances: usize) -> bool {
    let columns = || 0..line.cells.len();
    let is_under = |above: &TableLine| {
        let are_both_described = columns().any(|at| !line.cells[at].is_empty() && !above.cells[at].is_empty());
        columns().any(|at| line.figures[at] && above.figures[at])
            || (are_both_described && line.has_an_amount(balances) && above.has_an_amount(balances))
    };
    line.figures.contains(&true) && row.iter().any(is_under)
}
