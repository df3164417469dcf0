//! Having a model say where on the page it read each value, so that its values can be confirmed under any key.

use g6_judge::{Cited, Labels};
use serde::Deserialize;
use serde_json::{Value, json};

/// The member of the answer that holds them. It is no part of the data.
pub const MEMBER: &str = "_labels";

/// A list and not a map, since a provider that enforces a schema takes no object with free keys.
#[derive(Deserialize)]
struct Citation {
    pointer: String,
    labels: Cited,
}

/// Whether the answer is an object in which the member's name is free.
pub fn has_room_in(schema: &Value) -> bool {
    schema["type"] == "object" && schema["properties"].get(MEMBER).is_none()
}

/// An object with no listed properties takes any member as it is.
pub fn added_to(mut schema: Value) -> Value {
    let citation = json!({
        "type": "object",
        "properties": {"pointer": {"type": "string"}, "labels": {"type": "array", "items": {"type": "string"}}},
        "required": ["pointer", "labels"],
    });
    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else { return schema };
    properties.insert(MEMBER.into(), json!({"type": "array", "items": citation}));
    if let Some(required) = schema.get_mut("required").and_then(Value::as_array_mut) {
        required.push(MEMBER.into());
    }
    schema
}

/// A citation that is missing or malformed only leaves its value to be judged by its key.
pub fn taken_from(answer: &mut Value) -> Labels {
    match answer.as_object_mut().and_then(|members| members.shift_remove(MEMBER)) {
        Some(Value::Array(citations)) => {
            let understood = citations.into_iter().filter_map(|one| serde_json::from_value::<Citation>(one).ok());
            Labels(understood.map(|citation| (citation.pointer, citation.labels)).collect())
        }
        other => other.and_then(|map| serde_json::from_value(map).ok()).unwrap_or_default(),
    }
}
