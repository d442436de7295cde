//! Why a bead may be no pair for a corpus, however well it aligns.
//!
//! No rule asks for a least length: `Sign in` is as much a translation as any other.

use diglot_core::{BlockKind, Reason, find_byte, has_lost_letters, is_garbled, is_letter};

use crate::lexicon::Example;
use crate::text::{Corpus, SRC, TRG};

/// The rules that drop sentence pairs, in the order that they are tried. Each can be turned off.
pub const RULES: [Reason; 8] = [
    Reason::NoWords,
    Reason::Copy,
    Reason::Code,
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
            // Fonts such as Kruti Dev draw Hindi for Latin letters, which then look like no language at all.
            let lacks_script = |side: usize| {
                corpus.has_other_script[side]
                    && texts[side].chars().all(|c| c < '\u{370}' || !is_letter(c))
            };
            let is_foreign = sides.into_iter().flatten().any(|line| line.foreign);
            (is_foreign || lacks_script(SRC) || lacks_script(TRG)) && !words(SRC).eq(words(TRG))
        }
        Reason::Code => {
            let is_code = |side: usize| sides[side].iter().any(|line| line.kind == BlockKind::Code);
            let shared =
                || words(SRC).take(64).filter(|&word| words(TRG).take(64).any(|it| it == word));
            // Comments are translated, and some sites set prose in `<pre>`.
            (is_code(SRC) || is_code(TRG))
                && !words(SRC).eq(words(TRG))
                && !(texts.into_iter().all(is_prose) && 2 * shared().count() < words(SRC).count())
        }
        Reason::Garbled => {
            texts.into_iter().any(is_garbled)
                || has_lost_letters(texts[SRC], texts[TRG])
                || has_lost_letters(texts[TRG], texts[SRC])
                || leaks(texts)
        }
        Reason::TooLong => {
            texts.iter().any(|t| t.len() > MAX_CHARACTERS && t.chars().count() > MAX_CHARACTERS)
        }
        Reason::LengthRatio => src.max(trg) / MAX_LENGTH_RATIO > src.min(trg),
        _ => false,
    })
}

/// Whether a line of preformatted text is words, after the mark of a comment if it has one.
fn is_prose(line: &str) -> bool {
    let line = line.trim_matches(|c| "#/*;-<!> ".contains(c));
    let signs = line.chars().filter(|c| "=<>{}[]$_|\\/;#@\"".contains(*c)).count();
    let is_call =
        line.as_bytes().windows(2).any(|two| two[0].is_ascii_alphabetic() && two[1] == b'(');
    let is_setting =
        line.split(' ').next().is_some_and(|word| word.is_ascii() && word.ends_with(':'))
            && line.starts_with(|c: char| c.is_ascii_lowercase());
    signs <= line.len() / 40 && !is_call && !is_setting && (line.contains(' ') || !line.is_ascii())
}

/// Whether markup or a template shows on one side only. On both, the text is about it.
fn leaks(texts: [&str; 2]) -> bool {
    let marks = ["{{", "{%", "<?php", "&amp;", "&nbsp;", "&quot;", "&#", "</"];
    let openers = [b'{'..=b'{', b'<'..=b'<', b'&'..=b'&'];
    texts.iter().any(|text| find_byte(text.as_bytes(), &openers).is_some())
        && (marks.iter().any(|mark| texts[SRC].contains(mark) != texts[TRG].contains(mark))
            || has_entity(texts[SRC]) != has_entity(texts[TRG]))
}

/// Whether a text has the likes of `&ouml;`.
fn has_entity(text: &str) -> bool {
    text.split('&').skip(1).any(|rest| {
        let name = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        (3..=8).contains(&name) && rest[name..].starts_with(';')
    })
}
