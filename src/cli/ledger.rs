//! The CSV file that `data` fills. It is also the record of what is done, so there is no second file to lose.
//!
//! A row is the file, its fields, its doubts and the hash of its content. The hash comes only with an answer, so a row
//! that failed, that an interruption tore or that lacked a reader has none, and is done again.
//!
//! People sort this file, add columns and save it while a run goes on. So each row is added under a lock to the file
//! as it is then, columns are found by their names, and every other row keeps its very bytes.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::config::environment;
use crate::error::{Code, Error, Result};
use crate::ops::ctx_vision::save::rows::{self, NOT_READ, Row};
use crate::source::{media, unreadable};
use crate::text::{self, pattern};
use crate::workbook::{Content, csv as writing};

/// What a spreadsheet program may have saved the file with since.
const SEPARATORS: [u8; 3] = *b",;\t";

pub struct Ledger {
    path: PathBuf,
    /// The file, its fields, its doubts and its hash.
    titles: Vec<String>,
    /// Those of them that a file need not have.
    optional: &'static [&'static str],
    state: State,
}

/// The file as it was last seen.
#[derive(Default)]
struct State {
    stamp: Option<(u64, std::time::SystemTime)>,
    /// Without the byte-order mark.
    content: String,
    /// Whether the file is that content in UTF-8 with the mark, so that a row can simply be added at its end.
    is_as_written: bool,
    separator: u8,
    /// Where each of the titles stands, and how many columns there are.
    columns: Vec<Option<usize>>,
    width: usize,
    records: Vec<Record>,
}

struct Record {
    cells: Vec<String>,
    bytes: Range<usize>,
}

/// An answered row of an earlier run.
pub struct Earlier {
    pub file: String,
    pub cells: Vec<String>,
    pub doubts: String,
}

fn is_a_hash(cell: &str) -> bool {
    pattern!("^sha256:[0-9a-f]{64}$").is_match(cell)
}

/// What a row that is to be read again has in place of a hash. It fits only while nobody has changed the row.
fn mark_of_a_partial_row(cells: &[String]) -> String {
    const PREFIX: &str = "partial:";
    let own = cells
        .iter()
        .map(|cell| cell.trim_start_matches('\''))
        .filter(|cell| !cell.is_empty() && !cell.starts_with(PREFIX));
    format!("{PREFIX}{:.12}", text::sha256(own.collect::<Vec<_>>().join("\n").as_bytes()))
}

fn stamp_of(facts: &Metadata) -> Option<(u64, std::time::SystemTime)> {
    Some((facts.len(), facts.modified().ok()?))
}

