//! What kind of document some bytes are. Content decides, since media types are often wrong.

use diglot_address::is_locale_file;
use diglot_core::{Block, BlockKind, Cause, Loss, Reason};

use crate::refusal::Refusal;

/// A format that is not text until it is parsed.
pub(crate) enum Binary {
    Pdf,
    /// A zip file, which DOCX, ODT and EPUB all are.
    Package,
    /// The container of Office files before 2007, and of password-protected ones since.
    Compound,
}

/// A format that is text once it is decoded.
pub(crate) enum Markup {
    Html,
    Markdown,
    Rst,
    Locale,
    Plain,
}

/// Extensions of the programs and settings that lie beside the pages of a repository. Those that
/// are also codes of languages, such as `pl` and `cs`, may name a text.
const SOURCE_FILES: &str = "astro bash bat cfg cjs conf cpp gemspec go gradle hpp ini ipynb java \
    jsx kt less lock mod pot py r rb sass scss styl sum svelte toml tsx vue yaml yml";
const SOURCE_NAMES: &str = "cname codeowners dockerfile gemfile makefile rakefile";
/// The folders in which generators keep their templates.
const TEMPLATES: [&str; 5] =
    ["/layouts/", "/_layouts/", "/_includes/", "/_templates/", "/overrides/"];
/// The roots of feeds, and of WordPress's other answers to programs.
const DATA_ROOTS: [&str; 8] =
    ["rss", "feed", "rdf:rdf", "oembed", "rsd", "methodresponse", "opml", "opensearchdescription"];

/// What a server's own error page says after its status.
const ERRORS: [(u16, &str); 9] = [
    (400, "bad request"),
    (401, "unauthorized"),
    (403, "forbidden"),
    (404, "not found"),
    (429, "too many requests"),
    (500, "internal server error"),
    (502, "bad gateway"),
    (503, "unavailable"),
    (504, "time"),
];
/// A page with more text than this, in bytes, is about an error rather than one.
const ERROR_BYTES: usize = 600;

impl Binary {
    pub fn sniff(bytes: &[u8]) -> Option<Self> {
        match bytes.trim_ascii_start() {
            [b'%', b'P', b'D', b'F', b'-', ..] => Some(Self::Pdf),
            [b'P', b'K', 3, 4, ..] => Some(Self::Package),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Self::Compound),
            _ => None,
        }
    }
}

impl Markup {
    /// The format of a decoded body, or what it is instead of a document.
    pub fn sniff(text: &str, content_type: &str, url: &str) -> Result<Self, Refusal> {
        let head = text[..text.floor_char_boundary(1024)].trim_start().to_ascii_lowercase();
        let content_type = content_type.to_ascii_lowercase();
        let opens = |starts: &[&str]| starts.iter().any(|start| head.starts_with(start));
        let holds = |parts: &[&str]| parts.iter().any(|part| head.contains(part));
        let extension = url.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let name = url.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let is_listed = |list: &str, word: &str| list.split(' ').any(|it| it == word);
        let is_template = TEMPLATES.iter().any(|folder| url.contains(folder))
            && url.starts_with("file:")
            && (text.contains("{{") || text.contains("{%"));
        let refuse = |what| Err(Refusal::new(Reason::NotText, what));
        if is_template {
            refuse("a template")
        } else if opens(&["<!doctype html", "<html"]) {
            Ok(Self::Html)
        } else if is_locale_file(url) {
            Ok(Self::Locale)
        } else if let Some(what) = data(text, &head) {
            refuse(what)
        } else if content_type.contains("html") {
            Ok(Self::Html)
        } else if is_listed(SOURCE_FILES, &extension)
            || is_listed(SOURCE_NAMES, &name)
            || opens(&["#!"])
        {
            refuse("a program or its settings")
        } else if url.contains("/_sources/") {
            refuse("the source of a page that Sphinx made")
        } else if extension == "rst" {
            Ok(Self::Rst)
        } else if content_type.contains("markdown")
            || matches!(&*extension, "md" | "markdown" | "mdx")
        {
            Ok(Self::Markdown)
        } else if opens(&["{\\rtf"]) {
            Err(Refusal::needs_converting("RTF, which is not read"))
        } else if content_type.starts_with("text/plain") {
            Ok(Self::Plain)
        } else if opens(&["<?xml", "<svg"]) || content_type.contains("xml") {
            if holds(&["<html", "<!doctype html"]) {
                Ok(Self::Html)
            } else {
                Err(Refusal::new(Reason::NotText, "XML data"))
            }
        } else if opens(&["<"]) || holds(&["<html", "<body", "<p>", "</p>", "<br", "</div>"]) {
            Ok(Self::Html)
        } else if opens(&["# ", "---\n"]) || holds(&["\n## ", "\n```", "](http"]) {
            Ok(Self::Markdown)
        } else {
            Ok(Self::Plain)
        }
    }
}

/// What a text is if it is for programs. Mirrors save such answers as `index.html`.
fn data(text: &str, head: &str) -> Option<&'static str> {
    let names = head.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let root = names.filter_map(|tag| tag.split([' ', '\t', '\r', '\n', '>']).next()).next();
    let opens_json = head.trim_start_matches('[').trim_start().starts_with(['{', '"']);
    if head.starts_with('<') && root.is_some_and(|root| DATA_ROOTS.contains(&root)) {
        Some("a feed or other XML data")
    } else if opens_json && head.starts_with(['{', '[']) {
        // One that breaks off is data too.
        let parsed = serde_json::from_str::<serde::de::IgnoredAny>(text);
        parsed.map_or_else(|error| error.is_eof(), |_| true).then_some("JSON data")
    } else {
        None
    }
}

/// Refuses the page that a server sends for an error, which mirrors save without its status.
pub(crate) fn refuse_error_page(blocks: &[Block]) -> Result<(), Refusal> {
    let is_short =
        blocks.len() < 12 && blocks.iter().map(|it| it.text.len()).sum::<usize>() < ERROR_BYTES;
    let headings = blocks
        .iter()
        .filter(|it| is_short && matches!(it.kind, BlockKind::Title | BlockKind::Heading(_)));
    for heading in headings.map(|block| block.text.to_lowercase()) {
        let says = |(status, phrase): &&(u16, &str)| {
            heading.contains(phrase) && heading.contains(&status.to_string())
        };
        if let Some(&(status, _)) = ERRORS.iter().find(says) {
            let loss =
                Loss::new(Reason::HttpError, "", format!("a saved page for status {status}"));
            return Err(Refusal(loss.because(Cause::Status(status))));
        }
    }
    Ok(())
}
