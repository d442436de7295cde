//! What every step needs.

use std::path::PathBuf;

use diglot_core::Origin;
use foldhash::HashSet;
use rayon::ThreadPool;

use super::given;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::filter::Filter;
use crate::input;
use crate::outside::Outside;
use crate::reader::thread_pool;
use crate::settings::Settings;
use crate::summary::Summary;
use crate::work::{self, Access, Work};

/// Where in the output folder the pages of inputs that are addresses are kept.
pub(super) const ARCHIVE: &str = "crawl.warc.gz";

pub(crate) struct Run<'a> {
    pub settings: &'a Settings,
    /// The inputs that are crawled.
    pub(super) addresses: Vec<PathBuf>,
    /// The distinct inputs that are read, the crawl's archive last.
    pub(super) files: Vec<PathBuf>,
    /// The page pairs that the user gave.
    pub(super) given: Vec<Origin>,
    pub(super) filter: Filter,
    pub(super) outside: Outside,
    pub work: Work,
    pub(super) threads: ThreadPool,
    pub(super) notify: &'a (dyn Fn(Event) + Sync),
}

impl<'a> Run<'a> {
    /// Loads all that the settings name, and so finds a mistake in them before any work is done.
    /// A run that is one `shard` of many leaves the inputs of the others alone.
    pub fn open(
        settings: &'a Settings,
        access: Access,
        shard: Option<usize>,
        notify: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        settings.check()?;
        if settings.inputs.is_empty() {
            return Err(Error::Settings("there is no input to mine".to_owned()));
        }
        let mut seen = HashSet::default();
        let distinct = settings.inputs.iter().filter(|&input| seen.insert(input)).cloned();
        let (addresses, mut files): (Vec<_>, Vec<_>) =
            distinct.partition(|it| input::address(it).is_some());
        if shard.is_none() {
            files.iter().try_for_each(|file| input::check(file, &settings.output))?;
        }
        files.extend((!addresses.is_empty()).then(|| settings.output.join(ARCHIVE)));

        // Appending to one file from several machines is not safe, so each shard has its own translations.
        let mut translations = settings.output.join(work::FOLDER);
        translations.extend(shard.map(|shard| format!("shard-{shard}")));
        let run = Self {
            settings,
            addresses,
            files,
            given: settings.pairs.as_deref().map(given::read).transpose()?.unwrap_or_default(),
            filter: Filter::load(settings)?,
            outside: Outside::load_in(settings, translations, notify)?,
            work: Work::open(&settings.output, access)?,
            threads: thread_pool(settings.threads)?,
            notify,
        };
        if !run.work.is_locked && access == Access::Alone {
            notify(Event::Warning(
                "this file system has no locks, so a second run in the folder would go unnoticed",
            ));
        }
        Ok(run)
    }

    pub(super) fn warn(&self, summary: &mut Summary, warning: String) {
        (self.notify)(Event::Warning(&warning));
        summary.warnings.push(warning);
    }
}
