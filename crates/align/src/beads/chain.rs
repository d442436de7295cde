//! From anchors, some of which are false, to a rising chain of them that the band can follow.

use super::anchors::{Anchor, Anchors};
use super::scorer::Scorer;
use crate::lexicon::Example;
use crate::text::{SRC, TRG};

/// A source line and a target line.
type Post = [usize; 2];

/// A stretch with no anchor for this many lines is searched again, a window at a time.
const WINDOW: usize = 256;
/// The widest window, and so the longest omission that can be crossed with no globally rare word.
const MAX_WINDOW: usize = 16_384;

/// An outline guides the search if it has so many blocks, with no more than so many lines on average.
const OUTLINE_BLOCKS: usize = 8;
const LINES_PER_BLOCK: usize = 4;

/// A post at the start of each block, if both documents have the same kinds of blocks in the same order
/// and the `chain` of anchors keeps to them. Most pages that were translated within their markup do.
pub fn by_outline(pair: Example, chain: &[Post]) -> Option<Vec<Post>> {
    let [src, trg] = pair.map(|lines| (0..lines.len()).filter(|&at| lines[at].opens));
    let kind = |side: usize| move |at: usize| pair[side][at].kind;
    if !src.clone().map(kind(SRC)).eq(trg.clone().map(kind(TRG))) {
        return None;
    }
    let starts = Vec::from_iter(src.zip(trg).map(Post::from));
    let block = |post: &Post, side: usize| starts.partition_point(|it| it[side] <= post[side]);
    let is_fine = starts.len() >= OUTLINE_BLOCKS.max(pair[SRC].len() / LINES_PER_BLOCK);
    (is_fine && chain.iter().all(|post| block(post, SRC) == block(post, TRG))).then_some(starts)
}

/// The chain through a pair of documents, given the anchors that were `found` in the whole of it.
pub fn chain(anchors: &mut Anchors, pair: Example, found: &[Anchor]) -> Vec<Post> {
    let size = pair.map(<[_]>::len);
    let posts = heaviest_run(found);
    if size[SRC].min(size[TRG]) <= WINDOW {
        return posts;
    }

    let mut chain = Vec::with_capacity(posts.len());
    let mut from = [0, 0];
    for to in in_company(&posts).chain([size]) {
        walk(anchors, pair, from, to, &mut chain);
        chain.push(to);
        from = to.map(|line| line + 1);
    }
    chain.pop();
    chain
}

/// The chain with a post on every line of each stretch that keeps in step: one that has as many lines
/// on both sides, which agree in form. Tables and menus have few anchors, and are mostly like that.
pub fn fill(chain: &[Post], scorer: &Scorer) -> Vec<Post> {
    let size = [SRC, TRG].map(|side| scorer.len(side));
    let (mut filled, mut from) = (Vec::with_capacity(size[SRC] + 1), [0, 0]);
    for &to in chain.iter().chain([&size]) {
        let stretch = (from[SRC]..to[SRC]).zip(from[TRG]..to[TRG]);
        let agrees = |(i, j)| scorer.form(&[i..i + 1, j..j + 1]) > 0.0;
        if to[SRC] - from[SRC] == to[TRG] - from[TRG] && stretch.clone().all(agrees) {
            filled.extend(stretch.map(Post::from));
        }
        filled.push(to);
        from = to.map(|line| line + 1);
    }
    filled.pop();
    filled
}

/// The posts that stand in a close run. In a book, a stray one could pull the band far off.
fn in_company(posts: &[Post]) -> impl Iterator<Item = Post> {
    const COMPANY: usize = 8;
    let mut is_kept = vec![false; posts.len()];
    for (first, run) in posts.windows(COMPANY).enumerate() {
        if (0..2).all(|side| run[COMPANY - 1][side] - run[0][side] <= WINDOW / 4) {
            is_kept[first..first + COMPANY].fill(true);
        }
    }
    posts.iter().zip(is_kept).filter_map(|(&post, is_kept)| is_kept.then_some(post))
}

/// Adds the posts between two others. A word that is common in a book is still rare in a few pages.
fn walk(anchors: &mut Anchors, pair: Example, mut from: Post, to: Post, chain: &mut Vec<Post>) {
    let mut window = WINDOW;
    let left = |from: Post| [SRC, TRG].map(|side| to[side].saturating_sub(from[side]));
    while left(from).iter().all(|&lines| lines > WINDOW / 4) {
        let extent = left(from).map(|lines| lines.min(window));
        let found = anchors
            .find([SRC, TRG].map(|side| &pair[side][from[side]..][..extent[side]]), |_, _| true);
        let run = heaviest_run(&found);
        if is_beyond_chance(&run, &found) {
            // The end of a run is where the window cut it off, and is the least sure. In a wide
            // window that holds one passage twice, only the start is sure to be the nearest.
            let sure = &run[..(run.len() * 3 / 4).min(WINDOW / 2)];
            chain.extend(sure.iter().map(|post| [from[SRC] + post[SRC], from[TRG] + post[TRG]]));
            (from, window) = (chain[chain.len() - 1].map(|line| line + 1), WINDOW);
        } else if extent == left(from) {
            return;
        } else if window < MAX_WINDOW {
            window *= 2;
        } else {
            let [src, trg] = left(from);
            let step = |lines: usize| lines * (MAX_WINDOW / 2) / src.max(trg);
            from = [from[SRC] + step(src), from[TRG] + step(trg)];
        }
    }
}

/// Among `n` random points, about twice the root of `n` rise.
fn is_beyond_chance(run: &[Post], among: &[Anchor]) -> bool {
    run.len() as f32 >= 2.0 + 2.5 * (among.len() as f32).sqrt()
}

/// The heaviest run of anchors that rises on both sides, found with a Fenwick tree of maxima.
fn heaviest_run(anchors: &[Anchor]) -> Vec<Post> {
    /// One lucky sentence must not outweigh a run of plain ones.
    const MAX_WEIGHT: f32 = 10.0;
    let size = anchors.iter().map(|anchor| anchor.lines[TRG] + 2).max().unwrap_or(0);
    let mut tree: Vec<(f32, Option<usize>)> = vec![(0.0, None); size];
    let mut previous = Vec::with_capacity(anchors.len());
    let mut best = (0.0, None);
    let heavier = |a: (f32, Option<usize>), b: (f32, Option<usize>)| if b.0 > a.0 { b } else { a };
    for (number, anchor) in anchors.iter().enumerate() {
        let (mut before, mut node) = ((0.0, None), anchor.lines[TRG]);
        while node > 0 {
            before = heavier(before, tree[node]);
            node &= node - 1;
        }
        previous.push(before.1);
        let here = (before.0 + anchor.votes.min(MAX_WEIGHT), Some(number));
        best = heavier(best, here);
        node = anchor.lines[TRG] + 1;
        while node < size {
            tree[node] = heavier(tree[node], here);
            node += node & node.wrapping_neg();
        }
    }
    let run = std::iter::successors(best.1, |&number| previous[number]);
    let mut run: Vec<_> = run.map(|number| anchors[number].lines).collect();
    run.reverse();
    run
}
