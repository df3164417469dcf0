//! The page's figures with the caller's.

use std::collections::HashMap;

use g6_page::entries::{Entries, EntryId};
use g6_page::value::Amount;

use super::equation::Figure;
use super::stated::{Stated, Statements};
use crate::documents::Documents;

pub struct Books<'a> {
    pub entries: &'a Entries<'a>,
    pub documents: &'a Documents,
    pub statements: &'a Statements,
    by_entry: HashMap<EntryId, &'a Stated>,
}

impl<'a> Books<'a> {
    pub fn new(entries: &'a Entries<'a>, documents: &'a Documents, statements: &'a Statements) -> Self {
        let mut by_entry = HashMap::new();
        for (entry, stated) in statements.stated.iter().filter_map(|stated| Some((stated.entry?, stated))) {
            by_entry.entry(entry).or_insert(stated);
        }
        Self { entries, documents, statements, by_entry }
    }

    pub fn figure(&self, entry: EntryId) -> Figure<'a> {
        Figure {
            printed: self.entries[entry].amount().map(Amount::signed),
            entry: Some(entry),
            stated: self.by_entry.get(&entry).copied(),
        }
    }

    pub fn figure_of(&self, stated: &'a Stated) -> Figure<'a> {
        let printed = stated.entry.and_then(|entry| self.figure(entry).printed);
        Figure { printed, entry: stated.entry, stated: Some(stated) }
    }
}
