//! Spreadsheets to take away: typed cells with their doubts, written as a workbook or as CSV.

pub mod csv;
mod xlsx;

use g6_page::value::{Date, Notation, Value, Written};
use rust_decimal::Decimal;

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
}

#[derive(Clone, Default, PartialEq)]
pub enum Content {
    #[default]
    Empty,
    Text(String),
    /// With as many decimals as it is to be shown with.
    Number(Decimal),
    Percent(Decimal),
    Date(Date),
    Truth(bool),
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

    pub fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::Amount(amount) if amount.is_percent() => Some(Self::Percent(amount.signed())),
            Value::Amount(amount) => Some(Self::Number(amount.signed())),
            Value::Date(date) if date.year.is_some() => Some(Self::Date(*date)),
            _ => None,
        }
    }

    /// A string is a date or a sum of money only where it can be nothing else, so that "004217" keeps its zeros.
    pub fn of_json(value: &serde_json::Value) -> Self {
        match value {
            serde_json::Value::Null => Self::Empty,
            serde_json::Value::Bool(truth) => Self::Truth(*truth),
            serde_json::Value::Number(number) => {
                let exact = number
                    .to_string()
                    .parse::<Decimal>()
                    .ok()
                    .filter(|exact| exact.trunc().abs().to_string().len() <= MOST_DIGITS);
                exact.map_or_else(|| Self::text(number.to_string()), Self::Number)
            }
            serde_json::Value::String(text) => {
                let written = Written::of(text, Notation::default())
                    .filter(|written| written.meanings.len() == 1 && !text.contains(['=', '<', '>', '~']));
                let is_plain = |written: &Written| {
                    written.is_date()
                        || (g6_page::value::is_money(text)
                            && written.amount().is_some_and(|amount| amount.power.is_none()))
                };
                written
                    .filter(is_plain)
                    .and_then(|written| Self::of_value(&written.meanings[0]))
                    .unwrap_or_else(|| Self::text(text))
            }
            nested => Self::text(nested.to_string()),
        }
    }
}

impl std::fmt::Display for Content {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => text.fmt(out),
            Self::Number(number) => number.fmt(out),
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
