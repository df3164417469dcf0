//! The four tools, and a reply as a tool's result.

use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::transport::{MOST_ARGUMENT_BYTES, MOST_CALLS, Place};
use crate::error::{Code, Result};
use crate::ops::Session;
use crate::registry::{self, Request};
use crate::reply::{Heading, Reply};
use crate::text::quote;

/// Well inside a client's cap of 25,000 tokens. Ops cut their lists to stay below it.
const MAX_TEXT_BYTES: usize = 64_000;

const INVOKE: &str = "Runs a g6-vision op. In `args`, a picture is one of file_path, image (a name in the media folder) or image_base64; \
optional region [left,top,right,bottom] in source pixels.
ctx_vision asks the person's configured vision model; answers are claims:
- describe {picture, prompt?}
- answer {picture, question}
- extract_text {picture, ocr_check?, reader?, show_disputes?}: ocr_check compares with independent OCR and flags likely misreadings; OCR alone answers if there is no model
- detect_objects {picture, prompt?, draw?}
- extract_data {picture, schema, ocr_check?}
- find_text {picture, text}: boxes by OCR, no model
- compare {images?, question?, draw?}: changed areas, by default of the loaded pictures
- stats {}
image_context: list_images {folder?, offset?}, fetch_image {url, name?}, upload_image {picture}, render_svg {picture, name?}
adapt_image writes into the media folder: convert {picture, format}, resize {picture, width?, height?}, crop {picture, box}, \
rotate {picture, angle}, flip {picture, direction}, get_image_info {picture}
Example: component \"ctx_vision\", op \"answer\", args {\"file_path\": \"shot.png\", \"question\": \"What is the error?\"}. g6_describe has every argument.";
const DESCRIBE: &str =
    "Lists g6-vision's ops with their argument schemas, an example each, and which sensitive ones this server allows.";
const LOAD: &str = "Shows you a picture (PNG, JPEG, GIF, WebP, SVG): checked, upright and sized to fit. Needs no key. Give one of \
file_path, image or image_base64. For a large picture or a long page, call again with tile or region to read small text.";
const CLEAR: &str =
    "Empties the server's own list of loaded pictures. It frees no tokens in the client and deletes no file.";

pub fn list(session: &Session) -> Vec<Tool> {
    let object = |schema: Value| schema.as_object().cloned().unwrap_or_default();
    let text = |description: &str| json!({"type": "string", "description": description});
    let component = json!({"type": "string", "enum": ["ctx_vision", "image_context", "adapt_image"]});
    let invoke = json!({"type": "object", "required": ["component", "op"], "properties": {
        "component": component,
        "op": text("The op's name, or help."),
        "args": {"type": "object", "description": "The op's arguments."},
        "params_json": text("The same as a JSON string, instead of args."),
    }});
    let describe = json!({"type": "object", "properties": {"component": component, "op": text("One op's name.")}});
    let load =
        registry::component("image_context").and_then(|c| c.schema_of("load_image")).cloned().unwrap_or_default();
    let hints = |title: &str, read_only: bool, destructive: bool, idempotent: bool, open_world: bool| {
        ToolAnnotations::with_title(title)
            .read_only(read_only)
            .destructive(destructive)
            .idempotent(idempotent)
            .open_world(open_world)
    };
    let may_fetch = session.allows("image_context.fetch_image");
    vec![
        Tool::new("g6_invoke", INVOKE, object(invoke)).annotate(hints("Run a vision op", false, true, false, true)),
        Tool::new("g6_describe", DESCRIBE, object(describe)).annotate(hints(
            "List vision ops",
            true,
            false,
            true,
            false,
        )),
        Tool::new("load_image", LOAD, load).annotate(hints("Load a picture", true, false, true, may_fetch)),
        Tool::new("clear_images_from_context", CLEAR, object(json!({"type": "object", "properties": {}})))
            .annotate(hints("Clear loaded pictures", false, false, true, false)),
    ]
}

pub async fn call(
    session: &Arc<Session>,
    call: CallToolRequestParams,
    place: Option<Place>,
    echo_bytes: usize,
) -> Result<CallToolResult, ErrorData> {
    let Some(Place { call: _in_the_backlog, arguments: share }) = place else {
        let cause = format!(
            "The server is busy: {MOST_CALLS} calls, or {} MiB of arguments, are already waiting.",
            MOST_ARGUMENT_BYTES >> 20
        );
        return result(Reply::new(
            Heading::new("", ""),
            Err(Code::Busy.error(cause, "Wait for their replies, then call again.")),
        ));
    };
    let arguments = call.arguments.unwrap_or_default();
    let request = match call.name.as_ref() {
        "g6_invoke" => invocation(arguments),
        "load_image" => Ok(Request::new("image_context", "load_image", arguments)),
        "clear_images_from_context" => Ok(Request::new("image_context", "clear_images", arguments)),
        "g6_describe" => {
            let named = |key: &str| arguments.get(key).and_then(Value::as_str).filter(|name| !name.is_empty());
            let heading = Heading::new(named("component").unwrap_or_default(), "help");
            return result(Reply::new(heading, registry::describe(session, named("component"), named("op"))));
        }
        other => return Err(ErrorData::invalid_params(format!("There is no tool {}.", quote(other)), None)),
    };
    result(match request {
        Ok(request) => registry::invoke(session, Request { share: Some(share), echo_bytes, ..request }).await,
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

fn result(reply: Reply) -> Result<CallToolResult, ErrorData> {
    let unwritable = |error: serde_json::Error| ErrorData::internal_error(error.to_string(), None);
    let text = serde_json::to_string(&reply).map_err(unwritable)?;
    if text.len() > MAX_TEXT_BYTES {
        let cause = format!("The answer takes {} bytes, more than a client accepts.", text.len());
        return result(
            reply
                .withdrawn(Code::TooLarge.error(cause, "Ask for less at a time, with `region` or a lower max_tokens.")),
        );
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.is_error = Some(!reply.ok);
    match &reply.picture {
        Some(picture) => result.content.push(ContentBlock::image(picture.base64(), picture.format().mime_type())),
        // Beside a picture, structured content makes some clients drop the picture.
        None => result.structured_content = Some(serde_json::to_value(&reply).map_err(unwritable)?),
    }
    Ok(result)
}
