//! A page as blocks of text and links.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{BlockKey, Lang, Markup};

/// The text and links of one page or file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// The address, spelled as the input gave it.
    pub url: String,
    /// When it was fetched, in RFC 3339 form.
    pub date: Option<String>,
    /// The language that the site claims for it, which is often wrong.
    pub declared: Option<Lang>,
    /// The language of most of its text.
    pub lang: Lang,
    /// The markup by which it says that a machine translated it, if it does.
    pub machine_translated: Option<String>,
    /// Whether it is reserved against text mining, by TDMRep or `noai`.
    pub opted_out: bool,
    /// The SPDX identifier of the licence that it states.
    pub licence: Option<String>,
    /// Whether it asks crawlers to follow none of its links.
    pub nofollow: bool,
    /// Its text in reading order, the title first.
    pub blocks: Vec<Block>,
    /// The inline tags of its blocks, if those were asked for.
    pub markup: Markup,
    /// The `<base href>` that its links are relative to, if any.
    pub base: Option<String>,
    /// What it points at.
    pub links: Vec<Link>,
}

impl Document {
    /// How much of its text is in `lang`, from 0 to 1.
    pub fn share_of(&self, lang: Lang) -> f32 {
        let (mut part, mut whole) = (0, 0);
        for block in &self.blocks {
            whole += block.text.len();
            part += if lang.accepts(block.lang) { block.text.len() } else { 0 };
        }
        part as f32 / whole.max(1) as f32
    }
}

/// A run of text between two block-level boundaries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// Trimmed, composed and never empty, with no control characters. Runs of ordinary white space are one
    /// space; no-break spaces stay.
    pub text: String,
    /// Its role on the page.
    pub kind: BlockKind,
    /// Its language; [`Lang::UND`] if it has no words to tell by.
    pub lang: Lang,
    /// The probability that it is furniture, such as a menu or a running head, and not content.
    pub boilerplate: f32,
    /// In a locale file, a hash of the name under which each language keeps this string.
    pub key: Option<NonZeroU32>,
    /// In subtitles, when it is on the screen.
    pub time: Option<Time>,
}

/// A stretch of a film, in milliseconds from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Time {
    start: u32,
    /// Not zero, so that a block without a time needs no room to say so.
    length: NonZeroU32,
}

impl Time {
    /// From `start` to `end`, or to just after `start` if `end` is no later.
    pub fn new(start: u32, end: u32) -> Self {
        Self {
            start,
            length: NonZeroU32::new(end.saturating_sub(start)).unwrap_or(NonZeroU32::MIN),
        }
    }

    /// When it begins.
    pub fn start(self) -> u32 {
        self.start
    }

    /// When it is over.
    pub fn end(self) -> u32 {
        self.start.saturating_add(self.length.get())
    }
}

impl Block {
    /// What stands for its text wherever blocks are counted or compared.
    #[inline]
    pub fn text_hash(&self) -> u64 {
        xxh3_64(self.text.as_bytes())
    }

    /// What its document's [`Markup`] knows it by.
    pub fn markup_key(&self) -> BlockKey {
        (self.text_hash(), self.kind)
    }

    /// Whether it is at least as likely to be furniture as content.
    pub fn is_boilerplate(&self) -> bool {
        self.boilerplate >= 0.5
    }
}

/// The role of a block. Translations tend to keep it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum BlockKind {
    /// The document's title.
    Title,
    /// A heading of level 1 to 6.
    Heading(u8),
    /// A paragraph of running text.
    #[default]
    Paragraph,
    /// An item of a list, or a term or definition.
    ListItem,
    /// A table cell.
    Cell,
    /// Quoted text.
    Quote,
    /// A line of preformatted text.
    Code,
    /// A caption, a button, a label, or loose text in a container.
    Other,
}

/// A reference from a page to another resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The target as written. Resolving is dear and few links are ever followed, so it waits.
    pub href: String,
    /// How the page refers to it.
    pub kind: LinkKind,
    /// The language that the page says the target is in, by attribute, wording or flag.
    pub lang: Option<Lang>,
}

/// How a page refers to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// A declared alternate with `hreflang`.
    Alternate,
    /// A link that a reader can follow. With a language, it is a language switcher.
    Anchor,
    /// An image. Translations tend to share theirs.
    Image,
    /// An anchor that crawlers are asked not to follow.
    NoFollow,
    /// Where the page sends its reader by itself.
    Refresh,
}

impl LinkKind {
    /// Whether it takes a reader to another page.
    pub fn leads_on(self) -> bool {
        matches!(self, Self::Anchor | Self::NoFollow | Self::Refresh)
    }
}
