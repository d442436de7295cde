//! Where text is parted though no block ends and the source has no space.

use diglot_core::is_unspaced;

use super::tag::Tag;
use crate::blocks::Blocks;
use crate::content::layout::Node;

/// What lies between the last text and the next, the weakest first.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Seam {
    #[default]
    None,
    /// An inline element has ended.
    Closed,
    /// Another has begun, and a style sheet may set the two apart.
    Boxes,
    /// A picture, a field or a label, or the gap between two keys or pieces of code.
    Object,
    /// One link has ended, and another has begun.
    Links,
    /// A `<br>`.
    Line,
}

/// Follows the lines of a block.
#[derive(Default)]
pub struct Seams {
    seam: Seam,
    is_after_link: bool,
    /// The element that ended last, if no text has come since.
    closed: Option<Tag>,
    /// Whether the line has had text that is not emphasised, and text that is not linked.
    has_plain: bool,
    has_unlinked: bool,
}

impl Seams {
    pub fn note(&mut self, seam: Seam) {
        if seam > self.seam {
            self.seam = seam;
        }
    }

    /// Takes the end of an element.
    pub fn close(&mut self, tag: Tag) {
        self.note(Seam::Closed);
        self.is_after_link |= tag == Tag::A;
        self.closed = Some(tag);
    }

    pub fn is_after(&self, tag: Tag) -> bool {
        self.closed == Some(tag)
    }

    pub fn is_after_link(&self) -> bool {
        self.is_after_link
    }

    pub fn is_after_element(&self) -> bool {
        self.seam >= Seam::Closed
    }

    /// Parts `text`, which stands in `node`, from what came before if a reader sees them apart.
    pub fn part(&mut self, text: &str, node: &Node, blocks: &mut Blocks) {
        let Some(next) = text.trim_ascii_start().chars().next() else { return };
        let seam = std::mem::take(&mut self.seam);
        (self.is_after_link, self.closed) = (false, None);
        let last = blocks.text().chars().rev().take(8).find(|&c| c != ' ');
        let is_spaced = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        if seam >= Seam::Boxes && next.is_alphanumeric() {
            blocks.keep_space();
        }
        match (seam, last) {
            (_, None) | (Seam::None | Seam::Closed, _) => {}
            (Seam::Line, Some(last)) => {
                let is_heading = !self.has_plain && !node.in_emphasis && last != ',';
                let is_menu = !self.has_unlinked && node.in_link;
                if (is_heading || is_menu) && !next.is_lowercase() {
                    blocks.end();
                }
            }
            (Seam::Links, Some(last)) if is_spaced(last) || !self.has_unlinked => {
                if next.is_alphanumeric() {
                    blocks.space();
                }
            }
            (Seam::Object, Some(last)) if is_spaced(last) && is_spaced(next) => blocks.space(),
            (_, Some(last)) => {
                if (last.is_lowercase() || ".!?".contains(last)) && next.is_uppercase() {
                    blocks.space();
                }
            }
        }
        if last.is_none() || seam == Seam::Line {
            (self.has_plain, self.has_unlinked) = (false, false);
        }
        self.has_plain |= !node.in_emphasis && text.trim_ascii() != ":";
        self.has_unlinked |= !node.in_link;
    }
}
