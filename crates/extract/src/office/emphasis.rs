//! The bold, italics, underlining and links of a paragraph.

use std::rc::Rc;

use crate::blocks::Blocks;
use crate::inline::tags::{Nest, Piece};

/// The names of the tags for what an [`Emphasis`] holds.
const NAMES: [&str; 3] = ["b", "i", "u"];

/// Whether a text is bold, in italics and underlined, as far as a style says.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Emphasis([Option<bool>; 3]);

impl Emphasis {
    /// Turns one of them on or off, by the name that HTML and Word share.
    pub fn of(name: &str, is_on: bool) -> Self {
        Self(NAMES.map(|it| (it == name).then_some(is_on)))
    }

    /// This, with what it leaves open taken from `base`.
    pub fn over(self, base: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at].or(base.0[at])))
    }
}

/// How a run of text looks, and where it leads.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub emphasis: Emphasis,
    pub link: Option<Rc<str>>,
}

/// Where in a paragraph each look begins.
#[derive(Default)]
pub struct Looks(Vec<(usize, Look)>);

impl Looks {
    pub fn set(&mut self, at: usize, look: Look) {
        if self.0.last().map_or(look != Look::default(), |it| it.1 != look) {
            self.0.push((at, look));
        }
    }

    /// Makes room for one byte.
    pub fn insert(&mut self, at: usize) {
        self.0.iter_mut().rev().take_while(|it| it.0 > at).for_each(|it| it.0 += 1);
    }

    /// Gives tags to all but the first `kept` blocks, which were made of `text`.
    pub fn tag(&self, text: &str, blocks: &mut Blocks, kept: usize) {
        let Some(tagger) = blocks.tagger.as_mut().filter(|_| !self.0.is_empty()) else { return };
        let nests = self.0.iter().map(|(start, Look { emphasis, link })| {
            let outer = tagger.within(Nest::default(), b"a", link.as_deref());
            // A link is underlined as a matter of course.
            let names = NAMES.iter().zip(emphasis.0).take(if link.is_some() { 2 } else { 3 });
            let names = names.filter(|it| it.1 == Some(true));
            (
                *start,
                names.fold(outer, |nest, (name, _)| tagger.within(nest, name.as_bytes(), None)),
            )
        });
        let runs: Vec<_> = [(0, Nest::default())].into_iter().chain(nests).collect();
        let ends = self.0.iter().map(|it| it.0).chain([text.len()]);
        let pieces = runs.into_iter().zip(ends).flat_map(|((start, nest), end)| {
            text[start..end].split('\n').map(move |text| Piece { text, nest, is_plain: true })
        });
        blocks.tag_from(kept, pieces);
    }
}

/// Where a field leads, if its instruction is such as `HYPERLINK "page.html" \l "top"`.
pub fn linked_by(instruction: &str) -> Option<Rc<str>> {
    let rest = instruction.trim_start().strip_prefix("HYPERLINK")?;
    let mut words = rest.split('"').enumerate().flat_map(|(at, part)| {
        part.split(move |c: char| at % 2 == 0 && c.is_whitespace()).filter(|it| !it.is_empty())
    });
    let address = words.clone().next().filter(|it| !it.starts_with('\\')).unwrap_or_default();
    let anchor = words.find(|it| *it == "\\l").and_then(|_| words.next());
    Some(with_anchor(address, anchor))
}

/// An address, with the name of a place in its page.
pub fn with_anchor(address: &str, anchor: Option<&str>) -> Rc<str> {
    anchor.map_or_else(|| address.into(), |anchor| format!("{address}#{anchor}").into())
}
