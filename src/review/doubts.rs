//! A record's doubts as a person meets them, and what they type as a cell's new content.

use std::collections::HashMap;

use g6_page::value::{Notation, Value, Written};
use schemars::JsonSchema;
use serde::Serialize;

use super::record::{CellAt, Decision, Record};
use crate::error::{Code, Result};
use crate::text::{clip, quote};
use crate::workbook::{Beside, Cell, Content, Sheet};

/// In characters. No value that is checked by eye is longer, and the view's list must stay small.
const LONGEST_TEXT: usize = 400;

#[derive(Serialize)]
pub struct Doubt {
    pub at: CellAt,
    pub file: String,
    pub page: Option<u32>,
    pub cell: String,
    /// Its column's heading.
    pub label: String,
    pub was: String,
    pub printed: Option<String>,
    pub reason: String,
    /// False for a doubt about a whole row, which can only be taken note of.
    pub is_a_value: bool,
    pub decision: Option<String>,
}

/// A decision as the model is told of it.
#[derive(Serialize, JsonSchema)]
pub struct Decided {
    file: String,
    cell: String,
    was: serde_json::Value,
    value: serde_json::Value,
}

impl Record {
    pub fn cell(&self, at: CellAt) -> Option<(&Sheet, &Cell)> {
        let sheet = self.sheets.get(at.sheet)?;
        Some((sheet, sheet.rows.get(at.row)?.get(at.column)?))
    }

    pub fn cells(&self) -> impl Iterator<Item = (CellAt, &Sheet, &Cell)> {
        let rows = self
            .sheets
            .iter()
            .enumerate()
            .flat_map(|(number, sheet)| sheet.rows.iter().enumerate().map(move |row| (number, sheet, row)));
        rows.flat_map(|(number, sheet, (row, cells))| {
            cells.iter().enumerate().map(move |(column, cell)| (CellAt { sheet: number, row, column }, sheet, cell))
        })
    }

    fn address(&self, at: CellAt) -> String {
        self.sheets[at.sheet].address(at.row, at.column, self.sheets.len() > 1)
    }

    /// The worst first, and else in the order of the rows, so that a statement begins where its sum first goes wrong.
    pub fn doubts(&self) -> Vec<Doubt> {
        let decisions: HashMap<CellAt, &Content> = self.decisions.iter().map(|own| (own.at, &own.value)).collect();
        let mut doubted: Vec<_> = self.cells().filter(|(_, _, cell)| cell.doubt.is_some()).collect();
        doubted.sort_by_key(|(_, _, cell)| cell.gravity);
        let doubt = |(at, sheet, cell): (CellAt, &Sheet, &Cell)| Doubt {
            at,
            file: sheet.file_of(at.row),
            page: cell.page,
            cell: self.address(at),
            label: sheet.header.get(at.column).cloned().unwrap_or_default(),
            was: clip(&cell.content.to_string(), LONGEST_TEXT),
            printed: cell.printed.clone(),
            reason: clip(cell.doubt.as_deref().unwrap_or_default(), LONGEST_TEXT),
            is_a_value: (at.column > 0 || sheet.file.is_some())
                && cell.content.to_string().chars().count() <= LONGEST_TEXT,
            decision: decisions.get(&at).map(|value| clip(&value.to_string(), LONGEST_TEXT)),
        };
        doubted.into_iter().map(doubt).collect()
    }

    pub fn decided(&self) -> Vec<Decided> {
        let told = |Decision { at, value }: &Decision| {
            let (sheet, cell) = self.cell(*at)?;
            Some(Decided {
                file: sheet.file_of(at.row),
                cell: self.address(*at),
                was: cell.content.as_json(),
                value: value.as_json(),
            })
        };
        self.decisions.iter().filter_map(told).collect()
    }

    /// Nothing typed takes a decision back.
    pub fn decide(&mut self, at: CellAt, typed: Option<&str>) -> Result<()> {
        let doubted = self.cell(at).filter(|(_, cell)| cell.doubt.is_some());
        let (_, cell) = doubted.ok_or_else(|| {
            Code::Input.error("That cell has no doubt.", "The spreadsheet was saved anew: open its review again.")
        })?;
        let value = typed.map(|typed| content_of(typed.trim(), &cell.content)).transpose()?;
        self.decisions.retain(|own| own.at != at);
        self.decisions.extend(value.map(|value| Decision { at, value }));
        Ok(())
    }
}

/// A number stays a number and a date a date, so that no sum passes over what a person typed.
fn content_of(typed: &str, was: &Content) -> Result<Content> {
    let written = Written::of(typed, Notation::default()).filter(|own| own.doubt().is_none());
    let value = written.as_ref().and_then(|own| own.meanings.first());
    match (was, value.and_then(|value| Content::of_value(value, None))) {
        _ if typed == clip(&was.to_string(), LONGEST_TEXT) => Ok(was.clone()),
        _ if typed.is_empty() => Ok(Content::Empty),
        (Content::Number(_, old), Some(Content::Number(number, new))) => {
            Ok(Content::Number(number, Beside { currency: new.currency.or(old.currency.clone()), footnote: None }))
        }
        (Content::Percent(_), Some(Content::Number(number, _) | Content::Percent(number))) => {
            Ok(Content::Percent(number))
        }
        (Content::Date(_), Some(date @ Content::Date(_))) => Ok(date),
        (Content::Number(..) | Content::Percent(_), _) => Err(Code::Input.error(
            format!("{} is not a number, or can be read in two ways.", quote(typed)),
            "Type it with no separator of thousands, such as 1250 or 1.25.",
        )),
        (Content::Date(_), _) => Err(Code::Input
            .error(format!("{} is not a date, or can be read in two ways.", quote(typed)), "Type it as 2026-03-14.")),
        (Content::Empty, Some(content)) if matches!(value, Some(Value::Amount(_))) => Ok(content),
        _ => Ok(Content::of_json(&typed.into())),
    }
}
