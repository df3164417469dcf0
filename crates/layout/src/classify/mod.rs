//! Each region's kind, with the reasons for it. A region with no support is prose.

mod for_a_table;
mod look_alikes;

use g6_page::UnreadPicture;

use crate::Page;
use crate::cut::{Bond, Region};
use crate::run::Row;
use crate::separators::columns::{self, Column};

pub enum Kind {
    Prose,
    Code { pitch: f32 },
    Table { columns: Vec<Column> },
    Figure,
    Picture(UnreadPicture),
}

pub struct Support {
    pub kind: Kind,
    pub reasons: Vec<&'static str>,
}

/// Rows that share their gutters, with the columns between those.
struct Aligned<'a> {
    rows: &'a [Row],
    columns: &'a [Column],
    is_fixed_width: bool,
    page: &'a Page,
}

/// Something that can be seen in aligned rows.
struct Sign {
    name: &'static str,
    shows: fn(&Aligned) -> bool,
}

pub fn classify(region: &Region, page: &Page) -> Support {
    let text = |reason: Option<&'static str>| match region.pitch {
        Some(pitch) => Support { kind: Kind::Code { pitch }, reasons: vec!["fixed-width type"] },
        None => Support { kind: Kind::Prose, reasons: Vec::from_iter(reason) },
    };
    match &region.bond {
        Bond::Column => text(None),
        Bond::Box => text(Some("a form's box")),
        Bond::Drawing => Support { kind: Kind::Figure, reasons: vec!["labels of a drawing"] },
        Bond::Picture(picture) => Support { kind: Kind::Picture(*picture), reasons: vec!["not read"] },
        Bond::Grid(rules) => Support {
            kind: Kind::Table { columns: columns::in_a_grid(&region.rows, rules) },
            reasons: vec!["a drawn grid"],
        },
        Bond::Gutters => {
            let columns = columns::of(&region.rows);
            let aligned =
                Aligned { rows: &region.rows, columns: &columns, is_fixed_width: region.pitch.is_some(), page };
            let seen =
                |signs: &'static [Sign]| signs.iter().filter(|sign| (sign.shows)(&aligned)).map(|sign| sign.name);
            if let Some(look_alike) = seen(look_alikes::SIGNS).next() {
                return text(Some(look_alike));
            }
            let reasons: Vec<&str> = seen(for_a_table::SIGNS).collect();
            if reasons.is_empty() {
                text(Some("no sign of a table"))
            } else {
                Support { kind: Kind::Table { columns }, reasons }
            }
        }
    }
}

impl Aligned<'_> {
    /// Those with entries in several columns.
    fn full_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        let column_of = |run| columns::touched(self.columns, run).start;
        self.rows.iter().filter(move |row| column_of(&row[0]) < column_of(&row[row.len() - 1]))
    }

    /// The runs of such rows that keep to one column, from the top down.
    fn entries(&self, column: usize) -> impl Iterator<Item = &crate::run::Run> + Clone {
        self.full_rows().flatten().filter(move |run| columns::touched(self.columns, run) == (column..column + 1))
    }
}
