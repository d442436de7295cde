//! The stack of open elements, with the end tags that HTML implies.
//!
//! The standard searches the stack at most tags, which is quadratic in depth. Here each element
//! remembers where its nearest barriers are, and each tag where it was last opened, so every
//! question takes constant time. Nothing is ever moved: text that a browser would hoist out of a
//! table stays in the order of the source.

use diglot_core::{BlockKind, Lang};

use super::tag::{BLOCK, ENDS_P, HTML_ONLY, SCOPE, SPECIAL, Tag, UNSEEN, VOID};
use crate::content::layout::NodeId;
use crate::inline::Style;
use crate::inline::tags::Nest;

/// A position in the stack. The root is 0, which also stands for none.
type Depth = u32;

/// An open element, and what it passes on to its content.
#[derive(Clone, Copy)]
pub struct Element {
    /// The role of text within it.
    pub kind: BlockKind,
    /// Whether text within it is left out.
    pub unseen: bool,
    /// Whether its content is SVG or MathML.
    pub foreign: bool,
    /// The language that it or a block around it states.
    pub lang: Lang,
    pub style: Style,
    pub nest: Nest,
    /// Whether it is, or is within, a link to a place on the same page.
    pub leads_within: bool,
    /// Its number in the layout, or until it is given one, its parent's.
    pub node: NodeId,
    tag: Tag,
    /// Whether it parts the text before, within and after it.
    pub is_block: bool,
    /// The next open element with the same tag.
    previous: Depth,
    /// The nearest elements, itself included, that stop end tags, inline end tags and list items.
    scope: Depth,
    special: Depth,
    list: Depth,
}

pub struct Elements {
    stack: Vec<Element>,
    /// The innermost open element with each tag.
    innermost: [Depth; Tag::COUNT],
    /// Whether a block has begun or ended since the last tag was reported.
    boundary: bool,
}

impl Elements {
    pub fn new() -> Self {
        let mut stack = Vec::with_capacity(64);
        stack.push(Element {
            kind: BlockKind::Other,
            unseen: false,
            foreign: false,
            lang: Lang::UND,
            style: Style::default(),
            nest: Nest::default(),
            leads_within: false,
            node: 0,
            tag: Tag::HTML,
            is_block: false,
            previous: 0,
            scope: 0,
            special: 0,
            list: 0,
        });
        Self { stack, innermost: [0; Tag::COUNT], boundary: false }
    }

    /// How many elements are open.
    pub fn len(&self) -> usize {
        self.stack.len() - 1
    }

    /// The element that text now falls in.
    pub fn current(&self) -> &Element {
        &self.stack[self.stack.len() - 1]
    }

    /// The element that was just opened.
    pub fn current_mut(&mut self) -> &mut Element {
        let last = self.len();
        &mut self.stack[last]
    }

    /// Whether text now falls in inline code.
    pub fn in_code(&self) -> bool {
        self.depth(&[Tag::CODE]) > 0
    }

    /// Whether text now falls in a drawing.
    pub fn in_svg(&self) -> bool {
        self.depth(&[Tag::SVG]) > 0
    }

    /// Takes a start tag, and says whether it is a boundary between blocks.
    pub fn start(&mut self, tag: Tag, self_closing: bool) -> bool {
        while self.current().foreign && tag.is(HTML_ONLY) {
            self.pop();
        }
        let in_foreign = self.current().foreign;
        if !in_foreign {
            self.imply_ends(tag);
        }
        let foreign =
            (in_foreign && tag != Tag::FOREIGN_OBJECT) || matches!(tag, Tag::SVG | Tag::MATH);
        self.push(tag, foreign);
        // XHTML's `<video/>` must not hide the rest of the page.
        let is_empty = self_closing && (foreign || in_foreign || tag.is(UNSEEN));
        if is_empty || (tag.is(VOID) && !in_foreign) {
            self.pop();
        }
        std::mem::take(&mut self.boundary)
    }

    /// Takes an end tag, and says whether it is a boundary between blocks.
    pub fn end(&mut self, tag: Tag) -> bool {
        if tag == Tag::SVG {
            self.pop_while(&[Tag::FOREIGN_OBJECT]);
        }
        let Element { scope, special, .. } = *self.current();
        match tag {
            // With none open, `</p>` makes an empty paragraph.
            Tag::P if !self.close_paragraph() => {
                let boundary = self.start(Tag::P, false);
                self.pop();
                self.boundary = boundary;
            }
            Tag::P => {}
            Tag::LI => _ = self.close(&[tag], scope.max(self.depth(&[Tag::UL, Tag::OL]))),
            Tag::TEMPLATE => _ = self.close(&[tag], 0),
            Tag::TABLE | Tag::CAPTION | Tag::TBODY | Tag::TR | Tag::TD => {
                self.close(&[tag], self.table());
            }
            _ if Tag::HEADINGS.contains(&tag) => _ = self.close(&Tag::HEADINGS, scope),
            _ => _ = self.close(&[tag], if tag.is(SPECIAL | ENDS_P) { scope } else { special }),
        }
        std::mem::take(&mut self.boundary)
    }

