//! Wherever a value is printed, whole and in any spelling. This says nothing of what it means there.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use g6_page::entries::EntryId;
use g6_page::value::{Likeness, key_of_amount};
use rust_decimal::Decimal;

use crate::claims::Claimed;
use crate::compare::{self, Place, Portion, SignRule};
use crate::page::Page;

/// A value that stands in more places is not tried in all of them.
pub const MOST_PLACES: usize = 256;
/// A rounded amount has no key, so it is compared with each figure of a document that has no more than this.
const MOST_TO_COMPARE: usize = 5000;

pub struct Search<'a> {
    page: &'a Page<'a>,
    /// By month and day.
    dates: OnceCell<HashMap<(u32, u32), Vec<EntryId>>>,
}

impl<'a> Search<'a> {
    pub fn of(page: &'a Page<'a>) -> Self {
        Self { page, dates: OnceCell::new() }
    }

    /// The page's atoms in each place, of which there are no more than `most` for each spelling.
    pub fn places(&self, claimed: &Claimed, sign: SignRule, most: usize) -> Vec<Range<usize>> {
        let (page, mut places) = (self.page, self.spelt(claimed, most));
        places.retain(|place| !self.is_part_of_another_value(claimed, place));
        let is_new = |atoms: &Range<usize>| {
            let next = places.get(places.partition_point(|place| place.end <= atoms.start));
            next.is_none_or(|place| place.start >= atoms.end)
        };
        let is_same =
            |&figure: &EntryId| compare::likeness(claimed, page, Place::of(figure).signed(sign)) == Likeness::Same;
        let like = self.figures_like(claimed, most).into_iter();
        let meant: Vec<_> = like.filter(|&figure| is_new(&page.entries[figure].atoms())).filter(is_same).collect();
        places.extend(meant.into_iter().map(|figure| page.entries[figure].atoms()));
        places.sort_by_key(|place| place.start);
        places.dedup();
        places
    }

    /// Where a text begins that is at least so like its entry. A cell that wraps has other cells between its lines.
    pub fn beginnings(&self, claimed: &Claimed, least: Likeness) -> Vec<Range<usize>> {
        let (entries, Some(first)) = (&self.page.entries, claimed.atoms.first()) else { return Vec::new() };
        let is_all_of_it = |place: &Range<usize>| {
            let text = entries.at(&entries.text.words_of(place)).map(|text| Place::of(text).in_part(Portion::Item));
            text.is_some_and(|text| compare::likeness(claimed, self.page, text) >= least)
        };
        let starts = first.keys.iter().flat_map(|key| entries.text.starts_of(key.hash).iter().take(MOST_PLACES));
        starts.map(|&start| start..start + 1).filter(|_| claimed.value.is_none()).filter(is_all_of_it).collect()
    }

    /// Where the first words of a long name are printed, without the code that it may begin with.
    pub fn first_words(&self, claimed: &Claimed) -> Vec<Range<usize>> {
        /// In atoms. Fewer are as likely the beginning of another name.
        const ENOUGH: usize = 3;
        let start = claimed.atoms.iter().position(|atom| !atom.is_number).unwrap_or(0);
        let Some(atoms) = claimed.atoms.get(start..start + ENOUGH).filter(|_| claimed.value.is_none()) else {
            return Vec::new();
        };
        self.spelt(&Claimed::new(String::new(), atoms.to_vec(), None), MOST_PLACES)
    }

    /// About how often it is printed, which is quickly known.
    pub fn frequency(&self, claimed: &Claimed) -> usize {
        let of_atom = |atom: &g6_page::value::atoms::Atom| -> usize {
            atom.keys.iter().map(|key| self.page.text().starts_of(key.hash).len()).max().unwrap_or(0)
        };
        let as_a_date = self.dates_like(claimed).map(<[_]>::len).sum();
        claimed.atoms.iter().map(of_atom).filter(|&count| count > 0).min().unwrap_or(0).max(as_a_date)
    }

