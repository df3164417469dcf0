//! The sums within a table: each line's quantity times its price, a running balance, and a total row.

use std::collections::HashSet;

use g6_page::entries::{EntryId, Grid, RowId};
use g6_page::wording::{Term as Word, Wording};
use rust_decimal::Decimal;

use super::books::Books;
use super::equation::Way::{self, Added, AsSigned, Negated, Subtracted};
use super::equation::{CENT, Equation, Figure, Term};
use super::sum::Rule;
use crate::column::Column;
use crate::roles::Role;

struct Sheet<'a, 'b> {
    books: &'b Books<'a>,
    grid: &'b Grid<'a>,
}

pub fn equations<'a>(books: &Books<'a>) -> Vec<Equation<'a>> {
    let mut equations = Vec::new();
    for grid in books.entries.grids().filter(|grid| !grid.is_chart) {
        let sheet = Sheet { books, grid };
        equations.extend(sheet.lines());
        equations.extend(sheet.balances());
        equations.extend(sheet.total_rows());
    }
    // The items of JSON name their own figures, wherever those are printed.
    let in_tables: HashSet<EntryId> = equations
        .iter()
        .filter(|equation| equation.rule == Rule::Line)
        .filter_map(|equation| equation.result.entry)
        .collect();
    for item in &books.statements.items {
        let (Some(quantity), Some(price), Some(amount)) = (&item.quantity, &item.unit_price, &item.amount) else {
            continue;
        };
        if amount.entry.is_none_or(|entry| !in_tables.contains(&entry)) {
            equations.push(line([quantity, price, amount].map(|stated| books.figure_of(stated)), false));
        }
    }
    equations
}

/// A price for one may itself be rounded, by up to half a cent each.
fn line<'a>([quantity, price, result]: [Figure<'a>; 3], may_blame_the_page: bool) -> Equation<'a> {
    let count = quantity.printed.or(quantity.stated.map(|stated| stated.amount)).unwrap_or(Decimal::ONE).abs();
    let last_digit = Decimal::new(1, price.printed.map_or(2, |price| price.scale().max(2)));
    let tolerance = (count * last_digit / Decimal::TWO).max(CENT);
    Equation {
        rule: Rule::Line,
        terms: vec![Term::new(quantity, &[AsSigned]), Term::new(price, &[AsSigned])],
        result,
        tolerance,
        may_blame_the_page,
    }
}

