//! What a site taught, as the record holds it.

use std::borrow::Cow;

use diglot_align::{Lexicon, Linked};
use diglot_job::Result;
use serde::{Deserialize, Serialize};

use crate::chunk::{Chunk, Span};
use crate::chunk_file::ChunkFile;

/// The columns of a lexicon file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LexiconRecord<'a> {
    terms: Vec<[Cow<'a, str>; 2]>,
    links: Vec<u32>,
    seen: Vec<[u32; 2]>,
}

/// A lexicon, for a step file or the record.
pub fn lexicon_chunk(lexicon: &Lexicon) -> Chunk {
    Chunk::named(&LexiconRecord {
        terms: lexicon.entries().map(|(terms, _)| terms.map(Cow::from)).collect(),
        links: lexicon.entries().map(|(_, counts)| counts.links).collect(),
        seen: lexicon.entries().map(|(_, counts)| counts.seen).collect(),
    })
}

/// What [`lexicon_chunk`] was given.
pub fn read_lexicon(file: &ChunkFile, span: Span) -> Result<Lexicon> {
    let LexiconRecord { terms, links, seen } = file.get_named(span)?;
    let counts = links.into_iter().zip(seen).map(|(links, seen)| Linked { links, seen });
    Ok(terms.into_iter().map(|terms| terms.map(String::from)).zip(counts).collect())
}
