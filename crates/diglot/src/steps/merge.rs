//! The merge step: the sites' results stream into the output files, and are counted on the way.
//!
//! It runs every time, since it is cheap and the user may have changed or removed those files.

use std::path::Path;

use diglot_core::{Contender, Evidence, Lang, Loss, PagePair, Reason, SentencePair, Stage};
use diglot_export::{LossWriter, TmxWriter, TsvWriter, write_page_pairs};

use diglot_measure::recall::MissedTally;

use super::mine::Yields;
use super::plan::Plan;
use super::repeats::Repeats;
use super::{Run, given, learn};
use crate::draft::Draft;
use crate::error::{At, Result};
use crate::event::Event;
use crate::output::OutputFolder;
use crate::summary::{Corpus, Summary};

const LOSSES: &str = "losses.tsv";

struct Merger<'a> {
    run: &'a Run<'a>,
    plan: &'a Plan<'a>,
    yields: &'a Yields,
    /// The output folder, which write errors name.
    folder: &'a Path,
    losses: LossWriter<&'a mut Draft>,
}

/// Writes every file but the summary. None is published yet, so a failure leaves the last run's.
pub(super) fn all(
    run: &Run,
    plan: &Plan,
    yields: &Yields,
    output: &OutputFolder,
    summary: &mut Summary,
) -> Result<Vec<Draft>> {
    let folder = &run.settings.output;
    let mut losses = output.draft(LOSSES)?;
    let mut merger =
        Merger { run, plan, yields, folder, losses: LossWriter::new(&mut losses).at(folder)? };
    for site in &plan.sites {
        let mut records = run.threads.install(|| site.dropped_records())?;
        records.sort_unstable();
        for loss in &records {
            summary.dropped.add(loss);
            merger.losses.write("", loss).at(folder)?;
        }
    }

    let mut drafts = Vec::new();
    let mut unpaired: Vec<_> = plan.given.iter().collect();
    for (position, langs) in run.settings.lang_pairs().enumerate() {
        let mut corpus = Corpus { name: format!("{}-{}", langs[0], langs[1]), ..Corpus::default() };
        let mut create = |extension| {
            let name = format!("{}.{extension}", corpus.name);
            summary.files.push(name.clone());
            output.draft(&name)
        };
        let [mut tmx, mut tsv] = [create("tmx")?, create("tsv")?];
        let [mut pages, mut lexicon] = [create("pages.tsv")?, create("lexicon.tsv")?];

        if run.settings.ngram.is_some() {
            let mut cosines = create("cosines.tsv")?;
            let mut all = Vec::new();
            for site in 0..plan.sites.len() {
                all.extend(yields.contenders(site, position)?.into_iter().filter_map(by_cosine));
            }
            write_page_pairs(&mut cosines, &all).at(folder)?;
            drafts.push(cosines);
        }

        let mut page_pairs =
            merger.write_corpus(position, langs, &mut corpus, &mut tmx, &mut tsv)?;
        page_pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| urls(a).cmp(&urls(b))));
        write_page_pairs(&mut pages, &page_pairs).at(folder)?;
        given::strike_found(&mut unpaired, &page_pairs);
        let learned = learn::sum((0..plan.sites.len()).map(|site| yields.lexicon(site, position)))?;
        learned.write_tsv(&mut lexicon).at(folder)?;

        corpus.why_empty = summary.explain_empty(&corpus, langs);
        summary.corpora.push(corpus);
        drafts.extend([tmx, tsv, pages, lexicon]);
    }
    if let Some(first) = unpaired.first() {
        let (count, src, trg) = (unpaired.len(), &first.src_url, &first.trg_url);
        let why = format!("a page is not in the input, or is in {LOSSES}");
        run.warn(
            summary,
            format!("{count} of the given pairs were not made, such as {src} {trg}: {why}"),
        );
    }
    summary.files.push(LOSSES.to_owned());
    drafts.push(losses);
    Ok(drafts)
}

fn by_cosine(Contender { src_url, trg_url, cosine, .. }: Contender) -> Option<PagePair> {
    Some(PagePair { src_url, trg_url, score: cosine?, evidence: Evidence::CONTENT })
}

fn urls(pair: &PagePair) -> (&str, &str) {
    (&pair.src_url, &pair.trg_url)
}

fn dropped(reason: Reason, pair: &SentencePair) -> Loss {
    let place = pair.origins.first().map_or("", |origin| &origin.src_url);
    Loss::new(reason, place, format!("{} ||| {} ||| {:.3}", pair.src, pair.trg, pair.score))
}

impl Merger<'_> {
    /// Writes the sentence pairs and losses of one corpus, and returns its page pairs.
    fn write_corpus(
        &mut self,
        position: usize,
        langs: [Lang; 2],
        corpus: &mut Corpus,
        tmx: &mut Draft,
        tsv: &mut Draft,
    ) -> Result<Vec<PagePair>> {
        let mut tmx = TmxWriter::new(tmx, langs).at(self.folder)?;
        let mut tsv = TsvWriter::new(tsv).at(self.folder)?;
        let mut repeats = Repeats::find(self.yields, self.plan.sites.len(), position)?;
        let (mut page_pairs, mut missed) = (Vec::new(), MissedTally::default());
        for site in 0..self.plan.sites.len() {
            let found = self.yields.get(site, position)?;
            corpus.pages += found.pages;
            corpus.bilingual_pages += found.bilingual_pages;
            missed.add_site(langs, &found.page_pairs, found.recapture, &found.losses);
            page_pairs.extend(found.page_pairs);
            for loss in &found.losses {
                if loss.reason.stage() == Stage::Pair {
                    corpus.aligned += u64::from(loss.count);
                }
                self.lose(corpus, loss)?;
            }
            for (id, mut pair) in
                self.yields.ids(site, position)?.into_iter().zip(found.sentence_pairs)
            {
                corpus.aligned += 1;
                if !repeats.stands_for_all(id, &mut pair) {
                    self.lose(corpus, &dropped(Reason::Repeat, &pair))?;
                    continue;
                }
                corpus.best_score = Some(pair.score.max(corpus.best_score.unwrap_or(0.0)));
                if let Some(reason) = self.run.filter.rejects(&pair, langs) {
                    self.lose(corpus, &dropped(reason, &pair))?;
                    continue;
                }
                corpus.sentence_pairs += 1;
                tmx.write(id, &pair).and_then(|()| tsv.write(id, &pair)).at(self.folder)?;
            }
            if position == 0 {
                (self.run.notify)(Event::Advanced(self.plan.sites[site].pages()));
            }
        }
        tmx.finish().at(self.folder)?;
        corpus.page_pairs = page_pairs.len() as u64;
        corpus.missed = missed.finish();
        Ok(page_pairs)
    }

    fn lose(&mut self, corpus: &mut Corpus, loss: &Loss) -> Result<()> {
        corpus.dropped.add(loss);
        self.losses.write(&corpus.name, loss).at(self.folder)
    }
}
