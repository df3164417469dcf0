//! What a reader is sure of and wrong about, for want of a letter in its alphabet or of knowing a stamp from a word.

use g6_page::pattern;

use super::icons::first_letter;
use super::scan::Scan;
use super::{Certainty, Word, layout};
use crate::picture::Raster;

/// The reader lacks most of Vietnamese's marked vowels, and drops them or their marks.
pub fn doubt_vietnamese(words: &mut [Word]) {
    /// One may be a misread letter of another language.
    const FEWEST_SIGNS: usize = 2;
    let signs = words.iter().filter(|word| {
        pattern!(r"(?i)[ươ\x{1EA0}-\x{1EF9}]|^đ\w*(ng|c|u)$|^[^aeiou\W\d]{0,3}[ôêâă](ng|nh)$").is_match(&word.text)
    });
    if signs.count() >= FEWEST_SIGNS {
        let lettered = words.iter_mut().filter(|word| word.text.chars().all(|letter| !letter.is_numeric()));
        lettered.for_each(|word| word.certainty = Certainty::Doubtful);
    }
}

/// A font for code draws `==` as one sign that is two letters wide.
pub fn undo_ligatures(words: &mut [Word]) {
    /// In the widths of a letter.
    const WIDTHS: [(f32, &str); 2] = [(2.35, "==="), (1.4, "==")];
    let advance = |word: &Word| word.rect.width() as f32 / word.text.chars().count() as f32;
    let Some(letter) = layout::median(words.iter().filter(|word| word.text.len() > 3).map(advance).collect()) else {
        return;
    };
    for word in words.iter_mut().filter(|word| word.text == "=") {
        if let Some((_, signs)) = WIDTHS.iter().find(|(least, _)| word.rect.width() as f32 > least * letter) {
            (word.text, word.rivals) = ((*signs).into(), vec!["=".into()]);
        }
    }
}

/// Takes out the words that run at a slant or, much larger, across others. Those that they cover are doubted, unless
/// they were read surely.
pub fn take_stamps(words: &mut Vec<Word>, grey: &Raster) -> Vec<Word> {
    /// Times the usual size. A reader's measure of one size varies by less than the first.
    const CLEARLY_LARGER: f32 = 1.3;
    const LARGER: f32 = 2.2;
    /// Of 255.
    const PALER: f32 = 70.0;
    let body = layout::median(words.iter().map(|word| word.size).collect()).unwrap_or(0.0);
    let is_covered =
        |word: &Word, by: &Word| word.rect.intersection(by.rect).size().pixels() * 2 > word.rect.size().pixels();
    let lies_across = |word: &Word| {
        word.size > LARGER * body
            && words.iter().filter(|other| other.size * LARGER < word.size && is_covered(other, word)).count() > 1
    };
    // Not the very darkest, which may be a ruled line that crosses it.
    let darkest = |word: &Word| {
        let mut tones: Vec<u8> = grey.rows_in(word.rect.intersection(grey.size.rect())).flatten().copied().collect();
        tones.sort_unstable();
        tones.get(tones.len() / 12).map_or(0.0, |&tone| f32::from(tone))
    };
    let is_pale_within_a_line = |word: &Word| {
        let beside = || {
            words.iter().filter(|other| {
                other.size * CLEARLY_LARGER < word.size && other.rect.intersection(word.rect).height() > 0
            })
        };
        let is_pale = || layout::median(beside().map(darkest).collect()).is_some_and(|ink| darkest(word) > ink + PALER);
        word.size > CLEARLY_LARGER * body
            && beside().any(|other| other.rect.right <= word.rect.left)
            && beside().any(|other| other.rect.left >= word.rect.right)
            && is_pale()
    };
    // Where most words slant, it is the paper that does.
    let are_few = words.iter().filter(|word| word.style.turned).count() * 3 < words.len();
    let is_a_stamp = |word: &Word| {
        (are_few
            && word.style.turned
            && word.rect.width() * 3 > word.rect.height() * 2
            && word.size > CLEARLY_LARGER * body
            && !word.text.contains(char::is_numeric))
            || lies_across(word)
            || (is_pale_within_a_line(word) && !word.text.contains(char::is_numeric))
    };
    let mut are_stamps = words.iter().map(is_a_stamp).collect::<Vec<_>>().into_iter();
    let stamps: Vec<Word> = words.extract_if(.., |_| are_stamps.next().unwrap_or(false)).collect();
    for word in words {
        word.style.turned &= are_few && word.rect.height() > word.rect.width();
        if word.certainty < Certainty::Sure && stamps.iter().any(|stamp| is_covered(word, stamp)) {
            word.certainty = Certainty::Doubtful;
        }
    }
    stamps
}

