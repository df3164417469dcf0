//! `read`: documents as Markdown, and their tables as CSV files.

use std::collections::HashSet;
use std::path::Path;

use super::arguments::Read;
use super::files::Batch;
use super::output;
use super::{Person, spreadsheet};
use crate::error::Result;
use crate::ops::ctx_vision::read_text::PageText;
use crate::read::Content;
use crate::reply::Reply;
use crate::source::media;

pub async fn run(person: &Person, read: &Read) -> Result<bool> {
    let batch = Batch::of(&read.paths);
    let (mut all_read, mut stems) = (batch.is_whole, HashSet::new());
    for file in batch.files.iter().map(|file| file.to_string_lossy()) {
        let reply =
            person.invoke("ctx_vision", "read_text", &read.reading, [("file_path", file.as_ref().into())]).await;
        all_read &= reply.is_ok();
        match (read.reading.common.basics.json, batch.is_several) {
            (true, true) => batch.say_line(&file, &reply),
            (true, false) => output::say_json(&format!("{:#}", reply.envelope())),
            (false, _) => batch.progress.suspend(|| print(&reply, batch.is_several.then_some(&file))),
        }
        if let (Some(folder), Some(text), Some(source)) = (&read.tables, reply.output(), &reply.outcome.source) {
            // Two files may differ only in their endings or folders.
            let mut stem = media::stem(&source.name);
            while !stems.insert(stem.to_lowercase()) {
                stem += "_";
            }
            let written = batch.progress.suspend(|| write_tables(text, folder, &stem, read.overwrite));
            all_read &= written.inspect_err(|error| output::complain(&error.to_string())).is_ok();
        }
        batch.progress.inc(1);
    }
    batch.progress.finish_and_clear();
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

fn write_tables(text: &PageText, folder: &Path, stem: &str, overwrite: bool) -> Result<()> {
    let mut count = 0;
    for reading in text.readings() {
        for block in &reading.blocks {
            let Content::Table(rows) = &block.content else { continue };
            count += 1;
            let path = folder.join(format!("{stem}-page{}-table{count}.csv", reading.page));
            output::write(
                &path,
                &[spreadsheet::BYTE_ORDER_MARK, &spreadsheet::lines(rows, b',')?].concat(),
                overwrite,
            )?;
            output::complain(&format!("Wrote {}", path.display()));
        }
    }
    if count == 0 {
        output::complain("No table was found.");
    }
    Ok(())
}
