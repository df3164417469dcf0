//! The documents that the pages hold. Most files are one, but a photo may show several receipts, and a PDF may be a
//! stack of invoices.

use std::ops::Range;

use g6_page::entries::Entries;

use crate::currency::{self, Currency};
use crate::roles::{Role, Roles, roles_in};

pub struct Document {
    pub words: Range<usize>,
    pub roles: Roles,
    pub currency: Option<Currency>,
}

/// In reading order.
pub struct Documents(pub Vec<Document>);

impl Documents {
    /// Also gives each date with no year that of its document.
    pub fn of(entries: &mut Entries, starts: &[usize]) -> Self {
        let mut ends = [&[0], starts, &[entries.text.words.len()]].concat();
        ends.dedup();
        let document = |two: &[usize]| {
            let (words, roles) = (two[0]..two[1], roles_in(entries, &(two[0]..two[1])));
            entries.complete_years(&words);
            Document { currency: currency::of(entries, &words, &roles), words, roles }
        };
        Self(ends.windows(2).map(document).collect())
    }

    /// The number of the document that a word is in.
    pub fn number_at(&self, word: usize) -> usize {
        self.0.partition_point(|document| document.words.end <= word)
    }

    pub fn at(&self, word: usize) -> Option<&Document> {
        self.0.get(self.number_at(word))
    }
}

/// The first word of each document but the first.
pub fn starts(entries: &Entries) -> Vec<usize> {
    let mut starts = starts_of_a_stack(entries);
    for (first_word, reading) in entries.text.pages() {
        let papers = reading.blocks.iter().filter(|block| block.begins_a_paper);
        starts.extend(papers.map(|block| first_word + block.words.start));
    }
    starts.retain(|start| (1..entries.text.words.len()).contains(start));
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// A page begins a document if the one before has had its total, and it has another number or another date. After a
/// numbered invoice, a page with no number, tax or payment is its annex.
fn starts_of_a_stack(entries: &Entries) -> Vec<usize> {
    if entries.text.pages().count() < 2 {
        return Vec::new();
    }
    let (mut starts, mut identity, mut has_total, mut is_numbered) = (Vec::new(), None, false, false);
    for (first_word, reading) in entries.text.pages() {
        let roles = roles_in(entries, &(first_word..first_word + reading.words.len()));
        let value_of = |role| Some(entries[roles.sure(role)?].meanings());
        let own = value_of(Role::InvoiceNumber).or_else(|| value_of(Role::Total).and(value_of(Role::Date)));
        let is_an_annex =
            is_numbered && [Role::InvoiceNumber, Role::Tax, Role::Paid].iter().all(|&role| roles.get(role).is_none());
        if has_total && !is_an_annex && own.is_some() && identity.is_some() && own != identity {
            starts.push(first_word);
            (identity, has_total, is_numbered) = (None, false, false);
        }
        identity = identity.or(own);
        is_numbered |= value_of(Role::InvoiceNumber).is_some();
        has_total |= value_of(Role::Total).is_some();
    }
    starts
}
