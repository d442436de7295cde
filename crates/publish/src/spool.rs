//! A corpus on disk, waiting to be dealt into its parts.

use std::path::Path;

use diglot_core::{Lang, SentencePair};
use diglot_export::Format;
use diglot_job::settings::Split;
use diglot_job::{Result, Settings};
use diglot_store::{Sorted, Sorter};
use foldhash::HashMap;

use crate::holdout::{Candidate, Held, Part, Selection};

/// What a sorter holds in memory.
const PAIRS: usize = 1 << 15;

/// A pair with its id and its cells in the extra columns.
type Row = (u64, SentencePair, Vec<String>);

/// Takes the pairs of one corpus as they are written.
pub struct Spool {
    langs: [Lang; 2],
    extra_columns: Vec<String>,
    split: Option<Split>,
    count: usize,
    /// By position.
    rows: Sorter<usize, Row>,
    /// By page.
    candidates: Sorter<u64, Option<Candidate>>,
}

impl Spool {
    /// Whether the settings ask for a split or a data set.
    pub fn is_needed(settings: &Settings) -> bool {
        settings.split.is_some() || settings.formats.contains(&Format::DATASET)
    }

    /// None unless one is needed. What memory does not hold goes to nameless files in `folder`.
    pub fn new(
        settings: &Settings,
        langs: [Lang; 2],
        extra_columns: &[String],
        folder: &Path,
    ) -> Option<Self> {
        Self::is_needed(settings).then(|| Self {
            langs,
            extra_columns: extra_columns.to_vec(),
            split: settings.split,
            count: 0,
            rows: Sorter::new(folder, PAIRS),
            candidates: Sorter::new(folder, PAIRS),
        })
    }

    /// Takes the next pair.
    pub fn add(&mut self, id: u64, pair: &SentencePair, extra: &[String]) -> Result<()> {
        if self.split.is_some() {
            let page = Held::pages(pair).next().unwrap_or(id);
            self.candidates.push(page, Candidate::new(self.count, id, pair, self.langs))?;
        }
        self.count += 1;
        self.rows.push(self.count - 1, (id, pair.clone(), extra.to_vec()))
    }

    /// Chooses its dev and test sets, and adds them to what is `held`.
    pub(crate) fn choose(self, held: &mut Held) -> Result<Chosen> {
        let Self { langs, extra_columns, split, count, rows, candidates } = self;
        let mut selection = Selection::new(split.unwrap_or_default(), count, held);
        let mut pages = candidates.finish()?;
        while !selection.is_full()
            && let Some((page, first)) = pages.pop()?
        {
            let mut pairs = pages.take(&page)?;
            pairs.insert(0, first);
            selection.offer(pairs);
        }
        Ok(Chosen { langs, extra_columns, parts: selection.finish(), rows: rows.finish()? })
    }
}

/// A corpus whose dev and test sets are known.
pub(crate) struct Chosen {
    pub langs: [Lang; 2],
    pub extra_columns: Vec<String>,
    /// By position.
    parts: HashMap<usize, Part>,
    rows: Sorted<usize, Row>,
}

impl Chosen {
    /// The next pair, with its part unless it is held back from all.
    pub fn next(&mut self, held: &Held) -> Result<Option<(Option<Part>, Row)>> {
        Ok(self.rows.pop()?.map(|(position, row)| {
            let to_train = || (!held.touches(&row.1, self.langs)).then_some(Part::Train);
            (self.parts.get(&position).copied().or_else(to_train), row)
        }))
    }
}
