//! Finding a string among words although some of its characters were misread.

use std::ops::Range;

use crate::read::{Word, words};

/// One character in this many may be wrong, missing or extra. A shorter string must be read rightly.
const CHARACTERS_AN_ERROR: usize = 6;
/// A string shorter than this is only sought as whole words, or "Ann" would hide "Planning".
const SHORTEST_PART_OF_A_WORD: usize = 5;

/// Letters and digits only, with those that readers confuse made one.
fn shapes(text: &str) -> Vec<char> {
    words::shapes(&words::letters(&words::fold(text))).chars().collect()
}

/// The words that hold each occurrence.
pub fn find(words: &[Word], sought: &str) -> Vec<Range<usize>> {
    let sought = shapes(sought);
    let page: Vec<(char, usize)> = words
        .iter()
        .enumerate()
        .flat_map(|(at, word)| shapes(&word.text).into_iter().map(move |shape| (shape, at)))
        .collect();
    let allowed = sought.len() / CHARACTERS_AN_ERROR;
    // For each start of `sought`: the fewest errors with which it ends here, and where that match begins.
    let mut best: Vec<(usize, usize)> = (0..=sought.len()).map(|errors| (errors, 0)).collect();
    let mut found: Vec<(usize, Range<usize>)> = Vec::new();
    for (at, &(shape, _)) in page.iter().enumerate().filter(|_| !sought.is_empty()) {
        let mut diagonal = std::mem::replace(&mut best[0], (0, at + 1));
        for length in 1..=sought.len() {
            let plus = |(errors, start): (usize, usize), more: usize| (errors + more, start);
            let ways = [
                plus(diagonal, usize::from(sought[length - 1] != shape)),
                plus(best[length], 1),
                plus(best[length - 1], 1),
            ];
            diagonal = std::mem::replace(&mut best[length], ways.into_iter().min().unwrap_or(diagonal));
        }
        let (errors, start) = best[sought.len()];
        let is_word_edge =
            |inside: usize, outside: usize| page.get(outside).is_none_or(|other| other.1 != page[inside].1);
        if errors > allowed
            || (sought.len() < SHORTEST_PART_OF_A_WORD
                && !(is_word_edge(start, start.wrapping_sub(1)) && is_word_edge(at, at + 1)))
        {
            continue;
        }
        // Of matches that overlap, the best one counts.
        match found.last_mut().filter(|(_, last)| start < last.end) {
            Some(last) if errors <= last.0 && (errors < last.0 || page[at].1 == page[last.1.end - 1].1) => {
                *last = (errors, start..at + 1)
            }
            Some(_) => {}
            None => found.push((errors, start..at + 1)),
        }
    }
    found.into_iter().map(|(_, range)| page[range.start].1..page[range.end - 1].1 + 1).collect()
}
