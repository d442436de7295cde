//! The strings of a JSON, YAML or TOML text, each under its path, such as `menu.items.0.title`.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

/// Each string has a copy of its path, so a longer one, in bytes, is an error.
const MAX_PATH: usize = 4096;
const TOO_DEEP: &str = "a key of over 4,096 bytes";

/// Paths and strings, or what is wrong with the text.
pub type Strings = Result<Vec<(String, String)>, String>;

pub fn json(text: &str) -> Strings {
    flatten(serde_json::from_str(text).map_err(|cause| cause.to_string())?)
}

pub fn toml(text: &str) -> Strings {
    flatten(toml::from_str(text).map_err(|cause| cause.message().to_owned())?)
}

fn flatten(value: Value) -> Strings {
    let (mut strings, mut waiting) = (Vec::new(), vec![(String::new(), value)]);
    while let Some((path, value)) = waiting.pop() {
        match value {
            _ if path.len() > MAX_PATH => return Err(TOO_DEEP.to_owned()),
            Value::String(text) => strings.push((path, text)),
            Value::Array(items) => {
                let items = items.into_iter().enumerate().rev();
                waiting.extend(items.map(|(at, item)| (join(&path, &at.to_string()), item)));
            }
            Value::Object(fields) => {
                waiting.extend(fields.into_iter().rev().map(|(key, it)| (join(&path, &key), it)));
            }
            _ => {}
        }
    }
    Ok(strings)
}

/// A list or a mapping that is being read.
struct Open {
    path: String,
    is_list: bool,
    /// The items so far, of which in a mapping every other is a key.
    items: usize,
    key: String,
}

/// Reads events rather than a tree, so that aliases are never expanded.
pub fn yaml(text: &str) -> Strings {
    let (mut parser, mut open) = (Parser::new_from_str(text), Vec::<Open>::new());
    let mut strings = Vec::new();
    loop {
        let event = parser.next_token().map_err(|cause| cause.to_string())?.0;
        let (is_list, scalar) = match event {
            Event::StreamEnd => return Ok(strings),
            Event::SequenceEnd | Event::MappingEnd => {
                open.pop();
                continue;
            }
            Event::SequenceStart(..) => (true, None),
            Event::MappingStart(..) => (false, None),
            Event::Scalar(text, ..) => (false, Some(text)),
            Event::Alias(_) => (false, Some(String::new())),
            _ => continue,
        };
        let mut path = String::new();
        if let Some(parent) = open.last_mut() {
            parent.items += 1;
            if parent.is_list {
                parent.key = (parent.items - 1).to_string();
            } else if let (1, Some(key)) = (parent.items % 2, &scalar) {
                parent.key.clone_from(key);
                continue;
            }
            path = join(&parent.path, &parent.key);
        }
        match scalar {
            _ if path.len() > MAX_PATH => return Err(TOO_DEEP.to_owned()),
            Some(text) => strings.push((path, text)),
            None => open.push(Open { path, is_list, items: 0, key: String::new() }),
        }
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}
