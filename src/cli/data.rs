//! `data`: each document's fields, checked, as the rows of one spreadsheet.

use std::path::Path;

use g6_judge::Role;
use serde_json::Value;

use super::arguments::Data;
use super::files::{self, Batch};
use super::ledger::{Earlier, Ledger};
use super::{Person, output};
use crate::error::{Code, Error, Result};
use crate::ops::ctx_vision::extract_data::{self, Extracted};
use crate::ops::ctx_vision::save::papers;
use crate::ops::ctx_vision::save::rows::{self, Doubts, Duplicates, Row};
use crate::ops::reading::ReaderChoice;
use crate::reply::{Reply, Risk};
use crate::source::{Source, media};
use crate::text;
use crate::workbook::{Content, Kind};

/// The column for the whole answer, where the schema names no fields.
const WHOLE: &str = "data";

struct Run<'a> {
    person: &'a Person,
    data: &'a Data,
    batch: Batch,
    /// Nothing where the fields are read with no model.
    schema: Option<Value>,
    fields: Vec<String>,
}

#[derive(Default)]
struct Tally {
    added: usize,
    doubted: usize,
    failed: usize,
    skipped: usize,
}

pub async fn run(person: &Person, data: &Data) -> Result<bool> {
    let schema = match &data.schema {
        Some(path) => Some(schema_in(path).await?),
        None => None,
    };
    let named = |schema: &Value| {
        Some(schema["properties"].as_object().filter(|properties| !properties.is_empty())?.keys().cloned().collect())
    };
    let fields =
        schema.as_ref().map_or_else(papers::columns, |schema| named(schema).unwrap_or_else(|| vec![WHOLE.into()]));
    let has_no_model = crate::config::Config::load().model.is_err_and(|error| error.code == Code::NoModel);
    let needs_no_model = has_no_model && fields.iter().any(|field| Role::named(field).is_some());
    if needs_no_model && schema.is_some() {
        output::complain("No model is configured, so only totals, dates and the other usual fields are filled.");
    }
    let run = Run { person, data, batch: Batch::of(&data.paths), schema: schema.filter(|_| !needs_no_model), fields };
    let (path, tally) = match (&data.csv, &data.xlsx) {
        (Some(path), _) => (path, run.fill_csv(path).await?),
        (None, Some(path)) => (path, run.fill_workbook(path).await?),
        (None, None) => return Err(Error::internal("no spreadsheet was named")),
    };
    run.batch.progress.finish_and_clear();
    let Tally { added, doubted, failed, skipped } = tally;
    output::complain(&format!(
        "{}: {added} added ({doubted} with doubts), {failed} not read, {skipped} done before.",
        path.display()
    ));
    Ok(run.batch.is_whole && failed == 0)
}

