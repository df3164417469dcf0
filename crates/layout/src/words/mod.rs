//! A page's words in lines, each with the letters and signs that belong to it.

mod initials;
mod rows;
mod signs;

use g6_page::Word;

pub use self::rows::rows;
use crate::metrics::{FEWEST_ALIKE, MUCH_LARGER, NARROWEST_GUTTER};

/// From the top down, each from left to right across the whole page.
pub fn lines(mut words: Vec<Word>) -> Vec<Vec<Word>> {
    words.retain(|word| !is_a_leader(word));
    let mut lines = rows(initials::join(words), |word| word.rect);
    for line in &mut lines {
        signs::join(line);
        name_round_bullets(line);
    }
    lines
}

/// The dots that lead the eye across a table. An ellipsis, with a full stop after it, has fewer.
fn is_a_leader(word: &Word) -> bool {
    word.text.chars().all(|character| matches!(character, '.' | '·' | '…'))
        && word.text.chars().count() > FEWEST_ALIKE + 1
}

/// Word processors set the letter "o" as a bullet. Unlike the word, it stands apart from the text on both its sides.
fn name_round_bullets(line: &mut [Word]) {
    for at in 0..line.len() {
        let [mark, first, rest @ ..] = &line[at..] else { break };
        if mark.text != "o" {
            continue;
        }
        let (gap, space) = (mark.gap_to(first), rest.first().map_or(0.0, |second| first.gap_to(second)));
        let opens_its_line = line[..at].last().is_none_or(|before| !before.is_followed_by(mark));
        let is_apart = gap > NARROWEST_GUTTER * first.size && (gap > MUCH_LARGER * space || space > first.size);
        if opens_its_line && is_apart && first.text.chars().count() > 1 {
            line[at].text = "◦".into();
        }
    }
}
