//! A workbook with fitted columns, a frozen header, and a colour and a comment on each doubtful cell.

use g6_judge::Role;
use rust_decimal::Decimal;
use rust_xlsxwriter::{Color, ExcelDateTime, Format, FormatBorder, Note, Workbook, Worksheet, XlsxError};

use super::{Beside, Cell, Content, Gravity, Sheet};
use crate::error::{Code, Result};
use crate::text::clip;

const HEADER: Color = Color::RGB(0xE8_EC_F1);
const DOUBTFUL: Color = Color::RGB(0xFF_E6_99);
const ONLY_PRINTED: Color = Color::RGB(0xFF_F6_DB);
/// In characters. A longer text is wrapped.
const WIDEST_COLUMN: usize = 60;
const NARROWEST_COLUMN: usize = 8;
/// Excel's limit is 32,767.
pub const LONGEST_TEXT: usize = 32_000;
const LONGEST_COMMENT: usize = 1000;
/// A number is padded to the decimals of its column, up to so many.
const COMMON_DECIMALS: u32 = 4;

pub fn bytes(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    let written = sheets
        .iter()
        .try_for_each(|sheet| write(workbook.add_worksheet(), sheet))
        .and_then(|()| workbook.save_to_buffer());
    written.map_err(|error| {
        Code::TooLarge.error(format!("The workbook cannot be made: {error}"), "Save less at a time, or as .csv.")
    })
}

fn write(worksheet: &mut Worksheet, sheet: &Sheet) -> Result<(), XlsxError> {
    worksheet.set_name(&sheet.name)?;
    let column_of = |at: usize| u16::try_from(at).map_err(|_| XlsxError::RowColumnLimitError);
    let heading = Format::new().set_bold().set_background_color(HEADER).set_border_bottom(FormatBorder::Thin);
    let first_row = u32::from(!sheet.header.is_empty());
    worksheet.set_freeze_panes(first_row, 0)?;
    // A tip of 10 stands beside a total of 62.74 as 10.00.
    let is_money = |at: usize| sheet.header.get(at).and_then(|name| Role::named(name)).is_some_and(Role::is_an_amount);
    let decimals_of_money =
        (0..sheet.width()).filter(|&at| is_money(at)).map(|at| decimals_in(sheet, at)).max().unwrap_or(0);
    for at in 0..sheet.width() {
        let (column, cells) = (column_of(at)?, || sheet.rows.iter().filter_map(|row| row.get(at)));
        let decimals = if is_money(at) { decimals_of_money } else { decimals_in(sheet, at) };
        if let Some(text) = sheet.header.get(at) {
            let is_numbers =
                cells().filter(|cell| matches!(cell.content, Content::Number(..) | Content::Percent(_))).count() * 2
                    > cells().filter(|cell| cell.content != Content::Empty).count();
            let format = if is_numbers {
                heading.clone().set_align(rust_xlsxwriter::FormatAlign::Right)
            } else {
                heading.clone()
            };
            worksheet.write_string_with_format(0, column, clip(text, LONGEST_TEXT), &format)?;
        }
        for (row, cell) in (first_row..).zip(&sheet.rows).filter_map(|(row, cells)| Some((row, cells.get(at)?))) {
            write_cell(worksheet, row, column, cell, decimals)?;
        }
        let widest = cells()
            .map(|cell| width(shown(&cell.content, decimals)))
            .chain(sheet.header.get(at).cloned().map(width))
            .max();
        worksheet.set_column_width(column, widest.unwrap_or(0).clamp(NARROWEST_COLUMN, WIDEST_COLUMN) as f64)?;
    }
    for (row, height) in (first_row..).zip(&sheet.rows).filter_map(|(row, cells)| Some((row, wrapped_height(cells)?))) {
        worksheet.set_row_height(row, height)?;
    }
    Ok(())
}

/// In characters, with room for the separators of thousands, and for a margin.
fn width(text: String) -> usize {
    text.chars().count() * 9 / 8 + 3
}

/// As long as the cell will be, with its column's decimals and its currency.
fn shown(content: &Content, decimals: u32) -> String {
    let Content::Number(number, Beside { currency, .. }) = content else { return content.to_string() };
    format!(
        "{number:.0$} {1}",
        decimals.min(COMMON_DECIMALS).max(number.scale()) as usize,
        currency.as_deref().unwrap_or_default()
    )
}

