//! The inline tags of a bead, each matched with its counterpart.

use diglot_core::{Document, InlineSpan, PairTags, for_each_word};
use diglot_words::{Code, TABLE};

use crate::lexicon::Example;
use crate::text::{Corpus, Line, SRC, TRG};

/// A text with more tags is a list of links, and its pair gets none.
const MAX_TAGS: usize = 64;
/// The pieces of a tag's words that are compared.
const MAX_PIECES: usize = 24;
/// What it counts that two tags stand at the same place among their kind, beside words that mean
/// the same. It decides only where those do not.
const ORDER: f32 = 0.25;

/// The tags of the `sides` of a bead, which stand in these documents and spell these texts.
pub fn tags(
    corpus: &Corpus,
    sides: Example,
    documents: [&Document; 2],
    texts: [&str; 2],
) -> PairTags {
    let spans = [SRC, TRG].map(|side| spans(corpus, sides[side], documents[side]));
    if spans.iter().any(|it| it.len() > MAX_TAGS) {
        return PairTags::default();
    }
    let numbers = numbers(&spans, texts);
    let [src, trg] = spans;
    PairTags::new(texts, [(1..).zip(src).collect(), numbers.into_iter().zip(trg).collect()])
}

/// The spans of some sentences, joined as [`Corpus::text`] joins them. One that reaches beyond them
/// is cut, and one that runs from one into the next stays whole.
fn spans(corpus: &Corpus, lines: &[Line], document: &Document) -> Vec<InlineSpan> {
    let (mut spans, mut offset) = (Vec::<InlineSpan>::new(), 0);
    // For each span of the block at hand that has been met, its position there and in `spans`.
    let mut met: Vec<(usize, usize)> = Vec::new();
    for line in lines {
        let sentence = corpus.sentence(line);
        let start = sentence.start as usize;
        if line.opens {
            met.clear();
        }
        for (position, span) in document.markup.of((sentence.block, line.kind)).iter().enumerate() {
            let Some(mut part) = span.within(start..start + sentence.text.len()) else { continue };
            part.bytes = offset + part.bytes.start..offset + part.bytes.end;
            if let Some(&(_, at)) = met.iter().find(|it| it.0 == position) {
                spans[at].bytes.end = part.bytes.end;
            } else {
                met.push((position, spans.len()));
                spans.push(part);
            }
        }
        offset += sentence.text.len() + usize::from(sentence.spaced);
    }
    spans
}

/// A tag, with what tells it from others of its kind.
struct Tagged<'a> {
    span: &'a InlineSpan,
    words: &'a str,
    codes: Vec<Code>,
    /// Its place among them, from 0 to 1.
    place: f32,
}

/// The number of each of the target's tags: that of the source's which it translates, or a new one.
/// The likeliest counterparts are matched first.
fn numbers(spans: &[Vec<InlineSpan>; 2], texts: [&str; 2]) -> Vec<usize> {
    let [src, trg] = [SRC, TRG].map(|side| {
        Vec::from_iter((0..spans[side].len()).map(|at| Tagged::new(&spans[side], at, texts[side])))
    });
    let mut rivals = Vec::new();
    for (i, ours) in src.iter().enumerate() {
        let alike =
            trg.iter().enumerate().filter(|it| it.1.span.tag.kind() == ours.span.tag.kind());
        rivals.extend(alike.map(|(j, theirs)| (ours.likeness(theirs), i + 1, j)));
    }
    rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut numbers = vec![None; trg.len()];
    for (_, number, at) in rivals {
        if numbers[at].is_none() && !numbers.contains(&Some(number)) {
            numbers[at] = Some(number);
        }
    }
    let mut fresh = src.len() + 1..;
    numbers.into_iter().filter_map(|number| number.or_else(|| fresh.next())).collect()
}

impl<'a> Tagged<'a> {
    fn new(spans: &'a [InlineSpan], at: usize, text: &'a str) -> Self {
        let (span, mut codes) = (&spans[at], Vec::new());
        let words = text.get(span.bytes.clone()).unwrap_or_default();
        for_each_word(&words.to_lowercase(), |word| {
            codes.extend(TABLE.pieces(word).take(MAX_PIECES - codes.len()).map(|it| it.1.code));
        });
        let count = |spans: &[InlineSpan]| {
            spans.iter().filter(|it| it.tag.kind() == span.tag.kind()).count()
        };
        Self { span, words, codes, place: (count(&spans[..at]) as f32 + 0.5) / count(spans) as f32 }
    }

    fn likeness(&self, other: &Self) -> f32 {
        let found = |ours: &[Code], theirs: &[Code]| {
            let nearest = ours.iter().filter_map(|a| theirs.iter().map(|b| a.distance(*b)).min());
            let likeness = nearest.map(|bits| ((44.0 - f32::from(bits)) / 20.0).clamp(0.0, 1.0));
            likeness.sum::<f32>() / ours.len().max(1) as f32
        };
        let words = match self.words == other.words {
            true => 1.5,
            false => (found(&self.codes, &other.codes) + found(&other.codes, &self.codes)) / 2.0,
        };
        let addresses = self.span.tag.href.as_deref().zip(other.span.tag.href.as_deref());
        let address = addresses.map_or(0.0, |(ours, theirs)| shared(ours, theirs));
        words + 2.0 * address - ORDER * (self.place - other.place).abs()
    }
}

/// The share of two addresses that is the same at their starts and ends, as all but a language is.
fn shared(ours: &str, theirs: &str) -> f32 {
    let start = ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count();
    let end = ours.bytes().rev().zip(theirs.bytes().rev()).take_while(|(a, b)| a == b).count();
    (start + end).min(ours.len().min(theirs.len())) as f32
        / ours.len().max(theirs.len()).max(1) as f32
}
