//! A text laid over the page, word by word. This only proposes a place for each claim, and is no evidence.

mod line;
mod lines;

pub use self::line::{Fit, Pair};
pub use self::lines::lines;
