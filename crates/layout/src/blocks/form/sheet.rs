//! A page as phrases in rows and ruled boxes, and which of them are neighbours.

use std::ops::Range;

use g6_page::value::{Notation, Written};
use g6_page::{Cell, Reading, Rect, Table, script};

use super::phrases::{self, Kind, Phrase, Placed};
use crate::metrics::{self, FEWEST_ALIKE, LARGER, NEAR, middle};
use crate::separators::{Rule, Rules, enclosures};
use crate::words;

pub struct Sheet<'a> {
    pub reading: &'a Reading,
    /// Row by row, each from left to right.
    pub phrases: Vec<Phrase>,
    pub rows: Vec<Range<usize>>,
    /// These three have an entry for each phrase.
    pub row_of: Vec<usize>,
    pub boxes: Vec<Option<Rect>>,
    /// Whether it is in a table of data, whose cells are named by their rows and columns.
    pub is_data: Vec<bool>,
    rules: Rules,
    /// Of all its text.
    width: u32,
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
        let size = metrics::usual_size(&reading.words);
        let rules = Rules::new(&rules, size);
        let words = reading.words.iter().enumerate().filter(|(_, word)| !word.style.turned && !word.style.struck);
        let placed = words.map(|(number, word)| Placed { number, word, rect: seen(word.rect) }).collect();

        let (mut phrases, mut rows, mut row_of) = (Vec::new(), Vec::new(), Vec::new());
        for row in words::rows(placed, |own| own.rect) {
            let start = phrases.len();
            phrases.extend(phrases::of_row(&row, &rules));
            row_of.resize(phrases.len(), rows.len());
            rows.extend((phrases.len() > start).then_some(start..phrases.len()));
        }
        let mut in_data = vec![false; reading.words.len()];
        let cells =
            reading.tables().filter(|table| holds_data(table, reading)).flat_map(|table| table.rows.iter().flatten());
        cells.flat_map(|cell| &cell.words).for_each(|&word| in_data[word] = true);
        let is_data = phrases.iter().map(|phrase| in_data[phrase.words[0]]).collect();
        let boxes = phrases.iter().map(|phrase| enclosures::box_around(phrase.rect, size, &rules)).collect();
        let width = metrics::around(phrases.iter().map(|phrase| phrase.rect)).width();
        Self { reading, phrases, rows, row_of, boxes, is_data, rules, width }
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
        // Smaller print beside a field may put several rows between its label and its value.
        let below = self.rows[self.row_of[phrase] + 1..].iter().take(FEWEST_ALIKE + 1).cloned();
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
        let (one, other) = (&self.phrases[one], &self.phrases[other]);
        metrics::line_up(one.rect, other.rect, tolerance, one.size)
    }

    pub fn has_a_rule_between(&self, upper: usize, lower: usize) -> bool {
        let (upper, lower) = (self.phrases[upper].rect, self.phrases[lower].rect);
        self.rules.lies_between(middle(upper) as u32..middle(lower) as u32, lower.left.midpoint(lower.right))
    }

    pub fn has_a_rule_beside(&self, left: usize, right: usize) -> bool {
        let (left, right) = (self.phrases[left].rect, self.phrases[right].rect);
        self.rules.stands_between(left.right..right.left + 1, middle(right) as u32)
    }

    /// Whether a rule is no edge of a box: it meets no wall, and does not run across the page.
    pub fn stands_free(&self, line: &Rule, size: f32) -> bool {
        let reach = (NEAR * size) as u32;
        let mut walls = self.rules.upright_within(line.span.start.saturating_sub(reach)..line.span.end + reach).iter();
        LARGER * (line.span.len() as f32) < self.width as f32
            && !walls
                .any(|wall| (wall.span.start.saturating_sub(reach / 2)..wall.span.end + reach / 2).contains(&line.at))
    }

    /// The line that a phrase is written on.
    pub fn line_under(&self, phrase: usize) -> Option<&Rule> {
        let Phrase { rect, size, .. } = self.phrases[phrase];
        let near = self.rules.level_within(middle(rect) as u32..rect.bottom + (NEAR * size) as u32);
        near.iter().find(|rule| rule.span.contains(&rect.left.midpoint(rect.right)))
    }
}

/// Whether a table has a header, and either that is bold over several columns, or a column is nearly all figures.
fn holds_data(table: &Table, reading: &Reading) -> bool {
    let body = &table.rows[table.header_rows()..];
    let is_a_figure = |cell: &&&Cell| Written::of(&cell.text.to_string(), Notation::default()).is_some();
    let is_of_figures = |column: usize| {
        let filled: Vec<&Cell> = body.iter().map(|row| &row[column]).filter(|cell| !cell.text.is_empty()).collect();
        filled.len() > 1 && filled.iter().filter(is_a_figure).count() * 4 >= filled.len() * 3
    };
    let is_bold =
        |row: &Vec<Cell>| row.iter().all(|cell| cell.words.first().is_some_and(|&word| reading.words[word].style.bold));
    let is_headed =
        table.columns.len() >= FEWEST_ALIKE && body.len() > 1 && is_bold(&table.rows[0]) && !body.iter().any(is_bold);
    table.header_rows() > 0 && (is_headed || (0..table.columns.len()).any(is_of_figures))
}
