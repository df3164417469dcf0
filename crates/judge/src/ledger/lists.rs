//! The tables that list transactions, and what each of their columns and rows is.

use g6_page::entries::{Entries, EntryId, Grid, GridRow, Name, RowId};
use g6_page::wording::{Term, Wording};
use rust_decimal::Decimal;

use crate::column::Column;
use crate::roles::{Role, role_of_amount};

/// A title of more words is a remark.
const LONGEST_TITLE: usize = 8;

/// What a column is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Date,
    Debit,
    Credit,
    Amount,
    Balance,
    Other,
}

/// A table of transactions, or one section of it.
pub struct List<'a> {
    pub grid: &'a Grid<'a>,
    pub uses: Vec<Use>,
    pub title: Option<String>,
    pub lines: Vec<Posting<'a>>,
}

/// A transaction, or a row that only gives a balance.
pub struct Posting<'a> {
    pub row: RowId,
    pub cells: &'a GridRow<'a>,
    /// The rows of mere text under it, as where a description goes on over a page.
    pub more: Vec<&'a GridRow<'a>>,
    pub date: Option<EntryId>,
    /// By its column and its printed sign. Nothing if it is no transaction.
    pub amount: Option<Decimal>,
    pub balance: Option<EntryId>,
    /// Whether a cell for an amount has something else in it.
    pub is_unreadable: bool,
}

impl List<'_> {
    pub fn has(&self, wanted: Use) -> bool {
        self.uses.contains(&wanted)
    }

    pub fn has_sides(&self) -> bool {
        self.has(Use::Debit) && self.has(Use::Credit)
    }

    pub fn is_of_an_account(&self) -> bool {
        self.has_sides() || self.has(Use::Balance)
    }

    pub fn amounts(&self) -> impl Iterator<Item = Decimal> {
        self.lines.iter().filter_map(|line| line.amount)
    }

    pub fn first_row(&self) -> RowId {
        self.lines[0].row
    }

    /// A list of daily balances or of cheques has no words in its rows.
    pub fn is_described(&self) -> bool {
        let has_words = |line: &&Posting| {
            let mut others = line.cells.cells.iter().zip(&self.uses).filter(|(_, own)| **own == Use::Other);
            others.any(|(cell, _)| cell.text.to_string().contains(char::is_alphabetic))
        };
        self.lines.iter().filter(has_words).count() * 2 >= self.lines.len()
    }

    /// The side that its title names, if only one.
    pub fn side(&self) -> Option<Use> {
        side_named(&Wording::of_text(self.title.as_ref()?))
    }
}

fn side_named(title: &Wording) -> Option<Use> {
    match (title.has(Term::Debit), title.has(Term::Credit)) {
        (true, false) => Some(Use::Debit),
        (false, true) => Some(Use::Credit),
        _ => None,
    }
}

pub fn of<'a>(entries: &'a Entries<'a>) -> Vec<List<'a>> {
    let tables = entries.grids().filter(|grid| !grid.is_chart);
    tables.filter_map(|grid| Some(Table { entries, grid, uses: uses(entries, grid)? })).flat_map(Table::lists).collect()
}

/// Whether most of a table's rows have a date and money, whatever else was made of it.
pub fn has_dated_amounts(entries: &Entries, grid: &Grid) -> bool {
    let has_both = |row: &&RowId| {
        let figures = || entries[**row].figures.iter().map(|&own| &entries[own]);
        figures().any(|own| own.is_date()) && figures().any(|own| own.amount().is_some_and(|amount| amount.has_cents()))
    };
    grid.rows.iter().filter(has_both).count() * 2 > grid.rows.len()
}

/// The cell's amount, if it has one and no words beside it.
fn amount_at(entries: &Entries, row: RowId, column: usize) -> Option<EntryId> {
    let mut figures = entries.figures_at(row, column);
    let only = figures.next().filter(|_| figures.next().is_none())?;
    (entries[only].plain_amount().is_some() && !entries[only].is_among_words).then_some(only)
}

fn date_at(entries: &Entries, row: RowId, column: usize) -> Option<EntryId> {
    entries.figures_at(row, column).next().filter(|&first| entries[first].is_date())
}

fn signed(entries: &Entries, entry: EntryId) -> Decimal {
    entries[entry].amount().map_or(Decimal::ZERO, |amount| amount.signed())
}

/// Headings that ran together stand over two columns, and name neither.
pub fn heading_of<'a>(entries: &'a Entries, grid: &Grid, column: usize) -> Option<&'a Name> {
    let heading = |column: usize| Some(&entries[(*grid.headings.get(column)?)?]);
    let neighbours = [column.wrapping_sub(1), column + 1].map(heading);
    heading(column).filter(|own| neighbours.iter().flatten().all(|other| other.text != own.text))
}

