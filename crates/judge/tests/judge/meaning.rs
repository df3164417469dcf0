//! Verdicts by role, row and column, and the arithmetic, on typed pages.

use std::sync::Arc;

use g6_judge::Verdict::{self, Confirmed as Yes, Contradicted as No, Unconfirmed as Open};
use g6_judge::{Case, Fault, Judgement, Labels, Role, Rule};
use g6_page::{Certainty, typed};
use serde_json::{Value, json};

use crate::support::{self, typed_pages, verdicts};

const BILL: &str = "\
Invoice number: 4471
Invoice date: 14 March 2026
Due date: 13 April 2026

Item             Quantity     Price     Amount
Oak shelf        2            48.50     97.00
Brass hinge      12           3.25      39.00

Subtotal                                136.00
VAT 20%                                 27.20
Total                                   163.20
Cash                                    170.00
Change                                  6.80";

const REPORT: &str = "\
In millions

                   2025        2024
Revenue            46,912      41,338
Cost of sales      30,118      27,904
Net income         6,935       5,120
Per share          4.62        3.41";

fn judged(page: &str, values: &Value) -> Judgement {
    support::judged(&typed_pages(page), values, &Labels::default())
}

fn claims_about_the_bill() -> Vec<(Value, Vec<Verdict>)> {
    vec![
        (json!({"grand_total": 163.2, "subTotal": 136, "VAT": 27.2}), vec![Yes; 3]),
        (json!({"total": 136}), vec![No]),
        (json!({"total": 170}), vec![No]),
        (json!({"tax": 6.8}), vec![No]),
        (json!({"tip": 6.8}), vec![Open]),
        (json!({"date": "2026-03-14", "dueDate": "2026-04-13"}), vec![Yes; 2]),
        (json!({"date": "2026-04-13"}), vec![No]),
        (json!([{"name": "Oak shelf", "amount": 97}]), vec![Yes; 2]),
        // Either the name or the amount is from another row.
        (json!([{"name": "Oak shelf", "amount": 39}]), vec![Open, No]),
        (json!([{"name": "Oak shelf", "amount": 48.5}]), vec![Yes, No]),
    ]
}

#[test]
fn a_value_is_judged_by_what_its_key_means_however_the_page_is_written() {
    let shifted = BILL.lines().map(|line| format!("     {line}\n")).collect::<String>();
    for page in [BILL.into(), BILL.to_uppercase(), BILL.to_lowercase(), BILL.replace('.', ","), shifted] {
        for (values, expected) in claims_about_the_bill() {
            assert_eq!(verdicts(judged(&page, &values)), expected, "{values} on\n{page}");
        }
    }
}

#[test]
fn any_other_amount_on_a_bill_is_no_total() {
    let mut chance = fastrand::Rng::with_seed(7);
    for _ in 0..40 {
        let (net, tax, change) = (chance.u32(1000..900_000), chance.u32(10..900), chance.u32(901..999));
        let amounts = [net, tax, net + tax, net + tax + change, change].map(|cents| f64::from(cents) / 100.0);
        let lines = ["Subtotal", "Tax", "Total", "Cash", "Change"].into_iter().zip(amounts);
        let page: String = lines.map(|(label, amount)| format!("{label:12}{amount:10.2}\n")).collect();
        let found = amounts.map(|amount| verdicts(judged(&page, &json!({"total": amount})))[0]);
        assert_eq!(found, [No, No, Yes, No, No], "{page}");
    }
}

#[test]
fn a_year_and_a_scale_are_part_of_a_value() {
    for (values, expected) in [
        (json!({"revenue_2025": 46912}), Yes),
        (json!({"revenue_2025": 46_912_000_000_u64}), Yes),
        (json!({"revenue_2025": "46.9 billion"}), Yes),
        (json!({"revenue_2025": 41338}), No),
        (json!({"revenue_2025": "46,912 billion"}), No),
    ] {
        assert_eq!(verdicts(judged(REPORT, &values)), [expected], "{values}");
    }
}

#[test]
fn a_box_is_judged_by_its_tick() {
    let values = json!({"gift_wrap": true, "newsletter": true, "express": false});
    assert_eq!(verdicts(judged("[x] Gift wrap\n[ ] Newsletter\n[ ] Express", &values)), [Yes, No, Yes]);
}

#[test]
fn a_sum_that_fails_says_whose_fault_it_is() {
    let faults = |page: &str, total: f64| -> Vec<Option<Fault>> {
        let sums = judged(page, &json!({"subtotal": 136, "tax": 27.2, "total": total})).sums;
        sums.iter().filter(|sum| sum.rule == Rule::Total).map(|sum| sum.fault).collect()
    };
    assert_eq!(faults(BILL, 163.2), [None]);
    assert_eq!(faults(BILL, 168.2), [Some(Fault::Reading)]);
    assert_eq!(faults(&BILL.replace("163.20", "168.20"), 168.2), [Some(Fault::Page)]);
}

