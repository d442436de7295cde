//! Writing the record, a site at a time.

use std::path::Path;

use diglot_core::{Draft, Lang};
use diglot_job::Result;

use super::fields::Tag;
use super::index::{self, FORMAT, Index, PartIndex, SiteIndex};
use crate::chunk::Chunk;
use crate::chunk_file::Writer;

/// The sites whose places are held in memory.
const SITES: usize = 256;

/// A record that is being written.
pub struct RecordWriter {
    writer: Writer,
    index: Index,
}

impl RecordWriter {
    /// Starts the record of a run with these corpora, in which the rules to `keep` were turned off.
    pub fn create(output: &Path, corpora: &[[Lang; 2]], keep: &[String]) -> Result<Self> {
        let index = Index {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            corpora: corpora.iter().map(|langs| langs.map(Tag)).collect(),
            keep: keep.to_vec(),
            ..Index::default()
        };
        Ok(Self { writer: index::file(output).create()?, index })
    }

    /// Starts a site, with the chunks of its pages and of its records that are no pages.
    pub fn add_site(
        &mut self,
        domains: &[String],
        pages: impl Iterator<Item = Result<Chunk>>,
        dropped: &Chunk,
    ) -> Result<()> {
        if self.index.sites.len() == SITES {
            let sites = Chunk::named(&std::mem::take(&mut self.index.sites));
            self.index.earlier_sites.push(self.writer.put(&sites)?);
        }
        let pages = pages.map(|chunk| self.writer.put(&chunk?)).collect::<Result<_>>()?;
        let dropped = Some(self.writer.put(dropped)?);
        self.index.sites.push(SiteIndex {
            domains: domains.to_vec(),
            pages,
            dropped,
            parts: vec![],
        });
        Ok(())
    }

    /// Adds what the latest site, or a piece of it, gave to the corpus at this position.
    pub fn add_outcomes(
        &mut self,
        corpus: usize,
        outcomes: &Chunk,
        contenders: &Chunk,
        lexicon: &Chunk,
    ) -> Result<()> {
        let part = PartIndex {
            corpus,
            outcomes: self.writer.put(outcomes)?,
            contenders: self.writer.put(contenders)?,
            lexicon: self.writer.put(lexicon)?,
        };
        if let Some(site) = self.index.sites.last_mut() {
            site.parts.push(part);
        }
        Ok(())
    }

    /// Ends the record, which is then published together with the corpus that it describes.
    pub fn finish(self) -> Result<Draft> {
        self.writer.finish(&Chunk::named(&self.index))
    }
}
