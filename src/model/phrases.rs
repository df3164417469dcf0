//! The phrases of `phrases.toml`, and text in the form that they are held against.

use std::sync::{LazyLock, OnceLock};

use g6_page::languages::without_accents;
use regex_lite::Regex;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

pub static PHRASES: LazyLock<Lists> =
    LazyLock::new(|| toml::from_str(include_str!("phrases.toml")).expect("a valid list"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub orders: Phrases,
    pub order_keywords: Vec<String>,
    pub no_picture: Phrases,
    pub no_change: Phrases,
    pub change: Phrases,
    pub blank: Phrases,
    pub captioned: Phrases,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Phrases {
    pub patterns: Vec<String>,
    #[serde(skip)]
    any: OnceLock<Regex>,
}

impl Phrases {
    pub fn of(pattern: &str) -> Self {
        Self { patterns: vec![pattern.into()], any: OnceLock::new() }
    }

    /// The first of them in a text that is [`plain`].
    pub fn first_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let any = self.any.get_or_init(|| Regex::new(&self.patterns.join("|")).expect("valid patterns"));
        any.find(text).map(|phrase| phrase.as_str())
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.first_in(text).is_some()
    }
}

/// In small letters, with single spaces, and without accents, emphasis and characters that have no width.
pub fn plain(text: &str) -> String {
    let is_seen = |own: &char| !matches!(own, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '*');
    let word = |word: &str| match word.is_ascii() {
        true => word.to_ascii_lowercase().replace('*', ""),
        false => without_accents(&word.nfkc().filter(is_seen).collect::<String>().to_lowercase()).replace('’', "'"),
    };
    text.split_whitespace().map(word).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn says_it_got_no_picture(said: &str) -> bool {
    PHRASES.no_picture.are_in(&plain(said))
}

/// Whether a comparison names a change. One that was asked for the differences and denies none does so too.
pub fn reports_a_change(said: &str, was_asked_for_changes: bool) -> bool {
    let said = plain(said);
    let mut clauses = crate::text::pattern!(r"[.;:!?] |\b(?:but|however|except|although)\b").split(&said);
    clauses.any(|clause| PHRASES.change.are_in(clause) && !PHRASES.no_change.are_in(clause))
        || (was_asked_for_changes && !PHRASES.no_change.are_in(&said))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_without_a_picture_is_told_from_one_that_finds_nothing_in_it() {
        for (said, is_blind) in [
            ("I’m sorry, I can’t see any image in your message.", true),
            ("No image was attached. Please upload it.", true),
            ("I'm unable to view images.", true),
            ("Ich kann leider kein Bild sehen.", true),
            ("I cannot see any image of a cat on this page.", false),
            ("I can't see any total in the image.", false),
        ] {
            assert_eq!(says_it_got_no_picture(said), is_blind, "{said}");
        }
    }

    #[test]
    fn a_change_is_told_from_its_denial() {
        for (said, was_asked, is_a_change) in [
            ("The layout is the same, but the total has changed.", true, true),
            ("The second has a green button.", true, true),
            ("The button is blue in both.", false, false),
            ("They are identical. Nothing was added or removed.", true, false),
            ("I don't see anything different.", true, false),
        ] {
            assert_eq!(reports_a_change(said, was_asked), is_a_change, "{said}");
        }
    }
}
