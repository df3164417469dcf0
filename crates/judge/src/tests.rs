use std::sync::Arc;

use serde_json::json;

use super::Verdict::{Confirmed as Yes, Contradicted as No, Unconfirmed as Open};
use super::*;
use g6_layout as layout;
use g6_page::typed;
use g6_page::{Certainty, Reading};

const RECEIPT: &str =
    "Corner Bakery\nRye loaf 4.20\nDiscount -0.50\nTotal 1,041.20\nCash 1,050.00\nGoods are not returnable";

fn read(page: &str, certainty: Certainty) -> [Arc<Reading>; 1] {
    let mut words = typed(page);
    words.iter_mut().for_each(|word| word.certainty = certainty);
    [Arc::new(layout::arrange(words.into()))]
}

fn verdicts(judgement: Judgement) -> Vec<Verdict> {
    judgement.checks.iter().map(|check| check.verdict).collect()
}

#[test]
fn each_claim_of_a_text_gets_its_verdict() {
    let ledger = "Bakery -4.80 995.20\nSalary 2100.00 3095.20";
    let rows = "Bakery   -4.80     995.20\nSalary   2100.00   3095.20";
    for (page, text, expected) in [
        (RECEIPT, "Total 1,041.20", vec![Yes]),
        (RECEIPT, "**Total:** 1041.20", vec![Yes]),
        (RECEIPT, "<tr><td>Cash</td><td>1,050.00</td></tr><tr><td>Rye loaf</td><td>4.20</td></tr>", vec![Yes, Yes]),
        (RECEIPT, "<head><meta charset=utf-8></head><dl><dt>Total 1,041.20</dl>", vec![Yes]),
        (RECEIPT, "Total 1,047.20", vec![No]),
        (RECEIPT, "Total 1,050.00", vec![No]),
        (RECEIPT, "Discount 0.50", vec![No]),
        (RECEIPT, "Goods are not returnable", vec![Yes]),
        (RECEIPT, "Goods are returnable", vec![No]),
        (RECEIPT, "Parking 77.00", vec![Open]),
        (ledger, "Salary 3095.20 2100.00", vec![No, No]),
        (
            &format!("Name     Sum       Left\n{rows}"),
            "Name,Sum,Left\rBakery,-4.80,995.20\r \r,,\rSalary,2100.00,3095.20",
            vec![Yes; 4],
        ),
        ("Issued 4 March 2026", "Issued 4 Mar 2026", vec![Yes, Yes]),
        ("Total 420", "Total 4.20", vec![Open]),
        ("Tea\nUSD1.50 1 USD1.50", "Tea\nUSD1.00", vec![Open]),
        ("Tea 1 $1.50", "Tea 1.00 $1.50", vec![Yes, Yes]),
        ("Total tax 0 24", "Total tax 0.24", vec![Open]),
        ("Order 0ble8c5", "Order 0b1e8c5", vec![Open]),
        ("In millions\nCost 141 138", "In millions 141 138\nCost 141 138", vec![Open, Open, Yes, Yes]),
    ] {
        assert_eq!(verdicts(text::judge(text, &Case::of(&read(page, Certainty::Sure))).judgement), expected, "{text}");
    }
}

#[test]
fn cells_after_a_spanning_one_are_checked_in_their_own_columns() {
    let page = "\
Region     At        Mo       Tu       We       Th       In
North      Quay      11       12       13       14       50
           Mill      21       22       23       24       90
Total                                                    140";
    let html = |north: &str, total: &str| {
        format!(
            "<table><tr><th>Region<th>At<th>Mo<th>Tu<th>We<th>Th<th>In\
             <tr><td {north}>North<td>Quay<td>11<td>12<td>13<td>14<td>50\
             <tr><td>Mill<td>21<td>22<td>23<td>24<td>90<tr><td {total}>Total<td>140</table>"
        )
    };
    let judged = |text: String| verdicts(text::judge(&text, &Case::of(&read(page, Certainty::Sure))).judgement);
    assert_eq!(judged(html("rowspan=2", "colspan=6")), [Yes; 11]);
    assert_eq!(judged(html("rowspan=2", "colspan=5"))[10], No);
}

#[test]
fn a_verdict_is_no_firmer_than_the_reading() {
    for (certainty, expected) in
        [(Certainty::Exact, [Yes, No]), (Certainty::Likely, [Yes, Open]), (Certainty::Doubtful, [Open, Open])]
    {
        let judged = text::judge("Rye loaf 4.20\nTotal 1,047.20", &Case::of(&read(RECEIPT, certainty)));
        assert_eq!(verdicts(judged.judgement), expected);
    }
}

#[test]
fn an_amount_is_disputed_if_the_looks_differ_only_beside_its_digits() {
    for (rival, disputes) in [("1.26", 1), ("V1.28", 0)] {
        let mut words = typed("Sales tax V1.26");
        (words[2].certainty, words[2].rivals) = (Certainty::Doubtful, vec![rival.into()]);
        let judged = text::judge("Sales tax 1.46", &Case::of(&[Arc::new(layout::arrange(words.into()))]));
        assert_eq!(judged.disputes.iter().filter(|dispute| dispute.is_misreading).count(), disputes, "{rival}");
    }
}

#[test]
fn a_value_is_found_in_any_spelling_but_only_whole() {
    for (page, value, expected) in [
        ("Summe 1.234,50 EUR", json!(1234.5), Yes),
        ("Loss (850.00)", json!(-850), Yes),
        ("Refund 12.00-", json!(-12), Yes),
        ("Sum 141.20", json!(41.2), Open),
        ("Sum -41.20", json!(41.2), Open),
        ("am 4. März 2026", json!("2026-03-04"), Yes),
        ("on 4 March 2026", json!("4 Mar 2026"), Yes),
        ("le 4 mars 2026", json!("March 4, 2026"), Yes),
        ("Date 25/12/2018", json!("2018-12-25"), Yes),
        ("Date 25/12/2018", json!("2018-12-26"), Open),
        ("Time 7:49 PM", json!("19:49"), Yes),
        ("Total 47.20", json!({"total": 41.2}), No),
        ("Total 47.20", json!({"totalt": 47.2}), Open),
        ("Date 04/03/2026", json!({"date": "2026-03-04"}), Open),
    ] {
        let values = json!([value]);
        assert_eq!(
            verdicts(values::judge(&values, &Labels::default(), &Case::of(&read(page, Certainty::Sure)))),
            [expected],
            "{page}"
        );
    }
}
