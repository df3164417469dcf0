//! One pass over a document's pages, for what no page shows alone.

mod continued;
mod furniture;
mod headings;

use g6_page::Reading;

pub use self::headings::HeadingCandidate;

/// What to do with page numbers, and with headers and footers that repeat.
#[derive(Clone, Copy, PartialEq)]
pub enum Furniture {
    Once,
    Keep,
}

/// `pages` are in order. The first `context` of them are not wanted themselves: they only show how the document sets
/// its headings, and the table that the next page goes on with. Returns whether any furniture was left out.
pub fn join_pages(pages: &mut [Reading], context: usize, wanted: Furniture) -> bool {
    let margins = furniture::find(pages);
    continued::join(pages, &margins);
    headings::mark(pages, &margins);
    wanted == Furniture::Once && furniture::leave_out(&mut pages[context..], &margins[context..])
}

/// For training the classifier of headings.
pub fn heading_candidates(pages: &[Reading]) -> Vec<HeadingCandidate> {
    headings::candidates(pages, &furniture::find(pages))
}
