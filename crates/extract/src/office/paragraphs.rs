//! The paragraphs of a word processor's XML, given what each of its elements means.

use diglot_core::BlockKind;

use super::xml::{Element, Node, walk};
use crate::blocks::Blocks;
use crate::inline::{Level, shifted};
use crate::refusal::Refusal;

/// What an element means for the text.
pub enum Role {
    /// It holds a paragraph, which is of its container's kind unless one is given.
    Paragraph(Option<BlockKind>),
    /// The paragraphs in it are of this kind.
    Container(BlockKind),
    /// It tells the kind of the paragraph that it is in.
    Style(BlockKind),
    /// The characters in it are text.
    Run,
    /// It stands for a character. A line feed is a line break.
    Character(char),
    /// The text in it is raised or lowered.
    Shifted(Level),
    /// It is among the properties of a run, whose text it raises or lowers.
    Shifts(Level),
    /// It is among the properties of a run, which it hides.
    Hides,
    /// Nothing in it is text.
    Hidden,
    Other,
}

#[derive(Clone, Copy)]
struct Open {
    kind: BlockKind,
    /// Whether characters here are text, and whether nothing here is.
    is_text: bool,
    is_hidden: bool,
    is_paragraph: bool,
    level: Level,
}

/// Writes the paragraphs of `xml` to `blocks`.
///
/// Notes and text boxes are paragraphs within a paragraph. They come out after it, so that they do
/// not cut its sentences in two.
pub fn read(
    xml: &str,
    blocks: &mut Blocks,
    mut role: impl FnMut(&Element) -> Role,
) -> Result<(), Refusal> {
    let root = Open {
        kind: BlockKind::Paragraph,
        is_text: false,
        is_hidden: false,
        is_paragraph: false,
        level: Level::Base,
    };
    let mut open: Vec<Open> = Vec::new();
    // The outermost open paragraph and all within it, and which of them are still open.
    let mut paragraphs: Vec<(BlockKind, String)> = Vec::new();
    let mut unfinished: Vec<usize> = Vec::new();
    walk(xml, |node| {
        let parent = open.last().copied().unwrap_or(root);
        let current = unfinished.last().map(|&number| &mut paragraphs[number]);
        match node {
            Node::Start(element) => {
                let mut this = Open { is_paragraph: false, ..parent };
                match (if parent.is_hidden { Role::Hidden } else { role(&element) }, current) {
                    (Role::Paragraph(kind), _) => {
                        this.is_paragraph = true;
                        unfinished.push(paragraphs.len());
                        paragraphs.push((kind.unwrap_or(parent.kind), String::new()));
                    }
                    (Role::Container(kind), _) => this.kind = kind,
                    // Numbered headings are headings.
                    (Role::Style(_), Some((BlockKind::Heading(_), _))) => {}
                    (Role::Style(style), Some((kind, _))) => *kind = style,
                    (Role::Run, _) => this.is_text = true,
                    (Role::Character(c), Some((_, text))) => text.push(c),
                    (Role::Shifted(level), _) => this.level = level,
                    (Role::Shifts(level), _) => {
                        open.iter_mut().nth_back(1).into_iter().for_each(|run| run.level = level)
                    }
                    (Role::Hides, _) => {
                        open.iter_mut().nth_back(1).into_iter().for_each(|run| run.is_hidden = true)
                    }
                    (Role::Hidden, _) => this.is_hidden = true,
                    _ => {}
                }
                open.push(this);
            }
            Node::Text(piece) => {
                if let Some((_, text)) = current.filter(|_| parent.is_text && !parent.is_hidden) {
                    let piece = piece.replace('\n', " ");
                    let piece = match parent.level {
                        Level::Raised => shifted::raised(text, &piece, false),
                        Level::Lowered => shifted::lowered(&piece),
                        _ => piece,
                    };
                    text.push_str(&piece);
                }
            }
            Node::End => {
                if open.pop().is_some_and(|closed| closed.is_paragraph) {
                    unfinished.pop();
                }
                if unfinished.is_empty() {
                    paragraphs.drain(..).for_each(|(kind, text)| write(&text, kind, blocks));
                }
            }
        }
    })
}

fn write(text: &str, kind: BlockKind, blocks: &mut Blocks) {
    for line in text.split('\n') {
        blocks.push(line, kind);
        if kind == BlockKind::Code { blocks.end() } else { blocks.line_break() }
    }
    blocks.end();
}

/// The kind of paragraph that a built-in style stands for, by the English name that files store.
pub fn kind_of_style(name: &str) -> Option<BlockKind> {
    let name = name.to_ascii_lowercase().replace("_20_", " ");
    if let Some(level) = name.strip_prefix("heading").and_then(|level| level.trim().parse().ok()) {
        return Some(BlockKind::Heading(u8::clamp(level, 1, 6)));
    }
    Some(match &*name {
        "title" => BlockKind::Title,
        "quote" | "quotations" | "intense quote" | "block text" => BlockKind::Quote,
        "source code" | "preformatted text" | "html preformatted" => BlockKind::Code,
        "caption" => BlockKind::Other,
        _ if name.starts_with("list ") => BlockKind::ListItem,
        _ => return None,
    })
}
