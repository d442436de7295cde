//! How a site's translators work: how they merge and omit, and how well lengths and layout carry over.

use wide::f32x4;

use super::WeighedBead;
use crate::lexicon::Example;
use crate::odds::{ln, quantile};
use crate::text::{Corpus, Line, SRC, TRG};

/// The most sentences on one side of a bead.
pub const MAX_SIDE: usize = 4;

/// The shapes of a bead, with how common each is before a site is seen.
pub const SHAPES: [([usize; 2], f32); 11] = [
    ([1, 1], 0.86),
    ([1, 2], 0.045),
    ([2, 1], 0.045),
    ([2, 2], 0.008),
    ([1, 3], 0.005),
    ([3, 1], 0.005),
    ([2, 3], 0.001),
    ([3, 2], 0.001),
    ([1, 4], 0.001),
    ([4, 1], 0.001),
    ([3, 3], 0.0003),
];

/// How many beads the beliefs before a site is seen are worth.
const PRIOR_BEADS: f32 = 40.0;

/// Everything about a bead's likelihood but its words. Scores are in nats.
pub struct Model {
    pub shapes: [f32; SHAPES.len()],
    /// The score of the first line of a run that has no translation, and of each further one.
    pub gap_open: f32,
    pub gap_extend: f32,
    /// The evidence of both sides starting a block, or neither; and of only one doing so.
    pub breaks: Agreement,
    /// The evidence of two blocks being of one kind, or not.
    pub kinds: Agreement,
    /// The evidence of a block starting inside a bead.
    pub inner_break: f32,
    pub lengths: Lengths,
}

/// The evidence of two things agreeing, and of their differing.
#[derive(Clone, Copy)]
pub struct Agreement {
    agree: f32,
    differ: f32,
}

impl Agreement {
    /// From how often things differ in beads, and by chance. `prior` is the ratio expected.
    fn new(differing: usize, trials: usize, chance: f32, prior: f32) -> Self {
        let chance = chance.clamp(0.001, 0.9);
        let ratio = (differing as f32 + 3.0 * prior) / (trials as f32 * chance + 3.0);
        let ratio = ratio.clamp(0.005, 1.0);
        Self { agree: ln((1.0 - ratio * chance) / (1.0 - chance)), differ: ln(ratio) }
    }

    /// The evidence of four cases, given a mask of those that agree.
    #[inline(always)]
    pub fn evidence(self, agree: f32x4) -> f32x4 {
        agree.select(f32x4::splat(self.agree), f32x4::splat(self.differ))
    }
}

/// How the lengths of translations compare.
///
/// The variance of a translation's length grows with the length (Gale and Church, 1993), so their
/// square roots differ by a near-constant amount. Its tails are heavy: Laplace, not normal.
pub struct Lengths {
    /// What each side's lengths are multiplied by to agree on average.
    scales: [f32; 2],
    /// The mean difference of the roots, for very short sentences.
    spread: f32,
    /// The mean scaled length of a sentence.
    mean: f32,
}

/// The lengths of one side of four beads, with what the comparison needs of them worked out.
#[derive(Clone, Copy)]
pub struct Extent {
    pub root: f32x4,
    pub spread: f32x4,
    /// This side's half of the evidence that an exact agreement would be.
    pub surprise: f32x4,
}

impl Lengths {
    /// The mean distance of a random sentence's root from the mean root.
    const BACKGROUND_SPREAD: f32 = 2.6;
    /// The root at which the spread has doubled.
    const WIDENING: f32 = 24.0;

    fn new(corpus: &Corpus, ratio: f32) -> Self {
        let total: u64 = corpus.sentences.iter().map(|sentence| u64::from(sentence.length)).sum();
        let mean = total as f32 / corpus.sentences.len().max(1) as f32;
        Self { scales: [ratio.sqrt(), 1.0 / ratio.sqrt()], spread: 0.42, mean }
    }

    /// The length of a translation over that of its source.
    pub fn ratio(&self) -> f32 {
        self.scales[SRC] * self.scales[SRC]
    }

    fn root(&self, side: usize, length: u32) -> f32 {
        (length as f32 * self.scales[side]).sqrt()
    }

    /// The extent of the `lengths` of one, two, three and four sentences.
    #[inline]
    pub fn extent(&self, side: usize, lengths: f32x4) -> Extent {
        let root = (lengths * self.scales[side]).sqrt();
        let widening = 1.0 + root / Self::WIDENING;
        let usual = (f32x4::from([1.0, 2.0, 3.0, 4.0]) * self.mean).sqrt();
        let unusual = (root - usual).abs() / Self::BACKGROUND_SPREAD;
        // The logarithm of the widening, to within a twentieth, at a tenth of the cost.
        let log_widening = 2.0 * (widening - 1.0) / (widening + 1.0);
        let surprise = 0.5 * (unusual.fast_min(f32x4::splat(1.5)) - log_widening);
        Extent { root, spread: self.spread * widening, surprise }
    }

    /// The part of the evidence that is the same for every bead.
    pub fn sharpness(&self) -> f32 {
        ln(Self::BACKGROUND_SPREAD / self.spread)
    }
}

impl Extent {
    /// The evidence of the two lengths, less [`Lengths::sharpness`].
    #[inline(always)]
    pub fn evidence(self, other: Self) -> f32x4 {
        /// Past this many spreads, lengths are simply unalike: the translation is free or partial.
        const KNEE: f32 = 4.0;
        let distance = 2.0 * (self.root - other.root).abs() / (self.spread + other.spread);
        self.surprise + other.surprise - distance.fast_min(KNEE + 0.5 * (distance - KNEE))
    }
}

