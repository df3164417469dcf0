//! Which of several documents a claim is about. Its other fields say so.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use g6_page::value::Likeness;

use super::evidence::Weight;
use crate::claims::{Key, Member, Others};
use crate::compare::{self, Place, SignRule};
use crate::documents::Document;
use crate::page::Page;
use crate::roles::{Role, roles_of_key};
use crate::search::{MOST_PLACES, Search};

/// More fields say nothing new.
const MOST_WITNESSES: usize = 12;
/// A document's number outweighs all else, and its date any one amount or name.
const FOR_ITS_NUMBER: usize = 100;
const FOR_ITS_DATE: usize = 2;

pub struct Meant {
    /// In order. Nothing stands for all of them.
    numbers: Option<Vec<usize>>,
    pub weight: Weight,
}

impl Meant {
    pub fn documents<'p>(&self, page: &'p Page) -> impl Iterator<Item = &'p Document> + use<'p> {
        let all = &page.documents.0;
        // Of a tall stack, the first already show that they differ.
        let numbers = self.numbers.clone().unwrap_or_else(|| (0..all.len().min(MOST_PLACES)).collect());
        numbers.into_iter().map(move |number| &all[number])
    }

    pub fn only<'p>(&self, page: &'p Page) -> Option<&'p Document> {
        let mut documents = self.documents(page);
        documents.next().filter(|_| documents.next().is_none())
    }

    pub fn has(&self, word: usize, page: &Page) -> bool {
        self.numbers.as_ref().is_none_or(|numbers| numbers.binary_search(&page.documents.number_at(word)).is_ok())
    }

    pub fn numbers(&self) -> Option<&[usize]> {
        self.numbers.as_deref()
    }
}

/// What one field says for each document that has it.
type Votes = BTreeMap<usize, usize>;

pub struct WhichDocument<'a> {
    page: &'a Page<'a>,
    search: &'a Search<'a>,
    /// By the numbers of a record and its member.
    known: RefCell<HashMap<(usize, usize), Votes>>,
}

impl<'a> WhichDocument<'a> {
    pub fn new(page: &'a Page<'a>, search: &'a Search<'a>) -> Self {
        Self { page, search, known: RefCell::default() }
    }

    pub fn meant_by(&self, others: Option<Others>) -> Meant {
        if self.page.documents.0.len() < 2 {
            return Meant { numbers: None, weight: Weight::Settles };
        }
        let (mut scores, mut known) = (Votes::new(), self.known.borrow_mut());
        for (record, (at, member)) in others
            .into_iter()
            .flat_map(|others| others.iter().map(move |own| (others.number(), own)))
            .take(MOST_WITNESSES)
        {
            let own = known.entry((record, at)).or_insert_with(|| self.documents_with(member));
            own.iter().for_each(|(&document, &score)| *scores.entry(document).or_default() += score);
        }
        let Some(&best) = scores.values().max() else { return Meant { numbers: None, weight: Weight::Confirms } };
        let numbers: Vec<usize> =
            scores.into_iter().filter(|(_, score)| *score == best).map(|(number, _)| number).collect();
        Meant { weight: Weight::contradicts_if(numbers.len() == 1 && best >= FOR_ITS_NUMBER), numbers: Some(numbers) }
    }

    /// A field with a role counts where it has that role, and a name wherever it is printed.
    fn documents_with(&self, member: &Member) -> Votes {
        let (page, claimed) = (self.page, &member.claimed);
        let role = Key::telling(&member.key.steps).last().and_then(|last| roles_of_key(&last.wording).first().copied());
        let places = self.search.places(claimed, SignRule::Either, MOST_PLACES);
        let score = |number: usize| {
            let is_it =
                |entry| compare::likeness(claimed, page, Place::of(entry).signed(SignRule::Either)) == Likeness::Same;
            match role.filter(|&role| page.documents.0[number].roles.labelled(role).any(is_it)) {
                Some(Role::InvoiceNumber) => Some((number, FOR_ITS_NUMBER)),
                Some(Role::Date) => Some((number, FOR_ITS_DATE)),
                Some(_) => Some((number, 1)),
                None => claimed.is_a_name().then_some((number, 1)),
            }
        };
        places
            .iter()
            .map(|atoms| page.documents.number_at(page.text().words_of(atoms).start))
            .filter_map(score)
            .collect()
    }
}
