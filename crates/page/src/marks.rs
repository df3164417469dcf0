//! What a reader finds on a page, before it is laid out. All boxes are on the level page.

use serde::{Deserialize, Serialize};

use crate::{Rect, Size, Word};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub words: Vec<Word>,
    /// Ruled lines, with no height or no width.
    pub rules: Vec<Rect>,
    /// Where charts, diagrams and pictures are.
    pub figures: Vec<Rect>,
    /// Where the panes of a window meet, from left to right. Each has no width.
    pub pane_edges: Vec<Rect>,
    /// The words of watermarks and stamps, which lie across the rest.
    pub stamps: Vec<Word>,
    pub pictures: Vec<UnreadPicture>,
}

/// A small picture in a page of text, which was not read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct UnreadPicture {
    pub rect: Rect,
    /// In source pixels.
    pub place: Rect,
}

/// A page's marks as `g6-vision marks` prints them, for the layout's tests and its training.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub size: Size,
    /// A scan that was levelled is a part of its own.
    pub parts: Vec<Marks>,
}

impl From<Vec<Word>> for Marks {
    fn from(words: Vec<Word>) -> Self {
        Self { words, ..Self::default() }
    }
}
