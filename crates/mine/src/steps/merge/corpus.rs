//! The files and accounts of one pair of languages, filled a site at a time.

use std::cmp::Reverse;
use std::io;

use diglot_align::{Coverage, Doubt};
use diglot_core::{
    AlignedPages, Contender, Document, Draft, Evidence, Flags, Harvest, Lang, Loss, PagePair,
    Stage, round_score,
};
use diglot_export::report::CorpusReport;
use diglot_export::{Format, PAGE_COLUMNS, PairWriter, write_loss, write_page_pair, write_row};
use diglot_job::accounts::corpus_name;
use diglot_job::{At, Result};
use diglot_measure::recall::MissedTally;
use diglot_publish::Spool;
use diglot_store::{OutputFolder, Sorter};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::changes::Comparison;
use super::lists::Lists;
use super::repeats::Repeats;
use super::sites::Merge;
use crate::steps::learn;
use crate::steps::mine::Piece;
use crate::steps::settle::{JudgedPair, Settled};
use crate::summary::{Corpus, Summary};

/// Page pairs that are sorted in memory.
const PAGE_PAIRS: usize = 1 << 17;

pub(super) struct CorpusFiles {
    position: usize,
    pub langs: [Lang; 2],
    /// Only a refresh has one.
    pub comparison: Option<Comparison>,
    /// Only a run that splits its corpora or makes a data set has one.
    pub spool: Option<Spool>,
    pub accounts: Corpus,
    missed: MissedTally,
    coverage: Coverage,
    pub report: CorpusReport,
    repeats: Repeats,
    writers: Vec<(Format, PairWriter<Draft>)>,
    /// By the bits of the score, which for a positive number are in its order, and the addresses.
    page_pairs: Sorter<(Reverse<u32>, String, String), Evidence>,
    pages: Draft,
    lexicon: Draft,
    cosines: Option<Draft>,
    lists: Lists,
}

/// Starts the files of one format, whose names begin with `stem`.
pub(super) fn drafts(
    output: &mut OutputFolder,
    stem: &str,
    format: Format,
    langs: [Lang; 2],
) -> Result<Vec<Draft>> {
    format.extensions(langs).iter().map(|it| output.draft(&format!("{stem}.{it}"))).collect()
}

pub(super) fn writer(
    output: &mut OutputFolder,
    stem: &str,
    format: Format,
    langs: [Lang; 2],
) -> Result<PairWriter<Draft>> {
    PairWriter::new(format, langs, &[], drafts(output, stem, format, langs)?).at(output.path())
}

impl CorpusFiles {
    pub fn create(merge: &Merge, position: usize, output: &mut OutputFolder) -> Result<Self> {
        let (settings, langs) = (merge.run.settings, merge.langs(position));
        let name = corpus_name(langs);
        let formats = settings.formats.iter().filter(|&&it| it != Format::DATASET);
        let writers = formats.map(|&it| Ok((it, writer(output, &name, it, langs)?)));
        let writers = writers.collect::<Result<_>>()?;
        let mut table = |kind: &str| {
            let mut file = output.draft(&format!("{name}.{kind}.tsv"))?;
            write_row(&mut file, &PAGE_COLUMNS).at(output.path()).map(|()| file)
        };
        Ok(Self {
            position,
            langs,
            comparison: (settings.crawl.refresh)
                .then(|| Comparison::with_last_run(&settings.output, langs))
                .flatten(),
            spool: Spool::new(settings, langs, &[], merge.run.work.folder()),
            writers,
            pages: table("pages")?,
            cosines: settings.ngram.map(|_| table("cosines")).transpose()?,
            lexicon: output.draft(&format!("{name}.lexicon.tsv"))?,
            lists: Lists::create(output, &name, merge.run.work.folder())?,
            page_pairs: Sorter::new(merge.run.work.folder(), PAGE_PAIRS),
            repeats: Repeats::find(merge, position)?,
            missed: MissedTally::default(),
            coverage: Coverage::default(),
            report: CorpusReport::new(name.clone(), langs, settings.min_score, merge.corpora.len()),
            accounts: Corpus { name, ..Corpus::default() },
        })
    }

