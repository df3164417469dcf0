//! `text`: one picture or many.

use super::Person;
use super::arguments::{Saving, Text};
use super::files::Batch;
use super::output::{self, Style};
use super::report::Report;
use crate::error::{Code, Result};
use crate::reply::Reply;

pub async fn run(person: &Person, text: &Text) -> Result<bool> {
    let mut report = text.report.as_deref().map(|path| Report::to(path, text.overwrite)).transpose()?;
    let batch = Batch::of(&text.paths);
    let mut all_read = batch.is_whole;
    for file in batch.files.iter().map(|file| file.to_string_lossy()) {
        let reply = read(person, text, &file).await;
        all_read &= reply.is_ok();
        if let Some(report) = &mut report {
            report.add(&file, &reply);
        }
        if batch.is_several {
            batch.say_line(&file, &reply);
            batch.progress.inc(1);
        } else {
            output::finish(reply, Style::of(&text.asking.common.basics), &Saving::default(), false)?;
        }
    }
    batch.progress.finish_and_clear();
    if let Some(report) = report {
        report.write(person, text.asking.common.basics.password.as_deref()).await?;
    }
    Ok(all_read)
}

async fn read(person: &Person, text: &Text, file: &str) -> Reply {
    let pages = text.asking.common.pages_or_all(text.pages.as_deref());
    let extract = |checks: bool| {
        let more = [("file_path", file.into()), ("ocr_check", checks.into()), ("pages", pages.into())];
        person.invoke("ctx_vision", "extract_text", text, more)
    };
    let checks = text.check || text.report.is_some();
    match extract(checks).await {
        reply if !checks && matches!(reply.outcome.code, Code::NoModel | Code::NoImages) => extract(true).await,
        reply => reply,
    }
}
