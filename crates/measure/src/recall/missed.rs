//! How many page pairs a run missed, with no key, by capture and recapture.
//!
//! Addresses, links and content are three attempts to capture a site's pairs. One template usually
//! writes both addresses and links, so those two may depend on each other, which comes to pooling
//! them. Content is the independent attempt: if it finds nine in ten of the pairs that they found,
//! then for every nine that only it found, one is still out there.

use std::collections::BTreeMap;
use std::fmt;

use diglot_core::{Cause, Evidence, Lang, Loss, PagePair, Reason, Recapture};
use serde::{Deserialize, Serialize};

/// With fewer pairs that two attempts have in common, the estimate is mostly noise.
const MIN_OVERLAP: f64 = 10.0;
/// Where the second attempt finds less of the first one's pairs, those that it does find are not typical.
const MIN_RECAPTURED_SHARE: f64 = 0.5;
const Z_95: f64 = 1.96;

/// The page pairs that may be among the pages that a run left unpaired.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Missed {
    /// As many as those pages could make.
    pub at_most: u64,
    /// The estimate for the sites that have one. None if no site with unpaired pages has.
    pub estimate: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// The sites that have unpaired pages in both languages but no estimate, by the reason.
    pub withheld: BTreeMap<&'static str, u64>,
}

impl fmt::Display for Missed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sites, at_most) = (self.withheld.values().sum::<u64>(), self.at_most);
        let why = self.withheld.iter().max_by_key(|(_, count)| **count).map_or("", |(why, _)| why);
        match self.estimate.zip(self.interval) {
            Some((estimate, [low, high])) => {
                write!(f, "Page pairs missed: about {estimate:.0} ({low:.0} to {high:.0})")?;
                match sites {
                    0 => Ok(()),
                    _ => write!(f, "; sites without an estimate: {sites}"),
                }
            }
            None if at_most == 0 => {
                write!(f, "No page pair is missed: no site has unpaired pages in both languages")
            }
            None => write!(f, "Page pairs missed: at most {at_most}; no estimate, since {why}"),
        }
    }
}

/// What one site tells of the pairs that it may still have.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Unfound {
    /// As many as its unpaired pages could make.
    room: usize,
    overlap: [f64; 3],
}

impl Unfound {
    /// Of a site that gave these `pairs` and `losses`.
    pub fn of<'a>(
        langs: [Lang; 2],
        pairs: impl Iterator<Item = &'a PagePair> + Clone,
        trial: Recapture,
        losses: &[Loss],
    ) -> Self {
        let count = |test: &dyn Fn(&Loss) -> bool| losses.iter().filter(|loss| test(loss)).count();
        let alone = langs.map(|lang| {
            count(&|loss| loss.reason == Reason::NoTwin && loss.cause == Cause::Language(lang))
        });
        let room =
            alone[0].min(alone[1]) + count(&|loss| loss.reason == Reason::WeakTwin).div_ceil(2);
        Self { room, overlap: overlap(pairs, trial) }
    }
}

/// Sums the estimates of sites.
#[derive(Default)]
pub struct MissedTally {
    missed: Missed,
    /// The room that the sites with an estimate have for more pairs.
    room: f64,
    /// The sum and variance of their estimates, with half a pair added to each count so that a
    /// count of none still leaves doubt.
    smoothed: f64,
    variance: f64,
}

impl MissedTally {
    /// Adds what one site gave.
    pub fn add(&mut self, Unfound { room, overlap }: Unfound) {
        if room == 0 {
            return;
        }
        self.missed.at_most += room as u64;
        let [first_only, both, second_only] = overlap;
        let why_not = if first_only + both < MIN_OVERLAP {
            "too few pages were paired by their addresses or links"
        } else if both < MIN_OVERLAP.max(MIN_RECAPTURED_SHARE * (first_only + both)) {
            "the kinds of evidence have too few pairs in common"
        } else {
            // Chapman's form of the Lincoln-Petersen estimate, less the pairs that were found.
            let estimate = first_only * second_only / (both + 1.0);
            *self.missed.estimate.get_or_insert(0.0) += estimate.min(room as f64);
            let counts = [first_only, both, second_only].map(|count| count + 0.5);
            let smoothed = counts[0] * counts[2] / counts[1];
            let spread: f64 = counts.iter().map(|count| 1.0 / count).sum();
            self.smoothed += smoothed;
            self.variance += smoothed + smoothed * smoothed * spread;
            self.room += room as f64;
            return;
        };
        *self.missed.withheld.entry(why_not).or_default() += 1;
    }

    /// The estimate for all the sites.
    pub fn finish(self) -> Missed {
        let Self { mut missed, room, smoothed, variance } = self;
        if let Some(estimate) = &mut missed.estimate {
            // A count cannot be negative, so the interval is a log-normal one, as Chao proposed.
            let factor = libm::exp(Z_95 * libm::log1p(variance / (smoothed * smoothed)).sqrt());
            let limits = [(*estimate / factor).floor(), (smoothed * factor).ceil().min(room)];
            missed.interval = Some(limits);
            *estimate = (*estimate * 10.0).round() / 10.0;
        }
        missed
    }
}

/// The pairs that only the first attempt found, that both did and that only the second did.
/// The first two counts may be of a sample, since only their ratio matters.
fn overlap<'a>(
    pairs: impl Iterator<Item = &'a PagePair> + Clone,
    Recapture { released, recaptured }: Recapture,
) -> [f64; 3] {
    let count = |evidence| pairs.clone().filter(|pair| pair.evidence == evidence).count() as f64;
    if released > 0 {
        let by_content =
            |pair: &&PagePair| pair.evidence == Evidence::CONTENT && pair.src_url != pair.trg_url;
        [
            (released - recaptured).into(),
            recaptured.into(),
            pairs.clone().filter(by_content).count() as f64,
        ]
    } else {
        // Without content, addresses and links are the two attempts.
        [Evidence::URL, Evidence::URL | Evidence::LINKS, Evidence::LINKS].map(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn missed(by_content: usize, released: u32, recaptured: u32, unpaired: usize) -> Missed {
        let langs = ["en", "fr"].map(|tag| tag.parse().unwrap());
        let (src_url, trg_url) = ("a".to_owned(), "b".to_owned());
        let pairs = vec![
            PagePair { src_url, trg_url, score: 1.0, evidence: Evidence::CONTENT };
            by_content
        ];
        let losses =
            vec![
                langs.map(|lang| Loss::new(Reason::NoTwin, "", "").because(Cause::Language(lang)));
                unpaired
            ]
            .concat();
        let mut tally = MissedTally::default();
        tally.add(Unfound::of(langs, pairs.iter(), Recapture { released, recaptured }, &losses));
        tally.finish()
    }

    #[test]
    fn what_content_misses_of_known_pairs_it_misses_of_the_others() {
        let found = missed(400, 99, 79, 500);
        assert_eq!(found.estimate, Some(100.0));
        let [low, high] = found.interval.unwrap();
        assert!((50.0..70.0).contains(&low) && (150.0..190.0).contains(&high), "{found:?}");
        assert_eq!(missed(400, 99, 79, 30).estimate, Some(30.0), "no more than the pages allow");
    }

    #[test]
    fn the_estimate_is_withheld_without_two_attempts_that_overlap() {
        for found in [missed(400, 0, 0, 50), missed(400, 100, 20, 50)] {
            assert_eq!((found.estimate, found.at_most, found.withheld.len()), (None, 50, 1));
        }
        assert_eq!(missed(400, 0, 0, 0), Missed::default());
    }
}
