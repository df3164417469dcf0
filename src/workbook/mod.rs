//! Spreadsheets to take away: typed cells with their doubts, written as a workbook or as CSV.

pub mod csv;
mod xlsx;

use g6_page::Rect;
use g6_page::value::{self, Date, Notation, Unit, Value, Written, atoms};
use g6_page::wording::Wording;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use self::xlsx::LONGEST_TEXT;
use crate::error::{Code, Result};
use crate::text::quote;

/// A spreadsheet keeps no more digits of a number.
const MOST_DIGITS: usize = 15;

/// A review's record holds these as they are, so a change to them needs a new version of that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    /// Empty if it has none.
    pub header: Vec<String>,
    /// The file that all rows come from. Without it, each row names its own in its first cell.
    pub file: Option<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub content: Content,
    /// Why a person should look at it, and on which page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    pub gravity: Gravity,
    /// Of its document, where that is known, and its place there in source pixels.
    pub page: Option<u32>,
    pub place: Option<Rect>,
    /// What the page has instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    /// A comment that is no doubt.
    #[serde(skip)]
    pub remark: Option<String>,
}

/// Of a doubt, the worst first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gravity {
    /// The page or a sum speaks against it.
    Wrong,
    #[default]
    Open,
    /// It is printed, and only its meaning is not shown.
    Slight,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    #[default]
    Empty,
    Text(String),
    /// With as many decimals as it is to be shown with.
    Number(#[serde(with = "as_digits")] Decimal, Beside),
    Percent(#[serde(with = "as_digits")] Decimal),
    Date(Date),
    Truth(bool),
}

/// A float would lose a number's last zeros.
mod as_digits {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &super::Decimal, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<super::Decimal, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

/// What is printed beside a number. A workbook shows it by the cell's format, so that the cell stays a number.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Beside {
    pub currency: Option<String>,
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

    pub fn as_json(&self) -> serde_json::Value {
        match self {
            Self::Empty => serde_json::Value::Null,
            Self::Truth(truth) => (*truth).into(),
            Self::Number(number, _) => {
                number.to_string().parse::<serde_json::Number>().map_or_else(|_| self.to_string().into(), Into::into)
            }
            _ => self.to_string().into(),
        }
    }

    /// Nothing for what a spreadsheet would not keep whole.
    pub fn of_value(value: &Value, footnote: Option<String>) -> Option<Self> {
        match value {
            Value::Amount(amount) if !is_kept_whole(amount.size) => None,
            Value::Amount(amount) if amount.is_percent() => footnote.is_none().then(|| Self::Percent(amount.signed())),
            Value::Amount(amount) => Some(Self::Number(
                amount.signed(),
                Beside { currency: amount.unit.and_then(Unit::currency).map(Into::into), footnote },
            )),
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
    pub fn file_of(&self, row: usize) -> String {
        self.file.clone().or_else(|| Some(self.rows.get(row)?.first()?.content.to_string())).unwrap_or_default()
    }

    /// Such as "C4", or with its name "'Table 2'!C4". Rows and columns are counted from 0, and from under the header.
    pub fn address(&self, row: usize, column: usize, with_its_name: bool) -> String {
        let row = u32::try_from(row + usize::from(!self.header.is_empty())).unwrap_or_default();
        let cell = rust_xlsxwriter::utility::row_col_to_cell(row, column.try_into().unwrap_or_default());
        if with_its_name { format!("'{}'!{cell}", self.name) } else { cell }
    }

    /// Whether its last column repeats each row's doubts.
    pub fn lists_doubts(&self) -> bool {
        self.file.is_none() && self.header.last().is_some_and(|last| last == "doubts")
    }

    pub fn doubts(&self) -> usize {
        self.rows.iter().flatten().filter(|cell| cell.doubt.is_some()).count()
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max)
    }
}
