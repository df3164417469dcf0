//! The lists in a caller's readings, such as line items, each as a worksheet with a row for each member.

use std::collections::HashSet;

use super::rows::{self, Row};
use crate::workbook::Sheet;

/// Excel's limit, less room for a number.
const LONGEST_NAME: usize = 27;

/// One for each list's key, in the order in which they are met. `taken` is the name of the first worksheet.
pub fn sheets(documents: &mut [Row], taken: &str) -> Vec<Sheet> {
    let mut lists: Vec<(String, Vec<Row>)> = Vec::new();
    for document in documents {
        for (key, mut members) in std::mem::take(&mut document.lists) {
            members.iter_mut().for_each(|member| member.file.clone_from(&document.file));
            match lists.iter_mut().find(|(known, _)| *known == key) {
                Some((_, all)) => all.extend(members),
                None => lists.push((key, members)),
            }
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
