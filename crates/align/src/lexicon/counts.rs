//! Learning word translations from aligned text, by competitive linking (Melamed, 2000).
//!
//! Terms that keep company across the examples are candidates. Within each example the strongest
//! candidates then claim their words, which leaves nothing for mere companions of a translation.
//! IBM Model 1 would do the same by many passes over every pair of words; this takes one, and its
//! integer counts can be pooled in any order.

use rayon::prelude::*;

use crate::rows::Rows;
use crate::sums::{Sums, keep_best, packed};
use crate::text::{Corpus, Line, NO_TERM, SRC, TRG, TermId, TermKind, WordId, on_both_sides};

/// Candidate translations for each source term.
const CANDIDATES: usize = 8;
/// The least association that makes a candidate.
const MIN_ASSOCIATION: f32 = 0.04;
/// The association granted to a term and itself before any evidence.
const SELF_ASSOCIATION: f32 = 0.3;
/// The association at which a word may join one that is already claimed, as in a compound.
const JOINING_ASSOCIATION: f32 = 0.25;

/// Source lines and the target lines that translate them.
pub type Example<'a> = [&'a [Line]; 2];

/// A link is proven once this many pages have made it. Two of them are then other pages than any
/// that it speaks for.
const PROVING_PAGES: u32 = 3;

/// An example, and the number of its page. A page's lessons stand together.
pub type Lesson<'a> = (Example<'a>, usize);

/// Two terms that translated each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub terms: [TermId; 2],
    /// The examples that link them.
    pub count: u32,
    /// Whether it comes from outside the corpus, or from [`PROVING_PAGES`] within it.
    pub is_proven: bool,
}

/// How often terms were seen in examples, and how often they were linked.
pub struct Counts {
    /// For each side and term, the examples that hold it.
    pub seen: [Vec<u32>; 2],
    /// In the order of their terms.
    pub links: Vec<Link>,
}

impl Counts {
    pub fn empty(corpus: &Corpus) -> Self {
        let none = vec![0; corpus.vocabulary.term_count()];
        Self { seen: [none.clone(), none], links: Vec::new() }
    }

    pub fn learn(corpus: &Corpus, lessons: &[Lesson]) -> Self {
        let [src, trg] = on_both_sides(|side| Bags::new(corpus, lessons, side));
        let candidates = associate(corpus, &src, &trg);
        let mut links = link(corpus, lessons, [&src, &trg], &candidates);
        // One link may only be the chance that proposed it, and proves nothing about its example.
        links.retain(|link| link.count > 1);
        links.sort_unstable();
        Self { seen: [src.seen, trg.seen], links }
    }

    /// These counts and another's together.
    pub fn plus(&self, other: &Self) -> Self {
        let sum = |side: usize| {
            self.seen[side].iter().zip(&other.seen[side]).map(|(a, b)| a.saturating_add(*b))
        };
        let mut links = [self.links.as_slice(), &other.links].concat();
        links.sort();
        links.dedup_by(|later, kept| {
            let same = later.terms == kept.terms;
            if same {
                kept.count = kept.count.saturating_add(later.count);
                kept.is_proven |= later.is_proven;
            }
            same
        });
        Self { seen: [sum(SRC).collect(), sum(TRG).collect()], links }
    }
}

/// One side of the examples, as distinct words and distinct terms.
struct Bags {
    words: Rows<WordId>,
    terms: Rows<TermId>,
    seen: Vec<u32>,
}

impl Bags {
    fn new(corpus: &Corpus, lessons: &[Lesson], side: usize) -> Self {
        let vocabulary = &corpus.vocabulary;
        let mut bags =
            Self { words: Rows::new(), terms: Rows::new(), seen: vec![0; vocabulary.term_count()] };
        let mut last_example = vec![usize::MAX; vocabulary.term_count()];
        let mut terms = Vec::new();
        for (number, (example, _)) in lessons.iter().enumerate() {
            let words = example[side].iter().flat_map(|line| &corpus.words[line.sentence]);
            bags.words.push(words.copied().filter(|&word| {
                let before = terms.len();
                terms.extend(vocabulary.terms(word).filter(|&term| {
                    std::mem::replace(&mut last_example[term as usize], number) != number
                }));
                terms.len() > before
            }));
            terms.iter().for_each(|&term| bags.seen[term as usize] += 1);
            // A sound only ever translates itself, so its company need not be counted.
            bags.terms.push(terms.drain(..).filter(|&t| vocabulary.kind(t) != TermKind::Sound));
        }
        bags
    }
}

