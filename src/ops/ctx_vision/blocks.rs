//! A reading's blocks, and its outline, as `read_text` gives them.

use std::sync::Arc;

use g6_page::{Content, Reading, Table};
use schemars::JsonSchema;
use serde::Serialize;

use crate::ops::reading::Place;
use crate::text::clip;

/// In characters, so that the outline of a few hundred pages fits one reply.
const LONGEST_ENTRY: usize = 120;

#[derive(Serialize, JsonSchema)]
pub struct Block {
    kind: &'static str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(flatten)]
    grid: Option<Grid>,
}

#[derive(Serialize, JsonSchema)]
struct Grid {
    rows: Vec<Vec<String>>,
    header_rows: usize,
    continues: bool,
    spans: Vec<Span>,
}

#[derive(Serialize, JsonSchema)]
struct Span {
    row: usize,
    column: usize,
    rows: usize,
    columns: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Entry {
    Heading { level: usize, text: String, page: u32 },
    Table { table: String, rows: usize, page: u32 },
}

pub fn shown(reading: &Reading) -> impl Iterator<Item = &g6_page::Block> {
    reading.blocks.iter().filter(|block| !block.is_furniture)
}

pub fn all(readings: &[Arc<Reading>]) -> Vec<Block> {
    readings.iter().flat_map(|reading| shown(reading).map(|own| block(own, reading.page))).collect()
}

fn block(block: &g6_page::Block, page: u32) -> Block {
    let (text, place) = (block.content.passage().map(ToString::to_string), Place { page, r#box: block.place });
    let plain = Block { kind: block.content.kind(), place, level: None, text, grid: None };
    match &block.content {
        Content::Heading { level, .. } => Block { level: Some(*level), ..plain },
        Content::Code(text) => Block { text: Some(text.clone()), ..plain },
        Content::Table(table) => Block { grid: Some(grid(table)), ..plain },
        Content::Paragraph(_) | Content::Figure(_) | Content::Stamp(_) | Content::Picture => plain,
    }
}

fn grid(table: &Table) -> Grid {
    let mut spans = Vec::new();
    for (row, cells) in table.rows.iter().enumerate() {
        let spanning = cells.iter().enumerate().filter(|(_, cell)| cell.rows > 1 || cell.columns > 1);
        spans.extend(spanning.map(|(column, cell)| Span { row, column, rows: cell.rows, columns: cell.columns }));
    }
    Grid { rows: table.texts(), header_rows: table.header_rows(), continues: table.continues, spans }
}

/// A table that goes on over pages is listed once, with all its rows.
pub fn outline(readings: &[Arc<Reading>]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (page, block) in readings.iter().flat_map(|reading| shown(reading).map(|block| (reading.page, block))) {
        match &block.content {
            Content::Heading { level, text } => {
                entries.push(Entry::Heading { level: *level, text: clip(&text.to_string(), LONGEST_ENTRY), page })
            }
            Content::Table(table) => {
                let body = table.rows.len() - table.header_rows();
                match entries.iter_mut().rfind(|entry| matches!(entry, Entry::Table { .. })) {
                    Some(Entry::Table { rows, .. }) if table.continues => *rows += body,
                    _ => {
                        entries.push(Entry::Table { table: clip(&header_line(table), LONGEST_ENTRY), rows: body, page })
                    }
                }
            }
            _ => {}
        }
    }
    entries
}

/// Of a table with no header, its first row.
fn header_line(table: &Table) -> String {
    let of_column = |column: usize| {
        if table.header_rows() > 0 { table.heading(column) } else { table.rows[0][column].text.to_string() }
    };
    (0..table.columns.len()).map(of_column).collect::<Vec<_>>().join(" | ")
}
