//! The registry described: for `g6_describe`, `help` and `ops`, and as the manual's reference page.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{COMPONENTS, Component, Entry};
use crate::error::{Code, Result};
use crate::ops::{Permission, Session};
use crate::reply::Outcome;

#[derive(Serialize)]
struct Catalogue<'a> {
    ops: Vec<Described<'a>>,
}

#[derive(Serialize)]
struct Described<'a> {
    component: &'a str,
    op: &'a str,
    summary: &'a str,
    sensitive: bool,
    /// Whether this server runs it, in the form that `sensitive` speaks of.
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<&'a str>,
    /// For an op that is sensitive only in one form.
    #[serde(skip_serializing_if = "Option::is_none")]
    sensitive_with: Option<Condition<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<&'a Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<Value>,
}

#[derive(Serialize)]
struct Condition<'a> {
    when: &'a str,
    needs: &'a str,
    allowed: bool,
}

/// Every op, or those of one component, or those of one name.
pub fn describe(session: &Session, component: Option<&str>, op: Option<&str>) -> Result<Outcome> {
    let holder = || COMPONENTS.iter().find(|component| op.is_some_and(|op| component.op(op).is_ok()));
    match (component.map(super::component).transpose()?.or_else(holder), op) {
        (Some(component), op) => of_component(session, component, true, op),
        (None, None) => listing(session, all_ops(), true),
        (None, Some(op)) => {
            let names: Vec<&str> = all_ops().map(|(_, entry)| entry.name).collect();
            Err(Code::InputValidation.error(
                format!("There is no op {}.", crate::text::quote(op)),
                format!("Use one of: {}.", names.join(", ")),
            ))
        }
    }
}

fn all_ops() -> impl Iterator<Item = (&'static Component, &'static Entry)> {
    COMPONENTS.iter().flat_map(|component| component.ops.iter().map(move |entry| (component, entry)))
}

pub fn of_component(session: &Session, component: &Component, in_detail: bool, op: Option<&str>) -> Result<Outcome> {
    let entries = match op {
        Some(op) => std::slice::from_ref(component.op(op)?),
        None => &component.ops,
    };
    listing(session, entries.iter().map(|entry| (component, entry)), in_detail)
}

fn listing<'a>(
    session: &Session,
    ops: impl Iterator<Item = (&'a Component, &'a Entry)>,
    in_detail: bool,
) -> Result<Outcome> {
    let describe = |(component, entry): (&'a Component, &'a Entry)| {
        let allowed = component.missing_grant(entry, session).is_none();
        let (needs, sensitive_with) = match entry.permission {
            Permission::Open => (None, None),
            Permission::Needed(grant) => (Some(grant.entry), None),
            Permission::NeededWith(when, grant) => (None, Some(Condition { when, needs: grant.entry, allowed })),
        };
        Described {
            component: component.name,
            op: entry.name,
            summary: entry.summary,
            sensitive: needs.is_some(),
            allowed: allowed || needs.is_none(),
            needs,
            sensitive_with,
            arguments: in_detail.then(|| entry.schema(component.image_alias)),
            example: in_detail.then(|| serde_json::from_str(entry.example).ok()).flatten(),
        }
    };
    let message = "A picture is exactly one of image, image_base64 and file_path. A sensitive op runs only if G6_MCP_SENSITIVE lists what it `needs`.";
    Outcome::new(Code::OpsListed, message, "Run an op with g6_invoke.")
        .with(Catalogue { ops: ops.map(describe).collect() })
}

const INTRODUCTION: &str = "\
# Ops

<!-- Generated: `cargo run -- reference > docs/ops.md` -->

Run an op with the tool `g6_invoke` (`component`, `op`, `args`), or with `g6-vision invoke COMPONENT OP JSON`. Every
component also answers `help` and `ops`, and every op takes `request_id` and `run_id`, which the reply echoes.
[Replies](replies.md) has the envelope and the codes.

\"A picture\" is exactly one of `image` (a name in the media folder; `adapt_image` also calls it `source`),
`image_base64` and `file_path`; see [Pictures](pictures.md). The examples run from a checkout of this project.
";

/// The reference page, in Markdown.
pub fn reference() -> Result<String, std::fmt::Error> {
    let mut page = INTRODUCTION.to_owned();
    for component in COMPONENTS.iter() {
        writeln!(page, "\n## {}\n\n{}", component.name, component.summary)?;
        for entry in &component.ops {
            writeln!(page, "\n### {}\n\n{}\n", entry.name, entry.summary)?;
            match entry.permission {
                Permission::Open => {}
                Permission::Needed(grant) => {
                    writeln!(page, "Sensitive: needs `{}` in `G6_MCP_SENSITIVE`.\n", grant.entry)?
                }
                Permission::NeededWith(when, grant) => {
                    writeln!(page, "Sensitive with {when}: needs `{}` in `G6_MCP_SENSITIVE`.\n", grant.entry)?
                }
            }
            let schema = entry.schema(component.image_alias);
            let rows: Vec<String> = schema["properties"]
                .as_object()
                .into_iter()
                .flatten()
                .filter_map(|(name, property)| row(name, property, schema))
                .collect();
            if !rows.is_empty() {
                writeln!(page, "| Argument | Type | Meaning |\n|---|---|---|\n{}\n", rows.join("\n"))?;
            }
            writeln!(page, "```sh\ng6-vision invoke {} {} '{}'\n```", component.name, entry.name, entry.example)?;
        }
    }
    Ok(page)
}

fn row(name: &str, property: &Value, schema: &Map<String, Value>) -> Option<String> {
    match name {
        "image" => return Some("| a picture | required | |".into()),
        "image_base64" | "file_path" | "source" | "request_id" | "run_id" => return None,
        _ => {}
    }
    let kind = match (property["enum"].as_array(), property.get("minimum").zip(property.get("maximum"))) {
        (Some(choices), _) => {
            choices.iter().filter_map(Value::as_str).map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
        }
        (_, Some((least, most))) => format!("{least} to {most}"),
        _ => property["type"].as_str()?.into(),
    };
    let is_required =
        schema.get("required").and_then(Value::as_array).is_some_and(|names| names.contains(&name.into()));
    let longest = property.get("maxLength").map(|length| format!(" At most {length} characters.")).unwrap_or_default();
    Some(format!(
        "| `{name}` | {kind}{} | {}{longest} |",
        if is_required { ", required" } else { "" },
        property["description"].as_str()?
    ))
}
