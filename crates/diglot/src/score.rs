//! Scoring and filtering sentence pairs that something else aligned.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use diglot_core::personal::{self, Mask};
use diglot_core::{Block, Document, Flags, Lang, Loss, Reason, SentencePair, absorb, pair_id};
use diglot_extract::langid::{Labeller, identify};
use diglot_ingest::pairs::{Extras, ListedPair, PairReader};
use diglot_job::accounts::Dropped;
use diglot_job::pairing::Pairing;
use diglot_job::{At, Error, Event, Result, Settings};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

/// Pairs that are learned from together. The last batch may be half as large again, so that it is
/// never too small to learn from.
const BATCH: usize = 100_000;
/// A batch of long rows ends early, at this much text.
const BATCH_BYTES: usize = 64 << 20;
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
/// Memory holds one batch, and two hashes for each distinct pair.
pub struct Scores<'a> {
    path: PathBuf,
    /// None once the file has ended.
    reader: Option<PairReader>,
    extra_columns: Vec<String>,
    pairing: Pairing,
    strict: bool,
    mask: bool,
    notify: &'a (dyn Fn(Event) + Sync),
    waiting: Vec<ListedPair>,
    /// The ids of the pairs of earlier batches.
    seen: HashSet<u64>,
    likenesses: HashSet<u64>,
    ready: VecDeque<Scored>,
    dropped: Dropped,
    best_score: Option<f32>,
}

/// Scores the pairs of a table or a memory, merges its repeats and leaves out what the rules and the
/// settings reject. The work is done as the result is iterated over.
pub fn score<'a>(
    path: &Path,
    settings: &Settings,
    notify: &'a (dyn Fn(Event) + Sync),
) -> Result<Scores<'a>> {
    let pairing = Pairing::load(settings, notify)?;
    let reader = PairReader::open(path, pairing.options.langs, identify).at(path)?;
    Ok(Scores {
        path: path.to_owned(),
        extra_columns: reader.extra_columns.clone(),
        reader: Some(reader),
        pairing,
        strict: settings.strict,
        mask: settings.masks(),
        notify,
        waiting: Vec::new(),
        seen: HashSet::default(),
        likenesses: HashSet::default(),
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

    fn read_batch(&mut self) -> Result<Vec<ListedPair>> {
        let size = |ListedPair { pair, extra, .. }: &ListedPair| {
            [&pair.src, &pair.trg].into_iter().chain(extra).map(String::len).sum::<usize>()
        };
        let mut bytes: usize = self.waiting.iter().map(size).sum();
        while let Some(reader) = self.reader.as_mut().filter(|_| bytes < BATCH_BYTES) {
            match reader.read().at(&self.path)? {
                Some(Ok(row)) => {
                    bytes += size(&row);
                    self.waiting.push(row);
                }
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
                None => {
                    warn_of_extras(reader.extras, &self.path, self.notify);
                    self.reader = None;
                }
            }
            if self.waiting.len() == BATCH + BATCH / 2 {
                return Ok(self.waiting.drain(..BATCH).collect());
            }
        }
        Ok(std::mem::take(&mut self.waiting))
    }

    /// Merges the repeats within a batch, and drops those of earlier batches.
    fn distinct(&mut self, batch: Vec<ListedPair>) -> Vec<ListedPair> {
        let (mut rows, mut positions) =
            (Vec::<ListedPair>::new(), HashMap::<u64, usize>::default());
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
        let mut batch = self.read_batch()?;
        if self.mask {
            mask(&mut batch);
        }
        let mut rows = self.distinct(batch);
        if rows.is_empty() {
            return Ok(());
        }
        let Pairing { options, filter, .. } = &self.pairing;
        let texts: Vec<_> =
            rows.iter().map(|ListedPair { pair, .. }| [&*pair.src, &pair.trg]).collect();
        let scored = judge(&texts, &self.pairing)?;
        let mut judged = Vec::new();
        for (ListedPair { pair, .. }, scored) in rows.iter_mut().zip(scored) {
            pair.score = scored.score;
            pair.flags |= scored.flags;
            if scored.broken.is_none() {
                self.best_score = Some(pair.score.max(self.best_score.unwrap_or(0.0)));
            }
            judged.push((pair, scored.broken));
        }
        filter.sift(&mut judged, &mut self.likenesses, options.langs);
        let reasons = Vec::from_iter(judged.into_iter().map(|it| it.1));
        for (ListedPair { pair, extra, .. }, reason) in rows.into_iter().zip(reasons) {
            match reason {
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
            } else if self.reader.is_none() {
                self.pairing.conclude([&self.dropped], self.notify);
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

fn mask(batch: &mut [ListedPair]) {
    let mask = Mask::of(batch.iter().flat_map(|row| [&*row.pair.src, &row.pair.trg]));
    for ListedPair { pair, extra, .. } in batch {
        [&mut pair.src, &mut pair.trg].into_iter().chain(extra).for_each(|text| mask.apply(text));
        let urls = pair.origins.iter_mut().flat_map(|it| [&mut it.src_url, &mut it.trg_url]);
        urls.for_each(personal::mask_address);
    }
}

fn warn_of_extras(Extras { tags, fields }: Extras, path: &Path, notify: &dyn Fn(Event)) {
    let lost = [(tags, "inline tags"), (fields, "authors, dates, notes and properties")];
    let lost: Vec<_> = lost.iter().filter(|it| it.0).map(|it| it.1).collect();
    if !lost.is_empty() {
        let (path, lost) = (path.display(), lost.join(" and its "));
        notify(Event::Warning(&format!(
            "{path}: its {lost} are left out; `diglot clean` keeps them"
        )));
    }
}

/// Scores some pairs of texts, which learn from each other.
pub(crate) fn judge(texts: &[[&str; 2]], pairing: &Pairing) -> Result<Vec<diglot_align::Scored>> {
    let Pairing { options, outside, threads, .. } = pairing;
    let scored = threads.install(|| {
        let chunks = texts.par_chunks(LABELLED_TOGETHER);
        let blocks: Vec<_> = chunks.flat_map_iter(|rows| label(rows, options.langs)).collect();
        diglot_align::score(&blocks, options, outside.knowledge())
    });
    let mut scored = scored.map_err(Error::Outside)?;
    for (scored, texts) in scored.iter_mut().zip(texts) {
        scored.flags.set(Flags::PERSONAL_DATA, texts.iter().any(|text| personal::is_in(text)));
    }
    Ok(scored)
}

/// The two sides of each row, with their languages.
fn label(rows: &[[&str; 2]], langs: [Lang; 2]) -> impl Iterator<Item = [Block; 2]> + use<> {
    let mut labeller = Labeller::new(&langs);
    let [src, trg] = [0, 1].map(|side| {
        let texts = rows.iter().map(|texts| texts[side].to_owned());
        let blocks = texts.map(|text| Block { text, ..Block::default() }).collect();
        let mut column = Document { blocks, declared: Some(langs[side]), ..Document::default() };
        labeller.label(&mut column);
        column.blocks
    });
    src.into_iter().zip(trg).map(Into::into)
}