/// For each source term, the target terms most associated with it.
fn associate(corpus: &Corpus, src: &Bags, trg: &Bags) -> Rows<(TermId, f32)> {
    let terms = corpus.vocabulary.term_count();
    let occurrences = src
        .terms
        .iter()
        .zip(0..)
        .flat_map(|(terms, example)| terms.iter().map(move |&term| (term, example)));
    let holders: Rows<u32> = Rows::grouped(terms, occurrences);
    let total = src.terms.len() as f32;
    let candidates = |together: &mut Sums, term: TermId| {
        let mut best = Vec::new();
        let own = src.seen[term as usize] as f32;
        if holders[term].len() > 1 {
            for &example in &holders[term] {
                trg.terms[example].iter().for_each(|&other| together.add(other, 1.0));
            }
            together.drain(|other, both| {
                let product = own * trg.seen[other as usize] as f32;
                // Nearly all fail this bound, which needs no root.
                if (both > 1.0) & (both * both > MIN_ASSOCIATION * MIN_ASSOCIATION * product) {
                    // The phi coefficient, less what one lucky meeting would give.
                    let association = (both - product / total - 0.9) / product.sqrt();
                    if association > MIN_ASSOCIATION {
                        best.push((other, association));
                    }
                }
            });
            keep_best(&mut best, CANDIDATES);
        }
        let theirs = trg.seen[term as usize] as f32;
        if term != NO_TERM && own > 0.0 && theirs > 0.0 {
            let floor = SELF_ASSOCIATION * own.min(theirs) / own.max(theirs);
            match best.iter_mut().find(|(other, _)| *other == term) {
                Some((_, association)) => *association += floor,
                None => best.push((term, floor)),
            }
        }
        best
    };
    let rows = (0..terms as TermId).into_par_iter().with_min_len(64);
    rows.map_init(|| Sums::new(terms), candidates).collect::<Vec<_>>().into_iter().collect()
}

/// Counts the examples and the pages in which each candidate wins its words.
fn link(
    corpus: &Corpus,
    lessons: &[Lesson],
    [src, trg]: [&Bags; 2],
    candidates: &Rows<(TermId, f32)>,
) -> Vec<Link> {
    const FREE: u32 = u32::MAX;
    let vocabulary = &corpus.vocabulary;
    let mut firsts = vec![0];
    candidates.iter().for_each(|row| firsts.push(firsts[firsts.len() - 1] + row.len()));
    let none = || vec![[0u32; 2]; firsts[candidates.len()]];
    let count = |range: &[u32]| {
        let mut counts = none();
        let mut last_example = vec![FREE; counts.len()];
        let mut place = vec![FREE; vocabulary.term_count()];
        let (mut bids, mut partners) = (Vec::new(), [Vec::new(), Vec::new()]);
        for &example in range {
            let words = [&src.words[example], &trg.words[example]];
            let trg_terms = || words[TRG].iter().zip(0..).map(|(&w, j)| (vocabulary.terms(w), j));
            trg_terms().for_each(|(terms, j)| terms.for_each(|term| place[term as usize] = j));
            for (&word, i) in words[SRC].iter().zip(0u32..) {
                for term in vocabulary.terms(word) {
                    for (rank, &(other, association)) in candidates[term].iter().enumerate() {
                        let j = place[other as usize];
                        if j != FREE {
                            bids.push((association, i, j, firsts[term as usize] + rank));
                        }
                    }
                }
            }
            trg_terms().for_each(|(terms, _)| terms.for_each(|term| place[term as usize] = FREE));
            bids.sort_unstable_by_key(|&(association, i, j, _)| {
                packed([!association.to_bits(), i, j])
            });
            for side in [SRC, TRG] {
                partners[side].clear();
                partners[side].resize(words[side].len(), FREE);
            }
            for (association, i, j, candidate) in bids.drain(..) {
                let held = [partners[SRC][i as usize], partners[TRG][j as usize]];
                let wins = held == [FREE; 2]
                    || (held.contains(&FREE) && association >= JOINING_ASSOCIATION);
                if wins {
                    partners[SRC][i as usize] = if held[SRC] == FREE { j } else { held[SRC] };
                    partners[TRG][j as usize] = if held[TRG] == FREE { i } else { held[TRG] };
                }
                if (wins || held[SRC] == j || held[TRG] == i) && last_example[candidate] != example
                {
                    let last = std::mem::replace(&mut last_example[candidate], example);
                    let page = |example: u32| lessons.get(example as usize).map(|lesson| lesson.1);
                    let [examples, pages] = &mut counts[candidate];
                    *examples += 1;
                    *pages += u32::from(page(last) != page(example));
                }
            }
        }
        counts
    };
    let examples: Vec<u32> = (0..src.words.len() as u32).collect();
    let counts = examples.par_chunks(2048).map(count).reduce(none, |mut sums, counts| {
        let added = sums.as_flattened_mut().iter_mut().zip(counts.as_flattened());
        added.for_each(|(sum, count)| *sum += count);
        sums
    });
    let pairs =
        candidates.iter().zip(0..).flat_map(|(row, term)| row.iter().map(move |c| [term, c.0]));
    let links = pairs.zip(counts);
    links
        .map(|(terms, [count, pages])| Link { terms, count, is_proven: pages >= PROVING_PAGES })
        .collect()
}
