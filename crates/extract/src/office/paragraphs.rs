//! The paragraphs of an office program's XML, given what each of its elements means.

use std::rc::Rc;

use diglot_core::BlockKind;

use super::emphasis::{Look, Looks, linked_by};
use super::style::Style;
use super::symbols::is_code;
use super::xml::{Element, Node, walk};
use crate::blocks::Blocks;
use crate::inline::{Level, shifted};
use crate::refusal::Refusal;

/// What an element means for the text.
pub enum Role {
    /// It holds a paragraph.
    Paragraph(Style),
    /// It gives a style to the element so many levels above it, or with none to itself.
    Styles(Style, usize),
    /// The characters in it are text.
    Run,
    /// The same, and its line feeds are line breaks.
    Lines,
    /// It stands for a character. A line feed is a line break.
    Character(char),
    /// It holds the properties of a run, or of the mark that ends a paragraph.
    Properties,
    /// What is in it was deleted. Among the properties of a paragraph's mark, that was.
    Deleted,
    /// Its paragraph is only the large first letter of the next.
    Initial,
    /// A part of a formula, after this sign. It needs brackets unless it is one word or number.
    Term(&'static str),
    /// A part of a formula that is shown in brackets.
    Brackets,
    /// What is in it leads to this address.
    Link(Rc<str>),
    /// The characters in it are the instruction of a field, which may make a link.
    Instruction,
    /// It parts that from the field's text if it is true, and else begins or ends a field.
    Field(bool),
    /// Nothing in it is text.
    Hidden,
    Other,
}

#[derive(Default)]
pub struct Paragraph {
    pub text: String,
    style: Style,
    looks: Looks,
    /// Whether its mark was deleted, so that the next paragraph carries it on.
    runs_on: bool,
}

#[derive(Clone, Copy, Default)]
struct Open {
    style: Style,
    /// Whether characters here are text, whether line feeds are, and whether nothing here is.
    is_text: bool,
    has_lines: bool,
    is_skipped: bool,
    is_paragraph: bool,
    is_properties: bool,
    is_instruction: bool,
    is_link: bool,
    /// Where its text starts if it is part of a formula, and whether it always has brackets.
    term: Option<(usize, bool)>,
}

#[derive(Default)]
struct Reader {
    open: Vec<Open>,
    /// The outermost open paragraph and all within it, and which of them are still open.
    paragraphs: Vec<Paragraph>,
    unfinished: Vec<usize>,
    /// A paragraph that runs on, and its depth.
    carried: Option<(Paragraph, usize)>,
    /// That of the last field, and where the text now leads.
    instruction: String,
    link: Option<Rc<str>>,
}

/// Writes the paragraphs of `xml` to `blocks`.
pub fn read(
    xml: &str,
    blocks: &mut Blocks,
    role: impl FnMut(&Element) -> Role,
) -> Result<(), Refusal> {
    each(xml, role, |paragraph| paragraph.write(blocks))
}

/// Visits the paragraphs of `xml`, empty ones too.
///
/// Notes and text boxes are paragraphs within a paragraph. They come after it, so that they do not
/// cut its sentences in two.
pub fn each(
    xml: &str,
    mut role: impl FnMut(&Element) -> Role,
    mut visit: impl FnMut(Paragraph),
) -> Result<(), Refusal> {
    let mut reader = Reader::default();
    walk(xml, |node| match node {
        Node::Start(_) if reader.parent().is_skipped => reader.start(Role::Hidden),
        Node::Start(element) => reader.start(role(&element)),
        Node::Text(text) => reader.text(text),
        Node::End => {
            reader.end();
            if reader.unfinished.is_empty() {
                reader.paragraphs.drain(..).for_each(&mut visit);
            }
        }
    })?;
    reader.carried.into_iter().for_each(|(paragraph, _)| visit(paragraph));
    Ok(())
}

impl Reader {
    fn parent(&self) -> Open {
        self.open.last().copied().unwrap_or_default()
    }

    fn current(&mut self) -> Option<&mut Paragraph> {
        self.paragraphs.get_mut(*self.unfinished.last()?)
    }

    /// The text of the current paragraph, for more that looks as the open elements say.
    fn shown(&mut self) -> Option<&mut String> {
        let look = Look { emphasis: self.parent().style.emphasis, link: self.link.clone() };
        let Paragraph { text, looks, .. } = self.current()?;
        looks.set(text.len(), look);
        Some(text)
    }

