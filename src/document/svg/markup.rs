//! An SVG file's text, with the habits of browsers and exporters mended.

use std::collections::HashMap;
use std::io::Read;

use regex_lite::Captures;

use crate::document::notes::Notes;
use crate::document::worker::Refusal;
use crate::resources::MIB;
use crate::text::pattern;

/// As much as an SVG that is not packed may take.
const MOST_UNPACKED_BYTES: u64 = 64 * MIB;

/// Inflated, decoded, and well-formed where it was copied out of an HTML page.
pub fn text(bytes: &[u8]) -> Result<String, Refusal> {
    let mut inflated = Vec::new();
    let bytes = if infer::archive::is_gz(bytes) {
        let limit = MOST_UNPACKED_BYTES;
        let inflating = flate2::read::GzDecoder::new(bytes).take(limit + 1).read_to_end(&mut inflated);
        if inflating.map_err(|error| Refusal::Invalid(error.to_string()))? as u64 > limit {
            return Err(Refusal::TooLarge(format!("it unpacks to more than {} MiB", limit >> 20)));
        }
        &inflated
    } else {
        bytes
    };
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let declared = pattern!(r#"^\s*<\?xml[^>]*encoding=["']([\w-]+)"#).captures(&head);
    let encoding = declared.and_then(|found| encoding_rs::Encoding::for_label(found[1].as_bytes()));
    // A declaration that can be read as ASCII is not UTF-16, whatever it says.
    let decoded = encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.output_encoding()).decode(bytes).0;
    let text = decoded.trim_start();
    let text = if text.starts_with("<?xml ") { text.split_once("?>").map_or(text, |(_, rest)| rest) } else { text };
    Ok(with_namespaces(text.replace("&nbsp;", "\u{a0}").replace("<br></br>", "<br/>").replace("<br>", "<br/>")))
}

fn with_namespaces(mut text: String) -> String {
    let Some(root) = pattern!(r"<svg(\s[^>]*)?>").find(&text) else { return text };
    let (at, mut missing) = (root.start() + "<svg".len(), String::new());
    if !pattern!(r"\sxmlns\s*=").is_match(root.as_str()) {
        missing += r#" xmlns="http://www.w3.org/2000/svg""#;
    }
    if text.contains("xlink:") && !text.contains("xmlns:xlink") {
        missing += r#" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    }
    text.insert_str(at, &missing);
    text
}

/// A browser draws a "broken picture" icon, as large as the picture, for each link that it may not open.
pub fn without_linked_pictures(text: &str, notes: &Notes) -> String {
    let linked = pattern!(r#"(<(?:\w+:)?image\b[^>]*?)\s(?:\w+:)?href\s*=\s*(?:"([^"]*)"|'([^']*)')"#);
    let unlink = |found: &Captures| match found.get(2).or(found.get(3)).map(|link| link.as_str().trim()) {
        Some(link) if !link.starts_with("data:") => {
            notes.not_opened(link);
            found[1].to_owned()
        }
        _ => found[0].to_owned(),
    };
    if text.contains("image") { linked.replace_all(text, unlink).into_owned() } else { text.into() }
}

/// Resolves the CSS functions that resvg lacks and would draw as black: `var()`, and `light-dark()` to its light side.
pub fn for_resvg(text: &str) -> String {
    // draw.io warns "Text is not SVG - cannot display" unless HTML labels are supported; they are.
    let mut text = text.replace(r#"requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility""#, "");
    if !text.contains("var(") && !text.contains("light-dark(") {
        return text;
    }
    let mut variables = HashMap::new();
    for found in pattern!(r#"(--[\w-]+)\s*:\s*([^;}"<]+)"#).captures_iter(&text) {
        // The first definition is the default; later ones are usually a dark theme's.
        variables.entry(found[1].to_owned()).or_insert_with(|| found[2].trim().to_owned());
    }
    let variable = pattern!(r#"var\(\s*(--[\w-]+)\s*(?:,\s*((?:[^()<"]|\([^()<"]*\))*))?\)"#);
    let light_dark = pattern!(r#"light-dark\(\s*((?:[^(),<"]|\([^()<"]*\))+),(?:[^()<"]|\([^()<"]*\))*\)"#);
    // Each round resolves one level of nesting.
    for _ in 0..3 {
        if text.contains("var(") {
            let value = |found: &Captures| match (variables.get(&found[1]), found.get(2)) {
                (Some(value), _) => value.clone(),
                (None, Some(fallback)) => fallback.as_str().into(),
                (None, None) => found[0].into(),
            };
            text = variable.replace_all(&text, value).into_owned();
        }
        if text.contains("light-dark(") {
            text = light_dark.replace_all(&text, "$1").into_owned();
        }
    }
    text
}
