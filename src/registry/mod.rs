//! The list of ops, and the one way from a request to a reply: find, parse, gate, run.

mod arguments;
mod catalogue;
mod entry;
mod reference;

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use serde_json::{Map, Value};

pub use self::arguments::{from_json_text, not_an_object};
pub use self::catalogue::{describe, outline};
pub use self::entry::Entry;
pub use self::reference::reference;

use crate::error::{Code, Error, Result};
use crate::ops::{Attachments, Call, Permission, Session, adapt_image, ctx_vision, image_context};
use crate::reply::{Answer, Heading, Reply};
use crate::text::{json_len, quote};
use crate::work;

pub struct Component {
    pub name: &'static str,
    summary: &'static str,
    /// A refusal's code in this component's own terms.
    code: fn(Code) -> Code,
    /// Another name for `image`.
    image_alias: Option<&'static str>,
    ops: Vec<Entry>,
}

static COMPONENTS: LazyLock<[Component; 3]> = LazyLock::new(|| {
    [
        Component {
            name: "image_context",
            summary: "Lets the client's own model see. Needs no model or key.",
            code: |code| code,
            image_alias: None,
            ops: vec![
                Entry::of::<image_context::load_image::LoadImage>(),
                Entry::of::<image_context::load_video::LoadVideo>(),
                Entry::of::<image_context::load_clipboard::LoadClipboard>(),
                Entry::of::<image_context::list_images::ListImages>(),
                Entry::of::<image_context::clear_images::ClearImages>(),
                Entry::of::<image_context::fetch_image::FetchImage>(),
                Entry::of::<image_context::upload_image::UploadImage>(),
                Entry::of::<image_context::render_svg::RenderSvg>(),
            ],
        },
        Component {
            name: "ctx_vision",
            summary: "Reads and checks text, and asks the vision model in the key file.",
            code: |code| code,
            image_alias: None,
            ops: vec![
                Entry::of::<ctx_vision::read_text::ReadText>(),
                Entry::of::<ctx_vision::check_reading::CheckReading>(),
                Entry::of::<ctx_vision::describe::Describe>(),
                Entry::of::<ctx_vision::answer::Answer>(),
                Entry::of::<ctx_vision::extract_text::ExtractText>(),
                Entry::of::<ctx_vision::detect_objects::DetectObjects>(),
                Entry::of::<ctx_vision::extract_data::ExtractData>(),
                Entry::of::<ctx_vision::find_text::FindText>(),
                Entry::of::<ctx_vision::save::tables::SaveTables>(),
                Entry::of::<ctx_vision::save::records::SaveRecords>(),
                Entry::of::<ctx_vision::review::Review>(),
                Entry::of::<ctx_vision::compare::Compare>(),
                Entry::of::<ctx_vision::stats::Stats>(),
            ],
        },
        Component {
            name: "adapt_image",
            summary: "Measures a picture, or makes a new one in the media folder.",
            code: |code| match code {
                Code::Input | Code::TooLarge => Code::MediaInput,
                Code::Format | Code::Undecodable => Code::MediaUndecodable,
                other => other,
            },
            image_alias: Some("source"),
            ops: vec![
                Entry::of::<adapt_image::convert::Convert>(),
                Entry::of::<adapt_image::resize::Resize>(),
                Entry::of::<adapt_image::crop::Crop>(),
                Entry::of::<adapt_image::rotate::Rotate>(),
                Entry::of::<adapt_image::flip::Flip>(),
                Entry::of::<adapt_image::get_image_info::GetImageInfo>(),
                Entry::of::<adapt_image::get_colors::GetColors>(),
                Entry::of::<adapt_image::annotate::Annotate>(),
                Entry::of::<adapt_image::redact::Redact>(),
            ],
        },
    ]
});

pub fn component_names() -> Vec<&'static str> {
    COMPONENTS.iter().map(|component| component.name).collect()
}

pub fn component(name: &str) -> Result<&'static Component> {
    COMPONENTS.iter().find(|component| component.name == name).ok_or_else(|| {
        let names = component_names();
        Code::InputValidation
            .error(format!("There is no component {}.", quote(name)), format!("Use one of: {}.", names.join(", ")))
    })
}