    /// A text is sought by its rarest word, so that a thousand rows that all begin with "Payment" are told apart.
    fn spelt(&self, claimed: &Claimed, most: usize) -> Vec<Range<usize>> {
        let (text, atoms) = (self.page.text(), &claimed.atoms);
        let starts_of = |at: usize| atoms[at].keys.iter().map(|key| text.starts_of(key.hash));
        let count = |at: usize| starts_of(at).map(<[_]>::len).sum::<usize>();
        let anchor = match atoms.len() {
            0 => return Vec::new(),
            _ if count(0) <= most => 0,
            _ => (0..atoms.len()).filter(|&at| count(at) > 0).min_by_key(|&at| count(at)).unwrap_or(0),
        };
        let found = starts_of(anchor).flat_map(|starts| starts.iter().take(most));
        let mut starts: Vec<usize> = found.filter_map(|at| at.checked_sub(anchor)).collect();
        starts.sort_unstable();
        starts.dedup();
        let whole = starts.into_iter().filter_map(|start| Some(start..compare::end_of_match(atoms, text, start)?));
        whole.filter(|place| !self.runs_on(claimed, place)).collect()
    }

    fn dates_like(&self, claimed: &Claimed) -> impl Iterator<Item = &[EntryId]> {
        let all = || {
            let mut dates: HashMap<(u32, u32), Vec<EntryId>> = HashMap::new();
            for figure in self.page.entries.figures() {
                self.page.entries[figure]
                    .dates()
                    .for_each(|date| dates.entry((date.month, date.day)).or_default().push(figure));
            }
            dates
        };
        let days: Vec<_> =
            claimed.value.iter().flat_map(|value| value.dates()).map(|date| (date.month, date.day)).collect();
        days.into_iter().filter_map(move |day| Some(self.dates.get_or_init(all).get(&day)?.as_slice()))
    }

    /// The figures that could be the claim's value in another scale, currency or form.
    fn figures_like(&self, claimed: &Claimed, most: usize) -> Vec<EntryId> {
        let entries = &self.page.entries;
        let Some(amount) = claimed.amount() else {
            return self.dates_like(claimed).flat_map(|figures| figures.iter().take(most)).copied().collect();
        };
        if (amount.power.is_some() || amount.is_rough) && entries.figures().len() <= MOST_TO_COMPARE {
            return entries.figures().collect();
        }
        let scaled = [3, 6, 9].map(|power| amount.size * Decimal::new(1, power));
        let sizes = [amount.size, amount.size * Decimal::ONE_HUNDRED].into_iter().chain(scaled);
        let starts = sizes.flat_map(|size| entries.text.starts_of(key_of_amount(size).hash).iter().take(most));
        starts.filter_map(|&atom| entries.figure_at(atom)).collect()
    }

    /// As 46,912 is of "$46,912 million", if the claim is "$46,912 thousand".
    fn is_part_of_another_value(&self, claimed: &Claimed, place: &Range<usize>) -> bool {
        let entries = &self.page.entries;
        let holds_it =
            |&figure: &EntryId| entries[figure].amount().is_some() && entries[figure].atoms().end >= place.end;
        let differs = |figure: EntryId| compare::likeness(claimed, self.page, Place::of(figure)) != Likeness::Same;
        claimed.amount().is_some_and(|amount| amount.power.is_some() || amount.unit.is_some())
            && entries.figure_at(place.start).filter(holds_it).is_some_and(differs)
    }

    /// Whether the match is only part of a code, as "204" is of "204A7".
    fn runs_on(&self, claimed: &Claimed, place: &Range<usize>) -> bool {
        let (text, words) = (self.page.text(), self.page.text().words_of(place));
        let in_same_word = |at: &usize| text.atoms.get(*at).is_some_and(|atom| words.contains(&atom.words.start));
        let mut outside = (0..place.start).rev().take_while(in_same_word).chain((place.end..).take_while(in_same_word));
        claimed.atoms.iter().any(|atom| atom.is_number)
            && outside.any(|at| text.atoms[at].is_number)
            && text.printed(words.clone()).chars().all(|character| character.is_ascii_alphanumeric())
    }

    /// The word that holds a claim with no letter or digit, such as "€".
    pub fn symbol(&self, claimed: &Claimed) -> Option<usize> {
        let is_a_symbol = claimed.atoms.is_empty() && claimed.tick().is_none();
        is_a_symbol
            .then(|| self.page.text().words.iter().position(|own| own.word.text.contains(claimed.text.trim())))?
    }
}
