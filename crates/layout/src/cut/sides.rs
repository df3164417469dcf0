//! Whether the two sides of a gutter are two texts, or belong together row by row as a table's columns do.
//!
//! In a table, each entry on the left begins level with one on the right. Running text begins its paragraphs wherever
//! it likes, and a box of text keeps its own sizes and its own spacing.

use super::Item;
use crate::Page;
use crate::blocks::lists;
use crate::metrics::*;
use crate::run::{Run, bounds};
use crate::words::rows;

/// Shares of lines that stand level across a gutter. By chance, up to half do.
const MOSTLY_LEVEL: f32 = 0.6;
const HARDLY_LEVEL: f32 = 0.35;
const ALL_LEVEL: f32 = 0.8;

pub struct Sides<'a> {
    left: Side<'a>,
    right: Side<'a>,
    /// All that stands on the left, and not only what borders the gutter.
    all_left: Vec<&'a Run>,
    has_an_enclosure: bool,
}

/// The runs that border the gutter on one side, from the top down.
struct Side<'a>(Vec<&'a Run>);

impl<'a> Sides<'a> {
    pub(super) fn of(left: &[&'a Item], right: &[&'a Item]) -> Self {
        let runs = |items: &[&'a Item]| -> Vec<&'a Run> { items.iter().filter_map(|item| item.run()).collect() };
        let lines = |items: &[&'a Item]| rows(runs(items), |run| run.rect).into_iter();
        Self {
            left: Side(lines(left).filter_map(|row| row.last().copied()).collect()),
            right: Side(lines(right).filter_map(|row| row.first().copied()).collect()),
            all_left: runs(left),
            has_an_enclosure: left.iter().chain(right).any(|item| item.run().is_none()),
        }
    }

    /// Short texts, as on a slide or in a letterhead. Their lines may well be level, so they are known by how each is set.
    pub fn are_two_boxes(&self) -> bool {
        let are_addresses =
            self.all_left.len() == self.left.0.len() && self.left.is_an_address() && self.right.is_an_address();
        let (left, right) = (self.left.beside(&self.right), self.right.beside(&self.left));
        let are_lists = left.is_a_list() && right.is_a_list() && !left.has_a_row_label(&self.all_left);
        let heads = left.head_of_a_card().zip(right.head_of_a_card());
        let are_cards =
            heads.is_some_and(|(left, right)| (middle(left.rect) - middle(right.rect)).abs() < ALIGNED * left.size);
        // Near twice the step, a table has two lines in each of its rows.
        let steps = left.even_step().zip(right.even_step());
        let are_spaced_differently =
            steps.is_some_and(|(a, b)| (LARGER..2.0 / LARGER).contains(&(a.max(b) / a.min(b))));
        let are_set_apart = are_lists
            || are_cards
            || are_spaced_differently
            || left.is_a_title_beside(&right)
            || right.is_a_title_beside(&left);
        // However a curled receipt's amounts are spaced and sized, they belong to the labels before them.
        are_addresses || (are_set_apart && !right.is_figures())
    }

    /// `is_ruled` says that an upright rule runs along the gutter.
    pub fn are_two_columns(&self, is_ruled: bool, page: &Page) -> bool {
        let Self { left, right, .. } = self;
        let (fewest, level) = (left.0.len().min(right.0.len()), share_level(&left.0, &right.0));
        if self.has_an_enclosure {
            return !(fewest > 1 && right.is_figures() && level > ALL_LEVEL);
        }
        if self.all_left.iter().all(|run| run.only_word().is_some_and(lists::is_a_counter))
            || right.0.iter().all(|run| run.only_word().is_some_and(lists::is_mark))
        {
            return false;
        }
        let (left_beginnings, right_beginnings) = (left.beginnings(), right.beginnings());
        let begin_together = share_level(&left_beginnings, &right_beginnings);
        let stands_alone = |other: &Side, prose: &Side| {
            let is_narrow = bounds(other.0.iter().copied()).width() < bounds(prose.0.iter().copied()).width() / 2;
            let is_labels = other.is_figures() && is_narrow && level > MOSTLY_LEVEL;
            is_ruled || (fewest > 1 && !is_labels && begin_together < MOSTLY_LEVEL)
        };
        match (left.is_prose(), right.is_prose()) {
            (true, true) => {
                begin_together < ALL_LEVEL || left_beginnings.len().min(right_beginnings.len()) < FEWEST_ALIKE
            }
            (true, false) => stands_alone(right, left),
            (false, true) => stands_alone(left, right),
            (false, false) => {
                fewest >= FEWEST_ALIKE
                    && !self.are_labels_and_figures()
                    && ((is_ruled && !right.is_boxed(page)) || level < HARDLY_LEVEL)
            }
        }
    }

    /// A table's figures may stand midway beside a label of two lines, level with neither. An invoice's totals go on
    /// below its items, with labels of their own.
    fn are_labels_and_figures(&self) -> bool {
        let labels = bounds(self.left.0.iter().copied());
        let beside =
            Side(self.right.0.iter().copied().filter(|run| run.rect.intersection(labels).height() > 0).collect());
        [&self.right, &beside].iter().any(|side| side.is_figures() && self.left.0.len() < MOST_LINES * side.0.len())
    }
}

impl<'a> Side<'a> {
    /// Without the lines that end before the other side begins, such as the page's title.
    fn beside(&self, other: &Self) -> Self {
        let top = bounds(other.0.iter().copied()).top;
        Self(self.0.iter().copied().skip_while(|line| line.rect.bottom <= top).collect())
    }

    /// Most of its lines are wordy, and many go on from the line above.
    fn is_prose(&self) -> bool {
        let wordy = self.0.iter().filter(|run| run.is_wordy).count();
        let going_on = self.0.iter().filter(|run| run.is_wordy && run.may_go_on()).count();
        wordy >= FEWEST_ALIKE && wordy * 2 >= self.0.len() && going_on * 4 >= wordy
    }

    fn is_figures(&self) -> bool {
        most(&self.0, |run| run.is_figure)
    }

    /// A name, and under it a street with its number and a town with its code.
    fn is_an_address(&self) -> bool {
        let is_numbered = |run: &&&Run| run.words.len() > 1 && run.has_a_digit();
        (FEWEST_ALIKE..=MOST_LINES + 1).contains(&self.0.len())
            && (2..self.0.len()).contains(&self.0.iter().filter(is_numbered).count())
            && self.0.last().is_some_and(|last| is_numbered(&last))
            && (1..self.0.len()).all(|at| self.gap_above(at) < CLOSE_LINES)
            && !self.0.iter().any(|run| run.is_figure || run.has_money())
    }

    /// The left edges of a form's fields line up as a dividing rule does.
    fn is_boxed(&self, page: &Page) -> bool {
        self.0.windows(2).all(|two| {
            page.rules().lies_between(middle(two[0].rect) as u32..middle(two[1].rect) as u32, two[0].rect.right)
        })
    }

    /// In font sizes.
    fn gap_above(&self, at: usize) -> f32 {
        (self.0[at].rect.top as f32 - self.0[at - 1].rect.bottom as f32) / self.0[at].size
    }

    /// The lines that do not go on from the one above.
    fn beginnings(&self) -> Vec<&'a Run> {
        let usual = median((1..self.0.len()).map(|at| self.gap_above(at)).collect()).unwrap_or(0.0);
        let widest = (MUCH_LARGER * usual).clamp(CLOSE_LINES, LOOSEST_LINES);
        let goes_on = |at: usize| at > 0 && self.gap_above(at) < widest && self.0[at].may_go_on();
        (0..self.0.len()).filter(|&at| !goes_on(at)).map(|at| self.0[at]).collect()
    }

    /// How many lines after the first are not the rest of a wrapped one.
    fn further_entries(&self) -> usize {
        self.0.iter().skip(1).filter(|line| !line.starts_small()).count()
    }

    /// Several bullets, under a title at most.
    fn is_a_list(&self) -> bool {
        let items = self.0.iter().filter(|line| line.has_bullet()).count();
        items > 1 && self.further_entries() * 2 <= items * 3
    }

    /// Lists may be the cells of a table. Then the first item has its row's label before it.
    fn has_a_row_label(&self, all: &[&Run]) -> bool {
        let Some(item) = self.0.iter().find(|line| line.has_bullet()) else { return false };
        let is_before = |run: &&&Run| run.rect.right <= item.rect.left && run.rect.intersection(item.rect).height() > 0;
        all.iter().filter(is_before).any(|run| !run.has_bullet() && !run.starts_small())
    }

    /// A large title over one paragraph, or a large figure with a label and a remark. A table's column has more entries.
    fn head_of_a_card(&self) -> Option<&'a Run> {
        let head = *self.0.iter().take(2).max_by(|a, b| a.size.total_cmp(&b.size))?;
        let stands_out = |factor: f32| {
            let small = self.0.iter().filter(|line| head.size >= factor * line.size && !line.is_figure);
            self.0.len() > 1 && small.count() == self.0.len() - 1
        };
        let is_a_card = match head.is_figure {
            true => stands_out(MUCH_LARGER) && self.further_entries() <= 2,
            false => stands_out(LARGER * LARGER) && self.further_entries() <= 1 && self.0.len() >= FEWEST_ALIKE,
        };
        is_a_card.then_some(head)
    }

    /// As a page's title is beside the sender's address.
    fn is_a_title_beside(&self, other: &Self) -> bool {
        let [title] = self.0[..] else { return false };
        !title.is_figure
            && other.0.len() >= FEWEST_ALIKE
            && other.0.iter().all(|line| title.size > MUCH_LARGER * line.size)
    }

    /// From each line to the next, if that is the same all the way down.
    fn even_step(&self) -> Option<f32> {
        let steps = self.0.windows(2).map(|two| middle(two[1].rect) - middle(two[0].rect));
        let (least, most) = (steps.clone().fold(f32::MAX, f32::min), steps.fold(0.0, f32::max));
        (self.0.len() >= FEWEST_ALIKE && most < SAME_SIZE * SAME_SIZE * least).then(|| least.midpoint(most))
    }
}

/// Of the fewer lines, the share that stand level with one of the others. Both lists run from the top down.
pub fn share_level(a: &[&Run], b: &[&Run]) -> f32 {
    let (fewer, more) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    share(fewer, |run| {
        let (y, reach) = (middle(run.rect), FLUSH * run.size);
        more.get(more.partition_point(|other| middle(other.rect) < y - reach))
            .is_some_and(|other| middle(other.rect) <= y + reach)
    })
}
