use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use g6_judge::{Judgement, Labels, Reason, Sum, Verdict};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::rows::{self, Row};
use super::{InFile, Saved, Saving, Unwritten, papers};
use crate::document::Limits;
use crate::error::{Code, Error, Result};
use crate::ops::ctx_vision::check_reading;
use crate::ops::ctx_vision::verdicts::advice_on_labels;
use crate::ops::folder::{self, Entry, Folder};
use crate::ops::reading::{Job, ReaderChoice, START_TESSERACT};
use crate::ops::{Call, Op, Pages, Permission, Region, plural};
use crate::read::Readers;
use crate::reply::{Done, Risk};
use crate::review::record::SourceFile;
use crate::source::Source;
use crate::work::{self, Interest};
use crate::workbook::Kind;

const MOST_RECORDS: usize = 5000;
const STEM: &str = "documents";

#[derive(Deserialize, JsonSchema)]
pub struct SaveRecords {
    /// What you read: each {file_path, values, labels} as for check_reading, with page or region if need be.
    #[serde(default)]
    #[schemars(schema_with = "objects")]
    records: Option<Vec<Value>>,
    /// Instead of records: read every document in this folder, with no model.
    folder: Option<String>,
    /// Opens the locked PDFs.
    password: Option<String>,
    #[serde(flatten)]
    saving: Saving,
    #[serde(flatten)]
    readers: ReaderChoice,
}

fn objects(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": {"type": "object"}})
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    file_path: String,
    values: Map<String, Value>,
    labels: Option<Labels>,
    page: Option<u32>,
    pages: Option<Pages>,
    region: Option<Region>,
    password: Option<String>,
}

/// What checking a record came to.
struct Checked {
    judgement: Judgement,
    content: String,
    source: SourceFile,
    gap: Option<String>,
}

impl Op for SaveRecords {
    type Output = Saved;

    const NAME: &'static str = "save_records";
    const SUMMARY: &'static str = "Saves a spreadsheet with a row for each receipt or invoice: from your readings, each value checked, or from a whole folder.";
    const EXAMPLE: &'static str = r#"{"records": [{"file_path": "media/invoice.pdf", "values": {"total": 1284.5}}]}"#;
    const PERMISSION: Permission = Permission::NeededLater("Tesseract as its reader", START_TESSERACT);

    fn check(&self) -> Result<()> {
        self.readers.check()
    }

    async fn run(mut self, call: &Call) -> Result<Done<Saved>> {
        self.saving.check_free(call).await?;
        let job = Saver { readers: self.readers.find(call)?, kind: self.saving.kind()?, password: self.password };
        let settings = format!("{} {} {:?}", job.readers.settings, job.kind.ending(), job.password);
        let unwritten = match (
            self.records.take().filter(|records| !records.is_empty()),
            self.folder.take().filter(|folder| !folder.is_empty()),
        ) {
            (Some(records), None) => {
                let (mut key, records) = work::blocking(move || {
                    Ok((serde_json::to_string(&records).map_err(Error::internal)?, parsed(records)?))
                })
                .await?;
                for file in records.iter().map(|record| record.file_path.clone()).collect::<BTreeSet<String>>() {
                    key += &Source::from_path(file)
                        .stamp(&call.places())
                        .await
                        .map_or_else(|error| error.cause, |stamp| stamp.text);
                }
                call.outlasting(&(key + &settings), |call| job.of_records(call, records)).await?
            }
            (None, Some(folder)) => {
                let folder = Folder::list(call, folder).await?;
                call.outlasting(&(folder.stamp() + &settings), |call| job.of_folder(call, folder)).await?
            }
            _ => {
                return Err(Code::Input
                    .error("save_records takes `records` or a `folder`.", "Give exactly one of them, and not empty."));
            }
        };
        unwritten.written(call, &self.saving).await
    }
}

fn parsed(records: Vec<Value>) -> Result<Vec<Record>> {
    if records.len() > MOST_RECORDS {
        return Err(Code::TooLarge.error(format!("There are more than {MOST_RECORDS} records."), "Save them in parts."));
    }
    let parse = |(number, record): (usize, Value)| {
        check_reading::require_room(check_reading::bytes_of(&record), &format!("Record {number}"))?;
        serde_json::from_value(record).map_err(|error| {
            Code::Input.error(
                format!("Record {number} is not understood: {}.", crate::text::clip(&error.to_string(), 200)),
                r#"Give each as {"file_path": "a.pdf", "values": {"total": 12.5}}."#,
            )
        })
    };
    (1..).zip(records).map(parse).collect()
}

fn in_file(file: &str, sums: Vec<Sum>) -> impl Iterator<Item = InFile<Sum>> {
    sums.into_iter().map(|entry| InFile { file: Some(file.into()), entry })
}

struct Saver {
    readers: Readers,
    kind: Kind,
    password: Option<String>,
}

