//! The entries that the page calls what a key says: by their label, or by their row and their column.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use g6_page::entries::{Entry, EntryId, Naming, RowId};
use g6_page::value::Value;
use g6_page::wording::{Term, Token};

use super::evidence::{Evidence, Lack, Places, Target, Weight};
use super::fit::{Fit, Sought, is_among};
use super::label::{Label, changes_the_meaning};
use super::names::Names;
use super::which_document::Meant;
use crate::check::Basis;
use crate::claims::{Key, Step};
use crate::compare::{Place, Portion, SignRule};
use crate::page::Page;

/// A label with more values than this names none of them by itself.
const MOST_ENTRIES: usize = 512;
/// In characters. A shorter code in a sentence is as likely part of its wording.
const SHORTEST_CODE: usize = 5;

/// Which of the entries that fit are meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reach {
    All,
    /// For an array of plain values.
    AnyOfSeveral,
    /// A sentence that names only a row is about its first figure, such as this year's.
    NextToLabel,
}

/// How well an entry fits. Only the best count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    outer_steps: usize,
    /// Whether even the words for a kind of value, such as `address`, are printed.
    is_all_printed: bool,
    names: usize,
    is_a_field: bool,
    stands_alone: bool,
    fit: Fit,
}

struct Candidate {
    entry: EntryId,
    score: Score,
    /// Whether the key has an outer step that is none of this entry's names.
    has_a_loose_step: bool,
    is_by_column: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    key: u64,
    has_a_rival: bool,
    documents: Option<Vec<usize>>,
    reach: Reach,
}

pub struct ByName<'a> {
    page: &'a Page<'a>,
    pub names: Names,
    known: RefCell<HashMap<Question, Result<Evidence, Lack>>>,
}

impl<'a> ByName<'a> {
    pub fn new(page: &'a Page<'a>, names: Names) -> Self {
        Self { page, names, known: RefCell::default() }
    }

    pub fn locate(&self, key: &Key, has_a_rival: bool, meant: &Meant, reach: Reach) -> Result<Evidence, Lack> {
        let question = Question { key: key.id, has_a_rival, documents: meant.numbers().map(Into::into), reach };
        let found = self
            .known
            .borrow_mut()
            .entry(question)
            .or_insert_with(|| self.afresh(key, has_a_rival, meant, reach))
            .clone();
        found.map(|evidence| evidence.no_heavier_than(meant.weight))
    }

    fn afresh(&self, key: &Key, has_a_rival: bool, meant: &Meant, reach: Reach) -> Result<Evidence, Lack> {
        let steps = Key::telling(&key.steps);
        let last = steps.len().checked_sub(1).ok_or(Lack::NoPlace)?;
        let sought = Sought::new(&steps[..last], &steps[last..]);
        let (entries, is_cut_short) = self.entries_named_by(&sought, meant);
        let mut best: Vec<Candidate> =
            entries.into_iter().filter_map(|entry| self.candidate(&sought, entry, has_a_rival)).collect();
        self.drop_rates_or_amounts(&sought, &mut best);
        let nothing = if is_cut_short { Lack::Ambiguous } else { Lack::NoPlace };
        let top = best.iter().map(|candidate| candidate.score).max().ok_or(nothing)?;
        let in_a_text =
            best.iter().filter(|own| own.score == top).flat_map(|own| self.page.entries[own.entry].all_words());
        let in_a_text: HashSet<usize> = in_a_text.collect();
        // As the date is in "Expires: 4 May 2026 at noon, local time".
        let is_in_a_text = |entry: &Entry| !entry.is_text() && in_a_text.contains(&entry.words.start);
        let rows: HashSet<RowId> =
            best.iter().filter(|own| own.score == top).map(|own| self.page.entries[own.entry].row).collect();
        // A label's second figure is no field, and has that label all the same.
        let shares_its_label = |own: &Candidate| {
            let entry = &self.page.entries[own.entry];
            Score { is_a_field: top.is_a_field, ..own.score } == top
                && rows.contains(&entry.row)
                && !entry.is_text()
                && entry.label.is_some_and(|label| sought.covers(self.names.of_name(label)).is_some())
        };
        best.retain(|own| own.score == top || shares_its_label(own) || is_in_a_text(&self.page.entries[own.entry]));
        if is_cut_short && top.outer_steps == 0 && best.iter().all(|candidate| candidate.is_by_column) {
            return Err(Lack::Ambiguous);
        }
        let may_be_elsewhere = !top.is_all_printed && sought.portion() != Portion::Any;
        let is_firm = top.fit >= Fit::Sense
            && !may_be_elsewhere
            && top.stands_alone
            && !best.iter().any(|candidate| candidate.has_a_loose_step);
        let basis = if best.iter().any(|candidate| candidate.is_by_column) { Basis::Cell } else { Basis::Label };
        let places = self.places(&sought, best, reach);
        let is_one_value = reach == Reach::All && self.is_one_value(&places);
        Ok(Evidence::new(Target::Places(places), basis, Weight::contradicts_if(is_firm && is_one_value)))
    }