    /// Writes the part of one site, and returns it. Sites must come in order.
    pub fn add_site(&mut self, merge: &Merge, site: usize, losses: &mut Draft) -> Result<Settled> {
        let folder = &merge.run.settings.output;
        let mut settled = merge.settle(site, self.position)?;
        self.repeats.apply(merge, site, self.position, &mut settled)?;
        settled.losses.extend(settled.pairs.iter().filter_map(loss));
        self.count(&settled)?;
        self.weigh(&merge.pieces[site], &settled);
        if let Some(file) = &mut self.cosines {
            let contenders = merge.pieces[site].contenders(self.position)?.into_iter();
            contenders
                .filter_map(by_cosine)
                .try_for_each(|it| write_page_pair(file, &it))
                .at(folder)?;
        }

        if let Some(spool) = &mut self.spool {
            settled.written().try_for_each(|it| spool.add(it.id, &it.pair, &[]))?;
        }

        let (site, filter) = (&merge.pieces[site], &merge.run.filter);
        let wants_texts = self.writers.iter().any(|(it, _)| it.holds_pages() && !it.holds_beads());
        let mut documents =
            if wants_texts { paired_documents(site, &settled)? } else { Vec::new() };
        let pairs = settled.pairs.iter().map(|found| &found.pair);
        filter.strike_excluded(&mut documents, pairs, self.langs);
        let Self { writers, lists, report, accounts, langs, .. } = self;
        let write = |(format, writer): &mut (Format, PairWriter<Draft>)| {
            let pages = settled.kept().filter(|pages| !filter.drops_pages(pages));
            if format.holds_beads() {
                let fate = |unit| {
                    settled.found(unit).map(JudgedPair::verdict).map(|it| (it.flags, it.dropped))
                };
                let mut contexts =
                    pages.map(|it| filter.context(it, &settled.harvest.units, fate, *langs));
                contexts.try_for_each(|context| writer.write_context(&context))
            } else if format.holds_pages() {
                write_pages(writer, pages, &documents, *langs)
            } else {
                settled.written().try_for_each(|it| writer.write(it.id, &it.pair, &[]))
            }
        };
        let mut account = || {
            for loss in &settled.losses {
                report.losses.add(loss);
                write_loss(losses, &accounts.name, loss).at(folder)?;
            }
            lists.add_site(&settled, *langs)
        };
        let (written, accounted) =
            rayon::join(|| writers.par_iter_mut().try_for_each(write), &mut account);
        written.at(folder).and(accounted)?;
        Ok(settled)
    }

    fn count(&mut self, site: &Settled) -> Result<()> {
        let accounts = &mut self.accounts;
        accounts.pages += site.pages;
        for pages in site.kept() {
            accounts.page_pairs += 1;
            accounts.bilingual_pages += u64::from(pages.apart.len() == 1);
            let PagePair { src_url, trg_url, score, evidence } = pages.pair.clone();
            self.page_pairs.push((Reverse(score.to_bits()), src_url, trg_url), evidence)?;
        }
        site.losses.iter().for_each(|loss| accounts.dropped.add(loss));
        accounts.sentence_pairs += site.written().count() as u64;
        let opted_out = site.written().filter(|it| it.pair.flags.contains(Flags::OPTED_OUT));
        accounts.opted_out += opted_out.count() as u64;
        for licence in site.written().filter_map(|it| it.pair.licence.clone()) {
            *accounts.licences.entry(licence).or_default() += 1;
        }
        accounts.aligned = accounts.sentence_pairs + accounts.dropped.total(Stage::Pair);
        let scores = site.pairs.iter().map(|found| found.pair.score);
        accounts.best_score = scores.chain(accounts.best_score).reduce(f32::max);
        self.missed.add_site(
            self.langs,
            site.kept().map(|it| &it.pair),
            site.recapture,
            &site.losses,
        );
        Ok(())
    }

