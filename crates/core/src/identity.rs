//! What makes two sentence pairs one.

use xxhash_rust::xxh3::xxh3_64;

use crate::letters::decompose_fully;
use crate::{SentencePair, compose, find_byte, find_byte_or_spaces, is_letter, is_mark};

/// A hash of the two texts, composed and with every run of white space as one space. Users store
/// these ids, so the recipe must never change.
pub fn pair_id(pair: &SentencePair) -> u64 {
    text_id([&pair.src, &pair.trg])
}

/// The [`pair_id`] of a source text and a target text.
pub fn text_id([src, trg]: [&str; 2]) -> u64 {
    verbatim_id([&compose(src), &compose(trg)])
}

/// The id of two texts as they are encoded, which is how the decisions of 0.1 name them.
pub fn verbatim_id(sides: [&str; 2]) -> u64 {
    let mut text = String::with_capacity(sides[0].len() + sides[1].len() + 4);
    for side in sides {
        if is_plainly_spaced(side.as_bytes()) {
            text.extend([side, " "]);
        } else {
            text.extend(side.split_whitespace().flat_map(|word| [word, " "]));
        }
        text.push('\t');
    }
    xxh3_64(text.as_bytes())
}

/// Whether the only white space is single spaces between words, which is much quicker to find out
/// than the words are.
fn is_plainly_spaced(text: &[u8]) -> bool {
    // The bytes that begin any other white space.
    let others = [0..=b' ' - 1, 0xc2..=0xc2, 0xe1..=0xe3];
    [text.first(), text.last()].iter().all(|end| end.is_some_and(|&byte| byte != b' '))
        && find_byte_or_spaces(text, &others).is_none()
}

/// A hash that pairs share if they differ only in digits, case, punctuation or spacing.
pub fn likeness_id([src, trg]: [&str; 2]) -> u64 {
    let mut letters = Vec::with_capacity(src.len() + trg.len() + 2);
    for text in [src, trg] {
        push_letters(&compose(text), &mut letters);
        letters.push(b'\t');
    }
    xxh3_64(&letters)
}

/// A hash that all spellings of a text share: unlike [`likeness_id`], it also ignores accents, vowel
/// points and the width of letters. A text without letters has none.
pub fn letters_id(text: &str) -> Option<u64> {
    let is_optional = |c: char| matches!(c, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{655}');
    let mut letters = Vec::with_capacity(text.len());
    push_letters(&decompose_fully(text).replace(is_optional, ""), &mut letters);
    (!letters.is_empty()).then(|| xxh3_64(&letters))
}

/// Upper case has one sigma and no sharp s, so it unites more spellings than lower case does.
fn push_letters(text: &str, letters: &mut Vec<u8>) {
    let mut rest = text;
    while !rest.is_empty() {
        let (ascii, other) =
            rest.split_at(find_byte(rest.as_bytes(), &[0x80..=0xff]).unwrap_or(rest.len()));
        // Each byte is written, and kept only if it is a letter, since a branch cannot foresee that.
        let mut length = letters.len();
        letters.resize(length + ascii.len(), 0);
        for byte in ascii.bytes() {
            letters[length] = byte & !0x20;
            length += usize::from(byte.is_ascii_alphabetic());
        }
        letters.truncate(length);
        let mut chars = other.chars();
        let letter = chars.next().filter(|&c| is_letter(c) || is_mark(c));
        for c in letter.into_iter().flat_map(char::to_uppercase) {
            letters.extend(c.encode_utf8(&mut [0; 4]).as_bytes());
        }
        rest = chars.as_str();
    }
}

/// Merges a repeat of a pair. The better-scored of the two gives the wording and the first origin.
pub fn absorb(kept: &mut SentencePair, mut other: SentencePair) {
    if other.score > kept.score {
        std::mem::swap(kept, &mut other);
    }
    kept.count = kept.count.saturating_add(other.count);
    kept.origins.extend(other.origins);
    kept.origins.truncate(SentencePair::MAX_ORIGINS);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Origin;

    fn pair(src: &str, trg: &str, score: f32, url: &str) -> SentencePair {
        let origins = vec![Origin { src_url: url.into(), trg_url: url.into() }];
        let (src, trg) = (src.into(), trg.into());
        SentencePair { src, trg, score, count: 1, origins, ..SentencePair::default() }
    }

    #[test]
    fn ids_ignore_the_kind_of_space_and_of_accent_and_nothing_else() {
        let id = |src, trg| pair_id(&pair(src, trg, 1.0, ""));
        assert_eq!(id("Take 5 mg.", "Prenez 5\u{a0}mg."), xxh3_64(b"Take 5 mg. \tPrenez 5 mg. \t"));
        assert_ne!(id("Take 5 mg.", "Prenez 5 mg."), id("Take 50 mg.", "Prenez 50 mg."));
        for space in (char::MIN..=char::MAX).filter(|c| c.is_whitespace()) {
            for text in [format!("a{space} b"), format!("{space}a b"), format!("a b{space}")] {
                assert_eq!(pair_id(&pair(&text, "c", 1.0, "")), id("a b", "c"), "{text:?}");
            }
        }
        assert_ne!(id("a b", "c"), id("a", "b c"));
        assert_eq!(id("Closed", "Ferme\u{301}"), id("Closed", "Fermé"));
    }

    #[test]
    fn likeness_ignores_digits_case_and_punctuation_and_spelling_ignores_accents_too() {
        let room = likeness_id(["Room 21, left.", "Salle 21, à gauche."]);
        assert_eq!(room, likeness_id(["ROOM ٢٢ - left", "SALLE 22 À GAUCHE !"]));
        assert_ne!(room, likeness_id(["Room 21, left.", "Salle 21, a gauche."]));
        assert_ne!(likeness_id(["a b", "c"]), likeness_id(["a", "b c"]));
        assert_ne!(likeness_id(["a", "कि"]), likeness_id(["a", "की"]));
        for [one, other] in
            [["L'été ﬁnit", "L’ETE FINIT."], ["Straße", "ＳＴＲＡＳＳＥ 2"], ["أَحمد", "احمد"]]
        {
            assert_eq!(letters_id(one), letters_id(other), "{one}");
        }
        assert_eq!(letters_id("12 %"), None);
    }

    #[test]
    fn a_merged_pair_has_the_best_score_and_both_origins() {
        let mut kept = pair("Yes", "Oui", 0.91, "a");
        absorb(&mut kept, pair("Yes", "Oui", 0.910_000_1, "b"));
        assert_eq!((kept.score, kept.count), (0.910_000_1, 2));
        assert_eq!(kept.origins.iter().map(|o| &*o.src_url).collect::<Vec<_>>(), ["b", "a"]);
    }
}
