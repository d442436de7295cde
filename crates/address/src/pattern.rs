//! What turns an address into its twin's.

use diglot_core::Lang;

use crate::canonical::is_listed;
use crate::marker::language_word;

/// Extensions that a translation need not share with its original.
pub(crate) const DOCUMENT_TYPES: &str =
    "html htm pdf docx pptx xlsx odt odp ods epub srt vtt md mdx rst txt";

/// Comparing two addresses is quadratic in their words, so only this many are read.
const MAX_WORDS: usize = 48;

/// A word needs this many bytes to be recognised without its first or last letter.
const MIN_GLUED: usize = 5;

/// A run of letters and digits in an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    /// Whether it names the page's own language.
    pub is_marker: bool,
}

impl<'a> Word<'a> {
    /// The words of a canonical address in lower case, or none if they are too many.
    pub fn all(address: &'a str, lang: Lang) -> Vec<Self> {
        let marks = |text| language_word(text, &[lang]).is_some_and(|it| lang.accepts(it));
        let texts = split(address).filter(|text| !is_listed(DOCUMENT_TYPES, text));
        let words: Vec<_> = texts.map(|text| Self { text, is_marker: marks(text) }).collect();
        if words.len() > MAX_WORDS { Vec::new() } else { words }
    }

    /// The word less its first letter, and less its last: `eplan` and `fplan` share `plan`.
    pub fn trimmed(self) -> Option<[&'a str; 2]> {
        let text = self.text;
        (text.len() >= MIN_GLUED && text.is_ascii()).then(|| [&text[1..], &text[..text.len() - 1]])
    }
}

/// The runs of letters and digits in an address.
pub(crate) fn split(address: &str) -> impl Iterator<Item = &str> {
    address.split(|c: char| !c.is_alphanumeric()).filter(|text| !text.is_empty())
}

/// One difference between two addresses, leaving known markers aside.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit<'a> {
    /// The source's words and the target's. Either may be empty, and both are if only markers differ.
    Words([Vec<&'a str>; 2]),
    /// The first letter of a word, in the source and in the target.
    First([u8; 2]),
    /// The last letter of a word.
    Last([u8; 2]),
}

impl<'a> Edit<'a> {
    fn new(sides: [&[Word<'a>]; 2]) -> Self {
        if let [[a], [b]] = sides
            && let Some((short_a, short_b)) = a.trimmed().zip(b.trimmed())
        {
            let [a, b] = [a, b].map(|word| word.text.as_bytes());
            let (first, last) = ([a[0], b[0]], [a[a.len() - 1], b[b.len() - 1]]);
            if short_a[0] == short_b[0] && first.iter().all(u8::is_ascii_alphabetic) {
                return Self::First(first);
            }
            if short_a[1] == short_b[1] && last.iter().all(u8::is_ascii_alphabetic) {
                return Self::Last(last);
            }
        }
        Self::Words(
            sides.map(|words| words.iter().filter(|w| !w.is_marker).map(|w| w.text).collect()),
        )
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Words([from, to]) if from.is_empty() && to.is_empty())
    }
}

/// The edits that lead from a source's address to a target's, in order. It needs only the two
/// addresses, so pairs known by other means can be described in the same way.
#[derive(Debug)]
pub(crate) struct Pattern<'a> {
    pub edits: Vec<Edit<'a>>,
}

impl<'a> Pattern<'a> {
    /// The gaps in the longest sequence of words that the two addresses share.
    pub fn between(source: &[Word<'a>], target: &[Word<'a>]) -> Self {
        let mut shared = [[0u8; MAX_WORDS + 1]; MAX_WORDS + 1];
        for (i, a) in source.iter().enumerate().rev() {
            for (j, b) in target.iter().enumerate().rev() {
                shared[i][j] = if a.text == b.text {
                    shared[i + 1][j + 1] + 1
                } else {
                    shared[i + 1][j].max(shared[i][j + 1])
                };
            }
        }
        let mut edits = Vec::new();
        let mut close = |from: &[Word<'a>], to: &[Word<'a>]| {
            // Word for word where possible, so that a folder is learned apart from its neighbours.
            if from.len() == to.len() {
                edits.extend(from.chunks(1).zip(to.chunks(1)).map(|(a, b)| Edit::new([a, b])));
            } else {
                edits.push(Edit::new([from, to]));
            }
        };
        let (mut i, mut j, mut gap) = (0, 0, (0, 0));
        while i < source.len() && j < target.len() {
            if source[i].text == target[j].text {
                close(&source[gap.0..i], &target[gap.1..j]);
                (i, j) = (i + 1, j + 1);
                gap = (i, j);
            } else if shared[i + 1][j] >= shared[i][j + 1] {
                i += 1;
            } else {
                j += 1;
            }
        }
        close(&source[gap.0..], &target[gap.1..]);
        if !edits.iter().all(Edit::is_empty) {
            edits.retain(|edit| !edit.is_empty());
        }
        Self { edits }
    }
}