impl Component {
    pub fn op(&self, name: &str) -> Result<&Entry> {
        self.ops.iter().find(|entry| entry.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.ops.iter().map(|entry| entry.name).chain(["help", "ops"]).collect();
            Code::InputValidation.error(
                format!("{} has no op {}.", self.name, quote(name)),
                format!("Use one of: {}.", names.join(", ")),
            )
        })
    }

    pub fn schema_of(&self, op: &str) -> Result<&Map<String, Value>> {
        Ok(self.op(op)?.schema(self.image_alias))
    }

    /// The entry that the person would have to add for an agent to run this op in its sensitive form.
    fn missing_grant(&self, entry: &Entry, session: &Session) -> Option<crate::ops::Grant> {
        match entry.permission {
            Permission::Open => None,
            Permission::Needed(_) if session.allows(&format!("{}.{}", self.name, entry.name)) => None,
            Permission::Needed(grant) | Permission::NeededWith(_, grant) | Permission::NeededLater(_, grant) => {
                (!session.allows(grant.entry)).then_some(grant)
            }
        }
    }
}

pub struct Request {
    pub component: String,
    pub op: String,
    pub arguments: Map<String, Value>,
    pub attachments: Attachments,
}

impl Request {
    pub fn new(component: &str, op: &str, arguments: Map<String, Value>) -> Self {
        Self { component: component.into(), op: op.into(), arguments, attachments: Attachments::default() }
    }
}

/// Always replies: a panic becomes a refusal.
pub async fn invoke(session: &Arc<Session>, request: Request) -> Reply {
    let mut heading = Heading::new(&request.component, &request.op);
    let outcome = without_panic(dispatch(session, request, &mut heading)).await;
    let in_own_terms = |error: Error| Error {
        code: component(&heading.component).map_or(error.code, |c| (c.code)(error.code)),
        ..error
    };
    let outcome = outcome.map_err(in_own_terms);
    let code = outcome.as_ref().map_or_else(|error| error.code, |done| done.outcome.code);
    tracing::debug!(heading.component, heading.op, ?code, "answered");
    let again = heading.clone();
    let reply = work::blocking(move || Ok(Reply::new(heading, outcome))).await;
    reply.unwrap_or_else(|error| Reply::new(again, Err(error)))
}

pub async fn without_panic<T>(job: impl Future<Output = Result<T>>) -> Result<T> {
    AssertUnwindSafe(job).catch_unwind().await.unwrap_or_else(|_| Err(Error::internal("it panicked")))
}

async fn dispatch(session: &Arc<Session>, mut request: Request, heading: &mut Heading) -> Result<Answer> {
    let identified = arguments::take_ids(&mut request.arguments, heading);
    let component = component(&request.component)?;
    if let listing @ ("help" | "ops") = request.op.as_str() {
        identified?;
        return catalogue::of_component(
            session,
            component,
            listing == "help",
            request.arguments.get("op").and_then(Value::as_str),
        );
    }
    let entry = component.op(&request.op)?;
    identified?;
    let op = entry.parse(request.arguments, component.image_alias)?;
    let is_needed_now = op.is_sensitive() && !matches!(entry.permission, Permission::NeededLater(..));
    if let Some(grant) = component.missing_grant(entry, session).filter(|_| is_needed_now) {
        return Err(grant.denial(&format!("This call of {}.{}", component.name, entry.name)));
    }
    request.attachments.echo_bytes += 2 * json_len(&(&heading.request_id, &heading.run_id));
    let call = Call::new(session.clone(), request.attachments);
    match &call.config.problem {
        Some(problem) if entry.needs_key_file => Err(problem.clone()),
        _ => call.by_the_deadline(op.run(&call)).await,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_a_refusal() {
        let in_a_handler = without_panic::<()>(async { panic!("on purpose") }).await;
        let in_a_job = crate::work::blocking::<()>(|| panic!("on purpose")).await;
        assert_eq!([in_a_handler.unwrap_err().code, in_a_job.unwrap_err().code], [Code::Internal; 2]);
    }
}
