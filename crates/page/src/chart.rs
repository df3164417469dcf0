//! A chart's printed values, by category and series. All ranges are of the page's words.

use std::ops::Range;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chart {
    /// The legend's entries. Empty where there is one series, or the legend was not found.
    pub series: Vec<Range<usize>>,
    pub categories: Vec<Category>,
}

/// A bar, a group or a stack of bars, or a slice.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Category {
    pub name: Range<usize>,
    pub values: Vec<ChartValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChartValue {
    pub words: Range<usize>,
    /// The number of its series, where that is known.
    pub series: Option<usize>,
}

impl Chart {
    pub(crate) fn moved_by(mut self, words: usize) -> Self {
        let moved = |range: &mut Range<usize>| *range = range.start + words..range.end + words;
        self.series.iter_mut().for_each(moved);
        for category in &mut self.categories {
            moved(&mut category.name);
            category.values.iter_mut().for_each(|value| moved(&mut value.words));
        }
        self
    }
}