    /// In "VAT 20% 4.00", the rate is not the tax, nor the tax the rate.
    fn drop_rates_or_amounts(&self, sought: &Sought, candidates: &mut Vec<Candidate>) {
        let is_a_rate = |own: &Candidate| self.page.entries[own.entry].is_percent();
        let is_an_amount = |own: &Candidate| self.page.entries[own.entry].plain_amount().is_some();
        if candidates.iter().any(is_a_rate) && candidates.iter().any(is_an_amount) {
            candidates.retain(|own| !if sought.own.has(Term::Rate) { is_an_amount(own) } else { is_a_rate(own) });
        }
    }

    /// Those of the rarest labels first, and whether some were left out.
    fn entries_named_by(&self, sought: &Sought, meant: &Meant) -> (Vec<EntryId>, bool) {
        let is_meant = |entry: &EntryId| meant.has(self.page.entries[*entry].words.start, self.page);
        let mut labels = self.names.covered_by(sought);
        labels.sort_by_key(|&label| self.names.entries(label).len());
        let (mut entries, mut is_cut_short) = (Vec::new(), false);
        for label in labels {
            let room = MOST_ENTRIES.saturating_sub(entries.len());
            let own: Vec<EntryId> = self.names.entries(label).iter().copied().filter(is_meant).take(room + 1).collect();
            match own.len() > room {
                true => is_cut_short |= sought.touches(self.names.label(label)),
                false => entries.extend(own),
            }
        }
        entries.sort_unstable();
        entries.dedup();
        (entries, is_cut_short)
    }

    fn candidate(&self, sought: &Sought, id: EntryId, has_a_rival: bool) -> Option<Candidate> {
        let entry = &self.page.entries[id];
        if entry.is_axis || (entry.is_among_words && !stands_out(entry)) || entry.is_in_a_label {
            return None;
        }
        let names: Vec<(Naming, &Label)> =
            self.page.entries.names(id).map(|(naming, name)| (naming, self.names.of_name(name))).collect();
        let (mut usable, mut fits, mut is_by_column) = (Vec::new(), Vec::new(), false);
        for &(naming, label) in &names {
            match (naming, sought.covers(label)) {
                (Naming::Section | Naming::Column, None)
                    if sought.is_at_odds_with(label) && naming == Naming::Column && !entry.is_a_field =>
                {
                    return None;
                }
                (Naming::Section, _) | (Naming::Column, None) => usable.push(label),
                (_, Some(fit)) => {
                    usable.push(label);
                    fits.push((label, fit));
                    is_by_column |= naming == Naming::Column;
                }
                (_, None) => {}
            }
        }
        // "VAT no 123" under the caption "Bill to" is not what that caption names.
        let has_another_label = entry.cell.is_none()
            && !entry.is_a_field
            && entry.label.is_some_and(|label| sought.covers(self.names.of_name(label)).is_none());
        let is_another_field =
            entry.is_a_field && entry.label.is_some_and(|label| sought.covers(self.names.of_name(label)).is_none());
        let is_by_line_number =
            entry.line_number.is_some_and(|number| sought.covers(self.names.of_name(number)).is_some());
        if is_by_line_number {
            usable.extend(names.iter().filter(|(naming, _)| *naming == Naming::Label).map(|(_, label)| *label));
        }
        let is_named = fits.iter().any(|(label, _)| sought.touches(label))
            || sought.own.tokens.iter().any(Token::is_number)
            || sought.own.tokens.iter().all(super::fit::is_optional);
        if !is_named
            || (is_another_field && is_by_column)
            || (has_another_label && !is_by_line_number && entry.column.is_none())
            || !sought.is_linked(&usable, entry)
        {
            return None;
        }
        let unlinked: Vec<&Step> =
            sought.outer.iter().map(|step| &**step).filter(|step| !is_among(step, &usable)).collect();
        let loose: Vec<&Step> = unlinked.iter().copied().filter(|step| !step.is_container).collect();
        if !loose.is_empty() && (has_a_rival || !loose.iter().all(|step| self.may_stay_loose(step, entry))) {
            return None;
        }
        // A form's boxes may pass for a table, whose rows and columns then add nothing to a box's own label.
        if entry.is_a_field
            && fits.first().is_some_and(|(label, _)| sought.is_all_in(&[label]) && sought.outer.is_empty())
        {
            (_, is_by_column) = (fits.truncate(1), false);
        }
        fits.dedup_by(|a, b| std::ptr::eq(a.0, b.0));
        let fit = fits.iter().map(|(_, fit)| *fit).min()?;
        let score = Score {
            outer_steps: sought.outer.len() - unlinked.len(),
            is_all_printed: sought.is_all_in(&usable),
            names: fits.len(),
            is_a_field: entry.is_a_field,
            stands_alone: !entry.is_among_words,
            fit,
        };
        Some(Candidate { entry: id, score, has_a_loose_step: !loose.is_empty(), is_by_column })
    }

