//! Wrong claims, made from every right one of every paper. None of them may be confirmed.

use std::collections::BTreeMap;

use g6_judge::{Labels, Role, Verdict};
use serde_json::{Map, Value, json};

use crate::support::{Bill, bills, judged};

struct Wrong {
    kind: &'static str,
    claim: Value,
    /// Of the member that is wrong.
    pointer: String,
}

/// Whether two values are of one kind, and differ in more than a sign.
fn could_be_confused(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => one.as_f64().map(f64::abs) != other.as_f64().map(f64::abs),
        (Value::String(one), Value::String(other)) => !one.contains(other.as_str()) && !other.contains(one.as_str()),
        _ => false,
    }
}

fn pointer_to(key: &str) -> String {
    format!("/{}", key.replace('/', "~1"))
}

fn of_a_field(bill: &Bill, key: &str, value: &Value) -> Vec<Wrong> {
    let under = |kind, key: String| Wrong { kind, pointer: pointer_to(&key), claim: json!({key: value}) };
    let mut all = vec![under("an unknown key", "zq".into()), under("a negated label", format!("non_{key}"))];
    all.push(Wrong {
        kind: "an outer key",
        claim: json!({"forecast": {key: value}}),
        pointer: format!("/forecast{}", pointer_to(key)),
    });
    all.push(Wrong { kind: "an array", claim: json!({"zq": [value]}), pointer: "/zq/0".into() });
    let is_fair =
        |other: &Value| bill.fair.get(key).is_some_and(|fair| fair.iter().any(|fair| !could_be_confused(fair, other)));
    let others =
        bill.right.iter().filter(|(own, _)| Role::named(own).is_none() || Role::named(own) != Role::named(key));
    for (_, other) in others.filter(|(_, other)| could_be_confused(value, other) && !is_fair(other)) {
        all.push(Wrong { kind: "another label", claim: json!({key: other}), pointer: pointer_to(key) });
        all.push(Wrong { kind: "an array", claim: json!({key: [other]}), pointer: pointer_to(key) + "/0" });
    }
    all
}

fn of_a_list(key: &str, rows: &[&Map<String, Value>]) -> Vec<Wrong> {
    let mut all = Vec::new();
    for (row, (member, value)) in rows.iter().flat_map(|row| row.iter().map(move |member| (*row, member))) {
        let with = |kind, member: &str, value: &Value| {
            let mut changed = row.clone();
            changed.insert(member.into(), value.clone());
            let wrong = Wrong {
                kind,
                pointer: format!("{}/0{}", pointer_to(key), pointer_to(member)),
                claim: json!({key: [changed]}),
            };
            // It may have become another true row.
            (!rows.contains(&&changed)).then_some(wrong)
        };
        let differs = |other: &&Value| could_be_confused(value, other);
        all.extend(row.values().filter(differs).filter_map(|other| with("another column", member, other)));
        all.extend(
            rows.iter()
                .filter_map(|other| other.get(member))
                .filter(differs)
                .filter_map(|other| with("another row", member, other)),
        );
        all.extend(with("an unknown key", "zq", value));
    }
    all
}

fn wrong_claims(bill: &Bill) -> Vec<Wrong> {
    let of_each = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => of_a_list(key, &items.iter().filter_map(Value::as_object).collect::<Vec<_>>()),
        Value::Object(_) => Vec::new(),
        _ => of_a_field(bill, key, value),
    };
    bill.right.iter().flat_map(of_each).collect()
}

#[test]
fn no_wrong_claim_is_confirmed() {
    let (mut tried, mut confirmed) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (name, bill) in bills() {
        let readings = bill.readings();
        for Wrong { kind, claim, pointer } in wrong_claims(&bill) {
            let checks = judged(&readings, &claim, &bill.labels).checks;
            let check = checks.iter().find(|check| check.pointer.as_ref() == Some(&pointer)).unwrap();
            *tried.entry(kind).or_default() += 1;
            confirmed
                .extend((check.verdict == Verdict::Confirmed).then(|| format!("{name}, {kind}: {pointer} of {claim}")));
        }
    }
    assert!(tried.len() == 7 && tried.values().all(|&count| count > 50), "{tried:?}");
    assert!(confirmed.is_empty(), "\n{}", confirmed.join("\n"));
}

#[test]
fn no_value_of_another_document_is_confirmed() {
    let has_its_roles = |bill: &Bill| {
        bill.right.contains_key("invoice_number") && bill.right.contains_key("total") && !bill.page.contains('\u{c}')
    };
    let invoices: Vec<Bill> = bills().into_values().filter(has_its_roles).collect();
    assert!(invoices.len() > 5);
    for two in invoices.windows(2).filter(|two| {
        ["invoice_number", "total"].iter().all(|&key| could_be_confused(&two[0].right[key], &two[1].right[key]))
    }) {
        let readings = crate::support::typed_pages(&format!("{}\u{c}{}", two[0].page, two[1].page));
        for (own, other) in [(&two[0], &two[1]), (&two[1], &two[0])] {
            let claim = json!({"invoice_number": own.right["invoice_number"], "total": other.right["total"]});
            let checks = judged(&readings, &claim, &Labels::default()).checks;
            assert!(checks.iter().any(|check| check.verdict != Verdict::Confirmed), "{claim}");
        }
    }
}
