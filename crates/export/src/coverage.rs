//! The page of `coverage`.
