//! Turns one input into documents on all cores, in input order and in bounded memory.
//!
//! The calling thread reads records and hands batches of them to the pool. Only a few batches are
//! under way at a time, and their results are taken in the order in which they were handed out.

use std::collections::VecDeque;
use std::mem;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use diglot_address::Globs;
use diglot_core::personal::mask_address;
use diglot_core::{Capture, Cause, Document, Lang, Link, Loss, Reason};
use diglot_extract::Extractor;
pub use diglot_extract::Ocr;
use diglot_extract::content::Model;
use diglot_extract::langid::identify;
use diglot_ingest::{Item, Naming, Wanted};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{At, Error, Result};
use crate::event::Event;
use crate::settings::Settings;

const BATCH_BYTES: usize = 1 << 20;
/// No other batch is read while one of this size is under way, so that huge records do not add up.
const HUGE_BYTES: usize = 16 << 20;
const BATCH_ITEMS: usize = 1024;
/// How often the progress of reading scans is told.
const POLL: Duration = Duration::from_millis(500);

/// What became of one item of an input.
pub enum Outcome {
    /// A page, with the identifier that its record came with.
    Page(Document, Option<String>),
    /// A sitemap, which is no page, and the pages for which it declares alternates.
    Sitemap(Loss, Vec<Listing>),
    /// A record that is no page.
    Loss(Loss),
    /// Something that the user should know about the input.
    Warning(String),
}

impl Outcome {
    fn mask_addresses(&mut self) {
        let hrefs = |links: &mut [Link]| links.iter_mut().for_each(|it| mask_address(&mut it.href));
        match self {
            Self::Page(page, _) => {
                page.base.iter_mut().chain([&mut page.url]).for_each(mask_address);
                hrefs(&mut page.links);
            }
            Self::Sitemap(_, listings) => {
                for (url, links) in listings {
                    mask_address(url);
                    hrefs(links);
                }
            }
            Self::Loss(Loss { place, detail, cause, .. }) => {
                let target = if let Cause::MovedTo(url) = cause { Some(url) } else { None };
                [place, detail].into_iter().chain(target).for_each(mask_address);
            }
            Self::Warning(warning) => mask_address(warning),
        }
    }
}

/// An address, and the alternates that a sitemap declares for it.
pub type Listing = (String, Vec<Link>);

/// A pool of so many threads; for 0, of one for each core.
pub fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Threads(error.to_string()))
}

/// The boilerplate model in a file, or else the built-in one.
pub fn boilerplate_model(path: Option<&Path>) -> Result<Arc<Model>> {
    let Some(path) = path else { return Ok(Model::embedded()) };
    // The working folder of `boilernet train` stands for the model that it kept.
    let path = &if path.is_dir() { path.join("model.safetensors") } else { path.to_owned() };
    diglot_boilernet::read_model(path).map(Arc::new).map_err(|error| Error::Input(error.into()))
}

/// Tesseract for the languages of the settings, if they ask for it. Its results are kept under `folder`.
pub fn ocr(settings: &Settings, folder: &Path) -> Result<Option<Arc<Ocr>>> {
    let open =
        || Ocr::new(&settings.langs, |text| identify(text).0, folder.join("ocr")).map(Arc::new);
    settings.ocr.then(open).transpose().map_err(Error::Settings)
}

/// Reads inputs on a pool of threads.
pub struct Reader<'a> {
    pool: &'a ThreadPool,
    wanted: &'a [Lang],
    /// How files get their addresses.
    pub naming: Naming,
    /// The addresses that [`Self::read`] does not extract.
    pub skip: Globs,
    /// Whether it masks the personal data in addresses.
    pub masks: bool,
    /// Whether documents get their inline tags.
    pub inline_tags: bool,
    /// Whether documents need their links.
    pub links: bool,
    /// Whether blocks may go without their languages.
    pub skims: bool,
    model: Option<Arc<Model>>,
    ocr: Option<Arc<Ocr>>,
    notify: &'a (dyn Fn(Event) + Sync),
    /// Idle extractors. They are kept for the sake of their caches.
    extractors: Mutex<Vec<Extractor>>,
}

impl<'a> Reader<'a> {
    /// A reader for any of `inputs`. Without a `model`, no text of a web page counts as boilerplate.
    pub fn new(
        pool: &'a ThreadPool,
        wanted: &'a [Lang],
        inputs: &[PathBuf],
        model: Option<Arc<Model>>,
    ) -> Self {
        let (naming, extractors) = (Naming::of(inputs), Mutex::default());
        Self {
            pool,
            wanted,
            model,
            naming,
            skip: Globs::default(),
            masks: false,
            inline_tags: false,
            links: true,
            skims: false,
            ocr: None,
            notify: &|_| {},
            extractors,
        }
    }

    /// Has it read scans with `ocr`, and tell how far that has come.
    pub fn with_ocr(self, ocr: Option<Arc<Ocr>>, notify: &'a (dyn Fn(Event) + Sync)) -> Self {
        Self { ocr, notify, ..self }
    }

