//! The manual's reference page, written from the registry.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Map, Value};

use super::COMPONENTS;
use crate::ops::Permission;

const INTRODUCTION: &str = "\
# Ops

<!-- Generated: `cargo run -- reference > docs/ops.md` -->

Run an op with the tool `g6_invoke` (`component`, `op`, `args`), or with `g6-vision invoke COMPONENT OP JSON`. Every
component also answers `help` and `ops`, and every op takes `request_id` and `run_id`, which the reply echoes.
[Replies](replies.md) has the envelope and the codes.

\"A picture\" is exactly one of `image` (a name in the media folder; `adapt_image` also calls it `source`),
`image_base64` and `file_path`; see [Pictures](pictures.md). `page` picks a page, `at` a second of an animation or a
recording, and `password` opens a PDF. The reply describes it in `result.picture`. An op that reads text with Tesseract is
[sensitive](trust.md#sensitive-ops). The examples run from a checkout of this project.
";

const IN_THE_INTRODUCTION: [&str; 9] =
    ["file_path", "image", "image_base64", "source", "page", "at", "password", "request_id", "run_id"];

struct Row {
    name: String,
    text: String,
}

/// A row that several ops share stands once, and the later ops refer to the first.
struct Tables {
    title: &'static str,
    header: &'static str,
    first_op: HashMap<String, &'static str>,
}

impl Tables {
    fn new(title: &'static str, header: &'static str) -> Self {
        Self { title, header, first_op: HashMap::new() }
    }

    fn of(&mut self, op: &'static str, rows: impl Iterator<Item = Row>) -> String {
        let (mut own, mut shared) = (String::new(), Vec::<(&str, Vec<String>)>::new());
        for Row { name, text } in rows {
            let first = *self.first_op.entry(text.clone()).or_insert(op);
            match shared.iter_mut().find(|(other, _)| *other == first) {
                _ if first == op => own += &format!("{text}\n"),
                Some((_, names)) => names.push(format!("`{name}`")),
                None => shared.push((first, vec![format!("`{name}`")])),
            }
        }
        let shared: Vec<String> =
            shared.iter().map(|(first, names)| format!("{} as for [{first}](#{first})", names.join(", "))).collect();
        let table = (!own.is_empty()).then(|| format!("{}\n{own}\n", self.header));
        table
            .into_iter()
            .chain((!shared.is_empty()).then(|| format!("{}: {}.\n\n", self.title, shared.join("; "))))
            .collect()
    }
}

/// The reference page, in Markdown.
pub fn reference() -> Result<String, std::fmt::Error> {
    let mut page = INTRODUCTION.to_owned();
    let mut arguments = Tables::new("Arguments", "| Argument | Type | Meaning |\n|---|---|---|");
    let mut results = Tables::new("Results", "| In `result` | Is |\n|---|---|");
    for component in COMPONENTS.iter() {
        writeln!(page, "\n## {}\n\n{}", component.name, component.summary)?;
        for entry in &component.ops {
            writeln!(page, "\n### {}\n\n{}\n", entry.name, entry.summary)?;
            match entry.permission {
                Permission::Open | Permission::NeededLater(..) => {}
                Permission::Needed(grant) => {
                    writeln!(page, "Sensitive: needs `{}` in `G6_MCP_SENSITIVE`.\n", grant.entry)?
                }
                Permission::NeededWith(when, grant) => {
                    writeln!(page, "Sensitive with {when}: needs `{}` in `G6_MCP_SENSITIVE`.\n", grant.entry)?
                }
            }
            let schema = entry.schema(component.image_alias);
            let properties = schema["properties"].as_object().into_iter().flatten();
            let rows = properties
                .filter_map(|(name, property)| Some(Row { name: name.clone(), text: row(name, property, schema)? }));
            let picture = if schema["properties"].get("file_path").is_some() { "It takes a picture.\n\n" } else { "" };
            write!(page, "{picture}{}", arguments.of(entry.name, rows))?;
            let field = |(name, meaning): (String, String)| Row { text: format!("| `{name}` | {meaning} |"), name };
            write!(page, "{}", results.of(entry.name, (entry.result_fields)().into_iter().map(field)))?;
            writeln!(page, "```sh\ng6-vision invoke {} {} '{}'\n```", component.name, entry.name, entry.example)?;
        }
    }
    Ok(page)
}

fn row(name: &str, property: &Value, schema: &Map<String, Value>) -> Option<String> {
    if IN_THE_INTRODUCTION.contains(&name) {
        return None;
    }
    let kind = match (property["enum"].as_array(), property.get("minimum").zip(property.get("maximum"))) {
        (Some(choices), _) => {
            choices.iter().filter_map(Value::as_str).map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
        }
        (_, Some((least, most))) => format!("{least} to {most}"),
        _ => property["type"].as_str()?.into(),
    };
    let is_required = super::arguments::is_required(schema, name);
    let longest = property.get("maxLength").map(|length| format!(" At most {length} characters.")).unwrap_or_default();
    Some(format!(
        "| `{name}` | {kind}{} | {}{longest} |",
        if is_required { ", required" } else { "" },
        property["description"].as_str()?.replace('\n', " ")
    ))
}
