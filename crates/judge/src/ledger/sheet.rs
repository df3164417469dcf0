//! An account's lists under one header, each row with its date, and with the doubts that its proof leaves.

use std::collections::HashMap;

use g6_page::entries::EntryId;
use g6_page::value::{Date, Sign, Value};

use super::Ledger;
use super::dates::Calendar;
use super::lists::{List, Posting, Use, heading_of};
use super::proof::{Directed, Outcome, Proved};
use crate::page::Page;
use crate::sheets::{Entry, Sheet, rows_of};
use crate::sums::Sum;

const SECTION: &str = "Section";
const SECOND_DATE: &str = "Second date";

/// A column of the ledger.
#[derive(PartialEq)]
struct Heading {
    text: String,
    used_for: Use,
}

pub fn of(page: &Page, Proved { lists, outcome, wrong_steps }: Proved, calendar: &Calendar) -> Option<Ledger> {
    let first_page = lists.first()?.list.lines[0].cells.reading.page;
    let has_sides = lists.iter().all(|own| !own.list.has(Use::Amount));
    let failures: HashMap<EntryId, &Sum> = wrong_steps.iter().filter_map(|step| Some((step.result?, step))).collect();
    let has_sections = lists.iter().any(|own| own.list.side() != lists[0].list.side());

    let (mut header, mut rows) = (Vec::<Heading>::new(), Vec::<Vec<(usize, Entry)>>::new());
    for Directed { list, is_open } in &lists {
        let places = places(page, list, has_sides, &mut header);
        let printed_rows = rows_of(page, list.grid, list.lines.iter().map(|line| line.cells), &failures);
        for ((line, printed), date) in list.lines.iter().zip(printed_rows).zip(dates(page, list, calendar)) {
            // Of the rows that only give a balance, the first opens the ledger.
            let is_a_transaction = line.amount.is_some() || line.balance.is_none();
            if !is_a_transaction && !rows.is_empty() && line.balance.is_none_or(|own| !failures.contains_key(&own)) {
                continue;
            }
            let cells = Cells { list, line, date, has_sides, is_open: *is_open }.of(printed);
            let mut row: Vec<(usize, Entry)> =
                places.iter().zip(cells).filter_map(|(place, cell)| Some(((*place)?, cell))).collect();
            row.extend(
                list.title
                    .as_ref()
                    .filter(|_| has_sections)
                    .map(|title| (usize::MAX, Entry::text(title, line.cells.reading.page))),
            );
            rows.push(row);
        }
    }
    let mut header: Vec<String> = header.into_iter().map(|heading| heading.text).collect();
    header.extend(has_sections.then(|| SECTION.into()));
    let mut sheet =
        Sheet { rows: rows.into_iter().map(|row| in_columns(row, header.len())).collect(), header, first_page };

    let (proof, doubt) = in_words(&outcome, &wrong_steps);
    if let Some(first) = sheet.rows.first_mut().and_then(|row| row.first_mut()).filter(|_| doubt) {
        first.doubt = Some(first.doubt.iter().chain([&proof]).cloned().collect::<Vec<_>>().join(" "));
    }
    let whole = if let Outcome::Tried(sum) = outcome { Some(sum).filter(|sum| sum.holds || doubt) } else { None };
    let tables = lists.iter().filter_map(|own| own.list.grid.rows.first().copied()).collect();
    Some(Ledger { sheet, proof, sums: whole.into_iter().chain(wrong_steps).collect(), tables })
}

