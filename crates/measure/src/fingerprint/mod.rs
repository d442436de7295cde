//! Near-duplicate texts, by MinHash.
