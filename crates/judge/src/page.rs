//! The pages as the judge sees them: their entries, their documents, and how well each word was read.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use g6_page::entries::{Entries, EntryId, Text, TextWord};
use g6_page::{Certainty, Reading, clip};

use crate::check::Found;
use crate::documents::{self, Documents};
use crate::sums::{self, Stated, Statements, Sum};

const LONGEST_LINE: usize = 200;

pub struct Page<'a> {
    pub entries: Entries<'a>,
    pub documents: Documents,
    /// The words that a sum shows to be read rightly.
    settled: HashSet<usize>,
}

impl<'a> Page<'a> {
    pub fn of(readings: &'a [Arc<Reading>]) -> Self {
        let mut entries = Entries::of(Text::of(readings, &[]));
        // Documents are told apart by their values, which each of them may write in its own way.
        let starts = documents::starts(&entries);
        if !starts.is_empty() && !entries.text.is_the_same_in_parts(&starts) {
            entries = Entries::of(Text::of(readings, &starts));
        }
        let documents = Documents::of(&mut entries, &starts);
        let is_all_exact = entries.text.words.iter().all(|own| own.word.certainty == Certainty::Exact);
        let settled = if is_all_exact { Vec::new() } else { sums::settled(&entries, &documents) };
        let settled = settled.into_iter().flat_map(|entry| entries[entry].words.clone()).collect();
        Self { entries, documents, settled }
    }

    /// The figures alone, which is enough to find something.
    pub fn of_figures(readings: &'a [Arc<Reading>]) -> Self {
        Self {
            entries: Entries::of_figures(Text::of(readings, &[])),
            documents: Documents(Vec::new()),
            settled: HashSet::new(),
        }
    }

    pub fn text(&self) -> &Text<'a> {
        &self.entries.text
    }

    /// That of the least certain word. A word that is unsure is doubtful, unless a sum has settled it.
    pub fn certainty(&self, words: impl IntoIterator<Item = usize>) -> Certainty {
        let of = |word: usize| match self.text().certainty([word]) {
            certainty if self.settled.contains(&word) => certainty.max(Certainty::Sure),
            certainty => certainty,
        };
        words.into_iter().map(of).min().unwrap_or(Certainty::Doubtful)
    }

    pub fn is_settled(&self, mut words: Range<usize>) -> bool {
        words.all(|word| self.settled.contains(&word))
    }

    pub fn sums(&self, statements: &Statements) -> Vec<Sum> {
        sums::tried(&self.entries, &self.documents, statements)
    }

    /// The page's own sums, as if each of its figures had been read.
    pub fn own_sums(&self) -> Vec<Sum> {
        let own = |figure: EntryId| {
            let is_confirmed = self.certainty(self.entries[figure].words.clone()) >= Certainty::Likely;
            Some(Stated {
                amount: self.entries[figure].amount()?.signed(),
                entry: Some(figure),
                is_confirmed,
                origin: None,
            })
        };
        self.sums(&Statements { stated: self.entries.figures().filter_map(own).collect(), ..Statements::default() })
    }
}

/// Where some words are, as far as they are on one page.
pub fn found(text: &Text, words: Range<usize>) -> Option<Found> {
    let TextWord { reading, index, .. } = *text.words.get(words.start)?;
    let place = reading.place(index..(index + words.len()).min(reading.words.len()))?;
    Some(Found { line: clip(&reading.line_around(index), LONGEST_LINE), page: reading.page, r#box: place })
}
