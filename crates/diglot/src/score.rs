//! Scoring and filtering sentence pairs that something else aligned.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use diglot_align::Options;
use diglot_core::{Block, Document, Lang, Loss, Reason, SentencePair};
use diglot_extract::langid::Labeller;
use foldhash::{HashMap, HashSet};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::error::{At, Error, Result};
use crate::event::Event;
use crate::filter::Filter;
use crate::outside::Outside;
use crate::pairs::{PairReader, Row, absorb, pair_id};
use crate::reader::thread_pool;
use crate::settings::Settings;

use crate::summary::Dropped;

/// Pairs that are learned from together. The last batch may be half as large again, so that it is
/// never too small to learn from.
const BATCH: usize = 100_000;
/// Texts that are labelled as one document, whose main language settles the short ones.
const LABELLED_TOGETHER: usize = 4096;

/// A pair that [`score`] kept.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scored {
    /// The pair, with its new score.
    pub pair: SentencePair,
    /// Its cells in the [`Scores::extra_columns`].
    pub extra: Vec<String>,
}

/// The pairs of a file that are kept, in its order, and the accounts so far.
///
/// Memory holds one batch, and an id for each distinct pair.
pub struct Scores<'a> {
    path: PathBuf,
    /// None once the file has ended.
    reader: Option<PairReader>,
    extra_columns: Vec<String>,
    options: Options,
    strict: bool,
    filter: Filter,
    outside: Outside,
    threads: ThreadPool,
    notify: &'a (dyn Fn(Event) + Sync),
    waiting: Vec<Row>,
    /// The ids of the pairs of earlier batches.
    seen: HashSet<u64>,
    ready: VecDeque<Scored>,
    dropped: Dropped,
    best_score: Option<f32>,
}

/// Scores the pairs of a TSV or TMX file, merges its repeats and leaves out what the rules and the
/// settings reject. The work is done as the result is iterated over.
pub fn score<'a>(
    path: &Path,
    settings: &Settings,
    notify: &'a (dyn Fn(Event) + Sync),
) -> Result<Scores<'a>> {
    let langs = settings.check_one_pair()?;
    let reader = PairReader::open(path, langs).at(path)?;
    let (filter, outside) = (Filter::load(settings)?, Outside::load(settings, notify)?);
    Ok(Scores {
        path: path.to_owned(),
        extra_columns: reader.extra_columns(),
        reader: Some(reader),
        options: settings.align_options(langs, &[])?,
        strict: settings.strict,
        filter,
        outside,
        threads: thread_pool(settings.threads)?,
        notify,
        waiting: Vec::new(),
        seen: HashSet::default(),
        ready: VecDeque::new(),
        dropped: Dropped::default(),
        best_score: None,
    })
}

impl Scores<'_> {
    /// The names of the file's columns that mean nothing to diglot.
    pub fn extra_columns(&self) -> &[String] {
        &self.extra_columns
    }

    /// What has been left out so far.
    pub fn dropped(&self) -> &Dropped {
        &self.dropped
    }

    /// The best score so far of a pair that breaks no rule, kept or not.
    pub fn best_score(&self) -> Option<f32> {
        self.best_score
    }

    fn read_batch(&mut self) -> Result<Vec<Row>> {
        while let Some(reader) = &mut self.reader {
            match reader.next().at(&self.path)? {
                Some(Ok(row)) => self.waiting.push(row),
                Some(Err(loss)) if self.strict && loss.reason.is_fault() => {
                    return Err(Error::Strict(loss));
                }
                Some(Err(loss)) => {
                    if self.dropped.count(loss.reason) == 0 {
                        let Loss { place, detail, .. } = &loss;
                        (self.notify)(Event::Warning(&format!(
                            "{place}: {detail}; all such are skipped"
                        )));
                    }
                    self.dropped.add(&loss);
                }
                None => self.reader = None,
            }
            if self.waiting.len() == BATCH + BATCH / 2 {
                return Ok(self.waiting.drain(..BATCH).collect());
            }
        }
        Ok(std::mem::take(&mut self.waiting))
    }

    /// Merges the repeats within a batch, and drops those of earlier batches.
    fn distinct(&mut self, batch: Vec<Row>) -> Vec<Row> {
        let (mut rows, mut positions) = (Vec::<Row>::new(), HashMap::<u64, usize>::default());
        for row in batch {
            let id = pair_id(&row.pair);
            match positions.entry(id) {
                Entry::Vacant(position) if self.seen.insert(id) => {
                    position.insert(rows.len());
                    rows.push(row);
                    continue;
                }
                Entry::Vacant(_) => {}
                Entry::Occupied(first) => absorb(&mut rows[*first.get()].pair, row.pair),
            }
            self.dropped.add_one(Reason::Repeat);
        }
        rows
    }

    fn score_batch(&mut self) -> Result<()> {
        let batch = self.read_batch()?;
        let rows = self.distinct(batch);
        if rows.is_empty() {
            return Ok(());
        }
        let (options, knowledge) = (&self.options, self.outside.knowledge());
        let scored = self.threads.install(|| {
            let chunks = rows.par_chunks(LABELLED_TOGETHER);
            let blocks: Vec<_> = chunks.flat_map_iter(|rows| label(rows, options.langs)).collect();
            diglot_align::score(&blocks, options, knowledge)
        });
        for (Row { mut pair, extra }, scored) in
            rows.into_iter().zip(scored.map_err(Error::Outside)?)
        {
            pair.score = scored.score;
            pair.flags |= scored.flags;
            if scored.broken.is_none() {
                self.best_score = Some(pair.score.max(self.best_score.unwrap_or(0.0)));
            }
            match scored.broken.or_else(|| self.filter.rejects(&pair, self.options.langs)) {
                Some(reason) => self.dropped.add_one(reason),
                None => self.ready.push_back(Scored { pair, extra }),
            }
        }
        Ok(())
    }
}

impl Iterator for Scores<'_> {
    type Item = Result<Scored>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.reader.is_some() {
            if let Err(error) = self.score_batch() {
                self.reader = None;
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

/// The two sides of each row, with their languages.
fn label(rows: &[Row], langs: [Lang; 2]) -> impl Iterator<Item = [Block; 2]> + use<> {
    let mut labeller = Labeller::new(&langs);
    let [src, trg] = [0, 1].map(|side| {
        let texts = rows.iter().map(|Row { pair, .. }| [&pair.src, &pair.trg][side].clone());
        let blocks = texts.map(|text| Block { text, ..Block::default() }).collect();
        let mut column = Document { blocks, declared: Some(langs[side]), ..Document::default() };
        labeller.label(&mut column);
        column.blocks
    });
    src.into_iter().zip(trg).map(Into::into)
}
