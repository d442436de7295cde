//! What alignment finds: pairs of pages, and pairs of sentences within them.

use std::ops::Range;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::{InlineSpan, PairTags};

bitflags! {
    /// What speaks for a pair of pages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Evidence: u8 {
        /// The user listed the pair.
        const GIVEN = 1;
        /// The addresses differ only in language.
        const URL = 1 << 1;
        /// One page names the other by `hreflang` or in a language switcher.
        const LINKS = 1 << 2;
        /// The texts say the same.
        const CONTENT = 1 << 3;
    }

    /// What a user may want to know of a sentence pair before relying on it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Flags: u16 {
        /// The two sides stand at different places in their pages.
        const MOVED = 1;
        /// The two sides hold different numbers.
        const NUMBERS_DIFFER = 1 << 1;
        /// One of the pages says that a machine translated it.
        const MACHINE_TRANSLATED = 1 << 2;
        /// It comes from menus, footers or other furniture.
        const BOILERPLATE = 1 << 3;
        /// The two sides hold different code, options or placeholders.
        const CODE_DIFFERS = 1 << 4;
        /// One of the pages is reserved against text mining.
        const OPTED_OUT = 1 << 5;
        /// A better pair differs from it only in digits, case or punctuation.
        const NEAR_DUPLICATE = 1 << 6;
        /// It holds an e-mail address, a telephone number or an account number, or the mask of one.
        const PERSONAL_DATA = 1 << 7;
    }
}

impl Evidence {
    /// The names that output and settings use: `given`, `url`, `links`, `content`.
    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| kebab_case(name))
    }
}

impl Flags {
    /// What a single flag says of a pair, in a few plain words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::MOVED => "the two sides stand at different places in their pages",
            Self::NUMBERS_DIFFER => "the two sides hold different numbers",
            Self::MACHINE_TRANSLATED => "a page's markup says that a machine translated it",
            Self::BOILERPLATE => "comes from menus, footers or other furniture",
            Self::CODE_DIFFERS => "the two sides hold different code, options or placeholders",
            Self::OPTED_OUT => "a page is reserved against text mining",
            Self::NEAR_DUPLICATE => "a better pair differs only in digits, case or punctuation",
            Self::PERSONAL_DATA => "holds an e-mail address, a telephone or an account number",
            _ => "",
        }
    }

    /// The names that output uses, such as `numbers-differ`.
    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| kebab_case(name))
    }
}

fn kebab_case(constant: &str) -> String {
    constant.to_ascii_lowercase().replace('_', "-")
}

/// Two pages that translate each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PagePair {
    /// The source page's address.
    pub src_url: String,
    /// The target page's address.
    pub trg_url: String,
    /// The probability that they are twins.
    pub score: f32,
    /// What speaks for them.
    pub evidence: Evidence,
}

/// Two pages that were considered as twins, whether or not they were paired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    /// The source page's address.
    pub src_url: String,
    /// The target page's address.
    pub trg_url: String,
    /// The probability that they are twins, if they came close enough to be aligned and judged.
    pub score: Option<f32>,
    /// How alike their words are, if they were compared by content.
    pub cosine: Option<f32>,
    /// What speaks for them.
    pub evidence: Evidence,
}

/// How a sample of the pairs that addresses or links found fared when left to content alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recapture {
    /// The pairs that were put back among the unpaired pages.
    pub released: u32,
    /// Those of them that content found again.
    pub recaptured: u32,
}

/// Neighbouring source sentences and the target sentences that translate them.
///
/// One side is empty where a sentence has no translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Bead {
    /// Positions of the source sentences.
    pub src: Range<usize>,
    /// Positions of the target sentences.
    pub trg: Range<usize>,
    /// The probability that the bead is right.
    pub score: f32,
}

/// The two pages on which a sentence pair was found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// The source page's address.
    pub src_url: String,
    /// The target page's address.
    pub trg_url: String,
}

/// A text and its translation, in their published wording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SentencePair {
    /// The source text.
    pub src: String,
    /// The target text.
    pub trg: String,
    /// The probability that they translate each other.
    pub score: f32,
    /// How many sentences each side holds.
    pub bead: (u8, u8),
    /// What to know before relying on it.
    pub flags: Flags,
    /// How often it was found.
    pub count: u32,
    /// Where it was found, the best-scored place first: one to [`Self::MAX_ORIGINS`] places.
    pub origins: Vec<Origin>,
    /// When each page of the first place was captured, in RFC 3339 form.
    pub dates: [Option<String>; 2],
    /// The SPDX identifier of the licence that both of those pages state.
    pub licence: Option<String>,
    /// Its inline tags, if those were asked for.
    pub tags: PairTags,
}

impl SentencePair {
    /// A menu item stands on every page of a site, so its addresses cannot all be listed.
    pub const MAX_ORIGINS: usize = 5;

    /// The inline tags of each side, with their numbers.
    pub fn spans(&self) -> [&[(usize, InlineSpan)]; 2] {
        self.tags.of([&self.src, &self.trg])
    }

    /// The addresses of the best-scored place, which are empty if it has none.
    pub fn urls(&self) -> [&str; 2] {
        self.origins.first().map_or(["", ""], |origin| [&origin.src_url, &origin.trg_url])
    }
}
