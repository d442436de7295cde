//! The sources that each target page may translate.

use diglot_align::DEFAULT_MIN_PAGE_SCORE;
use diglot_core::{Contender, Evidence};
use foldhash::HashMap;

/// How many are kept for a page.
const SUITORS: usize = 4;
/// The least strength of a pair that an address or a link proposed, and its text confirmed. Any other
/// has its cosine.
const SURE: f32 = 2.0;

/// For each target, some sources with their strengths, the strongest first.
#[derive(Default)]
pub struct Suitors(HashMap<String, Vec<(f32, String)>>);

impl Suitors {
    pub fn add(&mut self, Contender { src_url, trg_url, score, cosine, evidence }: Contender) {
        // A score by content is on the scale of its own sections, where the true twin may be missing.
        let sure =
            score.filter(|&it| evidence != Evidence::CONTENT && it >= DEFAULT_MIN_PAGE_SCORE);
        let mut strength = sure.map_or(cosine.unwrap_or(0.0), |score| SURE + score);
        let own = self.0.entry(trg_url).or_insert_with(|| Vec::with_capacity(SUITORS + 1));
        // A pair within one section is seen twice.
        if let Some(known) = own.iter().position(|it| it.1 == src_url) {
            strength = strength.max(own.remove(known).0);
        }
        own.insert(own.partition_point(|it| it.0 >= strength), (strength, src_url));
        own.truncate(SUITORS);
    }

    /// The pages of the pairs that are sure.
    pub fn settled(&self) -> impl Iterator<Item = &String> {
        let sure = self.0.iter().filter(|(_, own)| own[0].0 >= SURE);
        sure.flat_map(|(trg, own)| [trg, &own[0].1])
    }

    /// Each target with each of its sources, after how near that comes to the strongest, from 0 to 1.
    pub fn pairs(&self) -> impl Iterator<Item = (f32, [&String; 2])> {
        self.0.iter().flat_map(|(trg, own)| {
            let best = own[0].0.max(f32::MIN_POSITIVE);
            own.iter().map(move |(strength, src)| (strength / best, [trg, src]))
        })
    }
}
