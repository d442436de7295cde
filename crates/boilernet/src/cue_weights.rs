//! The logistic regression over a block's cues, whose sums the network reads.
//!
//! A regression is too sure of the pages that it was fitted on. So the network learns from sums
//! that come from regressions which never saw the page's site (stacking, out of fold).

use diglot_extract::content::BUCKETS;
use diglot_nn::Sequence;
use fastrand::Rng;
use rayon::prelude::*;

use crate::dataset::BlockPage;

const FOLDS: u64 = 5;
const PASSES: usize = 3;
const RATE: f32 = 0.03;
/// A cue must be on this many sites to mean anything on another.
const MIN_SITES: u8 = 3;

/// The weights from all the pages, and the pages with sums from weights that did not see them.
pub fn fit(pages: &[BlockPage], seed: u64) -> (Vec<f32>, Vec<Sequence>) {
    let without = |fold: u64| {
        regress(pages.iter().filter(|page| page.site / 1000 % FOLDS != fold).collect(), seed)
    };
    let mut tables: Vec<Vec<f32>> = (0..=FOLDS).into_par_iter().map(without).collect();
    let unseen = |page: &BlockPage| {
        page.description.to_sequence(&tables[(page.site / 1000 % FOLDS) as usize], &page.targets)
    };
    let sequences = pages.par_iter().map(unseen).collect();
    (tables.pop().unwrap_or_default(), sequences)
}

/// AdaGrad, a block at a time.
fn regress(mut pages: Vec<&BlockPage>, seed: u64) -> Vec<f32> {
    pages.sort_by_key(|page| page.site);
    let mut sites = vec![(0u8, 0u64); BUCKETS];
    let mut blocks: Vec<(&BlockPage, usize)> = Vec::new();
    for page in pages {
        for block in 0..page.description.cues.block_count() {
            blocks.push((page, block));
            for cue in page.description.cues.of_block(block) {
                let (count, last) = sites[cue as usize];
                sites[cue as usize] =
                    (count.saturating_add(u8::from(last != page.site)), page.site);
            }
        }
    }
    let (mut weights, mut squares) = (vec![0.0; BUCKETS], vec![1.0f32; BUCKETS]);
    let (mut rng, mut cues) = (Rng::with_seed(seed), Vec::new());
    for _ in 0..PASSES {
        rng.shuffle(&mut blocks);
        for &(page, block) in &blocks {
            let (label, importance) = page.targets[block];
            // Most blocks hardly count, so they are sampled instead.
            if rng.f32() > importance {
                continue;
            }
            cues.clear();
            cues.extend(
                page.description
                    .cues
                    .of_block(block)
                    .map(|cue| cue as usize)
                    .filter(|&cue| sites[cue].0 >= MIN_SITES),
            );
            let sum: f32 = cues.iter().map(|&cue| weights[cue]).sum();
            let slope = importance.max(1.0) * (1.0 / (1.0 + (-sum).exp()) - label);
            for &cue in &cues {
                squares[cue] += slope * slope;
                weights[cue] -= RATE * slope / squares[cue].sqrt();
            }
        }
    }
    weights
}
