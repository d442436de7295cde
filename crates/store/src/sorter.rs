//! Sorting more than memory holds.
//!
//! The crates that do this open a file for each sorted run, which a cluster's file system and the
//! limit on open files both punish. Here all runs share one nameless file.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use diglot_job::{At, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chunk::{Chunk, Span};

/// A run is read back in this many pieces, so that as many runs cost the memory of one.
const PIECES: usize = 256;

/// Takes entries in any order, and gives them back by key. Equal keys keep their order.
pub struct Sorter<K, V> {
    folder: PathBuf,
    capacity: usize,
    entries: Vec<(K, V)>,
    file: Option<File>,
    runs: Vec<VecDeque<Span>>,
}

impl<K, V> Sorter<K, V>
where
    K: Ord + Clone + Serialize + DeserializeOwned,
    V: Serialize + DeserializeOwned,
{
    /// Holds up to `capacity` entries in memory, and the rest in `folder`.
    pub fn new(folder: &Path, capacity: usize) -> Self {
        Self {
            folder: folder.to_owned(),
            capacity,
            entries: Vec::new(),
            file: None,
            runs: Vec::new(),
        }
    }

    /// Takes an entry.
    pub fn push(&mut self, key: K, value: V) -> Result<()> {
        self.entries.push((key, value));
        if self.entries.len() < self.capacity {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder).at(&self.folder)?),
        };
        self.entries.sort_by(|a, b| a.0.cmp(&b.0));
        let mut run = VecDeque::new();
        for piece in self.entries.chunks(self.capacity.div_ceil(PIECES)) {
            let chunk = Chunk::new(&piece);
            run.push_back(chunk.span(file.stream_position().at(&self.folder)?));
            file.write_all(chunk.bytes()).at(&self.folder)?;
        }
        self.runs.push(run);
        self.entries.clear();
        Ok(())
    }

    /// Gives the entries back.
    pub fn finish(mut self) -> Result<Sorted<K, V>> {
        self.entries.sort_by(|a, b| a.0.cmp(&b.0));
        let stored = self.runs.into_iter().map(|spans| (VecDeque::new(), spans));
        let runs = stored.chain([(self.entries.into(), VecDeque::new())]).collect();
        let mut sorted =
            Sorted { folder: self.folder, file: self.file, runs, heads: BinaryHeap::new() };
        (0..sorted.runs.len()).try_for_each(|run| sorted.queue(run))?;
        Ok(sorted)
    }
}

/// The entries of a run that are in memory, and where the others lie.
type Run<K, V> = (VecDeque<(K, V)>, VecDeque<Span>);

/// The entries of a [`Sorter`], in order.
pub struct Sorted<K, V> {
    folder: PathBuf,
    file: Option<File>,
    runs: Vec<Run<K, V>>,
    /// The next key of each run that has one.
    heads: BinaryHeap<Reverse<(K, usize)>>,
}

impl<K: Ord + Clone + DeserializeOwned, V: DeserializeOwned> Sorted<K, V> {
    fn queue(&mut self, run: usize) -> Result<()> {
        let (entries, spans) = &mut self.runs[run];
        if let (true, Some(file)) = (entries.is_empty(), &self.file)
            && let Some(span) = spans.pop_front()
        {
            *entries = span.chunk(file).and_then(|chunk| chunk.value()).at(&self.folder)?;
        }
        self.heads.extend(entries.front().map(|(key, _)| Reverse((key.clone(), run))));
        Ok(())
    }

    /// The next entry.
    pub fn pop(&mut self) -> Result<Option<(K, V)>> {
        self.pop_if(|_| true)
    }

    /// The next entry, if its key is wanted.
    fn pop_if(&mut self, is_wanted: impl Fn(&K) -> bool) -> Result<Option<(K, V)>> {
        let Some(&Reverse((_, run))) = self.heads.peek().filter(|head| is_wanted(&head.0.0)) else {
            return Ok(None);
        };
        self.heads.pop();
        let entry = self.runs[run].0.pop_front();
        self.queue(run).map(|()| entry)
    }

    /// The values of the next entries that have this key.
    pub fn take(&mut self, key: &K) -> Result<Vec<V>> {
        let next = || self.pop_if(|it| it == key).map(|entry| Some(entry?.1)).transpose();
        std::iter::from_fn(next).collect()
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
