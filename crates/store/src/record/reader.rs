//! Opening the record of a finished run, whichever release made it.

use std::io;
use std::path::Path;

use diglot_core::{Lang, Reason};
use diglot_job::{At, Error, Result};
use foldhash::HashMap;
use rayon::prelude::*;

use super::index::{self, FORMAT, Index, PartIndex, SiteIndex, Version};
use super::outcomes::{DroppedRecords, Outcomes, SiteRecord, read_contenders};
use super::{read_lexicon, read_pages, v1};
use crate::chunk_file::ChunkFile;

/// A finished run, to be asked about.
pub struct RunRecord {
    /// The two languages of each corpus.
    pub corpora: Vec<[Lang; 2]>,
    /// The rules that were turned off.
    pub keep: Vec<Reason>,
    /// For each domain, the position and the name of its site.
    sites: HashMap<String, (usize, String)>,
    source: Source,
}

enum Source {
    Record(ChunkFile, Vec<SiteIndex>),
    V1(Box<v1::Run>),
}

impl RunRecord {
    /// Opens the run in an output folder.
    pub fn open(output: &Path) -> Result<Self> {
        std::fs::metadata(output).at(output)?;
        let file = index::file(output);
        if file.exists() {
            let Index { corpora, keep, sites, .. } = read_index(&file)?;
            let corpora = corpora.iter().map(|tags| tags.map(|tag| tag.0)).collect();
            Ok(Self::new(corpora, &keep, Source::Record(file, sites)))
        } else if let Some(run) = v1::Run::open(output)? {
            Ok(Self::new(run.corpora.clone(), &run.keep.clone(), Source::V1(Box::new(run))))
        } else {
            let cause = "holds no finished run of `diglot mine` with its work folder";
            Err(io::Error::other(cause)).at(output)
        }
    }

    fn new(corpora: Vec<[Lang; 2]>, keep: &[String], source: Source) -> Self {
        let all: Vec<&[String]> = match &source {
            Source::Record(_, sites) => sites.iter().map(|site| &site.domains[..]).collect(),
            Source::V1(run) => run.domains().collect(),
        };
        let sites = all.into_iter().enumerate().flat_map(|(position, domains)| {
            domains.iter().map(move |domain| (domain.clone(), (position, domains[0].clone())))
        });
        let keep = keep.iter().filter_map(|name| Reason::from_name(name.trim())).collect();
        Self { corpora, keep, sites: sites.collect(), source }
    }

    /// The position of the corpus in `langs`, or of the first if none are named.
    pub fn corpus(&self, langs: &[Lang]) -> Result<usize> {
        let is_named = |pair: &[Lang; 2]| langs.iter().all(|lang| pair.contains(lang));
        self.corpora.iter().position(is_named).ok_or_else(|| {
            let all: Vec<_> = self.corpora.iter().map(|[a, b]| format!("{a},{b}")).collect();
            Error::Settings(format!("--langs must name a corpus of the run: {}", all.join(" or ")))
        })
    }

    /// The name of the site that an address belongs to, whether or not the run has that site.
    pub fn home(&self, url: &str) -> String {
        let domain = diglot_address::site(url);
        self.sites.get(&domain).map_or(domain, |(_, name)| name.clone())
    }

    /// The name of each site.
    pub fn site_names(&self) -> impl Iterator<Item = &str> {
        self.sites.iter().filter(|(domain, site)| **domain == site.1).map(|(name, _)| name.as_str())
    }

    /// Whether the run has a site of this name.
    pub fn has(&self, site: &str) -> bool {
        self.sites.contains_key(site)
    }

    /// Hands over all that the run made of one site in one corpus, which is nothing if it never saw the
    /// site. It comes in parts, since a site may be too big for memory.
    pub fn read_site(
        &self,
        name: &str,
        corpus: usize,
        mut take: impl FnMut(SiteRecord),
    ) -> Result<()> {
        match (self.sites.get(name), &self.source) {
            (None, _) => Ok(()),
            (Some(&(site, _)), Source::Record(file, sites)) => {
                read_parts(file, &sites[site], corpus, &mut take)
            }
            (Some(&(site, _)), Source::V1(run)) => run.site(site, corpus).map(take),
        }
    }

    /// The outcomes of every site in one corpus, in order, each with the name of its site.
    pub fn outcomes(&self, corpus: usize) -> Result<Vec<(String, Outcomes<'static>)>> {
        match &self.source {
            Source::Record(file, sites) => {
                let parts =
                    sites.iter().flat_map(|site| site.parts.iter().map(move |it| (site, it)));
                let parts = Vec::from_iter(parts.filter(|(_, part)| part.corpus == corpus));
                let read = |(site, part): (&SiteIndex, &PartIndex)| {
                    Ok((site.domains[0].clone(), file.get_named(part.outcomes)?))
                };
                parts.into_par_iter().map(read).collect()
            }
            Source::V1(run) => {
                let mut all = Vec::new();
                for (site, domains) in run.domains().enumerate() {
                    let outcomes = run.site(site, corpus)?.outcomes.into_iter();
                    all.extend(outcomes.map(|it| (domains[0].clone(), it)));
                }
                Ok(all)
            }
        }
    }
}

fn read_index(file: &ChunkFile) -> Result<Index> {
    let chunk = file.index_chunk()?;
    let Version { format } = chunk.named_value().at(file.path())?;
    if format != FORMAT {
        let cause = format!("a run of format {format} needs a newer diglot");
        return file.fault(io::Error::other(cause));
    }
    let (index, mut sites): (Index, _) = (chunk.named_value().at(file.path())?, Vec::new());
    for &span in &index.earlier_sites {
        sites.extend(file.get_named::<Vec<SiteIndex>>(span)?);
    }
    sites.extend(index.sites);
    Ok(Index { sites, ..index })
}

fn read_parts(
    file: &ChunkFile,
    index: &SiteIndex,
    corpus: usize,
    take: &mut dyn FnMut(SiteRecord),
) -> Result<()> {
    if let Some(span) = index.dropped {
        let DroppedRecords(dropped) = file.get_named(span)?;
        take(SiteRecord { dropped, ..SiteRecord::default() });
    }
    for &span in &index.pages {
        take(SiteRecord { pages: read_pages(file, span)?, ..SiteRecord::default() });
    }
    for part in index.parts.iter().filter(|part| part.corpus == corpus) {
        take(SiteRecord {
            outcomes: vec![file.get_named(part.outcomes)?],
            contenders: read_contenders(file, part.contenders)?,
            lexicon: read_lexicon(file, part.lexicon)?,
            ..SiteRecord::default()
        });
    }
    Ok(())
}
