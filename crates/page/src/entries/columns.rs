//! Headings that are in no table's header: those of typewritten lines, of a till's items, and of a table's later part.

use std::ops::Range;

use rust_decimal::Decimal;

use super::list::{Entries, EntryId, NameId, RowId};
use crate::Rect;
use crate::wording::{Term, Wording};

/// About a page of rows.
const FURTHEST_HEADING: usize = 80;
/// Without a word that we know, a line of fewer phrases is no header.
const FEWEST_UNKNOWN_HEADINGS: usize = 3;
/// A heading with more words is a sentence.
const MOST_WORDS: usize = 5;
const OF_HEADINGS: [Term; 10] = [
    Term::Description,
    Term::Quantity,
    Term::Price,
    Term::Amount,
    Term::Total,
    Term::Tax,
    Term::Date,
    Term::Debit,
    Term::Credit,
    Term::Balance,
];

struct Header {
    row: RowId,
    headings: Vec<(Rect, NameId)>,
}

impl Entries<'_> {
    pub(super) fn add_columns(&mut self) {
        let mut header: Option<Header> = None;
        for row in self.rows_of(&(0..self.text.words.len())) {
            if self[row].is_header {
                header = None;
            } else if let Some(headings) = self.headings_in(row) {
                self.loose_headers.push(row);
                let upper = header.filter(|upper| row.below(upper.row) == 1 && upper.headings.len() < headings.len());
                header = Some(Header { row, headings: self.named(headings, upper.as_ref()) });
            }
            header.take_if(|header| !self.reaches(header.row, row));
            let Some(header) = header.as_ref().filter(|header| header.row < row) else { continue };
            for entry in [self[row].figures.clone(), self[row].texts.clone()].concat() {
                self[entry].column = self.heading_over(entry, header);
            }
        }
    }

    /// Headings reach as far as their table or their page, and never into a table with a header of its own.
    fn reaches(&self, header: RowId, row: RowId) -> bool {
        let page = |row: RowId| self[row].atoms.clone().next().map(|atom| self.text.word_of(atom).reading.page);
        let (own, other) = (self[header].grid, self[row].grid);
        row.below(header) < FURTHEST_HEADING
            && page(row).is_none_or(|own| Some(own) == page(header))
            && (own == other || (own.is_none() && other.is_some_and(|grid| !self[grid].has_header())))
    }

    /// The words of each heading, if the row is a header.
    fn headings_in(&self, row: RowId) -> Option<Vec<Range<usize>>> {
        let (atoms, text) = (self[row].atoms.clone(), &self.text);
        let is_over_figures = self.rows.iter().skip(row.0 + 1).take(2).any(|below| !below.figures.is_empty());
        let has_years = self.is_a_run_of_years(&self[row].figures);
        if atoms.is_empty() || !(self[row].figures.is_empty() || has_years) || !is_over_figures {
            return None;
        }
        let phrases: Vec<Range<usize>> = text.phrases(atoms.clone()).map(|phrase| text.words_of(&phrase)).collect();
        if has_years {
            return Some(self[row].figures.iter().map(|&year| self[year].words.clone()).collect());
        }
        let is_in_a_field = self[row].texts.iter().any(|&entry| self[entry].label.is_some());
        if is_in_a_field || text.words[text.words_of(&atoms)].iter().any(|own| own.word.text.ends_with(':')) {
            return None;
        }
        let wording = Wording::of(&text.atoms[atoms]);
        let known = wording.tokens.iter().filter(|token| token.is(&OF_HEADINGS)).count();
        if self[row].grid.is_some_and(|grid| self[grid].has_header()) {
            return self.stands_between_figures(row).then_some(phrases);
        }
        if known >= 2 && known > wording.unknown {
            return Some(phrases.iter().flat_map(|phrase| self.parted(phrase)).collect());
        }
        let is_exact = self[row].texts.iter().all(|&entry| self.is_exact(entry));
        let are_short = phrases.iter().all(|phrase| phrase.len() <= MOST_WORDS);
        (is_exact && are_short && phrases.len() >= FEWEST_UNKNOWN_HEADINGS).then_some(phrases)
    }

    /// As "2025 2024" is over a report's columns. A pair may come again, for the quarter and for the half year.
    fn is_a_run_of_years(&self, figures: &[EntryId]) -> bool {
        let year = |figure: EntryId| {
            Some(self[figure].amount().filter(|_| self.is_year(figure) && !self.is_in_a_chart(figure))?.size)
        };
        let follow =
            |two: &[EntryId]| year(two[0]).zip(year(two[1])).is_some_and(|(a, b)| (a - b).abs() == Decimal::ONE);
        let is_listed = |&figure: &EntryId| self.text.words[self[figure].words.start].word.text.ends_with(',');
        figures.len() >= 2 && figures.windows(2).all(follow) && !figures.iter().any(is_listed)
    }

    /// Whether a table's row has words in several columns that hold a figure in the next row.
    fn stands_between_figures(&self, row: RowId) -> bool {
        let is_over_a_figure = |&&entry: &&EntryId| {
            let is_alone = |figure: EntryId| !self[figure].is_among_words && self[figure].plain_amount().is_some();
            self[entry].cell.is_some_and(|cell| self.figures_at(RowId(row.0 + 1), cell.column).any(is_alone))
        };
        self[row].texts.iter().filter(is_over_a_figure).count() >= 2
    }

    /// A till sets its headings only a space apart, as in "Qty Price Total".
    fn parted(&self, phrase: &Range<usize>) -> Vec<Range<usize>> {
        let is_a_heading = |words: &Range<usize>| {
            let wording = Wording::of(&self.text.atoms[self.text.atoms_of(words)]);
            let terms: Vec<_> = wording.tokens.iter().filter(|token| token.is(&OF_HEADINGS)).collect();
            terms.iter().all(|token| token.spelling == terms[0].spelling)
        };
        /// Two such words are more often one heading, as "Tax amount" is.
        const FEWEST_TO_PART: usize = 3;
        if phrase.len() < FEWEST_TO_PART {
            return vec![phrase.clone()];
        }
        let mut parts: Vec<Range<usize>> = Vec::new();
        for word in phrase.clone() {
            match parts.last_mut().filter(|last| is_a_heading(&(last.start..word + 1))) {
                Some(last) => last.end = word + 1,
                None => parts.push(word..word + 1),
            }
        }
        parts
    }

    /// Each begins with the nearest heading of the row above, if that spans several.
    fn named(&mut self, headings: Vec<Range<usize>>, upper: Option<&Header>) -> Vec<(Rect, NameId)> {
        let middle = |rect: Rect| rect.left.midpoint(rect.right);
        let upper = upper.map_or(&[][..], |upper| &upper.headings);
        let reach = upper.windows(2).map(|two| middle(two[0].0).abs_diff(middle(two[1].0)) / 2).min().unwrap_or(0);
        let name = |words: Range<usize>| {
            let (rect, own) = (self.text.rect(&words), self.text.printed(words.clone()));
            let over = upper.iter().find(|(over, _)| middle(*over).abs_diff(middle(rect)) < reach);
            let text = over.map_or(own.clone(), |(_, over)| format!("{} {own}", self[*over].text));
            Some((rect, self.add_name(&text, words)?))
        };
        headings.into_iter().filter_map(name).collect()
    }

    /// The only heading that an entry stands under. A text, which may be wider than its column, goes by its start.
    fn heading_over(&self, entry: EntryId, header: &Header) -> Option<NameId> {
        let own = self.rect(entry);
        let mut over = header.headings.iter().filter(|(rect, _)| rect.left < own.right && own.left < rect.right);
        over.next().filter(|_| self[entry].is_text() || over.next().is_none()).map(|(_, name)| *name)
    }
}
