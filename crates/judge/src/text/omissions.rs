//! The numbers and negations of the page that no word of the text faces.

use g6_page::{Certainty, clip};

use super::judged::Dispute;
use super::laid::Laid;
use super::spots::Cut;
use super::words::is_abbreviation;
use crate::check::Omission;
use crate::page::{Page, found};

const LONGEST: usize = 120;

/// Adds the surely read amounts among them to `disputes`.
pub fn of(cut: &Cut, laid: &Laid, page: &Page, is_faced: &[bool], disputes: &mut Vec<Dispute>) -> Vec<Omission> {
    let (entries, atoms) = (&page.entries, &page.text().atoms);
    let mut token_after = vec![cut.tokens.len(); atoms.len() + 1];
    laid.pairs.iter().for_each(|pair| token_after[pair.page.start] = cut.atoms[pair.claim.start].words.start);
    for at in (0..atoms.len()).rev().filter(|&at| !is_faced[at]) {
        token_after[at] = token_after[at + 1];
    }
    let is_on_an_axis = |at: usize| entries.figure_at(at).is_some_and(|figure| entries[figure].is_axis);
    let is_omitted =
        |&at: &usize| !is_faced[at] && (atoms[at].is_number || atoms[at].is_negation()) && !is_on_an_axis(at);
    let mut omitted: Vec<usize> = (0..atoms.len()).filter(is_omitted).collect();
    omitted.dedup_by_key(|at| atoms[*at].words.clone());
    let mut omissions = Vec::new();
    for at in omitted {
        let words = atoms[at].words.clone();
        let (text, certainty) = (page.text().printed(words.clone()), page.certainty(words.clone()));
        if certainty >= Certainty::Sure && g6_page::value::is_money(&text) {
            disputes.push(Dispute {
                token: token_after[at],
                is_missing: true,
                words: words.clone(),
                is_misreading: false,
            });
        }
        let found = found(page.text(), words).filter(|_| certainty >= Certainty::Likely && !is_abbreviation(&text));
        omissions.extend(found.map(|found| Omission { text: clip(&text, LONGEST), found }));
    }
    omissions
}
