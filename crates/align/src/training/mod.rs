//! Improving an aligner from its own alignments.

mod second_look;

use foldhash::HashSet;

use crate::beads::{Aligner, Model, Scale, WeighedBead};
use crate::knowledge::Knowledge;
use crate::lexicon::{Counts, Example, Lesson, Lexicon, Pairing, Table, priors};
use crate::models::Models;
use crate::outside::{Encoder, OutsideError};
use crate::text::{Corpus, Embeddings, SRC, TRG, add_translations, cosine};

/// A bead teaches the lexicon only if no other reading comes within this many nats of it.
pub const SURE_MARGIN: f32 = 0.7;
/// With fewer documents than this, each stretch of so many beads proves links as a page would.
const FEW_DOCUMENTS: usize = 8;
const STRETCH: usize = 24;
/// The evidence of a typical translation's cosine, by the cheap encoder.
const ENCODER_NATS: f32 = 1.0;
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
    /// What the word table suggests.
    priors: Vec<Pairing>,
    /// What was counted elsewhere.
    given: Counts,
    /// What the corpus itself has taught.
    learned: Counts,
    deep_encoder: Option<&'a dyn Encoder>,
}

impl<'a> Learner<'a> {
    pub fn new(corpus: &'a Corpus<'a>, knowledge: Knowledge<'a>) -> Self {
        let nothing = Lexicon::default();
        let known =
            knowledge.lexicon.map(|given| (given, &nothing)).into_iter().chain(knowledge.pool);
        let given =
            known.map(|(lexicon, own)| lexicon.to_counts(own, corpus)).reduce(|a, b| a.plus(&b));
        let given = given.unwrap_or_else(|| Counts::empty(corpus));
        let models = knowledge.models.unwrap_or_else(|| Models::built_in());
        let priors = priors(corpus, models.languages.strength(corpus.langs));
        let table = Table::new(corpus, &given, &priors);
        let model = Model::guess(corpus, &[], models.languages.ratio(corpus.langs));
        Self {
            aligner: Aligner { corpus, table, model, scale: Scale::default(), models },
            priors,
            given,
            learned: Counts::empty(corpus),
            deep_encoder: knowledge.deep_encoder,
        }
    }

    /// Takes a first guess at how the lengths compare from whole documents.
    pub fn expect(&mut self, pairs: &[Example]) {
        let Aligner { corpus, models, .. } = self.aligner;
        self.aligner.model = Model::guess(corpus, pairs, models.languages.ratio(corpus.langs));
    }

    /// Replaces what the corpus taught before with what these alignments teach.
    pub fn learn(&mut self, pairs: &[Example], alignments: &[Vec<WeighedBead>]) {
        let corpus = self.aligner.corpus;
        let lessons = lessons(corpus, pairs, alignments);
        let model = || self.aligner.model.fit(corpus, pairs, alignments);
        (self.learned, self.aligner.model) = rayon::join(|| Counts::learn(corpus, &lessons), model);
        self.aligner.table = Table::new(corpus, &self.learned.plus(&self.given), &self.priors);
        if let Some(embeddings) = &corpus.embeddings {
            self.aligner.scale = fit_scale(corpus, embeddings, &sample(&lessons), ENCODER_NATS);
        }
    }

    /// What the encoder, if there is one, adds to the log odds of a pair.
    pub fn encoder_evidence(&self, sides: Example) -> f32 {
        let Aligner { corpus, scale, .. } = self.aligner;
        let cosine = corpus.embeddings.as_ref().map(|vectors| similarity(corpus, vectors, sides));
        cosine.map_or(0.0, |cosine| scale.evidence(cosine, [1, 1]))
    }

    /// What the corpus itself has taught.
    pub fn lexicon(&self) -> Lexicon {
        Lexicon::from_counts(self.aligner.corpus, &self.learned)
    }
}

/// The beads that are sure, and are translations. A text teaches once, however often it is paired.
fn lessons<'e>(
    corpus: &Corpus,
    pairs: &[Example<'e>],
    alignments: &[Vec<WeighedBead>],
) -> Vec<Lesson<'e>> {
    let (mut taught, mut lessons) = ([SRC, TRG].map(|_| HashSet::default()), Vec::new());
    let stretch = if pairs.len() < FEW_DOCUMENTS { STRETCH } else { usize::MAX };
    let documents = pairs.iter().zip(alignments);
    let pages =
        documents.flat_map(|(&pair, beads)| beads.chunks(stretch).map(move |it| (pair, it)));
    for (page, (pair, beads)) in pages.enumerate() {
        for found in beads.iter().filter(|found| found.margin >= SURE_MARGIN) {
            let sides = found.sides(pair);
            let [src, trg] = sides.map(|lines| corpus.sentence(&lines[0]).hash);
            let foreign = sides.into_iter().flatten().any(|line| line.foreign);
            if !foreign && src != trg && taught[SRC].insert(src) && taught[TRG].insert(trg) {
                lessons.push((sides, page));
            }
        }
    }
    lessons
}

/// One-to-one examples from all over the corpus, in twos that stand together.
fn sample<'e>(lessons: &[Lesson<'e>]) -> Vec<Example<'e>> {
    let examples = lessons.iter().map(|&(example, _)| example);
    let single: Vec<Example> = examples.filter(|e| e[SRC].len() + e[TRG].len() == 2).collect();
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
