//! The verdicts on a text: every word with a digit, every box and every negation, and any word that spoils a copy.
//!
//! The text is cut into values ([`spots`]). One in a table is a member of its row ([`tables`]), and one after a label
//! has that for its key ([`lines`]). Each also has the words around it, as they were laid over the page ([`laid`]).

mod judged;
mod laid;
mod lines;
mod omissions;
mod spots;
mod tables;
mod verdicts;
mod words;

pub use self::judged::{Dispute, Judged};
pub use self::verdicts::judge;
