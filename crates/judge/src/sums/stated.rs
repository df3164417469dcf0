//! The amounts that a caller read.

use g6_page::entries::EntryId;
use rust_decimal::Decimal;

use crate::check::Origin;
use crate::roles::Role;

#[derive(Clone)]
pub struct Stated {
    pub amount: Decimal,
    /// The figure of the page that it is about.
    pub entry: Option<EntryId>,
    pub is_confirmed: bool,
    pub origin: Option<Origin>,
}

pub struct Item {
    pub quantity: Option<Stated>,
    pub unit_price: Option<Stated>,
    pub amount: Option<Stated>,
}

#[derive(Default)]
pub struct Statements {
    pub stated: Vec<Stated>,
    /// What the keys of JSON say, which holds even where the page has no such figure.
    pub roles: Vec<(Role, Stated)>,
    pub items: Vec<Item>,
    pub is_complete: bool,
}
