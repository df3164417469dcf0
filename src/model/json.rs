//! JSON found in a model's answer, among code fences and prose.

use serde_json::{Deserializer, Value};

use crate::text::pattern;

/// The JSON values in `answer`, likeliest first. Parts of a broken or cut-off value are not among them.
pub fn candidates(answer: &str) -> impl Iterator<Item = Value> {
    let fenced =
        pattern!(r"(?s)```\w*\s(.*?)```").captures_iter(answer).filter_map(|block| Some(block.get(1)?.as_str()));
    let whole = std::iter::once(answer).chain(fenced).filter_map(|text| serde_json::from_str(text).ok());
    let is_one_value = serde_json::from_str::<serde::de::IgnoredAny>(answer).is_ok();
    whole.chain(embedded(if is_one_value { "" } else { answer }))
}

fn embedded(mut rest: &str) -> impl Iterator<Item = Value> {
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(['{', '['])?..];
            let mut values = Deserializer::from_str(rest).into_iter();
            match values.next()? {
                Ok(value) => {
                    rest = &rest[values.byte_offset()..];
                    return Some(value);
                }
                Err(_) if pattern!(r#"^[\[\s]*\{\s*["']"#).is_match(rest) => return None,
                // A bracket of the prose.
                Err(_) => rest = rest.trim_start_matches(['{', '[']),
            }
        }
    })
}
