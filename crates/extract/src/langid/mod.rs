//! Language identification, by a model that is part of the program.
//!
//! `models/langid.md` says what the model learned from, and why no crate would do.

mod alphabets;
mod features;
mod labeller;
mod mixed;
mod model;
mod priors;
mod skim;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use diglot_core::Lang;
pub use labeller::Labeller;
use model::{Embedding, Model};

/// The characters that [`identify`] reads. Close relatives need a whole sentence.
const SAMPLE_LENGTH: usize = 400;

#[repr(C, align(64))]
struct CacheAligned<Bytes: ?Sized>(Bytes);

static FILE: &CacheAligned<[u8]> = &CacheAligned(*include_bytes!("../../models/langid.bin"));

static MODEL: LazyLock<Model<'static>> =
    LazyLock::new(|| Model::parse(&FILE.0).expect("the embedded model has the current format"));

/// The language of `text` and its probability, judged from the text alone. Text without letters
/// is [`Lang::UND`], with probability 0.
pub fn identify(text: &str) -> (Lang, f32) {
    let Some(reading) = Reader::default().read(text, SAMPLE_LENGTH) else {
        return (Lang::UND, 0.0);
    };
    let odds = (0..MODEL.langs.len())
        .map(|label| (-reading.shortfall(label) as f32 / MODEL.nat as f32).exp());
    (MODEL.langs[reading.best], odds.sum::<f32>().recip())
}

/// Whether the model can tell `lang` from other languages.
pub fn knows(lang: Lang) -> bool {
    MODEL.langs.iter().any(|&known| lang.accepts(known))
}

/// What the model makes of a text, before anything is known of its page.
#[derive(Clone, Copy)]
struct Reading {
    embedding: Embedding,
    /// The label that scores highest.
    best: usize,
    best_score: i32,
    /// The characters in the sample, those of East Asian scripts counting double.
    length: u32,
    /// Whether the sample is in Latin letters.
    is_latin: bool,
    signs: alphabets::Signs,
}

impl Reading {
    /// How far `label` scores below the best, in the model's units.
    fn shortfall(&self, label: usize) -> i64 {
        i64::from(self.best_score) - i64::from(MODEL.score(&self.embedding, label))
    }
}

/// Runs the model, keeping its buffers from one text to the next.
#[derive(Default)]
struct Reader {
    sample: Vec<char>,
    buckets: Vec<u32>,
}

impl Reader {
    /// Reads up to `limit` characters of `text`, unless it has no letters.
    fn read(&mut self, text: &str, limit: usize) -> Option<Reading> {
        features::take_sample(text, limit, &mut self.sample);
        self.drop_repeats();
        features::find_features(&self.sample, &mut self.buckets);
        if self.buckets.is_empty() {
            return None;
        }
        let embedding = MODEL.embed(&self.buckets);
        // A word of two syllables gives the model too little, but its script has only one language.
        let is_hangul = matches!(self.sample[1], '\u{ac00}'..='\u{d7a3}') && self.sample.len() < 8;
        let korean = || MODEL.langs.iter().position(|lang| lang.language() == "ko");
        let best = is_hangul.then(korean).flatten().unwrap_or_else(|| MODEL.best(&embedding));
        let length =
            self.sample.iter().map(|&c| if c < '\u{3000}' { 1 } else { 2 }).sum::<u32>() - 2;
        let is_latin = features::is_latin(self.sample[1]);
        Some(Reading {
            embedding,
            best,
            best_score: MODEL.score(&embedding, best),
            length,
            is_latin,
            signs: if is_latin { 0 } else { alphabets::signs(&self.sample) },
        })
    }

    /// Keeps each word once if the sample is a list such as `Page 1, Page 2`. Otherwise the model
    /// would take its guess from one word for the verdict of a hundred.
    fn drop_repeats(&mut self) {
        // The space and two letters that open the sample must come again.
        if self.sample.len() < 24 || !self.sample[1..].windows(3).any(|it| it == &self.sample[..3])
        {
            return;
        }
        let words = || self.sample.split(|&c| c == ' ').filter(|word| !word.is_empty());
        let Some(first) = words().next() else { return };
        if words().take(9).filter(|&word| word == first).count() < 3 {
            return;
        }
        let mut distinct: Vec<&[char]> = Vec::new();
        words().for_each(|word| distinct.extend(Some(word).filter(|_| !distinct.contains(&word))));
        self.sample = distinct
            .iter()
            .flat_map(|word| [&[' '], *word])
            .flatten()
            .chain(&[' '])
            .copied()
            .collect();
    }
}
