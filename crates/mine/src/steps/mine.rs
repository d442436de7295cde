//! The mine step: each site yields page pairs and sentence pairs. No threshold applies yet, so that
//! changing one costs only a merge.

use std::sync::Arc;

use diglot_align::{Knowledge, Lexicon, Mined};
use diglot_core::personal::Mask;
use diglot_core::{BeadText, Contender, Document, Lang, Loss, Reason, likeness_id, text_id};
use diglot_job::filter::Filter;
use diglot_job::pairing::two_langs;
use diglot_job::{Error, Event, Result};
use diglot_store::record::{contenders_chunk, lexicon_chunk, read_contenders, read_lexicon};
use diglot_store::{Chunk, Span, StepFile, Work};

use super::learn::{self, Lessons, Pool};
use super::plan::Plan;
use super::remarks::Remarks;
use super::settle::{Settled, Yield};
use super::shard::{self, SiteStep, Store, for_each_corpus};
use super::site::Site;
use super::{Run, split, twins};

/// The chunks of each piece and corpus, which load separately.
#[derive(Clone, Copy)]
enum Stored {
    Yield,
    Ids,
    Likenesses,
    Lexicon,
    Contenders,
}

/// After those of all its corpora, a piece has one for its mask.
const CHUNKS: usize = 5;

fn step<'a>(run: &'a Run, plan: &'a Plan) -> SiteStep<'a> {
    let depends_on = plan.is_pooled(run).then(|| learn::pool_file(run, plan).key);
    SiteStep { run, plan, name: "mine", depends_on }
}

/// The file of each shard, or none where it has no site.
pub(super) fn shard_files(run: &Run, plan: &Plan) -> Vec<Option<StepFile>> {
    let step = step(run, plan);
    plan.shards().map(|shard| step.file(shard)).collect()
}

pub(super) fn files(run: &Run, plan: &Plan) -> Vec<StepFile> {
    shard_files(run, plan).into_iter().flatten().collect()
}

pub(super) fn shards(
    run: &Run,
    plan: &Plan,
    shards: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    let step = step(run, plan);
    let is_due = |&shard: &usize| step.file(shard).is_some_and(|file| !file.exists());
    let due: Vec<usize> = shards.clone().filter(is_due).collect();
    let pool =
        (plan.is_pooled(run) && !due.is_empty()).then(|| Pool::open(run, plan)).transpose()?;
    let taught =
        due.iter().filter(|_| pool.is_some()).filter_map(|&shard| learn::file(run, plan, shard));
    let lessons = Lessons::open(run, taught.collect())?;
    step.run(shards, |site, store| {
        if run.settings.twins {
            return Ok(vec![align_twins(run, plan, site, store)?]);
        }
        let pool = pool.as_ref().filter(|_| site.is_in_pool).map(|pool| (pool, &lessons));
        let mine = |documents| mine_piece(run, site, documents, pool, store);
        let Some(limit) = site.limit else {
            return Ok(vec![mine(site.documents(&run.work, |_| true)?)?]);
        };
        let pieces = split::pieces(run, site, limit)?;
        let (name, count) = (site.name(), pieces.count());
        (run.notify)(Event::Warning(&format!(
            "{name} is too big for --memory, and is mined in {count} pieces"
        )));
        (0..count).map(|piece| mine(pieces.load(&[piece])?)).collect()
    })
}

fn mine_piece(
    run: &Run,
    site: &Site,
    documents: Vec<Document>,
    pool: Option<(&Pool, &Lessons)>,
    store: Store,
) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    let mask = for_each_corpus(run, site, documents, |corpus, documents, options| {
        let own = pool.map(|(_, lessons)| lessons.of(site.name(), corpus)).transpose()?;
        let pool = pool.zip(own.as_ref()).map(|((pool, _), own)| (&pool.0[corpus], own));
        let knowledge = Knowledge { pool, ..run.outside.knowledge() };
        let mined = diglot_align::mine(documents, options, knowledge).map_err(Error::Outside)?;
        spans.extend(keep(mined, documents, options.langs, store)?);
        Ok(())
    })?;
    spans.push(store(Chunk::new(&mask))?);
    Ok(spans)
}

fn align_twins(run: &Run, plan: &Plan, site: &Site, store: Store) -> Result<Vec<Span>> {
    let (langs, mut documents) = (two_langs(&run.settings.langs)?, twins::read(run, plan, site)?);
    let mask = run.settings.masks().then(|| Mask::over(&mut documents));
    let mut spans = keep(twins::align(run, &documents, langs)?, &documents, langs, store)?;
    spans.push(store(Chunk::new(&mask))?);
    Ok(spans)
}

