//! The entries that are words: a cell, a field's value, or else a phrase.

use std::collections::HashSet;

use super::list::{Entries, Entry, EntryId, Printed, first_stretch};

impl Entries<'_> {
    pub(super) fn add_texts(&mut self) {
        let mut listed = vec![false; self.text.words.len()];
        let mut known = HashSet::new();
        for lines in self.cells_and_fields() {
            lines.iter().flatten().for_each(|&word| listed[word] = true);
            if known.insert(lines.concat()) {
                self.add_text(lines);
            }
        }
        let phrases: Vec<_> = self.text.phrases(0..self.text.atoms.len()).collect();
        for phrase in phrases {
            let words: Vec<usize> = self.text.words_of(&phrase).filter(|&word| !listed[word]).collect();
            self.add_text(vec![words]);
        }
        for row in self.rows() {
            let mut texts = std::mem::take(&mut self[row].texts);
            texts.sort_by_key(|&text| self[text].words.start);
            self[row].texts = texts;
        }
    }

    /// The words of each, line by line.
    fn cells_and_fields(&self) -> Vec<Vec<Vec<usize>>> {
        let mut all = Vec::new();
        for (first_word, reading) in self.text.pages() {
            let numbered = |words: &[usize]| -> Vec<usize> { words.iter().map(|word| first_word + word).collect() };
            all.extend(reading.fields.iter().map(|field| field.value.iter().map(|line| numbered(line)).collect()));
            for cell in reading.tables().flat_map(|table| table.rows.iter().flatten()) {
                let words = numbered(&cell.words);
                let lines = words.chunk_by(|&a, &b| self.text.words[a].line == self.text.words[b].line);
                all.push(lines.map(<[_]>::to_vec).collect());
            }
        }
        all
    }

    /// Does nothing where the words are just one figure, which is listed already.
    fn add_text(&mut self, lines: Vec<Vec<usize>>) {
        let all = lines.concat();
        let Some(words) = first_stretch(&all).filter(|_| !self.text.is_struck(all.iter().copied())) else { return };
        let has_content = |word: &&usize| self.text.words[**word].word.text.contains(char::is_alphanumeric);
        let figure = self.figures_in(&words).next().filter(|_| self.figures_in(&words).len() == 1);
        let is_its_own = |word: &usize| figure.is_some_and(|figure| self[figure].words.contains(word));
        if all.iter().filter(has_content).all(is_its_own) {
            return;
        }
        let (entry, row) = (EntryId(self.entries.len()), self.row_of(words.start));
        self.entries.push(Entry::new(Printed::Text(lines), words, row));
        self[row].texts.push(entry);
        self.put_in_its_cell(entry);
    }
}
