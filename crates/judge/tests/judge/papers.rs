//! What kind of paper each document is, what it came to, and what its other witnesses say.

use std::sync::Arc;

use g6_judge::{Kind, Labels, Paper, Role, Verdict, papers};
use g6_page::{InvoiceData, QrCode, Rect};
use serde_json::{Value, json};

use crate::support::{judged, typed_pages, verdicts};

const HEAD: &str = "Example Joinery\n\nInvoice No: 4217\nDate: 14 March 2026\n\n";
const SUMS: &str = "Subtotal     240.00\nVAT 20%       48.00\nTotal        288.00";

fn value_of(paper: &Paper, role: Role) -> Value {
    paper.fields.iter().find(|field| field.role == Some(role)).map_or(Value::Null, |field| field.value.clone())
}

#[test]
fn each_paper_has_its_kind() {
    for (page, kind) in [
        (format!("{HEAD}{SUMS}"), Kind::Invoice),
        (format!("Credit note\n\n{SUMS}"), Kind::CreditNote),
        ("Gutschrift\n\nSumme    288,00".into(), Kind::CreditNote),
        (format!("{SUMS}\nCash         300.00\nChange        12.00"), Kind::Receipt),
        ("Opening balance    20.00\nClosing balance    35.00".into(), Kind::Statement),
        ("The harbour office is closed on Monday.".into(), Kind::Other),
    ] {
        assert_eq!(papers(&typed_pages(&page))[0].kind, kind, "{page}");
    }
}

#[test]
fn the_total_is_what_a_bill_came_to_and_else_is_left_open() {
    for (sums, total) in [
        ("Subtotal     240.00\nTax           48.00\nPaid         288.00\nTotal          0.00", json!(288)),
        ("Sum          240.00\nVAT           48.00\nTax           48.00\nTotal        288.00", json!(288)),
        ("Brutto              240.00\nMwSt                 48.00\nNetto inkl. MwSt    388.00", Value::Null),
    ] {
        assert_eq!(
            value_of(&papers(&typed_pages(&format!("{HEAD}{sums}")))[0], Role::Total).as_f64(),
            total.as_f64(),
            "{sums}"
        );
    }
}

#[test]
fn an_annex_is_no_second_bill_but_another_number_is() {
    let annex = "Deliveries\nDate: 2 February 2026\n\nOak     150.00\nAsh      50.00\nTotal   200.00";
    assert_eq!(papers(&typed_pages(&format!("{HEAD}{SUMS}\u{c}{annex}"))).len(), 1);
    let both = papers(&typed_pages(&format!("{HEAD}{SUMS}\u{c}{}{SUMS}", HEAD.replace("4217", "4218"))));
    assert_eq!(both.iter().map(|paper| paper.page).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn what_a_bill_implies_is_confirmed_only_where_it_bears_that_out() {
    let two_rates =
        |total: &str| format!("Subtotal    240.00\nVAT 20%      40.00\nVAT 5%        2.00\nTotal       {total}");
    let dollars = |address: &str| format!("Mill Road, Springfield, NC 27000\n{address}\n\nTotal    $240.00");
    for (page, claim, is_confirmed) in [
        (two_rates("282.00"), json!({"tax": 42}), true),
        (two_rates("292.00"), json!({"tax": 42}), false),
        (two_rates("282.00"), json!({"gst": 42}), false),
        (dollars(""), json!({"currency": "USD"}), true),
        (dollars("Toronto ON M5V 2T6"), json!({"currency": "USD"}), false),
        (dollars(""), json!({"currency": "CAD"}), false),
        ("VAT Registration No: GB 000 1111 22".into(), json!({"vat_number": "GB000111122"}), true),
    ] {
        let expected = if is_confirmed { Verdict::Confirmed } else { Verdict::Unconfirmed };
        assert_eq!(verdicts(judged(&typed_pages(&page), &claim, &Labels::default())), [expected], "{claim}\n{page}");
    }
}

#[test]
fn a_witness_that_differs_from_the_page_raises_a_doubt() {
    for (amount, differences) in [("288.00", 0), ("828.00", 1)] {
        let page = || Arc::unwrap_or_clone(typed_pages(&format!("{HEAD}{SUMS}")).remove(0));
        let (mut with_data, mut with_a_code) = (page(), page());
        with_data.invoice_data = Some(Box::new(InvoiceData { total: Some(amount.into()), ..InvoiceData::default() }));
        let text = format!("BCD\n002\n1\nSCT\n\nExample Joinery\nDE00123456780001234567\nEUR{amount}");
        with_a_code.codes.push(QrCode { text, place: Rect::new(0, 0, 9, 9) });
        for reading in [with_data, with_a_code] {
            let paper = papers(&[Arc::new(reading)]).remove(0);
            assert_eq!((paper.differences.len(), value_of(&paper, Role::Total).as_f64()), (differences, Some(288.0)));
        }
    }
}
