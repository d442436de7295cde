//! Aligning documents that are known to translate each other.

use diglot_core::{Bead, Document, Evidence, Harvest, Loss, PagePair, SentencePair};

use crate::Options;
use crate::beads::WeighedBead;
use crate::knowledge::Knowledge;
use crate::lexicon::Example;
use crate::outside::OutsideError;
use crate::pairs::{Aligned, gather, harvest};
use crate::rows::Rows;
use crate::text::{Corpus, Passage, SRC, TRG};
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
}

/// Aligns each source document with its target, learning from all of them together.
pub fn align(
    pairs: &[[&Document; 2]],
    segments: Segments,
    options: &Options,
    knowledge: Knowledge,
) -> Result<Vec<Alignment>, OutsideError> {
    let passages: [Rows<Passage>; 2] = [SRC, TRG].map(|side| {
        let blocks = pairs.iter().map(|pair| pair[side].blocks.iter());
        blocks
            .map(|blocks| blocks.map(|block| Passage::new(block, segments == Segments::Lines)))
            .collect()
    });
    let mut corpus = Corpus::new(&passages, options.langs);
    inform(&mut corpus, knowledge)?;
    let lines = |number| [SRC, TRG].map(|side| &corpus.documents[side][number]);
    let lines: Vec<Example> = (0..pairs.len() as u32).map(lines).collect();
    let mut learner = Learner::new(&corpus, knowledge);
    learner.expect(&lines);
    let is_long = lines.iter().map(|pair| pair[SRC].len()).sum::<usize>() > LONG;
    for _ in 0..if is_long { ROUNDS_IF_LONG } else { ROUNDS } {
        learner.learn(&lines, &learner.aligner.align(&lines));
    }
    let mut alignments = learner.aligner.align(&lines);
    learner.deepen(&lines, &mut alignments)?;

    let finish = |((&documents, lines), beads): ((&[&Document; 2], Example), Vec<WeighedBead>)| {
        let [src_url, trg_url] = documents.map(|document| document.url.clone());
        let pair = PagePair { src_url, trg_url, score: 1.0, evidence: Evidence::GIVEN };
        let aligned = Aligned { documents, lines, beads: &beads, pair, apart: Vec::new() };
        let beads = aligned.scored_beads(&corpus);
        let Harvest { units, pages } = harvest(&corpus, vec![aligned], &options.keep);
        let (sentence_pairs, losses) = gather(&units, &[&pages[0]], |_, pair| pair);
        Alignment { beads, sentence_pairs, losses }
    };
    Ok(pairs.iter().zip(lines.iter().copied()).zip(alignments).map(finish).collect())
}
