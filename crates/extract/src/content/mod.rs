//! Telling a page's main content from its boilerplate.
//!
//! Both kinds of model are BoilerNets (Leonhardt, Anand and Khosla, 2020): a bidirectional LSTM
//! labels the pieces of a page in order. The published kind reads leaves by their words. The compact
//! kind, which is built in, reads blocks by features that hold in any language.

mod containers;
mod cues;
mod features;
pub(crate) mod layout;
pub mod leaves;
mod model;
mod repetition;
mod scaling;

use diglot_core::{Block, BlockKind, Document, Reason};
use diglot_nn::Sequence;
use scraper::Html;
use serde::{Deserialize, Serialize};

pub use self::cues::{BUCKETS, Cues};
pub use self::features::FEATURES;
use self::layout::{Layout, Place};
use self::leaves::Leaf;
pub use self::model::{Kind, Model};
pub use self::repetition::Repetition;
use crate::blocks::Blocks;
use crate::refusal::Refusal;

/// Building a tree takes time with the square of the depth, so deeper pages get none.
const MAX_TREE_DEPTH: usize = 5000;

/// How many blocks after a heading may vouch for it.
const HEADING_REACH: usize = 6;

/// A page as the compact model sees it: everything but its title.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    rows: Vec<f32>,
    /// The words that hint at each block's role.
    pub cues: Cues,
}

impl Description {
    fn new(layout: &Layout, blocks: &[Block], places: &[Place]) -> Self {
        let title = title_count(blocks);
        let (title_text, blocks, places) =
            (blocks[..title].first(), &blocks[title..], &places[title..]);
        Self {
            rows: features::describe(
                layout,
                title_text.map_or("", |title| &title.text),
                blocks,
                places,
            ),
            cues: Cues::new(layout, blocks.iter().map(|block| &*block.text).zip(places)),
        }
    }

    /// The blocks of a page that a model labels, and their description.
    pub fn of(html: &str) -> Result<(Vec<Block>, Self), String> {
        let mut blocks = Blocks::default();
        let layout = crate::html::read(html, &[], &mut blocks, &mut Document::default())
            .map_err(|why| why.0.detail)?;
        let (done, places) = blocks.finish();
        Ok((done[title_count(done)..].to_vec(), Self::new(&layout, done, places)))
    }

    /// A row of [`FEATURES`] for each block, given the weights of the cues.
    fn into_rows(mut self, table: &[f32]) -> Vec<f32> {
        let rows = self.rows.chunks_exact_mut(FEATURES);
        rows.zip(self.cues.sums(table)).for_each(|(row, sums)| features::fill_cues(row, sums));
        self.rows
    }

    /// The page for training, given the weights of the cues and each block's label and weight.
    pub fn to_sequence(&self, table: &[f32], targets: &[(f32, f32)]) -> Sequence {
        let mut sequence = Sequence::default();
        for (row, &(label, weight)) in
            self.clone().into_rows(table).chunks_exact(FEATURES).zip(targets)
        {
            sequence.push((0..).zip(row.iter().copied()), label, weight);
        }
        sequence
    }
}

fn title_count(blocks: &[Block]) -> usize {
    usize::from(blocks.first().is_some_and(|block| block.kind == BlockKind::Title))
}

/// Parses a page into a tree, unless that would take too long.
pub fn parse(html: &str) -> Result<Html, String> {
    let layout = crate::html::read(html, &[], &mut Blocks::default(), &mut Document::default());
    tree(html, &layout.map_err(|why| why.0.detail)?).map_err(|why| why.0.detail)
}

fn tree(html: &str, layout: &Layout) -> Result<Html, Refusal> {
    if layout.depth > MAX_TREE_DEPTH {
        return Err(Refusal::new(
            Reason::OverLimit,
            format!("nested over {MAX_TREE_DEPTH} deep, too deep for leaves"),
        ));
    }
    Ok(Html::parse_document(html))
}

impl Model {
    /// Whether each of the `leaves` of `html` is content.
    pub fn label_leaves(&self, html: &str, leaves: &[Leaf]) -> Result<Vec<bool>, String> {
        let content: Vec<Option<f32>> = match &self.kind {
            Kind::Leaves(vocabulary) => self
                .tagger
                .predict(&[&vocabulary.encode(leaves)])
                .concat()
                .into_iter()
                .map(Some)
                .collect(),
            Kind::Blocks(_) => {
                let mut blocks = Blocks::default();
                let layout = crate::html::read(html, &[], &mut blocks, &mut Document::default());
                layout
                    .and_then(|layout| self.score(html, &layout, &mut blocks))
                    .map_err(|why| why.0.detail)?;
                let blocks = blocks.take();
                let known = blocks[title_count(&blocks)..]
                    .iter()
                    .map(|block| (&*block.text, 1.0 - block.boilerplate));
                leaves::project(known, leaves.iter().map(|leaf| leaf.text))
            }
        };
        Ok(content.into_iter().map(|share| share > Some(0.5)).collect())
    }

    /// Sets the boilerplate score of each block that was read from `html`.
    pub(crate) fn score(
        &self,
        html: &str,
        layout: &Layout,
        blocks: &mut Blocks,
    ) -> Result<(), Refusal> {
        let (blocks, places) = blocks.finish();
        let title = title_count(blocks);
        let mut content: Vec<f32> = match &self.kind {
            Kind::Blocks(table) => {
                let rows = Description::new(layout, blocks, places).into_rows(table);
                self.tagger
                    .log_odds(&rows)
                    .into_iter()
                    .map(|odds| 1.0 / (1.0 + libm::expf(-odds)))
                    .collect()
            }
            Kind::Leaves(vocabulary) => {
                let page = tree(html, layout)?;
                let leaves = leaves::leaves(&page);
                let values = self.tagger.predict(&[&vocabulary.encode(&leaves)]).concat();
                leaves::onto_blocks(&leaves, values.into_iter(), &blocks[title..])
            }
        };
        // A heading is content only if something under it is, in whatever language it says "See also".
        for (number, block) in blocks[title..].iter().enumerate().rev() {
            if let BlockKind::Heading(2..) = block.kind {
                let under =
                    content[number + 1..].iter().take(HEADING_REACH).copied().fold(0.0, f32::max);
                content[number] = content[number].min(under);
            }
        }
        // Every page has some content: where none looks like it, the likeliest blocks are.
        let best = content.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        content.iter_mut().for_each(|share| *share /= best);
        blocks[title..]
            .iter_mut()
            .zip(&content)
            .for_each(|(block, share)| block.boilerplate = 1.0 - share);
        // The title repeats the headline, with the site's name added.
        blocks[..title]
            .iter_mut()
            .for_each(|block| block.boilerplate = f32::from(!content.is_empty()));
        Ok(())
    }
}
