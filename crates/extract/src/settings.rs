//! The strings of a JSON, YAML or TOML text, each under its path, such as `menu.items.0.title`.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

/// Each string has a copy of its path. These may take so many times the bytes of the text.
const MAX_GROWTH: usize = 64;
const MAX_BYTES: usize = 32 << 20;

/// Paths and strings, or what is wrong with the text.
pub type Strings = Result<Vec<(String, String)>, String>;

pub fn json(text: &str) -> Strings {
    flatten(serde_json::from_str(text).map_err(|cause| cause.to_string())?, Paths::of(text))
}

pub fn toml(text: &str) -> Strings {
    flatten(toml::from_str(text).map_err(|cause| cause.message().to_owned())?, Paths::of(text))
}

fn flatten(value: Value, mut paths: Paths) -> Strings {
    let (mut strings, mut waiting) = (Vec::new(), vec![(String::new(), value)]);
    while let Some((path, value)) = waiting.pop() {
        let parts: Vec<(String, Value)> = match value {
            Value::String(text) => {
                strings.push((path, text));
                continue;
            }
            Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
            Value::Object(fields) => fields.into_iter().collect(),
            _ => continue,
        };
        for (key, part) in parts.into_iter().rev() {
            waiting.push((paths.join(&path, &key)?, part));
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
    let (mut strings, mut paths) = (Vec::new(), Paths::of(text));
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
            path = paths.join(&parent.path, &parent.key)?;
        }
        match scalar {
            Some(text) => strings.push((path, text)),
            None => open.push(Open { path, is_list, items: 0, key: String::new() }),
        }
    }
}

/// The bytes that are left for paths.
struct Paths(usize);

impl Paths {
    fn of(text: &str) -> Self {
        Self((MAX_GROWTH * text.len()).min(MAX_BYTES))
    }

    fn join(&mut self, path: &str, key: &str) -> Result<String, String> {
        self.0 = self.0.checked_sub(path.len() + key.len()).ok_or("its keys are too long")?;
        Ok(if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") })
    }
}
