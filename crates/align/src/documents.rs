//! Aligning documents that are known to translate each other.

use diglot_core::{Bead, Document, Evidence, Harvest, Loss, PagePair, SentencePair};

use crate::Options;
use crate::beads::WeighedBead;
use crate::coverage::Coverage;
use crate::knowledge::Knowledge;
use crate::lexicon::Example;
use crate::outside::OutsideError;
use crate::pairs::{Aligned, gather, harvest};
use crate::phrases;
use crate::rows::Rows;
use crate::text::{Corpus, Cuts, Passage, SRC, TRG};
use crate::training::{Learner, inform};

/// Rounds of aligning and learning. Long texts have taught all that they can after fewer.
const ROUNDS: usize = 4;
const ROUNDS_IF_LONG: usize = 2;
const LONG: usize = 30_000;

/// What a block of a document is to the aligner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segments {
    /// Running text, to be split into sentences.
    Blocks,
    /// One sentence, which may even be empty, so that beads count as the lines of a file do.
    Lines,
}

/// The alignment of two documents.
#[derive(Debug)]
pub struct Alignment {
    /// Every sentence of both documents in one bead, in the order of the source.
    pub beads: Vec<Bead>,
    /// The distinct sentence pairs that break no rule, however low their scores.
    pub sentence_pairs: Vec<SentencePair>,
    /// The sentences that are in no such pair.
    pub losses: Vec<Loss>,
    /// How much of each document has a counterpart.
    pub coverage: Coverage,
    /// The texts of the beads, in which the documents are the one pair of pages.
    pub harvest: Harvest,
}

/// Aligns each source document with its target, learning from all of them together.
pub fn align<'a>(
    pairs: &[[&'a Document; 2]],
    segments: Segments,
    options: &Options,
    knowledge: Knowledge,
) -> Result<Vec<Alignment>, OutsideError> {
    let passages = |document: &&'a Document| -> Vec<Passage> {
        match segments {
            Segments::Lines => Passage::lines(&document.blocks).collect(),
            Segments::Blocks => document.blocks.iter().map(|it| Passage::new(it, false)).collect(),
        }
    };
    let passages: [Rows<Passage>; 2] =
        [SRC, TRG].map(|side| pairs.iter().map(|pair| passages(&pair[side])).collect());
    let mut cuts = Cuts::default();
    if let (Some(side), Segments::Blocks) = (phrases::side_without_stops(options.langs), segments) {
        let corpus = Corpus::new(&passages, options.langs, &cuts);
        let (learner, lines, alignments) = learn_and_align(&corpus, knowledge.at_hand());
        let pairs = lines.into_iter().zip(alignments.iter().map(Vec::as_slice));
        cuts = phrases::cut(&learner.aligner, side, &Vec::from_iter(pairs));
    }
    let mut corpus = Corpus::new(&passages, options.langs, &cuts);
    inform(&mut corpus, knowledge)?;
    let (learner, lines, mut alignments) = learn_and_align(&corpus, knowledge);
    learner.aligner.read(&lines, &mut alignments);
    learner.look_again(&lines, &mut alignments)?;

    let finish = |((&documents, lines), beads): ((&[&Document; 2], Example), Vec<WeighedBead>)| {
        let [src_url, trg_url] = documents.map(|document| document.url.clone());
        let pair = PagePair { src_url, trg_url, score: 1.0, evidence: Evidence::GIVEN };
        let aligned = Aligned { documents, lines, beads: &beads, pair, apart: Vec::new() };
        let lines = aligned.all_beads().into_iter().map(|(lines, _)| lines);
        let Harvest { units, pages } = harvest(&learner.aligner, vec![aligned], &options.keep);
        let beads = lines.zip(&pages[0].beads);
        let beads = beads.map(|([src, trg], it)| Bead { src, trg, score: it.score }).collect();
        let (sentence_pairs, losses) = gather(&units, &[&pages[0]], |_, pair| pair);
        let coverage = Coverage::of(&units, &pages);
        Alignment { beads, sentence_pairs, losses, coverage, harvest: Harvest { units, pages } }
    };
    Ok(pairs.iter().zip(lines.iter().copied()).zip(alignments).map(finish).collect())
}

/// The lines and the beads of each pair of a corpus's documents, and what they taught.
fn learn_and_align<'a>(
    corpus: &'a Corpus,
    knowledge: Knowledge<'a>,
) -> (Learner<'a>, Vec<Example<'a>>, Vec<Vec<WeighedBead>>) {
    let [src, trg] = &corpus.documents;
    let lines: Vec<Example> = src.iter().zip(trg.iter()).map(Into::into).collect();
    let mut learner = Learner::new(corpus, knowledge);
    learner.expect(&lines);
    for _ in 0..if src.item_count() > LONG { ROUNDS_IF_LONG } else { ROUNDS } {
        learner.learn(&lines, &learner.aligner.align(&lines));
    }
    let alignments = learner.aligner.align(&lines);
    (learner, lines, alignments)
}
