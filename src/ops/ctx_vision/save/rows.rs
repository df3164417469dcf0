//! One row for each document, with its doubts, and the sheet that such rows make.

use std::collections::{BTreeMap, HashMap};

use g6_judge::{Check, Fault, Reason, Role, Sum, Verdict};
use serde_json::{Map, Value};

use super::lists;
use crate::review::record::{SourceFile, Sources};
use crate::workbook::{Cell, Content, Gravity, Kind, LONGEST_TEXT, Sheet};

const DOCUMENTS: &str = "Documents";
/// How the doubt of a file that was not read begins. It is part of the CSV format of `data`.
pub const NOT_READ: &str = "not read";

#[derive(Clone, Default)]
pub struct Row {
    pub file: String,
    /// The first of its document.
    pub page: Option<u32>,
    /// Each under its column's name.
    pub cells: Vec<(String, Cell)>,
    /// The members of each list among its cells, under that column's name.
    pub lists: Vec<(String, Vec<Row>)>,
    /// Those about the document as a whole.
    pub doubts: Vec<String>,
    /// Whether its file could not be read at all.
    pub is_unread: bool,
    /// Whether its pictures were left out, and could be read once a reader is installed.
    pub lacks_a_reader: bool,
    /// The same for two rows that come from the same bytes, and the same part of them.
    pub content: Option<String>,
    pub source: Option<SourceFile>,
    /// Its time of day, in seconds.
    pub time: Option<u32>,
}

/// The checks, by their pointers.
pub struct Doubts<'a>(BTreeMap<&'a str, &'a Check>);

impl Row {
    pub fn unread(file: String, cause: &str) -> Self {
        Self { file, doubts: vec![format!("{NOT_READ}: {cause}")], is_unread: true, ..Self::default() }
    }

    /// A column for each key. An inner object has one for each of its own.
    pub fn of_values(file: String, values: &Map<String, Value>, checks: &[Check], sums: &[Sum]) -> Self {
        let (mut row, doubts) = (Self { file, doubts: doubts_of(sums), ..Self::default() }, Doubts::of(checks));
        values.iter().for_each(|(key, value)| row.add(key, value, &pointer_to(key), &doubts));
        row
    }

    fn add(&mut self, name: &str, value: &Value, pointer: &str, doubts: &Doubts) {
        if let Value::Object(inner) = value {
            let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
            inner.iter().for_each(|(key, value)| {
                self.add(&format!("{prefix}{key}"), value, &(pointer.to_owned() + &pointer_to(key)), doubts)
            });
            return;
        }
        let name = if name.is_empty() { "value" } else { name };
        self.add_list(name, value, pointer, doubts);
        let key = name.rsplit('.').next().unwrap_or(name);
        self.cells.push((name.into(), doubts.cell(Content::of_member(key, value), name, pointer)));
    }

    /// Does nothing for a value that is no list.
    pub fn add_list(&mut self, name: &str, value: &Value, pointer: &str, doubts: &Doubts) {
        let member = |(at, member): (usize, &Value)| {
            let mut row = Self::default();
            row.add("", member, &format!("{pointer}/{at}"), doubts);
            row
        };
        let members = value.as_array().filter(|members| !members.is_empty());
        self.lists.extend(members.map(|members| (name.into(), members.iter().enumerate().map(member).collect())));
    }

    pub fn all_doubts(&self) -> Vec<String> {
        self.cells.iter().filter_map(|(_, cell)| cell.doubt.clone()).chain(self.doubts.iter().cloned()).collect()
    }

    fn value_of(&self, role: Role) -> Option<String> {
        let (_, cell) =
            self.cells.iter().find(|(name, cell)| Role::named(name) == Some(role) && cell.content != Content::Empty)?;
        Some(if let Content::Number(number, _) = cell.content {
            number.normalize().to_string()
        } else {
            cell.content.to_string()
        })
    }

    /// Its date and its total with one more mark, if it has all three.
    fn identity(&self, mark: Option<String>) -> Option<String> {
        Some([mark?, self.value_of(Role::Date)?, self.value_of(Role::Total)?].join("\n"))
    }
}

