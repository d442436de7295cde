//! Markdown, by way of HTML, which it may hold anyway.
//!
//! Site generators each add syntax of their own, which is taken out first. No two give one
//! spelling different meanings, so the generator need not be known.

mod containers;
mod directives;
mod leftovers;

use diglot_core::{Document, Lang};
use pulldown_cmark::{BrokenLink, LinkType, Options, Parser, TextMergeStream};

use crate::blocks::Blocks;
use crate::refusal::Refusal;
use crate::{html, licence, settings};

/// The fields of front matter that a reader is shown, at whatever depth.
const SHOWN: [&str; 11] = [
    "description",
    "details",
    "excerpt",
    "lead",
    "linkTitle",
    "sidebar_label",
    "subtitle",
    "summary",
    "tagline",
    "text",
    "title",
];

/// The parser builds a tree, which may take a hundred times the text.
const MAX_BYTES: usize = 4 << 20;

pub(crate) fn read(
    text: &str,
    wanted: &[Lang],
    blocks: &mut Blocks,
    document: &mut Document,
) -> Result<(), Refusal> {
    Refusal::if_over(MAX_BYTES, text.len(), "bytes of Markdown")?;
    let (fields, body) = split_front_matter(text).unwrap_or((Vec::new(), text));
    html::read(&to_html(&containers::unwrap(body)), wanted, blocks, document)?;
    if let Some((_, title)) = fields.iter().find(|(path, _)| path == "title") {
        blocks.title(&htmlize::unescape(title.replace('`', "")));
    }
    for (path, value) in &fields {
        match &**path {
            "title" => {}
            "license" | "licence" => document.licence = licence::identifier(value).map(Into::into),
            "lang" | "language" | "locale" => {
                document.declared = html::language(value).or(document.declared);
            }
            _ if path.rsplit('.').next().is_some_and(|field| SHOWN.contains(&field)) => {
                let mut scratch = Blocks::default();
                let markup = to_html(&containers::unwrap(value));
                html::read(&markup, &[], &mut scratch, &mut Document::default())?;
                scratch.take().iter().for_each(|block| blocks.aside(&block.text));
            }
            _ => {}
        }
    }
    Ok(())
}

fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_DEFINITION_LIST
        | Options::ENABLE_GFM;
    // Generators define some references for the whole site.
    let defined_elsewhere = |link: BrokenLink| {
        let is_link = matches!(link.link_type, LinkType::Reference | LinkType::Collapsed);
        (is_link && !link.reference.starts_with('^')).then(|| ("".into(), "".into()))
    };
    let parser = Parser::new_with_broken_link_callback(markdown, options, Some(defined_elsewhere));
    let mut events: Vec<_> = TextMergeStream::new(parser).collect();
    leftovers::remove(&mut events);
    let mut markup = String::with_capacity(markdown.len() * 3 / 2);
    pulldown_cmark::html::push_html(&mut markup, events.into_iter());
    markup
}

/// The YAML or TOML settings that site generators put first, and the text after them.
fn split_front_matter(text: &str) -> Option<(Vec<(String, String)>, &str)> {
    let (first, rest) = text.trim_start().split_once('\n')?;
    let fence = ["---", "+++"].into_iter().find(|&fence| fence == first.trim_end())?;
    let end = rest
        .match_indices(fence)
        .map(|(at, _)| at)
        .find(|&at| at == 0 || rest[..at].ends_with('\n'))?;
    let (head, body) = (&rest[..end], rest[end..].trim_start_matches(['-', '+']));
    // Between two rules there may also be prose.
    let setting = head.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if setting.is_some_and(|line| !line.contains([':', '='])) {
        return None;
    }
    let read = if fence == "---" { settings::yaml } else { settings::toml };
    // Generators forgive much, so one bad line must not cost the title.
    let by_line = || {
        head.lines().filter_map(|line| line.split_once([':', '='])).map(|(name, value)| {
            (
                name.trim_end().to_owned(),
                value.trim().trim_matches(['"', '\'', '>', '|']).to_owned(),
            )
        })
    };
    Some((read(head).unwrap_or_else(|_| by_line().collect()), body))
}
