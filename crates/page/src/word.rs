//! One word of a page: its text, its style, where it stands and how far it can be trusted.

use serde::{Deserialize, Serialize};

use crate::{Rect, script, words};

/// How far a word can be trusted, whichever reader read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Doubtful,
    /// Enough to confirm a claim that agrees.
    Likely,
    /// Enough to contradict a claim that does not.
    Sure,
    /// From a text layer.
    Exact,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    /// A footnote mark or an exponent.
    pub raised: bool,
    pub struck: bool,
    pub underlined: bool,
    /// Of a text layer's word. Black where it is not known.
    pub colour: [u8; 3],
    /// Whether it runs at an angle to the rest of the page. Such a word holds its whole line.
    pub turned: bool,
    /// The address that it links to.
    pub link: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Word {
    pub text: String,
    /// The reader's own figure, from 0 to 1.
    pub confidence: f32,
    pub certainty: Certainty,
    /// What else may stand here: the reader's runners-up, and what other looks saw.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
    /// On the level page that the layout works on.
    pub rect: Rect,
    /// The font's size there.
    pub size: f32,
    #[serde(default, skip_serializing_if = "Style::is_plain")]
    pub style: Style,
    /// In source pixels.
    pub place: Rect,
}

/// The words that stand for a tick box, a radio button or a switch.
pub const TICKED: &str = "[x]";
pub const NOT_TICKED: &str = "[ ]";

impl Style {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

impl Word {
    pub fn new(text: String, confidence: f32, rect: Rect, size: f32) -> Self {
        let (certainty, style) = (Certainty::Likely, Style::default());
        Self { text, confidence, certainty, rivals: Vec::new(), rect, size, style, place: rect }
    }

    /// The blank up to `next`, which stands right of it in the same row. It is 0 where the two overlap.
    pub fn gap_to(&self, next: &Self) -> f32 {
        next.rect.left.saturating_sub(self.rect.right) as f32
    }

    /// Whether `next`, which stands right of it in the same row, is no further off than a wide space.
    pub fn is_followed_by(&self, next: &Self) -> bool {
        self.gap_to(next) < self.size
    }

    /// Whether a space stands between it and `next`. Chinese and Japanese get one only where the page has a gap.
    pub fn has_space_before(&self, next: &Self) -> bool {
        /// As a share of the font's size. Between two such characters, a reader's boxes leave smaller gaps by chance.
        const GAP_BETWEEN_UNSPACED: f32 = 0.9;
        const GAP_BESIDE_UNSPACED: f32 = 0.22;
        let gap = self.gap_to(next) / self.size.max(next.size);
        /// An index stands hard against its letter, in smaller type.
        const GAP_BEFORE_AN_INDEX: f32 = 0.1;
        let are_digits = self.text.ends_with(char::is_numeric) && next.text.starts_with(char::is_numeric);
        let has_an_index = self.size.min(next.size) < 0.85 * self.size.max(next.size);
        // A sentence's full stop is drawn apart from a word that has a ground of its own.
        let is_punctuation =
            next.text.starts_with(['.', ',', ';', ':', ')']) && !next.text.contains(char::is_alphanumeric);
        let may_touch =
            self.certainty == Certainty::Exact && self.rect.left < next.rect.left && (has_an_index || is_punctuation);
        if may_touch && !are_digits && gap < GAP_BEFORE_AN_INDEX && self.rect.intersection(next.rect).height() > 0 {
            return false;
        }
        match (self.text.ends_with(script::is_unspaced), next.text.starts_with(script::is_unspaced)) {
            (true, true) => gap > GAP_BETWEEN_UNSPACED,
            (false, false) if !self.style.raised && !next.style.raised => true,
            _ => gap > GAP_BESIDE_UNSPACED,
        }
    }

    /// Whether it may be wrong. Such a word confirms and contradicts nothing.
    pub fn is_unsure(&self) -> bool {
        let has_digit = self.text.contains(char::is_numeric);
        let is_open = self.certainty == Certainty::Likely && !self.rivals.is_empty() && has_digit;
        let is_suspect = || self.certainty < Certainty::Exact && words::looks_misread(&self.text);
        let is_in_doubt =
            self.certainty == Certainty::Doubtful || ((is_open || is_suspect()) && !words::is_an_iban(&self.text));
        self.text.contains(char::is_alphanumeric) && is_in_doubt
    }
}

/// Words as one plain text.
pub fn joined<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    let (mut text, mut last) = (String::new(), None::<&Word>);
    for word in words {
        text.extend(last.is_some_and(|last| last.has_space_before(word)).then_some(' '));
        if word.style.raised {
            text += &words::raised(&word.text);
        } else {
            text += &word.text;
        }
        last = Some(word);
    }
    text
}

/// A page for tests, typed as text: each character is 10 pixels wide, give or take, and each line 26 high.
pub fn typed(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (row, line) in (0..).zip(text.lines()) {
        let mut column = 0;
        // A box is one word, though it has a space in it.
        for piece in line.replace(NOT_TICKED, "[_]").split(' ') {
            let length = piece.chars().count() as u32;
            if length > 0 {
                // Uneven, as proportional letters are, and a single space is a narrow one.
                let narrowing = piece.bytes().map(u32::from).sum::<u32>() % 3 * 2;
                let rect = Rect::new(column * 10 + narrowing, row * 26, (column + length) * 10 + 4, row * 26 + 20);
                let word = Word::new(piece.replace("[_]", NOT_TICKED), 0.99, rect, 20.0);
                words.push(Word { certainty: Certainty::Sure, ..word });
            }
            column += length + 1;
        }
    }
    words
}