/// Nothing unless the table has a column of dates, and amounts that can be told from one another.
fn uses(entries: &Entries, grid: &Grid) -> Option<Vec<Use>> {
    let columns = || 0..grid.headings.len();
    let is_mostly = |column: usize, test: &dyn Fn(RowId) -> bool| {
        let filled = || grid.rows.iter().zip(&grid.cells).filter(|(_, row)| !row.cells[column].text.is_empty());
        let passed = filled().filter(|(row, _)| test(**row)).count();
        passed > 0 && passed * 2 >= filled().count()
    };
    let date = columns().find(|&column| is_mostly(column, &|row| date_at(entries, row, column).is_some()))?;
    let is_money = |column: usize| {
        let has_cents = |row| {
            amount_at(entries, row, column).and_then(|own| entries[own].amount()).is_some_and(|own| own.has_cents())
        };
        column != date && is_mostly(column, &has_cents)
    };
    let named = |column: usize| Column::named(&heading_of(entries, grid, column)?.wording);
    let use_of = |column: usize| match named(column) {
        _ if column == date => Some(Use::Date),
        Some(Column::Debit) => Some(Use::Debit),
        Some(Column::Credit) => Some(Use::Credit),
        Some(Column::Balance) => Some(Use::Balance),
        Some(Column::Amount) => Some(Use::Amount),
        // Goods with their prices are a bill's.
        Some(Column::Quantity | Column::UnitPrice | Column::Price) => None,
        _ => Some(if is_money(column) { Use::Amount } else { Use::Other }),
    };
    let mut uses: Vec<Use> = columns().map(use_of).collect::<Option<_>>()?;
    tell_amounts_apart(entries, grid, &mut uses);
    let count = |wanted: Use| uses.iter().filter(|own| **own == wanted).count();
    let has_one_amount = count(Use::Amount) + count(Use::Debit).max(count(Use::Credit)) == 1;
    (has_one_amount && count(Use::Balance) <= 1).then_some(uses)
}

/// Among several columns of amounts, a running balance is known by its figures, and so are two unnamed sides.
fn tell_amounts_apart(entries: &Entries, grid: &Grid, uses: &mut [Use]) {
    let with = |uses: &[Use], wanted: &[Use]| Vec::from_iter((0..uses.len()).filter(|&at| wanted.contains(&uses[at])));
    let value = |row: RowId, column: usize| {
        amount_at(entries, row, column).map(|own| signed(entries, own)).filter(|own| !own.is_zero())
    };
    // How often a column changes, from one row to the next, by the amount in another one of them.
    let changes = |balance: usize, by: usize| {
        let step = |two: &[RowId]| {
            let change = value(two[1], balance)? - value(two[0], balance)?;
            two.iter().filter_map(|&row| value(row, by)).any(|amount| amount.abs() == change.abs()).then_some(change)
        };
        Vec::from_iter(grid.rows.windows(2).filter_map(step))
    };
    if let [others @ .., last] = &with(uses, &[Use::Debit, Use::Credit, Use::Amount])[..]
        && uses[*last] == Use::Amount
        && !uses.contains(&Use::Balance)
    {
        let (steps, rows) = (others.iter().map(|&by| changes(*last, by).len()).sum::<usize>(), grid.rows.len());
        let follows_both_sides = uses.contains(&Use::Debit) && uses.contains(&Use::Credit);
        if follows_both_sides || (steps > 0 && 3 * steps >= rows) {
            uses[*last] = Use::Balance;
        }
    }
    let moves = with(uses, &[Use::Debit, Use::Credit, Use::Amount]);
    let &[first, second] = &moves[..] else { return };
    if grid.rows.iter().filter(|&&row| value(row, first).is_some() && value(row, second).is_some()).count() * 2
        > grid.rows.len()
    {
        // Both are filled: the first is in a foreign currency, or before a fee.
        if uses[first] == Use::Amount {
            uses[first] = Use::Other;
        }
        return;
    }
    let lowers = |column: usize| {
        let steps = changes(uses.iter().position(|own| *own == Use::Balance)?, column);
        (!steps.is_empty()).then(|| steps.iter().filter(|change| change.is_sign_negative()).count() * 2 > steps.len())
    };
    let first_is_debit = match (uses[first], uses[second]) {
        (Use::Amount, Use::Amount) => lowers(first).or(lowers(second).map(|is_debit| !is_debit)),
        (own, other) => Some(own == Use::Debit || other == Use::Credit),
    };
    if let Some(first_is_debit) = first_is_debit {
        (uses[first], uses[second]) =
            if first_is_debit { (Use::Debit, Use::Credit) } else { (Use::Credit, Use::Debit) };
    }
}

struct Table<'a> {
    entries: &'a Entries<'a>,
    grid: &'a Grid<'a>,
    uses: Vec<Use>,
}

impl<'a> Table<'a> {
    fn column(&self, wanted: Use) -> Option<usize> {
        self.uses.iter().position(|own| *own == wanted)
    }

    fn entry(&self, row: RowId, wanted: Use) -> Option<EntryId> {
        amount_at(self.entries, row, self.column(wanted)?)
    }

