//! HTML becomes blocks and links in one pass, with no tree.

mod elements;
mod metadata;
mod tag;
mod tokenizer;

use std::borrow::Cow;

use diglot_core::{BlockKind, Document, Lang, Reason, find_byte};

use self::elements::Elements;
use self::metadata::Metadata;
pub(crate) use self::metadata::language;
pub(crate) use self::tag::Tag;
use self::tag::{RAW, VOID};
pub(crate) use self::tokenizer::{Token, Tokenizer};
use crate::blocks::Blocks;
use crate::content::layout::Layout;
use crate::refusal::Refusal;

/// Elements may nest this deep. Tags that are never closed make real pages thousands deep.
const MAX_DEPTH: usize = 1_000_000;
/// Telling boilerplate takes some 700 bytes for each block.
const MAX_BLOCKS: usize = 300_000;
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
        has_title: false,
    };
    while let Some(token) = parser.tokens.next() {
        elements += usize::from(matches!(token, Token::Start { .. }));
        match token {
            Token::Text(text) => parser.text(&unescape(text)),
            Token::Start { tag, self_closing } => parser.start(tag, self_closing),
            Token::End(Tag::BR) => parser.start(Tag::BR, false),
            Token::End(tag) => parser.end(tag),
        }
        if parser.elements.len() > MAX_DEPTH {
            return Err(Refusal::new(Reason::OverLimit, format!("nested {MAX_DEPTH} deep")));
        }
        Refusal::if_over(MAX_ELEMENTS, elements, "elements")?;
        Refusal::if_over(MAX_BLOCKS, parser.blocks.len() - earlier_blocks, "blocks")?;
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
    has_title: bool,
}

impl Parser<'_, '_> {
    fn start(&mut self, tag: Tag, self_closing: bool) {
        let parent = *self.elements.current();
        if self.elements.start(tag, self_closing) {
            self.blocks.end();
        }
        let current = *self.elements.current();
        if !current.unseen && !tag.is(VOID) && !current.foreign {
            let node =
                self.layout.open(current.node, tag, current.is_block, self.tokens.attributes());
            self.elements.number(node);
            self.layout.depth = self.layout.depth.max(self.elements.len());
        }
        if tag.is(RAW) && !current.foreign && !self_closing {
            let text = self.tokens.raw_text();
            match tag {
                Tag::TITLE if !self.has_title && !parent.unseen => {
                    self.has_title = true;
                    self.blocks.title(&unescape(text));
                }
                Tag::TEXTAREA => self.text(&unescape(text)),
                _ => self.text(text),
            }
        }
        match tag {
            _ if current.unseen => {}
            Tag::BR if current.kind == BlockKind::Code => self.blocks.end(),
            Tag::BR => self.blocks.line_break(),
            _ => self.metadata.start(tag, &self.tokens),
        }
    }

    fn end(&mut self, tag: Tag) {
        if self.elements.end(tag) {
            self.blocks.end();
        }
        if tag == Tag::A {
            self.metadata.end_anchor();
        }
    }

    fn text(&mut self, text: &str) {
        let current = self.elements.current();
        if current.unseen {
            return;
        }
        self.metadata.text(text);
        if current.kind != BlockKind::Code {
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

/// Decodes character references. Most text has none, which is quicker to find out first.
fn unescape(text: &str) -> Cow<'_, str> {
    if find_byte(text.as_bytes(), &[b'&'..=b'&']).is_some() {
        htmlize::unescape(text)
    } else {
        text.into()
    }
}
