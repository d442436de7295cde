//! Where each site lies in the record.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::fields::Tag;
use crate::chunk::Span;
use crate::chunk_file::ChunkFile;
use crate::work::FOLDER;

/// The version of the record. Version 1 was a run's step files.
pub(super) const FORMAT: u32 = 2;

/// The record in an output folder.
pub(super) fn file(output: &Path) -> ChunkFile {
    ChunkFile(output.join(FOLDER).join("record"))
}

/// All that every version of the index has in common.
#[derive(Deserialize)]
pub(super) struct Version {
    pub format: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Index {
    pub format: u32,
    /// The release that wrote it.
    pub version: String,
    /// The two languages of each corpus.
    pub corpora: Vec<[Tag; 2]>,
    /// The names of the rules that were turned off.
    pub keep: Vec<String>,
    /// Chunks of the sites that come before `sites`, so that the writer need not hold them all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_sites: Vec<Span>,
    pub sites: Vec<SiteIndex>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SiteIndex {
    /// The first is its name.
    pub domains: Vec<String>,
    pub pages: Vec<Span>,
    /// Its records that are no pages.
    pub dropped: Option<Span>,
    /// One for each corpus, or more if the site was mined in pieces.
    pub parts: Vec<PartIndex>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PartIndex {
    /// A position among the corpora.
    pub corpus: usize,
    pub outcomes: Span,
    pub contenders: Span,
    pub lexicon: Span,
}
