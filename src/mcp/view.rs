//! The review's view in a client's chat (MCP Apps): its page, and the one tool that only that page may call.
//!
//! That tool is no op, so a model cannot reach it through `g6_invoke`.

use std::sync::{Arc, LazyLock};

use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ReadResourceResult, ResourceContents, Tool};
use rmcp::service::RequestContext;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Code, Result};
use crate::ops::ctx_vision::review::{self, Opened};
use crate::ops::{Attachments, Call, Session};
use crate::registry::without_panic;
use crate::review::figures::Images;
use crate::review::page;
use crate::review::record::{CellAt, Store};
use crate::{text, work};

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
/// The tool that has the view, and the one that the view calls.
pub const OPENING_TOOL: &str = "review";
pub const OWN_TOOL: &str = "review_view";
const MIME_TYPE: &str = "text/html;profile=mcp-app";
/// A host replaces a text of over 150,000 characters by a file's name.
const BYTES_OF_A_LIST: usize = 100_000;

/// Hosts keep a page by its address, so that changes with it.
static ADDRESS: LazyLock<String> =
    LazyLock::new(|| format!("ui://g6-vision/review-{:.12}.html", text::sha256(page::for_the_chat().as_bytes())));

#[derive(Deserialize)]
struct Request {
    workbook: String,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    List {
        from: usize,
    },
    Show {
        at: CellAt,
    },
    /// No value takes a decision back.
    Decide {
        at: CellAt,
        value: Option<String>,
    },
}

pub fn is_supported(context: &RequestContext<RoleServer>) -> bool {
    let declared = context.client_capabilities().and_then(|own| own.extensions?.remove(EXTENSION));
    declared.is_some_and(|own| {
        own.get("mimeTypes").and_then(Value::as_array).is_some_and(|all| all.iter().any(|kind| kind == MIME_TYPE))
    })
}

pub fn add_to(tools: &mut Vec<Tool>) {
    for tool in tools.iter_mut().filter(|tool| tool.name == OPENING_TOOL) {
        tool.meta = serde_json::from_value(json!({"ui": {"resourceUri": *ADDRESS}, "ui/resourceUri": *ADDRESS})).ok();
    }
    let mut own =
        Tool::new(OWN_TOOL, "For the review's view alone.", JsonObject::from_iter([("type".into(), "object".into())]));
    own.meta = serde_json::from_value(json!({"ui": {"visibility": ["app"]}})).ok();
    tools.push(own);
}

/// An old chat asks for the address of an earlier version.
pub fn resource(address: &str) -> ReadResourceResult {
    let meta = serde_json::from_value(json!({"ui": {"prefersBorder": true}})).unwrap_or_default();
    ReadResourceResult::new(vec![
        ResourceContents::text(page::for_the_chat(), address).with_mime_type(MIME_TYPE).with_meta(meta),
    ])
}

pub async fn call(session: &Arc<Session>, arguments: JsonObject) -> CallToolResult {
    let call = Call::new(session.clone(), Attachments::default());
    let answer =
        without_panic(answer(call, arguments)).await.unwrap_or_else(|error| json!({"error": error.to_string()}));
    CallToolResult::success(vec![ContentBlock::text(answer.to_string())])
}

async fn answer(call: Call, arguments: JsonObject) -> Result<Value> {
    let Request { workbook, action } = serde_json::from_value(arguments.into()).map_err(|error| {
        Code::InputValidation.error(format!("The view's request is not understood: {error}."), "Open the review again.")
    })?;
    match action {
        Action::List { from } => {
            let Opened { path, record, notes } = review::opened(&call, workbook).await?;
            let all = record.doubts();
            let (count, mut doubts) = (all.len(), Vec::from_iter(all.into_iter().skip(from)));
            text::keep_within(&mut doubts, BYTES_OF_A_LIST);
            Ok(json!({"title": review::title_of(&path), "notes": notes, "count": count, "doubts": doubts}))
        }
        Action::Show { at } => {
            let (record, mut images) = (review::opened(&call, workbook).await?.record, Images::default());
            let shown = record.shown(&call, at, None, &mut images).await;
            Ok(json!({"shown": shown, "images": images}))
        }
        Action::Decide { at, value } => work::blocking(move || decide(&call, &workbook, at, value.as_deref())).await,
    }
}

fn decide(call: &Call, workbook: &str, at: CellAt, value: Option<&str>) -> Result<Value> {
    let store = Store::of(&call.config.home, &review::workbook_at(call, workbook)?)?;
    let mut record = store.read()?;
    record.decide(at, value)?;
    store.keep_and_apply(&mut record)?;
    let decision = record.doubts().into_iter().find(|doubt| doubt.at == at).and_then(|doubt| doubt.decision);
    Ok(json!({"decision": decision, "notes": Vec::from_iter(store.note(&record))}))
}
