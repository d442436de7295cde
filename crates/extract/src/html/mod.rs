//! HTML becomes blocks and links in one pass, with no tree.

mod asides;
mod display;
mod elements;
mod math;
mod metadata;
mod refresh;
mod seams;
mod style;
mod tag;
mod tokenizer;
pub(crate) mod xhtml;

use std::borrow::Cow;

use diglot_core::{BlockKind, Document, Lang, Reason, find_byte};

use self::elements::Elements;
pub(crate) use self::metadata::language;
use self::metadata::{Metadata, redirects};
pub(crate) use self::refresh::Refresh;
use self::seams::{Seam, Seams};
pub(crate) use self::tag::Tag;
use self::tag::{RAW, UNSEEN, VOID};
pub(crate) use self::tokenizer::{Token, Tokenizer};
use crate::blocks::Blocks;
use crate::content::layout::Layout;
use crate::inline::tags::Nest;
use crate::inline::{Level, Sight, Style};
use crate::refusal::Refusal;

/// Elements may nest this deep. Tags that are never closed make real pages thousands deep.
const MAX_DEPTH: usize = 1_000_000;
/// Telling boilerplate takes some 700 bytes for each block, so a page may have fewer than a document.
const MAX_PAGE_BLOCKS: usize = 300_000;
const MAX_ELEMENTS: usize = 2_000_000;

/// Writes a page's text to `blocks`, and its links and what it says of itself to `document`.
/// Returns the elements that the blocks stand in.
pub(crate) fn read<'h>(
    html: &'h str,
    wanted: &[Lang],
    blocks: &mut Blocks,
    document: &mut Document,
) -> Result<Layout<'h>, Refusal> {
    let (earlier_blocks, mut elements) = (blocks.len(), 0);
    let mut parser = Parser {
        layout: Layout::new(),
        tokens: Tokenizer::new(html),
        elements: Elements::new(),
        metadata: Metadata::new(wanted, document),
        blocks,
        wanted,
        seams: Seams::default(),
        link: ("", 0),
        has_title: false,
    };
    while let Some(token) = parser.tokens.next() {
        elements += usize::from(matches!(token, Token::Start { .. }));
        parser.take(token);
        parser.tokens.in_foreign = parser.elements.current().foreign;
        if parser.elements.len() > MAX_DEPTH {
            return Err(Refusal::new(Reason::OverLimit, format!("nested {MAX_DEPTH} deep")));
        }
        Refusal::if_over(MAX_ELEMENTS, elements, "elements")?;
        Refusal::if_over(MAX_PAGE_BLOCKS, parser.blocks.len() - earlier_blocks, "blocks")?;
    }
    parser.metadata.end_anchor();
    Ok(parser.layout)
}

struct Parser<'h, 'a> {
    tokens: Tokenizer<'h>,
    layout: Layout<'h>,
    elements: Elements,
    metadata: Metadata<'a>,
    blocks: &'a mut Blocks,
    wanted: &'a [Lang],
    seams: Seams,
    /// Where the last link leads, and where in its block it began.
    link: (&'h str, usize),
    has_title: bool,
}

impl<'h> Parser<'h, '_> {
    #[inline]
    fn take(&mut self, token: Token<'h>) {
        match token {
            // Most of a page's text is the white space between its blocks.
            Token::Text(text)
                if self.blocks.text().is_empty() && text.trim_ascii_start().is_empty() => {}
            Token::Text(text) => self.text(&unescape(text)),
            Token::Start { tag: Tag::MATH, self_closing: false } => self.formula(),
            Token::Start { tag, self_closing } => self.start(self.in_context(tag), self_closing),
            Token::End(Tag::BR) => self.start(Tag::BR, false),
            Token::End(tag) => self.end(self.in_context(tag)),
        }
    }

    /// The `<title>` and `<desc>` of a drawing hold HTML, as its `<foreignObject>` does.
    fn in_context(&self, tag: Tag) -> Tag {
        let is_desc = || self.tokens.name().eq_ignore_ascii_case(b"desc");
        let holds_html = self.elements.in_svg() && (tag == Tag::TITLE || is_desc());
        if holds_html { Tag::FOREIGN_OBJECT } else { tag }
    }

    /// Whether the `<template>` that was just read is shown in its parent with no script.
    fn is_shadow_root(&self) -> bool {
        let mode = self.tokens.attribute("shadowrootmode").unwrap_or_default();
        mode.eq_ignore_ascii_case("open") || mode.eq_ignore_ascii_case("closed")
    }

    fn formula(&mut self) {
        let (formula, stray) = math::read(&mut self.tokens);
        // Sites hide the formula and draw a picture of it, but the sentence needs it.
        let style = self.elements.current().style;
        self.write(&formula, Style { sight: Sight::Shown, ..style });
        stray.into_iter().for_each(|token| self.take(token));
    }

