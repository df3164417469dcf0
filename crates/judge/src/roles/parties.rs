//! Who wrote a bill, and to whom. A firm has many spellings of its name, so no other name is surely wrong.

use std::ops::Range;

use g6_page::entries::{Entries, EntryId};
use g6_page::wording::{Term, Wording};

use super::holders::{Holders, Roles};
use super::labels::role_of_party;
use super::role::Role;

const ROWS_OF_A_LETTERHEAD: usize = 6;
/// In words. A longer line is a slogan.
const LONGEST_NAME: usize = 8;
/// A logo's specks are read as fewer letters than this.
const FEWEST_LETTERS: usize = 3;

pub fn give(entries: &Entries, words: &Range<usize>, roles: &mut Roles) {
    let texts = || entries.rows_of(words).flat_map(|row| &entries[row].texts).copied();
    let labelled = |role: Role| -> Vec<EntryId> {
        let is_called_so = |text: &EntryId| {
            let names = [entries[*text].label, entries[*text].caption];
            names.into_iter().flatten().any(|name| role_of_party(&entries[name].wording) == Some(role))
        };
        texts().filter(is_called_so).collect()
    };
    let mut vendors = labelled(Role::Vendor);
    if vendors.is_empty() && roles.is_a_bill() {
        vendors.extend(letterhead(entries, words));
    }
    roles.give(Role::Vendor, Holders { entries: vendors, ..Holders::default() });
    roles.give(Role::Customer, Holders { entries: labelled(Role::Customer), ..Holders::default() });
}

/// In a greeting, a slogan or a scribble, most of several words begin in small letters.
fn is_a_remark(text: &str) -> bool {
    let words = text.split_whitespace();
    let small = words.clone().filter(|word| word.starts_with(char::is_lowercase)).count();
    small > 1 && small * 2 > words.count()
}

/// A bill's first words of its own, unless they are set no larger than what follows and may be an address window.
fn letterhead(entries: &Entries, words: &Range<usize>) -> Option<EntryId> {
    let texts = entries.rows_of(words).take(ROWS_OF_A_LETTERHEAD).flat_map(|row| &entries[row].texts).copied();
    let wording = |text: EntryId| Wording::of_text(&entries.printed(text));
    let has_letters =
        |text: EntryId| entries.printed(text).chars().filter(|own| own.is_alphabetic()).count() >= FEWEST_LETTERS;
    let mut texts =
        texts.filter(|&text| has_letters(text) && wording(text).unknown > 0 && !is_a_remark(&entries.printed(text)));
    let first = texts.next()?;
    let own = &entries[first];
    let names_another_party = wording(first).has_any(&[Term::Customer, Term::Consignee, Term::Party]);
    let begins_with_a_number = entries.figures_in(&(own.words.start..own.words.start + 1)).len() > 0;
    let is_a_name = own.label.is_none() && own.all_words().len() <= LONGEST_NAME && !begins_with_a_number;
    let is_set_off = |other: EntryId| {
        let [own, other] = [first, other].map(|text| entries.text.words[entries[text].words.start].word);
        own.size > other.size || (own.style.bold && !other.style.bold)
    };
    let is_the_top_line = entries.rows_of(words).next() == Some(own.row);
    let is_a_letterhead = is_the_top_line || texts.next().is_some_and(is_set_off);
    (is_a_name && is_a_letterhead && !names_another_party && own.caption.is_none()).then_some(first)
}
