//! The types, language tags, words and sentences that diglot's stages share.
//!
//! Data moves one way: [`Capture`] to [`Document`] to [`PagePair`] to [`Bead`] to
//! [`SentencePair`]. Whatever falls out on the way becomes a [`Loss`].

mod capture;
mod document;
mod lang;
mod loss;
mod pair;

pub use capture::{Body, Capture};
pub use document::{Block, BlockKind, Document, Link, LinkKind};
pub use lang::{Lang, ParseLangError};
pub use loss::{Loss, Reason, Stage};
pub use pair::{Bead, Evidence, Flags, Origin, PagePair, SentencePair};
