//! Initials: the large first letters of articles, which stand beside several lines. Each is joined to its word.

use g6_page::{Rect, Word};

use crate::metrics::{BREAK, FLUSH, NEAR, middle, usual_size};

/// Of the body's size: an initial spans two lines at least.
const SMALLEST: f32 = 1.7;
/// More large letters than this are a puzzle or a table of characters.
const MOST_ON_A_PAGE: usize = 40;
/// The capitals that can be a word by themselves.
const ONE_LETTER_WORDS: [char; 3] = ['A', 'À', 'I'];

pub fn join(words: Vec<Word>) -> Vec<Word> {
    let body_size = usual_size(&words);
    let (letters, mut words): (Vec<Word>, Vec<Word>) =
        words.into_iter().partition(|word| is_large_letter(word, body_size));
    let could_be_initials = letters.len() <= MOST_ON_A_PAGE;
    for letter in letters {
        match could_be_initials.then(|| opening(&letter, &words, body_size)).flatten() {
            Some(Opening { first_word, is_own_word: true }) => {
                let first = &words[first_word];
                let rect = Rect { left: letter.rect.left, right: letter.rect.right.min(first.rect.left), ..first.rect };
                words.push(Word { rect, size: first.size, ..letter });
            }
            Some(Opening { first_word, .. }) => prefix(&mut words[first_word], &letter),
            None => words.push(letter),
        }
    }
    words
}

fn is_large_letter(word: &Word, body_size: f32) -> bool {
    let mut letters = word.text.trim_start_matches(['"', '“', '‘', '„', '«']).chars();
    word.size >= SMALLEST * body_size && letters.next().is_some_and(char::is_uppercase) && letters.next().is_none()
}

/// How the text beside an initial begins.
struct Opening {
    first_word: usize,
    /// Whether the initial is a whole word, as in "A long time".
    is_own_word: bool,
}

/// Text must flow beside the letter and then under it, which it does not at an avatar or an icon.
fn opening(letter: &Word, words: &[Word], size: f32) -> Option<Opening> {
    let could_be_a_word = letter.text.ends_with(ONE_LETTER_WORDS);
    let letter = letter.rect;
    let is_near = |a: u32, b: u32| (a.abs_diff(b) as f32) < NEAR * size;
    let is_beside =
        |rect: Rect| is_near(rect.left, letter.right) && (letter.top..letter.bottom).contains(&(middle(rect) as u32));
    let mut beside: Vec<usize> = (0..words.len()).filter(|&at| is_beside(words[at].rect)).collect();
    beside.sort_by_key(|&at| words[at].rect.top);
    let top_line = words[*beside.first()?].rect;
    let (upper, lower): (Vec<usize>, Vec<usize>) =
        beside.into_iter().partition(|&at| middle(words[at].rect) < top_line.bottom as f32);
    let first_word = upper.into_iter().min_by_key(|&at| words[at].rect.left)?;
    let (first, second_line) = (&words[first_word], lower.into_iter().map(|at| words[at].rect.left).min()?);

    let below = middle(letter)..letter.bottom as f32 + (BREAK + FLUSH) * size;
    let flows_under =
        words.iter().any(|word| is_near(word.rect.left, letter.left) && below.contains(&middle(word.rect)));
    // The rest of the first word is in small letters, or in small capitals.
    let is_rest = first.text.starts_with(char::is_lowercase) || !first.text.contains(char::is_lowercase);
    // The first line is set in by a space, further than the second, if the initial is a word of its own.
    let is_own_word = could_be_a_word && first.rect.left as f32 > second_line as f32 + FLUSH / 2.0 * size;
    (flows_under && (is_rest || is_own_word) && first.text.starts_with(char::is_alphabetic))
        .then_some(Opening { first_word, is_own_word })
}

fn prefix(word: &mut Word, letter: &Word) {
    word.rivals.iter_mut().chain([&mut word.text]).for_each(|text| text.insert_str(0, &letter.text));
    word.rect.left = word.rect.left.min(letter.rect.left);
    word.place = word.place.union(letter.place);
    word.certainty = word.certainty.min(letter.certainty);
    word.confidence = word.confidence.min(letter.confidence);
}