#[test]
fn the_total_is_known_in_seven_languages() {
    for [net, tax, total] in [
        ["Subtotal", "Tax", "Total"],
        ["Zwischensumme", "MwSt", "Gesamtbetrag"],
        ["Total HT", "TVA", "Total TTC"],
        ["Base imponible", "IVA", "Total"],
        ["Imponibile", "IVA", "Totale"],
        ["Subtotal", "IVA", "Total a pagar"],
        ["Subtotaal", "BTW", "Totaal"],
    ] {
        let page = format!("{net:20}100,00\n{tax:20} 19,00\n{total:20}119,00");
        let fields = g6_judge::fields(&typed_pages(&page));
        let roles: Vec<Option<Role>> = fields.iter().map(|field| field.role).collect();
        assert_eq!(roles, [Role::Subtotal, Role::Tax, Role::Total].map(Some), "{page}");
    }
}

#[test]
fn a_word_in_doubt_or_struck_out_confirms_nothing() {
    let changes: [fn(&mut g6_page::Word); 2] =
        [|word| word.certainty = Certainty::Doubtful, |word| word.style.struck = true];
    for change in changes {
        let mut words = typed("Total 48.50");
        change(&mut words[1]);
        let readings = [Arc::new(g6_layout::arrange(words.into()))];
        for total in [48.5, 43.5] {
            assert_eq!(
                verdicts(g6_judge::values::judge(&json!({"total": total}), &Labels::default(), &Case::of(&readings))),
                [Open]
            );
        }
    }
}

#[test]
fn bills_that_are_out_of_the_ordinary_keep_their_roles() {
    let credit_note = "Original invoice: 0988\n\nNet total     -120.00\nVAT            -24.00\nTotal         -144.00";
    let terms = "Netto      100,00\nMwSt        19,00\nSumme      119,00\n\nWir gewähren 2 % Skonto 2,38";
    let two_nights = "Room     90.00\nTax       9.00\nRoom     90.00\nTax       9.00\nTotal   198.00";
    let french = "Date d’émission : 21/05/2026\nDate d’échéance : 20/06/2026\nTotal TTC   12,00";
    let order = "Item(s) Subtotal:   52.48\nPromotion applied:  -5.00\nGrand Total:        47.48";
    let breakdown = "Umsatzsteuer 7%   3,50\n\nNettobetrag      50,00\nSteuerbetrag      3,50\nBruttosumme      53,50";
    let footer = "Facture n° 2026001234\nTotal TTC   12,00\n\nFacture n° 2026001234 - Page 1/1";
    for (page, values, expected) in [
        (breakdown, json!({"tax": 3.5}), vec![Yes]),
        (footer, json!({"invoice_number": "2026001234"}), vec![Yes]),
        (credit_note, json!({"subtotal": -120, "total": -144, "invoice_number": "0988"}), vec![Yes, Yes, Open]),
        (credit_note, json!({"total": -120}), vec![No]),
        (terms, json!({"total": 119, "discount": 2.38}), vec![Yes, Open]),
        (two_nights, json!({"tax": 9}), vec![Open]),
        (french, json!({"date": "2026-05-21", "due_date": "2026-06-20"}), vec![Yes; 2]),
        (order, json!({"subtotal": 52.48, "discount": 5}), vec![Yes; 2]),
    ] {
        let judgement = judged(page, &values);
        assert!(judgement.sums.iter().all(|sum| sum.holds || expected.contains(&No)), "{values} on\n{page}");
        assert_eq!(verdicts(judgement), expected, "{values} on\n{page}");
    }
}

#[test]
fn a_fixed_width_space_parts_thousands_before_a_decimal_comma() {
    for (page, right, wrong) in [("Total TTC      1 120,00 €", 1120, 120), ("Total TTC  2 120 450,00", 2_120_450, 450)]
    {
        assert_eq!(verdicts(judged(page, &json!({"total": right}))), [Yes], "{page}");
        assert_eq!(verdicts(judged(page, &json!({"total": wrong}))), [No], "{page}");
    }
}

#[test]
fn a_value_under_the_name_of_a_row_is_confirmed_only_in_that_row() {
    let page = "\
Region        Shop          Post          Web
North         120           17            45
West          205           23
South         310           38            82
Central       154           29            61";
    for (region, expected) in [("North", Yes), ("South", No), ("West", Open), ("East", Open)] {
        assert_eq!(verdicts(judged(page, &json!({region: {"Web": 45}}))), [expected], "{region}");
    }
}
