//! Seeds from the lengths of blocks alone, for languages that share no words.

use rayon::prelude::*;

use super::site::Site;
use crate::odds::quantile;
use crate::text::{SRC, TRG};

/// Fewer blocks than this agree by chance.
const MIN_BLOCKS: usize = 4;
/// Pages of equal block count and nearest size that each page is compared with, on either hand.
const NEIGHBOURS: usize = 24;
/// The runner-up must be this many times as far.
const MIN_LEAD: f32 = 1.4;
/// The greatest mean difference between the roots of the block lengths of twins.
const MAX_DISTANCE: f32 = 0.9;

/// The square roots of a page's block lengths, furniture left out.
struct Outline {
    page: u32,
    roots: Vec<f32>,
    size: f32,
}

/// Pairs of pages whose blocks are as many and about as long, and like no other page's.
pub fn alike_in_outline(site: &Site) -> Vec<[u32; 2]> {
    let [src, mut trg] = [SRC, TRG].map(|side| outlines(site, side));
    let typical =
        |outlines: &[Outline]| quantile(outlines.iter().flat_map(|o| o.roots.clone()), 0.7);
    let Some((a, b)) = typical(&src).zip(typical(&trg)) else { return Vec::new() };
    let scale = (a / b).clamp(0.8, 1.25);
    for outline in &mut trg {
        outline.roots.iter_mut().for_each(|root| *root *= scale);
        outline.size *= scale;
    }
    let (forward, backward) = (nearest(&src, &trg), nearest(&trg, &src));
    let mutual = forward.iter().enumerate().filter_map(|(i, &j)| {
        j.filter(|&j| backward[j] == Some(i)).map(|j| [src[i].page, trg[j].page])
    });
    mutual.collect()
}

fn outlines(site: &Site, side: usize) -> Vec<Outline> {
    let corpus = &site.corpus;
    let pages = (0..).zip(corpus.documents[side].iter()).map(|(page, lines)| {
        let own = lines.chunk_by(|_, next| !next.opens).filter(|block| block[0].documents <= 4);
        let lengths = own.map(|block| block.iter().map(|l| corpus.sentence(l).length as f32).sum());
        let roots: Vec<f32> = lengths.map(f32::sqrt).collect();
        Outline { page, size: roots.iter().sum(), roots }
    });
    let mut outlines: Vec<Outline> = pages.filter(|page| page.roots.len() >= MIN_BLOCKS).collect();
    outlines.sort_by(|a, b| a.roots.len().cmp(&b.roots.len()).then(a.size.total_cmp(&b.size)));
    outlines
}

/// For each outline, the one among `others` that is clearly the nearest.
fn nearest(outlines: &[Outline], others: &[Outline]) -> Vec<Option<usize>> {
    let nearest = |outline: &Outline| {
        let count = outline.roots.len();
        let at =
            others.partition_point(|other| (other.roots.len(), other.size) < (count, outline.size));
        let (mut best, mut second) = ((f32::INFINITY, 0), f32::INFINITY);
        let first = at.saturating_sub(NEIGHBOURS);
        for (j, other) in (first..at + NEIGHBOURS).zip(&others[first..]) {
            if other.roots.len() == count {
                let differences =
                    outline.roots.iter().zip(&other.roots).map(|(a, b)| (a - b).abs());
                let distance = differences.sum::<f32>() / count as f32;
                second = second.min(distance.max(best.0));
                best = if distance < best.0 { (distance, j) } else { best };
            }
        }
        (best.0 <= MAX_DISTANCE && best.0 * MIN_LEAD < second).then_some(best.1)
    };
    outlines.par_iter().map(nearest).collect()
}
