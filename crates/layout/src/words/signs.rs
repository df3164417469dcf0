//! Signs that belong to their number however far off they are set: a `$` at its column's left edge, and a `±`.

use g6_page::Word;

use crate::metrics::{BREAK, NARROWEST_GUTTER};

/// In font sizes: the width of a wide column of amounts. A nearer sign is in one run with its number as it is.
const GAPS_AFTER_A_CURRENCY: std::ops::Range<f32> = NARROWEST_GUTTER..9.0;

/// `row` runs from left to right.
pub fn join(row: &mut Vec<Word>) {
    row.dedup_by(|next, word| {
        let (gap, is_a_number) = (word.gap_to(next) / word.size, || {
            next.text.trim_start_matches(['(', '-', '−']).starts_with(|first: char| first.is_ascii_digit())
        });
        let joint = match word.text.as_str() {
            "$" | "£" | "¥" | "-$" | "-£" | "-¥" | "-€" | "($" | "(£"
                if GAPS_AFTER_A_CURRENCY.contains(&gap) && is_a_number() =>
            {
                ""
            }
            text if gap < BREAK && text.ends_with('±') && is_a_number() => " ",
            text if gap < BREAK && next.text.starts_with('±') && text.ends_with(char::is_numeric) => " ",
            _ => return false,
        };
        let start = std::mem::take(&mut word.text) + joint;
        word.rivals = next.rivals.iter().map(|rival| format!("{start}{rival}")).collect();
        (word.text, word.certainty) = (start + &next.text, word.certainty.min(next.certainty));
        (word.rect, word.place) = (word.rect.union(next.rect), word.place.union(next.place));
        true
    });
}
