//! Whether a claimed value is a printed one. What follows from that is for [`crate::decide`] to say.

mod figures;
mod place;
mod spelt;
mod texts;

pub use self::figures::{doubt, likeness, likeness_of_atoms};
pub use self::place::{Place, Portion, SignRule};
pub use self::spelt::end_of_match;