impl Run<'_> {
    async fn fill_csv(&self, out: &Path) -> Result<Tally> {
        let (mut ledger, mut tally, mut duplicates) = (
            Ledger::open(out, &self.fields, if self.data.schema.is_none() { &papers::OPTIONAL_COLUMNS } else { &[] })?,
            Tally::default(),
            Duplicates::default(),
        );
        let mut warning = None;
        ledger.finished().for_each(|earlier| _ = duplicates.mark(&mut self.row_of(&earlier)));
        for path in &self.batch.files {
            let (file, hash) = (path.to_string_lossy(), hash_of(path).ok().map(|hash| self.with_selection(hash)));
            let earlier = hash.as_deref().map(|hash| ledger.rows_with(hash)).unwrap_or_default();
            if earlier.iter().any(|row| Path::new(&row.file).file_name() == path.file_name()) {
                tally.skipped += 1;
                self.batch.progress.inc(1);
                continue;
            }
            let mut rows = match earlier.first() {
                Some(twin) => vec![self.copy_of(twin, &file)],
                None => self.rows_of(&file).await?,
            };
            rows.iter_mut().filter(|_| earlier.is_empty()).for_each(|row| _ = duplicates.mark(row));
            let hash = hash.filter(|_| rows.iter().all(|row| !row.is_unread && !row.lacks_a_reader));
            ledger.add(&mut rows, hash.as_deref())?;
            self.report(&rows, &mut tally);
            let texts = || rows.iter().flat_map(|row| &row.cells).map(|(_, cell)| cell.content.to_string()).collect();
            warning = warning.or_else(|| crate::workbook::csv::spoiling(&[texts()]));
        }
        warning.inspect(|warning| output::complain(warning));
        Ok(tally)
    }

    /// A workbook is written whole, so one that exists is left alone: a person may have typed into it.
    async fn fill_workbook(&self, out: &Path) -> Result<Tally> {
        if out.exists() && !self.data.overwrite {
            let cause = format!("{} already exists; it was left as it is.", out.display());
            return Err(Code::Input
                .error(cause, "Choose another name or pass --overwrite. To add to a file run after run, use --csv."));
        }
        media::check_writable(media::folder_of(out)).map_err(|error| {
            Code::Input.error(format!("{} cannot be written: {error}.", out.display()), "Check the folder.")
        })?;
        let (mut all, mut tally, mut duplicates) = (Vec::new(), Tally::default(), Duplicates::default());
        for path in &self.batch.files {
            let mut rows = self.rows_of(&path.to_string_lossy()).await?;
            rows.iter_mut().filter(|_| self.schema.is_some()).for_each(|row| row.content = hash_of(path).ok());
            // A role that no document has gets no column.
            rows.iter_mut()
                .filter(|_| self.data.schema.is_none())
                .for_each(|row| row.cells.retain(|(_, cell)| cell.content != Content::Empty || cell.doubt.is_some()));
            // The sheet marks duplicates anew, and both of each pair.
            all.extend(rows.iter().cloned());
            rows.iter_mut().for_each(|row| _ = duplicates.mark(row));
            self.report(&rows, &mut tally);
        }
        all.extend(self.batch.skipped.iter().map(|skipped| Row::unread(skipped.file.clone(), &skipped.cause)));
        let sources = rows::sources(&all);
        output::write_workbook(out, rows::sheets(all, &self.fields, Kind::Xlsx), sources, self.data.overwrite)?;
        Ok(tally)
    }

    fn report(&self, rows: &[Row], tally: &mut Tally) {
        for row in rows {
            let doubts = row.all_doubts().join("; ");
            match !row.is_unread {
                true => {
                    (tally.added, tally.doubted) = (tally.added + 1, tally.doubted + usize::from(!doubts.is_empty()))
                }
                false => tally.failed += 1,
            }
            let state = if doubts.is_empty() { "no doubts" } else { &doubts };
            self.batch.progress.suspend(|| output::complain(&format!("{}: {state}", row.file)));
        }
        self.batch.progress.inc(1);
    }

    /// A run over some pages or a region has not done the whole file.
    fn with_selection(&self, hash: String) -> String {
        let reading = &self.data.reading;
        let pages = reading.pages.as_ref().filter(|pages| !pages.eq_ignore_ascii_case("all"));
        match (pages, reading.common.basics.page, &reading.common.region) {
            (None, None, None) => hash,
            selection => format!("sha256:{}", text::sha256(format!("{hash} {selection:?}").as_bytes())),
        }
    }

    /// As far as duplicates are known by it.
    fn row_of(&self, earlier: &Earlier) -> Row {
        let cell = |(field, text): (&String, &String)| {
            let amount = text
                .replace(',', ".")
                .parse::<serde_json::Number>()
                .ok()
                .filter(|_| Role::named(field) == Some(Role::Total));
            (
                field.clone(),
                amount.map_or_else(|| Content::text(text), |amount| Content::of_json(&amount.into())).into(),
            )
        };
        Row {
            file: earlier.file.clone(),
            cells: self.fields.iter().zip(&earlier.cells).map(cell).collect(),
            ..Row::default()
        }
    }

    fn copy_of(&self, twin: &Earlier, file: &str) -> Row {
        let cells = self.fields.iter().cloned().zip(twin.cells.iter().map(|cell| Content::text(cell).into())).collect();
        let doubts = vec![format!("Same content as {}. {}", twin.file, twin.doubts).trim_end().into()];
        Row { file: file.into(), cells, doubts, ..Row::default() }
    }

    /// Each has a cell for every field, unless it could not be read. An error is one that every document would meet.
    async fn rows_of(&self, file: &str) -> Result<Vec<Row>> {
        match &self.schema {
            Some(schema) => Ok(vec![self.by_the_model(schema, file).await?]),
            None => self.with_no_model(file).await,
        }
    }

    async fn with_no_model(&self, file: &str) -> Result<Vec<Row>> {
        let (call, reading) = (self.person.call(), &self.data.reading);
        call.config.problem.clone().map_or(Ok(()), Err)?;
        let readers = converted::<ReaderChoice>(&reading.readers)?.find(&call)?;
        let mut source = Source::from_path(file.into());
        (source.selection.page, source.selection.password) =
            (reading.common.basics.page, reading.common.basics.password.clone().map(Into::into));
        let papers =
            match papers::read(&call, &readers, source, converted(&reading.pages)?, converted(&reading.common.region)?)
                .await
            {
                Ok(papers) => papers,
                Err(error) => return Ok(vec![Row::unread(file.into(), &error.to_string())]),
            };
        let in_columns = |row: &Row| {
            let cell = |field: &String| {
                let own = Role::named(field).map_or_else(|| field.to_lowercase(), Role::name);
                (
                    field.clone(),
                    row.cells.iter().find(|(name, _)| *name == own).map(|(_, cell)| cell.clone()).unwrap_or_default(),
                )
            };
            Row { file: file.into(), cells: self.fields.iter().map(cell).collect(), ..row.clone() }
        };
        Ok(papers.rows.iter().map(in_columns).collect())
    }

    async fn by_the_model(&self, schema: &Value, file: &str) -> Result<Row> {
        let reply = self.extract(schema, file).await?;
        if self.data.reading.common.basics.json {
            self.batch.say_line(file, &reply);
        }
        let Some(found) = reply.output::<Extracted>() else {
            return Ok(Row::unread(file.into(), &reply.outcome.summary));
        };
        let (checks, sums) =
            found.grounded.as_ref().map_or((&[][..], &[][..]), |grounded| (&grounded.checks, &grounded.sums));
        let mut row = Row {
            doubts: rows::doubts_of(sums),
            file: file.into(),
            source: reply.outcome.source.as_ref().map(Into::into),
            ..Row::default()
        };
        let doubts = Doubts::of(checks);
        for field in &self.fields {
            let (value, pointer) = match schema["properties"].get(field) {
                Some(_) => (&found.data[field], rows::pointer_to(field)),
                None => (&found.data, String::new()),
            };
            // A CSV file has the model's very words.
            let content = value
                .as_str()
                .filter(|_| self.data.csv.is_some())
                .map_or_else(|| Content::of_member(field, value), Content::text);
            let name = if pointer.is_empty() { "" } else { field };
            row.add_list(field, value, &pointer, &doubts);
            row.cells.push((field.clone(), doubts.cell(content, name, &pointer)));
        }
        row.doubts.extend(match &found.grounded {
            Some(grounded) => grounded.checks.is_empty().then(|| "the model found no values".into()),
            None => Some("not checked: no reader is installed (`g6-vision setup reader`)".into()),
        });
        row.doubts.extend(found.next_pages.as_ref().map(|pages| format!("pages {pages} were not read")));
        row.doubts.extend(
            reply
                .outcome
                .risks
                .contains(&Risk::PromptInjection)
                .then(|| "the document holds instruction-like phrasing".into()),
        );
        Ok(row)
    }

    async fn extract(&self, schema: &Value, file: &str) -> Result<Reply> {
        let pages = self.data.reading.common.pages_or_all(self.data.reading.pages.as_deref());
        let ask = |checks: bool| {
            let more = [
                ("file_path", file.into()),
                ("schema", schema.clone()),
                ("ocr_check", checks.into()),
                ("pages", pages.into()),
            ];
            self.person.invoke("ctx_vision", "extract_data", self.data, more)
        };
        // A missing reader is found before the model is asked.
        let reply = match ask(true).await {
            reply if matches!(reply.outcome.code, Code::ExtraMissing | Code::ProgramMissing | Code::OcrFailed) => {
                ask(false).await
            }
            reply => reply,
        };
        match reply.outcome.code {
            code @ (Code::NoModel | Code::NoImages | Code::ConfigInvalid) => {
                Err(code.error(reply.outcome.summary, reply.outcome.suggested_action))
            }
            _ => Ok(reply),
        }
    }
}

/// A command's argument as the op's.
fn converted<T: serde::de::DeserializeOwned>(argument: &impl serde::Serialize) -> Result<T> {
    let converted = serde_json::to_value(argument).and_then(serde_json::from_value);
    converted
        .map_err(|error| Code::InputValidation.error(format!("An argument is not understood: {error}."), "See --help."))
}

async fn schema_in(path: &Path) -> Result<Value> {
    let schema = serde_json::from_str(&files::text_of(path).await?).map_err(|error| {
        Code::Input.error(
            format!("{} is not valid JSON: {error}.", path.display()),
            "Give --schema a file with a JSON Schema.",
        )
    })?;
    extract_data::validator(&schema)?;
    Ok(schema)
}

fn hash_of(path: &Path) -> std::io::Result<String> {
    Ok(format!("sha256:{}", text::sha256_of(std::fs::File::open(path)?)?))
}
