//! Which of a table's first rows are its header.

use g6_page::value::{self, Notation, Written};
use g6_page::{Cell, Word};

/// More rows before the first figures are rows of text.
pub const MOST_ROWS: usize = 3;

/// `words` are those that the cells' numbers refer to.
pub fn mark(rows: &mut [Vec<Cell>], words: &[&Word]) {
    let count = count(rows, words);
    rows[..count].iter_mut().flatten().for_each(|cell| cell.is_header = true);
}

fn count(rows: &[Vec<Cell>], words: &[&Word]) -> usize {
    let is_bold = |row: &[Cell]| row.iter().flat_map(|cell| &cell.words).all(|&word| words[word].style.bold);
    let [first, second, ..] = rows else { return 0 };
    let stands_out = is_bold(first) && !is_bold(second);
    let has_money = first.iter().flat_map(|cell| &cell.words).any(|&word| value::is_money(&words[word].text));
    if has_figures(first) && (!stands_out || has_money) {
        // The corner over the rows' labels is empty in a table of dates or sizes.
        return usize::from(first[0].text.is_empty() && first.len() > 2 && !has_money && !second[0].text.is_empty());
    }
    let are_labels = rows.iter().filter(|row| row[0].text.to_string().ends_with(':')).count() * 2 > rows.len();
    // A column holds one kind of thing. A form's answers are now a name, and now a number or a date.
    let answers = || rows[1..].iter().filter(|row| !row[1].text.is_empty());
    let is_a_form = first.len() == 2
        && !stands_out
        && answers().any(|row| has_figures(row))
        && answers().any(|row| !row[1].text.to_string().contains(char::is_numeric));
    if are_labels || is_a_form {
        return 0;
    }
    let goes_on = |two: &&[Vec<Cell>]| {
        let is_subheading = two[1][1..].iter().all(|cell| cell.text.is_empty());
        let is_under_a_span = two[0].iter().any(|cell| cell.columns > 1);
        !has_figures(&two[1]) && !is_subheading && (is_under_a_span || two[1][0].text.is_empty())
    };
    let count = 1 + rows.windows(2).take(MOST_ROWS - 1).take_while(goes_on).count();
    count.min(rows.len() - 1)
}

/// Years head columns, and are no figures.
fn has_figures(row: &[Cell]) -> bool {
    let is_figure = |cell: &Cell| {
        let text = cell.text.to_string();
        let is_year = value::is_year(&text);
        let is_a_value = |written: Written| written.is_date() || !text.contains(char::is_alphabetic);
        value::is_money(&text) || (!is_year && Written::of(&text, Notation::default()).is_some_and(is_a_value))
    };
    row[1..].iter().any(is_figure)
}
