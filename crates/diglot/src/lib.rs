//! Turns multilingual websites into parallel corpora and translation memories.
//!
//! ```no_run
//! let mut settings = diglot::Settings::default();
//! settings.inputs = vec!["site.warc.gz".into()];
//! settings.langs = vec!["en".parse()?, "fr".parse()?];
//! settings.output = "out".into();
//! let summary = diglot::mine(&settings, &|_event| {})?;
//! println!("{} sentence pairs", summary.corpora[0].sentence_pairs);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod clean;
pub mod cli;
mod crawl;
mod extract;
mod score;
mod terms;

pub use align::{Aligned, FilePair, align, align_sentences};
pub use clean::{CLEAN_MIN_SCORE, Cleaned, clean};
pub use crawl::{crawl, discover};
pub use diglot_align::{Doubt, Encoder, OutsideError, Translator};
pub use diglot_audit::discover::Prospect;
pub use diglot_core::{
    Bead, Cause, Flags, InlineSpan, InlineTag, Lang, Loss, Origin, PairTags, ParseLangError,
    Reason, SentencePair, Stage, pair_id,
};
pub use diglot_crawl::{CrawlSettings, Ending, SiteReport};
pub use diglot_export::{Format, ParseFormatError};
pub use diglot_extract::langid::identify;
pub use diglot_job::accounts::Dropped;
pub use diglot_job::settings::{Match, SlurmSettings, Split};
pub use diglot_job::{Error, Event, Hooks, Settings, Step};
pub use diglot_measure::recall::Missed;
pub use diglot_mine::{Changes, Corpus, Doubts, Sites, Sizes, Summary, mine};
pub use diglot_pdf::set_worker as set_pdf_worker;
pub use diglot_terms::Term;
pub use extract::{Extracted, Page, Scope, extract};
pub use score::{Scored, Scores, score};
pub use terms::{Glossary, terms};

/// How many pages some sites have, and how many of them each of several crawls found.
///
/// ```no_run
/// use diglot::coverage::{CoverageSettings, coverage};
///
/// let crawls = ["wget.warc.gz".into(), "heritrix.warc.gz".into()];
/// let found = coverage(&crawls, &CoverageSettings::default(), &|_event| {})?;
/// println!("{}", found.headline[0]);
/// # Ok::<(), diglot::Error>(())
/// ```
pub mod coverage {
    pub use diglot_audit::coverage::{
        CaptureTable, Coverage, CoverageSettings, Estimate, Interval, ModelFit, Overlap,
        Population, Site, Team, coverage,
    };
}

/// A hash for each record of some crawls, which near-duplicates share.
pub mod fingerprint {
    pub use diglot_audit::fingerprint::{
        Fingerprint, FingerprintSettings, Fingerprinted, fingerprint,
    };
}
