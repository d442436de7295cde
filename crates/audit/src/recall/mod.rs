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
use diglot_job::accounts::corpus_name;
use diglot_job::{Event, Hooks, Result};
use diglot_measure::recall::{
    Credit, Findings, Funnel, Hurdle, KnownPair, Live, Outcome, Setback, follow,
};
use diglot_store::record::RunRecord;
use serde::Serialize;

use self::alone::Alone;
use self::fetch::Fetched;
pub use self::probes::{Drawn, draw_key, pick_probes};
use crate::findings::findings;

/// What to follow through a run, and what else to test.
pub struct Question {
    /// The file of known pairs.
    pub key: PathBuf,
    /// The corpus that the key is for; none for the run's first.
    pub langs: Vec<Lang>,
    /// Files of Common Crawl's index.
    pub indexes: Vec<PathBuf>,
    /// How to fetch the key's own addresses, if they are to be fetched.
    pub fetch: Option<(CrawlSettings, Hooks)>,
}

/// Where the pairs of a key were lost.
#[derive(Serialize)]
pub struct Study {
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

/// Follows the key of a question through the run in an output folder.
pub fn recall(
    output: &Path,
    question: &Question,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Study> {
    let run = &RunRecord::open(output)?;
    let corpus = run.corpus(&question.langs)?;
    let langs = run.corpora[corpus];
    if question.langs.is_empty() && run.corpora.len() > 1 {
        let [src, trg] = langs;
        notify(Event::Warning(&format!(
            "the key is taken to be for {src},{trg}; --langs names another corpus"
        )));
    }
    let key::Key { pairs: mut key, skipped } = key::read(&question.key, langs, notify)?;
    let common_crawl = (!question.indexes.is_empty())
        .then(|| common_crawl::funnel(&key, &question.indexes, langs, notify))
        .transpose()?;
    let fetch = |crawl| Fetched::new(&key, crawl, output, langs, notify);
    let fetched = question.fetch.as_ref().map(fetch).transpose()?;
    // Only fetching needs their secrets.
    for url in key.iter_mut().flat_map(|pair| &mut pair.urls) {
        *url = diglot_address::redact(url).into_owned();
    }
    let live = |pair: &KnownPair| {
        pair.urls.each_ref().map(|url| fetched.as_ref().map_or(Live::Unknown, |it| it.live(url)))
    };

    if fetched.is_some() {
        let unknown =
            key.iter().filter(|pair| live(pair).iter().any(|it| matches!(it, Live::Unknown)));
        if let count @ 1.. = unknown.count() {
            let why = "a page is forbidden or gave no clear answer, so they do not count as dead";
            notify(Event::Warning(&format!("pairs that could not be checked: {count}; {why}")));
        }
    }
    let moved = |url: &str| fetched.as_ref().map_or(url, |it| it.moved(url)).to_owned();
    let home = |url: &str| {
        Some(run.home(url)).filter(|it| run.has(it)).unwrap_or_else(|| run.home(&moved(url)))
    };

    let mut by_site = BTreeMap::<String, Vec<usize>>::new();
    for (row, pair) in key.iter().enumerate() {
        by_site.entry(home(&pair.urls[0])).or_default().push(row);
    }
    let mut outcomes: Vec<Outcome> = vec![Ok(None); key.len()];
    let mut alone = Alone::default();
    for (site, rows) in by_site {
        // A page that has moved since the key was made may be in the run under its new address.
        let urls = rows.iter().flat_map(|&row| &key[row].urls);
        let asked = |_: &Findings| urls.flat_map(|url| [url.clone(), moved(url)]).collect();
        let (findings, lexicon) = findings(run, &site, corpus, asked)?;
        let current = |url: &String| {
            if findings.locate(url).is_some() { url.clone() } else { moved(url) }
        };
        let now = |&row: &usize| KnownPair {
            urls: key[row].urls.each_ref().map(current),
            ..key[row].clone()
        };
        let pairs: Vec<KnownPair> = rows.iter().map(now).collect();
        let pairs: Vec<_> = pairs.iter().zip(rows.iter().map(|&row| live(&key[row]))).collect();
        for (&row, &(pair, live)) in rows.iter().zip(&pairs) {
            outcomes[row] = follow(pair, home(&pair.urls[1]) == site, &findings, live);
        }
        alone.test(&pairs, &findings, &lexicon, &run.keep)?;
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
        corpus: corpus_name(langs),
        skipped,
        biggest_loss: funnel.biggest_loss().map(|stage| stage.stage),
        funnel,
        credit,
        alone,
        common_crawl,
        lost,
    })
}
