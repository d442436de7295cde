//! Texts that were paired in several ways.
//!
//! Two good translations of one sentence are both worth having. One that is much less convincing
//! than another is a slip of the aligner, or of the site.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::text::on_both_sides;

/// A pair's words must be worth this many nats less than a rival's for it to lose...
const MIN_DEFICIT: f32 = 4.0;
/// ...and less than this share of them.
const MAX_SHARE: f32 = 0.25;

/// For pairs of text hashes with their evidence, whether a rival outscores each.
pub fn outscored(pairs: &[([u64; 2], f32)]) -> Vec<bool> {
    let best = on_both_sides(|side| {
        let mut best: HashMap<u64, f32> = HashMap::default();
        best.reserve(pairs.len());
        for &(texts, evidence) in pairs {
            let most = best.entry(texts[side]).or_insert(evidence);
            *most = most.max(evidence);
        }
        best
    });
    let loses = |&(texts, evidence): &([u64; 2], f32)| {
        let rival = best[0][&texts[0]].max(best[1][&texts[1]]);
        evidence < rival - MIN_DEFICIT && evidence < MAX_SHARE * rival
    };
    pairs.par_iter().map(loses).collect()
}
