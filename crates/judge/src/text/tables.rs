//! The tables of a text, as records whose keys are their headings.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::spots::Cut;
use crate::claims::{Claimed, Key, Member, Record, Step};

/// Where a cell is among the records.
#[derive(Clone)]
pub struct Membership {
    pub record: usize,
    pub member: usize,
    /// The atoms of its table's header.
    pub header: Range<usize>,
    /// Those of the heading right over its column, if that has one.
    pub heading: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Tables {
    pub records: Vec<Record>,
    /// By the first atom of each cell that stands under a header.
    pub cells: HashMap<usize, Membership>,
    /// The atoms of each cell that is one value in several words, in order.
    long_values: Vec<Range<usize>>,
    /// The atoms of each header, in order.
    pub headers: Vec<Range<usize>>,
    /// How often each row has stood under each header, in whichever table.
    seen: HashMap<(u64, Vec<String>), usize>,
}

struct Cell {
    atoms: Range<usize>,
    column: usize,
    claimed: Claimed,
}

impl Tables {
    pub fn of(cut: &Cut) -> Self {
        let phrases: Vec<Range<usize>> =
            cut.phrases().into_iter().filter(|phrase| cut.cell_of(phrase.start).is_some()).collect();
        let cell = |atoms: &Range<usize>| {
            let (tokens, column) = (cut.tokens_of(atoms), cut.cell_of(atoms.start).map_or(0, |cell| cell.column));
            let claimed = Claimed {
                is_struck: cut.tokens[tokens.start].is_struck,
                ..Claimed::of_text(&cut.text_of(tokens), cut.notation)
            };
            Cell { atoms: atoms.clone(), column, claimed }
        };
        let table_of = |phrase: &Range<usize>| cut.cell_of(phrase.start).map(|cell| cell.table);
        let mut tables = Self::default();
        for table in phrases.chunk_by(|a, b| table_of(a) == table_of(b)) {
            let rows = table.chunk_by(|a, b| cut.atoms[a.start].row == cut.atoms[b.start].row);
            tables.add(rows.map(|row| row.iter().map(cell).collect()).collect());
        }
        tables
    }

    /// A table without a header is left to be checked line by line.
    fn add(&mut self, mut rows: Vec<Vec<Cell>>) {
        // A bar at the start of each line opens no column.
        let leftmost = rows.iter().map(|row| row[0].column).min().unwrap_or(0);
        rows.iter_mut().flatten().for_each(|cell| cell.column -= leftmost);
        let is_a_figure =
            |cell: &Cell| cell.claimed.value.is_some() && !cell.claimed.is_a_name() && !cell.claimed.is_year();
        let heads_columns = |row: &&Vec<Cell>| (row.len() > 1 || row[0].column > 0) && !row.iter().any(is_a_figure);
        let leading = rows.iter().take_while(heads_columns).count();
        // Rows of words may follow a header. Only where its first cell is empty or repeated does it go on.
        let goes_on = |&at: &usize| at == 0 || rows[at][0].column > 0 || rows[at - 1].len() < rows[at].len();
        let count = (0..leading.min(rows.len() - 1)).take_while(goes_on).count();
        let body = rows.split_off(count);
        let Some((first, last)) = rows.first().zip(rows.last()) else { return };
        let header = first[0].atoms.start..last[last.len() - 1].atoms.end;
        let width = body.iter().flatten().map(|cell| cell.column + 1).max().unwrap_or(0);
        let keys: Vec<Rc<Key>> = (0..width).map(|column| Rc::new(heading(&rows, column))).collect();
        let of_the_header = keys.iter().fold(0, |all: u64, key| all.rotate_left(1) ^ key.id);
        let lowest_headings: HashMap<usize, Range<usize>> =
            rows.iter().flatten().map(|cell| (cell.column, cell.atoms.clone())).collect();
        for row in body {
            let texts = row.iter().map(|cell| format!("{} {}", cell.column, cell.claimed.text)).collect();
            let repetition = *self.seen.entry((of_the_header, texts)).and_modify(|count| *count += 1).or_default();
            let mut record = Record { number: self.records.len(), members: Vec::new() };
            for Cell { atoms, column, claimed } in row {
                self.long_values.extend((claimed.value.is_some() && atoms.len() > 1).then(|| atoms.clone()));
                let (header, heading) = (header.clone(), lowest_headings.get(&column).cloned());
                let member = record.members.len();
                self.cells.insert(atoms.start, Membership { record: record.number, member, header, heading });
                record.members.push(Member::new(keys[column].clone(), Claimed { repetition, ..claimed }));
            }
            self.records.push(record);
        }
        self.headers.push(header);
    }

    pub fn is_one_value(&self, atom: usize, next: usize) -> bool {
        let cell = self.long_values.get(self.long_values.partition_point(|cell| cell.end <= next));
        cell.is_some_and(|cell| cell.contains(&atom))
    }

    pub fn is_in_a_header(&self, atom: usize) -> bool {
        self.headers
            .get(self.headers.partition_point(|header| header.end <= atom))
            .is_some_and(|header| header.contains(&atom))
    }
}

/// A heading in an upper row spans the columns up to the next one. A first column with no heading names its rows.
fn heading(header: &[Vec<Cell>], column: usize) -> Key {
    let over = |(at, row): (usize, &Vec<Cell>)| {
        let cell = row.iter().rfind(|cell| cell.column <= column)?;
        let spans = at + 1 < header.len() && cell.column > 0;
        (cell.column == column || spans).then(|| Step::quoted(&cell.claimed.text))
    };
    let steps: Vec<_> = header.iter().enumerate().filter_map(over).collect();
    Key::of(if steps.is_empty() && column == 0 { vec![Step::of_key("name")] } else { steps })
}
