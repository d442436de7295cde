//! Known pairs counted stage by stage.

use std::collections::BTreeMap;

use diglot_address::{canonical, site};
use foldhash::HashSet;
use serde::Serialize;

use super::KnownPair;

/// Some known pairs, counted in three ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// Rows of the key.
    pub pairs: u64,
    /// Distinct pairs of addresses.
    pub distinct: u64,
    /// Distinct domains of their first pages.
    pub domains: u64,
}

/// The pairs that got past one stage.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FunnelStage<S> {
    /// The stage.
    pub stage: S,
    /// What holds of them.
    pub meaning: &'static str,
    /// How many they are.
    #[serde(flatten)]
    pub left: Tally,
    /// Rows of the key that reached the stage and were lost there.
    pub lost: u64,
    /// Those by cause.
    pub causes: BTreeMap<&'static str, u64>,
}

/// A key, and what is left of it after each stage.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Funnel<S> {
    /// The whole key.
    pub key: Tally,
    /// In order.
    pub stages: Vec<FunnelStage<S>>,
}

impl<S: Copy + Ord> Funnel<S> {
    /// Counts a key. `fall` gives the stage and cause of the loss of the pair at a position, if any.
    pub fn new(
        key: &[KnownPair],
        stages: impl IntoIterator<Item = (S, &'static str)>,
        fall: impl Fn(usize) -> Option<(S, &'static str)>,
    ) -> Self {
        let identity = |pair: &KnownPair| {
            let mut urls = pair.urls.each_ref().map(|url| canonical(url));
            urls.sort();
            (urls, site(&pair.urls[0]))
        };
        let identities: Vec<_> = key.iter().map(identity).collect();
        let tally = |left: &[usize]| {
            let left = left.iter().map(|&position| &identities[position]);
            Tally {
                pairs: left.len() as u64,
                distinct: left.clone().map(|(urls, _)| urls).collect::<HashSet<_>>().len() as u64,
                domains: left.map(|(_, domain)| domain).collect::<HashSet<_>>().len() as u64,
            }
        };
        let mut left: Vec<usize> = (0..key.len()).collect();
        let whole = tally(&left);
        let stages = stages.into_iter().map(|(stage, meaning)| {
            let mut causes = BTreeMap::new();
            left.retain(|&position| {
                let lost = fall(position).filter(|&(at, _)| at == stage);
                lost.map(|(_, cause)| *causes.entry(cause).or_default() += 1).is_none()
            });
            FunnelStage { stage, meaning, left: tally(&left), lost: causes.values().sum(), causes }
        });
        Self { key: whole, stages: stages.collect() }
    }

    /// The first of the stages that lost the most, unless nothing was lost.
    pub fn biggest_loss(&self) -> Option<&FunnelStage<S>> {
        self.stages.iter().rev().max_by_key(|stage| stage.lost).filter(|stage| stage.lost > 0)
    }
}
