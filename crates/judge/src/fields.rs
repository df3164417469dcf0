//! A document's fields, read with no model: each labelled value, with its role where that is sure.

use std::sync::Arc;

use g6_page::entries::{EntryId, NameId};
use g6_page::value::{Doubt, Value, Written};
use g6_page::{Certainty, Reading, Rect};
use schemars::JsonSchema;
use serde::Serialize;

use crate::check::number;
use crate::column::names_codes;
use crate::documents::Document;
use crate::page::{Page, found};
use crate::roles::{Role, role_of_amount};
use crate::sums::Sum;

/// In words. A longer label is a sentence, unless it has a role.
const LONGEST_LABEL: usize = 5;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Field {
    pub label: Option<String>,
    /// A number, an ISO date, true or false for a box, or a string.
    pub value: serde_json::Value,
    pub printed: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<&'static str>,
    pub page: u32,
    pub r#box: Rect,
    /// For a value that the print leaves open, such as a date whose day and month could be the other way round.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ambiguous: bool,
    #[serde(skip)]
    pub doubt: Option<Doubt>,
    /// For a value that may have been misread.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unsure: bool,
    /// The sum that it is the result of, if that fails.
    #[serde(skip)]
    pub failed_sum: Option<String>,
}

pub fn fields(readings: &[Arc<Reading>]) -> Vec<Field> {
    let page = Page::of(readings);
    let (entries, sums) = (&page.entries, page.own_sums());
    let of_document = |document: &Document| -> Vec<Field> {
        let texts = entries.rows_of(&document.words).flat_map(|row| &entries[row].texts).copied();
        let mut all: Vec<EntryId> = entries.figures_in(&document.words).chain(texts).collect();
        all.sort_by_key(|&entry| entries[entry].words.start);
        let role = |entry: EntryId| Role::OF_FIELDS.into_iter().find(|&role| document.roles.sure(role) == Some(entry));
        all.into_iter().filter_map(|entry| field(&page, document, entry, role(entry), &sums)).collect()
    };
    page.documents.0.iter().flat_map(of_document).collect()
}

/// A vendor's field is the first line of its name and address.
pub(crate) fn with_roles(page: &Page, document: &Document, sums: &[Sum]) -> Vec<Field> {
    let vendor = document.roles.labelled(Role::Vendor).next().and_then(|entry| {
        let (words, text) = (page.entries[entry].all_words(), page.text());
        let name: Vec<usize> =
            words.iter().copied().take_while(|&word| text.words[word].line == text.words[words[0]].line).collect();
        let (printed, unsure) = (text.printed(name.clone()), page.certainty(name) == Certainty::Doubtful);
        Some(Field {
            value: printed.clone().into(),
            printed,
            unsure,
            ..field(page, document, entry, Some(Role::Vendor), sums)?
        })
    });
    let of_role = |role: Role| field(page, document, document.roles.sure(role)?, Some(role), sums);
    vendor.into_iter().chain(Role::OF_FIELDS.into_iter().filter_map(of_role)).collect()
}

/// Whether an entry with no role is a field all the same.
fn is_labelled(page: &Page, id: EntryId, label: NameId) -> bool {
    let (entries, entry) = (&page.entries, &page.entries[id]);
    let is_in_a_table = entry.column.is_some() && entries.label(id).and_then(role_of_amount).is_none();
    let next_label = entries.figure_after(id).and_then(|next| entries[next].label);
    let is_in_the_next_label = next_label.is_some_and(|label| entries[label].words.contains(&entry.words.start));
    let mut figures = entries.figures_in(&entry.words).map(|figure| &entries[figure]);
    let is_given_by_its_figure =
        entry.is_text() && figures.any(|figure| figure.words.start == entry.words.start && !figure.is_among_words);
    entries[label].text.split_whitespace().count() <= LONGEST_LABEL
        && !(is_in_a_table || is_in_the_next_label || is_given_by_its_figure || entry.is_among_words || entry.is_axis)
}

fn field(page: &Page, document: &Document, id: EntryId, role: Option<Role>, sums: &[Sum]) -> Option<Field> {
    let (entries, entry) = (&page.entries, &page.entries[id]);
    let label = entry.label.or(entry.caption);
    if role.is_none() && entry.tick().is_none() && !label.is_some_and(|label| is_labelled(page, id, label)) {
        return None;
    }
    let (printed, found) = (entries.printed(id), found(&entries.text, entry.words.clone())?);
    let is_a_code = role.map_or_else(
        || label.is_some_and(|label| names_codes(&entries[label].wording)),
        |role| role == Role::InvoiceNumber,
    );
    let doubt = entry.written().and_then(Written::doubt).filter(|_| !is_a_code);
    let is_kept_as_printed = is_a_code || matches!(doubt, Some(Doubt::Sign | Doubt::Size | Doubt::Calendar));
    let value: serde_json::Value = match entry.meanings().first().filter(|_| !is_kept_as_printed) {
        Some(Value::Amount(amount)) if !amount.is_percent() => number(amount.signed()).into(),
        Some(Value::Date(date)) if date.year.is_some() => date.to_string().into(),
        Some(Value::Tick(is_ticked)) => (*is_ticked).into(),
        _ => printed.clone().into(),
    };
    let unit = entry.amount().filter(|_| value.is_number()).and_then(|amount| {
        let (is_money, of_the_document) = (amount.has_cents() || role.is_some(), document.currency.as_ref());
        of_the_document
            .map(|own| own.unit)
            .filter(|&unit| is_money && amount.unit.is_none_or(|own| own.fits(unit)))
            .or(amount.unit)
    });
    Some(Field {
        label: label.map(|label| entries[label].text.clone()),
        value,
        printed,
        role,
        currency: unit.and_then(|unit| unit.currency()),
        page: found.page,
        r#box: found.r#box,
        ambiguous: doubt.is_some(),
        doubt,
        unsure: page.certainty(entry.all_words()) == Certainty::Doubtful,
        failed_sum: sums.iter().find(|sum| !sum.holds && sum.result == Some(id)).map(Sum::in_words),
    })
}
