//! Archives, mirrors and records become captures.