    fn start(&mut self, role: Role) {
        let parent = self.parent();
        let mut this = Open {
            is_paragraph: false,
            is_properties: false,
            is_link: false,
            term: None,
            ..parent
        };
        match role {
            Role::Paragraph(style) => {
                // A note takes nothing from the run that holds its mark.
                let around = Style { level: None, font: None, symbol_font: None, ..parent.style };
                (this.style, this.is_paragraph) = (style.over(around.without_emphasis()), true);
                let mut start = Paragraph::default();
                match self.carried.take() {
                    Some((carried, depth)) if depth == self.open.len() => start = carried,
                    other => self.paragraphs.extend(other.map(|(paragraph, _)| paragraph)),
                }
                self.unfinished.push(self.paragraphs.len());
                self.paragraphs.push(Paragraph { runs_on: false, ..start });
            }
            Role::Styles(style, levels) => {
                for open in self.open.iter_mut().rev().take(levels).chain([&mut this]) {
                    open.style = style.over(open.style);
                }
            }
            Role::Run => this.is_text = true,
            Role::Lines => (this.is_text, this.has_lines) = (true, true),
            Role::Character(c) if parent.style.counts() => {
                self.shown().into_iter().for_each(|text| text.push(c));
            }
            Role::Properties => this.is_properties = true,
            Role::Deleted => {
                this.is_skipped = true;
                let is_mark = self.open.iter().nth_back(2).is_some_and(|it| it.is_paragraph);
                if let Some(paragraph) = self.current().filter(|_| is_mark && parent.is_properties)
                {
                    paragraph.runs_on = true;
                }
            }
            Role::Initial => self.current().into_iter().for_each(|it| it.runs_on = true),
            Role::Term(sign) => {
                this.term = self.current().map(|paragraph| {
                    paragraph.text.push_str(sign);
                    (paragraph.text.len(), false)
                });
            }
            Role::Brackets => this.term = self.current().map(|it| (it.text.len(), true)),
            Role::Link(address) => (self.link, this.is_link) = (Some(address), true),
            Role::Instruction => this.is_instruction = true,
            Role::Field(has_text) => {
                let instruction = std::mem::take(&mut self.instruction);
                self.link = linked_by(&instruction).filter(|_| has_text);
            }
            Role::Hidden => this.is_skipped = true,
            Role::Character(_) | Role::Other => {}
        }
        self.open.push(this);
    }

    fn text(&mut self, piece: &str) {
        let Open { style, is_text, has_lines, is_skipped, is_instruction, .. } = self.parent();
        if is_instruction && !is_skipped {
            self.instruction.push_str(piece);
        }
        let is_shown = is_text && !is_skipped && style.counts();
        let Some(text) = is_shown.then(|| self.shown()).flatten() else { return };
        let font = style.font.unwrap_or_default();
        let drawn = |c| match c {
            '\n' if !has_lines => Some(' '),
            _ if is_code(c) => style.symbol_font.unwrap_or(font).drawn(c),
            _ => font.drawn(c),
        };
        let piece: String = piece.chars().filter_map(drawn).collect();
        let piece = match style.level {
            Some(Level::Raised) => shifted::raised(text, &piece, false),
            Some(Level::Lowered) => shifted::lowered(&piece),
            _ => piece,
        };
        text.push_str(&piece);
    }

    fn end(&mut self) {
        let Some(closed) = self.open.pop() else { return };
        self.link.take_if(|_| closed.is_link);
        if let Some(((start, is_shown), Paragraph { text, looks, .. })) =
            closed.term.zip(self.current())
            && text
                .get(start..)
                .is_some_and(|term| is_shown || !term.chars().all(char::is_alphanumeric))
        {
            text.insert(start, '(');
            looks.insert(start);
            text.push(')');
        }
        let depth = self.open.len();
        // The last paragraph of a cell or a note has none to run on into.
        self.paragraphs.extend(self.carried.take_if(|it| it.1 > depth).map(|it| it.0));
        if let Some(number) = self.unfinished.pop_if(|_| closed.is_paragraph) {
            let paragraph = &mut self.paragraphs[number];
            paragraph.style = closed.style;
            if paragraph.runs_on {
                self.carried = Some((std::mem::take(paragraph), depth));
            }
        }
    }
}

impl Paragraph {
    pub fn write(&self, blocks: &mut Blocks) {
        let (kind, before) = (self.style.kind.unwrap_or_default(), blocks.len());
        let text = if self.style.is_contents { heading(&self.text) } else { &self.text };
        for line in text.split('\n') {
            let line = before_leader(line);
            blocks.push(line, kind);
            if kind == BlockKind::Code { blocks.end() } else { blocks.line_break() }
        }
        blocks.end();
        self.looks.tag(&self.text, blocks, before);
        if self.style.is_furniture {
            blocks.mark_boilerplate_from(before);
        }
    }
}

/// A line of a table of contents, without the numbers that tabs set off from its heading.
fn heading(line: &str) -> &str {
    match line.trim_end().rsplit_once('\t').filter(|(_, page)| is_number(page)) {
        Some((rest, _)) => {
            rest.split_once('\t').filter(|it| is_number(it.0)).map_or(rest, |it| it.1)
        }
        None => line,
    }
}

/// A line without the typed dots that lead to a page's number, which may be in another cell.
fn before_leader(line: &str) -> &str {
    let words = line.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let heading = words.trim_end_matches(|c: char| matches!(c, '.' | '…') || c.is_whitespace());
    let dots = |dot| words[heading.len()..].matches(dot).count();
    // Chinese writes its ellipsis as two characters.
    if dots('.') + 2 * dots('…') > 4 { heading } else { line }
}

/// Whether a text is like `12`, `2.1`, `A-3`, `4, 17` or `xiv`.
fn is_number(text: &str) -> bool {
    (text.contains(char::is_numeric) && text.matches(char::is_alphabetic).count() <= 1)
        || text.trim().chars().all(|c| "ivxlIVXL.".contains(c))
}
