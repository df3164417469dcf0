//! Words as they are compared: folded, and the numbers in them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::languages::KNOWN;
use crate::pattern;

pub fn fold(word: &str) -> String {
    // By way of upper case, which makes "ß" and "ss" one.
    word.to_uppercase().to_lowercase().nfc().collect()
}

/// The numbers in a word as they are written, with their separators.
pub fn written_numbers(word: &str) -> impl Iterator<Item = regex_lite::Match<'_>> {
    pattern!(r"\d+(?:[.,]\d+)*").find_iter(word)
}

/// The numbers in a word, without the separators of thousands before the last one, and with points for the others:
/// readers confuse points and commas.
pub fn numbers(word: &str) -> Vec<String> {
    let plain = |number: &str| match number.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if pattern!(r"^\d+(,\d+|\.\d{3})*$").is_match(whole) => {
            format!("{}.{fraction}", whole.replace(['.', ','], ""))
        }
        // A version or a date, in which every point counts.
        Some(_) => number.replace(',', "."),
        None => number.into(),
    };
    written_numbers(&word.nfkc().collect::<String>()).map(|number| plain(number.as_str())).collect()
}

pub fn letters(word: &str) -> String {
    word.nfkc().filter(|character| character.is_alphanumeric()).collect()
}

/// Folded `letters`, with those that readers confuse made one.
pub fn shapes(letters: &str) -> String {
    let shape = |character| match character {
        'o' => '0',
        'i' | 'l' => '1',
        'z' => '2',
        's' => '5',
        'g' => '6',
        't' => '7',
        'b' => '8',
        other => other,
    };
    letters.chars().map(shape).collect()
}

/// `letters` is folded.
pub fn is_negation(letters: &str) -> bool {
    KNOWN.negations.contains(letters)
}

/// A word without what readers differ in harmlessly: its case, and all punctuation but a point between digits.
pub fn gist(word: &str) -> String {
    let characters: Vec<char> = word.nfkc().flat_map(char::to_lowercase).collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let kept = |(at, &character): (usize, &char)| match character {
        '.' | ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => Some('.'),
        _ => character.is_alphanumeric().then_some(character),
    };
    characters.iter().enumerate().filter_map(kept).collect()
}

/// Whether a misreading of the word would change a fact: it holds a digit, or is a negation.
pub fn matters(word: &str) -> bool {
    word.contains(char::is_numeric) || is_negation(&gist(word))
}

/// Whether a word has the look of a reader's mistake, however sure the reader was: a date that no calendar has, or a
/// code in which l, I or O stands among digits, where print hardly tells them from 1 and 0.
pub fn looks_misread(word: &str) -> bool {
    if !word.contains(|character: char| character.is_ascii_digit()) {
        return false;
    }
    let is_impossible_date = pattern!(r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})\W?$").captures(word).is_some_and(|parts| {
        let [first, second, year] = [1, 2, 3].map(|at| parts[at].parse::<u32>().unwrap_or(0));
        !(1900..2100).contains(&year) || first.max(second) > 31 || first.min(second) > 12 || first.min(second) == 0
    });
    let is_mixed = |code: &str| {
        let changes =
            code.as_bytes().windows(2).filter(|two| two[0].is_ascii_digit() != two[1].is_ascii_digit()).count();
        changes >= 2 && code.len() >= 4 && code.contains(['l', 'I', 'O', 'o'])
    };
    is_impossible_date || word.split(|character: char| !character.is_ascii_alphanumeric()).any(is_mixed)
}

/// A mark that says nothing but "here is an item". Ticks and arrows say more.
pub fn is_bullet(text: &str) -> bool {
    text.parse::<char>().is_ok_and(|mark| "•◦▪▫■●○‣·∙➢➤►▶▸▷⁃◆❖".contains(mark))
}

/// A footnote mark or an exponent in plain text, where its digits must not run into the number before it.
pub fn raised(mark: &str) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |character: char| match character {
        '-' | '−' | '–' => '⁻',
        _ => character.to_digit(10).map_or(character, |digit| DIGITS[digit as usize]),
    };
    mark.chars().map(raise).collect()
}

/// An account number whose check digits hold was read rightly, however it looks.
pub fn is_an_iban(word: &str) -> bool {
    let digits = || word[4..].chars().chain(word[..4].chars()).filter_map(|character| character.to_digit(36));
    pattern!(r"^[A-Z]{2}\d\d[A-Z\d]{11,30}$").is_match(word)
        && digits().fold(0, |rest, digit| (rest * if digit < 10 { 10 } else { 100 } + digit) % 97) == 1
}

/// What two spellings of one text share: its letters and digits, and the marks that change what it says, such as a
/// decimal point or the signs of "-5", "A+" and "<0.1".
pub fn spelling(text: &str) -> String {
    /// In characters, as "AB-" and "BBB-" have.
    const LONGEST_GRADE: usize = 4;
    let characters: Vec<char> = fold(text).nfkc().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let is_blank = |at: usize| characters.get(at).is_none_or(|character| character.is_whitespace());
    let kept = characters.iter().enumerate().filter_map(|(at, &character)| {
        let (before, after) = (at.wrapping_sub(1), at + 1);
        let ends_a_grade = is_blank(after) && !is_blank(before) && characters.len() <= LONGEST_GRADE;
        match character {
            '.' | ',' if is_digit(before) && is_digit(after) => Some('.'),
            '-' | '−' if (is_blank(before) && is_digit(after)) || ends_a_grade => Some('-'),
            '+' | '<' | '>' | '≤' | '≥' => Some(character),
            _ => (character.is_alphanumeric() || is_combining_mark(character)).then_some(character),
        }
    });
    kept.collect()
}
