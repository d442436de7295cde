//! A page, however many addresses it has.

use diglot_core::Document;

/// One text, with every document that has it.
pub struct DistinctPage<'a> {
    /// Never empty. The first has the best claim to stand for the rest.
    pub copies: Vec<&'a Document>,
    pub part: Part,
}

/// How much of its document a page is. A bilingual document is a page on each side.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    /// The half on the document's own side, with the number of the other half.
    Main(u32),
    /// The other half, which is paired with the main one or not at all.
    Spare,
}