    /// Runs `prepare` on each batch in the pool, and `consume` on its results here, until that
    /// breaks. It must not be called from the pool, whose threads it waits for.
    pub fn read<T: Send, B>(
        &self,
        input: &Path,
        prepare: impl Fn(Vec<Outcome>) -> T + Sync,
        consume: impl FnMut(T) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        let prepare = |batch, extractor: &mut Extractor| {
            let mut outcomes = extract(batch, &self.skip, extractor);
            outcomes.iter_mut().filter(|_| self.masks).for_each(Outcome::mask_addresses);
            prepare(outcomes)
        };
        self.read_items(input, Wanted::Documents, prepare, consume)
    }

    /// Like [`Self::read`], but leaves it to `prepare` which items to extract.
    pub fn read_items<T: Send, B>(
        &self,
        input: &Path,
        wanted: Wanted,
        prepare: impl Fn(Vec<Item>, &mut Extractor) -> T + Sync,
        mut consume: impl FnMut(T) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>> {
        // With one thread, reading waits for extraction, so that only one core is ever busy.
        if input != "-" {
            std::fs::metadata(input).at(input)?;
        }
        let window = 4 * (self.pool.current_num_threads() - 1);
        let prepare = &|batch| self.with_extractor(|extractor| prepare(batch, extractor));
        self.pool.in_place_scope_fifo(|scope| {
            let mut under_way = VecDeque::new();
            let mut hand_out = |batch: Vec<Item>, window: usize| {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| drop(sender.send(prepare(batch))));
                under_way.push_back(receiver);
                let due = under_way.len().saturating_sub(window);
                under_way
                    .drain(..due)
                    .flat_map(|result| self.wait_for(&result))
                    .try_for_each(&mut consume)
            };
            let (mut batch, mut bytes, mut flow) = (Vec::new(), 0, ControlFlow::Continue(()));
            diglot_ingest::read_wanted(input, self.naming, wanted, &mut |item| {
                if let Item::Capture(capture) = &item {
                    bytes += capture.body.as_bytes().len();
                }
                batch.push(item);
                if bytes >= BATCH_BYTES || batch.len() == BATCH_ITEMS {
                    let window = if mem::take(&mut bytes) > HUGE_BYTES { 0 } else { window };
                    flow = hand_out(mem::take(&mut batch), window);
                }
                if flow.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
            .map_err(|error| Error::Input(error.into()))?;
            Ok(if flow.is_break() { flow } else { hand_out(batch, 0) })
        })
    }

    /// A result is missing only after a panic, which the pool's scope passes on.
    fn wait_for<T>(&self, result: &Receiver<T>) -> Option<T> {
        loop {
            match result.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                outcome => return outcome.ok(),
            }
            if let Some([done, total @ (1..)]) = self.ocr.as_ref().map(|ocr| ocr.progress()) {
                (self.notify)(Event::Recognising { done, total });
            }
        }
    }

    fn with_extractor<T>(&self, work: impl FnOnce(&mut Extractor) -> T) -> T {
        let idle = || self.extractors.lock().unwrap_or_else(PoisonError::into_inner);
        let extractor = idle().pop();
        let mut extractor = extractor.unwrap_or_else(|| {
            Extractor::new(self.wanted)
                .with_model(self.model.clone())
                .with_ocr(self.ocr.clone())
                .with_inline_tags(self.inline_tags)
                .with_links(self.links)
                .with_skimming(self.skims)
        });
        let result = work(&mut extractor);
        idle().push(extractor);
        result
    }
}

fn extract(batch: Vec<Item>, skip: &Globs, extractor: &mut Extractor) -> Vec<Outcome> {
    let outcomes = batch.into_iter().map(|item| match item {
        Item::Capture(Capture { url, .. }) | Item::Loss(Loss { place: url, count: 1, .. })
            if skip.matches(&url) =>
        {
            Outcome::Loss(Loss::new(Reason::Skipped, url, ""))
        }
        Item::Capture(capture) => {
            sitemap(&capture).unwrap_or_else(|| match extractor.extract(&capture) {
                Ok(document) => Outcome::Page(document, capture.id),
                Err(loss) => Outcome::Loss(loss),
            })
        }
        Item::Json { .. } => unreachable!("only documents were asked for"),
        Item::Loss(loss) => Outcome::Loss(loss),
        Item::Warning(warning) => Outcome::Warning(warning),
    });
    let mut outcomes: Vec<Outcome> = outcomes.collect();
    outcomes.extend(extractor.take_warnings().into_iter().map(Outcome::Warning));
    outcomes
}

fn sitemap(capture: &Capture) -> Option<Outcome> {
    let mut sitemap = diglot_extract::sitemap(capture)?;
    sitemap.pages.retain(|(_, alternates)| !alternates.is_empty());
    let (reason, what) = if sitemap.is_damaged {
        (Reason::Damaged, "a malformed sitemap")
    } else {
        (Reason::NotText, "a sitemap")
    };
    let detail = format!("{what}; pages with alternates: {}", sitemap.pages.len());
    Some(Outcome::Sitemap(Loss::new(reason, &capture.url, detail), sitemap.pages))
}
