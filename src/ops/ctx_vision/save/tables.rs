use g6_judge::{Entry, Ledger};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{InFile, Saved, Saving, Unwritten};
use crate::document::Limits;
use crate::error::{Code, Result};
use crate::ops::reading::{Job, ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, Region, plural};
use crate::read::Readers;
use crate::reply::Done;
use crate::review::record::{SourceFile, Sources};
use crate::source::{Source, media};
use crate::work;
use crate::workbook::{Cell, Content, Gravity, Kind, Sheet};

#[derive(Deserialize, JsonSchema)]
pub struct SaveTables {
    #[serde(flatten)]
    picture: Source,
    /// Such as "2", "1-3,7" or "5-". All by default.
    pages: Option<Pages>,
    /// Read only [left, top, right, bottom], in source pixels.
    region: Option<Region>,
    /// Save only this table, from 1.
    #[schemars(range(min = 1))]
    table: Option<usize>,
    #[serde(flatten)]
    saving: Saving,
    #[serde(flatten)]
    readers: ReaderChoice,
}

impl Op for SaveTables {
    type Output = Saved;

    const NAME: &'static str = "save_tables";
    const SUMMARY: &'static str =
        "Saves a document's tables as a spreadsheet, with doubts marked. A statement becomes a proved ledger.";
    const EXAMPLE: &'static str = r#"{"file_path": "media/invoice.pdf"}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.readers.check()
    }

    async fn run(mut self, call: &Call) -> Result<Done<Saved>> {
        self.saving.check_free(call).await?;
        let (readers, kind) = (self.readers.find(call)?, self.saving.kind()?);
        let pages = Pages::chosen(self.pages, &mut self.picture, Some(Pages::all()))?;
        let (stamp, region, table) = (self.picture.stamp(&call.places()).await?.text, self.region, self.table);
        let key = format!("{stamp} {pages:?} {region:?} {table:?} {} {}", kind.ending(), readers.settings);
        let wanted = Wanted { source: self.picture, pages, region, table, kind, readers };
        call.outlasting(&key, |call| wanted.read(call)).await?.written(call, &self.saving).await
    }
}

struct Wanted {
    source: Source,
    pages: Pages,
    region: Option<Region>,
    table: Option<usize>,
    kind: Kind,
    readers: Readers,
}

impl Wanted {
    async fn read(self, call: Call) -> Result<Unwritten> {
        let Self { source, pages, region, table, kind, readers } = self;
        let opened = call.open(source, Limits::READ).await?;
        let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
        let read = Job { readers: &readers, opened, facts: &facts, pages, region }.read_in_time(&call).await?;
        let readings = read.readings.clone();
        let found = work::blocking(move || Ok(g6_judge::sheets(&readings))).await?;
        let proofs = proofs(&found.ledgers);
        // A CSV file holds one table, and a statement's one account is the table that is wanted.
        let table = table.or((kind == Kind::Csv && found.ledgers.len() == 1).then_some(1));
        let sums = found.sums.into_iter().map(|entry| InFile { file: None, entry }).collect();
        let (file, sources) = (facts.name.clone(), Sources::from([(facts.name.clone(), SourceFile::from(&facts))]));
        let chosen = move || chosen(sheets(&file, found.ledgers, found.tables, 1), table, kind);
        let unwritten = Unwritten::of(&call, kind, media::stem(&facts.name), sources, chosen, sums).await?;
        Ok(unwritten.adding(|outcome| {
            let outcome = outcome.claimed_by(read.reader_names(), None).noting(proofs).noting(read.page_notes(&facts));
            read.noted_in(outcome, &readers).about_pages_of(&facts)
        }))
    }
}

/// What came of each account's proof.
pub fn proofs(ledgers: &[Ledger]) -> Vec<String> {
    ledgers
        .iter()
        .map(|ledger| format!("The statement from page {} on: {}", ledger.sheet.first_page, ledger.proof))
        .collect()
}

/// The ledgers come first. All are numbered from `first` on.
pub fn sheets(file: &str, ledgers: Vec<Ledger>, tables: Vec<g6_judge::Sheet>, first: usize) -> Vec<Sheet> {
    let cell = |entry: Entry| Cell {
        content: entry
            .value
            .and_then(|value| Content::of_value(&value, entry.footnote))
            .unwrap_or_else(|| Content::text(entry.printed)),
        doubt: entry.doubt.map(|doubt| format!("Page {}: {doubt}", entry.page)),
        gravity: if entry.fails_a_sum { Gravity::Wrong } else { Gravity::Open },
        page: Some(entry.page),
        place: entry.place,
        ..Cell::default()
    };
    let sheet = |(number, (kind, table)): (usize, (&str, g6_judge::Sheet))| Sheet {
        name: format!("{kind} {number} (page {})", table.first_page),
        header: table.header,
        file: Some(file.into()),
        rows: table.rows.into_iter().map(|row| row.into_iter().map(cell).collect()).collect(),
    };
    let ledgers = ledgers.into_iter().map(|ledger| ("Statement", ledger.sheet));
    (first..).zip(ledgers.chain(tables.into_iter().map(|table| ("Table", table)))).map(sheet).collect()
}

fn chosen(mut sheets: Vec<Sheet>, table: Option<usize>, kind: Kind) -> Result<Vec<Sheet>> {
    let found = format!("The pages have {}", plural(sheets.len(), "table"));
    let listed = || {
        let line = |sheet: &Sheet| format!("{}: {}", sheet.name, crate::text::clip(&sheet.header.join(", "), 80));
        sheets.iter().take(10).map(line).collect::<Vec<_>>().join("; ")
    };
    match table {
        _ if sheets.is_empty() => Err(Code::Input.error(
            "No table was found, and nothing was written.",
            "Look at the page with read_text. For a receipt's or an invoice's totals, use save_records.",
        )),
        Some(table) if table > sheets.len() => Err(Code::Input.error(
            format!("{found}, so there is no table {table}."),
            format!("Give `table` from 1 to {}.", sheets.len()),
        )),
        Some(table) => Ok(vec![sheets.swap_remove(table - 1)]),
        None if kind == Kind::Csv && sheets.len() > 1 => Err(Code::Input.error(
            format!("{found}, and a CSV file holds one. {}.", listed()),
            "Pick one with `table`, or end `name` with .xlsx.",
        )),
        None => Ok(sheets),
    }
}
