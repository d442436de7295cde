//! Lays JSON out anew. Strings and numbers are copied as written, so that none is rounded or refused.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

pub type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// What is nested deeper than this stays on one line.
const MAX_DEPTH: usize = 32;

/// Valid JSON on one line. No string holds a line break.
pub fn line(json: &str) -> String {
    json.split(['\n', '\r']).map(str::trim_ascii).collect()
}

/// An object with one field added or replaced.
pub fn with_field(fields: &Fields, name: &str, value: u64) -> String {
    let others = fields.iter().filter(|(key, _)| *key != name);
    let others = others.map(|(key, value)| format!("{}: {value}, ", Value::from(key.as_str())));
    format!("{{{}\"{name}\": {value}}}", others.collect::<String>())
}

/// Valid JSON with sorted keys and an indent of four.
pub fn pretty(json: &str, depth: usize) -> String {
    let inner = |value: &RawValue| pretty(value.get(), depth + 1);
    let (items, [open, close]): (Vec<String>, _) = if depth == MAX_DEPTH {
        return line(json);
    } else if let Ok(fields) = serde_json::from_str::<Fields>(json) {
        let field = |(key, value)| format!("{}: {}", Value::String(key), inner(value));
        (fields.into_iter().map(field).collect(), ['{', '}'])
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json) {
        (items.into_iter().map(inner).collect(), ['[', ']'])
    } else {
        return line(json);
    };
    if items.is_empty() {
        return format!("{open}{close}");
    }
    let margin = "    ".repeat(depth);
    let items = items.join(&format!(",\n{margin}    "));
    format!("{open}\n{margin}    {items}\n{margin}{close}")
}
