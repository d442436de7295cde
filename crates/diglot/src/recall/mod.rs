//! The recall study: known pairs are followed through a finished run, and through its parts alone.

mod alone;
mod common_crawl;
mod fetch;
mod key;
mod probes;
mod show;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diglot_core::Lang;
use diglot_crawl::CrawlSettings;
use diglot_measure::recall::{Credit, Funnel, Hurdle, KnownPair, Live, Outcome, Setback, follow};
use serde::Serialize;

use self::alone::Alone;
use self::fetch::Fetched;
pub(crate) use self::probes::{draw_key, pick_probes};
use crate::error::Result;
use crate::event::Event;
use crate::steps::Finished;

/// What to follow through a run, and what else to test.
pub(crate) struct Question {
    pub key: PathBuf,
    /// The corpus that the key is for; none for the run's first.
    pub langs: Vec<Lang>,
    /// Files of Common Crawl's index.
    pub indexes: Vec<PathBuf>,
    /// How to fetch the key's own addresses, if they are to be fetched.
    pub fetch: Option<CrawlSettings>,
}

/// Where the pairs of a key were lost.
#[derive(Serialize)]
pub(crate) struct Study {
    format: u32,
    corpus: String,
    /// Rows of the key that hold no pair of addresses.
    skipped: u64,
    #[serde(flatten)]
    funnel: Funnel<Hurdle>,
    biggest_loss: Option<Hurdle>,
    /// The pairs with fragments that came through, by how they were found.
    credit: BTreeMap<Credit, u64>,
    alone: Alone,
    common_crawl: Option<Funnel<common_crawl::Listed>>,
    /// In the order of the stages, and then of the key.
    lost: Vec<Lost>,
}

#[derive(Serialize)]
struct Lost {
    #[serde(flatten)]
    pair: KnownPair,
    #[serde(flatten)]
    setback: Setback,
}

pub(crate) fn recall(
    output: &Path,
    question: &Question,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Study> {
    Finished::with(output, |run| {
        let corpus @ (position, langs) = run.corpus(&question.langs)?;
        let key::Key { pairs: key, skipped } = key::read(&question.key, langs, notify)?;
        let common_crawl = (!question.indexes.is_empty())
            .then(|| common_crawl::funnel(&key, &question.indexes, langs, notify))
            .transpose()?;
        let fetch = |crawl| Fetched::new(&key, crawl, output, langs, notify);
        let fetched = question.fetch.as_ref().map(fetch).transpose()?;
        let live = |pair: &KnownPair| {
            pair.urls
                .each_ref()
                .map(|url| fetched.as_ref().map_or(Live::Unknown, |it| it.live(url)))
        };

        let mut by_site = BTreeMap::<String, Vec<usize>>::new();
        for (row, pair) in key.iter().enumerate() {
            by_site.entry(run.home(&pair.urls[0])).or_default().push(row);
        }
        let mut outcomes: Vec<Outcome> = vec![Ok(None); key.len()];
        let mut alone = Alone::default();
        for (site, rows) in by_site {
            let findings = run.findings(&site, corpus)?;
            for &row in &rows {
                let pair = &key[row];
                outcomes[row] =
                    follow(pair, run.home(&pair.urls[1]) == site, &findings, live(pair));
            }
            let pairs: Vec<_> = rows.iter().map(|&row| (&key[row], live(&key[row]))).collect();
            alone.test(&pairs, &findings, run.lexicon(&site, position)?.as_ref(), &run.settings)?;
        }

        let has_fragments = key.iter().any(|pair| pair.fragments.is_some());
        let applies = |&(stage, _): &(Hurdle, _)| match stage {
            Hurdle::Online => fetched.is_some(),
            Hurdle::Unchanged => has_fragments || key.iter().any(|pair| pair.probe.is_some()),
            Hurdle::Aligned | Hurdle::Written => has_fragments,
            _ => true,
        };
        let fall = |row: usize| outcomes[row].as_ref().err().map(|it| (it.stage, it.cause));
        let funnel = Funnel::new(&key, Hurdle::ALL.into_iter().filter(applies), fall);
        let (mut credit, mut lost) = (BTreeMap::new(), Vec::new());
        for (pair, outcome) in key.into_iter().zip(outcomes) {
            match outcome {
                Ok(Some(how)) => *credit.entry(how).or_default() += 1,
                Ok(None) => {}
                Err(setback) => lost.push(Lost { pair, setback }),
            }
        }
        lost.sort_by_key(|lost| lost.setback.stage);
        Ok(Study {
            format: 1,
            corpus: format!("{}-{}", langs[0], langs[1]),
            skipped,
            biggest_loss: funnel.biggest_loss().map(|stage| stage.stage),
            funnel,
            credit,
            alone,
            common_crawl,
            lost,
        })
    })
}
