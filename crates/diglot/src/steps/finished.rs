//! A finished run, opened again from its work folder to be asked about.

use std::io;
use std::path::Path;

use diglot_align::Lexicon;
use diglot_core::Lang;
use diglot_measure::recall::{Findings, Proposed};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::mine::{self, Piece};
use super::{Run, learn};
use crate::error::{At, Error, Result};
use crate::filter::Filter;
use crate::settings::Settings;
use crate::work::{self, StepFile};

/// The files of the last run that finished. Its own key is 0, so that it can be found.
#[derive(Serialize, Deserialize)]
struct Manifest {
    /// As JSON, in which later releases can add settings.
    settings: String,
    filter: Filter,
    /// The names of the mined shards.
    shards: Vec<String>,
    /// Those of the output files.
    written: Vec<String>,
}

const MANIFEST: &str = "run";

pub(super) fn record(run: &Run, shards: &[StepFile], written: &[String]) -> Result<()> {
    let settings = serde_json::to_string(run.settings).at(&run.settings.output)?;
    let manifest = Manifest {
        settings,
        filter: run.filter.clone(),
        shards: shards.iter().map(StepFile::name).collect(),
        written: written.to_vec(),
    };
    run.work.keep(MANIFEST, 0).write(|_| Ok(manifest)).map(drop)
}

/// Whether the output is what merging these shards would give.
pub(super) fn is_current(run: &Run, shards: &[StepFile]) -> bool {
    let is_same = |known: Manifest| {
        let formats = serde_json::from_str(&known.settings).map(|it: Settings| it.formats);
        formats.is_ok_and(|formats| formats == run.settings.formats)
            && known.filter.key() == run.filter.key()
            && known.written.iter().all(|name| run.settings.output.join(name).exists())
            && shards.iter().map(StepFile::name).eq(known.shards)
    };
    run.work.keep(MANIFEST, 0).index().is_some_and(is_same)
}

pub(crate) struct Finished<'a> {
    pub settings: Settings,
    filter: Filter,
    /// The pieces of the site that each domain belongs to.
    domains: HashMap<&'a str, &'a [Piece<'a>]>,
}

impl Finished<'_> {
    /// Lends the run in an output folder to `ask`.
    pub fn with<T>(output: &Path, ask: impl FnOnce(&Finished) -> Result<T>) -> Result<T> {
        std::fs::metadata(output).at(output)?;
        let folder = output.join(work::FOLDER);
        let none =
            || io::Error::other("holds no finished run of `diglot mine` with its work folder");
        let Manifest { settings, filter, shards, .. } =
            StepFile::new(&folder, MANIFEST, 0).index().ok_or_else(none).at(output)?;
        let files: Vec<StepFile> =
            shards.iter().map(|name| StepFile::named(&folder, name)).collect();
        let pieces = mine::pieces(&folder, &files)?;
        let sites = pieces.chunk_by(|_, later| later.number.0 > 0);
        let domains =
            sites.flat_map(|site| site[0].site.domains.iter().map(move |domain| (&**domain, site)));
        ask(&Finished {
            settings: serde_json::from_str(&settings).at(output)?,
            filter,
            domains: domains.collect(),
        })
    }

    /// The position and languages of the corpus in `langs`, or of the first if none are named.
    pub fn corpus(&self, langs: &[Lang]) -> Result<(usize, [Lang; 2])> {
        let is_named = |pair: &[Lang; 2]| langs.iter().all(|lang| pair.contains(lang));
        self.settings.lang_pairs().enumerate().find(|(_, pair)| is_named(pair)).ok_or_else(|| {
            let all: Vec<_> = self.settings.lang_pairs().map(|[a, b]| format!("{a},{b}")).collect();
            Error::Settings(format!("--langs must name a corpus of the run: {}", all.join(" or ")))
        })
    }

    /// The name of the site that an address belongs to, whether or not the run has that site.
    pub fn home(&self, url: &str) -> String {
        let domain = diglot_address::site(url);
        self.pieces(&domain).first().map_or(domain, |piece| piece.site.name().to_owned())
    }

    pub fn has(&self, site: &str) -> bool {
        self.domains.contains_key(site)
    }

    fn pieces(&self, site: &str) -> &[Piece<'_>] {
        self.domains.get(site).copied().unwrap_or_default()
    }

    /// All that the run made of one site, which is nothing if it never saw it.
    pub fn findings(&self, site: &str, (corpus, langs): (usize, [Lang; 2])) -> Result<Findings> {
        let mut findings = Findings::new(langs);
        for piece in self.pieces(site) {
            if piece.number.0 == 0 {
                findings.add_records(piece.documents(|_| true)?, piece.dropped_records()?);
            }
            let settled = piece.settle(corpus, &self.filter, langs)?;
            let proposed = settled.harvest.units.iter().enumerate().map(|(position, unit)| {
                let score = settled.found(position).map(|found| found.pair.score);
                Proposed::new(unit.texts.clone(), score, settled.dropped(position))
            });
            let pairs = settled.kept().map(|pages| {
                (pages.pair.clone(), pages.beads.iter().map(|bead| bead.unit as usize).collect())
            });
            findings.add_pairs(pairs, proposed.collect(), piece.contenders(corpus)?);
            findings.add_losses(settled.losses);
        }
        Ok(findings)
    }

    /// What one site taught.
    pub fn lexicon(&self, site: &str, corpus: usize) -> Result<Lexicon> {
        learn::sum(self.pieces(site).iter().map(|piece| piece.lexicon(corpus)))
    }
}
