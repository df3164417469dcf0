//! Amounts and dates as the world prints them. `scripts/locales.mjs` writes the table.

use std::collections::BTreeSet;

use g6_page::value::{Likeness, Notation, Value, Written};
use serde::Deserialize;

use crate::support::{folder, saved_column, shown};

#[derive(Deserialize)]
struct Column {
    locale: String,
    /// Its heading.
    kind: String,
    /// Each as it is printed, and as it is meant.
    cells: Vec<(String, String)>,
}

fn columns() -> Vec<Column> {
    serde_json::from_str(&std::fs::read_to_string(folder("tests/locales.json")).unwrap()).unwrap()
}

#[test]
fn each_cell_is_saved_rightly_or_marked() {
    let (mut wrong, mut right, mut all) = (Vec::new(), 0, 0);
    for Column { locale, kind, cells } in columns() {
        let printed: Vec<&str> = cells.iter().map(|(printed, _)| printed.as_str()).collect();
        for (entry, (printed, meant)) in saved_column("", &kind, &printed).iter().zip(&cells) {
            let is_right = entry.value.as_ref().map(shown).as_ref() == Some(meant);
            (right, all) = (right + usize::from(is_right), all + 1);
            if !is_right && (entry.value.is_some() || entry.doubt.is_none()) {
                wrong.push(format!("{locale}: {printed:?} is {meant}, not {:?}", entry.value.as_ref().map(shown)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(right * 100 >= all * 95, "only {right} of {all} are numbers and dates");
    assert!(columns().iter().map(|column| column.locale.clone()).collect::<BTreeSet<_>>().len() >= 40);
}

#[test]
fn no_amount_is_taken_for_its_opposite() {
    for (printed, meant) in columns().into_iter().filter(|own| own.kind == "Amount").flat_map(|own| own.cells) {
        let opposite = meant.strip_prefix('-').map_or(format!("-{meant}"), Into::into);
        let claim = Written::of(&opposite, Notation::of_json()).unwrap();
        assert!(matches!(claim.meanings[..], [Value::Amount(_)]));
        let likeness = Written::of(&printed, Notation::default()).map(|written| claim.compare(&written));
        assert_ne!(likeness, Some(Likeness::Same), "{printed}");
    }
}