/// A label on its side becomes one word, which has its place in a row or a column by its foot.
pub fn join_sideways(words: &mut Vec<Word>) {
    let mut sideways: Vec<Word> = words.extract_if(.., |word| word.style.turned).collect();
    sideways.sort_by_key(|word| std::cmp::Reverse(word.rect.bottom));
    let mut labels: Vec<Word> = Vec::new();
    for word in sideways {
        let is_below = |label: &&mut Word| {
            label.rect.intersection(word.rect).width() * 2 > word.rect.width()
                && (label.rect.top as f32) < word.rect.bottom as f32 + word.size
        };
        match labels.iter_mut().find(is_below) {
            Some(label) => {
                (label.text, label.certainty) =
                    (format!("{} {}", label.text, word.text), label.certainty.min(word.certainty));
                (label.rect, label.place) = (label.rect.union(word.rect), label.place.union(word.place));
            }
            None => labels.push(word),
        }
    }
    words.extend(labels.into_iter().map(|label| {
        let top = label.rect.bottom.saturating_sub(label.size as u32).max(label.rect.top);
        Word { rect: g6_page::Rect { top, ..label.rect }, ..label }
    }));
}

/// Readers take `|` for a letter. A bar reaches below the letter after it, and all the bars of a page are as high.
pub fn mend_bars(words: &mut [Word], scan: &Scan) {
    let is_a_stroke = |word: &Word| word.text.len() <= 2 && word.text.chars().all(|letter| "Il".contains(letter));
    let ink_of = |word: &Word| first_letter(&scan.ink, word.rect.padded(0, word.rect.height() / 4, scan.size()));
    let height_if_a_bar = |word: &Word| {
        let is_next = |next: &&Word| {
            next.rect.left > word.rect.left
                && word.is_followed_by(next)
                && next.rect.intersection(word.rect).height() * 2 > word.rect.height()
        };
        let next = words.iter().filter(is_next).min_by_key(|next| next.rect.left)?;
        let (bar, letter) = (ink_of(word)?, ink_of(next)?);
        // On a photo, one pixel is chance, unless it also rises above a capital.
        let slack = u32::from(!next.text.starts_with(char::is_uppercase) || bar.top >= letter.top);
        (bar.top <= letter.top && bar.bottom > letter.bottom + slack).then_some(bar.height())
    };
    let heights: Vec<u32> = words.iter().filter(|word| is_a_stroke(word)).filter_map(height_if_a_bar).collect();
    for word in words.iter_mut().filter(|word| is_a_stroke(word)) {
        if ink_of(word).is_some_and(|ink| heights.contains(&ink.height())) {
            (word.text, word.rivals) = ("|".repeat(word.text.len()), Vec::new());
        }
    }
}

/// Where a line was found in two pieces, the letter between them may be read in both.
pub fn drop_echoes(words: &mut Vec<Word>) {
    let is_an_echo = |word: &Word| {
        word.text.len() == 1
            && words.iter().any(|whole| {
                let shared = whole.rect.intersection(word.rect);
                shared.width() * 2 > word.rect.width()
                    && shared.height() * 2 > word.rect.height()
                    && whole.text.len() > 1
                    && (whole.text.ends_with(&word.text) || whole.text.starts_with(&word.text))
            })
    };
    let mut are_echoes = words.iter().map(is_an_echo).collect::<Vec<_>>().into_iter();
    words.retain(|_| are_echoes.next() == Some(false));
    for mut row in layout::rows((0..words.len()).collect(), |&at: &usize| words[at].rect) {
        row.sort_by_key(|&at| words[at].rect.left);
        for pair in row.windows(2) {
            let before = words[pair[0]].clone();
            drop_first_letter_if_shared(&before, &mut words[pair[1]]);
        }
    }
}

/// It may still have been printed twice, so the word is doubted.
fn drop_first_letter_if_shared(before: &Word, word: &mut Word) {
    /// In letters. The boxes of two words that only touch share less.
    const LEAST_SHARED: f32 = 0.3;
    let letter = word.rect.width() as f32 / word.text.chars().count() as f32;
    let is_shared = before.rect.intersection(word.rect).width() as f32 > LEAST_SHARED * letter
        && before.rect.right < word.rect.right;
    let rest = before
        .text
        .chars()
        .last()
        .and_then(|last| word.text.strip_prefix(last))
        .filter(|rest| is_shared && !rest.is_empty());
    if let Some(rest) = rest.map(String::from) {
        word.rivals = vec![std::mem::replace(&mut word.text, rest)];
        (word.rect.left, word.certainty) = (before.rect.right, Certainty::Doubtful);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Rect;

    #[test]
    fn a_letter_that_two_pieces_of_a_line_share_is_given_once_and_doubted() {
        let word = |text: &str, left| Word::new(text.into(), 1.0, Rect::new(left, 0, left + 60, 20), 20.0);
        for (left, expected) in [(48, "56"), (60, "456")] {
            let mut words = vec![word("234", 0), word("456", left)];
            words[1].certainty = Certainty::Sure;
            drop_echoes(&mut words);
            assert_eq!((words[1].text.as_str(), words[1].certainty == Certainty::Doubtful), (expected, left < 60));
        }
    }
}
