//! All that a claim says besides its value.

use std::rc::Rc;

use super::claimed::Claimed;
use super::key::Key;
use super::neighbours::Neighbours;

/// A value with its key.
pub struct Member {
    pub key: Rc<Key>,
    /// The page's own words for it, if the caller cited them.
    pub cited: Option<Rc<Key>>,
    pub claimed: Claimed,
    /// Whether it is in an array of several plain values, so that its key may have any of them.
    pub is_one_of_several: bool,
    /// Whether another key ends alike, as `buyer/name` and `seller/name` do.
    pub has_a_rival: bool,
}

impl Member {
    pub fn new(key: Rc<Key>, claimed: Claimed) -> Self {
        Self { key, cited: None, claimed, is_one_of_several: false, has_a_rival: false }
    }

    /// What to look for on the page.
    pub fn name(&self) -> &Rc<Key> {
        self.cited.as_ref().unwrap_or(&self.key)
    }
}

/// Values that belong together: the fields of one document, or the members of one row.
#[derive(Default)]
pub struct Record {
    /// No other record of the same claims has it.
    pub number: usize,
    pub members: Vec<Member>,
}

/// A record without one of its members.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    record: &'a Record,
    left_out: Option<usize>,
}

impl<'a> Others<'a> {
    pub fn number(self) -> usize {
        self.record.number
    }

    /// Each with its number in the record.
    pub fn iter(self) -> impl Iterator<Item = (usize, &'a Member)> {
        self.record.members.iter().enumerate().filter(move |(at, _)| Some(*at) != self.left_out)
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub key: &'a Key,
    pub cited: Option<&'a Key>,
    pub is_one_of_several: bool,
    pub has_a_rival: bool,
    /// The other fields of its document.
    pub document: Option<Others<'a>>,
    /// The other members of its row, if it is in a list.
    pub row: Option<Others<'a>>,
    /// The words around it, if it is in a text.
    pub neighbours: Option<&'a Neighbours>,
}

impl<'a> Context<'a> {
    pub fn of_key(key: &'a Key) -> Self {
        Self {
            key,
            cited: None,
            is_one_of_several: false,
            has_a_rival: false,
            document: None,
            row: None,
            neighbours: None,
        }
    }

    pub fn of_field(document: &'a Record, at: usize) -> Self {
        Self { document: Some(Others { record: document, left_out: Some(at) }), ..Self::of(&document.members[at]) }
    }

    pub fn of_cell(document: Option<&'a Record>, row: &'a Record, at: usize) -> Self {
        Self {
            document: document.map(|record| Others { record, left_out: None }),
            row: Some(Others { record: row, left_out: Some(at) }),
            ..Self::of(&row.members[at])
        }
    }

    fn of(member: &'a Member) -> Self {
        let Member { is_one_of_several, has_a_rival, .. } = *member;
        Self { cited: member.cited.as_deref(), is_one_of_several, has_a_rival, ..Self::of_key(&member.key) }
    }

    /// What to look for on the page.
    pub fn name(&self) -> &'a Key {
        self.cited.unwrap_or(self.key)
    }
}
