//! The titles that entries stand under.

use super::list::{Entries, NameId, RowId};
use crate::Content;

/// In words. A longer line is a sentence.
const LONGEST_TITLE: usize = 10;

impl Entries<'_> {
    pub(super) fn add_sections(&mut self) {
        let (mut title, mut heading) = (None, None);
        for row in self.rows_of(&(0..self.text.words.len())) {
            for entry in [self[row].figures.clone(), self[row].texts.clone()].concat() {
                self[entry].sections = [title, heading.filter(|_| heading != title)];
            }
            let Some(name) = self.title_in(row) else { continue };
            let block = self.text.words[self[name].words.start].block();
            title = Some(name);
            if block.is_some_and(|block| matches!(block.content, Content::Heading { .. })) {
                heading = title;
            }
        }
    }

    /// A title is a short phrase with its line to itself, and is neither a value nor a label of one.
    fn title_in(&mut self, row: RowId) -> Option<NameId> {
        let &[only] = &self[row].texts[..] else { return None };
        let (own, words) = (&self[only], self[only].all_words());
        let has_a_value = self[row].figures.iter().any(|&figure| !self.is_year(figure));
        let is_free = !has_a_value && own.label.is_none() && own.caption.is_none();
        let starts_small = self.text.words[own.words.start].word.text.starts_with(char::is_lowercase);
        (is_free && !starts_small && words.len() <= LONGEST_TITLE).then(|| self.add_name_of(&words))?
    }
}
