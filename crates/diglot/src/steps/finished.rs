//! A finished run, opened again from its work folder to be asked about.

use std::io;
use std::path::Path;

use diglot_align::Lexicon;
use diglot_core::{Lang, Origin};
use diglot_measure::recall::{Findings, Proposed};
use serde::{Deserialize, Serialize};

use super::Run;
use super::mine::Yields;
use super::plan::Plan;
use super::read::Spill;
use super::results::Results;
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
    given: Vec<Origin>,
    spills: Vec<u128>,
    yields: Vec<u128>,
}

const MANIFEST: &str = "run";

pub(super) fn record(run: &Run, spills: &[Spill], given: &[Origin], yields: &Yields) -> Result<()> {
    let manifest = Manifest {
        settings: serde_json::to_string(run.settings).at(&run.settings.output)?,
        filter: run.filter.clone(),
        given: given.to_vec(),
        spills: spills.iter().map(|spill| spill.file.key).collect(),
        yields: yields.0.keys(),
    };
    run.work.keep(MANIFEST, 0).write(|_| Ok(manifest)).map(drop)
}

pub(crate) struct Finished<'a> {
    pub settings: Settings,
    filter: Filter,
    plan: Plan<'a>,
    yields: Yields,
}

impl Finished<'_> {
    /// Lends the run in an output folder to `ask`.
    pub fn with<T>(output: &Path, ask: impl FnOnce(&Finished) -> Result<T>) -> Result<T> {
        let folder = output.join(work::FOLDER);
        let none =
            || io::Error::other("holds no finished run of `diglot mine` with its work folder");
        let Manifest { settings, filter, given, spills, yields } =
            StepFile::new(&folder, MANIFEST, 0).index().ok_or_else(none).at(output)?;
        let settings: Settings = serde_json::from_str(&settings).at(output)?;
        let spill = |key| {
            let file = StepFile::new(&folder, "read", key);
            Ok(Spill { index: file.finished()?, file })
        };
        let spills: Vec<Spill> = spills.into_iter().map(spill).collect::<Result<_>>()?;
        let plan = Plan::new(&spills, &settings, &given);
        let mut results = Results::default();
        for (shard, key) in plan.shards.iter().zip(yields) {
            let file = StepFile::new(&folder, "mine", key);
            let index = file.finished()?;
            results.add(file, shard, index);
        }
        ask(&Finished { settings, filter, plan, yields: Yields(results) })
    }

    /// The position and languages of the corpus in `langs`, or of the first if none are named.
    pub fn corpus(&self, langs: &[Lang]) -> Result<(usize, [Lang; 2])> {
        let is_named = |pair: &[Lang; 2]| langs.iter().all(|lang| pair.contains(lang));
        self.settings.lang_pairs().enumerate().find(|(_, pair)| is_named(pair)).ok_or_else(|| {
            let all: Vec<_> = self.settings.lang_pairs().map(|[a, b]| format!("{a},{b}")).collect();
            Error::Settings(format!("--langs must name a corpus of the run: {}", all.join(" or ")))
        })
    }

    /// The name of the site that an address belongs to.
    pub fn home(&self, url: &str) -> String {
        self.plan.home(url)
    }

    pub fn has(&self, site: &str) -> bool {
        self.position(site).is_some()
    }

    fn position(&self, site: &str) -> Option<usize> {
        self.plan.sites.binary_search_by(|known| known.name.as_str().cmp(site)).ok()
    }

    /// All that the run made of one site, which is nothing if it never saw it.
    pub fn findings(&self, site: &str, (corpus, langs): (usize, [Lang; 2])) -> Result<Findings> {
        let Some(position) = self.position(site) else { return Ok(Findings::new(langs)) };
        let settled = self.yields.settle(position, corpus, &self.filter, langs)?;
        let (site, mut findings) = (&self.plan.sites[position], Findings::new(langs));
        findings.add_records(site.documents()?, site.dropped_records()?);
        let proposed = settled.harvest.units.iter().enumerate().map(|(position, unit)| {
            let score = settled.found(position).map(|found| found.pair.score);
            Proposed::new(unit.texts.clone(), score, settled.dropped(position))
        });
        let pairs = settled.kept().map(|pages| {
            (pages.pair.clone(), pages.beads.iter().map(|bead| bead.unit as usize).collect())
        });
        findings.add_pairs(pairs, proposed.collect(), self.yields.contenders(position, corpus)?);
        findings.add_losses(settled.losses);
        Ok(findings)
    }

    /// What one site taught.
    pub fn lexicon(&self, site: &str, corpus: usize) -> Result<Option<Lexicon>> {
        self.position(site).map(|position| self.yields.lexicon(position, corpus)).transpose()
    }
}
