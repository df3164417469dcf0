//! `read`: documents as Markdown, and their tables as a workbook or as CSV files.

use std::collections::HashSet;
use std::path::Path;

use super::arguments::Read;
use super::files::Batch;
use super::output;
use super::{Person, layout_picture};
use crate::error::Result;
use crate::ops::ctx_vision::read_text::PageText;
use crate::ops::ctx_vision::save::tables;
use crate::reply::Reply;
use crate::review::record::Sources;
use crate::source::media;
use crate::workbook::{Sheet, csv};

pub async fn run(person: &Person, read: &Read) -> Result<bool> {
    let batch = Batch::of(&read.paths);
    let (mut all_read, mut stems) = (batch.is_whole, HashSet::new());
    let workbook =
        read.tables.as_ref().filter(|out| out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xlsx")));
    // A table that is to be saved may be a picture.
    let (mut sheets, mut sources, figures) = (Vec::new(), Sources::new(), read.figures || read.tables.is_some());
    for file in batch.files.iter().map(|file| file.to_string_lossy()) {
        let reply = person
            .invoke(
                "ctx_vision",
                "read_text",
                &read.reading,
                [
                    ("file_path", file.as_ref().into()),
                    ("furniture", read.furniture.into()),
                    ("figures", figures.into()),
                ],
            )
            .await;
        all_read &= reply.output::<PageText>().is_some_and(|text| !text.has_failures);
        match (read.reading.common.basics.json, batch.is_several) {
            (true, true) => batch.say_line(&file, &reply),
            (true, false) => output::say_json(&format!("{:#}", reply.envelope())),
            (false, _) => batch.progress.suspend(|| print(&reply, batch.is_several.then_some(&file))),
        }
        if let (Some(text), Some(source)) = (reply.output::<PageText>(), &reply.outcome.source) {
            // Two files may differ only in their endings or folders.
            let mut stem = media::stem(&source.name);
            while !stems.insert(stem.to_lowercase()) {
                stem += "_";
            }
            if workbook.is_some() {
                sheets.extend(found_in(&file, text, sheets.len() + 1));
                sources.insert(file.to_string(), source.into());
            } else if let Some(folder) = &read.tables {
                let written = batch.progress.suspend(|| write_tables(text, folder, &stem, read.overwrite));
                all_read &= written.inspect_err(|error| output::complain(&error.to_string())).is_ok();
            }
            if let Some(folder) = &read.draw_layout {
                let drawn = layout_picture::write(person, read, &file, text.readings(), &folder.join(&stem)).await;
                all_read &= drawn.inspect_err(|error| output::complain(&error.to_string())).is_ok();
            }
        }
        batch.progress.inc(1);
    }
    batch.progress.finish_and_clear();
    match workbook {
        Some(_) if sheets.is_empty() => output::complain("No table was found."),
        Some(path) => {
            let doubts = crate::text::plural(sheets.iter().map(Sheet::doubts).sum(), "doubtful cell");
            output::write_workbook(path, sheets, sources, read.overwrite)?;
            output::complain(&format!("Wrote {}, with {doubts}.", path.display()));
        }
        None => {}
    }
    Ok(all_read)
}

fn print(reply: &Reply, file: Option<&str>) {
    let named = file.map(|file| format!("{file}: ")).unwrap_or_default();
    let Some(text) = reply.output::<PageText>() else {
        return output::complain(&format!("{named}{}\n{}", reply.outcome.message(), reply.outcome.suggested_action));
    };
    file.inspect(|file| output::say(&format!("<!-- file {} -->\n", html_escape::encode_text(file))));
    reply.lines().iter().for_each(|line| output::say(line));
    output::complain(&format!("\n{named}{}", reply.outcome.message()));
    if !text.unsure.is_empty() {
        let words: Vec<String> =
            text.unsure.iter().map(|word| format!("{} (page {})", word.text, word.place.page)).collect();
        output::complain(&format!("Unsure: {}", words.join(", ")));
    }
}

/// Says what came of a statement's proof.
fn found_in(file: &str, text: &PageText, first: usize) -> Vec<Sheet> {
    let found = g6_judge::sheets(text.readings());
    tables::proofs(&found.ledgers).iter().for_each(|proof| output::complain(proof));
    tables::sheets(file, found.ledgers, found.tables, first)
}

/// Each table as it is printed on its page. The doubts about them go into one more file.
fn write_tables(text: &PageText, folder: &Path, stem: &str, overwrite: bool) -> Result<()> {
    let mut count = 0;
    for reading in text.readings() {
        for table in reading.tables() {
            count += 1;
            let path = folder.join(format!("{stem}-page{}-table{count}.csv", reading.page));
            output::write(&path, &[csv::BYTE_ORDER_MARK, &csv::lines(&table.texts(), b',')?].concat(), overwrite)?;
            output::complain(&format!("Wrote {}", path.display()));
            csv::spoiling(&table.texts()).inspect(|warning| output::complain(warning));
        }
    }
    if count == 0 {
        output::complain("No table was found.");
    }
    let mut doubts = vec![["table", "row", "value", "doubt"].map(String::from).to_vec()];
    for sheet in found_in(stem, text, 1) {
        for (row, cell) in sheet.rows.iter().flat_map(|row| row.iter().map(move |cell| (row, cell))) {
            let whole = || row.iter().map(|own| own.content.to_string()).collect::<Vec<_>>().join(" | ");
            doubts.extend(
                cell.doubt.clone().map(|doubt| vec![sheet.name.clone(), whole(), cell.content.to_string(), doubt]),
            );
        }
    }
    if doubts.len() > 1 {
        let path = folder.join(format!("{stem}-doubts.csv"));
        output::write(&path, &[csv::BYTE_ORDER_MARK, &csv::lines(&doubts, b',')?].concat(), overwrite)?;
        output::complain(&format!(
            "Wrote {}, with {}.",
            path.display(),
            crate::text::plural(doubts.len() - 1, "doubt")
        ));
    }
    Ok(())
}
