//! Every sum of the pages, worked out.

use std::collections::HashMap;

use g6_page::entries::{Entries, EntryId};

use super::books::Books;
use super::equation::Equation;
use super::stated::Statements;
use super::sum::{Rule, Sum};
use super::{bill, tables};
use crate::documents::Documents;

/// More sums that hold say nothing new, and a statement has one for each row.
const MOST_HOLDING_OF_A_RULE: usize = 12;

fn equations<'a>(books: &Books<'a>) -> Vec<Equation<'a>> {
    let mut equations = tables::equations(books);
    equations.extend(books.documents.0.iter().flat_map(|document| bill::equations(books, document)));
    equations
}

/// Those that fail come first.
pub fn tried(entries: &Entries, documents: &Documents, statements: &Statements) -> Vec<Sum> {
    let equations = equations(&Books::new(entries, documents, statements));
    let mut sums: Vec<Sum> = equations.iter().filter_map(|one| one.tried(entries, statements.is_complete)).collect();
    sums.sort_by_key(|sum| sum.holds);
    let mut holding: HashMap<Rule, usize> = HashMap::new();
    sums.retain(|sum| {
        let count = holding.entry(sum.rule).or_default();
        *count += usize::from(sum.holds);
        *count <= MOST_HOLDING_OF_A_RULE
    });
    sums
}

/// The figures of sums that hold to the cent. A reader hardly misreads them so that they still add up.
pub fn settled(entries: &Entries, documents: &Documents) -> Vec<EntryId> {
    let none = Statements::default();
    let mut settled: Vec<EntryId> =
        equations(&Books::new(entries, documents, &none)).iter().flat_map(Equation::settled).collect();
    settled.extend(documents.0.iter().flat_map(|document| bill::repeated_total(entries, document)));
    settled
}
