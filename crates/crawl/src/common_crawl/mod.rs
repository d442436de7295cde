//! A site's pages from a snapshot of Common Crawl: its rows of the index, then a range for each record.

mod index;
mod listing;
mod service;

use std::collections::{BTreeSet, VecDeque};
use std::io;

use diglot_address::{is_home, marked_language, site};
use diglot_core::Lang;
use url::Url;

use self::index::Row;
use self::listing::Listing;
pub use self::service::Pace;
use self::service::{Failure, Service};
use crate::archive::Record;
use crate::fetch::Response;
use crate::options::{Ending, SiteReport};
use crate::shared::Crawl;

/// How often one run asks for a record or a page of the index. The waits come to a minute.
const ATTEMPTS: u32 = 7;

/// Copies a site's records to the archive.
pub fn fetch_site(
    crawl: &Crawl,
    snapshot: &str,
    seeds: &[Url],
    pace: &mut Pace,
) -> io::Result<SiteReport> {
    let mut service = Service::new(crawl, site(seeds[0].as_str()), pace);
    let listing = list(&mut service, snapshot, seeds)?;
    (service.report.skipped, service.report.excluded) = (listing.skipped, listing.excluded);
    let mut queue = VecDeque::from_iter(listing.in_order(seeds).into_iter().map(|row| (row, 1)));
    while let Some((row, attempt)) = queue.pop_front().filter(|_| !service.is_at_limit()) {
        match copy(&mut service, &row)? {
            Ok(record) => {
                service.report.bytes += record.0.len() as u64;
                service.report.truncated += u64::from(record.field("WARC-Truncated").is_some());
            }
            Err(Failure::Ended) => break,
            // Others go first, so that one bad record does not hold up the rest.
            Err(Failure::Passing(_)) if attempt < ATTEMPTS => {
                queue.insert(queue.len().min(1 << attempt), (row, attempt + 1));
                continue;
            }
            Err(failure) => {
                service.report.failed += 1;
                service.leave_open(&format!("the record of {}", row.url), failure);
            }
        }
        service.report.pages += 1;
        crawl.host.advance();
    }
    let mut report = service.report;
    if report.ending == Ending::Incomplete && report.bytes == 0 {
        report.ending = Ending::Unreachable;
    }
    Ok(report)
}

/// The pages under the `seeds`, or those of their whole site where these alone give no pairs.
fn list<'a>(service: &mut Service<'a>, snapshot: &str, seeds: &[Url]) -> io::Result<Listing<'a>> {
    let (crawl, site) = (service.crawl, service.report.site.clone());
    let langs = crawl.host.langs();
    let new_listing = || Listing::new(site.clone(), crawl);
    if !stand_for_site(seeds, langs) {
        let (mut listing, mut is_whole) = (new_listing(), true);
        for seed in seeds {
            let pattern = format!("{}{}*", seed.host_str().unwrap_or_default(), seed.path());
            is_whole &= index::list(service, snapshot, &pattern, &mut |row| listing.add(row))?;
        }
        if !is_whole || !listing.is_one_sided() {
            return Ok(listing);
        }
    }
    let mut listing = new_listing();
    let has_subdomains = seeds[0].domain().is_some_and(|name| name.contains('.'));
    let pattern = if has_subdomains { format!("*.{site}") } else { format!("{site}/*") };
    index::list(service, snapshot, &pattern, &mut |row| listing.add(row))?;
    Ok(listing)
}

/// Whether one is a home page, or all are in one language's part, whose twins lie elsewhere.
fn stand_for_site(seeds: &[Url], langs: &[Lang]) -> bool {
    let marked = BTreeSet::from_iter(seeds.iter().map(|it| marked_language(it.as_str(), langs)));
    let is_one_sided = langs.len() != 1 && marked.len() == 1 && !marked.contains(&None);
    is_one_sided || seeds.iter().any(|seed| is_home(seed.as_str()))
}

fn copy(service: &mut Service, row: &Row) -> io::Result<Result<Record, Failure>> {
    let Crawl { archive, settings, .. } = service.crawl;
    if let Some(record) = archive.get(&row.url, "")? {
        return Ok(Ok(record));
    }
    let file = format!("{}/{}", settings.cc_data.trim_end_matches('/'), row.filename);
    let read = |Response { status, body, .. }| match status {
        206 => {
            Record::unzip(&*body).map_err(|cause| Failure::Passing(format!("unreadable ({cause})")))
        }
        _ => Err(Failure::Status(status)),
    };
    let url = Url::parse(&file).map_err(io::Error::other)?;
    let record = service.get(&url, Some((row.offset, row.length.get())), read);
    record.iter().try_for_each(|record| archive.add(record))?;
    Ok(record)
}
