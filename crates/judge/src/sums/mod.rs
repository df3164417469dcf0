//! Arithmetic, in exact decimals: whether the figures of a reading add up, and whose fault it is if they do not.
//!
//! Each sum is an [`equation`] over the page's own figures. It is worked out twice, as printed and with the claims in
//! the places of the figures that they are about. A figure that the reading left out counts as printed, so that a
//! reading of some rows fails no sum, unless it is said to be complete.

mod all;
mod bill;
mod books;
mod equation;
mod stated;
mod sum;
mod tables;

pub use self::all::{settled, tried};
pub use self::stated::{Item, Stated, Statements};
pub use self::sum::{Fault, Rule, Sum};
