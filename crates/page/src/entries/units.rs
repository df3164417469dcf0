//! What a page says once for many values: their scale ("in millions"), and per cent.

use std::collections::HashSet;

use super::list::{CellAt, Entries, EntryId};
use crate::Content;
use crate::value::{Unit, Value, unit};
use crate::wording::Term;

impl Entries<'_> {
    pub(super) fn complete_units(&mut self) {
        self.apply_scales();
        self.apply_percent();
    }

    /// A scale word with no number before it holds up to the next heading, the end of the page, or the end of the next
    /// table.
    fn apply_scales(&mut self) {
        let (mut power, mut table, mut at) = (None, None, 0);
        for figure in self.figures() {
            while at < self[figure].atoms().start {
                if at > 0 && self.ends_a_scale(at) {
                    power = None;
                }
                if let Some(stated) = unit::power_of(&self.text.atoms[at].text).filter(|_| self.states_a_scale(at)) {
                    (power, table) = (Some(stated), None);
                }
                at += 1;
            }
            let grid = self[figure].cell.map(|cell| cell.grid);
            table = table.or(grid);
            if power.is_none() || grid != table || self.is_per_share(figure) {
                continue;
            }
            for value in self[figure].meanings_mut() {
                match value {
                    Value::Amount(amount) if amount.power.is_none() && !amount.is_percent() => amount.power = power,
                    _ => {}
                }
            }
        }
    }

    /// As in "in millions", "in EUR million" or "$ thousands", and not in "millions of people".
    fn states_a_scale(&self, atom: usize) -> bool {
        let before = &self.text.atoms[atom.saturating_sub(3)..atom];
        let has_a_sign = self.text.words
            [self.text.atoms[atom].words.start.saturating_sub(1)..self.text.atoms[atom].words.end]
            .iter()
            .any(|own| own.word.text.contains(['$', '€', '£', '(']));
        let introduces = |word: &str| ["in", "en", "em", "x"].contains(&word) || Unit::of_word(word).is_some();
        !before.last().is_some_and(|last| last.is_number && last.row == self.text.atoms[atom].row)
            && (has_a_sign || self.text.atoms[atom].text == "teur" || before.iter().any(|word| introduces(&word.text)))
    }

    fn ends_a_scale(&self, atom: usize) -> bool {
        let (before, own) = (self.text.word_of(atom - 1), self.text.word_of(atom));
        let is_heading = || own.block().is_some_and(|block| matches!(block.content, Content::Heading { .. }));
        before.reading.page != own.reading.page || (before.block != own.block && is_heading())
    }

    fn is_per_share(&self, figure: EntryId) -> bool {
        self.label(figure).is_some_and(|label| label.has(Term::PerShare))
    }

    fn apply_percent(&mut self) {
        let says_percent = |text: &str| text.contains('%') || text.to_lowercase().contains("percent");
        let is_bare_sign = |at: &usize| {
            let has_number =
                |at: usize| self.text.words.get(at).is_some_and(|own| own.word.text.contains(char::is_numeric));
            says_percent(&self.text.words[*at].word.text)
                && !has_number(*at)
                && !(self.text.words[*at].follows && has_number(at - 1))
        };
        let pages: Vec<u32> =
            (0..self.text.words.len()).filter(is_bare_sign).map(|at| self.text.words[at].reading.page).collect();
        // Accounts print the sign in a column's first row alone.
        let first_rows = self.grids.iter().filter_map(|grid| grid.rows.first()).flat_map(|&row| &self[row].figures);
        let columns: HashSet<CellAt> =
            first_rows.filter(|&&figure| self[figure].is_percent()).filter_map(|&figure| self[figure].cell).collect();
        for figure in self.figures() {
            self[figure].may_be_percent = pages.binary_search(&self.page_of(figure)).is_ok()
                || self[figure].cell.is_some_and(|cell| columns.contains(&cell));
        }
    }
}
