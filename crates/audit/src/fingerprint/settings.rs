//! What the user may choose about fingerprints.

/// How `fingerprint` tells records apart.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FingerprintSettings {
    /// The least Jaccard similarity of two texts that count as one, from 0.3 to 1.
    pub threshold: f64,
    /// The team of records that name none: one for all inputs, or one for each. Without any, each
    /// input's name is used.
    pub teams: Vec<String>,
    /// Tell binaries apart by their bytes, where the input has them, and not by their address.
    pub binaries_by_content: bool,
    /// Chooses the hash functions.
    pub seed: u64,
    /// How many threads work; 0 is one for each core.
    pub threads: usize,
}

impl Default for FingerprintSettings {
    fn default() -> Self {
        Self { threshold: 0.9, teams: Vec::new(), binaries_by_content: false, seed: 0, threads: 0 }
    }
}
