//! JSON found in a model's answer, among code fences and prose.

use serde_json::{Deserializer, Value};

/// The JSON values in `answer`, likeliest first. Parts of a broken or cut-off value are not among them.
pub fn candidates(answer: &str) -> impl Iterator<Item = Value> {
    let fenced = answer.split("```").skip(1).step_by(2).map(|block| block.trim_start_matches(char::is_alphanumeric));
    let whole = std::iter::once(answer).chain(fenced).filter_map(|text| serde_json::from_str(text).ok());
    let is_one_value = serde_json::from_str::<serde::de::IgnoredAny>(answer).is_ok();
    whole.chain(embedded(if is_one_value { "" } else { answer }))
}

/// Each value that stands in the text, in order.
pub fn embedded(mut rest: &str) -> impl Iterator<Item = Value> {
    std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.find(['{', '['])?..];
            let mut values = Deserializer::from_str(rest).into_iter();
            match values.next()? {
                Ok(value) => {
                    rest = &rest[values.byte_offset()..];
                    return Some(value);
                }
                Err(_) => {
                    let after = rest.trim_start_matches(|c: char| matches!(c, '{' | '[') || c.is_whitespace());
                    let opens_an_object = rest[..rest.len() - after.len()].trim_end().ends_with('{');
                    if opens_an_object && after.starts_with(['"', '\'']) {
                        return None;
                    }
                    // Brackets of the prose, all passed at once: a model that loops writes thousands.
                    rest = after;
                }
            }
        }
    })
}
