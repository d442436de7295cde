//! The types, language tags, words and sentences that diglot's stages share.
//!
//! Data moves one way: [`Capture`] to [`Document`] to [`PagePair`] to [`Bead`] to
//! [`SentencePair`]. Whatever falls out on the way becomes a [`Loss`].

mod abbreviations;
mod capture;
pub mod digits;
mod document;
mod draft;
pub mod encoding;
mod escapes;
mod harvest;
mod headers;
mod identity;
mod lang;
mod lang_names;
mod length;
mod letters;
mod loss;
mod pair;
pub mod personal;
pub mod po;
mod scan;
mod score;
mod sentences;
mod subtags;
mod tags;
mod thai;
mod words;

pub use capture::{Body, Capture};
pub use document::{Block, BlockKind, Document, Link, LinkKind, Time};
pub use draft::{DRAFT_EXTENSION, Draft, DraftError, checksum};
pub use escapes::unescape;
pub use harvest::{AlignedPages, BeadText, Harvest, PlacedBead};
pub use headers::Headers;
pub use identity::{absorb, letters_id, likeness_id, pair_id, text_id, verbatim_id};
pub use lang::{Lang, ParseLangError};
pub use length::{SCRIPTS, script_counts, text_length};
pub use letters::{
    compose, decompose, has_lost_letters, is_garbled, is_private, mend_letters, script_code,
};
pub use loss::{Cause, Loss, Reason, Stage};
pub use pair::{Bead, Contender, Evidence, Flags, Origin, PagePair, Recapture, SentencePair};
pub use scan::{find_byte, find_byte_or_spaces, find_char};
pub use score::round_score;
pub use sentences::{ends_sentence, has_stops, split_at_doubts, split_sentences};
pub use tags::{BlockKey, InlineSpan, InlineTag, Markup, PairTags};
pub use words::{for_each_word, is_letter, is_mark, is_unspaced};
