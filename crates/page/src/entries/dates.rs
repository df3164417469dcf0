//! What a date's label, its column and its document add to it: that it is one, its century, and its year.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use jiff::{ToSpan, civil};

use super::list::{CellAt, Entries, EntryId};
use crate::value::{self, Date, Value};
use crate::wording::Term;

/// In days: how far a statement's row may lie from the nearest whole date, and still take its year from it.
const FURTHEST_FROM_A_WHOLE_DATE: i32 = 125;
/// Whoever has a year of birth with such two digits may be a child, or a hundred years older.
const BORN_IN_EITHER_CENTURY: Range<u32> = 2020..2040;

impl Entries<'_> {
    pub(super) fn complete_dates(&mut self) {
        let opens_its_cell = |figure: &EntryId| self[*figure].is_date() && !self[*figure].is_among_words;
        let with_dates: HashSet<CellAt> =
            self.figures().filter(opens_its_cell).filter_map(|date| self[date].cell).collect();
        for figure in self.figures() {
            if let Some(meanings) = self.as_a_short_day(figure, &with_dates).or_else(|| self.as_a_birth(figure)) {
                self[figure].set_meanings(meanings);
            }
        }
    }

    /// "14.03" and "8/2" are days under a heading that says so. "8/2" is one among other dates with no heading too.
    fn as_a_short_day(&self, figure: EntryId, with_dates: &HashSet<CellAt>) -> Option<Vec<Value>> {
        let [number] = &self.text.atoms[self[figure].atoms()] else { return None };
        let column = self[figure].cell.filter(|_| number.unit.is_none() && !self[figure].is_among_words)?;
        let names_a_day = |token: &crate::wording::Token| token.is(&[Term::Date]) || token.sense == "valuta";
        let is_headed_so = self.heading(figure).is_some_and(|heading| {
            heading.tokens.iter().any(names_a_day) && heading.has_only(&[Term::Date]) && heading.tokens.len() <= 2
        });
        let mut days = Vec::from_iter(value::dotted_day(&number.text).filter(|_| is_headed_so));
        if is_headed_so || (with_dates.contains(&column) && self.heading(figure).is_none()) {
            days.extend(value::slashed_day(&number.text, self.text.notation_at(self[figure].atoms().start)));
        }
        (!days.is_empty()).then(|| days.into_iter().map(Value::Date).collect())
    }

    /// Nobody is born in the future.
    fn as_a_birth(&self, figure: EntryId) -> Option<Vec<Value>> {
        let is_short = self[figure].is_date() && value::has_a_short_year(&self.text.atoms[self[figure].atoms()]);
        (is_short && self.names(figure).any(|(_, name)| self[name].wording.has(Term::Birth))).then_some(())?;
        let in_the_past = |date: Date| match date.year {
            Some(year) if BORN_IN_EITHER_CENTURY.contains(&year) => vec![date.in_the_other_century(), Some(date)],
            Some(year) if year >= BORN_IN_EITHER_CENTURY.end => Vec::new(),
            _ => vec![Some(date)],
        };
        Some(self[figure].dates().flat_map(in_the_past).flatten().map(Value::Date).collect())
            .filter(|own: &Vec<_>| !own.is_empty())
    }

    /// Gives "02/07" the year that brings it near a whole date among these words, which are one document's.
    pub fn complete_years(&mut self, words: &Range<usize>) {
        let dates = self.figures_in(words).flat_map(|figure| self[figure].dates());
        let whole: BTreeSet<civil::Date> = dates.filter_map(Date::civil).collect();
        let years: BTreeSet<u32> = whole
            .iter()
            .map(|date| date.year().unsigned_abs().into())
            .flat_map(|year: u32| year - 1..=year + 1)
            .collect();
        let is_near = |day: civil::Date| {
            let reach = FURTHEST_FROM_A_WHOLE_DATE.days();
            whole.range(day.saturating_sub(reach)..=day.saturating_add(reach)).next().is_some()
        };
        for figure in self.figures_in(words) {
            for value in self[figure].meanings_mut() {
                let Value::Date(date @ Date { year: None, .. }) = value else { continue };
                let in_each_year = years.iter().map(|&year| Date { year: Some(year), ..*date });
                let fitting: Vec<Date> = in_each_year.filter(|date| date.civil().is_some_and(is_near)).collect();
                if let [only] = fitting[..] {
                    *date = only;
                }
            }
        }
    }
}