impl<'a> Sheet<'a, '_> {
    fn meaning(&self, column: usize) -> Option<Column> {
        Column::named(&self.books.entries[self.grid.headings[column]?].wording)
    }

    fn columns(&self, meaning: Column) -> impl Iterator<Item = usize> {
        (0..self.grid.headings.len()).filter(move |&column| self.meaning(column) == Some(meaning))
    }

    /// The cell's amount, if it has just one.
    fn entry(&self, row: RowId, column: usize) -> Option<EntryId> {
        let entries = self.books.entries;
        let mut amounts = entries
            .figures_at(row, column)
            .filter(|&entry| entries[entry].amount().is_some_and(|amount| !amount.is_percent()));
        amounts.next().filter(|_| amounts.next().is_none())
    }

    fn figure(&self, row: RowId, column: usize) -> Option<Figure<'a>> {
        Some(self.books.figure(self.entry(row, column)?))
    }

    fn lines(&self) -> Vec<Equation<'a>> {
        let price = self.columns(Column::UnitPrice).chain(self.columns(Column::Price)).next();
        let (Some(quantity), Some(price), Some(amount)) =
            (self.columns(Column::Quantity).next(), price, self.columns(Column::Amount).next())
        else {
            return Vec::new();
        };
        // A discount or a tax in the row may be part of its amount.
        let is_plain = !self
            .grid
            .headings
            .iter()
            .flatten()
            .map(|&heading| &self.books.entries[heading])
            .any(|heading| heading.wording.has_any(&[Word::Discount, Word::Tax]) || heading.text.contains('%'));
        let of_row = |&row: &RowId| {
            Some(line([self.figure(row, quantity)?, self.figure(row, price)?, self.figure(row, amount)?], is_plain))
        };
        self.grid.rows.iter().filter_map(of_row).collect()
    }

    /// The newest row may come first, and a card's balance grows with its debits. The page's own figures tell.
    fn balances(&self) -> Vec<Equation<'a>> {
        let Some(balance) = self.columns(Column::Balance).next() else { return Vec::new() };
        let reversed: Vec<RowId> = self.grid.rows.iter().rev().copied().collect();
        let ways = [(&self.grid.rows, false), (&self.grid.rows, true), (&reversed, false), (&reversed, true)];
        let holding = |&(rows, is_flipped): &(&Vec<RowId>, bool)| {
            let steps = self.steps(rows, balance, is_flipped, false);
            let count = steps.iter().filter(|step| step.holds_as_printed()).count();
            if count * 2 >= steps.len() { count } else { 0 }
        };
        let best = ways.iter().rev().map(|way| (holding(way), way)).max_by_key(|(count, _)| *count);
        best.filter(|(count, _)| *count > 0).map_or(Vec::new(), |(_, &(rows, is_flipped))| {
            self.steps(rows, balance, is_flipped, !self.books.statements.stated.is_empty())
        })
    }

    /// From each balance to the next. With `as_read`, balances that the reading lacks are passed over.
    fn steps(&self, rows: &[RowId], balance: usize, is_flipped: bool, as_read: bool) -> Vec<Equation<'a>> {
        let entries = self.books.entries;
        let flipped = |usual: &'static [Way], other: &'static [Way]| if is_flipped { other } else { usual };
        let mut moves: Vec<(usize, &'static [Way])> =
            self.columns(Column::Debit).map(|column| (column, flipped(&[Subtracted], &[Added]))).collect();
        moves.extend(self.columns(Column::Credit).map(|column| (column, flipped(&[Added], &[Subtracted]))));
        if moves.is_empty() {
            moves.extend(self.columns(Column::Amount).take(1).map(|column| (column, flipped(&[AsSigned], &[Negated]))));
        }
        let page_of = |row: RowId| entries[row].figures.first().map(|&entry| entries.page_of(entry));
        let (mut steps, mut terms, mut last_page) = (Vec::<Equation>::new(), Vec::<Term>::new(), None::<u32>);
        for &row in rows {
            if last_page.zip(page_of(row)).is_some_and(|(last, own)| last.abs_diff(own) > 1) {
                terms.clear();
            }
            last_page = page_of(row).or(last_page);
            let result = self.figure(row, balance);
            let is_read = result.is_some_and(|result| result.stated.is_some());
            let is_a_total = self.name_of(row).has(Word::Total) && self.name_of(row).unknown == 0;
            if !terms.is_empty() && !is_a_total {
                terms.extend(moves.iter().filter_map(|&(column, ways)| {
                    Some(Term { is_a_row: !is_read, ..Term::new(self.figure(row, column)?, ways) })
                }));
            }
            let Some(result) = result.filter(|_| is_read || !as_read) else { continue };
            let mut start = result;
            if !terms.is_empty() {
                let step = Equation {
                    rule: Rule::Balance,
                    terms: std::mem::take(&mut terms),
                    result,
                    tolerance: Decimal::ZERO,
                    may_blame_the_page: true,
                };
                // One misread balance fails one step, and not the next too.
                if step.holds_as_printed() && result.stated.is_some_and(|stated| Some(stated.amount) != result.printed)
                {
                    start.stated = None;
                }
                steps.push(step);
            }
            terms = vec![Term::new(start, &[AsSigned])];
        }
        steps
    }

    fn name_of(&self, row: RowId) -> Wording {
        let entries = self.books.entries;
        Wording::of(entries.text.atoms[entries[row].atoms.clone()].iter().take_while(|atom| !atom.is_number))
    }

    fn total_rows(&self) -> Vec<Equation<'a>> {
        let entries = self.books.entries;
        let is_a_bill_s = |entry: EntryId| {
            self.books.documents.at(entries[entry].words.start).is_some_and(|document| {
                [Role::Total, Role::Subtotal, Role::Tax]
                    .iter()
                    .any(|&role| document.roles.labelled(role).any(|own| own == entry))
            })
        };
        let adds_up =
            |&column: &usize| !matches!(self.meaning(column), Some(Column::UnitPrice | Column::Balance | Column::Date));
        let (mut equations, mut start) = (Vec::new(), 0);
        for (at, &row) in self
            .grid
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| self.name_of(**row).has_any(&[Word::Total, Word::Subtotal]))
        {
            let parts = &self.grid.rows[start..at];
            start = at + 1;
            let of_column = |column: usize| {
                let result = self.figure(row, column).filter(|result| !result.entry.is_some_and(is_a_bill_s))?;
                let terms: Vec<Term> =
                    parts.iter().filter_map(|&part| Some(Term::row(self.figure(part, column)?, &[AsSigned]))).collect();
                // Figures in thousands or millions were each rounded, and money to the cent was not.
                let is_exact = result.printed?.scale() == 2;
                let tolerance = if is_exact {
                    CENT
                } else {
                    Decimal::new(terms.len() as i64, result.printed?.scale()) / Decimal::TWO
                };
                (terms.len() >= 2).then_some(Equation {
                    rule: Rule::Column,
                    terms,
                    result,
                    tolerance,
                    may_blame_the_page: false,
                })
            };
            let mut own: Vec<Equation> = (1..self.grid.headings.len()).filter(adds_up).filter_map(of_column).collect();
            // A row that adds up in no column may be a total of something else. A column that fails may be a mean.
            let is_a_sum_of_these =
                own.iter().any(Equation::holds_as_printed) || (own.len() == 1 && self.name_of(row).unknown == 0);
            for equation in &mut own {
                let is_a_mean = equation.terms.iter().any(|term| term.figure.printed >= equation.result.printed);
                equation.may_blame_the_page = is_a_sum_of_these && !is_a_mean;
            }
            equations.extend(own);
        }
        equations
    }
}
