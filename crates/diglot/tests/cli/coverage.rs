//! `diglot coverage`.
