//! A person's review of a spreadsheet's doubts: what is kept of it, what it shows, and the page that shows it.

pub mod doubts;
pub mod figures;
pub mod page;
pub mod record;
