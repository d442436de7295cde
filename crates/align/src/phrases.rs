//! Sentences for a language that has no stops.
//!
//! Thai parts both phrases and sentences with a space, so a splitter can only guess. Here each
//! sentence of the other side takes the run of phrases that says the same, and the text is cut there.

use std::ops::Range;

use diglot_core::{Lang, has_stops, text_length};
use rayon::prelude::*;

use crate::beads::{Aligner, WeighedBead};
use crate::lexicon::Example;
use crate::text::{Corpus, Cuts, Line, WordId, for_each_token};
use crate::wording::Matcher;

/// The most phrases in a sentence, and how far one may lie from where a first alignment put it.
const LONGEST: usize = 40;
const REACH: usize = 30;
/// A word that is matched better than this speaks for its phrase being in the sentence.
const NEUTRAL: f32 = 0.35;
/// The nats of a well matched word, and of ending where the splitter would.
const WORD: f32 = 3.0;
const GUESSED_END: f32 = 1.0;
/// The nats of equal lengths, and those lost for each unit between their roots.
const EQUAL_LENGTHS: f32 = 2.0;
const LENGTH: f32 = 1.8;
/// The nats of leaving out a sentence, and a phrase.
const OMISSIONS: [f32; 2] = [-2.5, -0.6];

struct Phrase {
    /// The hash of its block, and the byte of that at which it starts.
    block: u64,
    start: usize,
    length: f32,
    words: Vec<WordId>,
    /// Whether the splitter began a sentence here, and whether a block begins here.
    is_guessed: bool,
    opens: bool,
}

/// The side that has no stops, if the other has.
pub fn side_without_stops(langs: [Lang; 2]) -> Option<usize> {
    (0..2).find(|&side| !has_stops(langs[side]) && has_stops(langs[1 - side]))
}

/// Cuts that side of the aligned `pairs`. A block that several hold is cut by the first.
pub fn cut(aligner: &Aligner, side: usize, pairs: &[(Example, &[WeighedBead])]) -> Cuts {
    let matcher = || Matcher::new(&aligner.corpus.vocabulary, &aligner.table);
    let starts = pairs.par_iter().map_init(matcher, |matcher, &(lines, beads)| {
        let (phrases, firsts) = phrases(aligner.corpus, lines[side]);
        let ends = beads.iter().filter(|found| !found.moved);
        let posts = ends.map(|it| [it.lines[1 - side].end, firsts[it.lines[side].end]]);
        let band = band(posts, [lines[1 - side].len(), phrases.len()]);
        let starts = choose(aligner, matcher, side, lines[1 - side], &phrases, &band);
        let chosen = phrases.into_iter().zip(starts).filter(|(_, starts)| *starts);
        chosen.map(|(phrase, _)| (phrase.block, phrase.start)).collect::<Vec<_>>()
    });
    let (starts, mut cuts) = (starts.collect::<Vec<_>>().concat(), Cuts::default());
    for block in starts.chunk_by(|a, b| a.0 == b.0 && a.1 < b.1) {
        cuts.entry(block[0].0).or_insert_with(|| block.iter().map(|&(_, start)| start).collect());
    }
    cuts
}

/// The phrases of some lines, and the number of the first of each line and of none.
fn phrases(corpus: &Corpus, lines: &[Line]) -> (Vec<Phrase>, Vec<usize>) {
    let (mut phrases, mut firsts) = (Vec::new(), vec![0]);
    for line in lines {
        let sentence = corpus.sentence(line);
        let mut offset = 0;
        while offset < sentence.text.len() {
            // A phrase takes all the white space after it, so that none starts with any.
            let rest = &sentence.text[offset..];
            let space = rest.find(' ').filter(|_| !line.foreign).unwrap_or(rest.len());
            let text = &rest[..rest.len() - rest[space..].trim_start().len()];
            let (mut words, is_guessed) = (Vec::new(), offset == 0);
            for_each_token(text, |token| words.extend(corpus.vocabulary.word(token)));
            let (block, start) = (sentence.block, sentence.start as usize + offset);
            let (length, opens) = (text_length(text) as f32, is_guessed && line.opens);
            phrases.push(Phrase { block, start, length, words, is_guessed, opens });
            offset += text.len();
        }
        firsts.push(phrases.len());
    }
    (phrases, firsts)
}

