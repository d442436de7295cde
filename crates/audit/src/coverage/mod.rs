//! How many pages some sites have, and how many of them each of several crawls found.

mod estimates;
mod lists;
mod report;
mod sightings;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_job::accounts::Skipped;
use diglot_job::reader::thread_pool;
use diglot_job::{At, Event, Result};
pub use diglot_measure::recapture::{Estimate, Interval};

pub use self::estimates::{Coverage, ModelFit, Overlap, Population, Site, Team};
pub use self::report::report;
use self::sightings::Sightings;
use crate::fingerprint::{FingerprintSettings, Fingerprinted, fingerprint};

/// How [`coverage`] reads its inputs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CoverageSettings {
    /// How the inputs that are crawls become fingerprints, and how many threads work.
    pub fingerprint: FingerprintSettings,
    /// Fail on a faulty record or line instead of skipping it.
    pub strict: bool,
}

/// Estimates the number of pages and each team's share, from crawls, fingerprints or capture tables.
///
/// Inputs that allow no estimate are no error: the result then says why it has none.
pub fn coverage(
    inputs: &[PathBuf],
    settings: &CoverageSettings,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Coverage> {
    let pool = thread_pool(settings.fingerprint.threads)?;
    let mut sightings = Sightings::default();
    let skipped = read(inputs, settings, notify, &mut sightings)?;
    let captures = sightings.captures();
    let teams = sightings.teams();
    Ok(pool.install(|| Coverage::new(teams, captures, skipped)))
}

/// Which teams found each page.
pub struct CaptureTable(Sightings);

impl CaptureTable {
    /// Reads the same inputs as [`coverage`].
    pub fn read(
        inputs: &[PathBuf],
        settings: &CoverageSettings,
        notify: &(dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        let mut sightings = Sightings::with_labels();
        read(inputs, settings, notify, &mut sightings)?;
        Ok(Self(sightings))
    }

    /// Writes `hash` and the teams' names, and then each hash with a 0 or 1 for each team.
    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write_table(out)
    }
}

/// Returns how many records and lines were skipped.
fn read(
    inputs: &[PathBuf],
    settings: &CoverageSettings,
    notify: &(dyn Fn(Event) + Sync),
    sightings: &mut Sightings,
) -> Result<u64> {
    let warn = |warning: &str| notify(Event::Warning(warning));
    let mut skipped = Skipped::new(settings.strict, &warn);
    let mut crawls = Vec::new();
    for input in inputs {
        if input.is_dir() || !lists::read(input, sightings, &mut |loss| skipped.add(loss))? {
            // A pipe's first bytes are gone.
            if input == "-" || !(input.is_file() || input.is_dir()) {
                let cause =
                    "a pipe must carry fingerprints or a capture table; give a crawl as a file";
                return Err(io::Error::other(cause)).at(input);
            }
            crawls.push(input.clone());
        }
    }
    if crawls.is_empty() && !settings.fingerprint.teams.is_empty() {
        warn("--team is only for crawls; fingerprints and tables name their own teams");
    } else if !crawls.is_empty() {
        if crawls.len() < inputs.len() {
            warn(
                "near-duplicates share a hash only within one run, so overlap may be missed; give all the crawls, or fingerprint them together",
            );
        }
        // A list that was not recognised is read as a document, which is then all that its team has.
        let mut lone_files = BTreeMap::new();
        let mut add = |found| {
            match found {
                Fingerprinted::Record(record) => {
                    let team = sightings.team(&record.team);
                    sightings.add(&record.hash, team, Some(&record.url));
                    let file = Some(record.url).filter(|url| url.starts_with("file:"));
                    lone_files.entry(team).and_modify(|lone| *lone = None).or_insert(file);
                }
                Fingerprinted::Loss(loss) => skipped.add(loss)?,
                Fingerprinted::Warning(warning) => skipped.warn(warning),
            }
            Ok(())
        };
        let sink = |found| add(found).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        if let ControlFlow::Break(error) = fingerprint(&crawls, &settings.fingerprint, sink)? {
            return Err(error);
        }
        for url in lone_files.values().flatten() {
            warn(&format!(
                "{url} was read as a single page; fingerprints are lines of `hash team url`, and a capture table opens with `hash` and the teams"
            ));
        }
    }
    skipped.reasons().iter().for_each(|reasons| warn(&format!("records dropped: {reasons}")));
    Ok(skipped.count())
}
