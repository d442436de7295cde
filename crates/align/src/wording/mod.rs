//! Whether two texts translate each other, by what they say alone.
//!
//! The footing is the built-in word table, so the answer means the same on any input. Links that
//! the input itself taught count only where other pages or rows have proven them.

mod features;
mod matches;

use diglot_core::{Flags, has_stops, text_length};
use foldhash::HashMap;
use rayon::prelude::*;

use self::features::{Side, features};
pub use self::matches::Matcher;
use crate::lexicon::{Example, Table};
use crate::literals::{
    Agreement, code, compare_code, compare_numbers, numbers, without_clause_number,
};
use crate::models::{Models, Question};
use crate::text::{Corpus, Line, SRC, TRG, WordId};

/// The log odds of a text and its copy. It is no translation, and a rule says so, but it is right.
const COPY: f32 = 4.0;
/// Texts with less than these log odds, numbers and code aside, differ in more than those.
const OTHERWISE_ALIKE: f32 = -1.0;

/// What the texts of a pair show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wording {
    /// That they translate each other.
    pub log_odds: f32,
    /// Whether they would, but for their numbers or their code.
    pub flags: Flags,
}

/// How the numbers of a pair agree, and how its code does. No learning changes that.
pub type Literals = [Agreement; 2];

/// Those of a pair.
pub fn literals(corpus: &Corpus, sides: Example) -> Literals {
    let texts = sides.map(|lines| corpus.text(lines));
    let texts = [&*texts[SRC], &*texts[TRG]];
    let numbers = [SRC, TRG].map(|side| numbers(texts[side], corpus.langs[side].language()));
    [compare_numbers(numbers.each_ref()), compare_code(texts.map(code).each_ref())]
}

/// The wording of each pair, given the usual `ratio` of their lengths. One that comes many times,
/// as a menu does, is read once. Whoever reads the same pairs again may know their literals.
pub fn read(
    corpus: &Corpus,
    table: &Table,
    models: &Models,
    ratio: f32,
    pairs: &[Example],
    literals: Option<&[Literals]>,
) -> Vec<Wording> {
    let (mut known, mut distinct) = (HashMap::default(), Vec::new());
    let mut number = |&sides: &Example<'_>, position: usize| {
        *known.entry(corpus.key(sides)).or_insert_with(|| {
            distinct.push(position);
            distinct.len() - 1
        })
    };
    let numbers: Vec<usize> = pairs.iter().zip(0..).map(|(sides, at)| number(sides, at)).collect();
    let reader = || Reader {
        corpus,
        models,
        strengths: corpus.langs.map(|lang| models.languages.get(lang).strength),
        scales: [ratio.sqrt(), 1.0 / ratio.sqrt()],
        matcher: Matcher::new(&corpus.vocabulary, table),
        words: Default::default(),
        features: Vec::new(),
    };
    let distinct = distinct.into_par_iter().with_min_len(1024);
    let read: Vec<Wording> = distinct
        .map_init(reader, |it, at| it.read(pairs[at], literals.map(|all| all[at])))
        .collect();
    numbers.into_iter().map(|number| read[number]).collect()
}

struct Reader<'a> {
    corpus: &'a Corpus<'a>,
    models: &'a Models,
    strengths: [f32; 2],
    /// What each side's lengths are multiplied by to agree on average.
    scales: [f32; 2],
    matcher: Matcher<'a>,
    words: [Vec<WordId>; 2],
    features: Vec<f32>,
}

impl Reader<'_> {
    fn read(&mut self, sides: Example, known: Option<Literals>) -> Wording {
        let corpus = self.corpus;
        let texts = sides.map(|lines| corpus.text(lines));
        let texts = [&*texts[SRC], &*texts[TRG]];
        if texts[SRC] == texts[TRG] {
            return Wording { log_odds: COPY, flags: Flags::empty() };
        }
        let literals @ [numbers, code] = known.unwrap_or_else(|| literals(corpus, sides));
        let log_odds = self.weigh(sides, texts, literals, true);
        let mut flags = Flags::empty();
        flags.set(Flags::NUMBERS_DIFFER, numbers.differs);
        flags.set(Flags::CODE_DIFFERS, code.differs);
        if !flags.is_empty() && log_odds < OTHERWISE_ALIKE {
            let agreeing = literals.map(|it| Agreement { lacking: [0; 2], differs: false, ..it });
            if self.weigh(sides, texts, agreeing, false) < OTHERWISE_ALIKE {
                flags = Flags::empty();
            }
        }
        Wording { log_odds, flags }
    }

    /// The log odds by the published words, and by a translator's as far as those tell more.
    fn weigh(&mut self, sides: Example, texts: [&str; 2], literals: Literals, real: bool) -> f32 {
        let (corpus, models) = (self.corpus, self.models);
        let network = &models.networks[Question::Wording as usize];
        self.describe(sides, texts, literals, None);
        let own = match real {
            true => models.ask(Question::Wording, &self.features, || corpus.texts(sides)),
            false => network.log_odds(&self.features),
        };
        let is_translated = |line: &Line| !corpus.translated_words(line).is_empty();
        let Some(side) = (0..2).find(|&side| sides[side].iter().all(is_translated)) else {
            return own;
        };
        self.describe(sides, texts, literals, Some(side));
        let trust = self.strengths[side];
        trust * own + (1.0 - trust) * network.log_odds(&self.features)
    }

    /// Works out the features, with a translator's words in place of those of a `translated` side.
    fn describe(
        &mut self,
        sides: Example,
        texts: [&str; 2],
        [numbers, code]: Literals,
        translated: Option<usize>,
    ) {
        let corpus = self.corpus;
        for (side, words) in self.words.iter_mut().enumerate() {
            let all = sides[side].iter().flat_map(|line| match translated == Some(side) {
                true => corpus.translated_words(line),
                false => corpus.own_words(line),
            });
            words.clear();
            words.extend(all.filter(|&&word| corpus.vocabulary.is_lexical(word)));
        }
        let matches = self.matcher.compare([&self.words[SRC], &self.words[TRG]]);
        // Any two laws have the same numbers at the heads of their clauses.
        let bodies = texts.map(without_clause_number);
        let head =
            |side: usize| text_length(&texts[side][..texts[side].len() - bodies[side].len()]);
        if translated.is_some() {
            // A word that the translator gave too is no copy, but as near a translation as any.
            for found in matches.iter_mut().flatten().filter(|found| found.spelled >= 0.8) {
                (found.bits, found.spelled) = (0.0, 0.0);
            }
        }
        let sides = [SRC, TRG].map(|side| Side {
            text: bodies[side],
            matches: &matches[side],
            length: corpus.length(sides[side]).saturating_sub(head(side)) as f32
                * self.scales[side],
            strength: self.strengths[if translated == Some(side) { 1 - side } else { side }],
            has_stops: has_stops(corpus.langs[side]),
        });
        features(sides, numbers, code, &mut self.features);
    }
}
