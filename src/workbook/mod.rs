//! Spreadsheets to take away: typed cells with their doubts, written as a workbook or as CSV.

pub mod csv;
mod xlsx;

use g6_page::value::{self, Date, Notation, Unit, Value, Written, atoms};
use g6_page::wording::Wording;
use rust_decimal::Decimal;

pub use self::xlsx::LONGEST_TEXT;
use crate::error::{Code, Result};
use crate::text::quote;

/// A spreadsheet keeps no more digits of a number.
const MOST_DIGITS: usize = 15;

pub struct Sheet {
    pub name: String,
    /// Empty if it has none.
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub content: Content,
    /// Why a person should look at it, and on which page.
    pub doubt: Option<String>,
    /// Whether the doubt is a slight one: the value is printed, and only its meaning is not shown.
    pub is_only_printed: bool,
    /// Of its document, where that is known.
    pub page: Option<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Content {
    #[default]
    Empty,
    Text(String),
    /// With as many decimals as it is to be shown with.
    Number(Decimal, Beside),
    Percent(Decimal),
    Date(Date),
    Truth(bool),
}

/// What is printed beside a number. A workbook shows it by the cell's format, so that the cell stays a number.
#[derive(Clone, Default, PartialEq)]
pub struct Beside {
    pub currency: Option<&'static str>,
    pub footnote: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Xlsx,
    Csv,
}

impl Kind {
    /// A name with no ending is a workbook's.
    pub fn of(name: &str) -> Result<Self> {
        match name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).as_deref() {
            Some("xlsx") | None => Ok(Self::Xlsx),
            Some("csv") => Ok(Self::Csv),
            Some(_) => Err(Code::Input
                .error(format!("The `name` {} is not a spreadsheet's.", quote(name)), "End it with .xlsx or .csv.")),
        }
    }

    pub fn ending(self) -> &'static str {
        if self == Self::Csv { "csv" } else { "xlsx" }
    }

    pub fn mime_type(self) -> &'static str {
        if self == Self::Csv { "text/csv" } else { "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" }
    }

    /// CSV holds only the first sheet.
    pub fn bytes(self, sheets: &[Sheet]) -> Result<Vec<u8>> {
        match self {
            Self::Xlsx => xlsx::bytes(sheets),
            Self::Csv => csv::bytes(sheets.first()),
        }
    }
}

impl From<Content> for Cell {
    fn from(content: Content) -> Self {
        Self { content, ..Self::default() }
    }
}

impl Content {
    pub fn text(text: impl Into<String>) -> Self {
        Some(text.into()).filter(|text| !text.is_empty()).map_or(Self::Empty, Self::Text)
    }

    /// Nothing for what a spreadsheet would not keep whole.
    pub fn of_value(value: &Value, footnote: Option<String>) -> Option<Self> {
        match value {
            Value::Amount(amount) if !is_kept_whole(amount.size) => None,
            Value::Amount(amount) if amount.is_percent() => footnote.is_none().then(|| Self::Percent(amount.signed())),
            Value::Amount(amount) => {
                Some(Self::Number(amount.signed(), Beside { currency: amount.unit.and_then(Unit::currency), footnote }))
            }
            Value::Date(date) if date.year.is_some() && footnote.is_none() => Some(Self::Date(*date)),
            _ => None,
        }
    }

    /// A string under a key such as `version` or `sort_code` stays as it is.
    pub fn of_member(key: &str, value: &serde_json::Value) -> Self {
        let code = value.as_str().filter(|_| g6_judge::names_codes(&Wording::of_key(key)));
        code.map_or_else(|| Self::of_json(value), Self::text)
    }

    /// A string is a date or a sum of money only where it can be nothing else, so that "004217" keeps its zeros.
    pub fn of_json(value: &serde_json::Value) -> Self {
        match value {
            serde_json::Value::Null => Self::Empty,
            serde_json::Value::Bool(truth) => Self::Truth(*truth),
            serde_json::Value::Number(number) => {
                let text = number.to_string();
                let exact =
                    if text.contains('e') { Decimal::from_scientific(&text) } else { Decimal::from_str_exact(&text) };
                let exact = exact.ok().filter(|exact| exact.trunc().abs().to_string().len() <= MOST_DIGITS);
                exact.map_or_else(|| Self::text(text), |exact| Self::Number(exact, Beside::default()))
            }
            serde_json::Value::String(text) => {
                let is_plain = |written: &Written| match &written.meanings[..] {
                    [Value::Date(_)] => !value::has_a_short_year(&atoms::of_text(text)),
                    [Value::Amount(amount)] => value::is_money(text) && amount.power.is_none() && !amount.is_marked,
                    _ => false,
                };
                Written::of(text, Notation::default())
                    .filter(|written| {
                        is_plain(written) && written.doubt().is_none() && !text.contains(['=', '<', '>', '~'])
                    })
                    .and_then(|written| Self::of_value(&written.meanings[0], None))
                    .unwrap_or_else(|| Self::text(text))
            }
            nested => Self::text(nested.to_string()),
        }
    }
}

fn is_kept_whole(number: Decimal) -> bool {
    number.normalize().mantissa().unsigned_abs().to_string().len() <= MOST_DIGITS
}

impl std::fmt::Display for Content {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => text.fmt(out),
            Self::Number(number, _) => number.fmt(out),
            Self::Percent(number) => write!(out, "{number}%"),
            Self::Date(date) => date.fmt(out),
            Self::Truth(truth) => truth.fmt(out),
        }
    }
}

impl Sheet {
    pub fn doubts(&self) -> usize {
        self.rows.iter().flatten().filter(|cell| cell.doubt.is_some()).count()
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max)
    }
}
