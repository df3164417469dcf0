//! An op's schema, and a call's arguments checked against it.
//!
//! Serde cannot refuse or name a field inside shared, flattened groups of arguments, so the schema does both.

use jsonschema::Validator;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use crate::error::{Code, Error, Result};
use crate::reply::Heading;
use crate::text::{clip, quote};

const LONGEST_ID: usize = 256;

pub fn schema<T: JsonSchema>(image_alias: Option<&str>) -> Map<String, Value> {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.with_transform(RecursiveTransform(portable)).into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    let mut schema = std::mem::take(schema.ensure_object());
    let properties = schema.entry("properties").or_insert_with(|| json!({}));
    if let Some(alias) = image_alias {
        properties[alias] = json!({"type": "string", "description": "The same as `image`."});
    }
    for id in ["request_id", "run_id"] {
        properties[id] = json!({"type": "string"});
    }
    schema
}

/// Clients reject or drop nullable types, formats and bare `true` schemas. An optional argument is simply not required.
fn portable(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, _| !matches!(keyword.as_str(), "format" | "additionalProperties" | "default"));
    // Without this, some models take an object with no listed properties to be an empty one.
    if schema.get("type").is_some_and(|kind| kind == "object")
        && !schema.contains_key("properties")
        && schema.contains_key("description")
    {
        schema.insert("additionalProperties".into(), true.into());
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types.iter().find(|kind| *kind != "null").cloned().unwrap_or_default();
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
}

pub fn take_ids(arguments: &mut Map<String, Value>, heading: &mut Heading) -> Result<()> {
    for (name, slot) in [("request_id", &mut heading.request_id), ("run_id", &mut heading.run_id)] {
        match arguments.shift_remove(name) {
            Some(Value::String(id)) if id.is_empty() => {}
            Some(Value::String(id)) if id.len() <= LONGEST_ID => *slot = id,
            None | Some(Value::Null) => {}
            Some(_) => {
                return Err(Code::Input.error(
                    format!("`{name}` is not a string of at most {LONGEST_ID} bytes."),
                    "Shorten it, or leave it out.",
                ));
            }
        }
    }
    Ok(())
}

pub fn checked(
    mut given: Map<String, Value>,
    schema: &Map<String, Value>,
    validator: &Validator,
    op: &str,
) -> Result<Value> {
    given.retain(|_, value| !value.is_null());
    let properties = &schema["properties"];
    for (name, value) in &mut given {
        let Some(property) = properties.get(name) else {
            let known: Vec<&str> = properties.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
            return Err(Code::Input
                .error(format!("{op} has no argument {}.", quote(name)), format!("It takes: {}.", known.join(", "))));
        };
        // What agents commonly send for the same thing: a choice in capitals, or 200.0 for 200.
        if let Some(choice) = value.as_str().filter(|_| property.get("enum").is_some()) {
            *value = choice.trim().to_lowercase().into();
        } else if name == "pages" && value.is_u64() {
            *value = value.to_string().into();
        } else if let Some(whole) =
            value.as_f64().filter(|number| property["type"] == "integer" && number.fract() == 0.0)
        {
            *value = (whole as i64).into();
        }
    }

    // These may be JSON text, and `values` an array too, which no schema that every client takes can say.
    let loose = ["values", "labels"].map(|name| given.shift_remove_entry(name));
    let mut given = Value::Object(given);
    if let Err(fault) = validator.validate(&given) {
        let path = fault.instance_path().to_string();
        let argument = path.split('/').nth(1).unwrap_or_default();
        let choices = properties[argument].get("enum").or(properties[argument]["items"].get("enum"));
        let choices = choices.map(|choices| format!(" (one of {choices})")).unwrap_or_default();
        return Err(invalid(
            &format!("{}{choices}", fault.masked_with(format!("`{}`", path.trim_start_matches('/')))),
            op,
        ));
    }
    loose.into_iter().flatten().for_each(|(name, value)| given[name] = value);
    Ok(given)
}

pub fn invalid(fault: &str, op: &str) -> Error {
    Code::Input.error(
        format!("The arguments of {op} are not valid: {}.", clip(fault, 400)),
        "Correct them; g6_describe shows each op's arguments and an example.",
    )
}

/// Arguments that came as JSON in a string.
pub fn from_json_text(text: &str) -> Result<Map<String, Value>> {
    match serde_json::from_str(if text.trim().is_empty() { "{}" } else { text.trim_start_matches('\u{feff}') }) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err(not_an_object("")),
        Err(error) => Err(not_an_object(&format!(" ({error})"))),
    }
}

pub fn not_an_object(detail: &str) -> Error {
    Code::InputValidation.error(
        format!("The op's arguments are not a JSON object{detail}."),
        r#"Give an object, such as {"file_path": "photo.png"}."#,
    )
}

/// The name and the doc comment of each field of a result that has one.
pub fn documented_fields<T: JsonSchema>() -> Vec<(String, String)> {
    let schema = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>();
    let documented =
        |(name, field): (&String, &Value)| Some((name.clone(), field["description"].as_str()?.replace('\n', " ")));
    schema.get("properties").and_then(Value::as_object).into_iter().flatten().filter_map(documented).collect()
}

pub fn is_required(schema: &Map<String, Value>, name: &str) -> bool {
    schema.get("required").and_then(Value::as_array).is_some_and(|names| names.contains(&name.into()))
}
