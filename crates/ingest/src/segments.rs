//! WARC records that were written in segments, which may lie in several files of one input.

use std::collections::BTreeMap;

use diglot_core::Headers;

use crate::limits::MAX_RECORD;

const NUMBER: &str = "WARC-Segment-Number";

/// Whether a record is a part of one.
pub(crate) fn is_segment(headers: &Headers) -> bool {
    headers.get(NUMBER).is_some()
}

/// The segments of one record, by their numbers from 1.
#[derive(Default)]
struct Parts(BTreeMap<usize, (Headers, Vec<u8>)>);

impl Parts {
    /// The last segment is the one that states the length of all.
    fn is_whole(&self) -> bool {
        self.0.last_key_value().is_some_and(|(&number, (headers, _))| {
            number == self.0.len() && headers.get("WARC-Segment-Total-Length").is_some()
        })
    }

    fn size(&self) -> usize {
        self.0.values().map(|(headers, block)| size(headers, block)).sum()
    }

    fn join(self) -> Option<Joined> {
        let is_whole = self.is_whole();
        let is_truncated = self.0.values().any(|(it, _)| it.get("WARC-Truncated").is_some());
        let mut parts = self.0.into_iter();
        let (first, (headers, mut block)) = parts.next()?;
        let unbroken = parts.zip(2..).take_while(|((number, _), next)| number == next);
        unbroken.for_each(|((_, (_, more)), _)| block.extend(more));
        Some(Joined { headers, block, has_start: first == 1, is_cut: !is_whole || is_truncated })
    }
}

fn size(headers: &Headers, block: &[u8]) -> usize {
    block.len() + headers.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>()
}

/// A record, as far as its segments go without a gap.
pub(crate) struct Joined {
    pub headers: Headers,
    pub block: Vec<u8>,
    pub has_start: bool,
    pub is_cut: bool,
}

/// The records that still lack a segment, by the id of their first.
#[derive(Default)]
pub(crate) struct Segments {
    waiting: BTreeMap<String, Parts>,
    size: usize,
}

impl Segments {
    /// Takes a segment, and returns the records that are to wait no longer.
    pub fn add(&mut self, headers: Headers, block: Vec<u8>) -> Vec<Joined> {
        let id = headers.get("WARC-Segment-Origin-ID").or(headers.get("WARC-Record-ID"));
        let id = id.unwrap_or_default().to_owned();
        let number = headers.get(NUMBER).and_then(|it| it.parse().ok()).unwrap_or(1).max(1);
        self.size += size(&headers, &block);
        let parts = self.waiting.entry(id.clone()).or_default();
        parts.0.insert(number, (headers, block));
        if parts.is_whole() {
            self.size -= parts.size();
            self.waiting.remove(&id).and_then(Parts::join).into_iter().collect()
        } else if self.size > MAX_RECORD {
            self.release()
        } else {
            Vec::new()
        }
    }

    /// Gives up on the segments that have not come.
    pub fn release(&mut self) -> Vec<Joined> {
        std::mem::take(self).waiting.into_values().filter_map(Parts::join).collect()
    }
}
