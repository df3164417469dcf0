//! The one function that gives a verdict.
//!
//! | The evidence has | Read how | Verdict |
//! |---|---|---|
//! | The same value | Likely or better | Confirmed |
//! | The same value | Doubtfully | Unconfirmed |
//! | Another value | Exactly | Contradicted |
//! | Another value | Surely, and the claim is none of the reader's rivals or usual slips | Contradicted |
//! | Another value | Otherwise | Unconfirmed |
//!
//! A word that is unsure counts as doubtful, and a figure of a sum that holds as sure. A struck word and an axis's tick
//! prove nothing. Without evidence a claim is unconfirmed, and is only looked for to tell the caller where it stands.

use std::ops::Range;

use g6_page::entries::{EntryId, NameId, TextWord};
use g6_page::value::{Doubt, Likeness, Unit};
use g6_page::{Certainty, clip, words};

use crate::case::Case;
use crate::check::{Basis, Check, Origin, Reason, Verdict};
use crate::claims::Claimed;
use crate::compare::{self, Place, Portion, SignRule};
use crate::currency::Currency;
use crate::locate::{Evidence, Lack, Places, Target, Weight};
use crate::page::{Page, found};
use crate::search::{MOST_PLACES, Search};
use crate::slips;
use crate::sums::Stated;

const LONGEST_CLAIM: usize = 200;
/// In letter heights. A space is narrower than this, and a word with its two spaces is wider.
const ROOM_FOR_A_WORD: f32 = 1.5;

enum Decision {
    Confirmed(Evidence),
    Contradicted(Evidence),
    Unconfirmed(Reason),
}

/// A spot on the page.
#[derive(Clone)]
pub struct Spot {
    pub words: Range<usize>,
    pub entry: Option<EntryId>,
}

/// How a value compares with its evidence, before it is asked how well the page was read.
enum Outcome {
    Same(Spot),
    /// It is the sum of the amounts there, which is not printed itself.
    Sum(Spot),
    Different(Spot),
    /// Its cell is empty, and it stands in another of the row.
    Astray(Spot),
    /// It is one of several values that fit, or alike but for something that is left open.
    Open(Spot),
    /// The evidence is about a value of another kind, or is not all that could be meant.
    Silent,
}

pub struct Finding {
    decision: Decision,
    basis: Basis,
    spot: Option<Spot>,
    /// What the page has instead, if that differs.
    printed: Option<String>,
    /// Whether the spot is the claim's own place, and not just one where its value is printed.
    is_in_place: bool,
    doubt: Option<Doubt>,
    is_printed: bool,
}

pub struct Judge<'a> {
    pub page: &'a Page<'a>,
    pub search: &'a Search<'a>,
    pub case: &'a Case<'a>,
}

