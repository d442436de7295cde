//! The crawl step: inputs that are addresses become an archive in the output folder.

use std::fs;

use diglot_crawl::{Ending, SiteReport};
use diglot_job::{Event, Result, Settings, hash};

use super::Run;

/// What became of each site.
///
/// Where a crawl ran out of time or found a site down, the very same command carries on. A run that
/// changes any other setting takes the archive as it is.
pub(super) fn all(run: &Run) -> Result<Vec<SiteReport>> {
    let Settings { langs, crawl, output, hooks, .. } = run.settings;
    let archive = output.join(super::run::ARCHIVE);
    let size = || fs::metadata(&archive).map(|file| file.len()).ok();
    let command = hash(&(run.settings.to_toml(), run.filter.key()));
    let file = run.work.file("crawl", &(&run.addresses, langs, crawl));
    let may_go_on =
        |site: &SiteReport| matches!(site.ending, Ending::TimeLimit | Ending::Unreachable);
    let reports = match file
        .exists()
        .then(|| file.index::<(Option<u64>, u128, Vec<SiteReport>)>())
        .transpose()?
    {
        Some((known_size, last, reports))
            if known_size == size() && (last != command || !reports.iter().any(may_go_on)) =>
        {
            (run.notify)(Event::Started { step: diglot_job::Step::Crawl, pages: None });
            (run.notify)(Event::Reused);
            reports
        }
        _ => diglot_job::crawl::crawl(&run.addresses, langs, (crawl, hooks), &archive, run.notify)?,
    };
    file.write(|_| Ok((size(), command, &reports)))?;
    Ok(reports)
}
