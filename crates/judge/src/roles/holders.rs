//! The entries that hold each role in one document.

use std::collections::HashMap;
use std::ops::Range;

use g6_page::entries::EntryId;
use rust_decimal::Decimal;

use super::role::Role;

#[derive(Clone, Default)]
pub struct Holders {
    /// Each of these is right. The first is the one to name.
    pub entries: Vec<EntryId>,
    /// Those of `entries` that are only a share of the whole, as one of two payments is. They are sorted.
    pub parts: Vec<EntryId>,
    /// A careful person might take these too, so they are neither confirmed nor contradicted.
    pub tolerated: Vec<EntryId>,
    /// The same for amounts that are not printed, such as the sum of two taxes.
    pub tolerated_amounts: Vec<Decimal>,
    pub proved_sum: Option<ProvedSum>,
    /// Whether any other value is wrong.
    pub is_sure: bool,
    /// Whether a photo's amounts seem to stand a row off their labels.
    pub has_slipped: bool,
}

/// Several taxes whose sum is not printed, and leads from the subtotal to the total.
#[derive(Clone)]
pub struct ProvedSum {
    pub amount: Decimal,
    pub parts: Vec<EntryId>,
    /// From the first part to the last.
    pub words: Range<usize>,
}

impl Holders {
    pub fn surely(entries: Vec<EntryId>) -> Self {
        Self { entries, is_sure: true, ..Self::default() }
    }

    /// None of these is known to be the one.
    pub fn perhaps(tolerated: Vec<EntryId>) -> Self {
        Self { tolerated, ..Self::default() }
    }
}

#[derive(Clone, Default)]
pub struct Roles(HashMap<Role, Holders>);

impl Roles {
    pub fn get(&self, role: Role) -> Option<&Holders> {
        self.0.get(&role)
    }

    pub fn sure(&self, role: Role) -> Option<EntryId> {
        self.get(role).filter(|holders| holders.is_sure)?.entries.first().copied()
    }

    /// All that are labelled so, whether or not one of them is the one.
    pub fn labelled(&self, role: Role) -> impl Iterator<Item = EntryId> {
        let all = self.get(role).map(|own| if own.entries.is_empty() { &own.tolerated } else { &own.entries });
        all.into_iter().flatten().copied()
    }

    pub fn is_a_bill(&self) -> bool {
        [Role::Total, Role::Subtotal, Role::Paid].iter().any(|&role| self.get(role).is_some())
    }

    pub(super) fn give(&mut self, role: Role, holders: Holders) {
        if !holders.entries.is_empty() || !holders.tolerated.is_empty() {
            self.0.insert(role, holders);
        }
    }
}
