//! The sentences of one language, as words.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use diglot_core::{Lang, for_each_word, text_length};
use diglot_words::{Code, TABLE};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::grammar::{Grammar, Role};

/// The rarity of a word that the table lacks.
const UNKNOWN_RARITY: f32 = 13.0;
const COMPOUND_LETTERS: u32 = 10;

/// What stands between a word and the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Space,
    Hyphen,
    /// Punctuation or the start of the sentence, which no term crosses.
    Break,
}

/// A lower-case spelling.
pub struct Form {
    pub text: String,
    pub role: Role,
    pub is_general: bool,
    pub is_negation: bool,
    /// It is long and the table lacks it, so it may stand for several words.
    pub is_compound: bool,
    pub root: u32,
    pub lemma: u64,
    pub rarity: f32,
    /// The meanings of its pieces.
    pub codes: Vec<Code>,
}

/// A word in its sentence.
pub struct Word {
    bytes: Range<u32>,
    pub form: u32,
    pub role: Role,
    pub joint: Joint,
    pub is_capital: bool,
    pub is_lower: bool,
}

/// A use of a phrase: some words of one sentence.
#[derive(Clone, Copy)]
pub struct Use {
    pub sentence: u32,
    pub start: u8,
    pub end: u8,
}

impl Use {
    pub fn new(sentence: usize, words: Range<usize>) -> Self {
        Self { sentence: sentence as u32, start: words.start as u8, end: words.end as u8 }
    }

    pub fn range(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

pub struct Side<'a> {
    pub grammar: Grammar,
    pub texts: Vec<&'a str>,
    pub sentences: Vec<Vec<Word>>,
    pub forms: Vec<Form>,
    roots: HashMap<String, u32>,
}

/// Where the words of a text lie.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for_each_word(text, |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        spans.push(start..start + word.len());
    });
    spans
}

fn fold(word: &str) -> String {
    word.to_lowercase().replace('\u{ad}', "")
}

impl<'a> Side<'a> {
    pub fn new(texts: impl Iterator<Item = &'a str>, lang: Lang) -> Self {
        let (grammar, texts) = (Grammar::of(lang), Vec::from_iter(texts));
        let (mut forms, mut numbers, mut roots) =
            (Vec::new(), HashMap::default(), HashMap::default());
        let mut sentences = Vec::new();
        for text in &texts {
            let (mut words, mut end) = (Vec::new(), 0);
            for span in spans(text) {
                let spelling = &text[span.clone()];
                let form = *numbers.entry(fold(spelling)).or_insert_with_key(|word| {
                    forms.push(Form::new(word, &grammar, &mut roots));
                    forms.len() - 1
                });
                let joint = match &text[end..span.start] {
                    _ if words.is_empty() => Joint::Break,
                    "-" | "\u{2010}" | "\u{2011}" => Joint::Hyphen,
                    "" | " " | "\u{a0}" | "'" | "’" | "\u{f0b}" => Joint::Space,
                    _ => Joint::Break,
                };
                // `IT` and `OS` are no function words.
                let is_acronym = (2..=3).contains(&spelling.len())
                    && text.contains(char::is_lowercase)
                    && spelling.bytes().all(|it| it.is_ascii_uppercase());
                words.push(Word {
                    bytes: span.start as u32..span.end as u32,
                    form: form as u32,
                    role: if is_acronym { Role::Content } else { forms[form].role },
                    joint,
                    is_capital: spelling.starts_with(char::is_uppercase),
                    is_lower: spelling.starts_with(char::is_lowercase),
                });
                end = span.end;
            }
            sentences.push(words);
        }
        Self { grammar, texts, sentences, forms, roots }
    }

    pub fn root_count(&self) -> usize {
        self.roots.len()
    }

    pub fn form(&self, word: &Word) -> &Form {
        &self.forms[word.form as usize]
    }

    pub fn sentence(&self, at: Use) -> &[Word] {
        &self.sentences[at.sentence as usize]
    }

    pub fn words(&self, at: Use) -> &[Word] {
        &self.sentence(at)[at.range()]
    }

