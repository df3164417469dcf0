//! `read --draw-layout`: each page with its ruled lines, its blocks in their order with their reasons, and its tables' cells.

use std::path::Path;
use std::sync::Arc;

use g6_page::Reading;

use super::arguments::Read;
use super::{Person, output};
use crate::document::{Limits, Want};
use crate::error::Result;
use crate::picture::annotate::{self, Mark, Shape};
use crate::picture::draw::{self, Colour};
use crate::picture::{Format, Picture, Rect, Size};
use crate::source::Source;

const LARGEST: Size = Size::new(2400, 2400);
const RULE: Colour = [255, 0, 200];
const CELL: Colour = [0, 170, 255];
const HEADER_CELL: Colour = [255, 170, 0];
/// Of 255, so that the words show through.
const TINT: u8 = 50;

/// Each picture's name is `start` and the page's number.
pub async fn write(person: &Person, read: &Read, file: &str, readings: &[Arc<Reading>], start: &Path) -> Result<()> {
    let mut source = Source::from_path(file.into());
    source.selection.password = read.reading.common.basics.password.clone().map(Into::into);
    let opened = person.call().open(source, Limits::READ).await?;
    for reading in readings.iter().cloned() {
        let (page, path) = (opened.page(reading.page).await?, format!("{}-page{}.png", start.display(), reading.page));
        let draw = move |picture| drawn(picture, &reading).into_file(Format::Png, None);
        let picture = page.decode(Want::Still(page.fitted(page.size.rect(), LARGEST)), draw).await?;
        output::write(path.as_ref(), picture.bytes(), read.overwrite)?;
        output::complain(&format!("Wrote {path}"));
    }
    Ok(())
}

fn drawn(picture: Picture, reading: &Reading) -> Picture {
    let (mapping, size) = (picture.mapping().clone(), picture.size());
    let shown = |place: Rect| mapping.to_shown(place.area()).pixels_in(size);
    let picture = picture.painted(|canvas, _| {
        reading.rules.iter().for_each(|&rule| draw::fill(canvas, shown(rule).padded(1, 1, size), RULE, u8::MAX));
        for cell in reading.tables().flat_map(|table| table.rows.iter().flatten()) {
            let colour = if cell.is_header { HEADER_CELL } else { CELL };
            cell.place.into_iter().for_each(|place| draw::fill(canvas, shown(place), colour, TINT));
        }
    });
    let mark = |(number, block): (usize, &g6_page::Block)| {
        let kind = if block.is_furniture { "furniture" } else { block.content.kind() };
        let reasons = if block.reasons.is_empty() { String::new() } else { format!(": {}", block.reasons.join(", ")) };
        let label = format!("{number} {kind}{reasons}");
        Mark { rect: shown(block.place), shape: Shape::Box, label }
    };
    annotate::marked(picture, &(1..).zip(&reading.blocks).map(mark).collect::<Vec<_>>())
}