    /// A title may be far from its fields. It must be printed before them, and not be one that tells like fields apart.
    fn may_stay_loose(&self, step: &Step, entry: &Entry) -> bool {
        const PARTIES: [Term; 4] = [Term::Party, Term::Vendor, Term::Customer, Term::Consignee];
        let tells_apart = |token: &Token| token.is_number() || token.is(&PARTIES) || changes_the_meaning(token);
        let is_before = |label| {
            let first = self.names.entries(label).first();
            self.names.is_a_title(label)
                || first.is_some_and(|&first| {
                    self.page.entries[first].words.start <= entry.words.start && self.page.entries[first].cell.is_none()
                })
        };
        let gathers_sums = !step.wording.is_empty() && step.wording.is_made_of(&[Term::Total, Term::Subtotal]);
        let is_a_title = || {
            !step.wording.tokens.iter().any(tells_apart) && self.names.having(step).take(MOST_ENTRIES).any(is_before)
        };
        !step.is_required && (gathers_sums || is_a_title())
    }

    fn places(&self, sought: &Sought, best: Vec<Candidate>, reach: Reach) -> Places {
        let entries = &self.page.entries;
        let mut all: Vec<EntryId> = best.into_iter().map(|candidate| candidate.entry).collect();
        if reach == Reach::NextToLabel {
            all.dedup_by(|later, first| {
                entries[*later].row == entries[*first].row
                    && entries[*later].cell.is_some()
                    && !entries.is_in_a_chart(*later)
            });
        }
        let sign = if sought.own.has(Term::Discount) { SignRule::Either } else { SignRule::AsPrinted };
        let places = all.into_iter().map(|entry| Place::of(entry).signed(sign).in_part(sought.portion()));
        if reach == Reach::AnyOfSeveral { Places::any_of(places) } else { Places::all_of(places.collect()) }
    }

    /// Whether all its figures of each kind are the same, and all its texts too.
    fn is_one_value(&self, places: &Places) -> bool {
        let entries = &self.page.entries;
        let mut first_of_kind = HashMap::new();
        places.all().all(|place| {
            let kind = entries[place.entry].meanings().first().map(std::mem::discriminant);
            let first = *first_of_kind.entry(kind).or_insert(place.entry);
            entries[first].meanings() == entries[place.entry].meanings()
                && (kind.is_some() || entries.printed(first) == entries.printed(place.entry))
        })
    }
}

/// Whether a figure is plainly a value, even in a sentence.
fn stands_out(entry: &Entry) -> bool {
    match entry.meanings().first() {
        Some(Value::Amount(amount)) => amount.unit.is_some() || amount.size.scale() > 0,
        Some(Value::Identifier(code)) => code.len() >= SHORTEST_CODE,
        _ => true,
    }
}
