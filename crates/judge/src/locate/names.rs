//! All that the page calls its values, indexed by its words.

use std::collections::{HashMap, HashSet};

use g6_page::entries::{Entries, EntryId, NameId, Naming};
use g6_page::wording::Token;

use super::fit::{Sought, is_optional};
use super::label::Label;
use crate::claims::Step;

/// Names with the same text share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LabelId(usize);

#[derive(Default)]
pub struct Names {
    labels: Vec<Label>,
    of_name: HashMap<NameId, LabelId>,
    /// For each label, the entries that it names otherwise than as their section.
    entries: Vec<Vec<EntryId>>,
    titles: HashSet<LabelId>,
    by_spelling: HashMap<String, Vec<LabelId>>,
    by_sense: HashMap<String, Vec<LabelId>>,
    /// By the rarest of the words that a key must have to fit it, so that a common word brings up few labels.
    by_rarest_sense: HashMap<String, Vec<LabelId>>,
}

impl Names {
    pub fn of(entries: &Entries) -> Self {
        let (mut names, mut by_text) = (Self::default(), HashMap::new());
        for entry in entries.all() {
            for (naming, name) in entries.names(entry) {
                let label =
                    *by_text.entry(entries[name].text.as_str()).or_insert_with(|| names.add(Label::of(&entries[name])));
                names.of_name.insert(name, label);
                match naming {
                    Naming::Section => drop(names.titles.insert(label)),
                    _ if names.entries[label.0].last() == Some(&entry) => {}
                    _ => names.entries[label.0].push(entry),
                }
            }
        }
        for &heading in entries.grids().flat_map(|grid| &grid.headings).flatten() {
            let label = *by_text
                .entry(entries[heading].text.as_str())
                .or_insert_with(|| names.add(Label::of(&entries[heading])));
            names.of_name.insert(heading, label);
        }
        for (number, label) in names.labels.iter().enumerate() {
            let rarest = label.needed().min_by_key(|token| names.by_sense[&token.sense].len());
            let tokens: Vec<&Token> = rarest.map_or_else(|| label.tokens.iter().collect(), |rarest| vec![rarest]);
            tokens
                .into_iter()
                .for_each(|token| names.by_rarest_sense.entry(token.sense.clone()).or_default().push(LabelId(number)));
        }
        names
    }

    fn add(&mut self, label: Label) -> LabelId {
        let id = LabelId(self.labels.len());
        self.by_spelling.entry(label.spelling.clone()).or_default().push(id);
        label.tokens.iter().for_each(|token| self.by_sense.entry(token.sense.clone()).or_default().push(id));
        self.labels.push(label);
        self.entries.push(Vec::new());
        id
    }

    pub fn label(&self, label: LabelId) -> &Label {
        &self.labels[label.0]
    }

    pub fn id_of(&self, name: NameId) -> LabelId {
        self.of_name[&name]
    }

    pub fn of_name(&self, name: NameId) -> &Label {
        self.label(self.id_of(name))
    }

    pub fn entries(&self, label: LabelId) -> &[EntryId] {
        &self.entries[label.0]
    }

    pub fn is_a_title(&self, label: LabelId) -> bool {
        self.titles.contains(&label)
    }

    /// The labels that say nothing which the key does not.
    pub fn covered_by(&self, sought: &Sought) -> Vec<LabelId> {
        let under = |index: &'_ HashMap<String, Vec<LabelId>>, word: &str| index.get(word).cloned().unwrap_or_default();
        let spellings = sought.outer.iter().map(|step| &step.spelling).chain([&sought.spelling]);
        let mut all: Vec<LabelId> = spellings.flat_map(|spelling| under(&self.by_spelling, spelling)).collect();
        all.extend(sought.tokens().flat_map(|token| under(&self.by_rarest_sense, &token.sense)));
        all.extend(self.with_the_rarest_of(&sought.own.tokens));
        all.sort_unstable();
        all.dedup();
        all.retain(|&label| sought.covers(self.label(label)).is_some());
        all
    }

    /// The labels that have all of a step's words, and maybe more.
    pub fn having(&self, step: &Step) -> impl Iterator<Item = LabelId> {
        let spelt = self.by_spelling.get(&step.spelling).into_iter().flatten();
        let all = spelt.chain(self.with_the_rarest_of(&step.wording.tokens)).copied();
        all.filter(move |&label| super::fit::is_among(step, &[self.label(label)]))
    }

    fn with_the_rarest_of(&self, tokens: &[Token]) -> &[LabelId] {
        let labels = tokens
            .iter()
            .filter(|token| !is_optional(token))
            .map(|token| self.by_sense.get(&token.sense).map_or(&[][..], Vec::as_slice));
        labels.min_by_key(|labels| labels.len()).unwrap_or_default()
    }
}
