//! An entry, with how it is to be read.

use g6_page::entries::EntryId;
use g6_page::wording::{Term, Wording};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SignRule {
    AsPrinted,
    /// As for a discount, which a careful person could write with or without a minus.
    Either,
    /// These two are for a column of debits or of credits, where the claim has one signed amount.
    Minus,
    Plus,
}

/// The part of a text that a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Portion {
    /// All of it, or whole lines or parts between commas.
    Any,
    /// What it begins with, up to an address.
    Name,
    Address,
    Street,
    Postcode,
    /// All of it, with or without the count, the code and the prices at its edges.
    Item,
}

impl Portion {
    pub fn asked_by(key: &Wording) -> Self {
        match key.tokens.last().and_then(|last| last.term) {
            Some(Term::Postcode) => Self::Postcode,
            Some(Term::Street) => Self::Street,
            Some(Term::Address) => Self::Address,
            Some(Term::Description) => Self::Name,
            _ => Self::Any,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub entry: EntryId,
    pub sign: SignRule,
    pub portion: Portion,
}

impl Place {
    pub fn of(entry: EntryId) -> Self {
        Self { entry, sign: SignRule::AsPrinted, portion: Portion::Any }
    }

    pub fn signed(self, sign: SignRule) -> Self {
        Self { sign, ..self }
    }

    pub fn in_part(self, portion: Portion) -> Self {
        Self { portion, ..self }
    }
}
