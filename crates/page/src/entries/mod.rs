//! Each printed value of some pages, listed once, with all that the page calls it.
//!
//! An [`Entry`] is a figure, such as an amount, a date or a tick box, or a text, such as a name or a status. Its
//! [`Name`]s are its label, its row, its column and its section. Verdicts, fields, search and spreadsheets all read
//! this list.

mod columns;
mod dates;
mod grids;
mod labels;
mod list;
mod sections;
mod signs;
mod text;
mod texts;
mod units;

pub use self::list::{
    CellAt, Entries, Entry, EntryId, Grid, GridId, GridRow, Name, NameId, Naming, Printed, Row, RowId,
};
pub use self::text::{Text, TextWord};

impl<'a> Entries<'a> {
    pub fn of(text: Text<'a>) -> Self {
        let mut entries = Self::of_figures(text);
        entries.add_tables();
        entries.add_texts();
        entries.add_charts();
        entries.add_labels();
        entries.add_columns();
        entries.add_sections();
        entries.complete_units();
        entries.complete_signs();
        entries.complete_dates();
        entries
    }
}
