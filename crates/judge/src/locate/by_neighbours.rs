//! What stands on the page between the same words as a claim does in its text.
//!
//! The aligner has proposed a place. That is evidence only if the claim's own line was found around it, with no figure
//! of the page passed over on the way, or if the text runs on into it from the lines before or after.

use std::ops::Range;

use g6_page::Certainty;
use g6_page::entries::{Entry, EntryId};

use super::evidence::{Evidence, Target, Weight};
use crate::check::Basis;
use crate::claims::{Neighbour, Neighbours, Setting};
use crate::page::Page;

/// Of a line's other words and numbers, so many must be found for it to be a copy.
const SHARE_OF_A_COPY: f32 = 0.6;
/// In words. A label this short is another label if one word differs.
const SHORT_LABEL: usize = 4;
/// So many words in a row on each side are no chance.
const HEMMED_BY: usize = 2;
/// Nor are so many of one line.
const LONG_COPY: usize = 4;
/// A caller who copies only the figures skips their labels, which have fewer words than this.
const LONG_LABEL: usize = 12;
/// In letters. A longer word, such as "charge", is an anchor even if it says nothing.
const LONGEST_PARTICLE: usize = 4;

pub struct Copied {
    pub evidence: Evidence,
    pub figure: Option<EntryId>,
    /// Whether more than its own label was copied with it.
    pub is_firm: bool,
    /// Whether the text has the page's words right up to it.
    pub is_tight: bool,
    pub is_hemmed_in: bool,
    /// Whether the other numbers of its line stand on the same sides of it as on the page.
    pub is_in_order: bool,
    /// Whether the page has a label for it, of which its line has no word.
    pub lacks_its_label: bool,
}

/// How far the text follows the page from the claim on, to one side.
#[derive(Default)]
struct Run {
    alike: usize,
    leaves_the_line: bool,
    /// Whether a number on the way is another on the page, as on a like page of the same document.
    has_a_misfit: bool,
}

struct Copy<'a> {
    neighbours: &'a Neighbours,
    page: &'a Page<'a>,
    proposed: Range<usize>,
    /// Whether the text follows the page into the line before or after.
    is_amid_a_copy: bool,
}

pub fn locate(neighbours: &Neighbours, page: &Page) -> Option<Copied> {
    let Some(proposed) = neighbours.proposed.clone() else { return gap(neighbours, page) };
    let mut copy = Copy { neighbours, page, proposed: proposed.clone(), is_amid_a_copy: false };
    let (before, after) = (copy.run(&neighbours.before), copy.run(&neighbours.after));
    copy.is_amid_a_copy = before.leaves_the_line || after.leaves_the_line;
    let is_hemmed_in = before.alike >= HEMMED_BY && after.alike >= HEMMED_BY;
    let touches = before.alike + after.alike > 0;
    let has_words = copy.words().next().is_some();
    let is_tied = match has_words {
        true if neighbours.setting == Setting::AfterColon && !copy.is_amid_a_copy => copy.is_its_label_found(),
        true => {
            (copy.is_tied_to_a_word() || copy.is_among_its_figures())
                && (copy.is_its_line_found()
                    || copy.is_its_label_found()
                    || (is_hemmed_in && !copy.has_another_label()))
        }
        false => touches && !neighbours.is_second,
    };
    // A row that is printed once has one copy.
    let is_another_row = matches!(neighbours.setting, Setting::Cell { .. })
        && (neighbours.is_second || copy.lacks_most_of_its_figures());
    if !is_tied || is_another_row || copy.is_its_label_longer() || (has_words && copy.is_another_field()) {
        return None;
    }
    let alike = neighbours.in_its_line().filter(|neighbour| neighbour.is_alike).count();
    let is_long = alike >= LONG_COPY || copy.is_among_its_figures();
    let is_a_long_copy = neighbours.setting != Setting::AfterColon && is_long && copy.is_its_line_found();
    let is_firm = copy.is_amid_a_copy || is_hemmed_in || is_a_long_copy;
    let is_found_beside = |side: &[Neighbour]| {
        side.first()
            .is_some_and(|next| next.is_in_its_line && next.faced.is_some() && (next.is_alike || next.is_number))
    };
    let is_tight = !has_words
        || is_hemmed_in
        || is_found_beside(&neighbours.before)
        || (is_found_beside(&neighbours.after)
            && (is_firm || neighbours.before.first().is_none_or(|next| !next.is_in_its_line)));
    let is_in_line = has_words || alike > 0 || (before.alike > 0 && after.alike > 0) || before.alike >= HEMMED_BY;
    let weight = match is_tight && is_in_line {
        true if [before, after].iter().all(|run| run.leaves_the_line && !run.has_a_misfit) => Weight::Settles,
        is_sure => Weight::contradicts_if(is_sure),
    };
    let figure = proposed.clone().find_map(|at| page.entries.figure_at(at));
    Some(Copied {
        evidence: Evidence::new(Target::Atoms(proposed), Basis::Place, weight),
        figure,
        is_firm,
        is_tight,
        is_hemmed_in,
        is_in_order: copy.is_in_order(),
        lacks_its_label: copy.lacks_its_label(),
    })
}

