//! Replies for the terminal: the answer on stdout, remarks on stderr, a picture in a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::arguments::{Common, Saving};
use crate::error::{Code, Result};
use crate::picture::{Prepared, Rect};
use crate::reply::Reply;
use crate::source::media::{self, Target};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Readable,
    Json,
}

impl Style {
    pub fn of(common: &Common) -> Self {
        if common.json { Self::Json } else { Self::Readable }
    }
}

/// The parts of a result that are shown to a person.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Findings {
    said: Option<String>,
    pub text: Option<String>,
    objects: Vec<Object>,
    changes: Vec<Change>,
    pub ocr: Option<Ocr>,
    pub picture: Option<Source>,
}

#[derive(Deserialize)]
struct Object {
    label: String,
    r#box: Option<[i64; 4]>,
    box_check: String,
}

#[derive(Deserialize)]
struct Change {
    before: String,
    after: String,
    identical: bool,
    boxes: Vec<[u32; 4]>,
}

#[derive(Deserialize)]
pub struct Ocr {
    pub reader: String,
    pub text: String,
    pub differences: Vec<Difference>,
}

#[derive(Deserialize)]
pub struct Difference {
    pub model: String,
    pub ocr: String,
    pub kind: String,
    pub r#box: Option<Rect>,
    pub likely_misread: bool,
}

#[derive(Deserialize)]
pub struct Source {
    name: String,
    pub width: u32,
    pub height: u32,
}

impl Findings {
    pub fn of(reply: &Reply) -> Self {
        serde_json::from_value(Value::Object(reply.result.fields.clone())).unwrap_or_default()
    }

    fn lines(self) -> Vec<String> {
        let objects = self.objects.into_iter().map(|Object { label, r#box, box_check }| match r#box {
            Some(edges) => format!("{label}\t{edges:?}\t{box_check}"),
            None => format!("{label}\t-\t{box_check}"),
        });
        let changes = self.changes.into_iter().flat_map(|Change { before, after, identical, boxes }| {
            let heading = format!("{before} -> {after}: {}", if identical { "identical" } else { "different" });
            std::iter::once(heading).chain(boxes.into_iter().map(|edges| format!("  changed at {edges:?}")))
        });
        changes.chain(objects).chain(self.said).chain(self.text).collect()
    }
}

/// Text from a picture or a model must not drive the terminal.
fn harmless(text: &str) -> String {
    text.chars().filter(|&character| !character.is_control() || matches!(character, '\n' | '\t')).collect()
}

/// A closed pipe, as after `| head`, is no failure.
pub fn say(text: &str) {
    let _ = writeln!(io::stdout(), "{}", harmless(text));
}

pub fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// Prints the reply, saves its picture, and returns whether it is an answer. `always_saves` needs no `--output`.
pub fn finish(mut reply: Reply, style: Style, saving: &Saving, always_saves: bool) -> Result<bool> {
    let findings = Findings::of(&reply);
    let mut written = None;
    if let Some(picture) = reply.picture.as_ref().filter(|_| always_saves || saving.output.is_some()) {
        match save(picture, saving, findings.picture.as_ref().map_or("picture", |source| &source.name)) {
            Ok(path) => written = Some(path.display().to_string()),
            Err(error) => reply = reply.withdrawn(error),
        }
    }
    reply.result.fields.extend(written.clone().map(|path| ("written".into(), path.into())));
    let card = &reply.warning_card;
    if style == Style::Json {
        say(&serde_json::to_string_pretty(&reply).unwrap_or_default());
    } else if !reply.ok {
        complain(&format!("{}\n{}", card.message, card.suggested_action));
    } else {
        findings.lines().iter().for_each(|line| say(line));
        if always_saves {
            say(&card.message)
        } else {
            complain(&format!("\n{}", card.message))
        }
        written.inspect(|path| say(&format!("Wrote {path}")));
    }
    Ok(reply.ok)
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
    let path = if ends_right { asked.clone() } else { asked.with_extension(format.ending()) };
    write(&path, picture.bytes(), saving.overwrite).map(|()| path)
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
