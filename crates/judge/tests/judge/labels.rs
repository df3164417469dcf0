//! Cited labels, and the reasons for an unconfirmed claim.

use g6_judge::Verdict::{Confirmed as Yes, Contradicted as No, Unconfirmed as Open};
use g6_judge::{Case, Labels, Reason};
use serde_json::{Value, json};

use crate::support::{judged, typed_pages, verdicts};

const ACCOUNTS: &str = "\
Tilinpäätös

                   2025        2024
Liikevaihto        46,912      41,338
Palkat             30,118      27,904
Tulos              6,935       5,120

Subtotal:  100.00
Tax:       20.00
Total:     120.00";

fn labels(labels: Value) -> Labels {
    serde_json::from_value(labels).unwrap()
}

#[test]
fn a_label_proves_no_more_than_the_page_does() {
    for (key, value, cited, expected) in [
        ("sales", 46912, json!(["Liikevaihto", "2025"]), Yes),
        ("sales", 46912, json!(["2025", "Liikevaihto"]), Yes),
        ("sales", 41338, json!(["Liikevaihto", "2025"]), No),
        ("sales", 46912, json!("Liikevaihto"), Open),
        ("sales", 46912, json!(["Liikevaihto", "2023"]), Open),
        ("sales", 46912, json!(["Myynti", "2025"]), Open),
        ("sales", 46912, json!([]), Open),
        ("total", 100, json!("Subtotal"), No),
        ("tip", 20, json!("Tax"), Open),
    ] {
        let cited = labels(json!({format!("/{key}"): cited}));
        assert_eq!(
            verdicts(judged(&typed_pages(ACCOUNTS), &json!({key: value}), &cited)),
            [expected],
            "{key} {cited:?}"
        );
    }
}

#[test]
fn a_star_stands_for_every_index_and_yields_to_a_number() {
    let values = json!({"rows": [{"what": "Palkat", "sum": 30118}, {"what": "Tulos", "sum": 5120}]});
    let cited = labels(json!({"/rows/*/sum": "2025", "rows/1/sum": "2024", "/rows/*/summa": "2025"}));
    let judgement = judged(&typed_pages(ACCOUNTS), &values, &cited);
    assert_eq!(judgement.unused_labels, ["/rows/*/summa"]);
    assert_eq!(verdicts(judgement), [Open, Yes, Open, Yes]);
}

#[test]
fn each_unconfirmed_claim_has_its_reason() {
    let page = typed_pages(ACCOUNTS);
    for (values, expected) in [
        (json!({"x": 1}), Reason::NotFound),
        (json!({"settled": true}), Reason::NotFound),
        (json!({"x": 6935}), Reason::OnlyPrinted),
        (json!({"Tulos": 6935}), Reason::Ambiguous),
        (json!({"Tulos": 30118}), Reason::OtherMeaning),
    ] {
        assert_eq!(judged(&page, &values, &Labels::default()).checks[0].reason, Some(expected), "{values}");
    }
    let case = Case { has_unread_pages: true, ..Case::of(&page) };
    assert_eq!(
        g6_judge::values::judge(&json!({"total": 7}), &Labels::default(), &case).checks[0].reason,
        Some(Reason::PageNotRead)
    );
}

#[test]
fn a_row_that_the_values_lack_is_omitted() {
    let values = json!([{"name": "Liikevaihto", "2025": 46912}, {"name": "Tulos", "2025": 6935}]);
    let omitted = judged(&typed_pages(ACCOUNTS), &values, &Labels::default()).omitted;
    assert_eq!(omitted.iter().map(|row| row.text.as_str()).collect::<Vec<_>>(), ["Palkat 30,118 27,904"]);
}
