//! The text of each page of an input.

use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_core::{Lang, Loss};

use crate::error::Result;
use crate::reader::{Outcome, Reader, thread_pool};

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
    /// All its visible text, a block a line.
    pub text: String,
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

/// Passes each page of `inputs` to `sink` in input order, until the sink breaks.
///
/// `langs` are the languages expected, if any, which settle close calls. `threads` is 0 for one
/// thread for each core.
pub fn extract<B>(
    inputs: &[PathBuf],
    langs: &[Lang],
    threads: usize,
    mut sink: impl FnMut(Extracted) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    let pool = thread_pool(threads)?;
    let reader = Reader::new(&pool, langs, inputs);
    for input in inputs {
        let prepare = |batch: Vec<Outcome>| batch.into_iter().map(flatten).collect::<Vec<_>>();
        let flow =
            reader.read(input, prepare, |batch| batch.into_iter().try_for_each(&mut sink))?;
        if flow.is_break() {
            return Ok(flow);
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn flatten(outcome: Outcome) -> Extracted {
    match outcome {
        Outcome::Page(document, id) => {
            let lines: Vec<&str> = document.blocks.iter().map(|block| &*block.text).collect();
            let text = lines.join("\n");
            Extracted::Page(Page { id, url: document.url, lang: document.lang, text })
        }
        Outcome::Loss(loss) | Outcome::Sitemap(loss, _) => Extracted::Loss(loss),
        Outcome::Warning(warning) => Extracted::Warning(warning),
    }
}
