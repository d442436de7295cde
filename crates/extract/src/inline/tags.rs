//! Where bold, links and the like stand in a finished block.
//!
//! Tags must not change a text, so they take no part in making it. The pieces that they held are
//! looked for in the block afterwards, and a block in which one is missing gets no tags.

use diglot_address::redact;
use diglot_core::{Block, BlockKey, InlineSpan, InlineTag, is_private, mend_letters};

use super::Style;
use crate::blocks::is_blank;

/// The elements of HTML that are carried. `sup` and `sub` have become letters of the text.
const NAMES: [&str; 14] =
    ["a", "b", "strong", "i", "em", "u", "code", "kbd", "samp", "tt", "var", "cite", "dfn", "mark"];
/// A longer address holds data, and is left out of its link.
const MAX_HREF: usize = 2000;
/// A block with more spans gets none, since each of its sentences looks through them all.
const MAX_SPANS: usize = 1000;

/// Stands for the tags around a piece of text. The default is none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Nest(u32);

/// A piece of text as it was written, and the tags around it.
pub struct Piece<'a> {
    pub text: &'a str,
    pub nest: Nest,
    /// Whether it goes into its block as it is. Hidden text does not, and raised text changes.
    pub is_plain: bool,
}

/// Follows the tags of one document.
#[derive(Default)]
pub struct Tagger {
    /// For each nest but the default, the one around it and its innermost tag.
    nests: Vec<(Nest, InlineTag)>,
    /// Where in the current block each nest begins.
    starts: Vec<(usize, Nest)>,
    /// The spans of the finished blocks.
    found: Vec<(BlockKey, Vec<InlineSpan>)>,
}

impl Tagger {
    /// The nest within an element that stands in `outer`.
    pub fn within(&mut self, outer: Nest, name: &[u8], href: Option<&str>) -> Nest {
        let name = NAMES.iter().find(|it| it.as_bytes().eq_ignore_ascii_case(name));
        // An anchor with no address is only a target, and bold within bold says nothing.
        let name = name.filter(|&&name| name != "a" || href.is_some());
        let Some(name) = name.filter(|&&name| self.tags(outer).all(|it| it.name != name)) else {
            return outer;
        };
        let href = href.filter(|it| *name == "a" && it.len() <= MAX_HREF);
        let href = href.map(|it| redact(it.trim()).into_owned());
        self.nests.push((outer, InlineTag { name: name.to_string(), href }));
        Nest(self.nests.len() as u32)
    }

    /// The innermost first.
    fn tags(&self, nest: Nest) -> impl Iterator<Item = &InlineTag> {
        let entry = |nest: Nest| self.nests.get((nest.0 as usize).checked_sub(1)?);
        std::iter::successors(entry(nest), move |(outer, _)| entry(*outer)).map(|(_, tag)| tag)
    }

    /// Notes the nest of the text from this byte of the current block on.
    pub fn set(&mut self, at: usize, nest: Nest) {
        if nest != self.starts.last().map_or(Nest::default(), |it| it.1) {
            self.starts.push((at, nest));
        }
    }

    /// Notes that the current block has been cut back to this `length`.
    pub fn shorten(&mut self, length: usize) {
        self.starts.iter_mut().rev().take_while(|it| it.0 > length).for_each(|it| it.0 = length);
    }

    /// Ends the current block, whose `text` and `styles` have become these `blocks`.
    pub fn end(&mut self, text: &str, styles: &[(usize, Style)], blocks: &[Block]) {
        let starts = std::mem::take(&mut self.starts);
        if starts.is_empty() {
            return;
        }
        let cuts = starts.iter().map(|it| it.0).chain(styles.iter().map(|it| it.0));
        let mut cuts = Vec::from_iter(cuts.chain([0, text.len()]));
        cuts.sort_unstable();
        cuts.dedup();
        for block in blocks {
            let mut pieces = cuts.windows(2).map(|ends| Piece {
                text: &text[ends[0]..ends[1]],
                nest: in_force(&starts, ends[0]),
                is_plain: in_force(styles, ends[0]) == Style::default(),
            });
            self.find(block, &mut pieces);
        }
    }

    /// Takes as many of the `pieces` as make up a block, and notes their spans.
    pub fn find<'a>(&mut self, block: &Block, pieces: &mut impl Iterator<Item = Piece<'a>>) {
        let spans = placed(&block.text, pieces).map(|runs| self.spans(&block.text, &runs));
        if let Some(spans) = spans.filter(|it| (1..=MAX_SPANS).contains(&it.len())) {
            self.found.push((block.markup_key(), spans));
        }
    }

    /// The spans of a text, given where each run of it ends. A tag goes on for as long as it can,
    /// and holds no space at either end.
    fn spans(&self, text: &str, runs: &[(usize, Nest)]) -> Vec<InlineSpan> {
        let (mut spans, mut open, mut start) = (Vec::<InlineSpan>::new(), Vec::<usize>::new(), 0);
        for &(end, nest) in runs {
            let tags: Vec<&InlineTag> = self.tags(nest).collect();
            open.truncate(open.iter().take_while(|&&at| tags.contains(&&spans[at].tag)).count());
            let words = text[start..end].trim_start();
            if !words.is_empty() {
                for &tag in tags.iter().rev() {
                    if open.iter().all(|&at| spans[at].tag != *tag) {
                        open.push(spans.len());
                        spans.push(InlineSpan { tag: tag.clone(), bytes: end - words.len()..end });
                    }
                }
                let last = start + text[start..end].trim_end().len();
                open.iter().for_each(|&at| spans[at].bytes.end = last);
            }
            start = end;
        }
        spans
    }

    /// The spans of each block that has some. This starts a new document.
    pub fn take(&mut self) -> Vec<(BlockKey, Vec<InlineSpan>)> {
        std::mem::take(self).found
    }
}

/// The last of some `changes` at or before a byte.
fn in_force<T: Copy + Default>(changes: &[(usize, T)], at: usize) -> T {
    changes[..changes.partition_point(|it| it.0 <= at)].last().map_or_else(T::default, |it| it.1)
}

/// Where in `text` each piece ends, with its nest.
fn placed<'a>(
    text: &str,
    pieces: &mut impl Iterator<Item = Piece<'a>>,
) -> Option<Vec<(usize, Nest)>> {
    // What has become of the pieces that were not found lies before the next that is.
    let (mut runs, mut at, mut changed) = (Vec::new(), 0, None);
    while at < text.len() {
        let Some(piece) = pieces.next() else {
            runs.push((text.len(), changed?));
            break;
        };
        let (words, rest) = (cleaned(piece.text), &text[at..]);
        let gap = rest.len() - rest.trim_start_matches(is_blank).len();
        let gap = match changed {
            _ if words.is_empty() => {
                runs.push((at, piece.nest));
                continue;
            }
            _ if rest[gap..].starts_with(&words) => gap,
            _ if !piece.is_plain => {
                changed = changed.or(Some(piece.nest));
                continue;
            }
            Some(nest) => rest.find(&words).inspect(|gap| runs.push((at + gap, nest)))?,
            None => return None,
        };
        (at, changed) = (at + gap + words.len(), None);
        runs.push((at, piece.nest));
    }
    Some(runs)
}

/// A piece as a block would hold it.
fn cleaned(piece: &str) -> String {
    let piece = piece.replace(|c| matches!(c, '\u{ad}' | '\u{feff}') || is_private(c), "");
    let words = Vec::from_iter(piece.trim_matches(is_blank).split_ascii_whitespace());
    mend_letters(&words.join(" ")).into_owned()
}