/// What the proof came to, and whether that is a doubt beyond those that single rows have.
fn in_words(outcome: &Outcome, wrong_steps: &[Sum]) -> (String, bool) {
    let off = |sum: &Sum| sum.expected - sum.found;
    match outcome {
        Outcome::Tried(sum) if sum.holds => (format!("The opening balance and the rows make the closing balance of {}.", sum.found), false),
        Outcome::Tried(sum) => {
            let is_in_marked_rows = wrong_steps.iter().map(off).sum::<rust_decimal::Decimal>() == off(sum);
            (format!("{}: it is off by {}. A row may be missing or misread.", sum.in_words(), off(sum).abs()), !is_in_marked_rows)
        }
        Outcome::OnlySteps => {
            ("It is not proved complete: its running balances were checked, but its opening or closing balance was not found.".into(), false)
        }
        Outcome::NoBalances => ("It is not proved complete, since its opening or closing balance was not found.".into(), true),
    }
}

/// For each column of a list, its place in the ledger, whose header grows as it needs to. An empty column with no
/// heading has none.
fn places(page: &Page, list: &List, has_sides: bool, header: &mut Vec<Heading>) -> Vec<Option<usize>> {
    let texts = |column: usize| list.lines.iter().map(move |line| line.cells.cells[column].text.to_string());
    let letters = |&column: &usize| texts(column).map(|text| text.matches(char::is_alphabetic).count()).sum::<usize>();
    let description = (0..list.uses.len()).filter(|&at| list.uses[at] == Use::Other).max_by_key(letters);
    let has_only_dates = |column: usize| {
        list.lines.iter().all(|line| page.entries.figures_at(line.row, column).any(|own| page.entries[own].is_date()))
    };
    let mut place = |column: usize| {
        let printed = heading_of(&page.entries, list.grid, column).map(|name| name.text.clone());
        let is_a_side = matches!(list.uses[column], Use::Debit | Use::Credit);
        let (used_for, mut printed) =
            if is_a_side && !has_sides { (Use::Amount, None) } else { (list.uses[column], printed) };
        if used_for == Use::Other && printed.is_none() && texts(column).all(|text| text.is_empty()) {
            return None;
        }
        if used_for == Use::Other && printed.is_none() && has_only_dates(column) {
            printed = Some(SECOND_DATE.into());
        }
        let is_it = |other: &Heading| match used_for {
            Use::Other => other.used_for == Use::Other && Some(&other.text) == printed.as_ref(),
            own => other.used_for == own,
        };
        let known = header.iter().position(is_it).or_else(|| {
            let is_a_description = |other: &Heading| other.used_for == Use::Other && describes(&other.text);
            header
                .iter()
                .position(is_a_description)
                .filter(|_| used_for == Use::Other && (description == Some(column) || printed.is_none()))
        });
        known.or_else(|| {
            header.push(Heading { text: printed.unwrap_or_else(|| name_of(used_for).into()), used_for });
            Some(header.len() - 1)
        })
    };
    (0..list.uses.len()).map(&mut place).collect()
}

fn describes(heading: &str) -> bool {
    g6_page::wording::Wording::of_text(heading).has(g6_page::wording::Term::Description)
}

fn name_of(used_for: Use) -> &'static str {
    match used_for {
        Use::Date => "Date",
        Use::Debit => "Debit",
        Use::Credit => "Credit",
        Use::Amount => "Amount",
        Use::Balance => "Balance",
        Use::Other => "Description",
    }
}

/// A row with no date has that of the row above.
fn dates(page: &Page, list: &List, calendar: &Calendar) -> Vec<Dated> {
    let printed: Vec<EntryId> = list.lines.iter().filter_map(|line| line.date).collect();
    let (mut settled, mut last) = (calendar.settle(&page.entries, &printed).into_iter(), Dated::default());
    let mut of_line = |line: &Posting| {
        if let Some(entry) = line.date {
            let is_legible = page.certainty(page.entries[entry].words.clone()) > g6_page::Certainty::Doubtful;
            last = Dated { day: settled.next().flatten(), printed: page.entries.printed(entry), is_legible };
        }
        last.clone()
    };
    list.lines.iter().map(&mut of_line).collect()
}

#[derive(Clone, Default)]
struct Dated {
    day: Option<Date>,
    printed: String,
    is_legible: bool,
}

