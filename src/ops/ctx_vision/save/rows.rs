//! One row for each document, with its doubts, and the sheet that such rows make.

use std::collections::HashMap;

use g6_judge::{Check, Fault, Reason, Role, Sum, Verdict};
use serde_json::{Map, Value};

use crate::workbook::{Cell, Content, Sheet};

pub const CURRENCY: &str = "currency";

#[derive(Clone, Default)]
pub struct Row {
    pub file: String,
    /// Each under its column's name.
    pub cells: Vec<(String, Cell)>,
    /// Those about the document as a whole.
    pub doubts: Vec<String>,
    /// The same for two rows that come from the same bytes, and the same part of them.
    pub content: Option<String>,
}

impl Row {
    pub fn unread(file: String, cause: &str) -> Self {
        Self { file, doubts: vec![format!("not read: {cause}")], ..Self::default() }
    }

    /// A column for each key. An inner object has one for each of its own, and an array stays one cell of JSON.
    pub fn of_values(file: String, values: &Map<String, Value>, checks: &[Check], sums: &[Sum]) -> Self {
        let mut row = Self { file, ..Self::default() };
        row.add_cells(values, "", "", checks);
        row.doubts = doubts_of(sums);
        row
    }

    fn add_cells(&mut self, values: &Map<String, Value>, outer_name: &str, outer_pointer: &str, checks: &[Check]) {
        for (key, value) in values {
            let (name, pointer) = (format!("{outer_name}{key}"), outer_pointer.to_owned() + &pointer_to(key));
            if let Value::Object(inner) = value {
                self.add_cells(inner, &format!("{name}."), &pointer, checks);
                continue;
            }
            let cell = checked_cell(Content::of_member(key, value), &name, &pointer, checks);
            self.cells.push((name, cell));
        }
    }

    pub fn all_doubts(&self) -> Vec<String> {
        self.cells.iter().filter_map(|(_, cell)| cell.doubt.clone()).chain(self.doubts.iter().cloned()).collect()
    }

    /// Its number, date and total, if it has all three.
    fn identity(&self) -> Option<String> {
        let of = |role: Role| {
            let (_, cell) = self
                .cells
                .iter()
                .find(|(name, cell)| Role::named(name) == Some(role) && cell.content != Content::Empty)?;
            Some(if let Content::Number(number, _) = cell.content {
                number.normalize().to_string()
            } else {
                cell.content.to_string()
            })
        };
        Some([of(Role::InvoiceNumber)?, of(Role::Date)?, of(Role::Total)?].join("\n"))
    }
}

pub fn pointer_to(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// With the doubts about the value at `pointer`, and about all that it holds.
pub fn checked_cell(content: Content, name: &str, pointer: &str, checks: &[Check]) -> Cell {
    let doubt = |check: &Check| {
        let inner =
            check.pointer.as_ref()?.strip_prefix(pointer).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        let doubt = format!("{name}{inner} {}", doubt_about(check)?).trim_start_matches('/').to_owned();
        Some((doubt, check.is_only_printed()))
    };
    let (doubts, are_only_printed): (Vec<String>, Vec<bool>) = checks.iter().filter_map(doubt).unzip();
    Cell {
        content,
        doubt: (!doubts.is_empty()).then(|| doubts.join("; ")),
        is_only_printed: !doubts.is_empty() && !are_only_printed.contains(&false),
    }
}

/// A fault of the reading is already marked at the value that caused it.
pub fn doubts_of(sums: &[Sum]) -> Vec<String> {
    let failures = sums.iter().filter(|sum| !sum.holds && sum.fault != Some(Fault::Reading));
    failures.map(|sum| format!("it does not add up: {}", sum.in_words())).collect()
}

/// The rest of a sentence that begins with the value's name.
fn doubt_about(check: &Check) -> Option<String> {
    let page = check.found.as_ref().map(|found| format!(" on page {}", found.page)).unwrap_or_default();
    Some(match (check.verdict, &check.printed, &check.label) {
        (Verdict::Confirmed, ..) => return None,
        _ if check.ambiguous => format!("could have its day and month the other way round{page}"),
        (Verdict::Contradicted, Some(printed), _) if !printed.is_empty() => format!("is printed as {printed}{page}"),
        (Verdict::Contradicted, ..) => format!("stands in another column{page}"),
        (Verdict::Unconfirmed, Some(printed), _) => format!("is unconfirmed, and may be printed as {printed}{page}"),
        _ if check.reason == Some(Reason::NotFound) => "is unconfirmed, and was not found on the page".into(),
        _ if check.reason == Some(Reason::Illegible) => format!("is unconfirmed, and hard to read{page}"),
        (Verdict::Unconfirmed, None, Some(label)) => format!("is unconfirmed, and stands beside '{label}'{page}"),
        (Verdict::Unconfirmed, None, None) => format!("is unconfirmed{page}"),
    })
}

/// Tells each row of the first other one that has the same content, or the same number, date and total.
#[derive(Default)]
pub struct Duplicates {
    first_with: HashMap<String, (usize, String)>,
    count: usize,
}

impl Duplicates {
    /// Returns the number of the earlier row.
    pub fn mark(&mut self, row: &mut Row) -> Option<usize> {
        let keys = [(row.content.clone(), "the same content"), (row.identity(), "the same number, date and total")];
        let mut earlier = None;
        for (key, what) in keys.into_iter().filter_map(|(key, what)| Some((key?, what))) {
            let (at, file) = self.first_with.entry(key).or_insert_with(|| (self.count, row.file.clone()));
            if *at != self.count && earlier.replace(*at).is_none() {
                row.doubts.push(format!("duplicate of {file}: {what}"));
            }
        }
        self.count += 1;
        earlier
    }
}

/// `columns` come first, as far as a row has them. Other columns follow as they are met.
pub fn sheet(mut rows: Vec<Row>, columns: &[String]) -> Sheet {
    let mut duplicates = Duplicates::default();
    for at in 0..rows.len() {
        if let Some(earlier) = duplicates
            .mark(&mut rows[at])
            .filter(|&earlier| rows[earlier].doubts.iter().all(|doubt| !doubt.starts_with("has a duplicate")))
        {
            let doubt = format!("has a duplicate in {}", rows[at].file);
            rows[earlier].doubts.push(doubt);
        }
    }
    let met: Vec<&String> = rows.iter().flat_map(|row| &row.cells).map(|(name, _)| name).collect();
    let mut places: HashMap<&String, usize> = HashMap::new();
    let mut header = vec!["file".to_owned()];
    for name in columns.iter().filter(|name| met.contains(name)).chain(met.iter().copied()) {
        places.entry(name).or_insert_with(|| {
            header.push(title(name));
            header.len() - 1
        });
    }
    header.push("doubts".into());
    let cells = |row: &Row| {
        let mut cells = vec![Cell::default(); header.len()];
        cells[0] =
            Cell { doubt: (!row.doubts.is_empty()).then(|| row.doubts.join("; ")), ..Content::text(&row.file).into() };
        row.cells.iter().for_each(|(name, cell)| cells[places[name]] = cell.clone());
        cells[header.len() - 1] = Content::text(row.all_doubts().join("; ")).into();
        cells
    };
    Sheet { name: "Documents".into(), rows: rows.iter().map(cells).collect(), header }
}

/// A key may have the name of one of the sheet's own columns.
pub fn title(name: &str) -> String {
    if ["file", "doubts", "content_hash"].contains(&name) { format!("{name} (field)") } else { name.into() }
}
