//! The evidence of a bead's lengths and layout, worked out for four beads at a time.

use diglot_core::BlockKind;
use wide::f32x4;

use super::model::{Extent, MAX_SIDE, Model, SHAPES};
use crate::text::{Corpus, Line, SRC, TRG};

/// For each side, its number of lines in each of the [`SHAPES`], in fours. Spare places have one.
pub const SIZES: [[[usize; 4]; 3]; 2] = {
    let (mut sizes, mut shape) = ([[[1; 4]; 3]; 2], 0);
    while shape < SHAPES.len() {
        sizes[SRC][shape / 4][shape % 4] = SHAPES[shape].0[SRC];
        sizes[TRG][shape / 4][shape % 4] = SHAPES[shape].0[TRG];
        shape += 1;
    }
    sizes
};

/// In nats, what a bead gains by bridging a cut that the splitter doubted, and what it loses by
/// starting at one on both sides. So such a cut holds only where the other side has a sure one.
const BRIDGED_DOUBT: f32 = 2.5;
const SHARED_DOUBT: f32 = -12.0;

/// The evidence of a block starting within both sides. Such a bead is two, perhaps in another order.
const SHARED_BREAK: f32 = -10.0;

/// One side of four beads.
#[derive(Clone, Copy)]
pub struct Forms {
    extent: Extent,
    /// The evidence of the inner block breaks, or minus infinity where there are too few lines.
    layout: f32x4,
    /// A number for the kind of block that the first line opens, or zero if it opens none. It is
    /// negative after a doubtful cut.
    opening: f32x4,
    /// A mask of those within which a block starts.
    is_broken: f32x4,
}

impl Forms {
    /// The last line of `lines`, the last two, and so on.
    #[inline]
    pub fn ending(corpus: &Corpus, model: &Model, side: usize, lines: &[Line]) -> Self {
        let (mut lengths, mut openings) = ([0.0; MAX_SIDE], [0.0; MAX_SIDE]);
        let mut layouts = [f32::NEG_INFINITY; MAX_SIDE];
        let (mut length, mut layout) = (0u32, 0.0);
        for (lane, first) in (0..MAX_SIDE).zip(lines.iter().rev()) {
            // Code and the sentence above it are never one text.
            if (first.kind == BlockKind::Code) != (lines[lines.len() - 1].kind == BlockKind::Code) {
                layout = f32::NEG_INFINITY;
            }
            let sentence = corpus.sentence(first);
            length = length.saturating_add(sentence.length);
            (lengths[lane], layouts[lane]) = (length as f32, layout);
            let [opens, doubt] = [first.opens, sentence.follows_doubt].map(f32::from);
            openings[lane] = opens * f32::from(number(first.kind)) - doubt;
            layout += opens * model.inner_break + doubt * BRIDGED_DOUBT;
        }
        let extent = model.lengths.extent(side, lengths.into());
        let (layout, opening) = (layouts.into(), f32x4::from(openings));
        let [a, b, c, _] = openings.map(|opening| opening.max(0.0));
        let is_broken = f32x4::from([0.0, a, a + b, a + b + c]).simd_gt(f32x4::splat(0.0));
        Self { extent, layout, opening, is_broken }
    }

    /// Of what [`Self::ending`] gave, the sides that have these numbers of lines.
    #[inline(always)]
    pub fn pick(&self, lines: [usize; 4]) -> Self {
        let pick = |lanes: f32x4| {
            let (lanes, [a, b, c, d]) = (lanes.to_array(), lines);
            f32x4::from([lanes[a - 1], lanes[b - 1], lanes[c - 1], lanes[d - 1]])
        };
        let Extent { root, spread, surprise } = self.extent;
        let extent = Extent { root: pick(root), spread: pick(spread), surprise: pick(surprise) };
        let [layout, opening, is_broken] =
            [pick(self.layout), pick(self.opening), pick(self.is_broken)];
        Self { extent, layout, opening, is_broken }
    }

    /// The evidence of each bead with its target side, given the `sharpness` of the model's lengths.
    #[inline(always)]
    pub fn evidence(&self, trg: &Self, model: &Model, sharpness: f32) -> f32x4 {
        let zero = f32x4::splat(0.0);
        let opens = [self.opening.simd_gt(zero), trg.opening.simd_gt(zero)];
        let doubt = self.opening.max(trg.opening).simd_lt(zero) & f32x4::splat(SHARED_DOUBT);
        let kinds = model.kinds.evidence(self.opening.simd_eq(trg.opening)) & opens[0] & opens[1];
        let layout =
            model.breaks.evidence(!(opens[0] ^ opens[1])) + kinds + self.layout + trg.layout;
        let both_broken = (self.is_broken & trg.is_broken) & f32x4::splat(SHARED_BREAK);
        sharpness + self.extent.evidence(trg.extent) + layout + doubt + both_broken
    }
}

fn number(kind: BlockKind) -> u16 {
    match kind {
        BlockKind::Title => 1,
        BlockKind::Paragraph => 2,
        BlockKind::ListItem => 3,
        BlockKind::Cell => 4,
        BlockKind::Quote => 5,
        BlockKind::Code => 6,
        BlockKind::Other => 7,
        BlockKind::Heading(level) => 8 + u16::from(level),
    }
}
