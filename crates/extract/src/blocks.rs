//! Gathers pieces of text into clean blocks.

use std::ops::RangeInclusive;

use diglot_core::{
    Block, BlockKind, Lang, Time, ends_sentence, find_byte_or_spaces, is_private, mend_letters,
    split_sentences,
};
use foldhash::HashSet;

use crate::content::layout::Place;
use crate::inline::tags::{Nest, Piece, Tagger};
use crate::inline::wrapping::{is_east_asian, runs_together};
use crate::inline::{self, Level, Style};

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
    /// What lies between `text` and the next word.
    gap: Gap,
    /// The language that the markup states for the current block.
    pub lang: Lang,
    /// Where in `text` each style begins. Most blocks have none.
    styles: Vec<(usize, Style)>,
    style: Style,
    /// Texts that stand outside the flow of the page, such as those of its pictures.
    asides: Vec<String>,
    /// None unless inline tags are wanted.
    pub tagger: Option<Box<Tagger>>,
    /// Whether the anchors and images of HTML may go unread.
    pub skips_links: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Gap {
    #[default]
    Plain,
    /// The source was wrapped here.
    Wrapped,
    /// Two things meet here, so a space stays in any script.
    Firm,
}

/// The bytes that can begin a character which is not copied as it is, other than a space.
const SUSPECTS: [RangeInclusive<u8>; 5] =
    [0..=0x1f, 0x7f..=0x7f, 0xc2..=0xc2, 0xe2..=0xe2, 0xee..=0xef];

impl Blocks {
    /// Adds text to the current block, collapsing white space and leaving out control characters.
    pub fn push(&mut self, mut text: &str, kind: BlockKind) {
        self.kind = kind;
        loop {
            let trimmed = text.trim_ascii_start();
            if trimmed.len() < text.len() {
                self.space();
                if self.gap == Gap::Plain
                    && text[..text.len() - trimmed.len()].bytes().any(|it| it == b'\n')
                {
                    self.gap = Gap::Wrapped;
                }
            }
            if !trimmed.is_empty() && std::mem::take(&mut self.gap) == Gap::Wrapped {
                self.unwrap_line(trimmed);
            }
            let (clean, rest) = trimmed.split_at(clean_prefix(trimmed.as_bytes()));
            self.text.push_str(clean);
            let mut chars = rest.chars();
            match chars.next() {
                None => return,
                Some(' ' | '\t' | '\n' | '\x0c' | '\r') => chars = rest.chars(),
                Some('\u{2028}' | '\u{2029}') => self.space(),
                Some('\u{ad}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {}
                Some(c) if c.is_control() => {}
                // An icon. Within a word it is a lost letter, which must not go unnoticed.
                Some(c) if is_private(c) && !self.is_within_word(chars.as_str()) => {}
                Some(c) => self.text.push(c),
            }
            text = chars.as_str();
        }
    }

    fn is_within_word(&self, after: &str) -> bool {
        self.text.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
    }

    /// Keeps any space between what came before and what follows.
    pub fn keep_space(&mut self) {
        self.gap = Gap::Firm;
    }

    /// Takes back the space for a wrapped line, if Chinese or Japanese goes on with `next`.
    fn unwrap_line(&mut self, next: &str) {
        if self.text.strip_suffix(' ').is_some_and(|line| runs_together(line, next)) {
            self.text.pop();
            let end = self.text.len();
            self.styles.iter_mut().rev().take_while(|it| it.0 > end).for_each(|it| it.0 = end);
            self.tagger.iter_mut().for_each(|tagger| tagger.shorten(end));
        }
    }

    /// Sets the style of what is pushed next.
    #[inline]
    pub fn set_style(&mut self, style: Style) {
        if style != self.style {
            self.style = style;
            self.styles.push((self.text.len(), style));
        }
    }

    /// Sets the tags around what is pushed next.
    #[inline]
    pub fn set_nest(&mut self, nest: Nest) {
        if let Some(tagger) = &mut self.tagger {
            tagger.set(self.text.len(), nest);
        }
    }

    /// Finds the tags of all but the first `kept` blocks, which were made of these `pieces`.
    pub fn tag_from<'a>(&mut self, kept: usize, mut pieces: impl Iterator<Item = Piece<'a>>) {
        if let Some(tagger) = &mut self.tagger {
            self.done[kept..].iter().for_each(|block| tagger.find(block, &mut pieces));
        }
    }

