//! The papers in `bills/`, and how to ask for verdicts on them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use g6_judge::{Case, Judgement, Labels, Verdict};
use g6_page::{Certainty, Marks, Reading, Rect, typed};
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bill {
    /// Typed text. A form feed begins a new page.
    #[serde(default)]
    pub page: String,
    /// Instead: the name of a file in `recordings/`, which holds what the reader found in a picture.
    pub recording: Option<String>,
    /// Each of these is confirmed.
    #[serde(default)]
    pub right: Map<String, Value>,
    #[serde(default)]
    pub labels: Labels,
    /// Expected failures: these are right, and not confirmed yet.
    #[serde(default)]
    pub missed: Map<String, Value>,
    /// A careful person could give any of a key's values, so none is contradicted.
    #[serde(default)]
    pub fair: BTreeMap<String, Vec<Value>>,
    /// None of a key's values is confirmed.
    #[serde(default)]
    pub wrong: BTreeMap<String, Vec<Value>>,
}

pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// By the names of their files and their own.
pub fn bills() -> BTreeMap<String, Bill> {
    let mut all = BTreeMap::new();
    for file in std::fs::read_dir(folder("tests/bills")).unwrap().map(|file| file.unwrap().path()) {
        let bills: BTreeMap<String, Bill> = toml::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        all.extend(
            bills.into_iter().map(|(name, bill)| (format!("{}/{name}", file.file_stem().unwrap().display()), bill)),
        );
    }
    assert!(all.len() > 60);
    all
}

pub fn typed_pages(text: &str) -> Vec<Arc<Reading>> {
    let page = |(page, text): (u32, &str)| {
        let mut words = typed(text);
        words.iter_mut().for_each(|word| word.certainty = Certainty::Exact);
        Arc::new(Reading { page, ..g6_layout::arrange(words.into()) })
    };
    (1..).zip(text.split('\u{c}')).map(page).collect()
}

pub fn recorded(name: &str) -> Vec<Arc<Reading>> {
    let recording = std::fs::read_to_string(folder("tests/recordings").join(name).with_extension("json")).unwrap();
    vec![Arc::new(g6_layout::arrange(serde_json::from_str::<Marks>(&recording).unwrap()))]
}

impl Bill {
    pub fn readings(&self) -> Vec<Arc<Reading>> {
        self.recording.as_deref().map_or_else(|| typed_pages(&self.page), recorded)
    }
}

pub fn judged(readings: &[Arc<Reading>], values: &Value, labels: &Labels) -> Judgement {
    g6_judge::values::judge(values, labels, &Case::of(readings))
}

pub fn verdicts(judgement: Judgement) -> Vec<Verdict> {
    judgement.checks.iter().map(|check| check.verdict).collect()
}

/// What a spreadsheet gets of a table's second column, on a page that has `above` over that table.
pub fn saved_column(above: &str, heading: &str, cells: &[&str]) -> Vec<g6_judge::Entry> {
    let row = |cell: &&str| format!("Tea      77      {}\n", cell.replace(char::is_whitespace, " "));
    let mut words =
        typed(&format!("{above}\n\n\n\nWare     Box     {heading}\n{}", cells.iter().map(row).collect::<String>()));
    for word in &mut words {
        // As narrow a space as proportional type has.
        (word.certainty, word.rect.right) = (Certainty::Exact, word.rect.right + 2);
    }
    let (top, bottom) = (4 * 26 - 3, (5 + cells.len() as u32) * 26 - 3);
    let level = (top..=bottom).step_by(26).map(|y| Rect::new(0, y, 520, y));
    let rules = level.chain([0, 75, 155, 520].map(|x| Rect::new(x, top, x, bottom))).collect();
    let tables = g6_judge::sheets(&[Arc::new(g6_layout::arrange(Marks { rules, ..words.into() }))]).tables;
    let rows = tables.into_iter().last().unwrap_or_else(|| panic!("no table of {cells:?}")).rows;
    let column: Vec<_> = rows
        .into_iter()
        .filter_map(|row| row.into_iter().find(|entry| !["Tea", "77"].contains(&&*entry.printed)))
        .collect();
    assert_eq!(column.len(), cells.len(), "{cells:?}");
    column
}

pub fn shown(value: &g6_page::value::Value) -> String {
    match value {
        g6_page::value::Value::Amount(amount) => amount.signed().to_string(),
        g6_page::value::Value::Date(date) => date.to_string(),
        other => format!("{other:?}"),
    }
}
