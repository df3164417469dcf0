//! Each entry's label: that of its field, or else the words before it in its line.

use std::collections::HashMap;
use std::ops::Range;

use super::list::{Entries, EntryId, NameId};
use crate::value::Value;
use crate::{Field, Placing};

/// In atoms. Of a longer sentence only the end is kept.
const LONGEST_LABEL: usize = 24;
/// "Tax 1" and "Room B12" have a number in their label. A longer one is a value of its own.
const LONGEST_NUMBER_IN_A_LABEL: usize = 4;
/// A unit or a tax code after a figure, as in "18.50 kg", does not make it part of a sentence.
const MOST_WORDS_AFTER_A_FIGURE: usize = 1;
/// Two may be the ends of a period. More are the groups of one number.
const MOST_FIGURES_IN_A_FIELD: usize = 2;

impl Entries<'_> {
    pub(super) fn add_labels(&mut self) {
        let phrases: Vec<Range<usize>> = self.text.phrases(0..self.text.atoms.len()).collect();
        let line_of = |phrase: &Range<usize>| self.text.word_of(phrase.start).line;
        let lines: Vec<&[Range<usize>]> = phrases.chunk_by(|a, b| line_of(a) == line_of(b)).collect();
        lines.into_iter().for_each(|line| self.label_along(line));
        self.label_by_first_cells();

        let texts: HashMap<Vec<usize>, EntryId> =
            self.all().filter(|&entry| self[entry].is_text()).map(|entry| (self[entry].all_words(), entry)).collect();
        for (first_word, reading) in self.text.pages() {
            reading.fields.iter().for_each(|field| self.label_by_field(&field.clone().moved_by(first_word), &texts));
        }
        // The words that happen to stand level with a chart's value are not its label.
        for entry in self.all() {
            if self.is_in_a_chart(entry) {
                (self[entry].label, self[entry].caption, self[entry].line_number) = (None, None, None);
            }
        }
    }

    /// Each figure gets the last words before it. Figures that follow one another share them.
    fn label_along(&mut self, phrases: &[Range<usize>]) {
        let words = self.text.words_of(&(phrases[0].start..phrases[phrases.len() - 1].end));
        let (mut label, mut figures) = (None, self.figures_in(&words).peekable());
        for phrase in phrases {
            let mut start = phrase.start;
            while let Some(figure) = figures.next_if(|&figure| self[figure].atoms().start < phrase.end) {
                let atoms = self[figure].atoms();
                label = self.add_label(start..atoms.start).or(label);
                self[figure].label = label.filter(|_| self[figure].tick().is_none());
                let in_its_label = self[figure].label.map(|label| self.figures_in(&self[label].words));
                for other in in_its_label.into_iter().flatten().filter(|&other| other < figure) {
                    self[other].is_in_a_label = !self[other].is_percent();
                }
                let is_a_word = |&atom: &usize| self.figure_at(atom).is_none();
                self[figure].is_among_words =
                    (atoms.end..phrase.end).filter(is_a_word).nth(MOST_WORDS_AFTER_A_FIGURE).is_some();
                if !self.may_be_part_of_a_label(figure) {
                    start = atoms.end;
                }
            }
            if figures.peek().is_some() {
                label = self.add_label(start..phrase.end).or(label);
            }
        }
    }

    /// Nothing for atoms that say nothing, such as "of" or "EUR".
    fn add_label(&mut self, atoms: Range<usize>) -> Option<NameId> {
        let atoms = atoms.start.max(atoms.end.saturating_sub(LONGEST_LABEL))..atoms.end;
        if self.text.atoms.get(atoms.clone())?.iter().all(|atom| atom.is_number) {
            return None;
        }
        let words = self.text.words_of(&atoms);
        let shares_a_word = |atom: usize| self.text.atoms.get(atom).is_some_and(|own| words.contains(&own.words.start));
        let text = match shares_a_word(atoms.end) || shares_a_word(atoms.start.wrapping_sub(1)) {
            true => self.text.atoms[atoms].iter().map(|atom| atom.text.as_str()).collect::<Vec<_>>().join(" "),
            false => self.text.printed(words.clone()),
        };
        self.add_name(&text, words).filter(|&name| self[name].wording.has_letters())
    }

    fn may_be_part_of_a_label(&self, figure: EntryId) -> bool {
        let before = self[figure].words.start.checked_sub(1).map(|before| self.text.words[before].word);
        !before.is_some_and(|before| before.text.ends_with(':'))
            && match &self[figure].meanings()[0] {
                Value::Amount(amount) if amount.is_percent() => true,
                Value::Amount(amount) => {
                    amount.unit.is_none()
                        && amount.size.scale() == 0
                        && amount.size.to_string().len() < LONGEST_NUMBER_IN_A_LABEL
                }
                Value::Identifier(code) => code.len() <= LONGEST_NUMBER_IN_A_LABEL,
                _ => false,
            }
    }

    /// A value that stands midway beside a wrapped label has a line to itself.
    fn label_by_first_cells(&mut self) {
        for figure in self.figures() {
            let own = &self[figure];
            let line_of = |words: &Range<usize>| self.text.words[words.start].line;
            let is_above = |&name: &NameId| line_of(&self[name].words) < line_of(&own.words);
            let name = self[own.row].name.filter(is_above).filter(|&name| self[name].wording.has_letters());
            if own.label.is_none() && own.cell.is_some_and(|cell| cell.column > 0) {
                self[figure].label = name;
            }
        }
    }

    fn label_by_field(&mut self, field: &Field, texts: &HashMap<Vec<usize>, EntryId>) {
        let (words, name) = (field.value.concat(), self.add_name_of(&field.label));
        let (figures, text) = (self.figures_among(&words), texts.get(&words).copied());
        self.figures_among(&field.label).into_iter().for_each(|figure| self[figure].is_in_a_label = true);
        for &entry in figures.iter().chain(&text) {
            let has_a_label_inside = self[entry].label.is_some_and(|label| words.contains(&self[label].words.start));
            let own = &mut self[entry];
            if own.is_text() || text.is_none() {
                (own.is_a_field, own.is_among_words, own.is_in_a_label) = (true, false, false);
            } else {
                own.is_among_words |= field.value.len() > 1 || figures.len() > MOST_FIGURES_IN_A_FIELD;
            }
            match field.placing {
                Placing::LineNumber => own.line_number = name,
                Placing::Above | Placing::Below => own.caption = name,
                _ if has_a_label_inside => own.caption = name,
                Placing::Boxed | Placing::Beside => own.label = name,
            }
        }
    }

    fn figures_among(&self, words: &[usize]) -> Vec<EntryId> {
        let mut figures: Vec<EntryId> = words.iter().flat_map(|&word| self.figures_in(&(word..word + 1))).collect();
        figures.dedup();
        figures
    }
}
