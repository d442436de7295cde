//! A hash for each record of some crawls, which near-duplicates share.

mod marks;
mod store;
mod teams;
mod versions;

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_core::Loss;
use diglot_extract::Extractor;
use diglot_ingest::{Item, Wanted};
use diglot_measure::fingerprint::MinHash;

use self::marks::Mark;
pub(crate) use self::marks::is_text;
use self::store::Store;
pub(crate) use self::versions::unify_versions;
use crate::error::{At, Error, Result};
use crate::reader::{Reader, thread_pool};

/// How [`fingerprint`] tells records apart.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FingerprintSettings {
    /// The least Jaccard similarity of two texts that count as one, from 0.3 to 1.
    pub threshold: f64,
    /// The team of records that name none: one for all inputs, or one for each. Without any, each
    /// input's name is used.
    pub teams: Vec<String>,
    /// Tell binaries apart by their bytes, where the input has them, and not by their address.
    pub binaries_by_content: bool,
    /// Chooses the hash functions.
    pub seed: u64,
    /// How many threads work; 0 is one for each core.
    pub threads: usize,
}

impl Default for FingerprintSettings {
    fn default() -> Self {
        Self { threshold: 0.9, teams: Vec::new(), binaries_by_content: false, seed: 0, threads: 0 }
    }
}

/// One record of a crawl. It displays as the line `hash team url`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fingerprint {
    /// What its near-duplicates share: a SHA-256 in hexadecimal.
    pub hash: String,
    /// Who crawled it.
    pub team: String,
    /// Its address, spelled as the input gave it.
    pub url: String,
}

impl fmt::Display for Fingerprint {
    /// Whatever the fields hold, the line stays one line, and splits at its first two spaces.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.replace(char::is_control, " ");
        write!(f, "{} {} {url}", one_word(&self.hash), one_word(&self.team))
    }
}

/// A hash or a team as a cell of a line that splits at its spaces.
pub(crate) fn one_word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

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
    let reader = Reader::new(&pool, &[], inputs, None);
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
