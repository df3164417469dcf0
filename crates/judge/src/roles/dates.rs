//! A document's date, its due date and its number.

use std::ops::Range;

use g6_page::Certainty;
use g6_page::entries::{Entries, EntryId, RowId};
use g6_page::value::Value;
use g6_page::wording::{Term, Wording};

use super::holders::{Holders, Roles};
use super::labels::{names_an_invoice_number, role_of_date};
use super::role::Role;

/// A shorter number after the word "invoice" is a count or a page's number.
const SHORTEST_NUMBER: usize = 3;
/// A reader's specks, or the words of an address that stands level with it, may run into a label.
const MOST_STRAY_WORDS: usize = 2;
const ROWS_OF_A_LETTERHEAD: usize = 20;

pub fn give(entries: &Entries, words: &Range<usize>, roles: &mut Roles) {
    let dates: Vec<EntryId> = entries.figures_in(words).filter(|&figure| is_a_whole_date(entries, figure)).collect();
    let labelled = |role: Role, is_plain: bool| -> Vec<EntryId> {
        let fits = |label: &Wording| role_of_date(label) == Some(role) && (label.unknown == 0) == is_plain;
        dates.iter().copied().filter(|&date| label_of(entries, date).is_some_and(fits)).collect()
    };
    let due = [labelled(Role::DueDate, true), labelled(Role::DueDate, false)];
    roles.give(Role::DueDate, first_of(entries, &due));

    let (plain, qualified) = (labelled(Role::Date, true), labelled(Role::Date, false));
    let is_free = |date: &EntryId| {
        let is_in_a_list = entries.heading(*date).is_some_and(|heading| heading.has(Term::Date));
        let is_taken = [&due[0], &due[1], &qualified].iter().any(|taken| taken.binary_search(date).is_ok());
        !is_in_a_list && !is_taken && (roles.is_a_bill() || entries[*date].label.is_none())
    };
    let free: Vec<EntryId> = dates.iter().copied().filter(is_free).collect();
    let those = |dates: &[EntryId], fits: fn(&Entries, EntryId) -> bool| -> Vec<EntryId> {
        dates.iter().copied().filter(|&date| fits(entries, date)).collect()
    };
    let kinds = [those(&plain, is_the_invoice_s), plain, those(&free, is_a_till_s), those(&free, is_bare)];
    let mut date = first_of(entries, &kinds);
    // "Order date" may be the only date, and then a careful person would take it.
    if date.entries.is_empty() {
        date.tolerated.extend(qualified.iter().chain(&free));
    }
    roles.give(Role::Date, date);
    roles.give(Role::InvoiceNumber, number(entries, words));
}

/// A misread date that runs into a letter, as "18/03/1E" does, is no rival to one that is whole.
fn is_a_whole_date(entries: &Entries, figure: EntryId) -> bool {
    let words = || entries[figure].words.clone();
    entries[figure].dates().any(|date| date.year.is_some())
        && (entries.text.certainty(words()) > Certainty::Doubtful
            || !entries.text.printed(words()).ends_with(char::is_alphabetic))
}

/// The label beside a value, or else the one over it. A heading is one if the rows below have labels of their own.
fn label_of<'a>(entries: &'a Entries, figure: EntryId) -> Option<&'a Wording> {
    let own = &entries[figure];
    let is_the_only_row = own.cell.is_some_and(|cell| {
        let mut rows = entries[cell.grid].rows.iter();
        let are_labelled = |row: &RowId| {
            entries
                .figures_at(*row, cell.column)
                .all(|other| entries[other].label.is_some() && !entries[other].is_date())
        };
        rows.next() == Some(&own.row) && rows.all(are_labelled)
    });
    let over = own.caption.or(own.column.filter(|_| is_the_only_row)).map(|name| &entries[name].wording);
    let has_no_term = |label: &Wording| label.has_only(&[]);
    entries.label(figure).filter(|beside| !has_no_term(beside) || over.is_none_or(has_no_term)).or(over)
}

fn is_the_invoice_s(entries: &Entries, date: EntryId) -> bool {
    label_of(entries, date).is_some_and(|label| label.has(Term::Invoice))
}

