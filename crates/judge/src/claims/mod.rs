//! A claim is a [`Claimed`] value and its [`Context`]. The two are kept apart, so that no value can choose its place.

mod claimed;
mod context;
mod html_grid;
pub mod json;
mod key;
pub mod labels;
pub mod markup;
mod neighbours;

pub use self::claimed::Claimed;
pub use self::context::{Context, Member, Others, Record};
pub use self::key::{Key, Step};
pub use self::neighbours::{Neighbour, Neighbours, Setting};
