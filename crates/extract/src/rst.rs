//! The prose of reStructuredText, as Sphinx writes it.
//!
//! Only its blocks and its wording matter here, and neither needs the tree: a paragraph is the
//! lines between two empty ones. The parsers on crates.io refuse directives that they do not know.

use diglot_core::BlockKind::{self, Cell, Code, Heading, ListItem, Paragraph};

use crate::blocks::Blocks;
use crate::inline::shifted;
use crate::refusal::Refusal;

/// Directives whose bodies are code.
const CODE: &str = "code code-block sourcecode doctest math parsed-literal testcode testoutput";
/// Directives whose bodies a reader is not shown as text.
const UNSEEN: &str = "autosummary graphviz include index literalinclude mermaid meta raw toctree";
/// Directives whose first line is prose already.
const WORDED: &str = "admonition attention caution centered danger error hint important note rubric \
    seealso sidebar tip topic warning";
/// Directives whose prose follows a version.
const VERSIONED: &str = "deprecated versionadded versionchanged versionremoved";

/// Every line is listed first, which may take sixteen times the text.
const MAX_BYTES: usize = 16 << 20;

pub(crate) fn read(text: &str, blocks: &mut Blocks) -> Result<(), Refusal> {
    Refusal::if_over(MAX_BYTES, text.len(), "bytes of reStructuredText")?;
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    // The indent past which lines are not prose, and whether they are code.
    let mut literal: Option<(usize, bool)> = None;
    // The indent and the kind of the open paragraph.
    let mut paragraph: Option<(usize, BlockKind)> = None;
    let (mut words, mut adornments) = (String::new(), Vec::new());
    for (number, &line) in lines.iter().chain(&[""]).enumerate() {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if let Some((_, is_code)) =
            literal.filter(|&(outer, _)| content.is_empty() || indent > outer)
        {
            if is_code && field(content).is_none() {
                blocks.push(content, Code);
                blocks.end();
            }
            continue;
        }
        literal = None;
        let item = list_item(content);
        let goes_on = paragraph.is_some_and(|(open, kind)| {
            let is_next_item = kind == ListItem && item.is_some();
            !content.is_empty() && indent == open && !is_next_item && !is_rule(content)
        });
        if !goes_on && let Some((open, kind)) = paragraph.take() {
            if let Some(before) = words.strip_suffix("::") {
                literal = Some((open, true));
                words =
                    if before.ends_with(' ') { before.to_owned() } else { format!("{before}:") };
            }
            blocks.push(&inline(&std::mem::take(&mut words)), kind);
            blocks.end();
        }
        let below = lines.get(number + 1).map_or("", |line| line.trim_start());
        if goes_on {
            words.extend(["\n", content]);
        } else if content.is_empty() || is_rule(content) || field(content).is_some() {
        } else if let Some(explicit) =
            content.strip_prefix(".. ").or((content == "..").then_some(""))
        {
            let (name, argument) = explicit.split_once("::").unwrap_or_default();
            let is = |names: &str| names.split(' ').any(|it| it == name);
            let note = explicit.strip_prefix('[').and_then(|it| it.split_once("] ")).map(|it| it.1);
            let versioned =
                || argument.trim().split_once(' ').filter(|_| is(VERSIONED)).map(|it| it.1);
            if let Some(prose) = note.or(is(WORDED).then_some(argument)).or_else(versioned) {
                let body = lines.get(number + 1).map_or(0, |line| line.len() - below.len());
                let is_title = is("admonition rubric sidebar topic") || body <= indent;
                (words, paragraph) =
                    (prose.to_owned(), Some((if is_title { usize::MAX } else { body }, Paragraph)));
            } else if name.is_empty() || name.contains(' ') || is(CODE) || is(UNSEEN) {
                literal = Some((indent, is(CODE)));
            }
        } else if is_rule(below) && !below.contains([' ', '+']) && !content.starts_with('|') {
            let adornment = below.chars().next();
            let level = adornments.iter().position(|&it| it == adornment).unwrap_or_else(|| {
                adornments.push(adornment);
                adornments.len() - 1
            });
            (words, paragraph) =
                (content.to_owned(), Some((indent, Heading(level.min(5) as u8 + 1))));
        } else if content.starts_with("| ") {
            for cell in content.split('|') {
                blocks.push(&inline(cell), Cell);
                blocks.end();
            }
        } else {
            let prose = item.unwrap_or(content);
            let kind = if item.is_some() { ListItem } else { Paragraph };
            (words, paragraph) = (prose.to_owned(), Some((line.len() - prose.len(), kind)));
        }
    }
    Ok(())
}