impl Saver {
    async fn of_folder(self, call: Call, folder: Folder) -> Result<Unwritten> {
        let (quiet, kind, Self { readers, password, .. }) = (&call.without_deadline(), self.kind, &self);
        let total = folder.documents.len();
        if total == 0 {
            return Err(Code::Input.error("The folder holds no pictures or PDFs.", "Look at it with list_images."));
        }
        let read = |entry: Entry| async move {
            let mut source = entry.source();
            source.selection.password = password.clone().map(Into::into);
            (papers::read(quiet, readers, source, None, None).await, entry.name)
        };
        let mut documents = stream::iter(folder.documents).map(read).buffered(folder::AT_ONCE).enumerate();
        let (mut rows, mut sums) = (Vec::new(), Vec::new());
        while let Some((at, (outcome, file))) = documents.next().await {
            match outcome {
                Ok(papers) => {
                    rows.extend(papers.rows.iter().map(|row| Row { file: file.clone(), ..row.clone() }));
                    sums.extend(in_file(&file, papers.failed_sums.clone()));
                }
                Err(error) => rows.push(Row::unread(file, &error.cause)),
            }
            call.progress.report(at + 1, total, "documents");
        }
        rows.extend(folder.skipped.into_iter().map(|skipped| Row::unread(skipped.file, &skipped.cause)));
        rows.extend(folder.other_files.into_iter().map(|file| Row::unread(file, folder::NO_DOCUMENT)));
        rows.sort_by(|a, b| a.file.cmp(&b.file));
        let unread = rows.iter().filter(|row| row.is_unread).count();
        let unwritten = Unwritten::of(
            &call,
            kind,
            STEM.into(),
            rows::sources(&rows),
            move || Ok(rows::sheets(rows, &papers::columns(), kind)),
            sums,
        )
        .await?;
        let lack = readers.require_one_for_pixels().err().filter(|_| unread > 0).map(|lack| lack.remedy);
        let unread = (unread > 0)
            .then(|| format!("{} could not be read; each has its row, with the cause.", plural(unread, "file")));
        Ok(unwritten.adding(|outcome| outcome.noting(unread).noting(lack)))
    }

    async fn of_records(self, call: Call, records: Vec<Record>) -> Result<Unwritten> {
        let (quiet, kind, Self { readers, password, .. }) = (&call.without_deadline(), self.kind, &self);
        let total = records.len();
        let check = |mut record: Record| async move {
            record.password = record.password.or_else(|| password.clone());
            (record.check(quiet, readers).await, record)
        };
        let mut checked = stream::iter(records).map(check).buffered(folder::AT_ONCE);
        let (mut rows, mut sums, mut checks, mut unused_labels) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while let Some((outcome, Record { file_path: file, values, .. })) = checked.next().await {
            match outcome {
                Ok(Checked { judgement, content, source, gap }) => {
                    let mut row = Row {
                        content: Some(content),
                        source: Some(source),
                        ..Row::of_values(file.clone(), &values, &judgement.checks, &judgement.sums)
                    };
                    row.doubts.extend(gap);
                    rows.push(row);
                    unused_labels.extend(judgement.unused_labels);
                    sums.extend(in_file(&file, judgement.sums));
                    let doubted = judgement.checks.into_iter().filter(|check| check.verdict != Verdict::Confirmed);
                    checks.extend(doubted.map(|entry| InFile { file: Some(file.clone()), entry }));
                }
                Err(error) => rows.push(Row {
                    doubts: vec![format!("not checked: {}", error.cause)],
                    ..Row::of_values(file, &values, &[], &[])
                }),
            }
            call.progress.report(rows.len(), total, "records");
        }
        sums.sort_by_key(|sum| sum.entry.holds);
        checks.sort_by_key(|check| check.entry.verdict);
        let contradicted = checks.iter().filter(|check| check.entry.verdict == Verdict::Contradicted).count();
        let unchecked = rows.iter().filter(|row| row.content.is_none()).count();
        let unwritten = Unwritten::of(
            &call,
            kind,
            STEM.into(),
            rows::sources(&rows),
            move || Ok(rows::sheets(rows, &[], kind)),
            sums,
        )
        .await?;
        let mut outcome = unwritten.outcome.noting(
            (unchecked > 0)
                .then(|| format!("{} could not be checked; `doubts` has the cause.", plural(unchecked, "record"))),
        );
        let only_printed = checks.iter().filter(|check| check.entry.reason == Some(Reason::OnlyPrinted)).count();
        outcome = outcome.noting(advice_on_labels(only_printed, &unused_labels, false));
        if contradicted > 0 {
            let warning = format!("{} contradicted, and written as given.", plural(contradicted, "value"));
            outcome = outcome.warning(
                Risk::MisreadImage,
                &warning,
                "Look at those in `checks`, and save again with `overwrite`.",
            );
        }
        Ok(Unwritten { outcome, saved: Saved { checks: Some(checks), ..unwritten.saved }, ..unwritten })
    }
}

impl Record {
    async fn check(&self, call: &Call, readers: &Readers) -> Result<Checked> {
        let mut source = Source::from_path(self.file_path.clone());
        (source.selection.page, source.selection.password) = (self.page, self.password.clone().map(Into::into));
        let pages = Pages::chosen(self.pages.clone(), &mut source, Some(Pages::all()))?;
        let opened = call.open(source, Limits::READ).await?;
        let (facts, pages) = (opened.facts().await, pages.of(opened.document())?);
        // Two records may be about two receipts on one page, so their values are part of what is compared.
        let values = Value::from(self.values.clone());
        let content =
            format!("{} {pages:?} {:?} {}", facts.sha256, self.region, values.get("total").unwrap_or(&Value::Null));
        let read = Job { readers, opened, facts: &facts, pages, region: self.region }.read_to_judge(call).await?;
        let (labels, interest) = (self.labels.clone().unwrap_or_default(), Interest::default());
        let cancelled = interest.lost();
        let judge = move || {
            let judgement = g6_judge::values::judge(&values, &labels, &read.case(&cancelled));
            Ok(Checked { judgement, content, source: SourceFile::from(&facts), gap: read.gap() })
        };
        work::blocking(judge).await
    }
}
