//! The crawl step: inputs that are addresses become an archive in the output folder.

use std::fs;

use diglot_crawl::{Ending, SiteReport};

use super::Run;
use crate::error::Result;
use crate::event::Event;
use crate::settings::Settings;

/// What became of each site.
///
/// Where a crawl ran out of time or found a site down, the same command carries on. A run that only
/// changes what is written takes the archive as it is.
pub(super) fn all(run: &Run) -> Result<Vec<SiteReport>> {
    let Settings { langs, crawl, formats, output, .. } = run.settings;
    let archive = output.join(super::run::ARCHIVE);
    let size = || fs::metadata(&archive).map(|file| file.len()).ok();
    let choices = (run.filter.key(), formats.clone());
    let file = run.work.file("crawl", &(&run.addresses, langs, crawl));
    if let Some((earlier_size, earlier_choices, reports)) =
        file.index::<(_, (u128, Vec<_>), Vec<SiteReport>)>()
    {
        let may_go_on =
            |site: &SiteReport| matches!(site.ending, Ending::TimeLimit | Ending::Unreachable);
        if size() == earlier_size && (choices != earlier_choices || !reports.iter().any(may_go_on))
        {
            (run.notify)(Event::Started { step: crate::Step::Crawl, pages: None });
            (run.notify)(Event::Reused);
            return Ok(reports);
        }
    }
    let reports = crate::crawl(
        &Settings { inputs: run.addresses.clone(), ..run.settings.clone() },
        &archive,
        run.notify,
    )?;
    file.write(|_| Ok((size(), choices, &reports)))?;
    Ok(reports)
}
