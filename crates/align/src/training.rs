//! Improving an aligner from its own alignments.

use foldhash::{HashMap, HashSet};

use crate::beads::{Aligner, Model, Opinions, Scale, WeighedBead};
use crate::knowledge::Knowledge;
use crate::lexicon::{Counts, Example, Lexicon, Table};
use crate::outside::{Encoder, OutsideError};
use crate::text::{Corpus, Embeddings, SRC, TRG, add_translations, cosine};

/// A bead teaches the lexicon only if no other reading comes within this many nats of it.
const SURE_MARGIN: f32 = 0.7;
/// The deep encoder is asked where another reading comes within this many nats of the best.
const DOUBT: f32 = 7.0;
/// The evidence of a typical translation's cosine, by the cheap encoder and by the deep one.
const ENCODER_NATS: f32 = 1.0;
const DEEP_NATS: f32 = 3.0;
/// Sure beads that an encoder's scale is fitted on.
const SCALE_SAMPLE: usize = 200;

/// Adds to a corpus what the translator and the encoder say of its sentences.
pub fn inform(corpus: &mut Corpus, knowledge: Knowledge) -> Result<(), OutsideError> {
    if corpus.totals.iter().any(|&(sentences, _)| sentences == 0) {
        return Ok(());
    }
    if let Some(translator) = knowledge.translator {
        add_translations(corpus, translator)?;
    }
    if let Some(encoder) = knowledge.encoder {
        let encode = |side: usize| {
            let lines = corpus.documents[side].iter().flatten();
            Embeddings::new(encoder, lines.map(|line| corpus.sentence(line).text))
        };
        corpus.embeddings = Some([encode(SRC)?, encode(TRG)?]);
    }
    Ok(())
}

/// An aligner with the counts that it rests on.
pub struct Learner<'a> {
    pub aligner: Aligner<'a>,
    /// What was known from elsewhere.
    prior: Counts,
    /// What the corpus itself has taught.
    learned: Counts,
    deep_encoder: Option<&'a dyn Encoder>,
}

impl<'a> Learner<'a> {
    pub fn new(corpus: &'a Corpus<'a>, knowledge: Knowledge<'a>) -> Self {
        let nothing = Lexicon::default();
        let known =
            knowledge.lexicon.map(|given| (given, &nothing)).into_iter().chain(knowledge.pool);
        let prior =
            known.map(|(lexicon, own)| lexicon.to_counts(own, corpus)).reduce(|a, b| a.plus(&b));
        let prior = prior.unwrap_or_else(|| Counts::empty(corpus));
        let (table, model) = (Table::new(corpus, &prior), Model::guess(corpus, &[]));
        Self {
            aligner: Aligner { corpus, table, model, scale: Scale::default() },
            prior,
            learned: Counts::empty(corpus),
            deep_encoder: knowledge.deep_encoder,
        }
    }

    /// Takes a first guess at how the lengths compare from whole documents.
    pub fn expect(&mut self, pairs: &[Example]) {
        self.aligner.model = Model::guess(self.aligner.corpus, pairs);
    }

    /// Replaces what the corpus taught before with what these alignments teach.
    pub fn learn(&mut self, pairs: &[Example], alignments: &[Vec<WeighedBead>]) {
        let corpus = self.aligner.corpus;
        let examples = examples(corpus, pairs, alignments);
        let model = || self.aligner.model.fit(corpus, pairs, alignments);
        (self.learned, self.aligner.model) =
            rayon::join(|| Counts::learn(corpus, &examples), model);
        self.aligner.table = Table::new(corpus, &self.learned.plus(&self.prior));
        if let Some(embeddings) = &corpus.embeddings {
            self.aligner.scale = fit_scale(corpus, embeddings, &sample(&examples), ENCODER_NATS);
        }
    }

