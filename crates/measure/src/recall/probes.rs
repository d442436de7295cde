//! Probe words: words so rare that a page which holds one is surely the page that was meant.

use diglot_core::{for_each_word, is_letter, is_mark};
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// Calls `each` with the words of a text that could be probes, in lower case.
pub fn words(text: &str, mut each: impl FnMut(&str)) {
    for_each_word(&fold(text), |word| {
        if word.chars().all(|c| is_letter(c) || is_mark(c)) {
            each(word);
        }
    });
}

/// Whether a text holds a word, in any case. It need not stand alone, since some scripts have no spaces.
pub fn holds_word(text: &str, word: &str) -> bool {
    fold(text).contains(&fold(word))
}

fn fold(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

/// How often each word of a corpus occurs.
#[derive(Default)]
pub struct Frequencies(HashMap<Box<str>, u64>);

impl Frequencies {
    /// Counts the words of a text.
    pub fn add(&mut self, text: &str) {
        words(text, |word| match self.0.get_mut(word) {
            Some(count) => *count += 1,
            None => drop(self.0.insert(word.into(), 1)),
        });
    }

    /// The words that occur exactly this often, in an order that makes any first part a fair sample.
    pub fn probes(self, frequency: u64) -> Vec<String> {
        let rare = self.0.into_iter().filter(|&(_, count)| count == frequency);
        let mut words: Vec<String> = rare.map(|(word, _)| word.into()).collect();
        words.sort_by_cached_key(|word| (xxh3_64(word.as_bytes()), word.clone()));
        words
    }
}
