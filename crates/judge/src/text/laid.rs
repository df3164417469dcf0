//! A text laid over the page, and the neighbours that this gives each claim.

use std::ops::Range;

use g6_page::Certainty;
use g6_page::entries::Text;
use g6_page::value::is_year;
use g6_page::wording::Wording;

use super::spots::Cut;
use crate::align::{self, Fit, Pair};
use crate::case::Cancelled;
use crate::claims::{Neighbour, Neighbours, Setting};
use crate::judgement::share;

/// On each side. A row of a wide table has no more between its label and its last figure.
const MOST_NEIGHBOURS: usize = 24;
/// In letters. The aligner itself knows longer words with a wrong letter.
const SHORT_WORD: usize = 3;

pub struct Laid<'a> {
    cut: &'a Cut,
    page: &'a Text<'a>,
    pub pairs: Vec<Pair>,
    /// For each of the text's atoms.
    pair_of: Vec<Option<usize>>,
    is_filler: Vec<bool>,
}

impl<'a> Laid<'a> {
    pub fn over(page: &'a Text<'a>, cut: &'a Cut, cancelled: Cancelled) -> Self {
        let pairs: Vec<Pair> =
            align::lines(&cut.atoms, page, cancelled).into_iter().flat_map(|line| line.pairs).collect();
        let mut pair_of = vec![None; cut.atoms.len()];
        pairs.iter().enumerate().for_each(|(at, pair)| pair_of[pair.claim.clone()].fill(Some(at)));
        let is_filler = cut.atoms.iter().map(|atom| !atom.is_number && Wording::of([atom]).is_empty()).collect();
        Self { cut, page, pairs, pair_of, is_filler }
    }

    pub fn pair_of(&self, atom: usize) -> Option<&Pair> {
        self.pairs.get((*self.pair_of.get(atom)?)?)
    }

    pub fn is_alike(&self, pair: &Pair) -> bool {
        let (own, printed) = (&self.cut.atoms[pair.claim.start], &self.page.atoms[pair.page.start]);
        // A reader's "Keg" for "Reg".
        let may_be_misread = || {
            let is_read = self.page.certainty(printed.words.clone()) < Certainty::Exact;
            is_read
                && own.text.len() == printed.text.len()
                && (2..=SHORT_WORD).contains(&own.text.len())
                && strsim::levenshtein(&own.text, &printed.text) == 1
        };
        pair.fit == Fit::Equal || (!own.is_number && (pair.fit == Fit::Similar || may_be_misread()))
    }

    /// The share of these atoms that were found.
    pub fn coverage(&self, atoms: Range<usize>) -> f64 {
        share(atoms.clone().filter(|&at| self.pair_of(at).is_some_and(|pair| self.is_alike(pair))).count(), atoms.len())
    }

    pub fn around(&self, atoms: &Range<usize>, setting: Setting) -> Neighbours {
        let row = self.cut.atoms[atoms.start].row;
        let neighbour = |at: usize| {
            let (atom, pair) = (&self.cut.atoms[at], self.pair_of(at));
            // Two words may face one, and then count once.
            let is_counted = !atom.is_raised
                && pair.is_none_or(|pair| pair.claim.start == at && (pair.claim.end <= atoms.start || at >= atoms.end));
            is_counted.then(|| Neighbour {
                faced: pair.map(|pair| pair.page.clone()),
                is_alike: pair.is_some_and(|pair| self.is_alike(pair)),
                is_number: atom.is_number,
                is_year: is_year(&atom.text),
                is_filler: self.is_filler[at],
                is_in_its_line: atom.row == row,
            })
        };
        let own = self.own_pairs(atoms);
        Neighbours {
            setting,
            before: (0..atoms.start).rev().filter_map(neighbour).take(MOST_NEIGHBOURS).collect(),
            after: (atoms.end..self.cut.atoms.len()).filter_map(neighbour).take(MOST_NEIGHBOURS).collect(),
            proposed: own.iter().map(|pair| pair.page.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)),
            is_second: own.iter().any(|pair| pair.is_second),
            may_be_absent: false,
        }
    }

    /// Those of its first number, and of what stands with that on the page.
    fn own_pairs(&self, atoms: &Range<usize>) -> Vec<&Pair> {
        let all: Vec<&Pair> = atoms.clone().filter_map(|at| self.pair_of(at)).collect();
        let has_a_number = self.cut.atoms[atoms.clone()].iter().any(|atom| atom.is_number);
        let first = all
            .iter()
            .find(|pair| !has_a_number || self.cut.atoms[pair.claim.clone()].iter().any(|atom| atom.is_number));
        let Some(first) = first.map(|first| first.page.start) else { return Vec::new() };
        let belongs = |pair: &&Pair| {
            pair.page.start.abs_diff(first) <= atoms.len()
                && (pair.page.start == first || pair.fit != Fit::Other || self.cut.atoms[pair.claim.start].is_number)
        };
        all.into_iter().filter(belongs).collect()
    }
}
