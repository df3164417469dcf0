//! Many like numbers, and many claims.

use std::cell::Cell;

use g6_judge::Verdict::Confirmed;
use g6_judge::{Case, Labels};
use serde_json::{Value, json};

use crate::support::{judged, typed_pages, verdicts};

const ZONES: [&str; 5] = ["North", "South", "East", "West", "Isles"];
const SPEEDS: [&str; 2] = ["Slow", "Fast"];

/// Neighbours are alike or the same.
fn price(weight: usize, column: usize) -> String {
    format!("{:.2}", 0.5 + 0.01 * (weight / 3 + column * weight / 40) as f64)
}

/// Thirty rows of ten prices, under two rows of headings.
fn tariff() -> String {
    let upper: String = ZONES.iter().map(|zone| format!("{zone:^18}")).collect();
    let lower: String = (0..10).map(|column| format!("{:>6}   ", SPEEDS[column % 2])).collect();
    let row = |weight: usize| {
        format!(
            "{weight:<10}{}\n",
            (0..10).map(|column| format!("{:>6}   ", price(weight, column))).collect::<String>()
        )
    };
    format!("{:10}{upper}\n{:10}{lower}\n{}", "", "Weight", (1..=30).map(row).collect::<String>())
}

fn records(price: impl Fn(usize, usize) -> String) -> Value {
    let record = |weight: usize| {
        let mut record = json!({"Weight": weight});
        (0..10).for_each(|column| record[ZONES[column / 2]][SPEEDS[column % 2]] = price(weight, column).into());
        record
    };
    (1..=30).map(record).collect()
}

#[test]
fn three_hundred_like_numbers_are_confirmed_each_in_its_own_cell() {
    let page = typed_pages(&tariff());
    assert_eq!(verdicts(judged(&page, &records(price), &Labels::default())), [Confirmed; 330]);
    let turned = records(|weight, column| price(weight, column ^ 1));
    let right = records(price);
    for check in judged(&page, &turned, &Labels::default()).checks.iter().filter(|check| check.verdict == Confirmed) {
        let pointer = check.pointer.as_ref().unwrap();
        assert_eq!(turned.pointer(pointer), right.pointer(pointer), "{pointer}");
    }
}

#[test]
fn the_same_table_is_confirmed_as_a_text() {
    let upper: String = ZONES.iter().map(|zone| format!("<th colspan=2>{zone}")).collect();
    let row = |weight: usize| {
        format!(
            "<tr><td>{weight}{}",
            (0..10).map(|column| format!("<td>{}", price(weight, column))).collect::<String>()
        )
    };
    let text = format!(
        "<table><tr><th>{upper}<tr><th>Weight{}{}</table>",
        "<th>Slow<th>Fast".repeat(5),
        (1..=30).rev().map(row).collect::<String>()
    );
    assert_eq!(verdicts(g6_judge::text::judge(&text, &Case::of(&typed_pages(&tariff()))).judgement), [Confirmed; 330]);
}

#[test]
fn a_cancellation_stops_the_judge() {
    let (page, asked) = (typed_pages(&tariff()), Cell::new(0));
    let cancelled = || asked.replace(asked.get() + 1) >= 5;
    let case = Case { cancelled: &cancelled, ..Case::of(&page) };
    assert_eq!(g6_judge::values::judge(&records(price), &Labels::default(), &case).checks.len(), 5);
}
