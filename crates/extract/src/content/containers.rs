//! What surrounds a block: how much prose and how many links its ancestors and its kin hold.

use foldhash::HashMap;

use super::layout::{Layout, Place};
use super::scaling::{scale, share};
use crate::html::Tag;

/// Enclosing containers that are described, from the inside out. Mere wrappers do not count.
pub const LEVELS: usize = 4;

/// Elements that say what a part of a page is for.
const LANDMARKS: [&[Tag]; 8] = [
    &[Tag::NAV, Tag::MENU],
    &[Tag::HEADER],
    &[Tag::FOOTER],
    &[Tag::ASIDE],
    &[Tag::MAIN],
    &[Tag::ARTICLE],
    &[Tag::FIGURE, Tag::FIGCAPTION],
    &[Tag::BUTTON, Tag::SELECT, Tag::FIELDSET, Tag::DIALOG, Tag::TEXTAREA],
];

/// An amount of text.
#[derive(Clone, Copy, Default)]
pub struct Mass {
    pub length: f32,
    linked: f32,
    /// Unlinked text beyond what a label would have.
    pub prose: f32,
    blocks: f32,
}

impl Mass {
    pub fn of(length: f32, place: &Place) -> Self {
        let linked = length * share(place.linked as f32, place.total as f32);
        Self { length, linked, prose: (length - linked - 30.0).max(0.0), blocks: 1.0 }
    }

    fn add(&mut self, other: Self) {
        self.length += other.length;
        self.linked += other.linked;
        self.prose += other.prose;
        self.blocks += other.blocks;
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    mass: Mass,
    /// The nearest ancestor that holds more blocks than it does.
    container: u32,
    /// The prose of the blocks whose container it is, and half that of the next level down.
    own_prose: f32,
    /// A hash of the block-level tags that lead to it.
    path: u64,
    depth: f32,
    /// A bit for each of the [`LANDMARKS`] around it, and one for being hidden.
    landmarks: u16,
    is_in_richest: bool,
}

pub struct Containers<'a> {
    places: &'a [Place],
    nodes: Vec<Summary>,
    by_path: HashMap<u64, Mass>,
}

impl<'a> Containers<'a> {
    pub fn new(layout: &Layout, places: &'a [Place], masses: &[Mass]) -> Self {
        let mut nodes = vec![Summary::default(); layout.nodes.len()];
        places
            .iter()
            .zip(masses)
            .for_each(|(place, &mass)| nodes[place.node as usize].mass.add(mass));
        for (id, node) in layout.nodes.iter().enumerate().skip(1).rev() {
            let mass = nodes[id].mass;
            nodes[node.parent as usize].mass.add(mass);
        }
        for (id, node) in layout.nodes.iter().enumerate().skip(1) {
            let (parent, this) = (nodes[node.parent as usize], &mut nodes[id]);
            if this.mass.blocks == 0.0 {
                continue;
            }
            let is_wrapper = parent.mass.blocks == this.mass.blocks;
            this.container = if is_wrapper { parent.container } else { node.parent };
            this.depth = parent.depth + f32::from(!is_wrapper);
            this.path = parent.path;
            if node.is_block {
                this.path = (parent.path.rotate_left(5) ^ node.tag.index() as u64)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
            let landmark = LANDMARKS.iter().position(|tags| tags.contains(&node.tag));
            this.landmarks = parent.landmarks
                | landmark.map_or(0, |bit| 1 << bit)
                | u16::from(node.is_hidden) << LANDMARKS.len();
        }
        let mut this = Self { places, nodes, by_path: HashMap::default() };
        for (block, &mass) in masses.iter().enumerate() {
            this.by_path.entry(this.nodes[places[block].node as usize].path).or_default().add(mass);
            let inner = this.container_of(block);
            let outer = this.nodes[inner].container as usize;
            this.nodes[inner].own_prose += mass.prose;
            this.nodes[outer].own_prose += 0.5 * mass.prose;
        }
        let nodes = &mut this.nodes;
        let richest =
            (0..nodes.len()).max_by(|&a, &b| nodes[a].own_prose.total_cmp(&nodes[b].own_prose));
        for (id, node) in layout.nodes.iter().enumerate() {
            nodes[id].is_in_richest =
                Some(id) == richest || nodes[node.parent as usize].is_in_richest;
        }
        this
    }

    pub fn page(&self) -> Mass {
        self.nodes[0].mass
    }

    /// The innermost element that holds this block and some other.
    fn container_of(&self, block: usize) -> usize {
        let node = self.places[block].node as usize;
        if self.nodes[node].mass.blocks > 1.0 { node } else { self.nodes[node].container as usize }
    }

    /// Appends 14 numbers for a block, and 4 for each of the [`LEVELS`].
    pub fn describe(&self, block: usize, row: &mut Vec<f32>) {
        let (node, page) = (&self.nodes[self.places[block].node as usize], self.page());
        let kin = self.by_path[&node.path];
        row.extend((0..=LANDMARKS.len()).map(|bit| f32::from(node.landmarks >> bit & 1)));
        row.extend([
            2.0 * scale(node.depth),
            f32::from(node.is_in_richest),
            share(kin.prose, page.prose),
            share(kin.linked, kin.length),
            2.0 * scale(kin.blocks),
        ]);
        let mut container = &self.nodes[self.container_of(block)];
        for _ in 0..LEVELS {
            let mass = container.mass;
            row.extend([
                share(mass.prose, page.prose),
                share(mass.linked, mass.length),
                2.0 * scale(mass.blocks) - 1.0,
                2.0 * scale(share(mass.length, mass.blocks)) - 1.0,
            ]);
            container = &self.nodes[container.container as usize];
        }
    }
}
