//! What a page says, as plain data: its words, and the tree of blocks that they stand in.
//!
//! A reader gives [`Marks`], and the layout makes a [`Reading`] of them. [`markdown`], spreadsheets and the judge are
//! all views of that one tree, and all read its numbers and dates through [`value`]. [`entries`] lists each
//! printed value once, with all that the page calls it.

mod chart;
pub mod entries;
mod field;
mod geometry;
pub mod languages;
pub mod markdown;
mod marks;
mod orientation;
mod passage;
pub mod script;
pub mod sets;
mod table;
mod text;
mod tree;
pub mod value;
mod word;
pub mod wording;
pub mod words;

#[doc(hidden)]
pub use regex_lite;

pub use self::chart::{Category, Chart, ChartValue};
pub use self::field::{Field, Placing};
pub use self::geometry::{Area, Rect, Size};
pub use self::marks::{Marks, Recording, UnreadPicture};
pub use self::orientation::Orientation;
pub use self::passage::{Passage, Span};
pub use self::table::{Cell, Table};
pub use self::text::clip;
pub use self::tree::{Block, Content, InvoiceData, Line, QrCode, ReadBy, Reading};
pub use self::word::{Certainty, NOT_TICKED, Style, TICKED, Word, joined, typed};