/// Stores what some `documents` gave to one corpus, in the order of [`Stored`].
fn keep(mined: Mined, documents: &[Document], langs: [Lang; 2], store: Store) -> Result<Vec<Span>> {
    let Mined { harvest, contenders, recapture, losses, lexicon } = mined;
    let remarks = Remarks::on(documents, &harvest.units, langs);
    let found = Yield { pages: documents.len() as u64, harvest, recapture, losses, remarks };
    let (large, small) = rayon::join(
        || Chunk::new(&found),
        || {
            let units = &found.harvest.units;
            let ids = units.iter().map(|unit| text_id([&unit.texts[0], &unit.texts[1]]));
            [
                Chunk::new(&Vec::from_iter(ids)),
                Chunk::new(&Vec::from_iter(units.iter().map(likeness))),
                lexicon_chunk(&lexicon),
                contenders_chunk(&contenders),
            ]
        },
    );
    [large].into_iter().chain(small).map(store).collect()
}

/// None for a sentence without a counterpart, which is no pair.
fn likeness(BeadText { texts: [src, trg], broken, .. }: &BeadText) -> Option<u64> {
    (*broken != Some(Reason::Unmatched)).then(|| likeness_id([src, trg]))
}

/// A mined site, or one piece of a site that was split.
pub(super) struct Piece<'a> {
    pub site: Arc<Site>,
    /// Its number from 0, and how many its site has.
    pub number: (usize, usize),
    /// The position of its file among those that were asked for.
    pub shard: usize,
    work: &'a Work,
    file: &'a StepFile,
    spans: Vec<Span>,
}

/// The pieces in the mined shards of a work folder, in the order of the output.
pub(super) fn pieces<'a>(
    work: &'a Work,
    files: &'a [StepFile],
) -> Result<impl Iterator<Item = Result<Piece<'a>>>> {
    let of_site = move |entry: Result<(usize, shard::Entry)>| match entry {
        Err(error) => vec![Err(error)],
        Ok((shard, entry)) => {
            let (site, count, file) = (Arc::new(entry.site), entry.pieces.len(), &files[shard]);
            let piece = |(number, spans)| {
                Ok(Piece { site: site.clone(), number: (number, count), shard, work, file, spans })
            };
            entry.pieces.into_iter().enumerate().map(piece).collect()
        }
    };
    Ok(shard::entries(work, files)?.flat_map(of_site))
}

impl Piece<'_> {
    fn span(&self, corpus: usize, chunk: Stored) -> Span {
        self.spans[corpus * CHUNKS + chunk as usize]
    }

    pub fn name(&self) -> String {
        match self.number {
            (_, 1) => self.site.name().to_owned(),
            (number, count) => format!("{} ({} of {count})", self.site.name(), number + 1),
        }
    }

    /// Settles the units whose positions are wanted, and the rows that a reviewer made.
    pub fn settle(
        &self,
        corpus: usize,
        filter: &Filter,
        langs: [Lang; 2],
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Settled> {
        let found: Yield = self.file.get(self.span(corpus, Stored::Yield))?;
        let ids = self.file.get(self.span(corpus, Stored::Ids))?;
        Ok(Settled::new(found, ids, filter, langs, is_wanted))
    }

    /// The likenesses of the units, in their order. They stand apart, so that repeats and
    /// near-duplicates can be found without loading any text.
    pub fn likenesses(&self, corpus: usize) -> Result<Vec<Option<u64>>> {
        self.file.get(self.span(corpus, Stored::Likenesses))
    }

    /// The same with those of the rows that a reviewer made, which `settled` has after its own.
    pub fn likenesses_of(&self, corpus: usize, settled: &Settled) -> Result<Vec<Option<u64>>> {
        let mut all = self.likenesses(corpus)?;
        all.extend(settled.harvest.units[all.len()..].iter().map(likeness));
        Ok(all)
    }

    pub fn lexicon(&self, corpus: usize) -> Result<Lexicon> {
        read_lexicon(self.file, self.span(corpus, Stored::Lexicon))
    }

    pub fn contenders(&self, corpus: usize) -> Result<Vec<Contender>> {
        read_contenders(self.file, self.span(corpus, Stored::Contenders))
    }

    /// Its contenders and its lexicon, as the record holds them.
    pub fn chunks(&self, corpus: usize) -> Result<[Chunk; 2]> {
        let chunk = |which| self.file.chunk(self.span(corpus, which));
        Ok([chunk(Stored::Contenders)?, chunk(Stored::Lexicon)?])
    }

    /// The site's documents at the addresses that are wanted.
    pub fn documents(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Result<Vec<Document>> {
        let mask: Option<Mask> = self.file.get(self.spans[self.spans.len() - 1])?;
        let mut pages = self.site.documents(self.work, |page| is_wanted(&page.url))?;
        mask.inspect(|mask| pages.iter_mut().for_each(|page| mask.apply_to_page(page)));
        Ok(pages)
    }

    /// The site's records that are not pages, which go with its first piece.
    pub fn dropped_records(&self) -> Result<Vec<Loss>> {
        if self.number.0 == 0 { self.site.dropped_records(self.work) } else { Ok(Vec::new()) }
    }
}
