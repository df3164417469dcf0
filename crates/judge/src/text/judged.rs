//! All that the judge says of a text.

use std::ops::Range;

use crate::judgement::Judgement;

/// A claim that the page disputes, or a number or negation that it has and the text lacks.
pub struct Dispute {
    /// The number of the caller's word, or of the one before which it is missing.
    pub token: usize,
    pub is_missing: bool,
    /// The page's words. Empty where the page has nothing there.
    pub words: Range<usize>,
    /// False for an omission that only matters if the text was meant to be complete.
    pub is_misreading: bool,
}

pub struct Judged {
    pub judgement: Judgement,
    pub disputes: Vec<Dispute>,
    /// The caller's words without markup.
    pub words: Vec<String>,
}
