//! What became of a site's pages and sentences in one corpus.

use std::borrow::Cow;

use diglot_align::Lexicon;
use diglot_core::{Contender, Document, Evidence, Flags, Loss, Reason};
use diglot_job::Result;
use serde::{Deserialize, Serialize};

use super::fields::{losses, names, reason};
use crate::chunk::{Chunk, Span};
use crate::chunk_file::ChunkFile;

/// What the record has of one site for one corpus, or a part of that.
#[derive(Default)]
pub struct SiteRecord {
    /// Its pages, in whatever language.
    pub pages: Vec<Document>,
    /// Its records that are no pages.
    pub dropped: Vec<Loss>,
    /// One, or one for each piece of a site that was mined in pieces.
    pub outcomes: Vec<Outcomes<'static>>,
    /// Every pair of pages that was considered.
    pub contenders: Vec<Contender>,
    /// What it taught.
    pub lexicon: Lexicon,
}

/// The page pairs of a site, and their beads.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcomes<'a> {
    /// The best one-to-one pairs, kept or not.
    pub page_pairs: Vec<PagePairRecord<'a>>,
    /// Their distinct beads.
    pub beads: Vec<BeadRecord<'a>>,
    /// The pages that are in no kept pair.
    #[serde(with = "losses")]
    pub losses: Vec<Loss>,
}

/// Two pages that were aligned.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PagePairRecord<'a> {
    /// The source page's address.
    pub src_url: Cow<'a, str>,
    /// The target page's address.
    pub trg_url: Cow<'a, str>,
    /// The score that was written, or that was too low.
    pub score: f32,
    /// What spoke for them.
    #[serde(with = "names")]
    pub evidence: Evidence,
    /// Why they were not kept as a pair, if they were not.
    #[serde(with = "reason")]
    pub dropped: Option<Reason>,
    /// Positions among the beads, in the order of the source.
    pub beads: Vec<u32>,
    /// The score of each in this place.
    pub scores: Vec<f32>,
    /// All this as it would be without the user's decisions, if they changed any of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<Box<PagePairRecord<'a>>>,
}

/// The texts of a bead, and their fate in the whole run.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BeadRecord<'a> {
    /// The source text and the target text. One is empty if the other is unmatched.
    pub texts: [Cow<'a, str>; 2],
    /// How many sentences each side holds.
    pub sizes: (u8, u8),
    /// The score that was written, or that was too low. None if a rule dropped it or its pages.
    pub score: Option<f32>,
    /// Its flags.
    #[serde(with = "names", skip_serializing_if = "Flags::is_empty")]
    pub flags: Flags,
    /// Why it is not in the corpus. A pair that was written from another site's page is in it.
    #[serde(with = "reason", skip_serializing_if = "Option::is_none")]
    pub dropped: Option<Reason>,
    /// Its fate on kept pages without the user's decisions, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided: Option<FateRecord>,
}

/// Why a bead is not in the corpus, if it is not.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FateRecord {
    /// The reason.
    #[serde(with = "reason")]
    pub dropped: Option<Reason>,
}

/// The records of a site that are no pages.
#[derive(Serialize, Deserialize)]
pub(super) struct DroppedRecords(#[serde(with = "losses")] pub Vec<Loss>);

/// The records of a site that are no pages, for the record.
pub fn dropped_chunk(dropped: Vec<Loss>) -> Chunk {
    Chunk::named(&DroppedRecords(dropped))
}

#[derive(Serialize, Deserialize)]
struct ContenderRecord<'a> {
    src_url: Cow<'a, str>,
    trg_url: Cow<'a, str>,
    score: Option<f32>,
    cosine: Option<f32>,
    #[serde(with = "names")]
    evidence: Evidence,
}

/// The pairs of pages that were considered, for a step file or the record.
pub fn contenders_chunk(contenders: &[Contender]) -> Chunk {
    Chunk::named(&Vec::from_iter(contenders.iter().map(|it| ContenderRecord {
        src_url: Cow::from(&it.src_url),
        trg_url: Cow::from(&it.trg_url),
        score: it.score,
        cosine: it.cosine,
        evidence: it.evidence,
    })))
}

/// What [`contenders_chunk`] was given.
pub fn read_contenders(file: &ChunkFile, span: Span) -> Result<Vec<Contender>> {
    let contender = |ContenderRecord { src_url, trg_url, score, cosine, evidence }| Contender {
        src_url: src_url.into(),
        trg_url: trg_url.into(),
        score,
        cosine,
        evidence,
    };
    Ok(file.get_named::<Vec<_>>(span)?.into_iter().map(contender).collect())
}
