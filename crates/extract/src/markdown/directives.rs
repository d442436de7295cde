//! What generators replace within a line: shortcodes, template tags, components and attributes.

/// How each directive in braces opens and closes.
const BRACES: [(&str, &str); 10] = [
    ("{{<", ">}}"),
    ("{{%", "%}}"),
    ("{{", "}}"),
    ("{%", "%}"),
    ("{/*", "*/}"),
    ("{* ", "*}"),
    ("{!", "!}"),
    ("{:", "}"),
    ("{#", "}"),
    ("{ #", "}"),
];
/// The end of a directive is sought this far, in bytes, so that stray openings cost little.
const REACH: usize = 2000;
/// Shortcodes and tags whose bodies are not prose.
const CODE: [&str; 5] = ["highlight", "mermaid", "codeblock", "katex", "comment"];

/// A line without its directives.
pub struct Cleaned<'a> {
    pub text: String,
    /// The titles and captions that they carried.
    pub titles: Vec<&'a str>,
    /// Whether it was only markup that Markdown may follow.
    pub is_markup: bool,
    /// What follows it. A directive may have run on over several lines.
    pub after: &'a str,
}

/// Cleans the first line of `source`. Inline code stays as it is.
pub fn clean(source: &str) -> Cleaned<'_> {
    let (mut text, mut titles, mut found) = (String::new(), Vec::new(), false);
    let mut rest = source;
    loop {
        let (plain, marked) =
            rest.split_at(rest.find(['\n', '`', '{', '<', '\\']).unwrap_or(rest.len()));
        text.push_str(plain);
        if marked.is_empty() || marked.starts_with('\n') {
            let has_markdown = text.starts_with('<')
                && text.contains(" markdown")
                && text.trim_end().ends_with('>');
            let is_markup = has_markdown || (found && text.trim().is_empty());
            return Cleaned { text, titles, is_markup, after: marked.get(1..).unwrap_or_default() };
        }
        let near = &marked[..marked.floor_char_boundary(REACH)];
        let follows_span = text.ends_with([')', '`']);
        let Some(directive) = directive(near, follows_span) else {
            let length = literal(near);
            text.push_str(&marked[..length]);
            rest = &marked[length..];
            continue;
        };
        found = true;
        rest = &marked[directive.len()..];
        if text.ends_with("](") || text.ends_with("]: ") {
            // It stands for an address.
            text.push('/');
        } else if directive.starts_with('{') {
            text.extend(argument(directive, "text").or_else(|| argument(directive, "term_id")));
        }
        titles.extend(
            ["title", "label", "caption", "header"].iter().find_map(|it| argument(directive, it)),
        );
    }
}

/// The directive that `text` opens with. Bare attributes count only straight after a link or a span.
fn directive(text: &str, follows_span: bool) -> Option<&str> {
    let closed = |(open, close): (&str, &str)| {
        let body = text.strip_prefix(open)?;
        // Only shortcodes, tags and comments run on over lines.
        let body = if close == "}" || close == "}}" { body.lines().next()? } else { body };
        Some(&text[..open.len() + body.find(close)? + close.len()])
    };
    let attributes = || closed(("{", "}")).filter(|it| follows_span && it.contains(['.', '=']));
    BRACES.into_iter().find_map(closed).or_else(attributes).or_else(|| component(text))
}

/// A tag of MDX or Vue, whose name is capitalised and whose attributes may hold any code.
fn component(text: &str) -> Option<&str> {
    let name = text.strip_prefix('<')?.trim_start_matches('/');
    if !matches!(name.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]) {
        return None;
    }
    let (mut depth, mut quote) = (0, None);
    let ends = |c| {
        match c {
            _ if quote.is_some() => quote = quote.filter(|&open| open != c),
            '"' | '\'' if depth == 0 => quote = Some(c),
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => return c == '>' && depth == 0,
        }
        false
    };
    // `a <Max` in prose opens no tag that a later paragraph could close.
    Some(&text[..=text.find(ends)?]).filter(|tag| !tag.contains("\n\n"))
}

/// The length of the inline code, the escape or else the one character that `text` opens with.
fn literal(text: &str) -> usize {
    let body = text.trim_start_matches('`');
    let ticks = &text[..text.len() - body.len()];
    match text.as_bytes() {
        [b'`', ..] => {
            let end = body.lines().next().and_then(|line| line.find(ticks));
            end.map_or(ticks.len(), |end| end + 2 * ticks.len())
        }
        [b'\\', next, ..] if next.is_ascii_punctuation() => 2,
        _ => 1,
    }
}

/// The quoted value of a named argument.
fn argument<'a>(directive: &'a str, name: &str) -> Option<&'a str> {
    directive.match_indices(name).find_map(|(at, _)| {
        let value = directive[at + name.len()..].strip_prefix("=\"")?.split('"').next();
        value.filter(|_| directive[..at].ends_with(char::is_whitespace))
    })
}

/// The name of the shortcode or tag that is all of `line`.
fn name(line: &str) -> Option<&str> {
    let whole =
        directive(line, false).filter(|it| it.len() == line.len() && it.starts_with('{'))?;
    whole.trim_start_matches(['{', '<', '%', '-', ' ']).split([' ', '>', '%']).next()
}

/// The name of a shortcode or tag with which `line` opens a body that is not prose.
pub fn opens_code(line: &str) -> Option<&'static str> {
    // One that names a file has no body.
    let has_body = !line.contains("/>") && !line.contains("file=") && !line.contains("src=");
    CODE.into_iter().find(|&code| has_body && name(line) == Some(code))
}

/// Whether `line` closes the shortcode or tag of this name.
pub fn ends(line: &str, opened: &str) -> bool {
    name(line).and_then(|it| it.strip_prefix('/').or(it.strip_prefix("end"))) == Some(opened)
}
