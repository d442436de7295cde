//! What one site adds to one corpus, beside its texts.

use std::collections::BTreeMap;

use diglot_align::{Coverage, Doubt};
use diglot_core::{Contender, Evidence, Flags, Harvest, Lang, PagePair, SentencePair};
use diglot_export::report::CorpusReport;
use diglot_job::Result;
use diglot_job::filter::Met;
use diglot_measure::recall::Unfound;
use diglot_store::Chunk;
use serde::{Deserialize, Serialize};

use super::lists::Listed;
use super::shards::Merge;
use super::undecided::Undecided;
use super::{changes, record, report};
use crate::steps::mine::Piece;
use crate::steps::settle::Settled;
use crate::summary::Corpus;

#[derive(Serialize, Deserialize)]
pub(super) struct Portion {
    pub counts: Counts,
    /// Those that are kept.
    pub page_pairs: Vec<PagePair>,
    /// Empty unless the run writes them.
    pub cosines: Vec<PagePair>,
    /// Each after its id. Empty unless a split, a data set or a multilingual file needs them.
    pub written: Vec<(u64, SentencePair)>,
    /// Empty unless the run is a refresh.
    pub hashes: Vec<changes::Pair>,
    pub unfound: Unfound,
    pub coverage: Coverage,
    pub doubt: Option<Doubt>,
    pub listed: Listed,
    pub report: CorpusReport,
    pub decisions: Met,
    /// For the record.
    pub outcomes: Chunk,
}

impl Portion {
    /// All but the `written`. The `report` is an empty one.
    pub fn of(
        merge: &Merge,
        piece: &Piece,
        corpus: usize,
        site: &Settled,
        mut report: CorpusReport,
    ) -> Result<Self> {
        let (settings, filter, langs) =
            (merge.run.settings, &merge.run.filter, merge.corpora[corpus]);
        let undecided = Undecided::of(site, filter, langs);
        let (listed, (hashes, outcomes)) = rayon::join(
            || {
                report::add_site(&mut report, piece, site, &undecided);
                Listed::of(site, langs)
            },
            || {
                let outcomes = record::outcomes(site, &undecided);
                let hashes = settings.crawl.refresh.then(|| changes::pairs(&outcomes).collect());
                (hashes.unwrap_or_default(), Chunk::named(&outcomes))
            },
        );
        let contenders = settings.ngram.map(|_| piece.contenders(corpus)).transpose()?;
        let (kept, (coverage, doubt)) = (site.kept().map(|it| &it.pair), weigh(site, langs));
        Ok(Self {
            counts: Counts::of(site),
            page_pairs: kept.clone().cloned().collect(),
            cosines: contenders.into_iter().flatten().filter_map(by_cosine).collect(),
            written: Vec::new(),
            hashes,
            unfound: Unfound::of(langs, kept, site.recapture, &site.losses),
            coverage,
            doubt,
            listed,
            report,
            decisions: filter.decisions.met_in(&site.ids, &site.harvest),
            outcomes,
        })
    }
}

/// A site's share of the fields of a [`Corpus`] that have these names.
#[derive(Serialize, Deserialize)]
pub(super) struct Counts {
    pages: u64,
    page_pairs: u64,
    bilingual_pages: u64,
    sentence_pairs: u64,
    opted_out: u64,
    licences: BTreeMap<String, u64>,
    best_score: Option<f32>,
}

impl Counts {
    fn of(site: &Settled) -> Self {
        let (written, mut licences) = (|| site.written().map(|it| &it.pair), BTreeMap::new());
        for licence in written().filter_map(|pair| pair.licence.clone()) {
            *licences.entry(licence).or_default() += 1;
        }
        Self {
            pages: site.pages,
            page_pairs: site.kept().count() as u64,
            bilingual_pages: site.kept().filter(|pages| pages.apart.len() == 1).count() as u64,
            sentence_pairs: written().count() as u64,
            opted_out: written().filter(|it| it.flags.contains(Flags::OPTED_OUT)).count() as u64,
            licences,
            best_score: site.pairs.iter().map(|found| found.pair.score).reduce(f32::max),
        }
    }

    pub fn add_to(self, accounts: &mut Corpus) {
        accounts.pages += self.pages;
        accounts.page_pairs += self.page_pairs;
        accounts.bilingual_pages += self.bilingual_pages;
        accounts.sentence_pairs += self.sentence_pairs;
        accounts.opted_out += self.opted_out;
        for (licence, count) in self.licences {
            *accounts.licences.entry(licence).or_default() += count;
        }
        accounts.best_score =
            self.best_score.into_iter().chain(accounts.best_score).reduce(f32::max);
    }
}

/// How much of a site is translated. Where no pair of pages is kept, those that came nearest show why.
fn weigh(site: &Settled, langs: [Lang; 2]) -> (Coverage, Option<Doubt>) {
    let Harvest { units, pages } = &site.harvest;
    let kept = Coverage::of(units, site.kept());
    let doubt = match site.kept().next() {
        Some(_) => kept.doubt(langs),
        None => Coverage::of(units, pages).doubt(langs).filter(|it| *it != Doubt::Partial),
    };
    (kept, doubt)
}

fn by_cosine(Contender { src_url, trg_url, cosine, .. }: Contender) -> Option<PagePair> {
    Some(PagePair { src_url, trg_url, score: cosine?, evidence: Evidence::CONTENT })
}