    /// Closes what cannot stay open around `tag`.
    fn imply_ends(&mut self, tag: Tag) {
        let Element { scope, special, list, .. } = *self.current();
        match tag {
            Tag::A => _ = self.close(&[tag], special),
            Tag::LI => _ = self.close(&[tag], list),
            Tag::DD | Tag::DT => _ = self.close(&[Tag::DD, Tag::DT], list),
            Tag::BUTTON | Tag::TABLE => _ = self.close(&[tag], scope),
            Tag::OPTION | Tag::OPTGROUP => self.pop_while(&[Tag::OPTION, tag]),
            Tag::RT | Tag::RP => self.pop_while(&[Tag::RB, Tag::RT, Tag::RP]),
            Tag::RB | Tag::RTC => self.pop_while(&[Tag::RB, Tag::RT, Tag::RP, Tag::RTC]),
            Tag::TD => self.return_to(&[Tag::TR, Tag::TBODY]),
            Tag::TR => self.return_to(&[Tag::TBODY]),
            Tag::TBODY | Tag::CAPTION => self.return_to(&[]),
            _ => {}
        }
        if tag.is(ENDS_P) {
            self.close_paragraph();
        }
        if Tag::HEADINGS.contains(&tag) {
            self.pop_while(&Tag::HEADINGS);
        }
    }

    fn close_paragraph(&mut self) -> bool {
        self.close(&[Tag::P], self.current().scope.max(self.depth(&[Tag::BUTTON])))
    }

    /// Closes all within the innermost of `parts` of the current table, or else within the table.
    fn return_to(&mut self, parts: &[Tag]) {
        let depth = self.table().max(self.depth(parts));
        if depth > 0 {
            self.truncate(depth + 1);
        }
    }

    fn table(&self) -> Depth {
        self.depth(&[Tag::TABLE, Tag::TEMPLATE])
    }

    /// The depth of the innermost open element with one of `tags`.
    fn depth(&self, tags: &[Tag]) -> Depth {
        tags.iter().map(|tag| self.innermost[tag.index()]).max().unwrap_or(0)
    }

    /// Closes the innermost of `tags` and all within it, unless it lies outside `barrier`.
    fn close(&mut self, tags: &[Tag], barrier: Depth) -> bool {
        let depth = self.depth(tags);
        let in_reach = depth >= barrier.max(1);
        if in_reach {
            self.truncate(depth);
        }
        in_reach
    }

    fn truncate(&mut self, depth: Depth) {
        while self.stack.len() > depth as usize {
            self.pop();
        }
    }

    fn pop_while(&mut self, tags: &[Tag]) {
        while tags.contains(&self.current().tag) {
            self.pop();
        }
    }

    fn push(&mut self, tag: Tag, foreign: bool) {
        let parent = *self.current();
        let depth = self.stack.len() as Depth;
        let flags = if foreign { tag.flags() & UNSEEN } else { tag.flags() };
        let here_if = |condition, otherwise| if condition { depth } else { otherwise };
        let is_special = flags & SPECIAL != 0;
        let is_block = flags & BLOCK != 0 && !parent.unseen;
        // A paragraph takes the role of the item, cell or quotation that it is in.
        let kind = match tag.kind().filter(|_| is_block) {
            Some(BlockKind::Paragraph) if parent.kind != BlockKind::Other => parent.kind,
            kind => kind.unwrap_or(parent.kind),
        };
        self.boundary |= is_block;
        self.stack.push(Element {
            kind,
            unseen: parent.unseen || flags & UNSEEN != 0,
            foreign,
            tag,
            is_block,
            previous: std::mem::replace(&mut self.innermost[tag.index()], depth),
            scope: here_if(flags & SCOPE != 0, parent.scope),
            special: here_if(is_special, parent.special),
            list: here_if(
                is_special && !matches!(tag, Tag::ADDRESS | Tag::DIV | Tag::P),
                parent.list,
            ),
            ..parent
        });
    }

    fn pop(&mut self) {
        if let Some(element) = self.stack.pop() {
            self.innermost[element.tag.index()] = element.previous;
            self.boundary |= element.is_block;
        }
    }
}
