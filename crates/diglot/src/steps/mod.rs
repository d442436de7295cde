//! A run of `mine`, a module a step: read, plan, learn, mine and merge.

mod fetch;
mod finished;
mod given;
mod learn;
mod merge;
mod mine;
mod plan;
mod read;

mod results;
mod settle;
mod shard;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use diglot_extract::langid;
use rayon::ThreadPool;

use crate::crawl;
use crate::error::{At, Error, Result};
use crate::event::{Event, Step};
use crate::filter::Filter;
use crate::output::{OutputFolder, SUMMARY};
use crate::outside::Outside;
use crate::reader::thread_pool;
use crate::settings::Settings;
use crate::summary::Summary;
use crate::work::{self, Work};
pub(crate) use finished::Finished;
use plan::Plan;

/// What every step needs.
struct Run<'a> {
    settings: &'a Settings,
    filter: Filter,
    outside: Outside,
    work: Work,
    threads: ThreadPool,
    notify: &'a (dyn Fn(Event) + Sync),
}

impl Run<'_> {
    /// Announces and times a step.
    fn step<T>(
        &self,
        step: Step,
        summary: &mut Summary,
        body: impl FnOnce(&mut Summary) -> Result<T>,
    ) -> Result<T> {
        let pages = (step != Step::Read).then_some(summary.pages);
        (self.notify)(Event::Started { step, pages });
        let start = Instant::now();
        let result = body(summary)?;
        summary.seconds.insert(step, start.elapsed().as_millis() as f64 / 1000.0);
        Ok(result)
    }

    fn warn(&self, summary: &mut Summary, warning: String) {
        (self.notify)(Event::Warning(&warning));
        summary.warnings.push(warning);
    }
}

/// Mines the inputs, and writes the corpora and their accounts to the output folder.
///
/// Work that an earlier run left in that folder is reused where its inputs and settings are the
/// same. `notify` hears of progress and warnings.
pub fn mine(settings: &Settings, notify: &(dyn Fn(Event) + Sync)) -> Result<Summary> {
    settings.check()?;
    if settings.inputs.is_empty() {
        return Err(Error::Settings("there is no input to mine".to_owned()));
    }
    let given = settings.pairs.as_deref().map(given::read).transpose()?.unwrap_or_default();
    let (addresses, files): (Vec<PathBuf>, _) =
        settings.inputs.iter().cloned().partition(|input| crawl::address(input).is_some());
    let mut inputs = read::survey(&files, &settings.output)?;
    let filter = Filter::load(settings)?;
    let outside = Outside::load_in(settings, settings.output.join(work::FOLDER), notify)?;
    let work = Work::open(&settings.output)?;
    let run =
        Run { settings, filter, outside, work, threads: thread_pool(settings.threads)?, notify };
    let summary = &mut Summary {
        format: Summary::FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        settings: settings.clone(),
        ..Summary::default()
    };
    run.outside.warnings.iter().for_each(|warning| run.warn(summary, warning.clone()));
    for lang in settings.langs.iter().filter(|&&lang| !langid::knows(lang)) {
        let warning = "so the site's own labels are trusted for it";
        run.warn(summary, format!("the language identifier does not know {lang}, {warning}"));
    }

    if !addresses.is_empty() {
        let archive;
        (archive, summary.crawl) = fetch::all(&run, addresses)?;
        inputs.extend(read::survey(&[archive], &settings.output)?);
    }
    let spills = run.step(Step::Read, summary, |summary| read::all(&run, &inputs, summary))?;
    let plan = Plan::new(&spills, settings, &given);
    summary.sites = plan.sites.iter().filter(|site| site.pages() > 0).count() as u64;
    let pool = if settings.pool && plan.sites.iter().filter(|site| site.can_pair()).count() > 1 {
        Some(run.step(Step::Learn, summary, |_| learn::pool(&run, &plan))?)
    } else {
        None
    };
    let mined = run.step(Step::Mine, summary, |_| mine::all(&run, &plan, pool.as_ref()))?;
    drop(pool);
    let mut output = OutputFolder::open(&settings.output);
    let mut drafts = run.step(Step::Merge, summary, |summary| {
        run.threads.install(|| merge::all(&run, &plan, &mined, &mut output, summary))
    })?;
    let mut draft = output.draft(SUMMARY)?;
    serde_json::to_writer_pretty(&mut draft, summary).at(&settings.output)?;
    draft.write_all(b"\n").at(&settings.output)?;
    drafts.push(draft);
    output.publish(drafts)?;
    finished::record(&run, &spills, &given, &mined)?;
    run.work.sweep()?;
    Ok(std::mem::take(summary))
}
