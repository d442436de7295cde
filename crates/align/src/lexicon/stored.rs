//! A lexicon by spelling, which outlives the numbering of any one site.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::counts::{Counts, Link};
use crate::text::{Corpus, NO_TERM, SRC, TRG, TermKind, Vocabulary, for_each_token};

/// The first line of a lexicon file, which names its format and version.
const SIGNATURE: &str = "# diglot lexicon 1";
/// What a dictionary's entry counts as: enough to be believed, and few enough to be outvoted.
const DICTIONARY_LINKS: u32 = 4;
/// The most words of a phrase that are linked. In a longer one, which goes with which is unknown.
const PHRASE_WORDS: usize = 3;
/// The shorter words of a phrase are taken for articles and prepositions.
const CONTENT_BYTES: usize = 4;

/// Word translations with the counts behind them.
///
/// The counts are integers, so lexicons sum to the same in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    entries: BTreeMap<(String, String), Linked>,
}

/// The counts behind an entry of a [`Lexicon`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Linked {
    /// Sentence pairs in which the two terms translated each other.
    pub links: u32,
    /// Sentence pairs that held the source term, and the target term.
    pub seen: [u32; 2],
}

impl Linked {
    fn combine(self, other: Self, operation: fn(u32, u32) -> u32) -> Self {
        Self {
            links: operation(self.links, other.links),
            seen: [SRC, TRG].map(|side| operation(self.seen[side], other.seen[side])),
        }
    }
}

impl FromIterator<([String; 2], Linked)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = ([String; 2], Linked)>>(entries: I) -> Self {
        Self {
            entries: entries.into_iter().map(|(terms, counts)| (terms.into(), counts)).collect(),
        }
    }
}

impl Lexicon {
    /// Reads what [`write_tsv`](Self::write_tsv) wrote, or gives `None` for text of another kind.
    pub fn from_tsv(text: &str) -> Option<Result<Self, String>> {
        let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let (signature, _) = lines.next()?;
        signature.strip_prefix(SIGNATURE.trim_end_matches(char::is_numeric))?;
        if signature != SIGNATURE {
            return Some(Err(format!(
                "it opens with `{signature}`; this diglot reads `{SIGNATURE}`"
            )));
        }
        let parse = |line: &str| {
            let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
            let count = |column: usize| cells.get(column)?.parse().ok();
            let entry = Linked { links: count(3)?, seen: [count(4)?, count(5)?] };
            Some(((cells[0].to_owned(), cells[1].to_owned()), entry))
        };
        // Files may have been joined, each with its own heading.
        let rows = lines
            .filter(|(line, _)| !line.starts_with("# ") && !line.contains("\tlinks\tsrc_count"));
        let entries = rows.map(|(line, number)| {
            parse(line).ok_or_else(|| {
                format!("line {number}: expected two terms, a score and three counts")
            })
        });
        Some(entries.collect::<Result<_, _>>().map(|entries| Self { entries }))
    }

    /// A lexicon of a dictionary's words or short phrases, each with one translation.
    ///
    /// Stems are linked too, since a dictionary lists only one form of each word.
    pub fn from_dictionary(dictionary: impl IntoIterator<Item = [impl AsRef<str>; 2]>) -> Self {
        let mut vocabulary = Vocabulary::new();
        let mut links = BTreeMap::new();
        for texts in dictionary {
            let [src, trg] = texts.map(|text| content_words(text.as_ref(), &mut vocabulary));
            let count = DICTIONARY_LINKS / if src.len() * trg.len() == 1 { 1 } else { 2 };
            for (src, trg) in src.iter().flat_map(|src| trg.iter().map(move |trg| (src, trg))) {
                for terms in [[src[0], trg[0]], [src[1], trg[1]]] {
                    let most = links.entry(terms).or_insert(count);
                    *most = count.max(*most);
                }
            }
        }
        // Each further translation of a term makes every one of them less likely.
        let mut seen = [SRC, TRG].map(|_| vec![DICTIONARY_LINKS - 1; vocabulary.term_count()]);
        for terms in links.keys() {
            (0..2).for_each(|side| seen[side][terms[side] as usize] += 1);
        }
        let entries = links.into_iter().map(|(terms, links)| {
            let seen = [SRC, TRG].map(|side| seen[side][terms[side] as usize]);
            (terms.map(|term| vocabulary.spelling(term).to_owned()).into(), Linked { links, seen })
        });
        Self { entries: entries.collect() }
    }

    /// The same lexicon from the target language to the source language.
    pub fn reversed(self) -> Self {
        let entries = self.entries.into_iter().map(|((src, trg), Linked { links, seen })| {
            ((trg, src), Linked { links, seen: [seen[TRG], seen[SRC]] })
        });
        Self { entries: entries.collect() }
    }

