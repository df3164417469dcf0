//! What parts one thing on a page from another: drawn [`rules`], the edges of a window's panes, and [`blanks`].
//!
//! Rules that meet are [`enclosures`]. Blanks that line up within a table part its [`columns`].

mod blanks;
pub mod columns;
pub mod enclosures;
mod rules;

use g6_page::{Rect, Word};

pub use self::rules::{Rule, Rules};
use crate::metrics::{Metrics, holds, is_exact, middle};
use crate::run::Run;

pub struct Separators {
    pub rules: Rules,
    /// Where one ground meets another down most of a screenshot, from left to right.
    pub pane_edges: Vec<Rect>,
}

impl Separators {
    /// The lines, cut wherever something parts two words.
    pub fn runs(&self, lines: Vec<Vec<Word>>, metrics: &Metrics) -> Vec<Run> {
        let (partings, mut runs) = (blanks::partings(&lines, metrics), Vec::new());
        for (line, partings) in lines.into_iter().zip(partings) {
            let mut words: Vec<Word> = Vec::new();
            for (at, word) in line.into_iter().enumerate() {
                let is_parted = |last: &Word| partings.binary_search(&at).is_ok() || self.stand_between(last, &word);
                if words.last().is_some_and(is_parted) {
                    runs.push(Run::new(std::mem::take(&mut words)));
                }
                words.push(word);
            }
            runs.push(Run::new(words));
        }
        runs
    }

    fn stand_between(&self, left: &Word, right: &Word) -> bool {
        self.rules.part(left.rect, right.rect)
            || self.pane_edges.iter().any(|edge| {
                (left.rect.right..right.rect.left).contains(&edge.left)
                    && (edge.top..edge.bottom).contains(&(middle(right.rect) as u32))
            })
    }
}

/// Where text is drawn as outlines, the stem of an "l" is a thin shape just as a rule is.
pub fn without_strokes(mut rules: Vec<Rect>, lines: &[Vec<Word>]) -> Vec<Rect> {
    let mut words: Vec<Rect> = lines.iter().flatten().filter(|word| !is_exact(word)).map(|word| word.rect).collect();
    words.sort_by_key(|word| word.top);
    let tallest = words.iter().map(|word| word.height()).max().unwrap_or(0);
    rules.retain(|&rule| {
        let y = middle(rule) as u32;
        let near =
            &words[words.partition_point(|word| word.top + tallest < y)..words.partition_point(|word| word.top <= y)];
        !near.iter().any(|&word| holds(word, rule) && rule.size().longest() <= word.height())
    });
    rules
}
