//! The tools, and a reply as a tool's result.

use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::transport::{MOST_ARGUMENT_BYTES, MOST_CALLS, Place};
use super::view;
use crate::error::{Code, Result};
use crate::ops::{Attachments, Progress, Session};
use crate::registry::{self, Request};
use crate::reply::{Form, Heading, Reply};
use crate::text::quote;
use crate::work;

/// An op that is also a tool of its own.
struct Shortcut {
    tool: &'static str,
    title: &'static str,
    component: &'static str,
    op: &'static str,
    read_only: bool,
    /// Whether it can replace a file.
    may_overwrite: bool,
    /// Arguments of the op that the tool does not list. They still work.
    unlisted: &'static [&'static str],
    /// An argument that is always true.
    fixed: Option<&'static str>,
}

/// Arguments that a client adds to every tool for its own use.
const ADDED_BY_CLIENTS: [&str; 1] = ["wait_for_previous"];
const IDS: &[&str] = &["request_id", "run_id"];
const READING: Shortcut = Shortcut {
    tool: "",
    title: "",
    component: "ctx_vision",
    op: "",
    read_only: true,
    may_overwrite: false,
    unlisted: &["request_id", "run_id", "page"],
    fixed: None,
};

const SELDOM_NEEDED: &[&str] =
    &["request_id", "run_id", "page", "image", "image_base64", "reader", "language", "at", "start", "end"];
const ALL_BUT_THE_WORKBOOK: &[&str] = &[
    "request_id",
    "run_id",
    "file_path",
    "image",
    "image_base64",
    "page",
    "password",
    "at",
    "text",
    "values",
    "labels",
    "pages",
    "region",
    "reader",
    "language",
];
const SAVING: Shortcut = Shortcut { read_only: false, may_overwrite: true, unlisted: SELDOM_NEEDED, ..READING };

const SHORTCUTS: [Shortcut; 10] = [
    Shortcut {
        tool: "load_image",
        title: "Load a picture",
        component: "image_context",
        op: "load_image",
        unlisted: &[],
        ..READING
    },
    Shortcut {
        tool: "clear_images_from_context",
        title: "Clear loaded pictures",
        component: "image_context",
        op: "clear_images",
        read_only: false,
        unlisted: &[],
        ..READING
    },
    Shortcut { tool: "read_text", title: "Read a page", op: "read_text", ..READING },
    Shortcut { tool: "check_reading", title: "Check a reading", op: "check_reading", ..READING },
    Shortcut { tool: "find_text", title: "Find text", op: "find_text", unlisted: SELDOM_NEEDED, ..READING },
    Shortcut { tool: "save_tables", title: "Save tables", op: "save_tables", ..SAVING },
    Shortcut { tool: "save_records", title: "Save records", op: "save_records", ..SAVING },
    Shortcut {
        tool: view::OPENING_TOOL,
        title: "Review doubts",
        op: "review",
        may_overwrite: false,
        unlisted: ALL_BUT_THE_WORKBOOK,
        ..SAVING
    },
    Shortcut {
        tool: "list_images",
        title: "List pictures",
        component: "image_context",
        op: "list_images",
        unlisted: IDS,
        ..READING
    },
    Shortcut {
        tool: "compare_images",
        title: "Compare pictures",
        op: "compare",
        unlisted: &[
            "request_id",
            "run_id",
            "password",
            "at",
            "measure_only",
            "question",
            "max_tokens",
            "pages",
            "ocr_check",
            "reader",
            "language",
        ],
        fixed: Some("measure_only"),
        ..READING
    },
];

const DESCRIBE: &str =
    "Lists the ops with their arguments, an example each, and which sensitive ones this server allows.";

pub fn list(session: &Session) -> Vec<Tool> {
    let object = |schema: Value| schema.as_object().cloned().unwrap_or_default();
    let component = json!({"type": "string", "enum": registry::component_names()});
    let invoke = json!({"type": "object", "required": ["component", "op"], "properties": {
    "component": component,
    "op": {"type": "string"},
    "args": {"type": "object", "additionalProperties": true},
    "params_json": {"type": "string", "description": "args as JSON text."},
    }});
    let describe = json!({"type": "object", "properties": {"component": component, "op": {"type": "string"}}});
    let about = format!("Runs an op with its `args`. g6_describe has every argument.\n{}", registry::outline());
    let mut tools = vec![
        Tool::new("g6_invoke", about, object(invoke))
            .annotate(hints("Run a vision op", false).destructive(true).idempotent(false).open_world(true)),
        Tool::new("g6_describe", DESCRIBE, object(describe)).annotate(hints("List vision ops", true)),
    ];
    tools.extend(SHORTCUTS.iter().filter_map(|shortcut| shortcut.listed(session).ok()));
    tools
}

fn hints(title: &str, read_only: bool) -> ToolAnnotations {
    ToolAnnotations::with_title(title).read_only(read_only).destructive(false).idempotent(true).open_world(false)
}

