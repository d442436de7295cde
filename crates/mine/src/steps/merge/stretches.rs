//! A site's texts in the formats of the output, a stretch at a time, so that a large site's are never
//! all in memory.

use std::io;

use diglot_core::{AlignedPages, Document, Lang, Loss, SentencePair};
use diglot_export::{Format, Fragment, write_loss};
use diglot_job::accounts::corpus_name;
use diglot_job::{At, Result};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde_bytes::ByteBuf;

use super::portion::Portion;
use super::shards::Merge;
use super::texts::Stretch;
use crate::steps::mine::Piece;
use crate::steps::settle::{JudgedPair, Settled};

/// About so many pairs or losses make a stretch.
const ROWS: usize = 1024;

/// Takes the stretches of a site, in order.
pub(super) type Take<'a> = &'a mut (dyn FnMut(Stretch) -> Result<()> + Send);

/// Of the records that are no pages.
pub(super) fn of_records(merge: &Merge, dropped: &[Loss], take: Take) -> Result<()> {
    dropped.chunks(ROWS).try_for_each(|dropped| {
        let losses = losses("", dropped).at(&merge.run.settings.output)?;
        take(Stretch { losses, ..Stretch::default() })
    })
}

fn losses(corpus: &str, losses: &[Loss]) -> io::Result<ByteBuf> {
    let mut text = Vec::new();
    losses.iter().try_for_each(|loss| write_loss(&mut text, corpus, loss))?;
    Ok(text.into())
}

/// Of what a piece gave to one corpus, and what it lost.
pub(super) fn of_corpus(
    merge: &Merge,
    piece: &Piece,
    corpus: usize,
    site: &Settled,
    take: Take,
) -> Result<()> {
    let (filter, langs, folder) =
        (&merge.run.filter, merge.corpora[corpus], &merge.run.settings.output);
    let wants_texts = merge.formats.iter().any(|it| it.holds_pages() && !it.holds_beads());
    let mut documents = if wants_texts { paired_documents(piece, site)? } else { Vec::new() };
    filter.strike_excluded(&mut documents, site.pairs.iter().map(|found| &found.pair), langs);
    let mut captures: HashMap<&str, Vec<&Document>> = HashMap::default();
    documents.iter().for_each(|page| captures.entry(&page.url).or_default().push(page));
    let fate = |unit| site.found(unit).map(JudgedPair::verdict).map(|it| (it.flags, it.dropped));

    let (kept, written) = (Vec::from_iter(site.kept()), Vec::from_iter(site.written()));
    let name = corpus_name(langs);
    let count = (written.len() + site.losses.len() + kept.len()).div_ceil(ROWS);
    for number in 0..count {
        let fragment = |&format: &Format| {
            Fragment::new(format, langs, |writer| {
                let mut pages =
                    share(&kept, number, count).iter().filter(|it| !filter.drops_pages(it));
                if format.holds_beads() {
                    let units = &site.harvest.units;
                    pages.try_for_each(|it| {
                        writer.write_context(&filter.context(it, units, fate, langs))
                    })
                } else if format.holds_pages() {
                    let mut texts = pages.filter_map(|it| captures_of(it, &captures, langs));
                    texts.try_for_each(|both| writer.write_pages(both))
                } else {
                    let mut written = share(&written, number, count).iter();
                    written.try_for_each(|it| writer.write(it.id, &it.pair, &[]))
                }
            })
        };
        let (fragments, losses) = rayon::join(
            || merge.formats.par_iter().map(fragment).collect::<io::Result<_>>(),
            || losses(&name, share(&site.losses, number, count)),
        );
        take(Stretch {
            losses: losses.at(folder)?,
            group: corpus,
            fragments: fragments.at(folder)?,
        })?;
    }
    Ok(())
}

/// One of `count` even shares.
fn share<T>(all: &[T], number: usize, count: usize) -> &[T] {
    &all[all.len() * number / count..all.len() * (number + 1) / count]
}

fn paired_documents(piece: &Piece, site: &Settled) -> Result<Vec<Document>> {
    let urls: HashSet<&str> =
        site.kept().flat_map(|it| [&*it.pair.src_url, &it.pair.trg_url]).collect();
    piece.documents(|url| urls.contains(url))
}

/// One address may have been captured at several times, or in several languages.
fn captures_of<'a>(
    pages: &AlignedPages,
    by_url: &HashMap<&str, Vec<&'a Document>>,
    langs: [Lang; 2],
) -> Option<[&'a Document; 2]> {
    let capture = |side: usize| {
        let captures = by_url.get(&**[&pages.pair.src_url, &pages.pair.trg_url][side])?.iter();
        captures
            .min_by_key(|it| (it.date != pages.dates[side], !langs[side].accepts(it.lang)))
            .copied()
    };
    Some([capture(0)?, capture(1)?])
}

/// Of one site's corpora, joined on their source texts. A source that has two translations into one
/// language gets a second unit.
pub(super) fn of_all_corpora(merge: &Merge, portions: &[Portion], take: Take) -> Result<()> {
    let settings = merge.run.settings;
    let mut units: Vec<Vec<(Lang, u64, &SentencePair)>> = Vec::new();
    let mut by_source: HashMap<&str, Vec<usize>> = HashMap::default();
    let corpora = merge.corpora.iter().zip(portions);
    for (&[_, lang], portion) in corpora.filter(|([src, _], _)| *src == settings.langs[0]) {
        for (id, pair) in &portion.written {
            let own = by_source.entry(&pair.src).or_default();
            let free = own.iter().copied().find(|&unit| units[unit].iter().all(|it| it.0 != lang));
            let unit = free.unwrap_or_else(|| {
                own.push(units.len());
                units.push(Vec::new());
                units.len() - 1
            });
            units[unit].push((lang, *id, pair));
        }
    }
    units.chunks(ROWS).try_for_each(|units| {
        let fragments = merge.multilingual().map(|format| {
            Fragment::new(format, merge.corpora[0], |writer| {
                units.iter().try_for_each(|unit| writer.write_together(unit))
            })
        });
        let fragments = fragments.collect::<io::Result<_>>().at(&settings.output)?;
        take(Stretch { group: merge.corpora.len(), fragments, ..Stretch::default() })
    })
}
