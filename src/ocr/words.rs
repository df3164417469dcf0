//! Words as they are compared: folded, and the numbers in them.

use unicode_normalization::UnicodeNormalization;

use crate::text::pattern;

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

/// Such as "3.50", "RM3.50" or "-1,203.50*".
pub fn is_amount(word: &str) -> bool {
    pattern!(r"^[^\d.]{0,4}[\d,]+\.\d\d[^\d.]{0,2}$").is_match(word)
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

/// Whether a folded word is a negative number, such as "-3.50" or "-$3.50".
pub fn is_negative(word: &str) -> bool {
    pattern!(r"^[$€£¥]?[-−–][$€£¥]?\d[\d.,]*%?$").is_match(word)
}

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. `letters` is folded.
pub fn is_negation(letters: &str) -> bool {
    pattern!(
        "^(no|not|non|none|nor|never|neither|nothing|without|cannot|\
         (is|are|was|were|do|does|did|has|have|had|ca|wo|could|would|should|must)nt|\
         nicht|kein|keine|keinen|ohne|nie|pas|sans|jamais|nunca|senza|não|niet|geen|zonder)$"
    )
    .is_match(letters)
}
