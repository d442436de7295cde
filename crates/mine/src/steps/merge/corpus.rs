//! The accounts and the lesser files of one pair of languages, which the sites' portions add up to.

use std::cmp::Reverse;

use diglot_align::Coverage;
use diglot_core::{Draft, Evidence, Lang, PagePair, Stage, round_score};
use diglot_export::report::CorpusReport;
use diglot_export::{PAGE_COLUMNS, write_page_pair, write_row};
use diglot_job::accounts::corpus_name;
use diglot_job::{At, Result};
use diglot_measure::recall::MissedTally;
use diglot_publish::Spool;
use diglot_store::{OutputFolder, Sorter};

use super::changes::Comparison;
use super::lists::Lists;
use super::portion::Portion;
use crate::steps::Run;
use crate::steps::mine::Piece;
use crate::summary::{Corpus, Summary};

/// Page pairs that are sorted in memory.
const PAGE_PAIRS: usize = 1 << 17;

pub(super) struct CorpusFiles {
    langs: [Lang; 2],
    /// Only a refresh has one.
    comparison: Option<Comparison>,
    /// Only a run that splits its corpora or makes a data set has one.
    pub spool: Option<Spool>,
    pub accounts: Corpus,
    missed: MissedTally,
    coverage: Coverage,
    /// By the bits of the score, which for a positive number are in its order, and the addresses.
    page_pairs: Sorter<(Reverse<u32>, String, String), Evidence>,
    pages: Draft,
    cosines: Option<Draft>,
    lists: Lists,
}

impl CorpusFiles {
    /// They come with the file of the lexicon, which is summed apart.
    pub fn create(run: &Run, langs: [Lang; 2], output: &mut OutputFolder) -> Result<(Self, Draft)> {
        let (settings, name, work) = (run.settings, corpus_name(langs), run.work.folder());
        let mut table = |kind: &str| {
            let mut file = output.draft(&format!("{name}.{kind}.tsv"))?;
            write_row(&mut file, &PAGE_COLUMNS).at(output.path()).map(|()| file)
        };
        let (pages, cosines) =
            (table("pages")?, settings.ngram.map(|_| table("cosines")).transpose()?);
        let lexicon = output.draft(&format!("{name}.lexicon.tsv"))?;
        let files = Self {
            langs,
            comparison: (settings.crawl.refresh)
                .then(|| Comparison::with_last_run(&settings.output, langs))
                .flatten(),
            spool: Spool::new(settings, langs, &[], work),
            pages,
            cosines,
            lists: Lists::create(output, &name, work)?,
            page_pairs: Sorter::new(work, PAGE_PAIRS),
            missed: MissedTally::default(),
            coverage: Coverage::default(),
            accounts: Corpus { name, ..Corpus::default() },
        };
        Ok((files, lexicon))
    }

    /// Adds a portion to these and to the `report`. Pieces must come in order.
    pub fn add(
        &mut self,
        piece: &Piece,
        portion: Portion,
        report: &mut CorpusReport,
    ) -> Result<()> {
        portion.counts.add_to(&mut self.accounts);
        self.missed.add(portion.unfound);
        self.coverage.add(portion.coverage);
        portion.doubt.into_iter().for_each(|doubt| self.accounts.doubts.add(doubt, piece.name()));
        self.comparison.iter_mut().for_each(|comparison| comparison.add(&portion.hashes));
        report.extend(portion.report);
        for PagePair { src_url, trg_url, score, evidence } in portion.page_pairs {
            self.page_pairs.push((Reverse(score.to_bits()), src_url, trg_url), evidence)?;
        }
        if let Some(file) = &mut self.cosines {
            portion.cosines.iter().try_for_each(|it| write_page_pair(file, it)).at(file.path())?;
        }
        if let Some(spool) = &mut self.spool {
            portion.written.iter().try_for_each(|(id, pair)| spool.add(*id, pair, &[]))?;
        }
        self.lists.add(portion.listed)
    }

    /// Ends the files, and enters the corpus in its `report` and in the summary.
    pub fn finish(
        mut self,
        report: &mut CorpusReport,
        summary: &mut Summary,
    ) -> Result<Vec<Draft>> {
        let mut best_first = self.page_pairs.finish()?;
        while let Some(((Reverse(bits), src_url, trg_url), evidence)) = best_first.pop()? {
            let pair = PagePair { src_url, trg_url, score: f32::from_bits(bits), evidence };
            write_page_pair(&mut self.pages, &pair).at(&summary.settings.output)?;
        }
        let mut drafts;
        (drafts, report.lists) = self.lists.finish()?;
        drafts.extend([self.pages].into_iter().chain(self.cosines));

        let mut accounts = self.accounts;
        accounts.dropped = report.losses.totals().collect();
        accounts.aligned = accounts.sentence_pairs + accounts.dropped.total(Stage::Pair);
        accounts.changes = self.comparison.map(Comparison::finish);
        accounts.missed = self.missed.finish();
        accounts.why_empty = summary.explain_empty(&accounts, self.langs);
        accounts.coverage = self.coverage.shares().map(|shares| shares.map(round_score));
        report.notices.extend(accounts.doubts.sentences());
        report.notices.extend(accounts.why_empty.clone());
        report.licences = accounts.licences.clone();
        if accounts.missed.at_most > 0 {
            report.missed = accounts.missed.to_string();
        }
        summary.corpora.push(accounts);
        Ok(drafts)
    }
}
