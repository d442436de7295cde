//! What a run tells its caller while it works.

use serde::Serialize;

/// A part of a run that takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Step {
    /// Sites are fetched.
    Crawl,
    /// Records become documents, stored by site.
    Read,
    /// Each site yields a lexicon, and the lexicons are pooled.
    Learn,
    /// Each site yields page pairs and sentence pairs.
    Mine,
    /// The sites' results become the output files.
    Merge,
}

/// News from a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A step begins.
    Started {
        /// The step.
        step: Step,
        /// The pages that it has to get through, where that is known.
        pages: Option<u64>,
    },
    /// The current step got through this many more pages.
    Advanced(u64),
    /// The current step took part of its result from an earlier run.
    Reused,
    /// More of a model's file has arrived.
    Downloading {
        /// The file's name within the model.
        file: &'a str,
        /// Bytes so far. The first event of each file has 0.
        done: u64,
        /// The file's size, where that is known.
        total: Option<u64>,
    },
    /// The pages of scans are being read.
    Recognising {
        /// Pages so far.
        done: u64,
        /// The pages that have been found so far to need it.
        total: u64,
    },
    /// Something that the user should know, and that does not stop the run.
    Warning(&'a str),
    /// Something that the user may want to know, and that is as it should be.
    Note(&'a str),
}
