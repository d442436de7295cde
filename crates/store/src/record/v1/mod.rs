//! Reads a run of version 1, which had no record, as if it had one. It changes no file.
//!
//! That version kept the evidence for its pairs in its step files, and scored it whenever it was asked.

mod layout;
mod scoring;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use diglot_align::Linked;
use diglot_core::{Flags, Lang};
use diglot_job::{At, Result};
use foldhash::HashMap;
use serde::Deserialize;

use self::layout::{Entry, Filter, Manifest};
use super::fields::Tag;
use super::outcomes::{Outcomes, SiteRecord};
use crate::chunk::Span;
use crate::chunk_file::ChunkFile;
use crate::work::FOLDER;

/// The best score of a pair on any site, with the flags that it had there.
type Best = HashMap<u64, (f32, Flags)>;

pub(super) struct Run {
    pub corpora: Vec<[Lang; 2]>,
    pub keep: Vec<String>,
    folder: PathBuf,
    filter: Filter,
    /// In order of name, each with its shard.
    sites: Vec<(ChunkFile, Entry)>,
    /// For each corpus, the pairs that the run found more than once.
    repeats: Vec<OnceCell<Best>>,
}

/// Those of its settings that are still needed.
#[derive(Deserialize)]
struct Settings {
    langs: Vec<Tag>,
    keep: Vec<String>,
}

impl Run {
    /// The run in an output folder, if it holds a finished one of this version.
    pub fn open(output: &Path) -> Result<Option<Self>> {
        let folder = output.join(FOLDER);
        let file = step_file(&folder, "run", 0);
        if !file.exists() {
            return Ok(None);
        }
        let Manifest { settings, filter, shards } = file.index()?;
        let Settings { langs, keep } = serde_json::from_str(&settings).at(file.path())?;
        let mut sites = Vec::new();
        for shard in shards.iter().map(|name| ChunkFile(folder.join(name))) {
            sites.extend(shard.index::<Vec<Entry>>()?.into_iter().map(|it| (shard.clone(), it)));
        }
        sites.sort_by(|(_, a), (_, b)| a.domains.cmp(&b.domains));
        let corpora: Vec<_> = langs.iter().skip(1).map(|trg| [langs[0].0, trg.0]).collect();
        let repeats = vec![OnceCell::new(); corpora.len()];
        Ok(Some(Self { corpora, keep, folder, filter, sites, repeats }))
    }

    /// Those of each site.
    pub fn domains(&self) -> impl Iterator<Item = &[String]> {
        self.sites.iter().map(|(_, site)| &site.domains[..])
    }

    pub fn site(&self, position: usize, corpus: usize) -> Result<SiteRecord> {
        let ((shard, entry), mut site) = (&self.sites[position], SiteRecord::default());
        for (key, part) in &entry.parts {
            let spill = step_file(&self.folder, "read", *key);
            site.pages.extend(list::<layout::Document, _>(&spill, part.documents)?);
            site.dropped.extend(list::<layout::Loss, _>(&spill, part.losses)?);
        }
        let repeats = self.repeats(corpus)?;
        for spans in pieces(entry, corpus) {
            let (ids, mut outcomes) = self.settle(shard, spans)?;
            for (bead, id) in outcomes.beads.iter_mut().zip(ids).filter(|it| it.0.score.is_some()) {
                if let Some(&(score, flags)) = repeats.get(&id) {
                    (bead.score, bead.flags) = (Some(score), flags);
                }
                bead.dropped = scoring::fate(id, bead, &self.filter);
            }
            site.outcomes.push(outcomes);
            let entries = shard.get::<layout::Lexicon>(spans[2])?.into_iter();
            site.lexicon.add(
                &entries.map(|(terms, (links, seen))| (terms, Linked { links, seen })).collect(),
            );
            site.contenders.extend(list::<layout::Contender, _>(shard, Some(spans[3]))?);
        }
        Ok(site)
    }

    /// The ids of a piece's beads, and its outcomes by itself.
    fn settle(&self, shard: &ChunkFile, spans: &[Span]) -> Result<(Vec<u64>, Outcomes<'static>)> {
        let ids: Vec<u64> = shard.get(spans[1])?;
        let outcomes = scoring::settle(shard.get(spans[0])?, &ids, &self.filter);
        Ok((ids, outcomes))
    }

    /// A pair that several sites have was judged once, by its best score.
    fn repeats(&self, corpus: usize) -> Result<&Best> {
        if let Some(best) = self.repeats[corpus].get() {
            return Ok(best);
        }
        let all = self
            .sites
            .iter()
            .flat_map(|(shard, it)| pieces(it, corpus).map(move |spans| (shard, spans)));
        let mut ids = Vec::new();
        for (shard, spans) in all.clone() {
            ids.extend(shard.get::<Vec<u64>>(spans[1])?);
        }
        ids.sort_unstable();
        let repeated: Vec<u64> =
            ids.windows(2).filter(|two| two[0] == two[1]).map(|two| two[0]).collect();
        let mut best = Best::default();
        for (shard, spans) in all.filter(|_| !repeated.is_empty()) {
            let (ids, outcomes) = self.settle(shard, spans)?;
            for (bead, id) in outcomes.beads.iter().zip(ids) {
                if let (Some(score), Ok(_)) = (bead.score, repeated.binary_search(&id))
                    && best.get(&id).is_none_or(|known| score > known.0)
                {
                    best.insert(id, (score, bead.flags));
                }
            }
        }
        Ok(self.repeats[corpus].get_or_init(|| best))
    }
}

fn step_file(folder: &Path, step: &str, key: u128) -> ChunkFile {
    ChunkFile(folder.join(format!("v1-{step}-{key:032x}.step")))
}

/// The four chunks of each piece of a site.
fn pieces(entry: &Entry, corpus: usize) -> impl Iterator<Item = &[Span]> + Clone {
    entry.pieces.iter().filter_map(move |spans| spans.chunks_exact(4).nth(corpus))
}

/// The items of a chunk, if there is one, in today's types.
fn list<Old: serde::de::DeserializeOwned, New: From<Old>>(
    file: &ChunkFile,
    span: Option<Span>,
) -> Result<Vec<New>> {
    let items: Option<Vec<Old>> = span.map(|span| file.get(span)).transpose()?;
    Ok(items.into_iter().flatten().map(New::from).collect())
}
