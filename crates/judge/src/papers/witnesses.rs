//! What a bill says of itself beside its page: an e-invoice's own data, and a payment code.
//!
//! A witness that differs from the page raises a doubt. It fills in only what was not found there.

use g6_page::value::Unit;
use g6_page::{InvoiceData, Reading, Rect, words};
use rust_decimal::Decimal;
use serde_json::Value;

use super::Paper;
use super::payment_codes::payment_in;
use crate::check::number;
use crate::documents::Document;
use crate::fields::Field;
use crate::kinds::Kind;
use crate::page::Page;
use crate::roles::Role;

pub fn hear<'a>(paper: &mut Paper, page: &Page, document: &Document, readings: impl Iterator<Item = &'a Reading>) {
    let amounts_of =
        |role: Role| document.roles.labelled(role).filter_map(|own| Some(page.entries[own].amount()?.size));
    // Of several bills in a file or on a page, it is not known whose a witness is.
    let is_alone = page.documents.0.len() == 1;
    for reading in readings {
        if let Some(data) = reading.invoice_data.as_ref().filter(|_| is_alone) {
            paper.hear_data(data);
        }
        let has_the_page_to_itself = is_alone || !reading.blocks.iter().any(|block| block.begins_a_paper);
        for payment in reading.codes.iter().filter(|_| has_the_page_to_itself).filter_map(|code| payment_in(&code.text))
        {
            let mut payable = amounts_of(Role::Total).chain(amounts_of(Role::AmountDue)).peekable();
            if let Some(&printed) = payable.peek().filter(|_| paper.field(Role::Total).is_some())
                && payable.all(|own| own != payment.amount)
            {
                paper
                    .differences
                    .push(format!("its payment code asks for {}, and its page says {printed}", payment.amount));
            }
            paper.fill_in(Role::Total, number(payment.amount).into(), Some(payment.currency));
            paper.fill_in(Role::Vendor, payment.creditor.into(), None);
            if paper.kind == Kind::Other {
                paper.kind = Kind::Invoice;
            }
        }
    }
}

impl Paper {
    fn field(&self, role: Role) -> Option<&Field> {
        self.fields.iter().find(|field| field.role == Some(role))
    }

    fn hear_data(&mut self, data: &InvoiceData) {
        let currency = data.currency.as_ref().and_then(|code| Unit::of_word(&code.to_lowercase())?.currency());
        let amount = |text: &Option<String>| Some(Value::from(number(text.as_ref()?.parse::<Decimal>().ok()?)));
        let text = |text: &Option<String>| text.clone().map(Value::from);
        let said = [
            (Role::InvoiceNumber, text(&data.number)),
            (Role::Date, text(&data.date)),
            (Role::Tax, amount(&data.tax)),
            (Role::Total, amount(&data.total)),
        ];
        for (role, value) in said.into_iter().filter_map(|(role, value)| Some((role, value?))) {
            if let Some(printed) =
                self.field(role).filter(|printed| !printed.ambiguous && !are_alike(&printed.value, &value))
            {
                let (name, said) = (role.name(), value.as_str().map_or_else(|| value.to_string(), Into::into));
                self.differences
                    .push(format!("its e-invoice data give the {name} as {said}, and its page as {}", printed.printed));
            }
            self.fill_in(role, value, currency.filter(|_| role.is_an_amount()));
        }
        // The data have the firm's whole name, where a letterhead may have a brand.
        if let Some(seller) = text(&data.seller) {
            self.fields.retain(|field| field.role != Some(Role::Vendor));
            self.fill_in(Role::Vendor, seller, None);
        }
        self.kind =
            if data.is_a_credit_note || self.kind == Kind::CreditNote { Kind::CreditNote } else { Kind::Invoice };
    }

    fn fill_in(&mut self, role: Role, value: Value, currency: Option<&'static str>) {
        if let Some(field) = self.fields.iter_mut().find(|field| field.role == Some(role)) {
            field.currency = field.currency.or(currency);
            return;
        }
        let printed = value.as_str().map_or_else(|| value.to_string(), Into::into);
        let (page, r#box) = (self.page, Rect::new(0, 0, 0, 0));
        self.fields.push(Field {
            label: None,
            value,
            printed,
            role: Some(role),
            currency,
            page,
            r#box,
            ambiguous: false,
            doubt: None,
            unsure: false,
            failed_sum: None,
        });
    }
}

/// A credit note's amounts may have a minus in one place and none in the other.
fn are_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::String(one), Value::String(other)) => {
            words::letters(&words::fold(one)) == words::letters(&words::fold(other))
        }
        _ => one.as_f64().map(f64::abs) == other.as_f64().map(f64::abs),
    }
}
