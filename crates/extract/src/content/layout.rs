//! Where each block stands in its page's markup, as noted in the one pass that finds the blocks.

use crate::html::Tag;

/// The number of an element. The root is 0, and a parent's is lower than its children's.
pub type NodeId = u32;

/// An element, with the attributes that say what it is for.
pub struct Node<'a> {
    pub parent: NodeId,
    pub tag: Tag,
    /// Its class, its id, and its role or `itemprop`.
    pub names: [&'a str; 3],
    pub is_hidden: bool,
    pub is_block: bool,
    /// Whether it is, or is within, a link; and bold or emphasised text.
    pub in_link: bool,
    pub in_emphasis: bool,
}

/// The elements of a page.
pub struct Layout<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The most elements that were open at once.
    pub depth: usize,
    /// Whether the page sends its reader on to another.
    pub redirects: bool,
}

impl<'a> Layout<'a> {
    pub fn new() -> Self {
        let root = Node {
            parent: 0,
            tag: Tag::HTML,
            names: [""; 3],
            is_hidden: false,
            is_block: true,
            in_link: false,
            in_emphasis: false,
        };
        let mut nodes = Vec::with_capacity(256);
        nodes.push(root);
        Self { nodes, depth: 0, redirects: false }
    }

    pub fn open(
        &mut self,
        parent: NodeId,
        tag: Tag,
        is_block: bool,
        attributes: &[(&[u8], &'a str)],
    ) -> NodeId {
        let outer = &self.nodes[parent as usize];
        let mut node = Node {
            parent,
            tag,
            names: [""; 3],
            is_hidden: false,
            is_block,
            in_link: outer.in_link || tag == Tag::A,
            in_emphasis: outer.in_emphasis
                || matches!(tag, Tag::B | Tag::STRONG | Tag::EM | Tag::I),
        };
        for &(name, value) in attributes {
            match name {
                b"class" | b"CLASS" => node.names[0] = value,
                b"id" | b"ID" => node.names[1] = value,
                b"role" | b"itemprop" => node.names[2] = value,
                b"hidden" => node.is_hidden = true,
                b"aria-hidden" => node.is_hidden |= value == "true",
                b"style" => {
                    node.is_hidden |=
                        value.contains("display:none") || value.contains("display: none")
                }
                _ => {}
            }
        }
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }
}

/// The markup of one block. Sizes are bytes.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The element that holds its longest piece of text.
    pub node: NodeId,
    longest: u32,
    pub total: u32,
    pub linked: u32,
    pub emphasised: u32,
    pub pieces: u32,
}

impl Place {
    pub fn note(&mut self, layout: &Layout, node: NodeId, text: &str) {
        let size = text.trim_ascii().len() as u32;
        let element = &layout.nodes[node as usize];
        if size > self.longest {
            (self.node, self.longest) = (node, size);
        }
        self.total += size;
        self.linked += size * u32::from(element.in_link);
        self.emphasised += size * u32::from(element.in_emphasis);
        self.pieces += u32::from(size > 0);
    }
}
