//! What lines up as a table does, and is none.

use g6_page::{Word, pattern, value};

use super::{Aligned, Sign};
use crate::blocks::lists;
use crate::metrics::*;
use crate::run::{Row, Run, bounds, words_of};

/// A table has at least this share of its cells filled. A chart's labels have fewer.
const LEAST_FILLED: f32 = 0.3;
/// A formula has a smaller share of words that belong to a language or are amounts.
const MOST_PLAIN: f32 = 0.3;

pub(super) const SIGNS: &[Sign] = &[
    Sign { name: "too few cells", shows: is_sparse },
    Sign { name: "a formula", shows: is_a_formula },
    Sign { name: "a list", shows: is_a_list },
    Sign { name: "a table of contents", shows: is_a_table_of_contents },
    Sign { name: "labels with their values", shows: is_a_form },
    Sign { name: "a listing", shows: is_a_listing },
    Sign { name: "a chart's scale", shows: has_a_scale },
    Sign { name: "a diagram's boxes", shows: is_a_diagram },
    Sign { name: "authors", shows: is_a_block_of_authors },
];

fn is_sparse(table: &Aligned) -> bool {
    let (rows, entries) = (table.full_rows().count(), table.full_rows().map(Vec::len).sum::<usize>());
    rows < 2 || (entries as f32) < LEAST_FILLED * (rows * table.columns.len()) as f32
}

/// Most rows have a sign of mathematics, or some have and the rest are single letters and indices. A table has words
/// or amounts, or a rule that is longer than a fraction's bar.
fn is_a_formula(table: &Aligned) -> bool {
    let is_a_sign = |own: char| matches!(own, '=' | '\u{2190}'..='\u{2211}' | '\u{2213}'..='\u{22ff}' | 'α'..='ω' | '\u{1d400}'..='\u{1d7ff}');
    let is_plain = |word: &Word| {
        let mut parts = word.text.split(|own: char| !own.is_alphabetic() || is_a_sign(own));
        parts.any(|part| part.chars().count() > FEWEST_ALIKE)
            || word.text.chars().filter(char::is_ascii_digit).count() >= FEWEST_ALIKE
            || value::is_money(&word.text)
    };
    let words = || table.rows.iter().flat_map(|row| words_of(row));
    let (plain, size) = (share(words(), is_plain), table.rows[0][0].size);
    let with_signs = share(table.rows, |row| words_of(row).any(|word| word.text.contains(is_a_sign)));
    let has_indices =
        words().any(|word| LARGER * word.size < size || (word.style.italic && word.text.chars().count() == 1));
    let whole = bounds(table.rows.iter().flatten());
    let mut rules = table.page.rules().level_within(whole.top..whole.bottom).iter();
    ((2.0 * with_signs >= 1.0 && plain < MOST_PLAIN) || ((with_signs > 0.0 || has_indices) && 3.0 * plain < MOST_PLAIN))
        && !rules.any(|rule| LARGER * rule.overlap(&(whole.left..whole.right)) as f32 > whole.width() as f32)
}

/// Items, footnotes and references: nothing but a mark or a key stands before each text.
fn is_a_list(table: &Aligned) -> bool {
    let is_a_key =
        |text: &str| lists::is_mark(text) || lists::is_a_counter(text) || pattern!(r"^\[\S+\]$").is_match(text);
    let is_an_item = |row: &Row| {
        row.split_last().is_some_and(|(text, marks)| {
            let is_a_footnote = marks.iter().all(|mark| LARGER * mark.size < text.size);
            (is_a_footnote || !text.is_figure) && marks.iter().all(|mark| mark.only_word().is_some_and(is_a_key))
        })
    };
    table.rows.first().is_some_and(is_an_item) && nearly_all(table.full_rows(), is_an_item)
}

