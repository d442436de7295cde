//! Sorting more than memory holds.
//!
//! The crates that do this open a file for each sorted run, which a cluster's file system and the
//! limit on open files both punish. Here all runs share one nameless file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use diglot_job::{At, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::series::{SeriesReader, SeriesWriter};

/// The most runs that are read in turns. More are first merged into longer ones.
const MAX_RUNS: usize = 512;

/// What can be a key or a value.
pub trait Stored: Serialize + DeserializeOwned + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Send + 'static> Stored for T {}

/// Entries in order of key.
type Run<K, V> = Box<dyn Iterator<Item = Result<(K, V)>> + Send>;

/// A nameless file of runs.
struct Scratch {
    folder: Arc<Path>,
    file: Option<Arc<File>>,
    end: u64,
}

impl Scratch {
    fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), file: None, end: 0 }
    }

    /// Stores a run. None may be read until the last is stored.
    fn store<K: Stored, V: Stored>(
        &mut self,
        mut entries: impl Iterator<Item = Result<(K, V)>>,
    ) -> Result<Run<K, V>> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder).at(&self.folder)?.into()),
        };
        let mut writer = SeriesWriter::new(file, &self.folder, &mut self.end);
        entries.try_for_each(|entry| writer.push(&entry?))?;
        let series = writer.finish()?;
        Ok(Box::new(SeriesReader::new(self.folder.clone(), self.file.clone(), series)))
    }
}

/// Takes entries in any order, and gives them back by key. Equal keys keep their order.
pub struct Sorter<K, V> {
    capacity: usize,
    entries: Vec<(K, V)>,
    scratch: Scratch,
    runs: Vec<Run<K, V>>,
}

impl<K: Ord + Stored, V: Stored> Sorter<K, V> {
    /// Holds up to `capacity` entries in memory, and the rest in `folder`.
    pub fn new(folder: &Path, capacity: usize) -> Self {
        Self { capacity, entries: Vec::new(), scratch: Scratch::new(folder), runs: Vec::new() }
    }

    /// Takes an entry.
    pub fn push(&mut self, key: K, value: V) -> Result<()> {
        self.entries.push((key, value));
        if self.entries.len() >= self.capacity {
            self.entries.sort_by(|a, b| a.0.cmp(&b.0));
            self.runs.push(self.scratch.store(self.entries.drain(..).map(Ok))?);
        }
        Ok(())
    }

    /// Gives the entries back.
    pub fn finish(mut self) -> Result<Sorted<K, V>> {
        self.entries.sort_by(|a, b| a.0.cmp(&b.0));
        self.runs.push(Box::new(self.entries.into_iter().map(Ok)));
        Sorted::of_any(&self.scratch.folder, self.runs)
    }
}

/// The entries of several runs, in order.
pub struct Sorted<K, V> {
    /// Each with its next value.
    runs: Vec<(Run<K, V>, Option<V>)>,
    /// The next key of each run that has one.
    heads: BinaryHeap<Reverse<(K, usize)>>,
}

impl<K: Ord + Stored, V: Stored> Sorted<K, V> {
    /// Merges `runs` that are each in order. If they are very many, that takes room in `folder`.
    pub fn merge<R>(folder: &Path, runs: impl IntoIterator<Item = R>) -> Result<Self>
    where
        R: Iterator<Item = Result<(K, V)>> + Send + 'static,
    {
        Self::of_any(folder, runs.into_iter().map(|run| Box::new(run) as Run<K, V>).collect())
    }

    fn of_any(folder: &Path, mut runs: Vec<Run<K, V>>) -> Result<Self> {
        while runs.len() > MAX_RUNS {
            let (mut scratch, mut short) = (Scratch::new(folder), runs.into_iter());
            let long = (0..short.len().div_ceil(MAX_RUNS))
                .map(|_| scratch.store(Self::of_few(short.by_ref().take(MAX_RUNS))?.entries()));
            runs = long.collect::<Result<_>>()?;
        }
        Self::of_few(runs.into_iter())
    }

    fn of_few(runs: impl Iterator<Item = Run<K, V>>) -> Result<Self> {
        let mut sorted =
            Self { runs: runs.map(|run| (run, None)).collect(), heads: BinaryHeap::new() };
        (0..sorted.runs.len()).try_for_each(|run| sorted.advance(run).map(drop))?;
        Ok(sorted)
    }

    /// Moves a run on, and gives the value that it stood at.
    fn advance(&mut self, run: usize) -> Result<Option<V>> {
        let (entries, head) = &mut self.runs[run];
        let (key, value) = entries.next().transpose()?.unzip();
        self.heads.extend(key.map(|key| Reverse((key, run))));
        Ok(std::mem::replace(head, value))
    }

    /// The next entry.
    pub fn pop(&mut self) -> Result<Option<(K, V)>> {
        let Some(Reverse((key, run))) = self.heads.pop() else { return Ok(None) };
        Ok(self.advance(run)?.map(|value| (key, value)))
    }

    /// The next entry, if its key is wanted.
    pub fn pop_if(&mut self, is_wanted: impl Fn(&K) -> bool) -> Result<Option<(K, V)>> {
        match self.heads.peek() {
            Some(Reverse((key, _))) if is_wanted(key) => self.pop(),
            _ => Ok(None),
        }
    }

    /// The values of the next entries that have this key.
    pub fn take(&mut self, key: &K) -> Result<Vec<V>> {
        let next = || self.pop_if(|it| it == key).map(|entry| Some(entry?.1)).transpose();
        std::iter::from_fn(next).collect()
    }

    /// All the entries that are left.
    pub fn entries(mut self) -> impl Iterator<Item = Result<(K, V)>> {
        std::iter::from_fn(move || self.pop().transpose())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_the_same_whatever_memory_holds() {
        let entries: Vec<(u32, u32)> = (0..1000).map(|n| (n * 7919 % 101, n)).collect();
        let mut expected = entries.clone();
        expected.sort_by_key(|entry| entry.0);
        for capacity in [1, 7, 500, 1000, 5000] {
            let mut sorter = Sorter::new(&std::env::temp_dir(), capacity);
            entries.iter().for_each(|&(key, value)| sorter.push(key, value).unwrap());
            let mut sorted = sorter.finish().unwrap();
            assert_eq!(Vec::from_iter(std::iter::from_fn(|| sorted.pop().unwrap())), expected);
        }
    }
}
