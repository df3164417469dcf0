//! Finding what the page prints under a claim's meaning. Nothing here is given the claim's own value.
//!
//! There are four kinds of evidence: a role ([`by_role`]), a label or a row with its column's heading ([`by_name`]),
//! the row that a record's other members stand in ([`by_row`]), and the same words around it ([`by_neighbours`]).

mod by_name;
mod by_neighbours;
mod by_role;
mod by_row;
mod cells;
mod evidence;
mod fit;
mod items;
mod label;
mod locator;
mod names;
mod till;
mod which_document;

pub use self::by_role::roles_of;
pub use self::evidence::{Evidence, Lack, Places, Target, Weight};
pub use self::locator::Locator;
