//! The files that take the bulk of the output: the corpora and the losses.

use std::io::{self, Write};

use diglot_core::Draft;
use diglot_export::{Fragment, PairWriter};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(super) struct Texts {
    pub losses: Draft,
    /// One in each format for each corpus, and last those that hold all the corpora.
    pub groups: Vec<Vec<PairWriter<Draft>>>,
}

/// What comes next in the losses, and in one group of the [`Texts`].
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stretch {
    pub losses: ByteBuf,
    pub group: usize,
    /// One for each writer of the group, or none.
    pub fragments: Vec<Fragment>,
}

impl Texts {
    pub fn append(&mut self, stretch: &Stretch) -> io::Result<()> {
        let writers = self.groups[stretch.group].par_iter_mut().zip(&stretch.fragments);
        let (pairs, losses) = rayon::join(
            || writers.try_for_each(|(writer, fragment)| writer.append(fragment)),
            || self.losses.write_all(&stretch.losses),
        );
        pairs.and(losses)
    }
}
