//! Working out all that a site adds to the output. It depends on no other site but through its rulings.

use std::ops::Range;

use diglot_export::report::{CorpusReport, Losses};
use diglot_job::Result;
use diglot_publish::Spool;
use diglot_store::Chunk;
use diglot_store::record::dropped_chunk;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::portion::Portion;
use super::repeats::{Ruling, Rulings};
use super::shards::{Merge, Pass};
use super::texts::Stretch;
use super::{fates, report, stretches};
use crate::steps::mine::Piece;

/// A piece becomes any number of stretches, and then the rest.
#[derive(Serialize, Deserialize)]
pub(super) enum Rendered {
    Stretch(Stretch),
    Rest(Rest),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rest {
    /// The records that are no pages, for the report and for the record.
    pub records: Losses,
    pub dropped: Chunk,
    /// One for each corpus.
    pub portions: Vec<Portion>,
}

/// Renders the pieces of some tasks' shards, for `take` to have in the order of the output. What that
/// adds to the `reports` spares later pieces the samples that there is no room for.
pub(super) fn all(
    merge: &Merge,
    tasks: Range<usize>,
    reports: &mut [CorpusReport],
    mut take: impl FnMut(&Piece, Rendered, &mut [CorpusReport]) -> Result<()> + Send,
) -> Result<()> {
    let mut rulings = Rulings::open(merge, tasks.clone())?;
    merge.in_waves(tasks, |wave| {
        let rulings = wave.iter().map(|piece| rulings.on(piece)).collect::<Result<Vec<_>>>()?;
        let empty = Vec::from_iter(reports.iter().map(CorpusReport::sequel));
        let (first, others) = (&wave[0], wave.par_iter().zip(&rulings).skip(1));
        let hold = |(piece, rulings): (&Piece, &Vec<Ruling>)| {
            let mut held = Vec::new();
            one(merge, piece, rulings, &empty, |it| {
                held.push(it);
                Ok(())
            })?;
            Ok(held)
        };
        // Only the first piece has its turn at once. A large one is always a first.
        let (taken, held) = rayon::join(
            || one(merge, first, &rulings[0], &empty, |it| take(first, it, reports)),
            || others.map(hold).collect::<Result<Vec<_>>>(),
        );
        for (piece, held) in wave[1..].iter().zip(taken.and(held)?) {
            held.into_iter().try_for_each(|it| take(piece, it, reports))?;
        }
        Ok(())
    })
}

fn one(
    merge: &Merge,
    piece: &Piece,
    rulings: &[Ruling],
    reports: &[CorpusReport],
    mut take: impl FnMut(Rendered) -> Result<()> + Send,
) -> Result<()> {
    let write = &mut |stretch| take(Rendered::Stretch(stretch));
    let (mut dropped, mut records) = (piece.dropped_records()?, Losses::default());
    dropped.sort_unstable();
    dropped.iter().for_each(|loss| records.add(loss));
    stretches::of_records(merge, &dropped, write)?;

    let is_spooled = Spool::is_needed(merge.run.settings);
    let (is_multilingual, mut portions) = (merge.multilingual().next().is_some(), Vec::new());
    for (corpus, report) in reports.iter().enumerate() {
        let settled = fates::settle(merge, piece, corpus, rulings)?;
        let (written, portion) = rayon::join(
            || stretches::of_corpus(merge, piece, corpus, &settled, write),
            || Portion::of(merge, piece, corpus, &settled, report.sequel()),
        );
        let mut portion = written.and(portion)?;
        if is_spooled || is_multilingual {
            portion.written = settled.into_written();
        }
        portions.push(portion);
    }
    if is_multilingual {
        stretches::of_all_corpora(merge, &portions, write)?;
    }
    portions.iter_mut().filter(|_| !is_spooled).for_each(|it| it.written = Vec::new());
    take(Rendered::Rest(Rest { records, dropped: dropped_chunk(dropped), portions }))
}

/// The render step, whose file is a series of all that its shard becomes.
pub(super) fn store(merge: &Merge, task: usize) -> Result<()> {
    let written = merge.file(Pass::Render, task).write(|writer| {
        let mut series = writer.series();
        all(merge, task..task + 1, &mut report::empty(merge), |_, rendered, reports| {
            series.push(&rendered)?;
            if let Rendered::Rest(Rest { portions, .. }) = rendered {
                reports.iter_mut().zip(portions).for_each(|(sum, it)| sum.extend(it.report));
            }
            Ok(())
        })?;
        series.finish()
    });
    written.map(drop)
}
