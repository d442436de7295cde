//! What every step needs.

use std::path::PathBuf;
use std::sync::Arc;

use diglot_address::Globs;
use diglot_core::Origin;
use diglot_core::personal::mask_address;
use diglot_job::filter::Filter;
use diglot_job::outside::Outside;
use diglot_job::reader::{self, Ocr, thread_pool};
use diglot_job::settings::Match;
use diglot_job::{Error, Event, Result, Settings, input, pairing};
use diglot_store::{Access, FOLDER, Work};
use foldhash::HashSet;
use rayon::ThreadPool;

use super::given;
use crate::summary::Summary;

/// Where in the output folder the pages of inputs that are addresses are kept.
const ARCHIVE: &str = "crawl.warc.gz";

/// In megabytes: the budget unless the user chooses, the least one, and what diglot takes with no site.
pub(crate) const DEFAULT_MEMORY: u64 = 4096;
const MIN_MEMORY: u64 = 200;
const BASE_MEMORY: u64 = 180;
/// Bytes of memory for each byte that a site weighs.
const MEMORY_PER_WEIGHT: u64 = 12;

pub(crate) struct Run<'a> {
    pub settings: &'a Settings,
    /// The inputs that are crawled.
    pub(super) addresses: Vec<PathBuf>,
    /// The distinct inputs that are read, the crawl's archive last.
    pub(super) files: Vec<PathBuf>,
    /// The page pairs that the user gave.
    pub(super) given: Vec<Origin>,
    pub(super) skip: Globs,
    pub(super) filter: Filter,
    pub outside: Outside,
    pub(super) ocr: Option<Arc<Ocr>>,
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
        check(settings)?;
        if shard.is_none() {
            let mut files = settings.inputs.iter().filter(|it| input::address(it).is_none());
            files.try_for_each(|file| input::check(file, &settings.output))?;
        }
        // Appending to one file from several machines is not safe, so each shard has its own translations.
        let mut translations = settings.output.join(FOLDER);
        translations.extend(shard.map(|shard| format!("shard-{shard}")));
        let tools = || {
            let outside = Outside::load_in(settings, translations, notify)?;
            Ok((outside, reader::ocr(settings, &settings.output.join(FOLDER))?))
        };
        Self::with_tools(settings, access, tools, notify)
    }

    /// A run that only merges, and so needs neither its inputs nor what it took to mine them.
    pub(super) fn open_to_merge(
        settings: &'a Settings,
        notify: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        check(settings)?;
        Self::with_tools(settings, Access::Alone, || Ok((Outside::default(), None)), notify)
    }

    fn with_tools(
        settings: &'a Settings,
        access: Access,
        tools: impl FnOnce() -> Result<(Outside, Option<Arc<Ocr>>)>,
        notify: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        let mut seen = HashSet::default();
        let distinct = settings.inputs.iter().filter(|&input| seen.insert(input)).cloned();
        let (addresses, mut files): (Vec<_>, Vec<_>) =
            distinct.partition(|it| input::address(it).is_some());
        files.extend((!addresses.is_empty()).then(|| settings.output.join(ARCHIVE)));

        let mut filter = Filter::load(settings)?;
        filter.decisions.add_reviewed(&settings.output, &settings.decisions)?;
        let (outside, ocr) = tools()?;
        let mut given = settings.pairs.as_deref().map(given::read).transpose()?.unwrap_or_default();
        let urls = given.iter_mut().flat_map(|it| [&mut it.src_url, &mut it.trg_url]);
        urls.filter(|_| settings.masks()).for_each(mask_address);
        let run = Self {
            settings,
            addresses,
            files,
            given,
            skip: Globs::new(&settings.crawl.skip).map_err(Error::Settings)?,
            filter,
            outside,
            ocr,
            work: Work::open(&settings.output, access, env!("DIGLOT_SOURCE_HASH"))?,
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

    pub(super) fn archive(&self) -> PathBuf {
        self.settings.output.join(ARCHIVE)
    }

    /// The weight of the largest site that is mined whole.
    pub(super) fn weight_limit(&self) -> u64 {
        let megabytes = self.settings.memory.unwrap_or(DEFAULT_MEMORY) - BASE_MEMORY;
        megabytes.saturating_mul(1 << 20) / MEMORY_PER_WEIGHT
    }

    pub(super) fn warn(&self, summary: &mut Summary, warning: String) {
        (self.notify)(Event::Warning(&warning));
        summary.warnings.push(warning);
    }
}

fn check(settings: &Settings) -> Result<()> {
    pairing::check(settings)?;
    Err(Error::Settings(
        if settings.ngram.is_some() && !settings.evidence.contains(&Match::Content) {
            "--ngram needs content in --match".to_owned()
        } else if let Some(format) = pairing::first_repeated(&settings.formats) {
            format!("--format names {format} twice")
        } else if settings.split.is_some() && settings.formats.iter().all(|it| it.holds_pages()) {
            "--split deals sentence pairs, so --format needs one that holds them, such as tsv"
                .to_owned()
        } else if settings.memory.is_some_and(|megabytes| megabytes < MIN_MEMORY) {
            format!("--memory must be at least {MIN_MEMORY}M")
        } else if settings.twins
            && !matches!(&settings.inputs[..], [a, b] if a != b && [a, b].iter().all(|it| !it.is_dir() && input::address(it).is_none()))
        {
            "a document and its translation must be two files".to_owned()
        } else if settings.inputs.is_empty() {
            "there is no input to mine".to_owned()
        } else {
            return Ok(());
        },
    ))
}
