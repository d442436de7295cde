//! Subtitles, in which a sentence and its translation are on the screen together.
//!
//! Two files of one film may be shifted, timed for different frame rates, or cut differently, and
//! two films may have like times. So the words come first: a first alignment shows how the clocks
//! relate, if they do, and the times then only rule beads out.

use super::{Lines, WeighedBead};
use crate::lexicon::Example;
use crate::odds::quantile;
use crate::text::{Line, SRC, TRG};

/// A bead whose words prove this many nats is a post, by which the clocks are compared.
const SURE: f32 = 2.0;
/// The posts that are compared at a time, so that a few wrong ones do no harm.
const WINDOW: usize = 9;
/// There must be a post among every so many beads.
const SPARSEST: usize = 5;
/// In seconds, how far the usual post may be off if the clocks are related.
const MAX_ERROR: f32 = 1.0;
/// A bead may be off by this many seconds, and this many times the usual error.
const LEEWAY: f32 = 0.7;
const ERRORS: f32 = 6.0;

/// The earliest and the latest that something may happen, in seconds.
type Moment = [f32; 2];

/// When each line of each side starts and ends, by the target's clock.
pub struct Clock([Vec<[Moment; 2]>; 2]);

impl Clock {
    /// The clock that the `beads` of two documents keep to, if there is one.
    pub fn fit(pair: Example, beads: &[WeighedBead]) -> Option<Self> {
        let [mut src, trg] = [moments(pair[SRC])?, moments(pair[TRG])?];
        let post = |bead: &WeighedBead| {
            let [a, b] = [src[bead.lines[SRC].start][0], trg[bead.lines[TRG].start][0]];
            (bead.lexical >= SURE && a[0] == a[1] && b[0] == b[1]).then_some([a[0], b[0]])
        };
        let posts: Vec<[f32; 2]> = beads.iter().filter_map(post).collect();
        if SPARSEST * posts.len() < beads.len() {
            return None;
        }
        let slope = |run: &[[f32; 2]]| {
            let [first, last] = [run[0], run[WINDOW - 1]];
            (last[TRG] - first[TRG]) / (last[SRC] - first[SRC]).max(1.0)
        };
        let rate = quantile(posts.windows(WINDOW).map(slope), 0.5)?;
        let offset = |post: &[f32; 2]| post[TRG] - rate * post[SRC];
        let usual = |at: usize| {
            let first = at.saturating_sub(WINDOW / 2).min(posts.len() - WINDOW);
            quantile(posts[first..first + WINDOW].iter().map(offset), 0.5)
        };
        let offsets: Vec<f32> = (0..posts.len()).map(usual).collect::<Option<_>>()?;
        let errors = posts.iter().zip(&offsets).map(|(post, usual)| (offset(post) - usual).abs());
        let error = quantile(errors, 0.5).filter(|&error| error <= MAX_ERROR)?;
        let leeway = LEEWAY + ERRORS * error;
        for moment in src.iter_mut().flatten() {
            // A scene may have been cut anywhere between two posts.
            let next = posts.partition_point(|post| post[SRC] < moment[0]);
            let [a, b] = [next.saturating_sub(1), next.min(posts.len() - 1)].map(|at| offsets[at]);
            *moment = [rate * moment[0] + a.min(b) - leeway, rate * moment[1] + a.max(b) + leeway];
        }
        Some(Self([src, trg]))
    }

    /// Whether the two sides of a bead may start together and end together.
    pub fn allows(&self, lines: &Lines) -> bool {
        let meet = |[a, b]: [Moment; 2]| a[0] <= b[1] && b[0] <= a[1];
        meet([SRC, TRG].map(|side| self.0[side][lines[side].start][0]))
            && meet([SRC, TRG].map(|side| self.0[side][lines[side].end - 1][1]))
    }
}

/// When each line starts and ends. Between two that share a time, that may be at any moment of it.
fn moments(lines: &[Line]) -> Option<Vec<[Moment; 2]>> {
    let of_line = |(at, line): (usize, &Line)| {
        let whole = [line.time?.start(), line.time?.end()].map(|it| it as f32 / 1000.0);
        let is_shared = |other: usize| lines.get(other).is_some_and(|it| it.time == line.time);
        let edge = |other, moment| if is_shared(other) { whole } else { [moment; 2] };
        Some([edge(at.wrapping_sub(1), whole[0]), edge(at + 1, whole[1])])
    };
    lines.iter().enumerate().map(of_line).collect()
}