    /// The style of what was pushed last.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The current block so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parts what came before from what follows, within the block.
    pub fn space(&mut self) {
        // The space before a change of style may go with the piece that holds it.
        let is_new_piece = || self.styles.last().is_some_and(|it| it.0 == self.text.len());
        if !self.text.is_empty() && (!self.text.ends_with(' ') || is_new_piece()) {
            self.text.push(' ');
        }
    }

    /// One line break is a space. A second with nothing visible since ends the block.
    pub fn line_break(&mut self) {
        let since = self.line_break.and_then(|at| self.text.get(at..));
        if since.is_some_and(|since| since.chars().all(is_blank)) {
            return self.end();
        }
        let style = self.style;
        if self.text.ends_with(is_east_asian) {
            self.set_style(Style { level: Level::Break, ..style });
        }
        self.space();
        self.set_style(style);
        self.keep_space();
        self.line_break = Some(self.text.len());
    }

    /// Ends the current block.
    pub fn end(&mut self) {
        let before = self.done.len();
        let mut add = |text: &str, lang| {
            let text = text.trim_matches(is_blank);
            if !text.is_empty() && self.done.len() <= MAX_BLOCKS {
                let text = mend_letters(text).into_owned();
                self.done.push(Block { text, kind: self.kind, lang, ..Block::default() });
                self.places.push(self.place);
            }
        };
        if self.styles.is_empty() {
            add(&self.text, self.lang);
        } else {
            for (text, lang) in inline::settle(&self.text, &self.styles) {
                add(&text, if lang == Lang::UND { self.lang } else { lang });
            }
            self.style = Style::default();
        }
        if let Some(tagger) = &mut self.tagger {
            tagger.end(&self.text, &self.styles, &self.done[before..]);
        }
        self.styles.clear();
        (self.place, self.lang) = Default::default();
        self.text.clear();
        (self.line_break, self.gap) = (None, Gap::Plain);
    }

    /// Ends the current block, which is spoken at this time.
    pub fn end_at(&mut self, time: Time) {
        let before = self.done.len();
        self.end();
        self.done[before..].iter_mut().for_each(|block| block.time = Some(time));
    }

    /// Adds blocks that are finished already.
    pub fn extend(&mut self, blocks: Vec<Block>) {
        self.done.extend(blocks);
        self.places.resize(self.done.len(), Place::default());
    }

    /// Notes a text that stands outside the flow of the page.
    pub fn aside(&mut self, text: &str) {
        self.asides.push(text.to_owned());
    }

    /// Puts the asides after all else, where they cut no sentence in two. They are not the page's
    /// content, and many only repeat a caption or the first paragraph.
    pub fn add_asides(&mut self) {
        self.end();
        if self.asides.is_empty() {
            return;
        }
        let flow = self.done.len();
        for text in std::mem::take(&mut self.asides) {
            self.push(&text, BlockKind::Other);
            self.end();
        }
        let mut asides = self.done.split_off(flow);
        // Only a block of the same length can be the same, which saves hashing most.
        let lengths = asides.iter().fold(0_u64, |bits, it| bits | 1 << (it.text.len() % 64));
        let rivals = self.done.iter().filter(|it| lengths >> (it.text.len() % 64) & 1 == 1);
        let mut known: HashSet<u64> = rivals.map(Block::text_hash).collect();
        asides.retain(|block| known.insert(block.text_hash()));
        self.done.append(&mut asides);
        self.places.truncate(self.done.len());
        self.mark_boilerplate_from(flow);
    }

    /// Takes the unfinished sentence off the end of a text that breaks off, and returns it.
    pub fn cut_unfinished(&mut self) -> Option<String> {
        let last = self.done.last_mut().filter(|block| !ends_sentence(&block.text))?;
        let start = split_sentences(&last.text, Lang::UND).last()?.start;
        let cut = last.text.split_off(start);
        last.text.truncate(last.text.trim_end().len());
        if last.text.is_empty() {
            self.done.pop();
            self.places.pop();
        }
        Some(cut)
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
        self.asides.clear();
        let mut blocks = Vec::with_capacity(self.done.len());
        blocks.append(&mut self.done);
        blocks
    }
}

/// How many bytes can be copied unchanged: words and the single spaces between them.
fn clean_prefix(bytes: &[u8]) -> usize {
    find_byte_or_spaces(bytes, &SUSPECTS).unwrap_or(bytes.len())
}

pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}'
}