/// A till prints its date with the time.
fn is_a_till_s(entries: &Entries, date: EntryId) -> bool {
    let is_a_time = |&figure: &EntryId| matches!(entries[figure].meanings(), [Value::Time(_)]);
    entries[entries[date].row].figures.iter().any(is_a_time)
        && !label_of(entries, date).is_some_and(|label| label.has_any(&[Term::Aside, Term::Earlier]))
}

fn is_bare(entries: &Entries, date: EntryId) -> bool {
    const OF_A_RECEIPT: [Term; 5] = [Term::Number, Term::Receipt, Term::Paid, Term::Cash, Term::Card];
    label_of(entries, date).is_none_or(|label| label.has_only(&OF_A_RECEIPT) && label.unknown <= MOST_STRAY_WORDS)
}

fn could_be_a_number(entries: &Entries, figure: EntryId) -> bool {
    let own = &entries[figure];
    // Of the values that share a label, the first is the one.
    let is_first =
        own.label.is_none() || entries.figure_before(figure).is_none_or(|other| entries[other].label != own.label);
    is_first
        && match &own.meanings()[0] {
            Value::Identifier(_) => true,
            Value::Amount(amount) => amount.size.scale() == 0 && amount.unit.is_none(),
            _ => false,
        }
}

fn number(entries: &Entries, words: &Range<usize>) -> Holders {
    let labelled =
        |figure: EntryId| Some((figure, label_of(entries, figure).filter(|label| label.ends_with_a_term())?));
    let numbers: Vec<(EntryId, &Wording)> =
        entries.figures_in(words).filter(|&figure| could_be_a_number(entries, figure)).filter_map(labelled).collect();
    let those = |fits: &dyn Fn(EntryId, &Wording) -> bool| -> Vec<EntryId> {
        numbers.iter().filter(|(figure, label)| fits(*figure, label)).map(|(figure, _)| *figure).collect()
    };
    let is_long = |figure: EntryId| entries.printed(figure).len() >= SHORTEST_NUMBER && !entries.is_year(figure);
    let called_so = those(&|_, label| names_an_invoice_number(label) && label.unknown == 0 && label.has(Term::Number));
    let after_the_title = those(&|figure, label| {
        let is_beside = entries[figure].label.is_some();
        names_an_invoice_number(label) && label.unknown <= MOST_STRAY_WORDS && is_long(figure) && is_beside
    });
    if !called_so.is_empty() || !after_the_title.is_empty() {
        return first_of(entries, &[called_so, after_the_title]);
    }
    let of_a_receipt = those(&|figure, label| {
        label.has(Term::Receipt) && label.is_made_of(&[Term::Receipt, Term::Number]) && is_long(figure)
    });
    // An invoice's title may leave its number with no other label than "No."
    let is_an_invoice = is_titled_invoice(entries, words);
    let under_the_title = those(&|figure, label| {
        let ends_its_phrase = !entries.text.words.get(entries[figure].words.end).is_some_and(|next| next.follows);
        is_an_invoice && label.is_made_of(&[Term::Number]) && is_long(figure) && ends_its_phrase
    });
    Holders { is_sure: false, ..first_of(entries, &[of_a_receipt, under_the_title]) }
}

fn is_titled_invoice(entries: &Entries, words: &Range<usize>) -> bool {
    let is_the_title = |&text: &EntryId| {
        let wording = Wording::of_text(&entries.printed(text));
        names_an_invoice_number(&wording) && !wording.has_words_of_its_own()
    };
    entries.rows_of(words).take(ROWS_OF_A_LETTERHEAD).flat_map(|row| &entries[row].texts).any(is_the_title)
}

/// From the best kind of candidates that there is. They must agree, or none of them is confirmed.
fn first_of(entries: &Entries, kinds: &[Vec<EntryId>]) -> Holders {
    let Some(all) = kinds.iter().find(|all| !all.is_empty()) else { return Holders::default() };
    // A dash beside a number leaves its sign open, so the same text may have other meanings.
    let agrees = |&other: &EntryId| {
        entries[other].meanings() == entries[all[0]].meanings() || entries.printed(other) == entries.printed(all[0])
    };
    if all.iter().all(agrees) { Holders::surely(all.clone()) } else { Holders::perhaps(all.clone()) }
}
