//! Parameters of unknown names whose values a site makes up anew for every answer.
//!
//! One shows when a page is fetched twice, at addresses that differ only in it, and has the same
//! text but other values in its links. A parameter that has once told two texts apart is never one.

use std::collections::{HashMap, HashSet};

use url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// A shorter value is as likely to count pages or days.
const MIN_LENGTH: usize = 8;
/// Parameters that are watched on one page.
const MAX_WATCHED: usize = 8;

#[derive(Default)]
pub struct Sessions {
    /// By an address less a parameter: the wording that it had, and the value in its links.
    seen: HashMap<u64, [u64; 2]>,
    names: HashSet<String>,
    meaningful: HashSet<String>,
}

fn parameters(url: &Url) -> impl Iterator<Item = (&str, &str)> {
    url.query().unwrap_or_default().split('&').filter_map(|parameter| parameter.split_once('='))
}

fn remove(url: &mut Url, is_unwanted: impl Fn(&str) -> bool) {
    let all = url.query().unwrap_or_default().split('&');
    let kept: Vec<_> = all.filter(|it| !is_unwanted(it)).collect();
    let query = kept.join("&");
    url.set_query(Some(&*query).filter(|query| !query.is_empty()));
}

impl Sessions {
    /// `wording` gives a hash of the page's text.
    pub fn learn<'a>(
        &mut self,
        url: &Url,
        wording: impl Fn() -> u64,
        links: impl Iterator<Item = &'a Url>,
    ) {
        // The value that all the links share. None where they differ, as real addresses do.
        let mut shared: Vec<(&str, Option<&str>)> = Vec::new();
        for (name, value) in links.flat_map(parameters).filter(|it| it.1.len() >= MIN_LENGTH) {
            match shared.iter().position(|known| known.0 == name) {
                Some(at) => shared[at].1 = shared[at].1.filter(|&known| known == value),
                None if shared.len() < MAX_WATCHED => shared.push((name, Some(value))),
                None => {}
            }
        }
        for (name, value) in shared {
            let is_own = |value: &&str| parameters(url).any(|own| own == (name, value));
            let Some(value) = value.filter(|value| !is_own(value)) else { continue };
            let mut bare = url.clone();
            remove(&mut bare, |it| it.split('=').next() == Some(name));
            let now = [wording(), xxh3_64(value.as_bytes())];
            match self.seen.insert(xxh3_64(format!("{name} {bare}").as_bytes()), now) {
                Some([text, _]) if text != now[0] && !self.names.contains(name) => {
                    self.meaningful.insert(name.to_owned());
                }
                Some(earlier) if earlier != now && !self.meaningful.contains(name) => {
                    self.names.insert(name.to_owned());
                }
                _ => {}
            }
        }
    }

    pub fn strip(&self, url: &mut Url) {
        let is_session =
            |(name, value): (&str, &str)| value.len() >= MIN_LENGTH && self.names.contains(name);
        if parameters(url).any(is_session) {
            remove(url, |parameter| parameter.split_once('=').is_some_and(is_session));
        }
    }
}
