//! The kinds of business paper, and the titles that name them.

use g6_page::entries::{Entries, RowId};
use g6_page::languages::{KNOWN, without_accents};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Invoice,
    Receipt,
    CreditNote,
    Statement,
    Other,
}

impl Kind {
    /// As in a spreadsheet, and in the lists of words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invoice => "invoice",
            Self::Receipt => "receipt",
            Self::CreditNote => "credit note",
            Self::Statement => "statement",
            Self::Other => "other",
        }
    }
}

/// Whether a short text in these rows, outside any table of amounts, names this kind.
pub fn has_a_title(entries: &Entries, rows: impl Iterator<Item = RowId>, kind: Kind) -> bool {
    /// In words. A longer text is a sentence, which may speak of any paper.
    const LONGEST_TITLE: usize = 6;
    let Some(titles) = KNOWN.titles.get(kind.name()) else { return false };
    let has_money =
        |row: &RowId| entries[*row].figures.iter().any(|&own| entries[own].amount().is_some_and(|own| own.has_cents()));
    let is_a_title = |text: String| {
        let folded = without_accents(&text.to_lowercase());
        let words: Vec<&str> = folded.split(|own: char| !own.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let spaced = format!(" {} ", words.join(" "));
        words.len() <= LONGEST_TITLE && titles.iter().any(|title| spaced.contains(&format!(" {title} ")))
    };
    let texts = rows.filter(|row| !has_money(row) && !entries[*row].is_header).flat_map(|row| &entries[row].texts);
    texts.map(|&text| entries.printed(text)).any(is_a_title)
}
