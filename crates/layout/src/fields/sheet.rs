//! A page as phrases in rows and ruled boxes, and which of them are neighbours.

use std::ops::Range;

use g6_page::value::{Notation, Written};
use g6_page::{Cell, Reading, Rect, Table, script};

use super::phrases::{self, Kind, Phrase, Placed};
use crate::rules::{Rule, Rules};
use crate::{middle, runs};

/// In font sizes. A taller frame holds a part of the page, and not one field.
const TALLEST_BOX: f32 = 14.0;
/// In font sizes: how far under a phrase the line that it is written on may lie.
const ON_A_LINE: f32 = 0.6;
/// Smaller print beside a field may put this many rows between its label and its value.
const MOST_ROWS_BETWEEN: usize = 4;

pub struct Sheet<'a> {
    pub reading: &'a Reading,
    /// Row by row, each from left to right.
    pub phrases: Vec<Phrase>,
    pub rows: Vec<Range<usize>>,
    /// These three have an entry for each phrase.
    pub row_of: Vec<usize>,
    pub boxes: Vec<Option<Rect>>,
    /// Whether it is in a table of figures, whose cells are named by their rows and columns.
    pub is_data: Vec<bool>,
    rules: Rules,
}

impl<'a> Sheet<'a> {
    pub fn of(reading: &'a Reading, rules: &[Rect]) -> Self {
        let backward = reading.words.iter().filter(|word| script::is_right_to_left(&word.text)).count();
        let width =
            reading.words.iter().map(|word| word.rect).chain(rules.iter().copied()).map(|rect| rect.right).max();
        let mirror = width.filter(|_| backward * 2 > reading.words.len());
        let seen = |rect: Rect| {
            mirror.map_or(rect, |width| Rect { left: width - rect.right, right: width - rect.left, ..rect })
        };
        let rules: Vec<Rect> = rules.iter().copied().map(seen).collect();
        let rules = Rules::new(&rules, runs::usual_size(reading.words.iter()));
        let words = reading.words.iter().enumerate().filter(|(_, word)| !word.style.turned && !word.style.struck);
        let placed = words.map(|(number, word)| Placed { number, word, rect: seen(word.rect) }).collect();

        let (mut phrases, mut rows, mut row_of) = (Vec::new(), Vec::new(), Vec::new());
        for row in runs::rows(placed, |own| own.rect) {
            let start = phrases.len();
            phrases.extend(phrases::of_row(&row, &rules));
            row_of.resize(phrases.len(), rows.len());
            rows.extend((phrases.len() > start).then_some(start..phrases.len()));
        }
        let mut in_data = vec![false; reading.words.len()];
        let cells = reading.tables().filter(|table| holds_figures(table)).flat_map(|table| table.rows.iter().flatten());
        cells.flat_map(|cell| &cell.words).for_each(|&word| in_data[word] = true);
        let is_data = phrases.iter().map(|phrase| in_data[phrase.words[0]]).collect();
        let boxes = phrases.iter().map(|phrase| box_around(phrase, &rules)).collect();
        Self { reading, phrases, rows, row_of, boxes, is_data, rules }
    }

    pub fn is_words(&self, phrase: usize) -> bool {
        self.phrases[phrase].kind == Kind::Words
    }

    pub fn is_figure(&self, phrase: usize) -> bool {
        self.phrases[phrase].kind == Kind::Figure
    }

    pub fn left_of(&self, phrase: usize) -> Option<usize> {
        phrase.checked_sub(1).filter(|&left| self.row_of[left] == self.row_of[phrase])
    }

    pub fn right_of(&self, phrase: usize) -> Option<usize> {
        Some(phrase + 1).filter(|&right| self.row_of.get(right) == Some(&self.row_of[phrase]))
    }

    pub fn is_alone(&self, phrase: usize) -> bool {
        self.rows[self.row_of[phrase]].len() == 1
    }

    /// The number of its line in the reading order. A row may cross several panes or columns, and a line does not.
    pub fn line_of(&self, phrase: usize) -> usize {
        self.reading.lines.partition_point(|line| line.words.end <= self.phrases[phrase].words[0])
    }

    /// Whether its line has one phrase before it, and no other.
    pub fn is_the_second_of_two(&self, phrase: usize) -> bool {
        let in_its_line = |other: Option<usize>| other.filter(|&other| self.line_of(other) == self.line_of(phrase));
        let first = in_its_line(self.left_of(phrase));
        first.is_some_and(|first| in_its_line(self.left_of(first)).is_none())
            && in_its_line(self.right_of(phrase)).is_none()
    }

