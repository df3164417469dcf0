//! The roles that values have on a receipt, an invoice or a statement. A role is given only where it is sure.
//!
//! Three tables of named [`rule`]s decide: which role a label names ([`labels`]), which labelled amounts are not the
//! bill's own ([`exclusions`]), and which of several totals is the total ([`totals`]).

mod assign;
mod balances;
mod bill;
mod candidates;
mod dates;
mod exclusions;
mod holders;
mod labels;
mod owed;
mod parties;
mod role;
mod rule;
#[cfg(test)]
mod tests;
mod totals;

pub use self::assign::{balances_in, roles_in};
pub use self::candidates::money;
pub use self::holders::{Holders, ProvedSum, Roles};
pub use self::labels::{role_of_amount, roles_of_key};
pub use self::role::Role;
