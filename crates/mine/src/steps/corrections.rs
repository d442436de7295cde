//! A reviewer's own rows take the place of those that were aligned.

use std::iter::successors;

use diglot_core::{BeadText, Flags, Harvest, Lang, PlacedBead, Reason, split_sentences};
use diglot_job::filter::{Decisions, Made};
use foldhash::{HashMap, HashSet};

/// The flags that speak of the very texts and places that were replaced.
const STALE: Flags = Flags::MOVED.union(Flags::NUMBERS_DIFFER).union(Flags::CODE_DIFFERS);

/// The beads of a page pair before it was corrected.
pub(super) struct Uncorrected {
    pub aligned: Vec<PlacedBead>,
    /// Merged, split and paired, but not yet edited. A reviewer sees these, with the edits over them.
    pub realigned: Vec<PlacedBead>,
}

/// What the corrections of a site did.
#[derive(Default)]
pub(super) struct Corrections {
    /// The pages that changed, by their positions.
    pub before: HashMap<usize, Uncorrected>,
    /// For each new unit, the first that it replaces.
    replaced: HashMap<u32, u32>,
}

impl Corrections {
    /// The units that one descends from, and then itself. Sorted by this, a new row takes the place of
    /// the old.
    pub fn lineage(&self, unit: u32) -> Vec<u32> {
        let mut units = Vec::from_iter(successors(Some(unit), |it| self.replaced.get(it).copied()));
        units.reverse();
        units
    }
}

/// Corrects the pages. New rows are appended to the units and their `ids`, and those that they replace
/// stay there.
pub(super) fn apply(
    Harvest { units, pages }: &mut Harvest,
    ids: &mut Vec<u64>,
    decisions: &Decisions,
    langs: [Lang; 2],
) -> Corrections {
    let corrected = (0..).zip(ids.iter()).filter(|&(_, &id)| decisions.corrects(id, langs));
    let corrected: HashSet<u32> = corrected.map(|(unit, _)| unit).collect();
    let (mut done, mut added) = (Corrections::default(), HashMap::default());
    for (position, page) in pages.iter_mut().enumerate().filter(|_| !corrected.is_empty()) {
        if !page.beads.iter().any(|bead| corrected.contains(&bead.unit)) {
            continue;
        }
        let mut rows = Vec::from_iter(page.beads.iter().map(|&it| (ids[it.unit as usize], it)));
        let mut place = |made: &Made, old: &PlacedBead| {
            let unit = *added.entry(made.texts.clone()).or_insert_with(|| {
                done.replaced.insert(units.len() as u32, old.unit);
                units.push(unit(made, langs));
                ids.push(made.id);
                units.len() as u32 - 1
            });
            PlacedBead {
                unit,
                score: f32::from(!made.is_stray()),
                flags: old.flags - STALE,
                opens: old.opens,
            }
        };
        decisions.realign(&mut rows, langs, |made, old, is_first| PlacedBead {
            opens: old.opens && is_first,
            ..place(made, old)
        });
        let edited = rows.iter().map(|&(id, bead)| {
            decisions.edits(id, langs).fold(bead, |bead, made| place(made, &bead))
        });
        let aligned = std::mem::replace(&mut page.beads, edited.collect());
        let realigned = rows.into_iter().map(|(_, bead)| bead).collect();
        done.before.insert(position, Uncorrected { aligned, realigned });
    }
    done
}

fn unit(made: &Made, langs: [Lang; 2]) -> BeadText {
    let size =
        |side: usize| split_sentences(&made.texts[side], langs[side]).take(255).count() as u8;
    let broken = made.is_stray().then_some(Reason::Unmatched);
    BeadText {
        texts: made.texts.clone(),
        bead: (size(0), size(1)),
        broken,
        tags: Default::default(),
    }
}