    /// Each source term and target term, with their counts.
    pub fn entries(&self) -> impl Iterator<Item = ([&str; 2], Linked)> {
        self.entries.iter().map(|((src, trg), &counts)| ([src.as_str(), trg], counts))
    }

    /// The pairs of whole words that it holds.
    pub fn words(&self) -> impl Iterator<Item = [&str; 2]> {
        let terms = self.entries.keys().map(|(src, trg)| [src.as_str(), trg]);
        terms.filter(|terms| terms.iter().all(|term| TermKind::of(term) == TermKind::Word))
    }

    /// How many pairs of terms it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds the counts of another lexicon.
    pub fn add(&mut self, other: &Self) {
        for (terms, &entry) in &other.entries {
            let sum = self.entries.entry(terms.clone()).or_default();
            *sum = sum.combine(entry, u32::saturating_add);
        }
    }

    /// Keeps the entries that were linked most often.
    pub fn truncate(&mut self, max_entries: usize) {
        if self.len() > max_entries {
            let mut entries: Vec<_> = std::mem::take(&mut self.entries).into_iter().collect();
            entries.sort_by_key(|(_, entry)| Reverse(entry.links));
            self.entries = entries.into_iter().take(max_entries).collect();
        }
    }

    /// Writes the lexicon as tab-separated text: whole words first, and the commonest first.
    pub fn write_tsv(&self, mut out: impl Write) -> io::Result<()> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|((src, trg), entry)| {
            (TermKind::of(src).max(TermKind::of(trg)), Reverse(entry.links))
        });
        writeln!(out, "{SIGNATURE}\nsrc\ttrg\tscore\tlinks\tsrc_count\ttrg_count")?;
        for ((src, trg), &Linked { links, seen: [src_count, trg_count] }) in entries {
            let dice = 2.0 * f64::from(links) / (f64::from(src_count) + f64::from(trg_count));
            writeln!(out, "{src}\t{trg}\t{dice:.3}\t{links}\t{src_count}\t{trg_count}")?;
        }
        Ok(())
    }

    pub(crate) fn from_counts(corpus: &Corpus, counts: &Counts) -> Self {
        let vocabulary = &corpus.vocabulary;
        // Numbers, marks and sounds stand for themselves, which needs no entry.
        let is_news = |&&Link { terms: [src, trg], .. }: &&Link| {
            let published = corpus.is_attested(SRC, src) && corpus.is_attested(TRG, trg);
            published && (src != trg || vocabulary.kind(src) <= TermKind::Stem)
        };
        let entries = counts.links.iter().filter(is_news).map(|link| {
            let ([src, trg], links) = (link.terms, link.count);
            let seen = [counts.seen[SRC][src as usize], counts.seen[TRG][trg as usize]];
            let terms = (vocabulary.spelling(src).into(), vocabulary.spelling(trg).into());
            (terms, Linked { links, seen })
        });
        Self { entries: entries.collect() }
    }

    /// The entries whose terms both occur in `corpus`, in its numbering and less the counts of `part`.
    ///
    /// It goes by the corpus's terms, so that a small site pays little for a large lexicon.
    pub(crate) fn to_counts(&self, part: &Self, corpus: &Corpus) -> Counts {
        let (mut counts, mut first) = (Counts::empty(corpus), (String::new(), String::new()));
        for src in 0..corpus.vocabulary.term_count() as u32 {
            corpus.vocabulary.spelling(src).clone_into(&mut first.0);
            for (terms, entry) in
                self.entries.range(&first..).take_while(|(terms, _)| terms.0 == first.0)
            {
                let Some(trg) = corpus.vocabulary.term(&terms.1) else { continue };
                let entry = entry.combine(
                    part.entries.get(terms).copied().unwrap_or_default(),
                    u32::saturating_sub,
                );
                if entry.links == 0 {
                    continue;
                }
                counts.links.push(Link { terms: [src, trg], count: entry.links, is_proven: true });
                for (side, term) in [(SRC, src), (TRG, trg)] {
                    let seen = &mut counts.seen[side][term as usize];
                    *seen = entry.seen[side].max(entry.links).max(*seen);
                }
            }
        }
        counts.links.sort_unstable();
        counts
    }
}

/// The words of a dictionary's entry that carry its meaning, each as itself and as its stem.
fn content_words(text: &str, vocabulary: &mut Vocabulary) -> Vec<[u32; 2]> {
    let mut words = Vec::new();
    for_each_token(text, |token| {
        words.extend(token.contains(char::is_alphabetic).then_some(token))
    });
    let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
    words.retain(|word| word.len() >= longest.min(CONTENT_BYTES));
    if words.len() > PHRASE_WORDS {
        return Vec::new();
    }
    let terms = |token| {
        let word = vocabulary.add_word(token);
        let keys = vocabulary.keys(word);
        [keys[0], if keys[1] == NO_TERM { keys[0] } else { keys[1] }]
    };
    words.into_iter().map(terms).collect()
}
