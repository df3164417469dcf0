//! CSV that a spreadsheet opens as it was meant, and in which no cell can run as a formula.

use std::borrow::Cow;

use super::{Cell, Content, Sheet};
use crate::error::{Error, Result};
use crate::text::{pattern, quote};

/// Without it, Excel reads the file in the system's old code page.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn bytes(sheet: Option<&Sheet>) -> Result<Vec<u8>> {
    Ok([BYTE_ORDER_MARK, &lines(&sheet.map(texts).unwrap_or_default(), b',')?].concat())
}

/// CSV has no comments, so a last column holds each row's doubts, unless the sheet has one.
pub fn texts(sheet: &Sheet) -> Vec<Vec<String>> {
    let adds_doubts = sheet.doubts() > 0 && !sheet.lists_doubts();
    let header = sheet.header.iter().cloned().chain(adds_doubts.then(|| "doubts".into()));
    let mut rows = Vec::from_iter((!sheet.header.is_empty()).then(|| header.collect()));
    let are_mixed: Vec<bool> = (0..sheet.width()).map(|column| has_several_currencies(sheet, column)).collect();
    for row in &sheet.rows {
        let doubts =
            adds_doubts.then(|| row.iter().filter_map(|cell| cell.doubt.as_deref()).collect::<Vec<_>>().join(" "));
        let cells = row.iter().zip(&are_mixed).map(|(cell, &is_mixed)| match currency_of(cell).filter(|_| is_mixed) {
            Some(currency) => format!("{currency} {}", cell.content),
            None => cell.content.to_string(),
        });
        rows.push(cells.chain(doubts).collect());
    }
    rows
}

fn currency_of(cell: &Cell) -> Option<&str> {
    if let Content::Number(_, beside) = &cell.content { beside.currency.as_deref() } else { None }
}

/// CSV has no formats, so such a column keeps its currencies as text.
fn has_several_currencies(sheet: &Sheet, column: usize) -> bool {
    let mut currencies = sheet.rows.iter().filter_map(|row| currency_of(row.get(column)?));
    currencies.next().is_some_and(|first| currencies.any(|other| other != first))
}

pub fn lines(rows: &[Vec<String>], separator: u8) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell).into_owned())).map_err(Error::internal)?;
    }
    writer.into_inner().map_err(Error::internal)
}

/// A warning, if a spreadsheet program would take an identifier among the cells for a number. CSV cannot mark text.
pub fn spoiling(rows: &[Vec<String>]) -> Option<String> {
    let spoilt = rows.iter().flatten().find(|cell| pattern!(r"^(?:0\d+|\d+[eE]\d+|\d{16,})$").is_match(cell))?;
    Some(format!(
        "A spreadsheet program opens identifiers such as {} in a CSV file as numbers, and changes them. Import \
         their columns as text, or save as .xlsx.",
        quote(spoilt)
    ))
}

/// A leading apostrophe makes a cell text. A signed amount is left a number.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let starts_a_formula = pattern!(r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])").is_match(cell);
    let is_an_amount =
        pattern!(r"^(?:-|[-+][$€£¥]?\d*[.,]?\d[\d.,']*%?|-[\d ]*\d[.,]\d+|-\d[\d.,]* ?€)$").is_match(cell);
    if starts_a_formula && !is_an_amount { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_that_a_spreadsheet_would_change_are_warned_of() {
        let warns = |cell: &str| spoiling(&[vec![cell.into()]]).is_some();
        assert!(["004217", "12E3", "9400111899223197428490"].into_iter().all(warns));
        assert!(!["0", "0.5", "4217", "A004217", "2026-03-04"].into_iter().any(warns));
    }

    #[test]
    fn formulas_become_text_and_amounts_stay() {
        for cell in ["=1+1", " =A1", "@SUM(A1)", "-2+3", "+cmd|x", "\t1", "＝1", "-1-A1"] {
            assert_eq!(inert(cell), format!("'{cell}"));
        }
        for cell in ["-9.99", "-1,234.50", "-1 234,50", "+5%", "-$4", "-", "a=b", "", "'=1"] {
            assert_eq!(inert(cell), cell);
        }
    }
}
