//! Signs, separators and dates as each document means them, and the type of a column.

use g6_judge::Labels;
use g6_judge::Verdict::{Confirmed as Yes, Contradicted as No, Unconfirmed as Open};
use serde_json::json;

use crate::support::{judged, saved_column, shown, typed_pages, verdicts};

/// Each cell's value, or its text in quotes, with a "?" if it is marked.
fn saved(above: &str, heading: &str, cells: &str) -> String {
    let entries = saved_column(above, heading, &cells.split(" | ").collect::<Vec<_>>());
    let show = |entry: &g6_judge::Entry| {
        let value = entry.value.as_ref().map_or_else(|| format!("'{}'", entry.printed), shown);
        value + if entry.doubt.is_some() { "?" } else { "" }
    };
    entries.iter().map(show).collect::<Vec<_>>().join(" ")
}

fn assert_saved(cases: &[[&str; 4]]) {
    let is_wrong = |[above, heading, cells, expected]: &&[&str; 4]| saved(above, heading, cells) != *expected;
    let wrong: Vec<_> =
        cases.iter().filter(is_wrong).map(|case| format!("{case:?}: {}", saved(case[0], case[1], case[2]))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_sign_counts_wherever_it_stands() {
    assert_saved(&[
        ["", "Amount", "- $45.10 | + $12.00 | $ - 7.25", "-45.10 12.00 -7.25"],
        ["", "Amount", "-€ 45,10 | € 12,00- | 7,25 € -", "-45.10 -12.00 -7.25"],
        ["", "Amount", "45,10 - | 1.200,00 + | 7,25- EUR", "-45.10 1200.00 -7.25"],
        ["", "Amount", "(45) | 1,200 | ($ 7) | (1,250)", "-45 1200 -7 -1250"],
        ["", "Amount", "CHF 45.- | CHF-12.50 | CHF 1'200.00", "45 -12.50 1200.00"],
        ["", "Amount", "△525 | 1,200 | △ 30", "-525 1200 -30"],
        ["単位は円です", "Amount", "▲525 | 1,200 | 30", "-525 1200 30"],
        ["", "Change", "▲2.5% | ▼1.5% | 3.0%", "2.5 '▼1.5%'? 3.0"],
        ["", "Amount", "45.10 DR | 12.00 CR | 7.25Dr | DR 3.00", "-45.10 12.00 -7.25 -3.00"],
        ["Payment due", "Amount", "45.10 | 12.00 CR | 7.25", "45.10 -12.00 7.25"],
        ["", "Balance", "45.10 CR | 12.00 CR | 7.25 CR", "45.10 12.00 7.25"],
        ["Kontostand", "Betrag", "45,10 S | 12,00 H | 7,25S", "-45.10 12.00 -7.25"],
        ["Saldo", "Valor", "45,10 D | 12,00 C | 7,25 D", "-45.10 12.00 -7.25"],
        ["Kassenbon", "Betrag", "45,10 S | 12,00 | 7,25", "'45,10 S'? 12.00 7.25"],
        ["", "Outlay", "₹45.10 Cr | ₹12.00 Cr | ₹7.25 Cr", "'₹45.10 Cr' '₹12.00 Cr' '₹7.25 Cr'"],
    ]);
}

#[test]
fn a_document_settles_its_decimal_mark() {
    assert_saved(&[
        ["Visitors of the year", "Count", "18,870 | 2,400 | 950", "18870 2400 950"],
        ["Weights of the parts", "Grams", "1.250 | 2.400 | 0.950", "1.250 2.400 0.950"],
        ["Besucher für das Jahr", "Zahl", "18.870 | 2.400 | 950", "18870 2400 950"],
        ["Prices of the day", "Price", "Rp 44.000 | Rp 8.500 | Rp 125.000", "44000 8500 125000"],
        ["Prices of the day", "Price", "$3.459 | $3.299 | $4.099", "3.459 3.299 4.099"],
        ["Prices of the day", "Price", "KWD 12.500 | KWD 3.250 | KWD 8.125", "12.500 3.250 8.125"],
        ["Ziffer 3.1 der Rechnung", "Betrag", "1.190 € | 190 € | 2.500 €", "1190 190 2500"],
        ["", "Amount", "91.331 | 451.697 | 16", "'91.331'? '451.697'? 16"],
        ["", "Määrä", "950 | 8.400 | 9.350", "950 8400 9350"],
        ["", "Määrä", "950 | 8.400 | 7.350", "950 '8.400'? '7.350'?"],
    ]);
}

#[test]
fn a_document_settles_its_dates() {
    let (march, april) = ("2026-03-04 2026-05-06 2026-07-08", "2026-04-03 2026-06-05 2026-08-07");
    let (dates, open) = ("04/03/2026 | 06/05/2026 | 08/07/2026", "'04/03/2026'? '06/05/2026'? '08/07/2026'?");
    assert_saved(&[
        ["", "Date", dates, open],
        ["Amounts from $5", "Date", dates, open],
        ["Amounts from £5", "Date", dates, march],
        ["Leeds LS1 4AP", "Date", dates, march],
        ["Relevé de votre compte", "Date", dates, march],
        ["Springfield, NC 27000", "Date", dates, april],
        ["Springfield, NC 27000, from £5", "Date", dates, open],
        ["Dates are MM/DD/YYYY", "Date", dates, april],
        ["Printed 12/25/2026", "Date", dates, april],
        ["Auszug vom 31.03.2026", "Tag", "14.03. | 15.03. | 02.03.", "2026-03-14 2026-03-15 2026-03-02"],
        ["Relevé du 31/03/2026", "Date", "14.03 | 15.03 | 02.03", "2026-03-14 2026-03-15 2026-03-02"],
        ["", "Date", "28/02/2026 | 31/02/2026 | 14/03/2026", "2026-02-28 '31/02/2026'? 2026-03-14"],
        ["", "Ends", "25/03/58 | 30/01/85 | 17/11/27", "'25/03/58'? 1985-01-30 2027-11-17"],
        ["", "Born", "25/03/58 | 30/01/05 | 17/11/27", "1958-03-25 2005-01-30 '17/11/27'?"],
        ["", "Date", "25/03/2569 | 26/03/2569 | 27/03/2569", "'25/03/2569'? '26/03/2569'? '27/03/2569'?"],
    ]);
}

#[test]
fn what_is_no_quantity_stays_as_printed() {
    assert_saved(&[
        ["", "Bank", "20-12-31 | 30-09-14 | 40-47-84", "'20-12-31' '30-09-14' '40-47-84'"],
        ["", "Sort code", "20-12-31 | 30-09-14 | 20-11-12", "'20-12-31' '30-09-14' '20-11-12'"],
        ["", "See", "3.8 | 3.9 | 3.10", "'3.8' '3.9' '3.10'"],
        ["", "Clause", "3.10 | 4.20 | 5.11", "'3.10' '4.20' '5.11'"],
        ["", "Needs", "1.2.10 | 2.4.11 | 3.1.12", "'1.2.10' '2.4.11' '3.1.12'"],
        ["", "Phone", "555 123 456 | 555 987 654 | 555 222 333", "'555 123 456' '555 987 654' '555 222 333'"],
        ["", "Call", "+4420794609 | +15550100 | +4930901820", "'+4420794609' '+15550100' '+4930901820'"],
        ["", "Note", "Paid late | 2026 | See file | Open", "'Paid late' '2026' 'See file' 'Open'"],
        ["", "Number of shares", "1,200 | 300 | 45", "1200 300 45"],
        ["", "Level", "< 0.5 | 1.5 | 2.5 | n/a", "'< 0.5' 1.5 2.5 'n/a'"],
        ["", "Level", "4.2E-03 | 1.5e+3 | 0.000000000045 | 4.2 × 10⁻³", "0.0042 1500 0.000000000045 0.0042"],
        ["", "Sales", "1,234¹ | 950* | 2,400", "1234 950 2400"],
    ]);
}

#[test]
fn a_sign_or_a_separator_that_stays_open_confirms_nothing() {
    for (page, key, value, expected) in [
        ("Balance: - $45.10", "balance", json!(-45.1), Yes),
        ("Balance: - $45.10", "balance", json!(45.1), No),
        ("Balance - $45.10", "balance", json!(45.1), Open),
        ("Balance - $45.10", "balance", json!(-45.1), Open),
        ("Subtotal - $40.00\nTax - $5.10\nTotal - $45.10", "total", json!(45.1), Yes),
        ("Balance     45.10 DR", "balance", json!(-45.1), Yes),
        ("Balance     45.10 DR", "balance", json!(45.1), Open),
        ("Määrä     8.412", "määrä", json!(8412), Open),
        ("Määrä     8.412", "määrä", json!(8.412), Open),
        ("Määrä     8.412", "määrä", json!("8.412"), Yes),
        ("Lead     4.2E-03", "lead", json!(0.0042), Yes),
        ("Lead     4.2E-03", "lead", json!(4.2), No),
        ("Lead     4.2 x 10^-3", "lead", json!(4.2), No),
        ("Share     0.30", "share", json!(0.1 + 0.2), Yes),
        ("Total     R$ 45,10", "total", json!("BRL 45.10"), Yes),
        ("Rent     R$ 45,10", "rent", json!("USD 45.10"), No),
        ("Date     25/03/2569", "date", json!("2026-03-25"), Open),
    ] {
        let found = verdicts(judged(&typed_pages(page), &json!({key: value}), &Labels::default()));
        assert_eq!(found, [expected], "{value} on {page:?}");
    }
}

#[test]
fn each_bill_of_a_stack_has_its_own_notation() {
    let british = |number: u32| {
        format!("Invoice no. {number}\nDate  2{number}/03/2026\nSubtotal  £100.00\nVAT  £20.00\nTotal  £120.00\u{c}")
    };
    let others = "Rechnung Nr. 7\nNetto  1.000 €\nMwSt  190 €\nGesamtbetrag  1.190 €\u{c}Invoice no. 8\nDate  04/03/2026\nTotal  $216.00";
    let pages = typed_pages(&(british(1) + &british(2) + others));
    for (values, expected) in [
        (json!({"invoice_number": "7", "total": 1190}), Yes),
        (json!({"invoice_number": "7", "total": 1.19}), No),
        (json!({"invoice_number": "8", "date": "2026-03-04"}), Open),
    ] {
        assert_eq!(verdicts(judged(&pages, &values, &Labels::default()))[1], expected, "{values}");
    }
}