impl Judge<'_> {
    pub fn decide(&self, claimed: &Claimed, located: Result<Evidence, Lack>) -> Finding {
        let evidence = match located {
            Ok(evidence) => evidence,
            Err(Lack::NoPlace) => return self.elsewhere(claimed, Basis::Anywhere, Reason::OnlyPrinted),
            Err(Lack::Ambiguous) => return self.elsewhere(claimed, Basis::Anywhere, Reason::Ambiguous),
            Err(Lack::OtherMeaning) => return self.elsewhere(claimed, Basis::Anywhere, Reason::OtherMeaning),
        };
        let basis = evidence.basis();
        let least = if self.case.has_unread_pages { Weight::Settles } else { Weight::Contradicts };
        match self.outcome(claimed, evidence.target()) {
            Outcome::Same(spot) => {
                let doubt = self.doubt_of_the_print(claimed, &spot);
                let decision = match self.doubt_of_the_same(claimed, &spot) {
                    Some(reason) => Decision::Unconfirmed(reason),
                    None if doubt.is_some() => Decision::Unconfirmed(Reason::Ambiguous),
                    None => Decision::Confirmed(evidence),
                };
                Finding { doubt, is_printed: true, ..Finding::at(decision, basis, spot) }
            }
            Outcome::Sum(spot) => Finding::at(Decision::Confirmed(evidence), basis, spot),
            Outcome::Different(_) if self.case.may_be_worked_out => {
                self.elsewhere(claimed, basis, Reason::OtherMeaning)
            }
            Outcome::Different(spot) if evidence.weight() >= least && self.is_another_value(claimed, &spot) => {
                let printed = self.printed(&spot);
                let decision = match self.is_surely_another(&slips::spelt_like(claimed, &printed), &spot) {
                    true => Decision::Contradicted(evidence),
                    false => Decision::Unconfirmed(Reason::Illegible),
                };
                let is_printed = self.anywhere(claimed).is_some();
                Finding { printed: Some(printed), is_printed, ..Finding::at(decision, basis, spot) }
            }
            Outcome::Astray(spot) if evidence.weight() >= least && self.is_surely_another("", &spot) => {
                let finding = Finding::at(Decision::Contradicted(evidence), basis, spot);
                Finding { printed: Some(String::new()), is_printed: true, ..finding }
            }
            Outcome::Open(spot) => {
                let is_printed = self.anywhere(claimed).is_some();
                let printed = (!is_printed).then(|| self.printed(&spot));
                Finding { printed, is_printed, ..Finding::at(Decision::Unconfirmed(Reason::Ambiguous), basis, spot) }
            }
            Outcome::Different(_) | Outcome::Astray(_) => self.elsewhere(claimed, basis, Reason::OtherMeaning),
            Outcome::Silent => self.elsewhere(claimed, Basis::Anywhere, Reason::OnlyPrinted),
        }
    }

    /// Unconfirmed, with a spot where the page has the value. `reason` holds if there is one.
    fn elsewhere(&self, claimed: &Claimed, basis: Basis, reason: Reason) -> Finding {
        let spot = self.anywhere(claimed);
        let reason = match spot {
            Some(_) => reason,
            None if self.case.has_unread_pages => Reason::PageNotRead,
            None => Reason::NotFound,
        };
        Finding {
            decision: Decision::Unconfirmed(reason),
            basis,
            printed: None,
            is_in_place: false,
            doubt: spot.as_ref().and_then(|spot| self.doubt_of_the_print(claimed, spot)),
            is_printed: spot.is_some(),
            spot,
        }
    }

    fn outcome(&self, claimed: &Claimed, target: &Target) -> Outcome {
        match target {
            Target::Places(places) => self.at_places(claimed, places),
            Target::Column(entries) => self.in_column(claimed, entries).map_or(Outcome::Silent, Outcome::Same),
            Target::Names(names) => self.among_names(claimed, names).map_or(Outcome::Silent, Outcome::Same),
            Target::EmptyCell(row) => {
                let astray = row.iter().find(|&&figure| self.likeness_of_size(claimed, figure) == Likeness::Same);
                astray.map_or(Outcome::Silent, |&figure| Outcome::Astray(self.spot_of(figure)))
            }
            Target::Currency(currency) => of_currency(claimed, currency),
            Target::Atoms(atoms) => {
                let spot = self.spot_of_atoms(atoms, claimed);
                match compare::likeness_of_atoms(claimed, self.page, atoms) {
                    Likeness::Same => Outcome::Same(spot),
                    Likeness::Open => Outcome::Open(spot),
                    Likeness::Different | Likeness::Unrelated => Outcome::Different(spot),
                }
            }
            Target::Gap(words) => {
                let has_room = |two: &[TextWord]| two[0].word.gap_to(two[1].word) > ROOM_FOR_A_WORD * two[0].word.size;
                let spot = Spot { words: words.clone(), entry: None };
                if self.page.text().words[words.clone()].windows(2).any(has_room) {
                    Outcome::Open(spot)
                } else {
                    Outcome::Different(spot)
                }
            }
            Target::Anywhere => self.anywhere(claimed).map_or(Outcome::Silent, Outcome::Same),
        }
    }

    fn at_places(&self, claimed: &Claimed, places: &Places) -> Outcome {
        let (mut same, mut open, mut different) = (Vec::new(), None, Vec::new());
        for choice in &places.choices {
            // Exact text is read no better further on.
            if same.get(claimed.repetition).is_some_and(|&own| self.page.entries.is_exact(own)) {
                break;
            }
            let related = self.related(claimed, choice);
            let with =
                |wanted: Likeness| related.iter().filter(move |(_, own)| *own == wanted).map(|(entry, _)| *entry);
            match with(Likeness::Same).count() {
                0 => open = open.or(with(Likeness::Open).next()),
                count if count == related.len() => same.extend(self.best_read(with(Likeness::Same))),
                _ => open = with(Likeness::Same).next(),
            }
            different.extend(with(Likeness::Different));
        }
        let own = if claimed.repetition == 0 {
            self.best_read(same.iter().copied())
        } else {
            same.get(claimed.repetition).copied()
        };
        if let Some(entry) = own {
            return Outcome::Same(self.spot_of(entry));
        }
        if let Some(sum) = places.proved_sum.as_ref().filter(|sum| {
            claimed.amount().is_some_and(|own| own.signed() == sum.amount && !own.is_percent() && own.power.is_none())
        }) {
            return Outcome::Sum(Spot { words: sum.words.clone(), entry: None });
        }
        let tolerated =
            || places.tolerated.iter().copied().find(|&entry| self.likeness_of_size(claimed, entry) >= Likeness::Open);
        if let Some(entry) = same.first().copied().or(open).or_else(tolerated) {
            return Outcome::Open(self.spot_of(entry));
        }
        let has_another_sign = different.iter().any(|&entry| self.likeness_of_size(claimed, entry) == Likeness::Same);
        let is_worked_out =
            claimed.amount().is_some_and(|own| places.tolerated_amounts.iter().any(|other| other.abs() == own.size));
        match different.first() {
            Some(&entry) if has_another_sign || !is_worked_out => Outcome::Different(self.spot_of(entry)),
            _ => Outcome::Silent,
        }
    }

    /// The places that hold a value of the claim's kind. A figure inside a text that is the claim is no rival of it.
    fn related(&self, claimed: &Claimed, places: &[Place]) -> Vec<(EntryId, Likeness)> {
        let mut related: Vec<_> =
            places.iter().map(|&place| (place.entry, compare::likeness(claimed, self.page, place))).collect();
        related.retain(|(_, likeness)| *likeness != Likeness::Unrelated);
        let entries = &self.page.entries;
        let is_a_spelt_match = |(entry, likeness): &&(EntryId, Likeness)| {
            *likeness == Likeness::Same && (claimed.value.is_none() || entries[*entry].is_text())
        };
        let matched: Vec<usize> =
            related.iter().filter(is_a_spelt_match).flat_map(|(entry, _)| entries[*entry].all_words()).collect();
        related.retain(|(entry, likeness)| {
            *likeness == Likeness::Same || !entries[*entry].all_words().iter().any(|word| matched.contains(word))
        });
        related
    }

    fn best_read(&self, entries: impl DoubleEndedIterator<Item = EntryId>) -> Option<EntryId> {
        entries.rev().max_by_key(|&entry| self.page.certainty(self.page.entries[entry].all_words()))
    }

    fn in_column(&self, claimed: &Claimed, column: &[EntryId]) -> Option<Spot> {
        let (entries, places) = (&self.page.entries, self.search.places(claimed, SignRule::AsPrinted, MOST_PLACES));
        let rows = places.iter().map(|atoms| &entries[entries.row_of(entries.text.words_of(atoms).start)]);
        let is_it = |&entry: &EntryId| {
            column.binary_search(&entry).is_ok()
                && compare::likeness(claimed, self.page, Place::of(entry).in_part(Portion::Item)) == Likeness::Same
        };
        let mut same = rows.filter_map(|row| row.texts.iter().chain(&row.figures).copied().find(is_it));
        same.nth(claimed.repetition).map(|entry| self.spot_of(entry))
    }

    fn among_names(&self, claimed: &Claimed, names: &[NameId]) -> Option<Spot> {
        let mut names = names.iter().map(|&name| &self.page.entries[name]).filter(|name| !name.words.is_empty());
        let own = names.find(|name| {
            words::spelling(&name.text) == words::spelling(&claimed.text)
                || (claimed.is_year()
                    && name
                        .wording
                        .numbers()
                        .filter(|number| g6_page::value::is_year(number))
                        .eq([claimed.text.trim()]))
        });
        own.filter(|_| claimed.repetition == 0).map(|name| Spot { words: name.words.clone(), entry: None })
    }

    /// The best read of the spots where a value is printed.
    fn anywhere(&self, claimed: &Claimed) -> Option<Spot> {
        let places = self.search.places(claimed, SignRule::AsPrinted, MOST_PLACES);
        let mut spots = places.iter().map(|atoms| self.spot_of_atoms(atoms, claimed));
        let is_firm = |spot: &Spot| {
            self.doubt_of_the_same(claimed, spot).is_none() && self.doubt_of_the_print(claimed, spot).is_none()
        };
        let symbol = || self.search.symbol(claimed).map(|word| Spot { words: word..word + 1, entry: None });
        let wrapped = || {
            let words = self.page.text().words_of(self.search.beginnings(claimed, Likeness::Same).first()?);
            Some(self.spot_of(self.page.entries.at(&words)?))
        };
        spots.clone().find(is_firm).or_else(|| spots.next()).or_else(symbol).or_else(wrapped)
    }

    fn likeness_of_size(&self, claimed: &Claimed, entry: EntryId) -> Likeness {
        compare::likeness(claimed, self.page, Place::of(entry).signed(SignRule::Either))
    }

    fn spot_of(&self, entry: EntryId) -> Spot {
        Spot { words: self.page.entries[entry].words.clone(), entry: Some(entry) }
    }

    fn spot_of_atoms(&self, atoms: &Range<usize>, claimed: &Claimed) -> Spot {
        let figure = atoms.clone().find_map(|at| self.page.entries.figure_at(at));
        Spot { words: self.page.text().words_of(atoms), entry: figure.filter(|_| claimed.value.is_some()) }
    }

    fn words_of(&self, spot: &Spot) -> Vec<usize> {
        let text = spot.entry.map(|entry| &self.page.entries[entry]).filter(|entry| entry.is_text());
        text.map_or_else(|| spot.words.clone().collect(), |text| text.all_words())
    }

    fn printed(&self, spot: &Spot) -> String {
        clip(&self.page.text().printed(self.words_of(spot)), LONGEST_CLAIM)
    }

    fn is_on_an_axis(&self, spot: &Spot) -> bool {
        self.page.entries.figures_in(&spot.words).any(|figure| self.page.entries[figure].is_axis)
    }

    fn doubt_of_the_print(&self, claimed: &Claimed, spot: &Spot) -> Option<Doubt> {
        compare::doubt(claimed, self.page, spot.entry?)
    }

    /// A strike is part of what the page says, and so is the empty box before an answer that was not chosen.
    fn doubt_of_the_same(&self, claimed: &Claimed, spot: &Spot) -> Option<Reason> {
        let (entries, words) = (&self.page.entries, self.words_of(spot));
        let mut before =
            entries.figures_in(&(spot.words.start.saturating_sub(1)..spot.words.start)).map(|figure| &entries[figure]);
        let is_declined = claimed.tick().is_none()
            && before.any(|own| {
                own.tick() == Some(false)
                    && own.label.is_some_and(|label| entries[label].words.start == spot.words.start)
            });
        if entries.text.is_struck(words.iter().copied()) != claimed.is_struck || self.is_on_an_axis(spot) || is_declined
        {
            return Some(Reason::OtherMeaning);
        }
        (self.page.certainty(words) < Certainty::Likely).then_some(Reason::Illegible)
    }

    /// A caller may put a name in other words. So a text is wrong only if it is another of the page's, or differs in
    /// nothing but its digits.
    fn is_another_value(&self, claimed: &Claimed, spot: &Spot) -> bool {
        let is_a_text = claimed.tick().is_none() && spot.entry.is_some_and(|entry| self.page.entries[entry].is_text());
        let letters = |text: &str| words::spelling(text).replace(|character: char| character.is_ascii_digit(), "0");
        !is_a_text || letters(&claimed.text) == letters(&self.printed(spot)) || self.anywhere(claimed).is_some()
    }

    fn is_surely_another(&self, claim: &str, spot: &Spot) -> bool {
        let (page, words) = (self.page, self.words_of(spot));
        let is_no_slip = || {
            page.is_settled(spot.words.clone())
                || !slips::may_be_the_reader_s_slip(claim, page.text(), spot.words.clone())
        };
        let proves_nothing = page.text().is_struck(words.iter().copied()) || self.is_on_an_axis(spot);
        match page.certainty(words) {
            _ if proves_nothing => false,
            Certainty::Exact => true,
            Certainty::Sure => is_no_slip(),
            _ => false,
        }
    }
}

