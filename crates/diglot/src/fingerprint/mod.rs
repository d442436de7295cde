//! A label for each record, which near-duplicates share.
