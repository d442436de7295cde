//! Where the results of a step lie, site by site.

use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::work::{Span, StepFile};

/// What a step made of each site and pair of languages: `N` chunks, which load separately.
#[derive(Default)]
pub(super) struct Results<const N: usize> {
    files: Vec<StepFile>,
    /// For each site, its file and its spans, `N` for each pair of languages.
    sites: Vec<(usize, Vec<Span>)>,
}

impl<const N: usize> Results<N> {
    /// Enters the file of a shard, whose `index` has the spans of each of its sites.
    pub fn add(&mut self, file: StepFile, shard: &[usize], index: Vec<Vec<Span>>) {
        for (&site, spans) in shard.iter().zip(index) {
            self.sites.resize(self.sites.len().max(site + 1), (0, Vec::new()));
            self.sites[site] = (self.files.len(), spans);
        }
        self.files.push(file);
    }

    /// Stands for all the results in the hash of a later step.
    pub fn keys(&self) -> Vec<u128> {
        self.files.iter().map(|file| file.key).collect()
    }

    pub fn get<T: DeserializeOwned>(&self, site: usize, corpus: usize, chunk: usize) -> Result<T> {
        let (file, spans) = &self.sites[site];
        self.files[*file].get(spans[corpus * N + chunk])
    }
}
