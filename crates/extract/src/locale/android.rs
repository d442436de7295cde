//! Android's string resources.

use diglot_core::unescape;

use crate::office::xml::{Node, walk};
use crate::refusal::Refusal;

/// Each string, and each item of an array or a plural, with its name.
pub fn read(xml: &str) -> Result<Vec<(String, String)>, Refusal> {
    let mut strings: Vec<(String, String)> = Vec::new();
    // The depth of the open string, and the name and items so far of the open array or plural.
    let (mut depth, mut open, mut group) = (0, None, None);
    walk(xml, |node| match node {
        Node::Start(element) => {
            depth += 1;
            let is_fixed = element.attribute("translatable").is_some_and(|it| it == "false");
            let mut name = element.attribute("name").filter(|name| !is_fixed && name.len() < 256);
            match (depth, element.name(), &mut group) {
                (2, "string", _) => group = None,
                (2, kind, _) => {
                    let holds_strings = matches!(kind, "string-array" | "plurals");
                    group = name.take().filter(|_| holds_strings).map(|name| (name, 0));
                }
                (3, "item", Some((array, items))) => {
                    *items += 1;
                    let item = element.attribute("quantity").unwrap_or_else(|| items.to_string());
                    name = Some(format!("{array}.{item}"));
                }
                _ => name = None,
            }
            if let Some(name) = name {
                strings.push((name, String::new()));
                open = Some(depth);
            }
        }
        Node::Text(text) => {
            strings.last_mut().filter(|_| open.is_some()).into_iter().for_each(|it| it.1 += text);
        }
        Node::End => {
            open.take_if(|open| *open == depth);
            depth -= 1;
        }
    })?;
    for (_, string) in &mut strings {
        let bare = string.trim();
        *string =
            unescape(bare.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(bare));
    }
    Ok(strings)
}
