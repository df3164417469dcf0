//! The lists in a caller's readings, such as line items, each as a worksheet with a row for each member.

use std::collections::{HashMap, HashSet};

use super::rows::{self, Row};
use crate::workbook::{Cell, Content, Sheet};

/// Excel's limit, less room for a number.
const LONGEST_NAME: usize = 27;

/// A table may have this many cells whatever is in them.
const CELLS_OF_A_SMALL_TABLE: usize = 10_000;
/// In a larger one, a key gets a column if one row in this many has it.
const RAREST_COLUMN: usize = 50;
const OTHER_VALUES: &str = "other values";

/// Where rows have keys of their own, such as the names of their goods, a column for each would make a table that is
/// nearly empty and grows as the square of its rows. Those values become a list of keys and values.
pub fn gather_rare_keys(rows: &mut [Row]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    rows.iter().flat_map(|row| &row.cells).for_each(|(name, _)| *counts.entry(name.clone()).or_default() += 1);
    let (height, filled) = (rows.len(), counts.values().sum::<usize>());
    if height * counts.len() <= CELLS_OF_A_SMALL_TABLE.max(RAREST_COLUMN * filled / 2) {
        return;
    }
    for row in rows {
        let rare: Vec<(String, Cell)> =
            row.cells.extract_if(.., |(name, _)| counts[name] * RAREST_COLUMN < height).collect();
        if rare.is_empty() {
            continue;
        }
        let as_json: serde_json::Map<_, _> =
            rare.iter().map(|(name, cell)| (name.clone(), cell.content.to_string().into())).collect();
        let doubts: Vec<&str> = rare.iter().filter_map(|(_, cell)| cell.doubt.as_deref()).collect();
        let doubt = (!doubts.is_empty()).then(|| doubts.join("; "));
        row.cells.push((
            OTHER_VALUES.into(),
            Cell { doubt, ..Content::text(serde_json::Value::from(as_json).to_string()).into() },
        ));
        let member = |(name, cell)| Row {
            cells: vec![("key".into(), Content::text(name).into()), ("value".into(), cell)],
            ..Row::default()
        };
        row.lists.push((OTHER_VALUES.into(), rare.into_iter().map(member).collect()));
    }
}

/// One for each list's key, in the order in which they are met. `taken` is the name of the first worksheet.
pub fn sheets(documents: &mut [Row], taken: &str) -> Vec<Sheet> {
    let (mut lists, mut places) = (Vec::<(String, Vec<Row>)>::new(), HashMap::new());
    for document in documents {
        for (key, mut members) in std::mem::take(&mut document.lists) {
            members.iter_mut().for_each(|member| member.file.clone_from(&document.file));
            let place = *places.entry(key.clone()).or_insert_with(|| {
                lists.push((key, Vec::new()));
                lists.len() - 1
            });
            lists[place].1.extend(members);
        }
    }
    // Excel keeps "History" for itself.
    let mut names = HashSet::from([taken.to_lowercase(), "history".into()]);
    lists.into_iter().map(|(key, members)| rows::table(free_name(&key, &mut names), &members, &[])).collect()
}

fn free_name(key: &str, taken: &mut HashSet<String>) -> String {
    let plain: String =
        key.chars().map(|own| if own.is_alphanumeric() { own } else { ' ' }).take(LONGEST_NAME).collect();
    let plain = Some(plain.trim()).filter(|plain| !plain.is_empty()).unwrap_or("List");
    let mut numbered = (1..).map(|number| if number == 1 { plain.into() } else { format!("{plain} {number}") });
    numbered.find(|name: &String| taken.insert(name.to_lowercase())).unwrap_or_default()
}
