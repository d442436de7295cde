//! The text of each page of an input.

use std::convert::identity;
use std::ops::ControlFlow;

use diglot_address::site;
use diglot_core::{Block, Document, Lang, Loss};
use diglot_extract::content::Repetition;
use diglot_job::reader::{Outcome, Reader, boilerplate_model, ocr, thread_pool};
use diglot_job::{Event, Result, Settings, cache_folder};
use foldhash::HashMap;

/// Pages wait until this many have been read, or this many bytes of text, so that what their site
/// repeats is known.
const WINDOW_PAGES: usize = 2000;
const WINDOW_BYTES: usize = 32 << 20;
/// Distinct blocks that are remembered from earlier windows.
const REMEMBERED_BLOCKS: usize = 2_000_000;

/// The text of one page.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// The identifier that its record came with, as JSON text.
    pub id: Option<String>,
    /// Its address, spelled as the input gave it.
    pub url: String,
    /// The language of most of its text.
    pub lang: Lang,
    blocks: Vec<Block>,
}

impl Page {
    /// Its text, a block a line.
    pub fn text(&self) -> String {
        self.lines().collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().map(|block| &*block.text)
    }

    /// Its text as Markdown, with headings, lists, quotations and code marked.
    pub fn markdown(&self) -> String {
        diglot_export::markdown(&self.blocks)
    }
}

/// How much of each page [`extract`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Its main content.
    Content,
    /// All its visible text, menus included.
    All,
}

/// What [`extract`] finds in an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Extracted {
    /// A page, even if it is empty or a repeat.
    Page(Page),
    /// A record that is not a page.
    Loss(Loss),
    /// Something that the user should know about the input.
    Warning(String),
}

/// Passes each page of the inputs to `sink` in input order, until the sink breaks.
///
/// The languages of the settings, if any, settle close calls.
pub fn extract<B>(
    settings: &Settings,
    scope: Scope,
    sink: impl FnMut(Extracted) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    extract_with_progress(settings, scope, sink, &|_| {})
}

pub(crate) fn extract_with_progress<B>(
    settings: &Settings,
    scope: Scope,
    mut sink: impl FnMut(Extracted) -> ControlFlow<B>,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<ControlFlow<B>> {
    let pool = thread_pool(settings.threads)?;
    let model = || boilerplate_model(settings.boilerplate_model.as_deref());
    let model = (scope == Scope::Content).then(model).transpose()?;
    let mut reader = Reader::new(&pool, &settings.langs, &settings.inputs, model)
        .with_ocr(ocr(settings, &cache_folder())?, notify);
    reader.links = false;
    // Given two languages, a block is cut where it goes from one to the other.
    reader.skims = settings.langs.len() < 2;
    let mut window = Window { scope, waiting: Vec::new(), bytes: 0, sites: HashMap::default() };
    for input in &settings.inputs {
        let add =
            |batch: Vec<Outcome>| batch.into_iter().try_for_each(|it| window.add(it, &mut sink));
        let flow = reader.read(input, identity, add);
        // What was read before a failure is still worth having.
        if flow.is_err()
            && let stop @ ControlFlow::Break(_) = window.release(&mut sink)
        {
            return Ok(stop);
        }
        if let stop @ ControlFlow::Break(_) = flow? {
            return Ok(stop);
        }
    }
    Ok(window.release(&mut sink))
}

struct Window {
    scope: Scope,
    /// Each outcome, with its site if it is a page.
    waiting: Vec<(Outcome, String)>,
    bytes: usize,
    sites: HashMap<String, Repetition>,
}

impl Window {
    fn add<B>(
        &mut self,
        outcome: Outcome,
        sink: &mut impl FnMut(Extracted) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut home = String::new();
        if let (Outcome::Page(page, _), Scope::Content) = (&outcome, self.scope) {
            home = site(&page.url);
            self.sites.entry(home.clone()).or_default().count(page);
            self.bytes += page.blocks.iter().map(|block| block.text.len()).sum::<usize>();
        }
        self.waiting.push((outcome, home));
        let is_due = self.scope == Scope::All
            || self.waiting.len() >= WINDOW_PAGES
            || self.bytes >= WINDOW_BYTES;
        if is_due { self.release(sink) } else { ControlFlow::Continue(()) }
    }

    fn release<B>(&mut self, sink: &mut impl FnMut(Extracted) -> ControlFlow<B>) -> ControlFlow<B> {
        for (outcome, home) in self.waiting.drain(..) {
            sink(match outcome {
                Outcome::Page(mut document, id) => {
                    if let Some(repetition) = self.sites.get(&home) {
                        repetition.apply(&mut document);
                        document.blocks.retain(|block| !block.is_boilerplate());
                    }
                    let Document { url, lang, blocks, .. } = document;
                    Extracted::Page(Page { id, url, lang, blocks })
                }
                Outcome::Loss(loss) | Outcome::Sitemap(loss, _) => Extracted::Loss(loss),
                Outcome::Warning(warning) => Extracted::Warning(warning),
            })?;
        }
        self.bytes = 0;
        if self.sites.values().map(|site| site.size() + 16).sum::<usize>() > REMEMBERED_BLOCKS {
            self.sites.clear();
        }
        ControlFlow::Continue(())
    }
}
