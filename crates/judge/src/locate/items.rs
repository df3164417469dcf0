//! An item is a row, or two where a till prints a name on one line and its figures on another.

use std::collections::HashMap;

use g6_page::entries::{Entries, EntryId, RowId};

/// In letters. A unit or a tax code, such as "pcs" or "SR", is no longer.
const LONGEST_UNIT: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Half {
    Name,
    Figures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub first: RowId,
    second: Option<RowId>,
}

impl Item {
    pub fn rows(self) -> impl Iterator<Item = RowId> + Clone {
        [Some(self.first), self.second].into_iter().flatten()
    }

    pub fn figures(self, entries: &Entries) -> impl Iterator<Item = EntryId> + Clone {
        self.rows().flat_map(|row| &entries[row].figures).copied()
    }

    pub fn texts(self, entries: &Entries) -> impl Iterator<Item = EntryId> + Clone {
        self.rows().flat_map(|row| &entries[row].texts).copied()
    }

    pub fn entries(self, entries: &Entries) -> impl Iterator<Item = EntryId> + Clone {
        self.figures(entries).chain(self.texts(entries))
    }
}

/// Those of two rows, by either row.
pub struct Items(HashMap<RowId, Item>);

impl Items {
    /// Where names and figures take turns, the first and the last line show which of the two comes first.
    pub fn of(entries: &Entries) -> Self {
        let halves: Vec<(RowId, Option<Half>)> = entries.rows().map(|row| (row, half(entries, row))).collect();
        let mut items = HashMap::new();
        for run in halves.chunk_by(|a, b| a.1.is_some() && b.1.is_some() && a.1 != b.1) {
            let starts_with_a_stray = run.len() % 2 == 1 && run[0].1 == Some(Half::Figures);
            for two in run[usize::from(starts_with_a_stray)..].chunks_exact(2) {
                let item = Item { first: two[0].0, second: Some(two[1].0) };
                items.extend([(two[0].0, item), (two[1].0, item)]);
            }
        }
        Self(items)
    }

    pub fn with(&self, row: RowId) -> Item {
        self.0.get(&row).copied().unwrap_or(Item { first: row, second: None })
    }
}

fn half(entries: &Entries, row: RowId) -> Option<Half> {
    let own = &entries[row];
    if entries.heads_columns(row) || own.grid.is_some_and(|grid| entries[grid].is_chart) {
        return None;
    }
    let is_a_word =
        |at: usize| entries.text.atoms[at].text.chars().count() > LONGEST_UNIT && entries.figure_at(at).is_none();
    let has_a_price = own.figures.iter().any(|&figure| is_a_price(entries, figure));
    match (own.atoms.clone().any(is_a_word), has_a_price) {
        (true, false) => Some(Half::Name),
        (false, true) => Some(Half::Figures),
        _ => None,
    }
}

/// Whether a figure is written as money is: with a currency, decimals or a separator of thousands.
pub fn is_a_price(entries: &Entries, figure: EntryId) -> bool {
    let own = &entries[figure];
    let has_a_separator = || entries.text.atoms[own.atoms()].iter().any(|atom| atom.text.contains(['.', ',', '\'']));
    own.plain_amount().is_some_and(|amount| amount.unit.is_some() || has_a_separator())
}
