//! The judge: a verdict on each claim about a page, from readings of that page.
//!
//! The caller's [`values`] or [`text`] are cut into [`claims`]. Each is a value and its context, such as its key, the
//! other members of its row, or the words around it. Then two steps are taken once for each:
//!
//! 1. [`locate`] sees only the context, and returns the evidence: what the [`page`] prints under that meaning.
//! 2. [`decide`] compares the value with the evidence. Nothing else gives a verdict.
//!
//! A model's free [`answer`] is judged as both.
//! [`sums`] checks the arithmetic. [`find`], [`fields`], [`papers`], a [`workbook`]'s [`sheets`] and a statement's [`ledger`] read the same
//! entries with no claims at all.

mod align;
pub mod answer;
mod case;
mod check;
mod claims;
mod column;
mod compare;
mod currency;
mod decide;
pub mod differences;
mod documents;
mod fields;
mod find;
mod judgement;
mod kinds;
mod ledger;
mod locate;
mod page;
mod papers;
mod roles;
mod search;
mod sheets;
mod slips;
mod sums;
#[cfg(test)]
mod tests;
pub mod text;
pub mod values;
mod workbook;

pub use self::case::{Cancelled, Case};
pub use self::check::{Basis, Check, Found, Omission, Reason, Verdict};
pub use self::claims::json::{bytes_of_pointers, has_claims};
pub use self::claims::labels::{Cited, Labels};
pub use self::column::names_codes;
pub use self::fields::{Field, fields};
pub use self::find::{Match, find};
pub use self::judgement::{Counts, Judgement};
pub use self::kinds::Kind;
pub use self::ledger::Ledger;
pub use self::papers::{Paper, papers};
pub use self::roles::Role;
pub use self::sheets::{Entry, Sheet};
pub use self::sums::{Fault, Rule, Sum};
pub use self::workbook::{Sheets, sheets};