pub fn pointer_to(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

impl<'a> Doubts<'a> {
    pub fn of(checks: &'a [Check]) -> Self {
        Self(checks.iter().filter_map(|check| Some((check.pointer.as_deref()?, check))).collect())
    }

    /// With the doubts about the value at `pointer`, and about all that it holds.
    pub fn cell(&self, content: Content, name: &str, pointer: &str) -> Cell {
        if let Some(check) = self.0.get(pointer) {
            return checked_cell(content, name, check);
        }
        let inside = format!("{pointer}/");
        let held = self.0.range(inside.as_str()..).take_while(|(own, _)| own.starts_with(&inside));
        let cell_of = |(own, check): (&&str, &&Check)| {
            checked_cell(Content::Empty, format!("{name}{}", &own[pointer.len()..]).trim_start_matches('/'), check)
        };
        let doubted: Vec<Cell> = held.map(cell_of).filter(|cell| cell.doubt.is_some()).collect();
        let doubts: Vec<&str> = doubted.iter().filter_map(|cell| cell.doubt.as_deref()).collect();
        Cell {
            doubt: (!doubts.is_empty()).then(|| doubts.join("; ")),
            gravity: doubted.iter().map(|cell| cell.gravity).min().unwrap_or_default(),
            page: doubted.iter().find_map(|cell| cell.page),
            ..content.into()
        }
    }
}

pub fn checked_cell(content: Content, name: &str, check: &Check) -> Cell {
    let doubt = doubt_about(check).filter(|_| check.verdict != Verdict::Confirmed);
    Cell {
        doubt: doubt.map(|doubt| format!("{name} {doubt}").trim_start().into()),
        gravity: match check.verdict {
            Verdict::Contradicted => Gravity::Wrong,
            _ if check.is_only_printed() => Gravity::Slight,
            _ => Gravity::Open,
        },
        page: check.found.as_ref().map(|found| found.page),
        place: check.found.as_ref().map(|found| found.r#box),
        printed: check.printed.clone().filter(|printed| !printed.is_empty()),
        ..content.into()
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
        _ if check.ambiguous => format!("can be read in two ways{page}"),
        (Verdict::Contradicted, Some(printed), _) if !printed.is_empty() => format!("is printed as {printed}{page}"),
        (Verdict::Contradicted, ..) => format!("stands in another column{page}"),
        (Verdict::Unconfirmed, Some(printed), _) => format!("is unconfirmed, and may be printed as {printed}{page}"),
        _ if check.reason == Some(Reason::NotFound) => "is unconfirmed, and was not found on the page".into(),
        _ if check.reason == Some(Reason::Illegible) => format!("is unconfirmed, and hard to read{page}"),
        (Verdict::Unconfirmed, None, Some(label)) => format!("is unconfirmed, and stands beside '{label}'{page}"),
        (Verdict::Unconfirmed, None, None) => format!("is unconfirmed{page}"),
    })
}

/// Tells each row of the first other one that has the same content, or the same date and total with the same
/// number or time.
#[derive(Default)]
pub struct Duplicates {
    first_with: HashMap<String, (usize, String)>,
    count: usize,
}

impl Duplicates {
    /// Returns the number of the earlier row.
    pub fn mark(&mut self, row: &mut Row) -> Option<usize> {
        let number = row.value_of(Role::InvoiceNumber);
        // Two photos of one receipt may differ in all that is hard to read.
        let time = row.time.filter(|_| number.is_none()).map(|seconds| format!("at {seconds}"));
        let keys = [
            (row.content.clone(), "the same content"),
            (row.identity(number), "the same number, date and total"),
            (row.identity(time), "the same date, time and total"),
        ];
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

pub fn sources(rows: &[Row]) -> Sources {
    rows.iter().filter_map(|row| Some((row.file.clone(), row.source.clone()?))).collect()
}

/// A worksheet of the documents, and in a workbook one for each of their lists. CSV has those as JSON in their cells.
pub fn sheets(mut rows: Vec<Row>, columns: &[String], kind: Kind) -> Vec<Sheet> {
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
    lists::gather_rare_keys(&mut rows);
    for row in rows.iter_mut().filter(|_| kind == Kind::Xlsx) {
        let lists: HashMap<&String, &Vec<Row>> = row.lists.iter().map(|(name, members)| (name, members)).collect();
        for (name, cell) in &mut row.cells {
            if let Some(members) = lists.get(name) {
                *cell = Content::text(crate::text::plural(members.len(), "row") + " in its own worksheet").into();
            }
        }
    }
    let lists = if kind == Kind::Xlsx { lists::sheets(&mut rows, DOCUMENTS) } else { Vec::new() };
    [table(DOCUMENTS.into(), &rows, columns)]
        .into_iter()
        .chain(lists)
        .map(|sheet| marked_where_cut(sheet, kind))
        .collect()
}

fn marked_where_cut(mut sheet: Sheet, kind: Kind) -> Sheet {
    let is_too_long =
        |cell: &&mut Cell| matches!(&cell.content, Content::Text(text) if text.chars().nth(LONGEST_TEXT).is_some());
    for cell in sheet.rows.iter_mut().flatten().filter(is_too_long).filter(|_| kind == Kind::Xlsx) {
        cell.doubt = Some(format!(
            "It was cut at {LONGEST_TEXT} characters, since a cell holds no more. A .csv file keeps it whole."
        ));
    }
    sheet
}

/// `columns` come first, as far as a row has them. Other columns follow as they are met.
pub(super) fn table(name: String, rows: &[Row], columns: &[String]) -> Sheet {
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
        cells[0] = Cell {
            page: row.page,
            doubt: (!row.doubts.is_empty()).then(|| row.doubts.join("; ")),
            ..Content::text(&row.file).into()
        };
        row.cells.iter().for_each(|(name, cell)| cells[places[name]] = cell.clone());
        cells[header.len() - 1] = Content::text(row.all_doubts().join("; ")).into();
        cells
    };
    Sheet { name, file: None, rows: rows.iter().map(cells).collect(), header }
}

/// A key may have the name of one of the sheet's own columns.
pub fn title(name: &str) -> String {
    if ["file", "doubts", "content_hash"].contains(&name) { format!("{name} (field)") } else { name.into() }
}
