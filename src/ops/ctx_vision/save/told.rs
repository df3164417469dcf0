//! What an agent with no file tools is told of a spreadsheet: its doubts, and its rows.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::workbook::{Sheet, csv};

/// In bytes: about 250 transactions, which leaves a brief reply room for its doubts.
const MOST_DATA: usize = 20_000;

#[derive(Serialize, JsonSchema)]
pub struct Doubted {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    /// Such as "C4". Where there are several worksheets, "'Table 2'!C4".
    cell: String,
    reason: String,
}

pub fn doubted(sheets: &[Sheet]) -> Vec<Doubted> {
    let mut doubted = Vec::new();
    for sheet in sheets {
        for (row, cells) in sheet.rows.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                let told = |reason| Doubted {
                    file: sheet.file_of(row),
                    page: cell.page,
                    cell: sheet.address(row, column, sheets.len() > 1),
                    reason,
                };
                doubted.extend(cell.doubt.clone().map(told));
            }
        }
    }
    doubted
}

/// As many whole worksheets as fit, and their count. Each after the first follows a line with its name.
pub fn data(sheets: &[Sheet]) -> Result<(String, usize)> {
    let mut data = String::new();
    for (count, sheet) in sheets.iter().enumerate() {
        if sheet.rows.len() > MOST_DATA {
            return Ok((data, count));
        }
        let rows =
            String::from_utf8(csv::lines(&csv::texts(sheet), b',')?).map_err(Error::internal)?.replace("\r\n", "\n");
        let name = if count == 0 { String::new() } else { format!("\n# {}\n", sheet.name) };
        if data.len() + name.len() + rows.len() > MOST_DATA {
            return Ok((data, count));
        }
        data.extend([name, rows]);
    }
    Ok((data, sheets.len()))
}
