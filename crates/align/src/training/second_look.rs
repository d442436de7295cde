//! A second look at doubtful beads, with evidence that the first search could not afford.

use foldhash::HashMap;

use super::{Learner, SURE_MARGIN, fit_scale, lessons, sample, similarity};
use crate::beads::{Lines, Opinions, WeighedBead, stretches};
use crate::lexicon::Example;
use crate::outside::{Encoder, OutsideError};
use crate::text::{Corpus, Embeddings, SRC, TRG};
use crate::wording::Wording;

/// A bead is in doubt where another reading comes within this many nats of it. With more lines than
/// the second, only pages with a bead that seems wrong are looked at again.
const DOUBT: f32 = 7.0;
const SECOND_LOOK_LINES: usize = 30_000;
/// What the log odds of a long bead's wording add to its evidence.
const WORDING_NATS: f32 = 1.5;
/// The evidence of a typical translation's cosine, by the deep encoder.
const DEEP_NATS: f32 = 16.0;
/// The letters of a typical sentence.
const SENTENCE: f32 = 120.0;
/// Two right pairs have a higher cosine together than apart, by about this much.
const MERGED_COSINE: f32 = 0.06;

impl Learner<'_> {
    /// Aligns again those stretches of the `alignments`, which have been read, that are in doubt.
    /// This time the wording of each rival bead counts, and the deep encoder's opinion of it.
    pub fn look_again(
        &self,
        pairs: &[Example],
        alignments: &mut [Vec<WeighedBead>],
    ) -> Result<(), OutsideError> {
        let corpus = self.aligner.corpus;
        let lines: usize = pairs.iter().map(|pair| pair[SRC].len()).sum();
        let is_cheap = lines <= SECOND_LOOK_LINES || self.deep_encoder.is_some();
        let is_doubtful = |found: &WeighedBead| match is_cheap {
            true => found.margin < DOUBT,
            false => found.margin < SURE_MARGIN && found.wording.log_odds < 0.0,
        };
        let sure = self.deep_encoder.map(|_| sample(&lessons(corpus, pairs, alignments)));
        // Nearly every new bead will have stood there before or been a rival, and is not read again.
        let (mut places, mut known) = (Vec::new(), HashMap::default());
        for (number, (&pair, beads)) in pairs.iter().zip(&mut *alignments).enumerate() {
            if beads.iter().any(is_doubtful) {
                let (open, taken) = stretches::reopen(pair, beads, DOUBT);
                places.extend(open.into_iter().map(|lines| (number, lines)));
                known.extend(taken.iter().map(|it| (corpus.key(it.sides(pair)), it.wording)));
            }
        }
        let part = |(number, lines): &(usize, Lines)| {
            [SRC, TRG].map(|side| &pairs[*number][side][lines[side].clone()])
        };
        let pairs: Vec<Example> = places.iter().map(part).collect();
        let doubts = self.aligner.doubts(&pairs, DOUBT);
        let rivals = pairs.iter().zip(&doubts).flat_map(|(pair, beads)| {
            beads.iter().map(|lines| [SRC, TRG].map(|side| &pair[side][lines[side].clone()]))
        });
        let rivals: Vec<Example> = rivals.collect();
        // The wording of a long bead says more.
        let weigh = |(wording, sides): (Wording, &Example)| {
            let length = (corpus.length(sides[SRC]) + corpus.length(sides[TRG])) as f32;
            WORDING_NATS * length / (length + 200.0) * wording.log_odds.clamp(-6.0, 10.0)
        };
        let read = self.aligner.wording(&rivals);
        let mut evidence: Vec<f32> = read.iter().copied().zip(&rivals).map(weigh).collect();
        if let Some((encoder, sure)) = self.deep_encoder.zip(sure) {
            let opinions = deep_opinions(corpus, encoder, &sure, &rivals)?;
            evidence.iter_mut().zip(opinions).for_each(|(sum, opinion)| *sum += opinion);
        }
        let mut evidence = evidence.into_iter();
        let opine = |beads: Vec<_>| beads.into_iter().zip(evidence.by_ref()).collect();
        let opinions: Vec<Opinions> = doubts.into_iter().map(opine).collect();
        let mut again = self.aligner.align_with(&pairs, &opinions);

        known.extend(rivals.into_iter().map(|sides| corpus.key(sides)).zip(read));
        let mut unread = Vec::new();
        for (&pair, beads) in pairs.iter().zip(&mut again) {
            for found in beads {
                match known.get(&corpus.key(found.sides(pair))) {
                    Some(&wording) => found.wording = wording,
                    None => unread.push((found.sides(pair), found)),
                }
            }
        }
        let read = self.aligner.wording(&Vec::from_iter(unread.iter().map(|it| it.0)));
        unread.into_iter().zip(read).for_each(|((_, found), read)| found.wording = read);
        for ((number, lines), found) in places.iter().zip(again) {
            stretches::put_back(&mut alignments[*number], lines, found);
        }
        alignments.iter_mut().for_each(|beads| beads.sort_by_key(|it| it.lines[SRC].start));
        Ok(())
    }
}

/// The evidence of a deep encoder for each of the `beads`, on a scale that `sure` ones set.
fn deep_opinions(
    corpus: &Corpus,
    encoder: &dyn Encoder,
    sure: &[Example],
    beads: &[Example],
) -> Result<Vec<f32>, OutsideError> {
    let encode = |side: usize| {
        let texts: Vec<_> = sure.iter().chain(beads).map(|bead| corpus.text(bead[side])).collect();
        Embeddings::new(encoder, texts.iter().map(|text| &**text))
    };
    let embeddings = [encode(SRC)?, encode(TRG)?];
    let scale = fit_scale(corpus, &embeddings, sure, DEEP_NATS);
    let opinion = |&bead: &Example| {
        // It counts by the text that both sides have, or a merge would gain by taking in a caption.
        let sentences = corpus.length(bead[SRC]).min(corpus.length(bead[TRG])) as f32 / SENTENCE;
        let flattery = MERGED_COSINE * (bead[SRC].len().min(bead[TRG].len()) - 1) as f32;
        sentences * scale.evidence(similarity(corpus, &embeddings, bead) - flattery, [1, 1])
    };
    Ok(beads.iter().map(opinion).collect())
}