    /// Aligns again with the deep encoder's opinion, if there is one, on the beads in doubt.
    pub fn deepen(
        &self,
        pairs: &[Example],
        alignments: &mut Vec<Vec<WeighedBead>>,
    ) -> Result<(), OutsideError> {
        let Some(encoder) = self.deep_encoder else { return Ok(()) };
        let corpus = self.aligner.corpus;
        let doubts = self.aligner.doubts(pairs, DOUBT);
        let sure = sample(&examples(corpus, pairs, alignments));
        let in_doubt = pairs.iter().zip(&doubts).flat_map(|(pair, beads)| {
            beads.iter().map(|lines| [SRC, TRG].map(|side| &pair[side][lines[side].clone()]))
        });
        let beads: Vec<Example> = sure.iter().copied().chain(in_doubt).collect();
        let texts =
            [SRC, TRG].map(|side| beads.iter().map(|b| corpus.text(b[side])).collect::<Vec<_>>());
        let encode = |side: usize| Embeddings::new(encoder, texts[side].iter().map(String::as_str));
        let embeddings = [encode(SRC)?, encode(TRG)?];
        let scale = fit_scale(corpus, &embeddings, &sure, DEEP_NATS);
        let mut evidence = beads[sure.len()..].iter().map(|&bead| {
            scale.evidence(similarity(corpus, &embeddings, bead), bead.map(<[_]>::len))
        });
        let opine =
            |beads: Vec<_>| beads.into_iter().zip(evidence.by_ref()).collect::<HashMap<_, _>>();
        let opinions: Vec<Opinions> = doubts.into_iter().map(opine).collect();
        *alignments = self.aligner.align_with(pairs, &opinions);
        Ok(())
    }

    /// What the corpus itself has taught.
    pub fn lexicon(&self) -> Lexicon {
        Lexicon::from_counts(self.aligner.corpus, &self.learned)
    }
}

/// The distinct beads that are sure, and are translations.
fn examples<'e>(
    corpus: &Corpus,
    pairs: &[Example<'e>],
    alignments: &[Vec<WeighedBead>],
) -> Vec<Example<'e>> {
    let mut taught = HashSet::default();
    let mut examples = Vec::new();
    for (&pair, beads) in pairs.iter().zip(alignments) {
        for found in beads.iter().filter(|found| found.margin >= SURE_MARGIN) {
            let sides = found.sides(pair);
            let hashes = sides.map(|lines| corpus.sentence(&lines[0]).hash);
            let foreign = sides.into_iter().flatten().any(|line| line.foreign);
            if !foreign && hashes[0] != hashes[1] && taught.insert(hashes) {
                examples.push(sides);
            }
        }
    }
    examples
}

/// One-to-one examples from all over the corpus, in twos that stand together.
fn sample<'e>(examples: &[Example<'e>]) -> Vec<Example<'e>> {
    let single: Vec<Example> =
        examples.iter().copied().filter(|e| e[SRC].len() + e[TRG].len() == 2).collect();
    let step = single.len().div_ceil(SCALE_SAMPLE).max(1);
    single.chunks_exact(2).step_by(step).flatten().copied().collect()
}

fn similarity(corpus: &Corpus, embeddings: &[Embeddings; 2], bead: Example) -> f32 {
    let [src, trg] = [SRC, TRG].map(|side| embeddings[side].get(&corpus.text(bead[side])));
    cosine(src, trg)
}

/// Sets each example against the one beside it, which is what an aligner has to tell apart.
fn fit_scale(
    corpus: &Corpus,
    embeddings: &[Embeddings; 2],
    sample: &[Example],
    nats: f32,
) -> Scale {
    let right: Vec<f32> = sample.iter().map(|&bead| similarity(corpus, embeddings, bead)).collect();
    let crossed = sample.chunks_exact(2).map(|two| [two[0][SRC], two[1][TRG]]);
    let wrong: Vec<f32> = crossed.map(|bead| similarity(corpus, embeddings, bead)).collect();
    Scale::fit(&right, &wrong, nats)
}
