//! The boxes that generators put around Markdown: admonitions, tabs and components. Their marks
//! go, their titles become paragraphs, and their bodies lose the indent that would make them code.

use super::directives::{self, Cleaned};

/// Lines that stand for other content.
const INCLUDES: [&str; 6] = ["[[toc]]", "[TOC]", "--8<--", "<<< ", "@[code", "@include"];
/// The directives of MyST whose fences hold prose.
const PROSE_FENCES: &str = "admonition attention caution danger dropdown error hint important note \
    seealso tab-item tab-set tip warning";
/// Boxes that are open at once. Deeper ones keep their indent.
const MAX_DEPTH: usize = 32;
/// One line may become many, each with its indent, so that is limited.
const MAX_MARGIN: usize = 128;

/// A box whose body may be indented.
struct Container {
    /// The indent of its mark, and that of its body once a line of that has come.
    indent: usize,
    body: Option<usize>,
}

/// What ends the lines that are being passed through or over.
enum Until {
    Fence(String),
    /// The end of a shortcode or a tag that holds code, by its name.
    EndOf(&'static str),
    Blank,
}

/// The text as CommonMark.
pub fn unwrap(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut open, mut until) = (Vec::<Container>::new(), None);
    let mut prose_fences: Vec<&str> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let (content, start) = (line.trim(), rest.trim_start_matches([' ', '\t']));
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        let indent = indent + 3 * line[..indent].matches('\t').count();
        rest = after;
        if content.is_empty() {
            until.take_if(|until| matches!(until, Until::Blank));
            out.push('\n');
            continue;
        }
        while until.is_none() && open.pop_if(|it| indent <= it.indent).is_some() {}
        let taken =
            open.iter_mut().map(|it| it.body.get_or_insert(indent).saturating_sub(it.indent));
        let margin = " ".repeat(indent.saturating_sub(taken.sum()).min(MAX_MARGIN));
        let mut put = |text: &str| out.extend([&margin, text, "\n"]);
        let mut is_box = false;
        match &until {
            Some(Until::Blank) => {}
            Some(Until::Fence(fence)) => {
                put(content);
                if content.starts_with(fence) && content.trim_matches(['`', '~']).is_empty() {
                    until = None;
                }
            }
            Some(Until::EndOf(name)) if directives::ends(content, name) => {
                put(FENCE);
                until = None;
            }
            Some(Until::EndOf(_)) => put(content),
            None if prose_fences.pop_if(|fence| *fence == content).is_some() => put(""),
            None if is_statement(content) && indent == 0 => until = Some(Until::Blank),
            None if INCLUDES.iter().any(|mark| content.starts_with(mark)) => put(""),
            None => {
                if let Some((fence, info)) = fence(content) {
                    match prose_directive(info) {
                        Some(title) => {
                            prose_fences.push(fence);
                            ["", title, ""].into_iter().for_each(put);
                        }
                        None => {
                            put(content);
                            until = Some(Until::Fence(fence.to_owned()));
                        }
                    }
                } else if let Some(name) = directives::opens_code(content) {
                    put(FENCE);
                    until = Some(Until::EndOf(name));
                } else if let Some(title) = admonition(content) {
                    ["", &directives::clean(title).text, ""].into_iter().for_each(put);
                    is_box = true;
                } else {
                    let Cleaned { text, titles, is_markup, after } = directives::clean(start);
                    rest = after;
                    is_box = is_markup;
                    // Markdown within a tag is read only after an empty line.
                    is_box.then(|| put(""));
                    // CommonMark would take the lines under a picture for HTML too. A soft hyphen
                    // makes them a paragraph, and is no text.
                    let is_picture = text.starts_with("<img ") || text.starts_with("<br");
                    put(&if is_picture { format!("\u{ad}{text}") } else { text });
                    titles
                        .iter()
                        .filter(|_| is_box)
                        .flat_map(|title| ["", title])
                        .for_each(&mut put);
                    is_box.then(|| put(""));
                }
            }
        }
        if is_box && open.len() < MAX_DEPTH {
            open.push(Container { indent, body: None });
        }
    }
    out
}

/// Longer than any fence that the code within may hold.
const FENCE: &str = "~~~~~~~~";

/// The fence that a line opens, which may follow the mark of a list, and what follows the fence.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*. ".contains(c));
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains(mark)).then_some((fence, info))
}

/// The title after a directive such as `{note}`.
fn prose_directive(info: &str) -> Option<&str> {
    let (name, title) = info.trim().strip_prefix('{')?.split_once('}')?;
    PROSE_FENCES.split(' ').any(|it| it == name).then_some(title.trim())
}

/// Whether a line begins MDX's JavaScript.
fn is_statement(line: &str) -> bool {
    let is_quoted = line.trim_end_matches(';').ends_with(['"', '\'']);
    (line.starts_with("import ")
        && (line.ends_with('{') || (is_quoted && line.contains(['/', '@']))))
        || ["export const ", "export default ", "export function "]
            .iter()
            .any(|it| line.starts_with(it))
}

/// The title, which may be empty, of a line that opens or closes an admonition or a tab.
fn admonition(line: &str) -> Option<&str> {
    let quoted = || line.split_once('"').map_or("", |(_, title)| title.trim_end_matches('"'));
    let (mark, _) = line.split_at_checked(3)?;
    let rest = line.trim_start_matches(mark.chars().next()?).trim_start_matches('+').trim_start();
    match mark {
        "!!!" | "???" if rest.starts_with(|c: char| c.is_ascii_alphabetic()) => Some(quoted()),
        "===" if rest.starts_with('"') => Some(quoted()),
        "///" => Some(rest.split_once('|').map_or("", |(_, title)| title.trim())),
        ":::" => {
            let title =
                rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_{}".contains(c));
            Some(title.trim().trim_matches(['[', ']']))
        }
        _ => line.strip_prefix("@tab").map(|title| title.trim_start_matches(":active")),
    }
}