    /// A phrase as it is written.
    pub fn text(&self, at: Use) -> &'a str {
        let words = self.words(at);
        let bytes = words[0].bytes.start as usize..words[words.len() - 1].bytes.end as usize;
        &self.texts[at.sentence as usize][bytes]
    }

    /// What the forms of a phrase share, whatever function words join its words, unless they negate.
    pub fn key(&self, words: &[Word]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for (at, word) in words.iter().enumerate() {
            let (form, is_edge) = (self.form(word), at == 0 || at == words.len() - 1);
            if word.role == Role::Content || is_edge || form.is_negation {
                hasher.write_u64(form.lemma);
            }
        }
        hasher.finish()
    }

    /// Every run of up to `most` words of a sentence that no punctuation parts.
    pub fn phrases(&self, sentence: usize, most: usize) -> impl Iterator<Item = Use> {
        let words = &self.sentences[sentence];
        (0..words.len()).flat_map(move |start| {
            let more = words[start + 1..].iter().take(most - 1);
            let more = more.take_while(|word| word.joint != Joint::Break).count();
            (1..=1 + more).map(move |length| Use::new(sentence, start..start + length))
        })
    }

    /// Whether capitals within a sentence mark a phrase out as a name or a label.
    pub fn is_label(&self, at: Use) -> bool {
        let words = self.words(at);
        at.start > 0 && words[0].is_capital && words[words.len() - 1].is_capital
    }

    /// Whether a phrase has punctuation, or an end of its sentence, on both sides.
    pub fn stands_apart(&self, at: Use) -> bool {
        let edges = [at.start, at.end].map(|edge| self.sentence(at).get(usize::from(edge)));
        edges.iter().flatten().all(|word| word.joint == Joint::Break)
    }

    /// Whether a phrase begins or ends within a hyphenated word.
    pub fn splits_compound(&self, at: Use) -> bool {
        let edges = [at.start, at.end].map(|edge| self.sentence(at).get(usize::from(edge)));
        edges.iter().flatten().any(|word| word.joint == Joint::Hyphen)
    }

    /// The uses of each term in any inflection, or failing those of words with the same roots.
    pub fn find(&self, terms: &[String]) -> Vec<Vec<Use>> {
        let mut places = vec![Vec::new(); self.roots.len()];
        for (sentence, words) in self.sentences.iter().enumerate() {
            for (at, word) in words.iter().enumerate() {
                places[self.form(word).root as usize].push((sentence as u32, at as u8));
            }
        }
        let find = |term: &String| {
            let words: Vec<_> = spans(term).into_iter().map(|span| fold(&term[span])).collect();
            let roots = words.iter().map(|word| self.roots.get(&self.grammar.root(word)).copied());
            let roots: Vec<u32> = roots.collect::<Option<_>>()?;
            let lemmas: Vec<_> = words.iter().map(|word| lemma(word, &self.grammar)).collect();
            let rarest = roots.iter().map(|&root| &places[root as usize]).enumerate();
            let (offset, places) = rarest.min_by_key(|(_, places)| places.len())?;
            let is_parted = |words: &[Word]| words[1..].iter().any(|it| it.joint == Joint::Break);
            let has_stops = term.contains(|c: char| c.is_ascii_punctuation() && c != '-');
            let uses = places.iter().filter_map(|&(sentence, at)| {
                let start = usize::from(at).checked_sub(offset)?;
                let range = start..start + roots.len();
                let words = self.sentences[sentence as usize].get(range.clone())?;
                let is_alike = words.iter().map(|it| &self.form(it).root).eq(&roots);
                (is_alike && (has_stops || !is_parted(words)))
                    .then(|| Use::new(sentence as usize, range))
            });
            let (inflected, derived): (Vec<_>, Vec<_>) = uses
                .partition(|&at| self.words(at).iter().map(|it| &self.form(it).lemma).eq(&lemmas));
            Some(if inflected.is_empty() { derived } else { inflected })
        };
        terms.iter().map(|term| find(term).unwrap_or_default()).collect()
    }
}

fn lemma(word: &str, grammar: &Grammar) -> u64 {
    FixedState::default().hash_one(grammar.lemma(word))
}

impl Form {
    fn new(word: &str, grammar: &Grammar, roots: &mut HashMap<String, u32>) -> Self {
        let (next, role) = (roots.len() as u32, grammar.role(word));
        let pieces = TABLE.pieces(word);
        let pieces = pieces.filter(|(text, _)| *text == word || text_length(text) >= 4);
        Self {
            text: word.into(),
            role,
            is_general: grammar.is_general(word),
            is_negation: role != Role::Content && grammar.is_negation(word),
            is_compound: text_length(word) >= COMPOUND_LETTERS && TABLE.get(word).is_none(),
            root: *roots.entry(grammar.root(word)).or_insert(next),
            lemma: lemma(word, grammar),
            rarity: TABLE.get(word).map_or(UNKNOWN_RARITY, |piece| piece.rarity),
            codes: pieces.take(3).map(|(_, piece)| piece.code).collect(),
        }
    }
}
