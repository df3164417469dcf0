//! `text`: one picture or many.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::Person;
use super::arguments::{Saving, Text};
use super::output::{self, Style};
use super::report::Report;
use crate::error::{Code, Result};

use crate::reply::Reply;
use crate::source::unreadable;

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    #[serde(flatten)]
    reply: serde_json::Value,
}

pub async fn run(person: &Person, text: &Text) -> Result<bool> {
    let is_batch = text.paths.len() > 1 || text.paths.iter().any(|path| path.is_dir());
    let mut report = text.report.as_deref().map(Report::to).transpose()?;
    let (mut files, mut all_read) = (Vec::new(), true);
    for path in &text.paths {
        match pictures_at(path) {
            Ok(found) => files.extend(found),
            Err(error) => {
                output::complain(&error.to_string());
                all_read = false;
            }
        }
    }
    let bar = if is_batch { ProgressBar::new(files.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(
        ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.tick();
    for file in files.iter().map(|file| file.to_string_lossy()) {
        let reply = read(person, text, &file).await;
        all_read &= reply.is_ok();
        if let Some(report) = &mut report {
            report.add(person, &file, &reply).await;
        }
        if is_batch {
            bar.suspend(|| {
                output::say_json(
                    &serde_json::to_string(&Line { file: &file, reply: reply.envelope() }).unwrap_or_default(),
                )
            });
            bar.inc(1);
        } else {
            output::finish(reply, Style::of(&text.asking.common), &Saving::default(), false)?;
        }
    }
    bar.finish_and_clear();
    report.map(Report::write).transpose()?;
    Ok(all_read)
}

async fn read(person: &Person, text: &Text, file: &str) -> Reply {
    let extract = |checks: bool| {
        person.invoke("ctx_vision", "extract_text", text, [("file_path", file.into()), ("ocr_check", checks.into())])
    };
    let checks = text.check || text.report.is_some();
    match extract(checks).await {
        reply if !checks && matches!(reply.outcome.code, Code::NoModel | Code::NoImages) => extract(true).await,
        reply => reply,
    }
}

/// The path itself, or the pictures directly inside a folder, by name.
fn pictures_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = path.read_dir().map_err(|error| unreadable(&path.to_string_lossy(), &error))?;
    let mut pictures: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|p| crate::document::sniff::is_suggested_by(p) && !p.is_dir())
        .collect();
    pictures.sort();
    if pictures.is_empty() {
        return Err(Code::Input.error(
            format!("{} holds no pictures.", path.display()),
            "Folders inside it are not searched: name them too.",
        ));
    }
    Ok(pictures)
}
