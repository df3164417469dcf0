//! The view as one page of HTML: for a client's chat, or with all its doubts and pictures in it, for looking only.

use std::sync::LazyLock;

use serde::Serialize;

use super::doubts::Doubt;
use super::figures::{Images, Shown};
use super::record::Record;
use crate::error::{Error, Result};
use crate::ops::Call;

/// By this, a page of ours is told from a person's own file of that name.
pub const FIRST_LINE: &str = "<!doctype html><!-- g6-vision review -->\n";
/// With their pictures, that many make a file of some tens of megabytes.
const MOST_PICTURED: usize = 200;
const PLACE_OF_THE_DATA: &str = "{{data}}";

static TEMPLATE: LazyLock<String> = LazyLock::new(|| {
    let script = [include_str!("view/host.js"), include_str!("view/view.js")].concat();
    FIRST_LINE.to_owned()
        + &include_str!("view/view.html")
            .replace("{{style}}", include_str!("view/view.css"))
            .replace("{{script}}", &script)
});

#[derive(Serialize)]
struct Data {
    title: String,
    notes: Vec<String>,
    doubts: Vec<Doubt>,
    /// For the first of the doubts, in their order.
    shown: Vec<Shown>,
    images: Images,
}

/// It fetches its doubts from the server.
pub fn for_the_chat() -> String {
    TEMPLATE.replace(PLACE_OF_THE_DATA, "null")
}

pub async fn standing_alone(
    call: &Call,
    record: &Record,
    title: String,
    mut notes: Vec<String>,
    password: Option<&str>,
) -> Result<String> {
    let (doubts, mut shown, mut images) = (record.doubts(), Vec::new(), Images::default());
    for doubt in doubts.iter().take(MOST_PICTURED) {
        let Some(own) = call.in_time(record.shown(call, doubt.at, password, &mut images)).await else { break };
        shown.push(own);
    }
    notes.extend(
        (shown.len() < doubts.len()).then(|| format!("Only the first {} doubts have their pictures.", shown.len())),
    );
    let data = serde_json::to_string(&Data { title, notes, doubts, shown, images }).map_err(Error::internal)?;
    // No text of a page can then end the script that it stands in.
    Ok(TEMPLATE.replace(PLACE_OF_THE_DATA, &data.replace('<', "\\u003c")))
}