/// "$" is right for US dollars, but a "$" alone does not show that they are the US's.
fn of_currency(claimed: &Claimed, printed: &Currency) -> Outcome {
    let spot = Spot { words: printed.words.clone(), entry: None };
    match Unit::named(&claimed.text) {
        None => Outcome::Silent,
        Some(unit) if !unit.fits(printed.unit) => Outcome::Different(spot),
        Some(unit) if Some(unit) == printed.local => Outcome::Same(spot),
        Some(unit) if unit != printed.unit && printed.unit.is_shared() => Outcome::Open(spot),
        Some(_) => Outcome::Same(spot),
    }
}

impl Finding {
    fn at(decision: Decision, basis: Basis, spot: Spot) -> Self {
        Self { decision, basis, spot: Some(spot), printed: None, is_in_place: true, doubt: None, is_printed: false }
    }

    pub fn verdict(&self) -> Verdict {
        match self.decision {
            Decision::Confirmed(_) => Verdict::Confirmed,
            Decision::Contradicted(_) => Verdict::Contradicted,
            Decision::Unconfirmed(_) => Verdict::Unconfirmed,
        }
    }

    /// Where the claim belongs, if that was found.
    pub fn place(&self) -> Option<&Spot> {
        self.spot.as_ref().filter(|_| self.is_in_place)
    }