/// `decimals` is the most that a number of its column has. A year or a count has no separator.
fn number_format(number: Decimal, beside: &Beside, decimals: u32) -> String {
    let digits = match decimals {
        0 if beside.currency.is_none() => "0".into(),
        0 => "#,##0".into(),
        _ => format!("#,##0{}", places(decimals.clamp(2, COMMON_DECIMALS).max(number.scale()))),
    };
    let footnote = beside.footnote.as_ref().map(|mark| format!("\"{mark}\"")).unwrap_or_default();
    match &beside.currency {
        Some(sign) if sign.ends_with(char::is_alphabetic) => format!("{digits}\" {sign}\"{footnote}"),
        Some(sign) => format!("\"{sign}\"{digits}{footnote}"),
        None => digits + &footnote,
    }
}

fn places(count: u32) -> String {
    if count == 0 { String::new() } else { format!(".{}", "0".repeat(count as usize)) }
}

fn is_wrapped(cell: &Cell) -> bool {
    matches!(&cell.content, Content::Text(text) if text.chars().count() > WIDEST_COLUMN)
}

/// In points. LibreOffice does not fit a row to its wrapped text, and would show only the last line.
fn wrapped_height(cells: &[Cell]) -> Option<f64> {
    const LINE: f64 = 15.0;
    /// Excel's limit.
    const TALLEST: f64 = 409.0;
    let longest = cells.iter().filter(|cell| is_wrapped(cell)).map(|cell| width(cell.content.to_string())).max()?;
    Some((LINE * longest.div_ceil(WIDEST_COLUMN) as f64).min(TALLEST))
}

fn decimals_in(sheet: &Sheet, column: usize) -> u32 {
    let decimals = |cell: &Cell| if let Content::Number(number, _) = cell.content { number.scale() } else { 0 };
    sheet.rows.iter().filter_map(|row| row.get(column)).map(decimals).max().unwrap_or(0)
}

/// `decimals` is the most that a number of its column has.
fn write_cell(worksheet: &mut Worksheet, row: u32, column: u16, cell: &Cell, decimals: u32) -> Result<(), XlsxError> {
    let mut format = Format::new();
    if cell.doubt.is_some() {
        format = format.set_background_color(if cell.gravity == Gravity::Slight { ONLY_PRINTED } else { DOUBTFUL });
    }
    if let Some(comment) = cell.doubt.as_ref().or(cell.remark.as_ref()) {
        worksheet.insert_note(
            row,
            column,
            &Note::new(clip(comment, LONGEST_COMMENT)).add_author_prefix(false).set_width(280).set_height(90),
        )?;
    }
    if is_wrapped(cell) {
        format = format.set_text_wrap();
    }
    // By its digits, which gives the nearest float.
    let float = |number: Decimal| number.to_string().parse::<f64>().unwrap_or_default();
    let day = |date: &g6_page::value::Date| {
        ExcelDateTime::from_ymd(date.year?.try_into().ok()?, date.month as u8, date.day as u8).ok()
    };
    match &cell.content {
        Content::Empty => worksheet.write_blank(row, column, &format),
        Content::Number(number, beside) => {
            let format = format.set_num_format(number_format(*number, beside, decimals));
            worksheet.write_number_with_format(row, column, float(*number), &format)
        }
        Content::Percent(number) => worksheet.write_number_with_format(
            row,
            column,
            float(number / Decimal::ONE_HUNDRED),
            &format.set_num_format(format!("0{}%", places(number.scale()))),
        ),
        Content::Date(date) if let Some(day) = day(date) => worksheet.write_datetime_with_format(
            row,
            column,
            day,
            &format.set_num_format("yyyy-mm-dd").set_align(rust_xlsxwriter::FormatAlign::Left),
        ),
        Content::Truth(truth) => worksheet.write_boolean_with_format(row, column, *truth, &format),
        // The format keeps it text when a person edits the cell, too.
        text => worksheet.write_string_with_format(
            row,
            column,
            clip(&text.to_string(), LONGEST_TEXT),
            &format.set_num_format("@"),
        ),
    }
    .map(drop)
}
