//! Joining the rendered sites in order of name, which only appends and adds.

use diglot_export::report::{CorpusReport, Losses};
use diglot_job::filter::Decisions;
use diglot_job::{At, Event, Result};
use diglot_store::record::RecordWriter;

use super::corpus::CorpusFiles;
use super::render::{self, Rendered};
use super::report;
use super::shards::{Merge, Pass};
use super::texts::Texts;
use crate::steps::given::Unpaired;
use crate::steps::mine::Piece;

/// What the sites add up to.
pub(super) struct Join<'a> {
    merge: &'a Merge<'a>,
    pub texts: Texts,
    pub corpora: Vec<CorpusFiles>,
    /// Those that are no pages.
    pub records: Losses,
    pub record: RecordWriter,
    pub unpaired: Unpaired<'a>,
    /// The decisions that concern no site so far.
    pub unused: Decisions,
}

impl<'a> Join<'a> {
    pub fn new(merge: &'a Merge, texts: Texts, corpora: Vec<CorpusFiles>) -> Result<Self> {
        let (run, settings) = (merge.run, merge.run.settings);
        Ok(Self {
            merge,
            texts,
            corpora,
            records: Losses::default(),
            record: RecordWriter::create(&settings.output, &merge.corpora, &settings.keep)?,
            unpaired: Unpaired::new(&run.given),
            unused: run.filter.decisions.clone(),
        })
    }

    /// Adds every site, after doing what no task has done yet. Gives the report on each corpus.
    pub fn add_all(&mut self) -> Result<Vec<CorpusReport>> {
        let (merge, mut reports) = (self.merge, report::empty(self.merge));
        let passes = [Pass::Deal, Pass::Compare, Pass::Gather, Pass::Dedup];
        passes.into_iter().try_for_each(|pass| merge.complete(pass))?;
        // Where no task has rendered a shard, there is no need for files between.
        if merge.files(Pass::Render).iter().any(|file| file.exists()) {
            self.add_stored(&mut reports)?;
        } else {
            render::all(merge, merge.tasks(), &mut reports, |piece, it, sums| {
                self.add(piece, it, sums)
            })?;
        }
        Ok(reports)
    }

    fn add_stored(&mut self, reports: &mut [CorpusReport]) -> Result<()> {
        let merge = self.merge;
        merge.complete(Pass::Render)?;
        let shards = merge.files(Pass::Render).into_iter().map(|it| Ok(it.series(it.finished()?)));
        let mut shards = shards.collect::<Result<Vec<_>>>()?;
        for piece in merge.pieces(merge.tasks())? {
            let (piece, mut has_more) = (piece?, true);
            while has_more {
                let rendered = shards[piece.shard].pop()?;
                has_more = matches!(rendered, Rendered::Stretch(_));
                self.add(&piece, rendered, reports)?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        piece: &Piece,
        rendered: Rendered,
        reports: &mut [CorpusReport],
    ) -> Result<()> {
        let (run, site) = (self.merge.run, &piece.site);
        let rest = match rendered {
            Rendered::Stretch(it) => return self.texts.append(&it).at(&run.settings.output),
            Rendered::Rest(rest) => rest,
        };
        run.settings.hooks.check()?;
        self.records.extend(rest.records);
        if piece.number.0 == 0 {
            self.record.add_site(&site.domains, site.page_chunks(&run.work), &rest.dropped)?;
            (run.notify)(Event::Advanced(site.pages()));
        }
        for (corpus, portion) in rest.portions.into_iter().enumerate() {
            let [contenders, lexicon] = piece.chunks(corpus)?;
            self.record.add_outcomes(corpus, &portion.outcomes, &contenders, &lexicon)?;
            self.unpaired.strike(portion.page_pairs.iter());
            self.unused.strike(&portion.decisions);
            self.corpora[corpus].add(piece, portion, &mut reports[corpus])?;
        }
        Ok(())
    }
}
