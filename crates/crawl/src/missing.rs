//! Pages that a site gives, with status 200, for an address that it does not have.
//!
//! The same text at two addresses is no proof, since pages are copied. So the site is then asked
//! for an address that it cannot have, and the text that it gives is known for its error page.

use std::collections::{HashMap, HashSet};

use diglot_core::Document;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};
use xxhash_rust::xxh3::Xxh3;

/// The same in every run, so that the archive has the answer.
const PROBE: &str = "diglot-no-such-page";
const MAX_PROBES: usize = 16;

/// A hash of a page's text, less its numbers and any address that it repeats.
pub fn wording(url: &Url, page: &Document) -> u64 {
    let name = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let is_telling = name.contains(['-', '_', '.']);
    let (mut hasher, path) = (Xxh3::new(), percent_decode_str(url.path()).decode_utf8_lossy());
    for block in &page.blocks {
        let text = block.text.replace(&*path, "/");
        // Not words, since a script without spaces would lose a whole line to one slash.
        for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_graphic() == b.is_ascii_graphic()) {
            let is_name = is_telling && run.windows(name.len()).any(|it| it == name.as_bytes());
            if !run.contains(&b'/') && !is_name {
                run.split(u8::is_ascii_digit).for_each(|letters| hasher.update(letters));
            }
        }
    }
    hasher.digest()
}

#[derive(Default)]
pub struct Missing {
    /// How many pages had each wording.
    seen: HashMap<u64, u32>,
    errors: HashSet<u64>,
    /// The origins that answer a wrong address as they should.
    honest: HashSet<Origin>,
    probes: usize,
}

pub enum Verdict {
    Real,
    /// The answer for this address will tell of the pages to come.
    Doubtful(Url),
    Missing,
}

impl Missing {
    /// The first page with a wording is always real, as many sites give their home page for errors.
    pub fn judge(&mut self, url: &Url, page: &Document) -> Verdict {
        let is_home = url.path().ends_with('/') && url.path().matches('/').count() <= 2;
        if page.blocks.is_empty() || self.honest.contains(&url.origin()) {
            return Verdict::Real;
        }
        let wording = wording(url, page);
        let count = self.seen.entry(wording).or_default();
        *count += 1;
        match (*count, self.errors.contains(&wording)) {
            (2.., true) if !is_home => Verdict::Missing,
            (2, false) if self.probes < MAX_PROBES => {
                self.probes += 1;
                url.join(PROBE).map_or(Verdict::Real, Verdict::Doubtful)
            }
            _ => Verdict::Real,
        }
    }

    pub fn read_probe(&mut self, url: &Url, page: Option<&Document>) {
        match page {
            Some(page) => self.errors.insert(wording(url, page)),
            None => self.errors.is_empty() && self.honest.insert(url.origin()),
        };
    }
}
