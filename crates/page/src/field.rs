//! A label with its value.

use serde::Serialize;

/// Where a label stands, seen from its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Placing {
    /// In the same ruled box.
    Boxed,
    Beside,
    Above,
    /// Under the line that the value is written on.
    Below,
    /// It is the number of a form's line, which is repeated just before the value.
    LineNumber,
}

/// All numbers are those of the page's words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Field {
    pub label: Vec<usize>,
    /// Line by line.
    pub value: Vec<Vec<usize>>,
    pub placing: Placing,
}

impl Field {
    pub(crate) fn moved_by(mut self, words: usize) -> Self {
        self.label.iter_mut().chain(self.value.iter_mut().flatten()).for_each(|word| *word += words);
        self
    }
}
