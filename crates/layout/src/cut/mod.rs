//! A page cut into regions, in reading order. The strongest separators go first.
//!
//! 1. The blank between two [`receipts`], and the edges of a window's panes.
//! 2. What encloses text: a figure's drawing, a grid, and a card's frame ([`enclosed`]).
//! 3. [`gutters`], unless their two [`sides`] belong together row by row.
//! 4. Down each column, the places where its rows begin or cease to share their gutters ([`stretches`]).

mod enclosed;
mod gutters;
pub mod receipts;
mod sides;
mod stretches;

use g6_page::{Rect, UnreadPicture};

use crate::Page;
use crate::metrics::{FEWEST_ALIKE, centre, middle, share};
use crate::run::{Row, Run};
use crate::separators::Rules;
use crate::words::rows;

pub struct Region {
    pub rows: Vec<Row>,
    pub bond: Bond,
    /// The width of each character, if its type is fixed-width.
    pub pitch: Option<f32>,
    /// Whether it goes on down the column of the region before.
    pub follows: bool,
}

/// What holds a region together.
pub enum Bond {
    /// Its rows only stand one under another.
    Column,
    /// They share their gutters.
    Gutters,
    Grid(Rules),
    /// One box of a form.
    Box,
    Drawing,
    Picture(UnreadPicture),
}

impl Region {
    fn enclosed(runs: Vec<Run>, bond: Bond) -> Self {
        Self { rows: rows(runs, |run| run.rect), bond, pitch: None, follows: false }
    }
}

/// Something that has its place on the page.
enum Item {
    Run(Run),
    /// What a drawing, a grid or a frame holds, which is cut already.
    Enclosed {
        rect: Rect,
        regions: Vec<Region>,
    },
}

impl Item {
    fn rect(&self) -> Rect {
        match self {
            Self::Run(run) => run.rect,
            Self::Enclosed { rect, .. } => *rect,
        }
    }

    fn run(&self) -> Option<&Run> {
        match self {
            Self::Run(run) => Some(run),
            Self::Enclosed { .. } => None,
        }
    }
}

pub fn regions(runs: Vec<Run>, page: &Page) -> Vec<Region> {
    let mut regions = Vec::new();
    for (number, pane) in panes(runs, page).into_iter().enumerate() {
        // Only a page with a text layer has pictures, and only a screenshot has several panes.
        let pictures = if number == 0 { &page.pictures[..] } else { &[] };
        regions.extend(in_order(enclosed::items(pane, pictures, page), page));
    }
    regions
}

/// What stands above the first edge, then the panes from left to right, and then what stands below.
fn panes(mut runs: Vec<Run>, page: &Page) -> Vec<Vec<Run>> {
    let (mut panes, mut below) = (Vec::new(), Vec::new());
    for &edge in &page.separators.pane_edges {
        if !is_within_a_table(edge, &runs, page) {
            panes.push(runs.extract_if(.., |run| run.rect.bottom <= edge.top).collect());
            below.push(runs.extract_if(.., |run| run.rect.top >= edge.bottom).collect());
            panes.push(runs.extract_if(.., |run| centre(run.rect) <= edge.left).collect());
        }
    }
    panes.into_iter().chain([runs]).chain(below.into_iter().rev()).collect()
}

/// A table's shaded first column has figures beside it, or more rules across it than a title bar and a status bar make.
fn is_within_a_table(edge: Rect, runs: &[Run], page: &Page) -> bool {
    let level = page.rules().level_within(edge.top + 1..edge.bottom).iter();
    let across =
        level.filter(|rule| rule.span.start < edge.left / 2 && rule.span.end > edge.left + rule.span.len() as u32 / 4);
    let beside = runs.iter().filter(|run| run.rect.left > edge.left).flat_map(|run| &run.words);
    across.count() > FEWEST_ALIKE || 3.0 * share(beside, |word| word.text.contains(char::is_alphabetic)) <= 1.0
}

fn in_order(items: Vec<Item>, page: &Page) -> Vec<Region> {
    gutters::columns(items, page).into_iter().flat_map(|column| down_a_column(column, page)).collect()
}

fn down_a_column(mut items: Vec<Item>, page: &Page) -> Vec<Region> {
    items.sort_by_key(|item| middle(item.rect()) as u32);
    let (mut all, mut loose) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Run(run) => loose.push(run),
            Item::Enclosed { regions, .. } => {
                all.extend(stretches::of(std::mem::take(&mut loose), page));
                all.extend(regions);
            }
        }
    }
    all.extend(stretches::of(loose, page));
    all
}