/// Whether a line underlines a heading or borders a table.
fn is_rule(line: &str) -> bool {
    line.len() >= 3
        && line.bytes().all(|byte| b"=-~^\"'#*+` ".contains(&byte))
        && !line.starts_with("* ")
}

/// What follows the name of an option or a field, such as `:width:`.
fn field(line: &str) -> Option<&str> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    (!name.is_empty() && (value.is_empty() || value.starts_with(' '))).then_some(value)
}

/// The text after the marks of a list.
fn list_item(line: &str) -> Option<&str> {
    let (mark, rest) = line.split_once(' ')?;
    let number = mark.strip_suffix(['.', ')']);
    let is_mark = matches!(mark, "*" | "-" | "+" | "•")
        || number.is_some_and(|it| it == "#" || it.parse::<u8>().is_ok());
    // The first cell in a row of a `list-table` has two.
    is_mark.then(|| rest.trim_start().trim_start_matches("- "))
}

/// The wording of a paragraph, without its emphasis, roles and addresses.
pub(crate) fn inline(source: &str) -> String {
    let (mut text, mut rest) = (String::new(), source);
    while let Some(at) = rest.find(['`', '*', '\\', '[']) {
        let (plain, marked) = rest.split_at(at);
        text.push_str(plain);
        let near = &marked[..marked.floor_char_boundary(1000)];
        let mark = ["``", "`", "**", "*"].into_iter().find(|mark| near.starts_with(mark));
        let span = mark.and_then(|mark| {
            let (span, _) = near[mark.len()..].split_once(mark)?;
            (!span.is_empty() && span.trim() == span)
                .then(|| (mark, span, &marked[span.len() + 2 * mark.len()..]))
        });
        let note =
            near.strip_prefix('[').and_then(|it| it.split_once("]_")).filter(|it| it.0.len() < 12);
        rest = match (span, note) {
            (Some(("`", span, after)), _) => {
                let role = take_role(&mut text);
                text += &interpreted(&text, &role, span);
                after.trim_start_matches('_')
            }
            (Some((_, span, after)), _) => {
                text.push_str(span);
                after
            }
            (None, Some((label, _))) => {
                text.truncate(text.trim_end().len());
                &marked[label.len() + 3..]
            }
            (None, None) => {
                // An escaped space joins markup to a word, and is nothing.
                let escaped = marked.strip_prefix('\\');
                let mut chars = escaped.unwrap_or(marked).chars();
                text.extend(chars.next().filter(|c| !c.is_whitespace()));
                chars.as_str()
            }
        };
    }
    text + rest
}

/// Takes a role such as `:py:func:` off the end of `text`.
fn take_role(text: &mut String) -> String {
    if !text.ends_with(':') {
        return String::new();
    }
    let head = text.trim_end_matches(|c: char| c.is_ascii_lowercase() || ":-".contains(c));
    let start = text[head.len()..].find(':').map(|at| head.len() + at);
    match start.filter(|&start| start + 2 < text.len()) {
        Some(start) => text.split_off(start),
        None => String::new(),
    }
}

fn interpreted(before: &str, role: &str, span: &str) -> String {
    match (role, span.rsplit_once('<').filter(|_| span.ends_with('>'))) {
        (":sup:", _) => shifted::raised(before, span, false),
        (":sub:", _) => shifted::lowered(span),
        (_, Some(("", address))) => address.trim_end_matches('>').to_owned(),
        (_, Some((wording, _))) => wording.trim_end().to_owned(),
        // A tilde shows only the last part of a name.
        _ => span
            .strip_prefix('~')
            .and_then(|it| it.rsplit(['.', '\\']).next())
            .unwrap_or(span)
            .to_owned(),
    }
}
