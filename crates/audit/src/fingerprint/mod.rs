//! A hash for each record of some crawls, which near-duplicates share.

mod line;
mod marks;
mod settings;
mod store;
mod teams;

use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_core::Loss;
use diglot_extract::Extractor;
use diglot_ingest::{Item, Wanted};
use diglot_job::reader::{Reader, thread_pool};
use diglot_job::{At, Error, Result};
use diglot_measure::fingerprint::MinHash;

pub use self::line::Fingerprint;
pub(crate) use self::line::one_word;
use self::marks::Mark;
pub use self::marks::is_text;
pub use self::settings::FingerprintSettings;
use self::store::Store;

/// What [`fingerprint`] finds in its inputs.
#[derive(Clone, Debug, PartialEq)]
pub enum Fingerprinted {
    /// A page or a binary.
    Record(Fingerprint),
    /// A record that is neither, such as a redirect, or that could not be read.
    Loss(Loss),
    /// Something that the user should know about an input.
    Warning(String),
}

/// Passes the fingerprint of each record to `sink` in input order, until the sink breaks.
///
/// Losses and warnings come as they are met, and the fingerprints when all has been read. Meanwhile
/// the addresses, and four bytes for each word, wait in temporary files.
pub fn fingerprint<B>(
    inputs: &[PathBuf],
    settings: &FingerprintSettings,
    mut sink: impl FnMut(Fingerprinted) -> ControlFlow<B>,
) -> Result<ControlFlow<B>> {
    if !(0.3..=1.0).contains(&settings.threshold) {
        return Err(Error::Settings("--threshold must be from 0.3 to 1".into()));
    }
    let teams = teams::of(inputs, &settings.teams)?;
    let pool = thread_pool(settings.threads)?;
    let mut reader = Reader::new(&pool, &[], inputs, None);
    reader.skims = true;
    let minhash = MinHash::new(settings.threshold, settings.seed);
    let scratch = &std::env::temp_dir();
    let mut store = Store::new().at(scratch)?;
    for (input, team) in inputs.iter().zip(&teams) {
        let prepare = |batch: Vec<Item>, extractor: &mut Extractor| {
            let (mut marks, mut news) = (Vec::new(), Vec::new());
            for item in batch {
                match item {
                    Item::Capture(capture) => {
                        marks.push(Mark::new(capture, team, settings, &minhash, extractor));
                    }
                    Item::Json { .. } => unreachable!("nothing was asked for verbatim"),
                    Item::Loss(loss) => news.push(Fingerprinted::Loss(loss)),
                    Item::Warning(warning) => news.push(Fingerprinted::Warning(warning)),
                }
            }
            news.extend(extractor.take_warnings().into_iter().map(Fingerprinted::Warning));
            (marks, news)
        };
        let flow = reader.read_items(input, Wanted::Resources, prepare, |(marks, news)| {
            news.into_iter().try_for_each(&mut sink).map_break(Ok)?;
            let stored = marks.into_iter().try_for_each(|mark| store.add(mark));
            stored.map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
        });
        if let ControlFlow::Break(stop) = flow? {
            return stop.map(ControlFlow::Break).at(scratch);
        }
    }
    for record in pool.install(|| store.finish(settings.threshold)).at(scratch)? {
        if let stop @ ControlFlow::Break(_) = sink(Fingerprinted::Record(record.at(scratch)?)) {
            return Ok(stop);
        }
    }
    Ok(ControlFlow::Continue(()))
}
