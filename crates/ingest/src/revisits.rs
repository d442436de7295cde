//! The recent payloads of an input, to which WARC `revisit` records refer by digest.

use std::collections::{HashMap, VecDeque};

use diglot_core::Capture;

/// How many bytes of pages are remembered.
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Originals {
    by_digest: HashMap<String, Capture>,
    /// Digests, oldest first, and the memory that each holds.
    order: VecDeque<(String, usize)>,
    bytes: usize,
}

impl Originals {
    pub fn get(&self, digest: &str) -> Option<&Capture> {
        self.by_digest.get(digest)
    }

    pub fn remember(&mut self, digest: &str, capture: &Capture) {
        let headers = capture.link_headers.iter().chain(&capture.content_type);
        let text: usize =
            headers.chain(&capture.language).chain(&capture.date).map(String::len).sum();
        let size =
            capture.body.as_bytes().len() + capture.url.len() + text + 2 * digest.len() + 512;
        if size > MAX_BYTES / 4 || self.by_digest.contains_key(digest) {
            return;
        }
        self.bytes += size;
        while self.bytes > MAX_BYTES
            && let Some((oldest, size)) = self.order.pop_front()
        {
            self.by_digest.remove(&oldest);
            self.bytes -= size;
        }
        self.by_digest.insert(digest.to_owned(), capture.clone());
        self.order.push_back((digest.to_owned(), size));
    }
}
