//! Sequences, and how a batch of them is laid out with no padding.

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Items with sparse features, and what is to be learned of each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    ends: Vec<u32>,
    features: Vec<(u32, f32)>,
    /// Each item's label, from 0 to 1.
    pub labels: Vec<f32>,
    /// How much each item counts in the loss.
    pub weights: Vec<f32>,
}

impl Sequence {
    /// Adds an item by the numbers and values of its features.
    pub fn push(
        &mut self,
        features: impl IntoIterator<Item = (u32, f32)>,
        label: f32,
        weight: f32,
    ) {
        self.features.extend(features.into_iter().filter(|&(_, value)| value != 0.0));
        self.ends.push(self.features.len() as u32);
        self.labels.push(label);
        self.weights.push(weight);
    }

    /// How many items it has.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(super) fn features(&self, item: usize) -> impl Iterator<Item = (u32, f32)> {
        let start = item.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.features[start as usize..self.ends[item] as usize].iter().copied()
    }
}

/// Rows by time step, and within a step by sequence, longest first. The sequences that are still
/// running at any step are then its first rows, and those of its neighbours too.
pub struct Batch {
    /// The rows of each step.
    pub steps: Vec<Range<usize>>,
    /// The sequence and item of each row.
    pub rows: Vec<(usize, usize)>,
}

impl Batch {
    pub fn new(sequences: &[&Sequence]) -> Self {
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&number| Reverse(sequences[number].len()));
        let mut batch = Self { steps: Vec::new(), rows: Vec::new() };
        for step in 0..order.first().map_or(0, |&longest| sequences[longest].len()) {
            let start = batch.rows.len();
            let running = order.iter().take_while(|&&number| step < sequences[number].len());
            batch.rows.extend(running.map(|&number| (number, step)));
            batch.steps.push(start..batch.rows.len());
        }
        batch
    }

    /// Each step's rows in the order of reading, with the rows that its first ones follow.
    pub fn walk(
        &self,
        backward: bool,
    ) -> impl DoubleEndedIterator<Item = (Range<usize>, Range<usize>)> {
        (0..self.steps.len()).map(move |turn| {
            let step = |turn: usize| {
                &self.steps[if backward { self.steps.len() - 1 - turn } else { turn }]
            };
            let before = turn.checked_sub(1).map_or(0..0, |turn| step(turn).clone());
            (step(turn).clone(), before.start..before.start + before.len().min(step(turn).len()))
        })
    }
}
