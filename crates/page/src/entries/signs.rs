//! Signs that stand far from their amounts: at the other end of the cell, or in a column of their own.

use std::collections::HashMap;

use super::list::{CellAt, Entries, EntryId, GridId};
use crate::value::{Sign, Value};

const DASHES: [&str; 3] = ["-", "−", "–"];

impl Entries<'_> {
    pub(super) fn complete_signs(&mut self) {
        let columns = self.columns_of_signs();
        for figure in self.figures() {
            let is_bare = self[figure].plain_amount().is_some_and(|own| own.sign == Sign::Plus && !own.is_marked);
            let found = || self.marked_further_off(figure).or_else(|| self.dashed_further_off(figure, &columns));
            let Some(sign) = is_bare.then(found).flatten() else { continue };
            for value in self[figure].meanings_mut() {
                if let Value::Amount(amount) = value {
                    (amount.sign, amount.is_marked) = (sign, true);
                }
            }
        }
    }

    /// A mark such as "DR" that is next in its row, with nothing else beside it.
    fn marked_further_off(&self, figure: EntryId) -> Option<Sign> {
        let (text, own) = (&self.text, self[figure].atoms());
        let number = text.atoms[own.clone()].iter().find(|atom| atom.is_number)?;
        let mark = text.atoms.get(own.end)?;
        let is_alone = text.atoms.get(own.end + 1).is_none_or(|next| !text.is_one_phrase(mark, next));
        text.notation_at(own.start).sign_marked_by(mark, number).filter(|_| is_alone)
    }

    /// A dash in a column of signs is a minus. Far off in the figure's own cell, it may stand for a nil instead.
    fn dashed_further_off(&self, figure: EntryId, columns: &HashMap<CellAt, Sign>) -> Option<Sign> {
        let (words, own) = (&self.text.words, &self[figure]);
        let cell = own.cell.filter(|_| !own.is_among_words)?;
        let sign_at = |at: usize| {
            let dash = words.get(at).filter(|dash| DASHES.contains(&dash.word.text.as_str()))?;
            let column = dash.column.filter(|_| dash.row == words[own.words.start].row)?;
            let is_alone_in_its_cell = self.figures_at(own.row, cell.column).count() == 1;
            match column == cell.column {
                true => (is_alone_in_its_cell && !words[at.max(own.words.start)].follows).then_some(Sign::Unsure),
                false => columns.get(&CellAt { column, ..cell }).copied(),
            }
        };
        let before = own.words.start.wrapping_sub(1);
        // Between two columns of figures, a sign belongs to the one before it.
        let follows_another = self
            .figure_before(figure)
            .is_some_and(|other| self[other].words.end == before && self[other].plain_amount().is_some());
        sign_at(own.words.end).or_else(|| sign_at(before).filter(|_| !follows_another))
    }

    /// Those with no heading that hold nothing but signs, and what a dash in each means. With no "+" it may be a nil.
    fn columns_of_signs(&self) -> HashMap<CellAt, Sign> {
        let mut columns = HashMap::new();
        for (number, grid) in self.grids.iter().enumerate() {
            for column in (0..grid.headings.len()).filter(|&column| grid.headings[column].is_none()) {
                let texts =
                    || grid.cells.iter().map(|row| row.cells[column].text.to_string()).filter(|text| !text.is_empty());
                if texts().all(|text| text == "+" || DASHES.contains(&text.as_str())) {
                    let sign = if texts().any(|text| text == "+") { Sign::Minus } else { Sign::Unsure };
                    columns.insert(CellAt { grid: GridId(number), column }, sign);
                }
            }
        }
        columns
    }
}
