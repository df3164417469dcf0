//! Replies for the terminal: the answer on stdout, remarks on stderr, a picture in a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::{Basics, Saving};
use crate::error::{Code, Result};
use crate::picture::Prepared;
use crate::reply::Reply;
use crate::review::record::{Sources, Store};
use crate::source::media::{self, Target};
use crate::workbook::{Kind, Sheet};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Readable,
    Json,
}

impl Style {
    pub fn of(basics: &Basics) -> Self {
        if basics.json { Self::Json } else { Self::Readable }
    }
}

/// Text from a picture or a model must not drive the terminal.
fn harmless(text: &str) -> String {
    text.chars().filter(|&character| !character.is_control() || matches!(character, '\n' | '\t')).collect()
}

static OUTPUT_WAS_LOST: AtomicBool = AtomicBool::new(false);

pub fn say(text: &str) {
    let mut stdout = io::stdout();
    // A closed pipe, as after `| head`, is no failure.
    if let Err(error) = writeln!(stdout, "{}", harmless(text)).and_then(|()| stdout.flush())
        && error.kind() != io::ErrorKind::BrokenPipe
        && !OUTPUT_WAS_LOST.swap(true, Ordering::Relaxed)
    {
        complain(&format!("The output could not be written: {error}."));
    }
}

pub fn was_lost() -> bool {
    OUTPUT_WAS_LOST.load(Ordering::Relaxed)
}

/// JSON leaves some control characters as they are. Escaped, they are harmless and nothing is lost.
pub fn say_json(json: &str) {
    let escaped = |character: char| match character {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(character)),
        other => other.into(),
    };
    say(&json.chars().map(escaped).collect::<String>());
}

pub fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// Prints the reply, saves its picture, and returns whether it is an answer. `always_saves` needs no `--output`.
pub fn finish(mut reply: Reply, style: Style, saving: &Saving, always_saves: bool) -> Result<bool> {
    if let Some(picture) = reply.outcome.picture.as_ref().filter(|_| always_saves || saving.output.is_some()) {
        match save(picture, saving, reply.outcome.source.as_ref().map_or("picture", |source| &source.name)) {
            Ok(path) => reply.written = Some(path.display().to_string()),
            Err(error) => reply.withdraw(error),
        }
    }
    let message = reply.outcome.message();
    if style == Style::Json {
        say_json(&format!("{:#}", reply.envelope()));
    } else if !reply.is_ok() {
        complain(&format!("{message}\n{}", reply.outcome.suggested_action));
    } else {
        reply.lines().iter().for_each(|line| say(line));
        if always_saves {
            say(&message)
        } else {
            complain(&format!("\n{message}"))
        }
        reply.written.as_ref().inspect(|path| say(&format!("Wrote {path}")));
    }
    Ok(reply.is_ok())
}

fn save(picture: &Prepared, saving: &Saving, source_name: &str) -> Result<PathBuf> {
    let format = picture.format();
    let Some(asked) = &saving.output else {
        let target =
            Target { folder: ".".into(), name: None, stem: media::stem(source_name) + "-shown", overwrite: false };
        return Ok(target.write(picture.bytes(), format)?.1);
    };
    let ends_right =
        asked.extension().is_some_and(|ending| format.endings().iter().any(|right| ending.eq_ignore_ascii_case(right)));
    if ends_right {
        return write(asked, picture.bytes(), saving.overwrite).map(|()| asked.clone());
    }
    // `--overwrite` is for the file that was named, and this is another, perhaps the source itself.
    let path = asked.with_extension(format.ending());
    if path.exists() {
        return Err(Code::Input.error(
            format!("The picture is a {}, so it would be written as {}, which exists.", format.name(), path.display()),
            format!("Choose another name, ending in .{}.", format.ending()),
        ));
    }
    write(&path, picture.bytes(), false).map(|()| path)
}

/// Also keeps what `review` needs of it.
pub fn write_workbook(path: &Path, sheets: Vec<Sheet>, sources: Sources, overwrite: bool) -> Result<()> {
    let bytes = Kind::Xlsx.bytes(&sheets)?;
    write(path, &bytes, overwrite)?;
    let kept = Store::of(&crate::config::environment::home(), path)
        .and_then(|store| store.begin(crate::text::sha256(&bytes), sheets, sources));
    kept.unwrap_or_else(|error| complain(&format!("It cannot be reviewed: {}", error.cause)));
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8], overwrite: bool) -> Result<()> {
    media::write_whole(path, bytes, overwrite).map_err(|error| {
        let remedy = if error.kind() == io::ErrorKind::AlreadyExists {
            "Choose another name, or pass --overwrite."
        } else {
            "Check the folder."
        };
        Code::Input.error(format!("{} was not written: {error}.", path.display()), remedy)
    })
}