    /// The first phrase under this one, if it is no more than `reach` font sizes away.
    pub fn under(&self, phrase: usize, reach: f32) -> Option<usize> {
        let own = self.phrases[phrase].rect;
        let below = self.rows[self.row_of[phrase] + 1..].iter().take(MOST_ROWS_BETWEEN).cloned();
        let first_overlapping = |row: Range<usize>| {
            let first = row.start + self.phrases[row.clone()].partition_point(|other| other.rect.right <= own.left);
            Some(first).filter(|&first| first < row.end && self.phrases[first].rect.left < own.right)
        };
        below.filter_map(first_overlapping).next().filter(|&lower| self.gap(phrase, lower) < reach)
    }

    /// From one phrase down to another, in font sizes.
    pub fn gap(&self, upper: usize, lower: usize) -> f32 {
        let (upper, lower) = (&self.phrases[upper], &self.phrases[lower]);
        (middle(lower.rect) - middle(upper.rect)) / upper.size.midpoint(lower.size) - 1.0
    }

    /// Whether two phrases begin, end or have their middles within `tolerance` font sizes of each other.
    pub fn are_aligned(&self, one: usize, other: usize, tolerance: f32) -> bool {
        let edges = |rect: Rect| [rect.left, rect.left.midpoint(rect.right), rect.right];
        let (one, other) = (&self.phrases[one], &self.phrases[other]);
        edges(one.rect).into_iter().zip(edges(other.rect)).any(|(a, b)| (a.abs_diff(b) as f32) < tolerance * one.size)
    }

    pub fn has_a_rule_between(&self, upper: usize, lower: usize) -> bool {
        let (upper, lower) = (self.phrases[upper].rect, self.phrases[lower].rect);
        self.rules.lies_between(middle(upper) as u32..middle(lower) as u32, lower.left.midpoint(lower.right))
    }

    pub fn has_a_rule_beside(&self, left: usize, right: usize) -> bool {
        let (left, right) = (self.phrases[left].rect, self.phrases[right].rect);
        self.rules.stands_between(left.right..right.left + 1, middle(right) as u32)
    }

    /// The line that a phrase is written on.
    pub fn line_under(&self, phrase: usize) -> Option<&Rule> {
        let Phrase { rect, size, .. } = self.phrases[phrase];
        let near = self.rules.level_within(middle(rect) as u32..rect.bottom + (ON_A_LINE * size) as u32);
        near.iter().find(|rule| rule.span.contains(&rect.left.midpoint(rect.right)))
    }
}

/// Between the nearest lines above and below. A side with no line is where those two end.
fn box_around(phrase: &Phrase, rules: &Rules) -> Option<Rect> {
    let (rect, reach) = (phrase.rect, (TALLEST_BOX * phrase.size) as u32);
    let (x, y) = (rect.left.midpoint(rect.right), middle(rect) as u32);
    let top = rules.level_within(y.saturating_sub(reach)..y).iter().rfind(|rule| rule.span.contains(&x))?;
    let bottom = rules.level_within(y..top.at + reach).iter().find(|rule| rule.span.contains(&x))?;
    let (start, end) = (top.span.start.max(bottom.span.start), top.span.end.min(bottom.span.end));
    let is_a_side = |rule: &&Rule| rule.span.contains(&y);
    let left = rules.upright_within(start..rect.left + 1).iter().rfind(is_a_side).map_or(start, |rule| rule.at);
    let right = rules.upright_within(rect.right..end).iter().find(is_a_side).map_or(end, |rule| rule.at);
    Some(Rect::new(left, top.at, right, bottom.at))
}

/// Whether a table has a header, and a column that is nearly all figures.
fn holds_figures(table: &Table) -> bool {
    let body = &table.rows[table.header_rows()..];
    let is_a_figure = |cell: &&&Cell| Written::of(&cell.text.to_string(), Notation::default()).is_some();
    let is_of_figures = |column: usize| {
        let filled: Vec<&Cell> = body.iter().map(|row| &row[column]).filter(|cell| !cell.text.is_empty()).collect();
        filled.len() > 1 && filled.iter().filter(is_a_figure).count() * 4 >= filled.len() * 3
    };
    table.header_rows() > 0 && (0..table.columns.len()).any(is_of_figures)
}
