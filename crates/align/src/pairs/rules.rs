//! Why a bead may be no pair for a corpus, however well it aligns.
//!
//! No rule asks for a least length: `Sign in` is as much a translation as any other.

use diglot_core::{Reason, find_byte};

use crate::lexicon::Example;
use crate::text::{Corpus, SRC, TRG};

/// The rules that drop sentence pairs, in the order that they are tried. Each can be turned off.
pub const RULES: [Reason; 7] = [
    Reason::NoWords,
    Reason::Copy,
    Reason::WrongLanguage,
    Reason::Garbled,
    Reason::TooLong,
    Reason::LengthRatio,
    Reason::Outscored,
];

/// The longest segment that translation-memory tools commonly import.
const MAX_CHARACTERS: usize = 2000;
const MAX_LENGTH_RATIO: u32 = 3;
/// Added to both lengths, since short texts differ by any ratio.
const LENGTH_ALLOWANCE: u32 = 15;

/// The first rule that a bead breaks on its own, of those that are not kept off.
pub fn broken(
    corpus: &Corpus,
    sides: Example,
    texts: [&str; 2],
    keep: &[Reason],
) -> Option<Reason> {
    let words = |side: usize| {
        let words = sides[side].iter().flat_map(|line| corpus.own_words(line));
        words.filter(|&&word| corpus.vocabulary.is_lexical(word))
    };
    let [src, trg] = sides.map(|lines| corpus.length(lines).saturating_add(LENGTH_ALLOWANCE));
    RULES.into_iter().filter(|rule| !keep.contains(rule)).find(|rule| match rule {
        Reason::NoWords => words(SRC).next().is_none() || words(TRG).next().is_none(),
        Reason::Copy => words(SRC).next().is_some() && words(SRC).eq(words(TRG)),
        // A copy is in the wrong language too, but has its own rule.
        Reason::WrongLanguage => {
            sides.into_iter().flatten().any(|line| line.foreign) && !words(SRC).eq(words(TRG))
        }
        Reason::Garbled => texts.iter().any(|text| text.contains("\u{fffd}")) || leaks(texts),
        Reason::TooLong => {
            texts.iter().any(|t| t.len() > MAX_CHARACTERS && t.chars().count() > MAX_CHARACTERS)
        }
        Reason::LengthRatio => src.max(trg) / MAX_LENGTH_RATIO > src.min(trg),
        _ => false,
    })
}

/// Whether markup or a template shows on one side only. On both, the text is about it.
fn leaks(texts: [&str; 2]) -> bool {
    let marks = ["{{", "{%", "<?php", "&amp;", "&nbsp;", "&quot;", "&#", "</"];
    let openers = [b'{'..=b'{', b'<'..=b'<', b'&'..=b'&'];
    texts.iter().any(|text| find_byte(text.as_bytes(), &openers).is_some())
        && marks.iter().any(|mark| texts[SRC].contains(mark) != texts[TRG].contains(mark))
}
