//! What claims are judged against.

use std::sync::Arc;

use g6_page::Reading;

/// True once the call was cancelled. The judge then stops, and what it returns is thrown away.
pub type Cancelled<'a> = &'a dyn Fn() -> bool;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub readings: &'a [Arc<Reading>],
    /// Whether some pages that the claims may be about were not read.
    pub has_unread_pages: bool,
    /// Whether the claims are said to be all that the pages hold.
    pub is_complete: bool,
    /// Whether they answer a question whose right answer need not be printed.
    pub may_be_worked_out: bool,
    pub cancelled: Cancelled<'a>,
}

impl<'a> Case<'a> {
    pub fn of(readings: &'a [Arc<Reading>]) -> Self {
        Self { readings, has_unread_pages: false, is_complete: false, may_be_worked_out: false, cancelled: &|| false }
    }
}
