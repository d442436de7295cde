//! Many sites at once. A site has at most one request under way, and waits without a thread.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use diglot_address::{Globs, site};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::archive::{Archive, Strays};
use crate::common_crawl;
use crate::fetch::Fetcher;
use crate::live::LiveSite;
use crate::options::{CrawlSettings, Ending, Host, SiteReport};
use crate::render::Browsers;
use crate::shared::Crawl;

const MAX_THREADS: usize = 32;
/// Sites under way at once. The others wait their turn, and take no memory.
const MAX_OPEN_SITES: usize = 256;
/// How soon a waiting thread notices that the crawl was stopped.
const POLL: Duration = Duration::from_millis(100);

/// What a crawl came to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crawled {
    /// What became of each site.
    pub reports: Vec<SiteReport>,
    /// What else its archive holds.
    pub strays: Strays,
}

/// Crawls the sites of the `seeds` into a WARC file, carrying on from what it already holds.
///
/// Only the archive can fail it, or wrong settings, whose error is of the kind `InvalidInput`. What
/// goes wrong with a site is in that site's report.
pub fn crawl(
    seeds: &[Url],
    archive: &Path,
    settings: &CrawlSettings,
    host: &dyn Host,
) -> io::Result<Crawled> {
    if settings.render && settings.common_crawl.is_some() {
        let cause = "--render needs the live site, and --common-crawl leaves that alone";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let mut by_site: BTreeMap<String, Vec<Url>> = BTreeMap::new();
    seeds
        .iter()
        .for_each(|seed| by_site.entry(site(seed.as_str())).or_default().push(seed.clone()));
    let crawl = Crawl {
        settings,
        host,
        skip: Globs::new(&settings.skip)
            .map_err(|cause| io::Error::new(io::ErrorKind::InvalidInput, cause))?,
        fetcher: Fetcher::new(&settings.user_agent)?,
        browsers: settings.render.then(Browsers::start).transpose()?,
        archive: Archive::open(archive)?,
    };
    if settings.refresh {
        crawl.archive.begin_refresh()?;
    }
    let reports = crawl_sites(&crawl, &by_site)?;
    let is_cut = |it: &SiteReport| matches!(it.ending, Ending::TimeLimit | Ending::Interrupted);
    if settings.refresh && !reports.iter().any(is_cut) {
        crawl.archive.end_refresh();
    }
    let unfinished = reports.iter().filter(|report| report.is_unfinished());
    Ok(Crawled { strays: crawl.archive.close(unfinished.map(|report| &*report.site))?, reports })
}

fn crawl_sites(crawl: &Crawl, by_site: &BTreeMap<String, Vec<Url>>) -> io::Result<Vec<SiteReport>> {
    if let Some(snapshot) = &crawl.settings.common_crawl {
        let mut pace = common_crawl::Pace::default();
        return by_site
            .values()
            .map(|seeds| common_crawl::fetch_site(crawl, snapshot, seeds, &mut pace))
            .collect();
    }
    let all_sites: HashSet<String> = by_site.keys().cloned().collect();
    let queue = Queue {
        unstarted: by_site.values().rev().map(Vec::as_slice).collect(),
        ..Queue::default()
    };
    let shared = (Mutex::new(queue), Condvar::new());
    std::thread::scope(|scope| {
        for _ in 0..by_site.len().min(MAX_THREADS) {
            scope.spawn(|| work(crawl, &all_sites, &shared));
        }
    });
    let Queue { mut reports, error, .. } =
        shared.0.into_inner().unwrap_or_else(PoisonError::into_inner);
    reports.sort_by(|a, b| a.site.cmp(&b.site));
    error.map_or(Ok(reports), Err)
}

#[derive(Default)]
struct Queue<'a> {
    unstarted: Vec<&'a [Url]>,
    waiting: Vec<LiveSite<'a>>,
    /// Sites that a thread is working on.
    busy: usize,
    reports: Vec<SiteReport>,
    error: Option<io::Error>,
}

fn work<'a>(
    crawl: &'a Crawl<'a>,
    all_sites: &'a HashSet<String>,
    (queue, changed): &(Mutex<Queue<'a>>, Condvar),
) {
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let mut queue = lock();
    while queue.error.is_none() && (queue.unstarted.len() + queue.waiting.len() > 0) {
        let soonest =
            (0..queue.waiting.len()).min_by_key(|&number| queue.waiting[number].gate.due());
        let wait = soonest.map_or(POLL, |number| {
            queue.waiting[number].gate.due().saturating_duration_since(Instant::now())
        });
        let has_room = queue.busy + queue.waiting.len() < MAX_OPEN_SITES;
        let job = match soonest.filter(|_| wait.is_zero() || crawl.host.is_stopped()) {
            _ if has_room && let Some(seeds) = queue.unstarted.pop() => Err(seeds),
            Some(number) => Ok(queue.waiting.swap_remove(number)),
            None => {
                queue = changed
                    .wait_timeout(queue, wait.min(POLL))
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                continue;
            }
        };
        queue.busy += 1;
        drop(queue);
        let mut site = job.unwrap_or_else(|seeds| LiveSite::new(crawl, seeds, all_sites));
        let outcome = site.step();
        queue = lock();
        queue.busy -= 1;
        match outcome {
            Ok(true) => queue.waiting.push(site),
            Ok(false) => queue.reports.push(site.gate.report),
            Err(error) => queue.error = Some(error),
        }
        changed.notify_one();
    }
}