impl Shortcut {
    fn listed(&self, session: &Session) -> Result<Tool> {
        let component = registry::component(self.component)?;
        let may_fetch = self.op == "load_image" && session.allows("image_context.fetch_image");
        let mut schema = component.schema_of(self.op)?.clone();
        if let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) {
            properties.retain(|name, _| !self.unlisted.contains(&name.as_str()));
        }
        let mut tool = Tool::new(self.tool, component.op(self.op)?.summary, schema);
        if ["load_image", "read_text", "check_reading"].contains(&self.tool) {
            // Claude Code would otherwise spend a turn on finding the tool.
            tool.meta = serde_json::from_value(json!({"anthropic/alwaysLoad": true})).ok();
        }
        Ok(tool.annotate(
            hints(self.title, self.read_only)
                .destructive(self.may_overwrite)
                .idempotent(!self.may_overwrite)
                .open_world(may_fetch),
        ))
    }
}

pub async fn call(
    session: &Arc<Session>,
    call: CallToolRequestParams,
    place: Option<Place>,
    echo_bytes: usize,
    progress: Progress,
    has_a_view: bool,
) -> Result<Reply, ErrorData> {
    let Some(Place { call: _in_the_backlog, arguments: share }) = place else {
        let cause = format!(
            "The server is busy: {MOST_CALLS} calls, or {} MiB of arguments, are already waiting.",
            MOST_ARGUMENT_BYTES >> 20
        );
        let busy = Code::Busy.error(cause, "Wait for their replies, then call again.");
        return Ok(Reply::new(Heading::new("", ""), Err(busy)));
    };
    let mut arguments = call.arguments.unwrap_or_default();
    arguments.retain(|name, _| !ADDED_BY_CLIENTS.contains(&name.as_str()));
    let request = match call.name.as_ref() {
        "g6_invoke" => invocation(arguments),

        "g6_describe" => {
            let named = |key: &str| arguments.get(key).and_then(Value::as_str).filter(|name| !name.is_empty());
            let heading = Heading::new(named("component").unwrap_or_default(), "help");
            return Ok(Reply::new(heading, registry::describe(session, named("component"), named("op"))));
        }
        name => match SHORTCUTS.iter().find(|shortcut| shortcut.tool == name) {
            Some(shortcut) => {
                arguments.extend(shortcut.fixed.map(|name| (name.into(), true.into())));
                Ok(Request::new(shortcut.component, shortcut.op, arguments))
            }
            None => return Err(ErrorData::invalid_params(format!("There is no tool {}.", quote(name)), None)),
        },
    };
    Ok(match request {
        Ok(request) => {
            let attachments = Attachments { share: Some(share), echo_bytes, progress, destination: None, has_a_view };
            registry::invoke(session, Request { attachments, ..request }).await
        }
        Err(error) => Reply::new(Heading::new("", ""), Err(error)),
    })
}

fn invocation(mut given: JsonObject) -> Result<Request> {
    let mut take = |key: &str| given.shift_remove(key).filter(|value| !value.is_null() && value != "");
    let mut name = |key: &str| {
        take(key).map_or_else(String::new, |name| name.as_str().map_or_else(|| name.to_string(), Into::into))
    };
    let (component, op) = (name("component"), name("op"));
    let is_empty = |value: &Value| value == "{}" || *value == json!({});
    let mut forms: Vec<Value> =
        ["args", "params_json"].into_iter().filter_map(&mut take).filter(|form| !is_empty(form)).collect();
    let mut arguments = match (forms.pop(), forms.is_empty()) {
        (None, _) => JsonObject::new(),
        (Some(Value::Object(arguments)), true) => arguments,
        (Some(Value::String(text)), true) => registry::from_json_text(&text)?,
        (Some(_), true) => return Err(registry::not_an_object("")),
        (Some(_), false) => {
            return Err(Code::InputValidation.error("Both `args` and `params_json` are given.", "Give one of them."));
        }
    };
    arguments.extend(["request_id", "run_id"].into_iter().filter_map(|id| Some((id.to_owned(), take(id)?))));
    match given.keys().next() {
        Some(stray) => Err(Code::InputValidation.error(
            format!("g6_invoke has no argument {}.", quote(stray)),
            "It takes component, op, and args or params_json. The op's own arguments go inside `args`.",
        )),
        None => Ok(Request::new(&component, &op, arguments)),
    }
}

pub async fn result(reply: Reply, form: Form) -> Result<CallToolResult, ErrorData> {
    let rendered = work::blocking(move || Ok(rendered(reply, form))).await;
    rendered.map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

fn rendered(mut reply: Reply, form: Form) -> CallToolResult {
    let json = reply.fitted(form);
    let mut result = CallToolResult::success(vec![ContentBlock::text(json.to_string())]);
    result.is_error = Some(!reply.is_ok());
    match &reply.outcome.picture {
        Some(picture) => result.content.push(ContentBlock::image(picture.base64(), picture.format().mime_type())),
        // Beside a picture, structured content makes some clients drop the picture.
        None if form == Form::Envelope => result.structured_content = Some(json),
        None => {}
    }
    result
}
