//! How the tasks of one step send entries to those of the next.
//!
//! A task's file has a sorted series for each task that it sends to. That one merges its series from
//! all the files, so it gets its entries in order of key, and neither side holds them in memory.

use std::ops::Range;
use std::path::Path;

use diglot_job::Result;

use crate::series::Series;
use crate::sorter::{Sorted, Sorter, Stored};
use crate::work::StepFile;

/// The entries that one task sends.
pub struct Outbox<K, V>(Sorter<(usize, K), V>);

impl<K: Ord + Stored, V: Stored> Outbox<K, V> {
    /// Holds up to `capacity` entries in memory, and the rest in `folder`.
    pub fn new(folder: &Path, capacity: usize) -> Self {
        Self(Sorter::new(folder, capacity))
    }

    /// Takes an entry for one `task` of the next step.
    pub fn send(&mut self, task: usize, key: K, value: V) -> Result<()> {
        self.0.push((task, key), value)
    }

    /// Makes them the result of this task.
    pub fn post(self, file: &StepFile) -> Result<()> {
        let (mut entries, mut index) = (self.0.finish()?, Vec::new());
        file.write(|writer| {
            while let Some(((task, key), value)) = entries.pop()? {
                let mut series = writer.series();
                series.push(&(key, value))?;
                while let Some(((_, key), value)) = entries.pop_if(|it| it.0 == task)? {
                    series.push(&(key, value))?;
                }
                index.push((task, series.finish()?));
            }
            Ok(index)
        })
        .map(drop)
    }

    /// All that was posted in these `files` for some `tasks`.
    pub fn receive(folder: &Path, files: &[StepFile], tasks: Range<usize>) -> Result<Sorted<K, V>> {
        let mut runs = Vec::new();
        for file in files {
            let own = file.finished::<Vec<(usize, Series)>>()?.into_iter();
            runs.extend(own.filter(|it| tasks.contains(&it.0)).map(|it| file.series(it.1)));
        }
        Sorted::merge(folder, runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Access, Work};

    #[test]
    fn each_task_gets_its_own_entries_from_all_in_order() {
        let output = tempfile::tempdir().unwrap();
        let work = Work::open(output.path(), Access::Alone, "a").unwrap();
        let files = [0, 1, 2].map(|sender| work.keep("gather", Some(sender), 0));
        for (sender, file) in files.iter().enumerate() {
            let mut outbox = Outbox::new(work.folder(), 7);
            (0..100).rev().for_each(|key| outbox.send(key % 4, key, sender).unwrap());
            outbox.post(file).unwrap();
        }
        for tasks in [0..1, 1..4, 4..5] {
            let keys = (0..100).filter(|key| tasks.contains(&(key % 4)));
            let expected = Vec::from_iter(keys.flat_map(|key| [(key, 0), (key, 1), (key, 2)]));
            let got = Outbox::<usize, usize>::receive(work.folder(), &files, tasks).unwrap();
            assert_eq!(Vec::from_iter(got.entries().map(Result::unwrap)), expected);
        }
    }
}
