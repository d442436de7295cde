//! `diglot fingerprint`.
