//! What the filter leaves of whole pages, for the formats that hold them.

use diglot_core::{
    AlignedPages, BeadText, Document, Flags, Lang, PlacedBead, Reason, SentencePair, personal,
};
use diglot_export::{Context, ContextBead};

use super::Filter;

/// The flags that a pair has from its pages.
const OF_PAGES: Flags = Flags::MACHINE_TRANSLATED.union(Flags::OPTED_OUT);

impl Filter {
    /// Whether `--drop` leaves out a page pair as a whole.
    pub fn drops_pages(&self, pages: &AlignedPages) -> bool {
        pages.beads.first().is_some_and(|bead| bead.flags.intersects(self.dropped & OF_PAGES))
    }

    /// Takes the test sentences out of whole pages, with their translations among the `pairs`.
    pub fn strike_excluded<'a>(
        &self,
        pages: &mut [Document],
        pairs: impl Iterator<Item = &'a SentencePair>,
        langs: [Lang; 2],
    ) {
        self.excluded.strike(pages, pairs, langs);
    }

    /// The beads of two pages. `fate` gives the flags of a unit's sentence pair, and why that is not
    /// written. A bead with a test sentence keeps its place and loses its texts.
    pub fn context(
        &self,
        pages: &AlignedPages,
        units: &[BeadText],
        fate: impl Fn(usize) -> Option<(Flags, Option<Reason>)>,
        langs: [Lang; 2],
    ) -> Context {
        let bead = |&PlacedBead { unit, score, mut flags, opens }: &PlacedBead| {
            let BeadText { texts, broken, .. } = &units[unit as usize];
            let (of_pair, dropped) = fate(unit as usize).unwrap_or((flags, *broken));
            flags |= of_pair & Flags::NEAR_DUPLICATE;
            flags.set(Flags::PERSONAL_DATA, texts.iter().any(|text| personal::is_in(text)));
            let (texts, dropped) = match self.excluded.are_in([&texts[0], &texts[1]], langs) {
                true => (Default::default(), Some(Reason::Excluded)),
                false => (texts.clone(), dropped),
            };
            ContextBead { texts, score, flags, opens, dropped }
        };
        let beads = pages.beads.iter().map(bead).collect();
        Context { pair: pages.pair.clone(), licence: pages.licence.clone(), beads }
    }
}