    /// Notes how much of a site is translated. Where no pair of pages is kept, those that came
    /// nearest show why.
    fn weigh(&mut self, piece: &Piece, site: &Settled) {
        let Harvest { units, pages } = &site.harvest;
        let kept = Coverage::of(units, site.kept());
        self.coverage.add(kept);
        let doubt = match site.kept().next() {
            Some(_) => kept.doubt(self.langs),
            None => Coverage::of(units, pages).doubt(self.langs).filter(|it| *it != Doubt::Partial),
        };
        doubt.into_iter().for_each(|doubt| self.accounts.doubts.add(doubt, piece.name()));
    }

    /// Ends the files, and enters the corpus in the summary.
    pub fn finish(
        mut self,
        merge: &Merge,
        summary: &mut Summary,
        drafts: &mut Vec<Draft>,
    ) -> Result<CorpusReport> {
        let folder = &merge.run.settings.output;
        let mut best_first = self.page_pairs.finish()?;
        while let Some(((Reverse(bits), src_url, trg_url), evidence)) = best_first.pop()? {
            let pair = PagePair { src_url, trg_url, score: f32::from_bits(bits), evidence };
            write_page_pair(&mut self.pages, &pair).at(folder)?;
        }
        let lexicons = merge.pieces.iter().map(|piece| piece.lexicon(self.position));
        learn::sum(lexicons)?.write_tsv(&mut self.lexicon).at(folder)?;
        for (_, writer) in self.writers {
            drafts.extend(writer.finish().at(folder)?);
        }
        let files;
        (files, self.report.lists) = self.lists.finish()?;
        drafts.extend(files.into_iter().chain([self.pages, self.lexicon]).chain(self.cosines));

        self.accounts.changes = self.comparison.map(Comparison::finish);
        self.accounts.missed = self.missed.finish();
        self.accounts.why_empty = summary.explain_empty(&self.accounts, self.langs);
        self.accounts.coverage = self.coverage.shares().map(|shares| shares.map(round_score));
        self.report.notices.extend(self.accounts.doubts.sentences());
        self.report.notices.extend(self.accounts.why_empty.clone());
        self.report.licences = self.accounts.licences.clone();
        if self.accounts.missed.at_most > 0 {
            self.report.missed = self.accounts.missed.to_string();
        }
        summary.corpora.push(self.accounts);
        Ok(self.report)
    }
}

/// The loss that a pair is, unless it is written.
fn loss(JudgedPair { pair, fate, .. }: &JudgedPair) -> Option<Loss> {
    fate.dropped.map(|reason| {
        let mut loss = Loss::of_pair(reason, pair.urls()[0], [&pair.src, &pair.trg]);
        loss.detail += &format!("{}{:.3}", Loss::BETWEEN_SIDES, pair.score);
        loss
    })
}

fn by_cosine(Contender { src_url, trg_url, cosine, .. }: Contender) -> Option<PagePair> {
    Some(PagePair { src_url, trg_url, score: cosine?, evidence: Evidence::CONTENT })
}

fn paired_documents(piece: &Piece, settled: &Settled) -> Result<Vec<Document>> {
    let urls: HashSet<&str> =
        settled.kept().flat_map(|it| [&*it.pair.src_url, &it.pair.trg_url]).collect();
    piece.documents(|url| urls.contains(url))
}

fn write_pages<'a>(
    writer: &mut PairWriter<Draft>,
    mut pairs: impl Iterator<Item = &'a AlignedPages>,
    documents: &[Document],
    langs: [Lang; 2],
) -> io::Result<()> {
    let mut by_url: HashMap<&str, Vec<&Document>> = HashMap::default();
    documents.iter().for_each(|page| by_url.entry(&page.url).or_default().push(page));
    pairs.try_for_each(|pages| {
        // One address may have been captured at several times, or in several languages.
        let capture = |side: usize| {
            let captures = by_url.get(&**[&pages.pair.src_url, &pages.pair.trg_url][side])?.iter();
            captures
                .min_by_key(|it| (it.date != pages.dates[side], !langs[side].accepts(it.lang)))
                .copied()
        };
        capture(0).zip(capture(1)).map_or(Ok(()), |both| writer.write_pages(both.into()))
    })
}
