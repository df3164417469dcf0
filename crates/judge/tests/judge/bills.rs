//! The kinds of paper that a bookkeeper gets. The papers are data, in `bills/`.

use std::collections::BTreeMap;

use g6_judge::Verdict;
use serde_json::{Map, Value, json};

use crate::support::{Bill, bills, judged};

fn one_by_one(claims: &Map<String, Value>) -> impl Iterator<Item = Value> {
    claims.iter().map(|(key, value)| json!({key: value}))
}

fn each_of(claims: &BTreeMap<String, Vec<Value>>) -> impl Iterator<Item = Value> {
    claims.iter().flat_map(|(key, values)| values.iter().map(move |value| json!({key: value})))
}

fn faults_of(bill: &Bill) -> Vec<String> {
    let readings = bill.readings();
    let having = |claim: &Value, is_it: fn(Verdict) -> bool| -> Vec<String> {
        let checks = judged(&readings, claim, &bill.labels).checks;
        checks
            .iter()
            .filter(|check| is_it(check.verdict))
            .map(|check| format!("{:?} {:?}", check.pointer, check.reason))
            .collect()
    };
    let not_confirmed = |claim: &Value| having(claim, |verdict| verdict != Verdict::Confirmed);
    let is_contradicted = |claim: &Value| !having(claim, |verdict| verdict == Verdict::Contradicted).is_empty();

    let mut faults = Vec::new();
    for claim in one_by_one(&bill.right) {
        faults.extend(not_confirmed(&claim).into_iter().map(|doubt| format!("right {doubt} is not confirmed")));
    }
    let mended = one_by_one(&bill.missed).filter(|claim| not_confirmed(claim).is_empty());
    faults.extend(mended.map(|claim| format!("{claim} is confirmed now: move it to `right`")));
    let fair = each_of(&bill.fair).chain(one_by_one(&bill.missed));
    faults.extend(fair.filter(is_contradicted).map(|claim| format!("fair {claim} is contradicted")));
    let passed = each_of(&bill.wrong).filter(|claim| not_confirmed(claim).is_empty());
    faults.extend(passed.map(|claim| format!("wrong {claim} is confirmed")));
    let sums = judged(&readings, &Value::Object(bill.right.clone()), &bill.labels).sums;
    faults.extend(sums.iter().filter(|sum| !sum.holds).map(|sum| format!("the sum {:?} fails", sum.rule)));
    faults
}

#[test]
fn each_paper_gets_its_verdicts() {
    let of_each =
        |(name, bill): (String, Bill)| faults_of(&bill).into_iter().map(move |fault| format!("{name}: {fault}"));
    let faults: Vec<String> = bills().into_iter().flat_map(of_each).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
