//! The crawl step: inputs that are addresses become an archive in the output folder.

use std::fs;

use diglot_core::personal::mask_address;
use diglot_crawl::{Crawled, SiteReport, Strays};
use diglot_job::{Event, Result, Settings, hash};
use diglot_store::StepFile;

use super::Run;

/// The size of the archive, a hash of the command, and what came of it.
type Index = (Option<u64>, u128, Crawled);

fn file(run: &Run) -> StepFile {
    run.work.file("crawl", &(&run.addresses, &run.settings.langs, &run.settings.crawl))
}

fn earlier(run: &Run) -> Result<Option<Index>> {
    let file = file(run);
    file.exists().then(|| file.index()).transpose()
}

/// What became of each site.
///
/// Where a crawl ran out of time or got no answer, the very same command carries on. A run that
/// changes any other setting takes the archive as it is, unless it is to refresh it.
pub(super) fn all(run: &Run) -> Result<Vec<SiteReport>> {
    let Settings { langs, crawl, hooks, .. } = run.settings;
    let archive = run.archive();
    let size = || fs::metadata(&archive).map(|file| file.len()).ok();
    let command = hash(&(run.settings.to_toml(), run.filter.key()));
    let crawled = match earlier(run)? {
        Some((known_size, last, crawled))
            if known_size == size()
                && !crawl.refresh
                && (last != command || !crawled.reports.iter().any(SiteReport::is_unfinished)) =>
        {
            (run.notify)(Event::Started { step: diglot_job::Step::Crawl, pages: None });
            (run.notify)(Event::Reused);
            crawled
        }
        _ => diglot_job::crawl::crawl(&run.addresses, langs, (crawl, hooks), &archive, run.notify)?,
    };
    file(run).write(|_| Ok((size(), command, &crawled)))?;
    let mut reports = crawled.reports;
    let failures = reports.iter_mut().flat_map(|it| &mut it.last_failure);
    failures.filter(|_| run.settings.masks()).for_each(mask_address);
    Ok(reports)
}

/// What became of each site when the finished run crawled it. Its stored settings may lack a secret,
/// and so cannot name the file.
pub(super) fn last_reports(run: &Run) -> Result<Vec<SiteReport>> {
    let index = run.work.find("crawl")?.first().map(|file| file.index::<Index>()).transpose()?;
    Ok(index.map(|(_, _, crawled)| crawled.reports).unwrap_or_default())
}

/// What the archive holds for other runs than this.
pub(super) fn strays(run: &Run) -> Result<Strays> {
    if run.addresses.is_empty() {
        return Ok(Strays::default());
    }
    Ok(earlier(run)?.map(|(_, _, crawled)| crawled.strays).unwrap_or_default())
}
