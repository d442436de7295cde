//! Finding the likenesses that several sites have. No text is loaded, and no threshold plays a part.

use diglot_job::Result;
use diglot_store::{Outbox, Sorted};

use super::shards::{Merge, Pass};

/// What an outbox holds in memory.
const CAPACITY: usize = 1 << 18;

/// The position of a corpus, and the likeness of some of its pairs.
pub(super) type Likeness = (usize, u64);

/// Each with the task of a piece that has it, and the piece's position in that shard.
type Dealt = Outbox<Likeness, (usize, usize)>;
/// By the position of a piece.
type Shared = Outbox<usize, Likeness>;

pub(super) fn deal(merge: &Merge, task: usize) -> Result<()> {
    let mut dealt = Dealt::new(merge.run.work.folder(), CAPACITY);
    for (position, piece) in merge.pieces(task..task + 1)?.enumerate() {
        let piece = piece?;
        for corpus in 0..merge.corpora.len() {
            let mut own = Vec::from_iter(piece.likenesses(corpus)?.into_iter().flatten());
            own.sort_unstable();
            own.dedup();
            for likeness in own {
                dealt.send(merge.partition(likeness), (corpus, likeness), (task, position))?;
            }
        }
    }
    dealt.post(&merge.file(Pass::Deal, task))
}

pub(super) fn compare(merge: &Merge, task: usize) -> Result<()> {
    let folder = merge.run.work.folder();
    let mut dealt = Dealt::receive(folder, &merge.files(Pass::Deal), task..task + 1)?;
    let mut shared = Shared::new(folder, CAPACITY);
    while let Some((likeness, first)) = dealt.pop()? {
        let mut first = Some(first);
        while let Some((_, other)) = dealt.pop_if(|it| *it == likeness)? {
            for (task, position) in first.take().into_iter().chain([other]) {
                shared.send(task, position, likeness)?;
            }
        }
    }
    shared.post(&merge.file(Pass::Compare, task))
}

/// The likenesses that the pieces of a shard share with any other, by their positions.
pub(super) fn shared(merge: &Merge, task: usize) -> Result<Sorted<usize, Likeness>> {
    Shared::receive(merge.run.work.folder(), &merge.files(Pass::Compare), task..task + 1)
}