impl Ledger {
    pub fn open(path: &Path, fields: &[String], optional: &'static [&'static str]) -> Result<Self> {
        let titles = ["file".into()]
            .into_iter()
            .chain(fields.iter().map(|field| rows::title(field)))
            .chain(["doubts".into(), "content_hash".into()]);
        let mut ledger = Self { path: path.into(), titles: titles.collect(), optional, state: State::default() };
        let _lock = ledger.lock()?;
        ledger.refresh()?;
        if ledger.state.stamp.is_none_or(|(length, _)| length == 0) {
            ledger.rewrite(ledger.state.content.clone())?;
        }
        Ok(ledger)
    }

    pub fn rows_with(&self, hash: &str) -> Vec<Earlier> {
        self.whole_records()
            .iter()
            .filter(|record| self.hash(record) == hash)
            .map(|record| self.earlier(record))
            .collect()
    }

    pub fn finished(&self) -> impl Iterator<Item = Earlier> {
        self.whole_records().iter().filter(|record| is_a_hash(self.hash(record))).map(|record| self.earlier(record))
    }

    fn earlier(&self, record: &Record) -> Earlier {
        let doubts = self.titles.len() - 2;
        Earlier {
            file: self.cell(record, 0).trim_start_matches('\'').into(),
            cells: (1..doubts).map(|title| self.cell(record, title).into()).collect(),
            doubts: self.cell(record, doubts).into(),
        }
    }

    fn hash<'a>(&self, record: &'a Record) -> &'a str {
        self.cell(record, self.titles.len() - 1)
    }

    /// All but a last line that an interruption tore, and the rows of its document before it.
    fn whole_records(&self) -> &[Record] {
        let State { columns, content, records, .. } = &self.state;
        let is_torn = |last: &&Record| {
            let lacks_cells = last.cells.len() < columns.iter().flatten().count();
            !content.ends_with(['\n', '\r'])
                && !is_a_hash(self.hash(last))
                && (lacks_cells || !self.hash(last).is_empty())
        };
        let Some(torn) = records.last().filter(is_torn) else { return records };
        let of_its_document = records.iter().rev().take_while(|record| self.cell(record, 0) == self.cell(torn, 0));
        &records[..records.len() - of_its_document.count()]
    }

    /// The rows of one document, whose cells are in the order of the fields. They are on the disk when this returns.
    pub fn add(&mut self, rows: &mut [Row], hash: Option<&str>) -> Result<()> {
        let _lock = self.lock()?;
        self.refresh()?;
        let file = rows.first().map(|row| writing::inert(&row.file).into_owned()).unwrap_or_default();
        let (unfinished, kept): (Vec<&Record>, Vec<&Record>) = self
            .state
            .records
            .iter()
            .filter(|record| self.cell(record, 0) == file)
            .partition(|record| self.is_unfinished(record));
        // Another run has done it meanwhile, or a person has typed in what cannot be read.
        if kept.iter().any(|record| hash.is_none_or(|hash| self.hash(record) == hash)) {
            return Ok(());
        }
        // An append can be torn between two rows, where nothing would show it.
        let (mut lines, is_one_row) = (String::new(), rows.len() == 1);
        for row in rows {
            row.doubts.extend(
                (!kept.is_empty()).then(|| "an earlier row has the same file, which may have changed since".into()),
            );
            lines += &self.line(row, hash)?;
        }
        let content = &self.state.content;
        if is_one_row && unfinished.is_empty() && self.state.is_as_written && content.ends_with('\n') {
            return self.append(&lines);
        }
        let mut rest = content.clone();
        unfinished.iter().rev().for_each(|record| rest.replace_range(record.bytes.clone(), ""));
        let end = if rest.ends_with('\n') {
            ""
        } else if rest.ends_with('\r') {
            "\n"
        } else {
            "\r\n"
        };
        self.rewrite(rest + end + &lines)
    }

    fn cell<'a>(&self, record: &'a Record, title: usize) -> &'a str {
        self.state.columns[title].and_then(|column| record.cells.get(column)).map_or("", |cell| cell.trim())
    }

    /// A torn document's row, or a failure or a partial row into which nobody has typed anything.
    fn is_unfinished(&self, record: &Record) -> bool {
        let (doubts, hash) = (self.cell(record, self.titles.len() - 2), self.hash(record));
        let is_a_bare_failure =
            record.cells.iter().filter(|cell| !cell.is_empty()).count() <= 2 && doubts.starts_with(NOT_READ);
        let is_whole = self.whole_records().last().is_some_and(|last| record.bytes.end <= last.bytes.end);
        !is_whole || is_a_bare_failure || hash == mark_of_a_partial_row(&record.cells)
    }

    fn line(&self, row: &Row, hash: Option<&str>) -> Result<String> {
        let has_decimal_commas = self.has_decimal_commas();
        let spelt = |content: &Content| match content {
            Content::Number(..) if has_decimal_commas => content.to_string().replace('.', ","),
            _ => content.to_string(),
        };
        let own = [row.file.clone()].into_iter().chain(row.cells.iter().map(|(_, cell)| spelt(&cell.content)));
        let mut cells = vec![String::new(); self.state.width];
        let fields = own.chain(std::iter::repeat(String::new())).take(self.titles.len() - 2);
        let all = fields.chain([row.all_doubts().join("; "), hash.unwrap_or_default().into()]);
        for (column, cell) in self.state.columns.iter().zip(all).filter_map(|(column, cell)| Some(((*column)?, cell))) {
            cells[column] = cell;
        }
        if let Some(&Some(column)) = self.state.columns.last().filter(|_| row.lacks_a_reader) {
            cells[column] = mark_of_a_partial_row(&cells);
        }
        String::from_utf8(writing::lines(&[cells], self.state.separator)?).map_err(Error::internal)
    }

    /// As the file's numbers have. Without any, semicolons show a spreadsheet that writes them so.
    fn has_decimal_commas(&self) -> bool {
        let mut cells = self.state.records.iter().flat_map(|record| &record.cells);
        self.state.separator != b','
            && cells
                .find(|cell| pattern!(r"^-?\d+[.,]\d\d?$").is_match(cell))
                .map_or(self.state.separator == b';', |number| number.contains(','))
    }

    /// A file of its own, since the ledger itself may be replaced, and a lock on it would bar a spreadsheet program.
    fn lock(&self) -> Result<File> {
        let folder = environment::home().join("locks");
        let name = text::sha256(self.target().to_string_lossy().as_bytes());
        let locked = std::fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join(&name[..16])))
            .and_then(|file| file.lock().map(|()| file));
        locked.map_err(|error| not_written(&folder, &error))
    }

    /// What a symbolic link leads to.
    fn target(&self) -> PathBuf {
        let in_its_folder =
            || Some(std::path::absolute(&self.path).ok()?.parent()?.canonicalize().ok()?.join(self.path.file_name()?));
        self.path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| self.path.clone())
    }

    fn refresh(&mut self) -> Result<()> {
        let stamp = self.path.metadata().ok().as_ref().and_then(stamp_of);
        if stamp.is_some() && stamp == self.state.stamp {
            return Ok(());
        }
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| unreadable(&self.path.to_string_lossy(), &error))?,
        };
        let (content, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(self.refusal(
                "was saved in another encoding than UTF-8",
                "Save it again as \"CSV UTF-8\", or give --csv a new name.",
            ));
        }
        let header =
            || String::from_utf8(writing::lines(std::slice::from_ref(&self.titles), b',')?).map_err(Error::internal);
        let content = if content.trim().is_empty() { header()? } else { content.into_owned() };
        let state = SEPARATORS.into_iter().find_map(|separator| self.parsed(&content, separator)).ok_or_else(|| {
            self.refusal(
                &format!("exists with other columns than this schema gives ({})", self.titles.join(", ")),
                "Give --csv a new name, or use the schema that the file was made with.",
            )
        })?;
        let is_as_written = bytes.strip_prefix(writing::BYTE_ORDER_MARK) == Some(content.as_bytes());
        self.state = State { stamp, is_as_written, content, ..state };
        Ok(())
    }

    fn refusal(&self, fault: &str, remedy: &str) -> Error {
        Code::Input.error(format!("{} {fault}; it was left as it is.", self.path.display()), remedy)
    }

    /// Nothing unless its first row has all the titles that are not optional.
    fn parsed(&self, content: &str, separator: u8) -> Option<State> {
        let mut records = records_in(content, separator, 0);
        let header = (!records.is_empty()).then(|| records.remove(0))?.cells;
        let column = |title: &String| {
            let exact = header.iter().position(|cell| cell == title || *cell == writing::inert(title));
            exact.or_else(|| header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(title)))
        };
        let place = |title: &String| {
            Some(column(title)).filter(|found| found.is_some() || self.optional.contains(&title.as_str()))
        };
        let columns = self.titles.iter().map(place).collect::<Option<_>>()?;
        Some(State { separator, columns, width: header.len(), records, ..State::default() })
    }

    fn append(&mut self, lines: &str) -> Result<()> {
        let append = || {
            let mut file = File::options().append(true).open(&self.path)?;
            let length = file.metadata()?.len();
            let written = file.write_all(lines.as_bytes()).and_then(|()| media::flush_to_disk(&file));
            written.inspect_err(|_| _ = file.set_len(length)).and_then(|()| file.metadata())
        };
        self.state.stamp = stamp_of(&append().map_err(|error| not_written(&self.path, &error))?);
        self.state.records.extend(records_in(lines, self.state.separator, self.state.content.len()));
        self.state.content += lines;
        Ok(())
    }

    /// Whole or not at all, with the mode that the file had.
    fn rewrite(&mut self, content: String) -> Result<()> {
        media::write_whole(&self.target(), &[writing::BYTE_ORDER_MARK, content.as_bytes()].concat(), true)
            .map_err(|error| not_written(&self.path, &error))?;
        self.state.stamp = None;
        self.refresh()
    }
}

/// `offset` is where `content` begins in the file.
fn records_in(content: &str, separator: u8, offset: usize) -> Vec<Record> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(content.as_bytes());
    let mut records: Vec<Record> = Vec::new();
    for record in reader.into_records().flatten() {
        // The parser counts the end of one line to the next record.
        let at = record.position().map_or(0, |position| position.byte() as usize);
        let start = offset + content.len() - content[at..].trim_start_matches(['\r', '\n']).len();
        records.last_mut().into_iter().for_each(|last| last.bytes.end = start);
        records.push(Record { cells: record.iter().map(Into::into).collect(), bytes: start..offset + content.len() });
    }
    records
}

fn not_written(path: &Path, error: &io::Error) -> Error {
    Code::Input.error(
        format!("{} cannot be written: {error}.", path.display()),
        "Close it in other programs, check the free space, and run the command again.",
    )
}