impl Model {
    /// What is believed of `pairs` of documents before any of their sentences are aligned. `usual`
    /// is the ratio of lengths in their languages.
    pub fn guess(corpus: &Corpus, pairs: &[Example], usual: f32) -> Self {
        let lines: usize = pairs.iter().map(|[src, trg]| src.len().min(trg.len())).sum();
        let ratios = pairs.iter().map(|pair| {
            let [src, trg] = pair.map(|lines| corpus.length(lines) as f32 + 1.0);
            trg / src
        });
        // A ratio far from the usual is a missing part, not a wordy translator.
        let ratio = quantile(ratios, 0.5).filter(|ratio| (0.6..1.7).contains(&(ratio / usual)));
        let trust = lines as f32 / (lines as f32 + 30.0);
        Self::fit_from(corpus, &[], &[], usual + (ratio.unwrap_or(usual) - usual) * trust)
    }

    /// The model that best explains these alignments.
    pub fn fit(&self, corpus: &Corpus, pairs: &[Example], alignments: &[Vec<WeighedBead>]) -> Self {
        Self::fit_from(corpus, pairs, alignments, self.lengths.ratio())
    }

    fn fit_from(
        corpus: &Corpus,
        pairs: &[Example],
        alignments: &[Vec<WeighedBead>],
        ratio: f32,
    ) -> Self {
        let mut beads: Vec<Example> = Vec::new();
        let (mut gaps, mut gap_lines) = (0, 0);
        for (&pair, alignment) in pairs.iter().zip(alignments) {
            let mut next = [0, 0];
            for found in alignment.iter().filter(|found| !found.moved) {
                let skipped: usize = (0..2).map(|side| found.lines[side].start - next[side]).sum();
                gaps += usize::from(skipped > 0);
                gap_lines += skipped;
                next = [SRC, TRG].map(|side| found.lines[side].end);
                let [src, trg] = found.sides(pair);
                // Menus would teach the same lesson on every page, and copies teach none.
                if src[0].documents <= 2 && src[0].sentence != trg[0].sentence {
                    beads.push([src, trg]);
                }
            }
        }
        let count =
            |test: &dyn Fn(&Example) -> bool| beads.iter().filter(|bead| test(bead)).count();
        let share = |count: usize, prior: f32| {
            (count as f32 + PRIOR_BEADS * prior) / (beads.len() as f32 + PRIOR_BEADS)
        };
        let shapes = SHAPES.map(|(shape, prior)| {
            ln(share(count(&|bead| bead.map(<[Line]>::len) == shape), prior))
        });
        let aligned: usize = alignments.iter().map(Vec::len).sum();
        let open = (gaps as f32 + PRIOR_BEADS * 0.04) / (aligned as f32 + PRIOR_BEADS);
        let extend = (gap_lines - gaps + 4) as f32 / (gap_lines + 10) as f32;

        let lines = || pairs.iter().flat_map(|pair| pair.iter().copied().flatten());
        let openers = lines().filter(|line| line.opens).count();
        let opening = (openers as f32 + 0.5) / (lines().count() as f32 + 1.0);
        let one_opens = count(&|[src, trg]| src[0].opens != trg[0].opens);
        let both_open = count(&|[src, trg]| src[0].opens && trg[0].opens);
        let kinds_differ = count(&|[s, t]| s[0].opens && t[0].opens && s[0].kind != t[0].kind);
        let inner = || beads.iter().flatten().flat_map(|lines| &lines[1..]);
        let inner_breaks = inner().filter(|line| line.opens).count();
        Self {
            shapes,
            gap_open: ln(open.clamp(0.01, 0.3) / 2.0),
            gap_extend: ln(extend.clamp(0.4, 0.9) / 2.0),
            breaks: Agreement::new(one_opens, beads.len(), 2.0 * opening * (1.0 - opening), 0.3),
            kinds: Agreement::new(kinds_differ, both_open, kinds_differ_by_chance(&beads), 0.3),
            inner_break: Agreement::new(inner_breaks, inner().count(), opening, 0.1).differ,
            lengths: fit_lengths(corpus, &beads, ratio),
        }
    }
}

/// How often the kinds differ when each bead's target is swapped for a later one's.
fn kinds_differ_by_chance(beads: &[Example]) -> f32 {
    let shifted = beads.iter().zip(beads.iter().skip(3));
    let differing = shifted.filter(|(a, b)| a[SRC][0].kind != b[TRG][0].kind).count();
    (differing as f32 + 1.0) / (beads.len() as f32 + 4.0)
}

fn fit_lengths(corpus: &Corpus, beads: &[Example], prior_ratio: f32) -> Lengths {
    let sizes = || beads.iter().map(|bead| bead.map(|lines| corpus.length(lines)));
    let total = |side: usize| sizes().map(|size| u64::from(size[side])).sum::<u64>() as f32;
    let prior = PRIOR_BEADS * 30.0;
    let mut lengths =
        Lengths::new(corpus, (total(TRG) + prior * prior_ratio) / (total(SRC) + prior));
    let distances = sizes().map(|size| {
        let [src, trg] = [SRC, TRG].map(|side| lengths.root(side, size[side]));
        f64::from((src - trg).abs() / (1.0 + 0.5 * (src + trg) / Lengths::WIDENING))
    });
    let distance = distances.sum::<f64>() as f32;
    lengths.spread = (distance + PRIOR_BEADS * lengths.spread) / (beads.len() as f32 + PRIOR_BEADS);
    lengths.spread = lengths.spread.max(0.2);
    lengths
}
