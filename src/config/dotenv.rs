//! The model named in an existing G6 key file, `.env`.
//!
//! The dotenv crates expand `$NAME` from the environment, which would spend a key that nobody wrote down, and they
//! stop at odd lines that belong to other G6 components. So the few lines needed are matched here.

use std::collections::HashMap;
use std::path::Path;

use super::model::{ModelConfig, ModelTable, no_model};
use crate::error::Result;
use crate::text::pattern;

pub fn model(path: &Path, key_file: &Path) -> Result<ModelConfig> {
    let content = super::read(path)?;
    let mut values: HashMap<String, String> = content.split(['\r', '\n']).filter_map(assignment).collect();
    let Some(provider) = values.remove("G6_LLM_PROVIDER") else {
        return Err(no_model("No vision model is configured", key_file));
    };
    let prefix = provider.trim().to_uppercase();
    let table = ModelTable {
        provider: Some(provider),
        name: values.remove("G6_LLM_MODEL"),
        base_url: values.remove(&format!("{prefix}_BASE_URL")),
        api_key: values.remove(&format!("{prefix}_API_KEY")),
        ..ModelTable::default()
    };
    table.resolve(path)
}

fn assignment(line: &str) -> Option<(String, String)> {
    let parts =
        pattern!(r#"^\s*(?:export\s+)?(\w+)\s*=(?:\s*"([^"]*)"|\s*'([^']*)'|(.*?))\s*(?:\s#.*)?$"#).captures(line)?;
    let value = (2..=4).find_map(|group| parts.get(group))?;
    Some((parts[1].to_uppercase(), value.as_str().trim().to_owned()))
}