    /// Whether the bank prints a minus before every debit. Otherwise a minus there undoes one.
    fn has_signed_debits(&self) -> bool {
        let debits =
            self.grid.rows.iter().filter_map(|&row| self.entry(row, Use::Debit)).map(|own| signed(self.entries, own));
        debits
            .filter(|amount| !amount.is_zero())
            .map(|amount| if amount.is_sign_negative() { 1 } else { -1 })
            .sum::<i32>()
            > 0
    }

    fn lists(self) -> Vec<List<'a>> {
        let (mut lists, has_signed_debits) = (vec![self.list(self.title())], self.has_signed_debits());
        let has_an_amount = |row: &&RowId| {
            (0..self.uses.len())
                .any(|column| self.uses[column] != Use::Other && amount_at(self.entries, **row, column).is_some())
        };
        let ends = [self.grid.rows.iter().find(has_an_amount), self.grid.rows.iter().rfind(has_an_amount)];
        for (&row, cells) in self.grid.rows.iter().zip(&self.grid.cells) {
            let (line, words) = (self.line(row, cells, has_signed_debits), self.words(cells));
            let last = lists.len() - 1;
            match RowKind::of(&line, &words, ends.contains(&Some(&row))) {
                RowKind::Transaction => lists[last].lines.push(line),
                RowKind::Balance if line.balance.is_some() => {
                    lists[last].lines.push(Posting { amount: None, is_unreadable: false, ..line })
                }
                RowKind::Title => lists.push(self.list(Some(words))),
                RowKind::Text => lists[last].lines.last_mut().into_iter().for_each(|above| above.more.push(cells)),
                RowKind::Balance | RowKind::Sum => {}
            }
        }
        lists.retain(|list| list.amounts().next().is_some() && list.lines.iter().any(|line| line.date.is_some()));
        lists
    }

    fn list(&self, title: Option<String>) -> List<'a> {
        List { grid: self.grid, uses: self.uses.clone(), title, lines: Vec::new() }
    }

    fn title(&self) -> Option<String> {
        let first = self.grid.rows.iter().find_map(|&row| self.entries[row].figures.first())?;
        self.entries[*first].sections[0].map(|title| self.entries[title].text.clone())
    }

    /// What a row says outside its date and its amounts.
    fn words(&self, row: &GridRow) -> String {
        let texts = row.cells.iter().zip(&self.uses).filter(|(_, own)| matches!(own, Use::Other | Use::Date));
        let texts = texts.map(|(cell, _)| cell.text.to_string()).filter(|text| text.contains(char::is_alphabetic));
        texts.collect::<Vec<_>>().join(" ")
    }

    fn line(&self, row: RowId, cells: &'a GridRow<'a>, has_signed_debits: bool) -> Posting<'a> {
        let value = |wanted: Use| self.entry(row, wanted).map(|own| signed(self.entries, own));
        let debit = value(Use::Debit).map(|debit| if has_signed_debits { debit } else { -debit });
        let is_unreadable = |(column, own): (usize, &Use)| {
            matches!(own, Use::Debit | Use::Credit | Use::Amount)
                && cells.cells[column].text.to_string().contains(char::is_numeric)
                && amount_at(self.entries, row, column).is_none()
        };
        Posting {
            row,
            cells,
            more: Vec::new(),
            date: self.column(Use::Date).and_then(|column| date_at(self.entries, row, column)),
            amount: [debit, value(Use::Credit), value(Use::Amount)].into_iter().flatten().reduce(|a, b| a + b),
            balance: self.entry(row, Use::Balance),
            is_unreadable: self.uses.iter().enumerate().any(is_unreadable),
        }
    }
}

enum RowKind {
    Transaction,
    /// It opens or closes the list, or carries its balance over a page.
    Balance,
    Sum,
    /// Of a section, such as "Deposits".
    Title,
    Text,
}

impl RowKind {
    /// A payee may be called "Total", but then its row has a date. At an end of the table, a balance may be called
    /// anything. Elsewhere, "Balance transfer fee" is a transaction.
    fn of(line: &Posting, words: &str, is_at_an_end: bool) -> Self {
        let wording = Wording::of_text(words);
        let is_of_a_balance = matches!(role_of_amount(&wording), Some(Role::OpeningBalance | Role::ClosingBalance))
            || (wording.has(Term::Balance) && line.date.is_none());
        match (line.amount.is_some() || line.is_unreadable, line.date) {
            _ if is_of_a_balance && (wording.unknown <= 1 || (is_at_an_end && line.date.is_none())) => Self::Balance,
            (true, None) if wording.has_any(&[Term::Total, Term::Subtotal]) => Self::Sum,
            (true, _) => Self::Transaction,
            (false, _) if line.balance.is_some() => Self::Balance,
            // Its amount was not read, or stands in a later row.
            (false, Some(_)) => Self::Transaction,
            (false, None)
                if side_named(&wording).is_some()
                    && wording.tokens.len() <= LONGEST_TITLE
                    && !line.cells.cells[0].words.is_empty() =>
            {
                Self::Title
            }
            (false, None) => Self::Text,
        }
    }
}
