//! Each receipt, invoice or statement that the pages hold, as a spreadsheet's row wants it.

mod payment_codes;
mod witnesses;

use std::sync::Arc;

use g6_page::Reading;
use g6_page::entries::{EntryId, RowId};
use g6_page::value::Value;
use g6_page::wording::Term;

use crate::currency::Currency;
use crate::documents::Document;
use crate::fields::{self, Field};
use crate::kinds::{Kind, has_a_title};
use crate::ledger::{Ledger, ledgers, with_those_of};
use crate::page::Page;
use crate::roles::Role;
use crate::sums::Sum;

pub struct Paper {
    pub kind: Kind,
    /// The first that it is on.
    pub page: u32,
    /// Those that have a role, its vendor among them.
    pub fields: Vec<Field>,
    /// Its first time of day, in seconds, by which two copies of a receipt are known.
    pub time: Option<u32>,
    pub failed_sums: Vec<Sum>,
    /// Where an e-invoice's own data or a payment code differ from the page.
    pub differences: Vec<String>,
}

pub fn papers(readings: &[Arc<Reading>]) -> Vec<Paper> {
    let page = Page::of(readings);
    let (entries, ledgers) = (&page.entries, ledgers(&page));
    let sums = with_those_of(page.own_sums(), &ledgers);
    let paper = |(number, document): (usize, &Document)| {
        let holds = |entry: EntryId| document.words.contains(&entries[entry].words.start);
        let pages = [document.words.start, document.words.end - 1].map(|word| entries.text.words[word].reading.page);
        let kind = kind_of(&page, document, &ledgers);
        let mut fields = fields::with_roles(&page, document, &sums);
        // A statement's total is that of a column, and adds nothing to what was spent.
        let is_of_a_bill =
            |role: Role| role.is_an_amount() && !matches!(role, Role::OpeningBalance | Role::ClosingBalance);
        fields.retain(|field| kind != Kind::Statement || !field.role.is_some_and(is_of_a_bill));
        if let Some(Currency { unit, local: Some(local), .. }) = document.currency {
            fields
                .iter_mut()
                .filter(|field| field.currency == unit.currency())
                .for_each(|field| field.currency = local.currency());
        }
        let is_its_own = |sum: &&Sum| sum.result.map_or(number == 0, holds);
        let time = entries.figures_in(&document.words).find_map(|figure| match entries[figure].meanings() {
            [Value::Time(seconds), ..] => Some(*seconds),
            _ => None,
        });
        let failed_sums = sums.iter().filter(|sum| !sum.holds).filter(is_its_own).cloned().collect();
        let mut paper = Paper { kind, page: pages[0], fields, time, failed_sums, differences: Vec::new() };
        let own = readings.iter().filter(|reading| (pages[0]..=pages[1]).contains(&reading.page));
        witnesses::hear(&mut paper, &page, document, own.map(|reading| &**reading));
        paper
    };
    page.documents.0.iter().enumerate().map(paper).collect()
}

fn kind_of(page: &Page, document: &Document, ledgers: &[Ledger]) -> Kind {
    let (entries, roles) = (&page.entries, &document.roles);
    let has_money =
        |row: &RowId| entries[*row].figures.iter().any(|&own| entries[own].amount().is_some_and(|own| own.has_cents()));
    let is_titled =
        |kind: Kind| has_a_title(entries, entries.rows_of(&document.words).take_while(|row| !has_money(row)), kind);
    let has = |role: Role| roles.get(role).is_some();
    let has_a_ledger =
        entries.rows_of(&document.words).any(|row| ledgers.iter().any(|ledger| ledger.tables.contains(&row)));
    let is_negative = roles
        .sure(Role::Total)
        .and_then(|total| entries[total].amount())
        .is_some_and(|total| total.signed().is_sign_negative());
    let is_paid_in_cash =
        roles.labelled(Role::Paid).any(|paid| entries.label(paid).is_some_and(|label| label.has(Term::Cash)));
    match () {
        () if has_a_ledger || (has(Role::OpeningBalance) && has(Role::ClosingBalance) && !has(Role::InvoiceNumber)) => {
            Kind::Statement
        }
        () if is_titled(Kind::CreditNote) || is_negative => Kind::CreditNote,
        () if has(Role::Change) || is_paid_in_cash || (is_titled(Kind::Receipt) && !is_titled(Kind::Invoice)) => {
            Kind::Receipt
        }
        () if is_titled(Kind::Invoice) || has(Role::InvoiceNumber) || has(Role::DueDate) => Kind::Invoice,
        () if roles.is_a_bill() => Kind::Receipt,
        () => Kind::Other,
    }
}