    pub fn differs(&self) -> bool {
        self.printed.is_some()
    }

    /// The claim as a figure for the sums.
    pub fn stated(&self, claimed: &Claimed, origin: Origin, page: &Page) -> Option<Stated> {
        let (claimed, verdict) = (claimed.amount()?, self.verdict());
        let is_placed =
            self.basis != Basis::Anywhere && !matches!(self.decision, Decision::Unconfirmed(Reason::Ambiguous));
        let entry = self
            .place()
            .and_then(|spot| spot.entry)
            .filter(|_| is_placed && (verdict != Verdict::Unconfirmed || !self.differs()));
        // A confirmed claim may be in another scale, or have the sign that its column implies.
        let printed = entry.filter(|_| !self.differs()).and_then(|entry| page.entries[entry].amount());
        let amount = printed.or(Some(claimed).filter(|own| own.power.is_none() && !own.is_percent()))?.signed();
        Some(Stated { amount, entry, is_confirmed: verdict == Verdict::Confirmed, origin: Some(origin) })
    }

    pub fn check(&self, claim: &str, origin: Origin, page: &Page) -> Check {
        let (at, pointer) = match origin {
            Origin::At(at) => (Some(at), None),
            Origin::Pointer(pointer) => (None, Some(pointer)),
        };
        let (basis, reason) = match &self.decision {
            Decision::Confirmed(evidence) | Decision::Contradicted(evidence) => (evidence.basis(), None),
            Decision::Unconfirmed(reason) => (self.basis, Some(*reason)),
        };
        Check {
            claim: clip(claim, LONGEST_CLAIM),
            verdict: self.verdict(),
            reason,
            at,
            pointer,
            printed: self.printed.clone(),
            basis,
            label: self
                .spot
                .as_ref()
                .and_then(|spot| page.entries.called(spot.entry.or_else(|| page.entries.at(&spot.words))?)),
            ambiguous: self.doubt == Some(Doubt::DayAndMonth),
            found: self.spot.as_ref().and_then(|spot| found(page.text(), spot.words.clone())),
            is_printed: self.is_printed,
        }
    }
}
