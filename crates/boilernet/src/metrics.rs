//! Precision, recall and F1 for each class, over the items of all pages pooled.

use std::fmt;

use diglot_nn::{Sequence, Tagger};
use serde::{Deserialize, Serialize};

/// Items that are labelled together. More would only cost memory.
const BATCH_ITEMS: usize = 20_000;

/// How well one class is found. Every leaf counts alike, and a block by its share of its page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassMetrics {
    /// The share of what was given this class that has it.
    pub precision: f64,
    /// The share of what has this class that was given it.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
    /// How many items have this class.
    pub support: u64,
}

/// How well a model labels some pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// Class 0.
    pub boilerplate: ClassMetrics,
    /// Class 1.
    pub content: ClassMetrics,
}

impl Metrics {
    /// `None` if there are no pages.
    pub(crate) fn measure(tagger: &Tagger, pages: &[Sequence]) -> Option<Self> {
        let (mut confusion, mut support) = ([[0.0; 2]; 2], [0; 2]);
        let mut rest: Vec<&Sequence> = pages.iter().collect();
        rest.sort_by_key(|page| page.len());
        while let Some(longest) = rest.last() {
            let batch =
                rest.split_off(rest.len().saturating_sub(1 + BATCH_ITEMS / longest.len().max(1)));
            for (page, predicted) in batch.iter().zip(tagger.predict(&batch)) {
                for ((label, &weight), predicted) in
                    page.labels.iter().zip(&page.weights).zip(predicted)
                {
                    confusion[usize::from(*label > 0.5)][usize::from(predicted > 0.5)] +=
                        f64::from(weight);
                    support[usize::from(*label > 0.5)] += 1;
                }
            }
        }
        let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let [boilerplate, content] = [0, 1].map(|class| {
            let hits = confusion[class][class];
            let precision = ratio(hits, hits + confusion[1 - class][class]);
            let recall = ratio(hits, hits + confusion[class][1 - class]);
            ClassMetrics {
                precision,
                recall,
                f1: ratio(2.0 * precision * recall, precision + recall),
                support: support[class],
            }
        });
        (!pages.is_empty()).then_some(Self { boilerplate, content })
    }

    /// The mean of the two classes' F1, by which a checkpoint is chosen.
    pub fn mean_f1(&self) -> f64 {
        (self.boilerplate.f1 + self.content.f1) / 2.0
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "             precision  recall     F1  support")?;
        for (name, ClassMetrics { precision, recall, f1, support }) in
            [("boilerplate", self.boilerplate), ("content", self.content)]
        {
            writeln!(f, "{name:<12} {precision:>9.3} {recall:>7.3} {f1:>6.3} {support:>8}")?;
        }
        Ok(())
    }
}
