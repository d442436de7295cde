//! Markdown, by way of HTML, which it may hold anyway.

use diglot_core::{Document, Lang};
use pulldown_cmark::{Options, Parser};

use crate::blocks::Blocks;
use crate::html;
use crate::refusal::Refusal;

/// The parser builds a tree, which may take a hundred times the text.
const MAX_BYTES: usize = 4 << 20;

pub(crate) fn read(
    text: &str,
    wanted: &[Lang],
    blocks: &mut Blocks,
    document: &mut Document,
) -> Result<(), Refusal> {
    Refusal::if_over(MAX_BYTES, text.len(), "bytes of Markdown")?;
    let (front_matter, body) = split_front_matter(text).unwrap_or(("", text));
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut markup = String::with_capacity(body.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut markup, Parser::new_ext(body, options));
    html::read(&markup, wanted, blocks, document)?;
    if let Some(title) = field(front_matter, "title") {
        blocks.title(title);
    }
    document.declared = field(front_matter, "lang").and_then(html::language).or(document.declared);
    Ok(())
}

/// The YAML or TOML settings that site generators put first, and the text after them.
fn split_front_matter(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let fence = ["---", "+++"].into_iter().find(|&fence| fence == first.trim_end())?;
    let (settings, body) = rest.split_once(&format!("\n{fence}"))?;
    settings.lines().next()?.contains([':', '=']).then_some((settings, body))
}

fn field<'a>(settings: &'a str, name: &str) -> Option<&'a str> {
    settings.lines().find_map(|line| {
        let value = line.strip_prefix(name)?.trim_start().strip_prefix([':', '='])?;
        Some(value.trim().trim_matches(['"', '\''])).filter(|value| value.len() > 1)
    })
}