    fn start(&mut self, tag: Tag, self_closing: bool) {
        let was_unseen = self.elements.current().unseen;
        if self.elements.start(tag, self_closing) {
            self.blocks.end();
        }
        if tag == Tag::TEMPLATE && self.is_shadow_root() {
            self.elements.current_mut().unseen = was_unseen;
        }
        let current = *self.elements.current();
        if !current.unseen && !tag.is(VOID | UNSEEN) && !current.foreign {
            self.open(tag, self_closing);
        }
        if tag.is(RAW) && !current.foreign && !self_closing {
            let text = self.tokens.raw_text();
            match tag {
                Tag::TITLE if !self.has_title && !was_unseen => {
                    self.has_title = true;
                    self.blocks.title(&unescape(text));
                }
                Tag::FALLBACK if !was_unseen => self.metadata.fallback(&self.tokens, text),
                Tag::TEXTAREA => self.text(&unescape(text)),
                _ => self.text(text),
            }
        }
        match tag {
            _ if current.unseen => {}
            Tag::BR if current.kind == BlockKind::Code => self.blocks.end(),
            Tag::BR => {
                self.blocks.line_break();
                self.seams.note(Seam::Line);
            }
            Tag::A | Tag::IMG if self.blocks.skips_links => {}
            _ => self.metadata.start(tag, &self.tokens),
        }
        self.layout.redirects |= tag == Tag::META && !current.unseen && redirects(&self.tokens);
        if matches!(tag, Tag::IMG | Tag::META | Tag::OTHER_VOID) && !current.unseen {
            if self.tokens.name() != b"wbr" && tag != Tag::META {
                self.seams.note(Seam::Object);
            }
            asides::of(tag, &self.tokens).into_iter().for_each(|text| self.blocks.aside(&text));
        }
    }

    /// Notes what the element that has just begun means for the text in it and before it.
    fn open(&mut self, tag: Tag, self_closing: bool) {
        self.layout.depth = self.layout.depth.max(self.elements.len());
        let in_code = self.elements.in_code();
        let (element, attributes) = (self.elements.current_mut(), self.tokens.attributes());
        let parent = element.node;
        element.node = self.layout.open(parent, tag, element.is_block, attributes);
        // In XHTML and MDX it is empty, and must not hide the rest of its paragraph.
        if self_closing && !element.is_block {
            return;
        }
        if let Some(tagger) = &mut self.blocks.tagger {
            let (name, href) = (self.tokens.name(), self.tokens.attribute("href"));
            element.nest = match element.is_block {
                true => Nest::default(),
                false => tagger.within(element.nest, name, href.as_deref()),
            };
        }
        let was_shown = element.style.sight == Sight::Shown;
        style::apply(element, tag, &self.tokens, self.wanted);
        if was_shown
            && element.style.sight == Sight::Hidden
            && matches!(self.blocks.style().sight, Sight::Hidden | Sight::Alternative)
        {
            element.style.sight = Sight::Alternative;
            self.seams.note(Seam::Object);
        }
        let written = self.blocks.text().len();
        if tag == Tag::A {
            let href = attributes.iter().find(|it| it.0 == b"href").map_or("", |it| it.1);
            let (last, _) = std::mem::replace(&mut self.link, (href, written));
            // Word processors cut one link into several.
            if self.seams.is_after_link() && href != last {
                self.seams.note(Seam::Links);
            }
        } else if element.style.level == Level::Raised && self.layout.nodes[parent as usize].in_link
        {
            // A link that opens with raised text is all a note's mark.
            if self.is_link_empty() {
                self.elements.current_mut().style.level = Level::Note;
            }
        } else if self.seams.is_after(tag)
            && matches!(self.tokens.name(), b"code" | b"kbd" | b"samp")
        {
            self.seams.note(Seam::Object);
        } else if self.seams.is_after_element() && !in_code {
            match self.tokens.name() {
                b"label" | b"small" | b"time" => self.seams.note(Seam::Object),
                _ if !attributes.is_empty() => self.seams.note(Seam::Boxes),
                _ => {}
            }
        }
    }

    /// Whether the last link has had no text yet.
    fn is_link_empty(&self) -> bool {
        matches!(self.blocks.text().get(self.link.1..), None | Some("" | " "))
    }

    fn end(&mut self, tag: Tag) {
        if self.elements.end(tag) {
            self.blocks.end();
        }
        self.seams.close(tag);
        if matches!(tag, Tag::A | Tag::OPTION | Tag::SELECT) {
            self.metadata.end_anchor();
        }
    }

    fn text(&mut self, text: &str) {
        let current = self.elements.current();
        if !(current.leads_within && self.is_link_empty() && is_link_sign(text)) {
            self.write(text, current.style);
        }
    }

    fn write(&mut self, text: &str, style: Style) {
        let current = self.elements.current();
        if current.unseen || style.sight == Sight::Never {
            return;
        }
        self.metadata.text(text);
        if current.kind != BlockKind::Code {
            self.seams.part(text, &self.layout.nodes[current.node as usize], self.blocks);
            self.blocks.lang = current.lang;
            self.blocks.set_style(style);
            self.blocks.set_nest(current.nest);
            self.blocks.place.note(&self.layout, current.node, text);
            return self.blocks.push(text, current.kind);
        }
        for (i, line) in text.split(['\n', '\r']).enumerate() {
            if i > 0 {
                self.blocks.end();
            }
            self.blocks.place.note(&self.layout, current.node, line);
            self.blocks.push(line, BlockKind::Code);
        }
    }
}

/// Whether all the wording of a link within the page is the sign of a permalink, of a note such as
/// `[3]`, or of the way back from one.
fn is_link_sign(text: &str) -> bool {
    let text =
        text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{fe0e}' | '\u{fe0f}'));
    let note = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    matches!(text, "¶" | "#" | "§" | "🔗" | "⚓" | "↩" | "↑" | "^" | "*" | "†" | "\u{200b}")
        || note.is_some_and(|number| number.parse::<u16>().is_ok())
}

/// Decodes character references. Most text has none, which is quicker to find out first.
fn unescape(text: &str) -> Cow<'_, str> {
    if find_byte(text.as_bytes(), &[b'&'..=b'&']).is_some() {
        htmlize::unescape(text)
    } else {
        text.into()
    }
}
