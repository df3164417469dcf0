//! What the page prints under a claim's meaning. Only [`crate::locate`] can make it.

use std::ops::Range;
use std::rc::Rc;

use g6_page::entries::{Entries, EntryId, NameId};
use rust_decimal::Decimal;

use crate::check::Basis;
use crate::compare::Place;
use crate::currency::Currency;
use crate::roles::ProvedSum;

#[derive(Clone)]
pub struct Evidence {
    target: Rc<Target>,
    basis: Basis,
    weight: Weight,
}

/// How much follows from it. Any evidence can confirm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Another value may have the same meaning.
    Confirms,
    /// No other value on the pages that were read has it.
    Contradicts,
    /// Nor could one on a page that was not read.
    Settles,
}

impl Weight {
    pub fn contradicts_if(is_the_only_place: bool) -> Self {
        if is_the_only_place { Self::Contradicts } else { Self::Confirms }
    }
}

pub enum Target {
    Places(Places),
    /// The entries of a column, in order. It is for a name whose record has nothing else to find its row by.
    Column(Vec<EntryId>),
    /// What the page calls the other members of a record, such as the year that heads their column.
    Names(Vec<NameId>),
    /// A cell with nothing in it, and the figures of its row.
    EmptyCell(Vec<EntryId>),
    Currency(Currency),
    /// What stands between the same words as a claim in a text.
    Atoms(Range<usize>),
    /// Two words of the page that have nothing between them.
    Gap(Range<usize>),
    /// The whole page, for a value with no key at all.
    Anywhere,
}

#[derive(Clone, Default)]
pub struct Places {
    /// Each choice is right, as either of two rows is that fit a record equally. Within one, all places must agree.
    pub choices: Vec<Vec<Place>>,
    /// A careful person might take these too, so they are neither confirmed nor contradicted.
    pub tolerated: Vec<EntryId>,
    /// The same for amounts that are not printed, such as the sum of two taxes.
    pub tolerated_amounts: Vec<Decimal>,
    pub proved_sum: Option<ProvedSum>,
}

impl Places {
    pub fn all_of(places: Vec<Place>) -> Self {
        Self { choices: vec![places], ..Self::default() }
    }

    pub fn any_of(places: impl IntoIterator<Item = Place>) -> Self {
        Self { choices: places.into_iter().map(|place| vec![place]).collect(), ..Self::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = Place> {
        self.choices.iter().flatten().copied()
    }
}

impl Evidence {
    pub(super) fn new(target: Target, basis: Basis, weight: Weight) -> Self {
        Self { target: Rc::new(target), basis, weight }
    }

    pub(super) fn no_heavier_than(self, weight: Weight) -> Self {
        Self { weight: self.weight.min(weight), ..self }
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn places(&self) -> Option<&Places> {
        if let Target::Places(places) = self.target() { Some(places) } else { None }
    }

    /// Whether its label has several figures, as that of a table's row has.
    pub(super) fn has_several_figures(&self, entries: &Entries) -> bool {
        let figures = |choice: &Vec<Place>| choice.iter().filter(|place| !entries[place.entry].is_text()).count();
        self.places().is_some_and(|places| places.choices.iter().any(|choice| figures(choice) > 1))
    }

    pub fn basis(&self) -> Basis {
        self.basis
    }

    pub fn weight(&self) -> Weight {
        self.weight
    }
}

/// Why there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lack {
    /// Nothing on the page is called so.
    NoPlace,
    /// Too much is.
    Ambiguous,
    /// What is called so has another role.
    OtherMeaning,
}
