//! What is expected of a page's languages, which settles the blocks that say little.

use std::sync::LazyLock;

use diglot_core::{Block, Lang};

use super::alphabets::FOREIGN;
use super::{MODEL, Reading};

/// Text shorter than this says little: a heading, a name, a button.
pub const SHORT: u32 = 24;
const WORD_OR_TWO: u32 = 16;

// Priors, in nats. A language that is wanted, declared or English is expected.
const EXPECTED: i64 = 5;
/// What an expected language gains besides on a block of one letter, falling to nothing at twice
/// [`SHORT`]. Among so many languages, a name or a term always looks like one of them.
const EXPECTED_IF_SHORT: i64 = 16;

/// All that an expected language has over a close neighbour, in other scripts and in Latin letters.
/// More would let most of the neighbour's short strings pass, and less would cost many of its own.
const OVER_NEIGHBOUR: [i64; 2] = [3, 5];
/// The same, where the neighbour is known to be present.
const OVER_PRESENT: [i64; 2] = [2, 3];
/// It is present if it has so many blocks, and one for every so many of the expected language's.
const PRESENT_BLOCKS: usize = 3;
const PRESENT_AMONG: usize = 30;

/// Languages, and after the colon those whose text turns up in their place.
const NEIGHBOURS: &str = "uk,be,bg,kk,ky,tg,tt,ba,mn:ru ru:uk pt,ca:es es:pt sk:cs cs:sk fa,ur:ar";

/// For each label, that of its neighbour.
static NEIGHBOUR: LazyLock<Vec<Option<usize>>> = LazyLock::new(|| {
    let neighbour = |lang: &Lang| {
        let mut rules = NEIGHBOURS.split(' ').filter_map(|rule| rule.split_once(':'));
        let (_, other) = rules.find(|(own, _)| own.split(',').any(|it| it == lang.language()))?;
        MODEL.langs.iter().position(|lang| lang.language() == other)
    };
    MODEL.langs.iter().map(neighbour).collect()
});

static IS_LATIN: LazyLock<Vec<bool>> =
    LazyLock::new(|| MODEL.langs.iter().map(|lang| !lang.has_other_script()).collect());

/// The labels that are expected on a page.
#[derive(Clone, Default)]
pub struct Priors(Vec<Expected>);

#[derive(Clone)]
struct Expected {
    label: usize,
    /// What it has over the other expected labels.
    nats: i64,
    /// Whether the page has text in its neighbour's language too.
    has_neighbour: bool,
}

impl Priors {
    pub fn favour(&mut self, lang: Lang, nats: i64) {
        for (label, _) in MODEL.langs.iter().enumerate().filter(|it| lang.accepts(*it.1)) {
            match self.0.iter_mut().find(|it| it.label == label) {
                Some(expected) => expected.nats += nats,
                None => self.0.push(Expected { label, nats, has_neighbour: false }),
            }
        }
    }

    /// Learns from labelled `blocks` which neighbours are present. Where some strings are plainly
    /// in one, the doubtful ones may well be.
    pub fn note_neighbours(&mut self, blocks: &[Block]) {
        let count = |label: usize| blocks.iter().filter(|it| it.lang == MODEL.langs[label]).count();
        for Expected { label, has_neighbour, .. } in &mut self.0 {
            let found = NEIGHBOUR[*label].map_or(0, count);
            *has_neighbour = found >= PRESENT_BLOCKS && found * PRESENT_AMONG >= count(*label);
        }
    }

    pub fn expects(&self, label: usize) -> bool {
        self.0.iter().any(|it| it.label == label)
    }

    pub(super) fn choose(&self, reading: &Reading) -> Lang {
        // Most blocks read best in the language that their page favours most, which settles it.
        let own = self.0.iter().find(|it| it.label == reading.best).filter(|_| reading.is_latin);
        if own.is_some_and(|own| self.0.iter().all(|it| it.nats <= own.nats)) {
            return MODEL.langs[reading.best];
        }
        let nat = i64::from(MODEL.nat);
        let shortness = i64::from((2 * SHORT).saturating_sub(reading.length));
        let expected = EXPECTED * nat + EXPECTED_IF_SHORT * nat * shortness / i64::from(2 * SHORT);
        // A word or two is often spelled alike in both languages, so there the page decides.
        let page_nat = nat + nat * i64::from(WORD_OR_TWO.saturating_sub(reading.length)) / 4;
        let scored = |it: &Expected| {
            (
                expected + it.nats * page_nat - reading.shortfall(it.label),
                it.label,
                it.has_neighbour,
            )
        };
        // No prior makes a Korean word English, or one with `ы` Ukrainian, however short it is.
        let is_foreign = |label: usize| reading.signs & FOREIGN[label] != 0;
        let possible = self.0.iter().filter(|it| {
            (reading.is_latin || !IS_LATIN[it.label])
                && (!is_foreign(it.label) || is_foreign(reading.best))
        });
        let (_, label, has_neighbour) =
            possible.map(scored).fold((0, reading.best, false), Ord::max);
        // The neighbour need not be the likeliest of all languages, only likelier than this one.
        let lead = if has_neighbour { OVER_PRESENT } else { OVER_NEIGHBOUR }
            [usize::from(reading.is_latin)];
        let wins = |&other: &usize| {
            !self.expects(other)
                && !is_foreign(other)
                && (reading.shortfall(label) - reading.shortfall(other) > lead * nat
                    || (is_foreign(label) && self.expects(label)))
        };
        MODEL.langs[NEIGHBOUR[label].filter(wins).unwrap_or(label)]
    }
}
