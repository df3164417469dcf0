//! The words without a digit that are claims: a negation, a word after one that was dropped, and a word that differs in
//! what is otherwise a copy.

use std::ops::Range;

use g6_page::entries::Text;
use g6_page::{Certainty, words};

use super::laid::Laid;
use super::spots::{Cut, Spot};
use crate::align::{Fit, Pair};
use crate::claims::{Neighbours, Setting};

/// A reader misspells words, so its word stands against the caller's only where it read nearly all the others alike.
const COVERAGE_TO_DISPUTE_WORDS: f64 = 0.9;
/// A PDF's own text is spelt right, so there it is enough that the caller is clearly copying this page.
const COVERAGE_TO_DISPUTE_EXACT_WORDS: f64 = 0.75;
/// Shorter words are too easily laid over the wrong one.
const SHORTEST_DISPUTED_WORD: usize = 3;
/// At the end of a line a word has neighbours on one side only, and so many of them must be the page's.
const COPIED_BESIDE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Why {
    Negation,
    /// The page has a negation before it.
    DroppedNegation,
    Differs,
}

pub struct Word {
    pub spot: Spot,
    pub neighbours: Neighbours,
    pub why: Why,
}

struct Words<'a> {
    cut: &'a Cut,
    laid: &'a Laid<'a>,
    page: &'a Text<'a>,
    is_faced: &'a [bool],
    coverage: f64,
}

pub fn claims(cut: &Cut, laid: &Laid, page: &Text, is_faced: &[bool]) -> Vec<Word> {
    let words = Words { cut, laid, page, is_faced, coverage: laid.coverage(0..cut.atoms.len()) };
    (0..cut.atoms.len()).filter_map(|at| words.claim(at)).collect()
}

/// "No." and "No:" stand for "number".
pub fn is_abbreviation(word: &str) -> bool {
    word.get(..3).is_some_and(|start| ["no.", "no:", "no#"].contains(&start.to_lowercase().as_str()))
        && !word.starts_with("no.")
}

impl Words<'_> {
    fn claim(&self, at: usize) -> Option<Word> {
        let (atom, pair) = (&self.cut.atoms[at], self.laid.pair_of(at));
        let text = &self.cut.tokens[atom.words.start].text;
        let has_a_digit = text.contains(char::is_numeric);
        let why = match pair {
            _ if atom.is_negation() && !is_abbreviation(text) && !has_a_digit => Why::Negation,
            Some(pair) if pair.claim.start == at && self.follows_a_dropped_negation(pair) => Why::DroppedNegation,
            _ if !has_a_digit && self.spoilt_word(at).is_some() => Why::Differs,
            _ => return None,
        };
        let mut neighbours = self.laid.around(&(at..at + 1), Setting::Running);
        match why {
            Why::Negation if pair.is_some_and(|pair| self.may_be_the_same_negation(text, pair)) => {
                neighbours.proposed = None
            }
            Why::Negation => neighbours.may_be_absent = true,
            Why::DroppedNegation => neighbours.proposed = pair.map(|pair| pair.page.start - 1..pair.page.end),
            Why::Differs => neighbours.proposed = self.spoilt_word(at).map(|place| place..place + 1),
        }
        Some(Word { spot: self.cut.spot(at..at + 1, None), neighbours, why })
    }

    /// "is not" for "isn't", or a reader's "nol", is no other statement.
    fn may_be_the_same_negation(&self, text: &str, pair: &Pair) -> bool {
        let printed = &self.page.atoms[pair.page.start];
        let may_be_misread = || {
            strsim::levenshtein(&printed.text, &words::gist(text)) <= 1
                && self.page.certainty(printed.words.clone()) < Certainty::Exact
        };
        pair.fit != Fit::Equal && (printed.is_negation() || may_be_misread())
    }

    fn equal_pair(&self, atom: usize) -> Option<&Pair> {
        self.laid.pair_of(atom).filter(|pair| pair.fit == Fit::Equal)
    }

    fn follows_a_dropped_negation(&self, pair: &Pair) -> bool {
        let Some(skipped) = pair.page.start.checked_sub(1).filter(|&skipped| !self.is_faced[skipped]) else {
            return false;
        };
        let (negation, before) = (&self.page.atoms[skipped], pair.claim.start.checked_sub(1));
        if pair.fit != Fit::Equal || !negation.is_negation() {
            return false;
        }
        let is_hemmed_in =
            before.and_then(|before| self.equal_pair(before)).is_some_and(|before| before.page.end == skipped);
        let starts_its_line =
            before.is_none_or(|before| self.cut.atoms[before].row != self.cut.atoms[pair.claim.start].row);
        let opens_its_phrase = starts_its_line && negation.row == self.page.atoms[pair.page.start].row;
        let is_numbering = is_abbreviation(&self.page.printed(negation.words.clone()))
            || (negation.text == "no" && self.page.atoms[pair.page.start].is_number);
        !is_numbering && (is_hemmed_in || opens_its_phrase)
    }

    /// The page's word between the same two, or at the same end of a sentence that is otherwise copied.
    fn word_in_its_place(&self, at: usize) -> Option<usize> {
        let (before, after) = (self.equal_pair(at.wrapping_sub(1)), self.equal_pair(at + 1));
        let is_copied = |mut words: Range<usize>| words.all(|word| self.equal_pair(word).is_some());
        let line = self.cut.line_of(at);
        let ends_a_sentence = |word: usize| {
            let is_last = self.page.atoms.get(word + 1).is_none_or(|next| next.row != self.page.atoms[word].row);
            is_last || self.page.word_of(word).word.text.ends_with('.')
        };
        match (before.map(|pair| pair.page.end), after.and_then(|pair| pair.page.start.checked_sub(1))) {
            (Some(next), Some(previous)) if next == previous => Some(next),
            (Some(next), _)
                if at + 1 == line.end && line.len() > COPIED_BESIDE && is_copied(at - COPIED_BESIDE..at) =>
            {
                Some(next)
                    .filter(|&next| next < self.page.atoms.len() && ends_a_sentence(next) && !ends_a_sentence(next - 1))
            }
            (_, Some(previous))
                if at == line.start && line.len() > COPIED_BESIDE && is_copied(at + 1..at + 1 + COPIED_BESIDE) =>
            {
                Some(previous).filter(|&previous| {
                    previous.checked_sub(1).is_none_or(ends_a_sentence) && !ends_a_sentence(previous)
                })
            }
            _ => None,
        }
    }

    /// The page's word, if the caller's differs from it in what is otherwise a copy.
    fn spoilt_word(&self, at: usize) -> Option<usize> {
        let place = self.word_in_its_place(at).filter(|_| self.equal_pair(at).is_none())?;
        let (claimed, printed) = (&self.cut.atoms[at], &self.page.atoms[place]);
        let is_a_whole_word = [at.wrapping_sub(1), at + 1]
            .iter()
            .all(|&other| self.cut.atoms.get(other).is_none_or(|other| other.words != claimed.words));
        let are_words = [claimed, printed]
            .iter()
            .all(|word| !word.is_number && word.text.chars().count() >= SHORTEST_DISPUTED_WORD);
        let is_exact = self.page.certainty(printed.words.clone()) == Certainty::Exact;
        let is_a_copy =
            self.coverage >= if is_exact { COVERAGE_TO_DISPUTE_EXACT_WORDS } else { COVERAGE_TO_DISPUTE_WORDS };
        (is_a_whole_word && are_words && claimed.text.is_ascii() == printed.text.is_ascii() && is_a_copy)
            .then_some(place)
    }
}