/// For each number of sentences, the numbers of phrases that they may have taken. The `posts` are
/// such numbers from a first alignment.
fn band(posts: impl Iterator<Item = [usize; 2]>, size: [usize; 2]) -> Vec<Range<usize>> {
    let (mut centres, mut last) = (vec![0], [0, 0]);
    for post in posts.chain([size]) {
        let [sentences, phrases] = [0, 1].map(|side| post[side] - last[side]);
        centres.extend((1..=sentences).map(|taken| last[1] + taken * phrases / sentences));
        last = post;
    }
    let next = centres.iter().skip(1).chain([&size[1]]);
    let rows = centres.iter().zip(next);
    rows.map(|(centre, next)| centre.saturating_sub(REACH)..(next + REACH).min(size[1]) + 1)
        .collect()
}

/// For each phrase, whether a sentence starts there in the best division of them.
fn choose(
    Aligner { corpus, models, .. }: &Aligner,
    matcher: &mut Matcher,
    side: usize,
    sentences: &[Line],
    phrases: &[Phrase],
    band: &[Range<usize>],
) -> Vec<bool> {
    let [own, other] = [side, 1 - side].map(|side| models.languages.get(corpus.langs[side]));
    // The best score of each cell, and the cell that it is reached from.
    let mut best: Vec<Vec<(f32, [usize; 2])>> = Vec::new();
    for (i, row) in band.iter().enumerate() {
        let first = row.start.saturating_sub(LONGEST);
        let sentence = i.checked_sub(1).map(|last| &sentences[last]);
        let mut affinity = |phrase: &Phrase| {
            let mut words = [sentence.map_or(&[][..], |line| corpus.own_words(line)); 2];
            words[side] = &phrase.words;
            let matches = matcher.compare(words)[side].iter();
            matches.map(|it| WORD * it.weight * (it.best(own.strength) - NEUTRAL)).sum::<f32>()
        };
        let affinities: Vec<f32> = phrases[first..row.end - 1].iter().map(&mut affinity).collect();
        let wanted =
            sentence.map_or(0.0, |line| corpus.sentence(line).length as f32 / other.length);
        let above = |j: usize| {
            let (row, scores) = (band.get(i.checked_sub(1)?)?, best.last()?);
            Some(scores.get(j.checked_sub(row.start)?)?.0)
        };
        let mut scores: Vec<(f32, [usize; 2])> = Vec::new();
        for j in row.clone() {
            let mut ways = vec![(if i + j == 0 { 0.0 } else { f32::MIN }, [0, 0])];
            ways.extend(above(j).map(|score| (score + OMISSIONS[0], [i - 1, j])));
            ways.extend(scores.last().map(|left| (left.0 + OMISSIONS[1], [i, j - 1])));
            let is_guessed = phrases.get(j).is_none_or(|next| next.is_guessed);
            let (mut sum, mut length) = (if is_guessed { GUESSED_END } else { 0.0 }, 0.0);
            for start in (j.saturating_sub(LONGEST)..j).rev() {
                sum += affinities[start - first];
                length += phrases[start].length / own.length;
                let lengths = EQUAL_LENGTHS - LENGTH * (length.sqrt() - wanted.sqrt()).abs();
                ways.extend(above(start).map(|score| (score + sum + lengths, [i - 1, start])));
                if phrases[start].opens {
                    break;
                }
            }
            scores.extend(ways.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)));
        }
        best.push(scores);
    }

    // Text that no sentence took stays as the splitter had it.
    let mut starts: Vec<bool> = phrases.iter().map(|phrase| phrase.is_guessed).collect();
    starts.push(true);
    let [mut i, mut j] = [sentences.len(), phrases.len()];
    while i > 0 {
        let from = best[i][j - band[i].start].1;
        if from[0] < i && from[1] < j {
            starts[from[1]..j].fill(false);
            (starts[from[1]], starts[j]) = (true, true);
        }
        [i, j] = from;
    }
    starts
}
