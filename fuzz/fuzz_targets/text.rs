//! Language tags, words, sentences and addresses.
#![no_main]

use diglot_core::{Lang, for_each_word, split_sentences};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tags = ["en", "de", "th", "ja", "el"];
    let langs: [Lang; 2] = [0, 1].map(|i| tags[(text.len() + i) % tags.len()].parse().unwrap());
    let ink = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    let kept: usize = split_sentences(text, langs[0]).map(|range| ink(&text[range])).sum();
    assert_eq!(kept, ink(text));
    for_each_word(text, |word| assert!(!word.is_empty()));
    _ = (text.parse::<Lang>(), Lang::from_name(text));

    let (a, b) = text.split_once(' ').unwrap_or((text, text));
    _ = (diglot_address::canonical(a), diglot_address::site(a), diglot_address::resolve(a, b));
    _ = diglot_address::marked_language(a, &langs);
    _ = diglot_address::twins(&[a], &[b], langs);
});
