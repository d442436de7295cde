//! Gathers pieces of text into clean blocks.

use std::ops::RangeInclusive;

use diglot_core::{Block, BlockKind, find_byte_or_spaces};

use crate::content::layout::Place;

/// The most blocks in a document. One more is kept, to show that it has too many.
pub(crate) const MAX_BLOCKS: usize = 1_000_000;

/// The blocks of a document so far, and the one that is being written.
#[derive(Default)]
pub(crate) struct Blocks {
    done: Vec<Block>,
    /// Where each finished block stands in its markup, and where the current one does.
    places: Vec<Place>,
    pub place: Place,
    text: String,
    kind: BlockKind,
    /// Where in `text` the last line break was.
    line_break: Option<usize>,
}

/// The bytes that can begin a character which is not copied as it is, other than a space.
const SUSPECTS: [RangeInclusive<u8>; 5] =
    [0..=0x1f, 0x7f..=0x7f, 0xc2..=0xc2, 0xe2..=0xe2, 0xef..=0xef];

impl Blocks {
    /// Adds text to the current block, collapsing white space and leaving out control characters.
    pub fn push(&mut self, mut text: &str, kind: BlockKind) {
        self.kind = kind;
        loop {
            let trimmed = text.trim_ascii_start();
            if trimmed.len() < text.len() {
                self.space();
            }
            let (clean, rest) = trimmed.split_at(clean_prefix(trimmed.as_bytes()));
            self.text.push_str(clean);
            let mut chars = rest.chars();
            match chars.next() {
                None => return,
                Some(' ' | '\t' | '\n' | '\x0c' | '\r' | '\u{2028}' | '\u{2029}') => self.space(),
                Some('\u{feff}' | '\u{fffe}' | '\u{ffff}') => {}
                Some(c) if c.is_control() => {}
                Some(c) => self.text.push(c),
            }
            text = chars.as_str();
        }
    }

    /// Parts what came before from what follows, within the block.
    pub fn space(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }

    /// One line break is a space. A second with nothing visible since ends the block.
    pub fn line_break(&mut self) {
        if self.line_break.is_some_and(|at| self.text[at..].chars().all(is_blank)) {
            self.end();
        } else {
            self.space();
            self.line_break = Some(self.text.len());
        }
    }

    /// Ends the current block.
    pub fn end(&mut self) {
        let text = self.text.trim_matches(is_blank);
        if !text.is_empty() && self.done.len() <= MAX_BLOCKS {
            self.done.push(Block { text: text.to_owned(), kind: self.kind, ..Block::default() });
            self.places.push(self.place);
        }
        self.place = Place::default();
        self.text.clear();
        self.line_break = None;
    }

    /// Puts a title before all other blocks, leaving the current one open.
    pub fn title(&mut self, text: &str) {
        let mut title = Self::default();
        title.push(text, BlockKind::Title);
        let title = title.take();
        self.places.splice(..0, title.iter().map(|_| Place::default()));
        self.done.splice(..0, title);
    }

    /// Removes the first block if it is of this kind.
    pub fn remove_leading(&mut self, kind: BlockKind) {
        if self.done.first().is_some_and(|block| block.kind == kind) {
            self.done.remove(0);
            self.places.remove(0);
        }
    }

    /// How many blocks are finished.
    pub fn len(&self) -> usize {
        self.done.len()
    }

    /// Marks all but the first `kept` blocks as furniture.
    pub fn mark_boilerplate_from(&mut self, kept: usize) {
        self.done[kept..].iter_mut().for_each(|block| block.boilerplate = 1.0);
    }

    /// Ends the current block, and lends all of them with their places.
    pub fn finish(&mut self) -> (&mut [Block], &[Place]) {
        self.end();
        (&mut self.done, &self.places)
    }

    /// The finished blocks. This starts a new document.
    pub fn take(&mut self) -> Vec<Block> {
        self.end();
        self.places.clear();
        let mut blocks = Vec::with_capacity(self.done.len());
        blocks.append(&mut self.done);
        blocks
    }
}

/// How many bytes can be copied unchanged: words and the single spaces between them.
fn clean_prefix(bytes: &[u8]) -> usize {
    find_byte_or_spaces(bytes, &SUSPECTS).unwrap_or(bytes.len())
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}