/// The page has nothing between the words on either side. That speaks against a "not", but a number may be a remark.
fn gap(neighbours: &Neighbours, page: &Page) -> Option<Copied> {
    let found = |side: &[Neighbour]| side.first().filter(|next| next.is_alike && next.is_in_its_line)?.faced.clone();
    let (before, after) = (found(&neighbours.before)?, found(&neighbours.after)?);
    let evidence = Evidence::new(
        Target::Gap(page.text().words_of(&(before.start..after.end.max(before.end)))),
        Basis::Place,
        Weight::Contradicts,
    );
    (before.end == after.start && neighbours.may_be_absent).then_some(Copied {
        evidence,
        figure: None,
        is_firm: true,
        is_tight: true,
        is_hemmed_in: true,
        is_in_order: true,
        lacks_its_label: false,
    })
}

impl Copy<'_> {
    /// The words of its line that say something.
    fn words(&self) -> impl Iterator<Item = &Neighbour> + Clone {
        self.neighbours.in_its_line().filter(|neighbour| !neighbour.is_number && !neighbour.is_filler)
    }

    fn between(one: &Range<usize>, other: &Range<usize>) -> Range<usize> {
        one.end.min(other.end)..one.start.max(other.start)
    }

    fn is_faced_by_its_line(&self, atom: usize) -> bool {
        self.neighbours
            .in_its_line()
            .any(|neighbour| neighbour.faced.as_ref().is_some_and(|faced| faced.contains(&atom)))
    }

    /// A table's rows are alike but for their figures, so it takes most of those to tell that it is this row.
    fn lacks_most_of_its_figures(&self) -> bool {
        let figures = self.neighbours.in_its_line().filter(|other| other.is_number);
        let (alike, all) = (figures.clone().filter(|other| other.is_alike).count(), figures.count());
        all > 0 && alike * 2 <= all
    }

    fn is_in_order(&self) -> bool {
        let places = |side: &[Neighbour]| -> Vec<usize> {
            let numbers = side.iter().filter(|other| other.is_in_its_line && other.is_number);
            numbers.filter_map(|other| Some(other.faced.as_ref()?.start)).collect()
        };
        places(&self.neighbours.before).iter().all(|&at| at < self.proposed.start)
            && places(&self.neighbours.after).iter().all(|&at| at >= self.proposed.start)
    }

    fn run(&self, side: &[Neighbour]) -> Run {
        let (atoms, mut run, mut edge) = (&self.page.text().atoms, Run::default(), self.proposed.clone());
        let is_bare = self.words().next().is_none();
        for neighbour in side {
            let Some(faced) = &neighbour.faced else { break };
            let passed = atoms.get(Self::between(&edge, faced)).unwrap_or_default();
            // One atom between them may be a reader's speck.
            let most = if is_bare && neighbour.is_number { LONG_LABEL } else { 1 };
            if passed.len() > most
                || passed.iter().any(|atom| atom.is_number)
                || (!neighbour.is_alike && !neighbour.is_number && run.alike == 0)
            {
                break;
            }
            run.alike += usize::from(neighbour.is_alike);
            run.has_a_misfit |= !neighbour.is_alike && neighbour.is_number;
            run.leaves_the_line |= neighbour.is_alike && !neighbour.is_in_its_line;
            edge = faced.clone();
        }
        run
    }

    /// Whether a word of its line stands in the same row, with no figure of another's between them. A label may have
    /// wrapped into the next row, if the claim's row has no other.
    fn is_tied_to_a_word(&self) -> bool {
        let (text, entries) = (self.page.text(), &self.page.entries);
        let row = text.atoms[self.proposed.start].row;
        let is_passed_over = |at: usize| {
            text.atoms[at].is_number
                && !text.atoms[at].is_raised
                && !self.is_faced_by_its_line(at)
                && entries.figure_at(at).is_some_and(|figure| !entries[figure].is_percent())
        };
        let has_its_own_label = || {
            (text.atoms_in(row..row + 1).start..self.proposed.start).any(|at| {
                text.atoms[at].text.chars().count() > 2
                    && entries.figure_at(at).is_none()
                    && !self.is_faced_by_its_line(at)
            })
        };
        let is_tied = |faced: &Range<usize>| match text.atoms[faced.start].row.abs_diff(row) {
            0 => !Self::between(faced, &self.proposed).any(is_passed_over),
            1 => {
                !Self::between(faced, &self.proposed).any(is_passed_over)
                    && (!has_its_own_label()
                        || Self::between(faced, &self.proposed).all(|at| self.is_faced_by_its_line(at)))
            }
            _ => false,
        };
        let is_a_word = |word: &&Neighbour| {
            word.is_alike
                && !word.is_number
                && word
                    .faced
                    .as_ref()
                    .is_some_and(|faced| !word.is_filler || text.atoms[faced.start].text.len() > LONGEST_PARTICLE)
        };
        self.neighbours.in_its_line().filter(is_a_word).filter_map(|word| word.faced.as_ref()).any(is_tied)
    }

    /// Whether the figures next to it in its line are those next to it on the page. A till may print their name apart.
    fn is_among_its_figures(&self) -> bool {
        const FEWEST: usize = 2;
        let text = self.page.text();
        let is_in_its_row = |faced: &&Range<usize>| {
            text.atoms[faced.start].row == text.atoms[self.proposed.start].row
                && Self::between(faced, &self.proposed)
                    .all(|at| !text.atoms[at].is_number || self.is_faced_by_its_line(at))
        };
        let figures = self.neighbours.in_its_line().filter(|other| other.is_number && other.is_alike && !other.is_year);
        figures.filter_map(|figure| figure.faced.as_ref()).filter(is_in_its_row).count() >= FEWEST
    }

    /// A word that faces one which was not surely read counts neither way.
    fn differs(&self, neighbour: &Neighbour) -> bool {
        let is_sure = |faced: &Range<usize>| self.page.certainty(self.page.text().words_of(faced)) >= Certainty::Sure;
        !neighbour.is_alike && neighbour.faced.as_ref().is_none_or(is_sure)
    }

    fn is_exact(&self) -> bool {
        self.page.certainty(self.page.text().words_of(&self.proposed)) == Certainty::Exact
    }

    /// Amid a copy of pixels, a word that differs is more likely misread than another label.
    fn has_another_label(&self) -> bool {
        (self.is_exact() || !self.is_amid_a_copy)
            && self.words().count() <= SHORT_LABEL
            && self.words().any(|word| self.differs(word) && (word.faced.is_some() || !self.is_among_its_figures()))
    }

    fn is_its_line_found(&self) -> bool {
        let counted = self.neighbours.in_its_line().filter(|other| {
            let is_another_claim = other.is_number && other.faced.is_some();
            other.is_alike || (!other.is_filler && !is_another_claim && self.differs(other))
        });
        let (alike, all) = (counted.clone().filter(|other| other.is_alike).count(), counted.count());
        alike as f32 >= SHARE_OF_A_COPY * all as f32 && !self.lacks_its_year() && !self.has_another_label()
    }

    fn lacks_its_year(&self) -> bool {
        self.neighbours.in_its_line().any(|other| other.is_year && other.faced.is_none())
    }

    fn figure(&self) -> Option<&Entry> {
        self.proposed.clone().find_map(|at| self.page.entries.figure_at(at)).map(|figure| &self.page.entries[figure])
    }

    /// Whether the words since the line's last number are the figure's label, whatever else the line has.
    fn is_its_label_found(&self) -> bool {
        let mut label =
            self.neighbours.before.iter().take_while(|word| word.is_in_its_line && !word.is_number).peekable();
        let printed = self.figure().and_then(|figure| figure.label).map(|label| &self.page.entries[label].words);
        let is_all_faced = printed.is_some_and(|words| {
            self.page.text().atoms_of(words).all(|at| self.is_faced_by_its_line(at) || self.proposed.contains(&at))
        });
        is_all_faced && label.peek().is_some() && label.all(|word| word.is_alike) && !self.lacks_its_year()
    }

    fn lacks_its_label(&self) -> bool {
        let Some(label) = self.figure().and_then(|figure| figure.label) else { return false };
        let printed = self.page.text().atoms_of(&self.page.entries[label].words);
        let alike = self.neighbours.in_its_line().filter(|word| word.is_alike);
        !alike.filter_map(|word| word.faced.as_ref()).any(|faced| printed.contains(&faced.start))
    }

    /// Boxes side by side have their labels in one line and their values in the next.
    fn is_another_field(&self) -> bool {
        let names = self
            .figure()
            .filter(|figure| figure.is_a_field)
            .map(|figure| [figure.label, figure.caption.filter(|_| self.is_exact())]);
        let mut atoms = names
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(|name| self.page.text().atoms_of(&self.page.entries[name].words))
            .peekable();
        atoms.peek().is_some() && !atoms.any(|at| self.is_faced_by_its_line(at))
    }

    /// "Total 23.50" is no copy of "Sub total 23.50".
    fn is_its_label_longer(&self) -> bool {
        let entries = &self.page.entries;
        let Some(label) = self.figure().filter(|figure| !figure.is_among_words).and_then(|figure| figure.label) else {
            return false;
        };
        let atoms = entries.text.atoms_of(&entries[label].words);
        let is_faced = |at: usize| {
            self.neighbours.before.iter().any(|other| other.faced.as_ref().is_some_and(|faced| faced.contains(&at)))
        };
        let is_left_out = |at: usize| {
            let atom = &entries.text.atoms[at];
            at < self.proposed.start
                && !is_faced(at)
                && atom.text.chars().count() > 2
                && !atom.is_number
                && self.page.certainty(atom.words.clone()) >= Certainty::Sure
                && g6_page::wording::Wording::of([atom]).has_letters()
        };
        atoms.len() <= SHORT_LABEL && atoms.clone().any(is_faced) && atoms.into_iter().any(is_left_out)
    }
}