/// What a row's cells become in the ledger.
struct Cells<'a> {
    list: &'a List<'a>,
    line: &'a Posting<'a>,
    date: Dated,
    has_sides: bool,
    is_open: bool,
}

impl Cells<'_> {
    fn of(&self, mut cells: Vec<Entry>) -> Vec<Entry> {
        let mut beside_the_date = String::new();
        for (column, (cell, used_for)) in cells.iter_mut().zip(&self.list.uses).enumerate() {
            match used_for {
                Use::Date => beside_the_date = self.put_date(cell),
                Use::Amount => self.put_amount(cell),
                Use::Debit | Use::Credit if !self.has_sides => self.put_amount(cell),
                Use::Other => {
                    let more = self.line.more.iter().map(|row| row.cells[column].text.to_string());
                    let texts = [std::mem::take(&mut beside_the_date), cell.printed.clone()].into_iter().chain(more);
                    let whole = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
                    if whole != cell.printed {
                        (cell.printed, cell.value) = (whole, None);
                    }
                }
                Use::Debit | Use::Credit | Use::Balance => {}
            }
        }
        let amount = self.list.uses.iter().position(|own| matches!(own, Use::Amount | Use::Debit | Use::Credit));
        if let Some(amount) =
            amount.filter(|_| self.line.amount.is_none() && self.line.balance.is_none() && !self.line.is_unreadable)
        {
            cells[amount].doubt.get_or_insert_with(|| "No amount was found in this row.".into());
        }
        cells
    }

    /// Returns the words that ran into the date's cell.
    fn put_date(&self, cell: &mut Entry) -> String {
        let Dated { day, printed, is_legible } = &self.date;
        let rest =
            cell.printed.strip_prefix(printed.as_str()).unwrap_or(&cell.printed).trim_matches([' ', '.']).to_owned();
        let doubt = match day {
            _ if self.line.date.is_none() && rest.contains(char::is_numeric) => {
                Some("It was not understood as a date.")
            }
            _ if printed.is_empty() => self.line.amount.map(|_| "No date was found for this row."),
            _ if !is_legible => Some("It is hard to read, and may be wrong."),
            None if cell.doubt.is_some() => return String::new(),
            None => Some("Its year, or the order of its day and month, is not known."),
            Some(_) => None,
        };
        (cell.printed, cell.value, cell.doubt) = (printed.clone(), day.map(Value::Date), doubt.map(Into::into));
        rest
    }

    fn put_amount(&self, cell: &mut Entry) {
        let Some((Value::Amount(own), amount)) = cell.value.as_mut().zip(self.line.amount) else { return };
        own.sign = if amount.is_sign_negative() { Sign::Minus } else { Sign::Plus };
        if own.size.is_zero() && !amount.is_zero() {
            *cell = Entry::text("", cell.page);
        } else if self.is_open {
            cell.doubt.get_or_insert_with(|| "Nothing shows whether it is paid in or out.".into());
        }
    }
}

/// Two texts for one column are joined. The place `usize::MAX` is the last column.
fn in_columns(cells: Vec<(usize, Entry)>, width: usize) -> Vec<Entry> {
    let page = cells.first().map_or(1, |(_, cell)| cell.page);
    let mut row: Vec<Entry> = (0..width).map(|_| Entry::text("", page)).collect();
    for (place, cell) in cells.into_iter().filter(|(_, cell)| !cell.printed.is_empty() || cell.doubt.is_some()) {
        let own = &mut row[place.min(width - 1)];
        *own = match own.printed.is_empty() {
            true => cell,
            false => Entry {
                place: own.place.into_iter().chain(cell.place).reduce(g6_page::Rect::union),
                doubt: own.doubt.take().or(cell.doubt),
                ..Entry::text(&format!("{} {}", own.printed, cell.printed), page)
            },
        };
    }
    row
}
