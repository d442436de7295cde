//! A lexicon by spelling, which outlives the numbering of any one site.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Counts;
use crate::text::{Corpus, SRC, TRG, TermKind};

/// The first line of a lexicon file, which names its format and version.
const SIGNATURE: &str = "# diglot lexicon 1";

/// Word translations with the counts behind them.
///
/// The counts are integers, so lexicons sum to the same in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    entries: BTreeMap<(String, String), Entry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// Sentence pairs in which the two terms translated each other.
    links: u32,
    /// Sentence pairs that held the source term, and the target term.
    seen: [u32; 2],
}

impl Entry {
    fn combine(self, other: Self, operation: fn(u32, u32) -> u32) -> Self {
        Self {
            links: operation(self.links, other.links),
            seen: [SRC, TRG].map(|side| operation(self.seen[side], other.seen[side])),
        }
    }
}

impl Lexicon {
    /// How many pairs of terms it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds the counts of another lexicon.
    pub fn add(&mut self, other: &Self) {
        for (terms, &entry) in &other.entries {
            let sum = self.entries.entry(terms.clone()).or_default();
            *sum = sum.combine(entry, u32::saturating_add);
        }
    }

    /// This lexicon less the counts of a part of it, so that a site is not taught its own mistakes.
    pub fn without(&self, part: &Self) -> Self {
        let rest = self.entries.iter().filter_map(|(terms, &entry)| {
            let own = part.entries.get(terms).copied().unwrap_or_default();
            (entry.links > own.links)
                .then(|| (terms.clone(), entry.combine(own, u32::saturating_sub)))
        });
        Self { entries: rest.collect() }
    }

    /// Keeps the entries that were linked most often.
    pub fn truncate(&mut self, max_entries: usize) {
        if self.len() > max_entries {
            let mut entries: Vec<_> = std::mem::take(&mut self.entries).into_iter().collect();
            entries.sort_by_key(|(_, entry)| Reverse(entry.links));
            self.entries = entries.into_iter().take(max_entries).collect();
        }
    }

    /// Writes the lexicon as tab-separated text: whole words first, and the commonest first.
    pub fn write_tsv(&self, mut out: impl Write) -> io::Result<()> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|((src, trg), entry)| {
            (TermKind::of(src).max(TermKind::of(trg)), Reverse(entry.links))
        });
        writeln!(out, "{SIGNATURE}\nsrc\ttrg\tscore\tlinks\tsrc_count\ttrg_count")?;
        for ((src, trg), &Entry { links, seen: [src_count, trg_count] }) in entries {
            let dice = 2.0 * f64::from(links) / (f64::from(src_count) + f64::from(trg_count));
            writeln!(out, "{src}\t{trg}\t{dice:.3}\t{links}\t{src_count}\t{trg_count}")?;
        }
        Ok(())
    }

    pub(crate) fn from_counts(corpus: &Corpus, counts: &Counts) -> Self {
        let vocabulary = &corpus.vocabulary;
        // Numbers, marks and sounds stand for themselves, which needs no entry.
        let is_news = |&&(src, trg, _): &&(u32, u32, u32)| {
            let published = corpus.is_attested(SRC, src) && corpus.is_attested(TRG, trg);
            published && (src != trg || vocabulary.kind(src) <= TermKind::Stem)
        };
        let entries = counts.links.iter().filter(is_news).map(|&(src, trg, links)| {
            let seen = [counts.seen[SRC][src as usize], counts.seen[TRG][trg as usize]];
            let terms = (vocabulary.spelling(src).into(), vocabulary.spelling(trg).into());
            (terms, Entry { links, seen })
        });
        Self { entries: entries.collect() }
    }

    /// The entries whose terms both occur in `corpus`, in its numbering.
    pub(crate) fn to_counts(&self, corpus: &Corpus) -> Counts {
        let mut counts = Counts::empty(corpus);
        for ((src, trg), entry) in &self.entries {
            if let [Some(src), Some(trg)] = [src, trg].map(|term| corpus.vocabulary.term(term)) {
                counts.links.push((src, trg, entry.links));
                for (side, term) in [(SRC, src), (TRG, trg)] {
                    let seen = &mut counts.seen[side][term as usize];
                    *seen = entry.seen[side].max(entry.links).max(*seen);
                }
            }
        }
        counts.links.sort_unstable();
        counts
    }
}
