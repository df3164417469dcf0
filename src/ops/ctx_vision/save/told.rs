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

/// `file` is the one that all rows come from. Without it, each row names its own in its first cell.
pub fn doubted(sheets: &[Sheet], file: Option<&str>) -> Vec<Doubted> {
    let mut doubted = Vec::new();
    for sheet in sheets {
        let prefix = if sheets.len() > 1 { format!("'{}'!", sheet.name) } else { String::new() };
        for (row, cells) in (u32::from(!sheet.header.is_empty())..).zip(&sheet.rows) {
            for (column, cell) in (0..=u16::MAX).zip(cells) {
                doubted.extend(cell.doubt.clone().map(|reason| Doubted {
                    file: file.map_or_else(|| cells[0].content.to_string(), Into::into),
                    page: cell.page,
                    cell: prefix.clone() + &rust_xlsxwriter::utility::row_col_to_cell(row, column),
                    reason,
                }));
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
