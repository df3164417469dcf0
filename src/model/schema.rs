//! A JSON Schema reduced to what Anthropic's and OpenAI's strict modes take. The answer is still checked against the
//! schema as given.

use serde_json::{Map, Value};

/// The schema with every object closed and every bound dropped. Nothing if it cannot be said that way.
pub fn closed(schema: &Value) -> Option<Value> {
    (schema["type"] == "object").then(|| close(schema)).flatten()
}

fn close(schema: &Value) -> Option<Value> {
    let mut closed = Map::new();
    for (keyword, value) in schema.as_object()? {
        let kept = match keyword.as_str() {
            "type" | "enum" | "const" | "description" | "required" => value.clone(),
            "items" => close(value)?,
            "anyOf" => value.as_array()?.iter().map(close).collect::<Option<_>>()?,
            "properties" => {
                let properties = value.as_object()?.iter().map(|(name, schema)| Some((name.clone(), close(schema)?)));
                Value::Object(properties.collect::<Option<_>>()?)
            }
            "additionalProperties" if value != false => return None,
            "$ref" | "oneOf" | "allOf" | "patternProperties" | "prefixItems" | "if" => return None,
            _ => continue,
        };
        closed.insert(keyword.clone(), kept);
    }
    let is = |kind: &str| schema["type"] == kind || super::lists(&schema["type"], kind) == Some(true);
    if is("object") {
        closed.get("properties")?;
        closed.insert("additionalProperties".into(), false.into());
    }
    let is_typed = ["type", "enum", "const", "anyOf"].iter().any(|keyword| closed.contains_key(*keyword));
    (is_typed && (!is("array") || closed.contains_key("items"))).then_some(Value::Object(closed))
}

/// Whether no property of a [`closed`] schema is optional, as OpenAI's strict mode demands.
pub fn requires_everything(schema: &Value) -> bool {
    let properties = || schema["properties"].as_object().into_iter().flatten();
    let inner = properties()
        .map(|(_, inner)| inner)
        .chain(schema.get("items"))
        .chain(schema["anyOf"].as_array().into_iter().flatten());
    properties().all(|(name, _)| super::lists(&schema["required"], name) == Some(true))
        && inner.into_iter().all(requires_everything)
}
