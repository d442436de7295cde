//! Known pairs, followed through a run.
