//! A claim against an entry that is words.

use std::ops::Range;

use g6_page::entries::Entries;
use g6_page::languages::KNOWN;
use g6_page::value::Likeness;
use g6_page::words;

use super::place::Portion;
use crate::claims::Claimed;

/// A text with more is a paragraph, which no key names in part.
const MOST_WORDS_TO_PART: usize = 80;
/// In words, as in "SW1A 1AA".
const LONGEST_POSTCODE: usize = 2;

struct Word {
    spelling: String,
    /// Whether it is the first of a line, or comes after a comma.
    begins_a_part: bool,
    is_a_figure: bool,
}

pub fn likeness(claimed: &Claimed, entries: &Entries, lines: &[Vec<usize>], portion: Portion) -> Likeness {
    let words = words_of(entries, lines);
    if let Some(is_ticked) = claimed.tick() {
        let answer = KNOWN.answers.get(&spelt(&words));
        return answer
            .map_or(Likeness::Unrelated, |&yes| if yes == is_ticked { Likeness::Same } else { Likeness::Different });
    }
    let sought = words::spelling(&claimed.text);
    let is_whole = spelt(&words) == sought;
    let may_be_a_part = words.len() <= MOST_WORDS_TO_PART && (claimed.is_spelt() || portion == Portion::Postcode);
    let is_a_part = || stretches(&words, &sought).any(|stretch| is_the_portion(&words, stretch, portion));
    match !sought.is_empty() && (is_whole || (may_be_a_part && is_a_part())) {
        true => Likeness::Same,
        false if claimed.value.is_some() => Likeness::Unrelated,
        false if stretches(&words, &sought).next().is_some() || begins_with(&sought, &words) => Likeness::Open,
        false => Likeness::Different,
    }
}

fn words_of(entries: &Entries, lines: &[Vec<usize>]) -> Vec<Word> {
    let mut all = Vec::new();
    for line in lines {
        let mut begins_a_part = true;
        for &at in line {
            let text = &entries.text.words[at].word.text;
            let spelling = words::spelling(text);
            let is_a_figure = entries.figures_in(&(at..at + 1)).len() > 0 || spelling == "x";
            let ends_a_part = text.ends_with([',', ';', '|', '•', '·']);
            if !spelling.is_empty() {
                all.push(Word { spelling, begins_a_part, is_a_figure });
                begins_a_part = false;
            }
            begins_a_part |= ends_a_part;
        }
    }
    all
}

fn spelt(words: &[Word]) -> String {
    words.iter().map(|word| word.spelling.as_str()).collect()
}

/// Whether what is sought goes on after these words, as a name does that wraps into a till's next line.
fn begins_with(sought: &str, words: &[Word]) -> bool {
    let first = words.iter().position(|word| !word.is_a_figure).unwrap_or(0);
    let last = words.iter().rposition(|word| !word.is_a_figure).map_or(words.len(), |last| last + 1);
    sought.starts_with(&spelt(&words[first..last]))
}

/// The runs of whole words that spell what is sought.
fn stretches<'a>(words: &'a [Word], sought: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    (0..words.len()).filter_map(move |start| {
        let mut rest = sought;
        for (at, word) in words.iter().enumerate().skip(start) {
            rest = rest.strip_prefix(&word.spelling)?;
            if rest.is_empty() {
                return Some(start..at + 1);
            }
        }
        None
    })
}

fn is_the_portion(words: &[Word], stretch: Range<usize>, portion: Portion) -> bool {
    let (before, own, after) = (&words[..stretch.start], &words[stretch.clone()], &words[stretch.end..]);
    let ends_a_part = after.first().is_none_or(|next| next.begins_a_part);
    let is_whole_parts = own[0].begins_a_part && ends_a_part;
    let has_a_figure = |words: &[Word]| words.iter().any(|word| word.is_a_figure);
    let is_denied = before.iter().any(|word| words::is_negation(&word.spelling));
    !is_denied
        && match portion {
            Portion::Any => is_whole_parts,
            Portion::Name => before.is_empty() && ends_a_part,
            Portion::Address => is_whole_parts && has_a_figure(own),
            Portion::Street => is_whole_parts && has_a_figure(own) && !has_a_figure(before),
            Portion::Postcode => {
                let is_a_code = own.len() <= LONGEST_POSTCODE && own.iter().all(|word| word.is_a_figure);
                is_a_code && ends_a_part && !has_a_figure(after) && before.last().is_some_and(|last| !last.is_a_figure)
            }
            Portion::Item => {
                let are_figures = |words: &[Word]| words.iter().all(|word| word.is_a_figure);
                let rest_of_its_part = after.iter().take_while(|word| !word.begins_a_part).count();
                are_figures(before) && are_figures(&after[..rest_of_its_part]) && !are_figures(own)
            }
        }
}