/// Titles, perhaps with their numbers, and after each a page number that goes back only for another list. There is no header.
fn is_a_table_of_contents(table: &Aligned) -> bool {
    let page_of = |row: &Row| {
        let (page, title) = row.split_last()?;
        let is_a_title = title.last().is_some_and(|title| !title.is_figure) && title.len() <= 2;
        page.only_word()
            .filter(|page| is_a_title && pattern!(r"^(\d{1,3}|[ivxl]+|[IVX]+|[A-Z]-\d+)$").is_match(page))
            .map(|page| page.parse::<u32>().ok())
    };
    let pages: Vec<u32> = table.full_rows().filter_map(page_of).flatten().collect();
    // Few counts may rise by chance. A page's number stands far out at the margin.
    let whole = bounds(table.rows.iter().flatten());
    let is_wide = LARGER * whole.width() as f32 > table.page.metrics.text.width() as f32;
    table.full_rows().next().and_then(page_of).is_some()
        && nearly_all(table.full_rows(), |row| page_of(row).is_some())
        && nearly_all(pages.windows(2), |two| two[0] <= two[1])
        && (is_wide || pages.is_sorted())
        && (pages.len() > MOST_LINES || (is_wide && pages.len() >= FEWEST_ALIKE))
}

/// Each row is a label with a colon and its answer, as in the head of a memo. Amounts are a table all the same.
fn is_a_form(table: &Aligned) -> bool {
    let is_a_label = |run: &Run| run.words.last().is_some_and(|last| last.text.ends_with([':', '：']));
    nearly_all(table.full_rows(), |row| row.len() == 2 && is_a_label(&row[0]))
        && !most(table.full_rows(), |row| row[1].has_money())
}

/// Fixed-width rows with the punctuation of a program, or with typed walls.
fn is_a_listing(table: &Aligned) -> bool {
    let is_of_a_program =
        |word: &Word| word.text.contains(['{', '}', ';', '|', '│']) || ["=", "=>", "//", "#"].contains(&&*word.text);
    table.is_fixed_width && 3.0 * share(table.rows, |row| words_of(row).any(is_of_a_program)) >= 1.0
}

/// Numbers down the left edge that fall by one step for each like distance, whatever stands beside or between them.
fn has_a_scale(table: &Aligned) -> bool {
    let tick = |row: &Row| {
        let number = row[0].only_word().filter(|_| row[0].rect.left < table.columns[0].end)?;
        Some((number.replace([',', '%', '$'], "").parse::<f32>().ok()?, middle(row[0].rect)))
    };
    let ticks: Vec<(f32, f32)> = table.rows.iter().filter_map(tick).collect();
    let slopes: Vec<f32> = ticks.windows(2).map(|two| (two[0].0 - two[1].0) / (two[1].1 - two[0].1)).collect();
    let is_even =
        slopes.windows(2).all(|two| two[0].min(two[1]) > 0.0 && two[0].max(two[1]) < SAME_SIZE * two[0].min(two[1]));
    ticks.len() >= FEWEST_ALIKE && is_even && table.rows.iter().skip(1).any(|row| row.len() < table.columns.len())
}

/// Each text has a box to itself, with room between that and the next.
fn is_a_diagram(table: &Aligned) -> bool {
    let has_two_walls = |two: &[Run]| {
        let (between, y) =
            (table.page.rules().upright_within(two[0].rect.right..two[1].rect.left), middle(two[0].rect) as u32);
        between
            .iter()
            .filter(|rule| rule.span.contains(&y) && (rule.span.len() as f32) < (FAR + NEAR) * two[0].size)
            .count()
            > 1
    };
    nearly_all(table.full_rows().flat_map(|row| row.windows(2)), has_two_walls)
        && !table.rows.iter().flatten().any(|run| run.is_figure)
}

/// Names over their institutes and mail addresses, each centred in a column of its own.
fn is_a_block_of_authors(table: &Aligned) -> bool {
    let has_an_address = |run: &Run| run.words.iter().any(|word| word.text.contains('@'));
    table.full_rows().any(|row| row.iter().all(has_an_address)) && table.rows.len() <= MOST_LINES
}
