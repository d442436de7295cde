//! What kind of document some bytes are. Content decides, since media types are often wrong.

use diglot_address::is_locale_file;
use diglot_core::{Block, BlockKind, Cause, Loss, Reason};

use crate::refusal::Refusal;
use crate::subtitles;

/// A format that is not text until it is parsed.
pub(crate) enum Binary {
    Pdf,
    /// A zip file, as office documents and EPUB are.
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
    Subtitles,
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

/// What a server's own error page says beside its status.
const ERRORS: [(u16, &str); 10] = [
    (400, "bad request"),
    (401, "unauthorized"),
    (403, "forbidden"),
    (404, "not found"),
    (429, "too many requests"),
    (500, "internal server"),
    (502, "bad gateway"),
    (503, "service unavailable"),
    (504, "gateway timeout"),
    (504, "gateway time out"),
];
/// The words that servers put in between.
const ERROR_FILLERS: &str = "access directory error file http or page status temporarily";
/// A page with more text than this, in bytes, is more than the notice of an error or a move.
const NOTICE_BYTES: usize = 600;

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
        let is_markdown = matches!(&*extension, "md" | "markdown" | "mdx");
        // A checkout may be named like a host, but on a real host `layouts` is a topic.
        let holds_templates = |folder: &&str| {
            url.contains(folder) && (url.starts_with("file:") || folder.starts_with("/_"))
        };
        let is_template = TEMPLATES.iter().any(holds_templates)
            && !(is_markdown || extension == "rst")
            && has_template_tag(text);
        let refuse = |what| Err(Refusal::new(Reason::NotText, what));
        if is_template {
            refuse("a template")
        } else if opens(&["<!doctype html", "<html"]) {
            Ok(Self::Html)
        } else if subtitles::sniff(&head) {
            Ok(Self::Subtitles)
        } else if is_locale_file(url) {
            Ok(Self::Locale)
        } else if let Some(what) = data(text, &head) {
            refuse(what)
        } else if content_type.contains("html") {
            Ok(Self::Html)
        } else if is_listed(SOURCE_FILES, &extension)
            || is_listed(SOURCE_NAMES, &name)
            || name.ends_with(".js.license.txt")
            || opens(&["#!"])
        {
            refuse("a program or its settings")
        } else if is_published_source(url) {
            refuse("the source of a page, which its generator has published")
        } else if extension == "rst" || (extension == "txt" && has_directive(text)) {
            Ok(Self::Rst)
        } else if content_type.contains("markdown") || is_markdown {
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

/// Whether a template's tag stands in the markup. A page about templates has its own in code, or
/// within a sentence.
fn has_template_tag(html: &str) -> bool {
    let mut code = None;
    html.split('<').any(|piece| {
        let name = piece.split([' ', '\n', '>']).next().unwrap_or_default();
        if code.is_none() && ["code", "pre", "script", "style", "textarea"].contains(&name) {
            code = Some(name);
        } else if name.strip_prefix('/') == code {
            code = None;
        }
        let is_tag = |(at, _)| {
            piece[at + 1..].starts_with(['{', '%'])
                && !piece[..at].trim_end_matches(' ').ends_with(char::is_alphabetic)
        };
        code.is_none() && piece.match_indices('{').any(is_tag)
    })
}

/// Whether a file is markup that a generator keeps, as text, in a folder of its own. So Sphinx
/// gives each translation `_sources/a.rst.txt`, which is the original.
fn is_published_source(url: &str) -> bool {
    url.contains("/_") && [".rst.txt", ".md.txt", ".ipynb.txt"].iter().any(|end| url.ends_with(end))
}

/// Whether a line opens a directive or a label of reStructuredText.
fn has_directive(text: &str) -> bool {
    let mut marked = text.lines().filter_map(|line| line.strip_prefix(".. ")?.split(' ').next());
    marked.any(|word| word.ends_with("::") || (word.starts_with('_') && word.ends_with(':')))
}

/// What a text is if it is for programs. Mirrors save such answers as `index.html`.
fn data(text: &str, head: &str) -> Option<&'static str> {
    let names = head.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']));
    let root = names.filter_map(|tag| tag.split([' ', '\t', '\r', '\n', '>']).next()).next();
    let opens_json = head.trim_start_matches('[').trim_start().starts_with(['{', '"']);
    if head.starts_with('<') && root.is_some_and(|root| DATA_ROOTS.contains(&root)) {
        Some("a feed or other XML data")
    } else if opens_json && head.starts_with(['{', '[']) {
        let mut values =
            serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
        // Mirrors cut such answers off, and write their comments into them and after them.
        let is_json = match values.next()? {
            Ok(_) => matches!(
                text[values.byte_offset()..].trim_start().as_bytes(),
                [] | [b'<', b'!', ..]
            ),
            Err(error) => error.is_eof() || opens_object(head),
        };
        is_json.then_some("JSON data")
    } else {
        None
    }
}

/// Whether a text opens with a key of JSON, as in `[{"id":`.
fn opens_object(head: &str) -> bool {
    let parts: Vec<&str> = head.splitn(3, '"').collect();
    matches!(parts[..], [start, _, rest] if start.trim_start_matches('[').trim() == "{" && rest.trim_start().starts_with(':'))
}

/// Whether a page has too little text to be more than a notice.
pub(crate) fn is_notice(blocks: &[Block]) -> bool {
    blocks.len() < 12 && blocks.iter().map(|it| it.text.len()).sum::<usize>() < NOTICE_BYTES
}

/// Refuses the page that a server sends for an error, which mirrors save without its status.
pub(crate) fn refuse_error_page(blocks: &[Block]) -> Result<(), Refusal> {
    let is_short = is_notice(blocks);
    let headings = blocks
        .iter()
        .filter(|it| is_short && matches!(it.kind, BlockKind::Title | BlockKind::Heading(_)));
    for heading in headings.map(|block| block.text.to_lowercase()) {
        let words = heading.split(|c: char| !c.is_alphanumeric());
        let words = words
            .filter(|&word| !word.is_empty() && !ERROR_FILLERS.split(' ').any(|it| it == word));
        let heading = format!(" {} ", words.collect::<Vec<_>>().join(" "));
        let says = |(status, phrase): &&(u16, &str)| {
            heading.contains(&format!(" {status} {phrase} "))
                || heading.contains(&format!(" {phrase} {status} "))
        };
        if let Some(&(status, _)) = ERRORS.iter().find(says) {
            let loss =
                Loss::new(Reason::HttpError, "", format!("a saved page for status {status}"));
            return Err(Refusal(loss.because(Cause::Status(status))));
        }
    }
    Ok(())
}
