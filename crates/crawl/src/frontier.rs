//! Which address of a site to fetch next: twins first, then whichever language is behind.

use std::collections::{HashMap, HashSet, VecDeque};

use diglot_address::{canonical_with_secrets, marked_language};
use diglot_core::Lang;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::sessions::Sessions;

const ASSETS: &str = "css js mjs json map png jpg jpeg gif svg webp avif ico bmp tif tiff mp3 mp4 m4a ogg wav webm avi mov \
    woff woff2 ttf otf eot zip gz tgz bz2 xz 7z rar tar exe dmg msi apk iso deb rpm ics rss atom xls ppt doc";
/// Addresses that may wait, which bounds a site's memory.
const MAX_WAITING: usize = 200_000;
const MAX_ADDRESS: usize = 2000;
/// Pages of a kind that may give nothing new before the kind is left alone.
const BARREN: u32 = 6;
/// Pages in other languages that may be fetched in search of a wanted one.
const DETOURS: u32 = 4;
/// Sitemaps that are read before the pages. The others wait until no page does.
const FIRST_SITEMAPS: usize = 50;
const MAX_REDIRECTS: u8 = 10;
/// Times that redirects may come back to one address. An archived lap sets no cookie, and the
/// next lap sets the one that the last one needs.
const MAX_LAPS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Given by the user, or where such an address redirects to.
    Seed,
    Page,
    /// Declared as a page's twin, perhaps on another host.
    Twin,
    /// Guessed to be a page's twin, by the swap with this number.
    Guess(usize),
    /// A page that was fetched before, now asked for in this language.
    Variant(Lang),
    Sitemap,
    /// The file in which an origin reserves pages against mining.
    Reservations,
    /// An address that the site cannot have.
    Probe,
    /// A page in the archive that nothing leads to any more, and that may have gone.
    Stray,
}

impl Purpose {
    /// Whether it counts among the site's pages.
    pub fn is_page(self) -> bool {
        !matches!(self, Self::Sitemap | Self::Reservations | Self::Probe | Self::Stray)
    }
}

#[derive(Clone, Debug)]
pub struct Visit {
    pub url: Url,
    pub purpose: Purpose,
    pub depth: u32,
    pub redirects: u8,
}

impl Visit {
    pub fn new(url: Url, purpose: Purpose, depth: u32) -> Self {
        Self { url, purpose, depth, redirects: 0 }
    }

    /// The language that it asks for, or nothing.
    pub fn variant(&self) -> String {
        if let Purpose::Variant(lang) = self.purpose { lang.to_string() } else { String::new() }
    }
}

#[derive(Default)]
struct Lane {
    waiting: VecDeque<Visit>,
    taken: u32,
}

#[derive(Default)]
pub struct Frontier {
    langs: Vec<Lang>,
    /// Seeds, twins and sitemaps.
    urgent: VecDeque<Visit>,
    /// A lane for each wanted language, and one for addresses that show none.
    lanes: Vec<Lane>,
    foreign: Lane,
    late_sitemaps: VecDeque<Visit>,
    sitemaps: HashSet<u64>,
    queued: HashSet<u64>,
    taken: HashSet<u64>,
    /// Addresses that were met beyond the greatest depth.
    deeper: HashSet<u64>,
    /// The visits that have just redirected to each other.
    trail: Vec<Visit>,
    pub sessions: Sessions,
    /// Whether an address was forgotten for want of room.
    pub has_overflowed: bool,
    /// For each kind of address, how many pages gave new text in a wanted language, and how many did not.
    harvests: HashMap<u64, [u32; 2]>,
    /// Addresses left alone as traps or as being in other languages.
    pub skipped: u64,
}

impl Frontier {
    pub fn new(langs: &[Lang]) -> Self {
        let lanes = (0..=langs.len()).map(|_| Lane::default()).collect();
        Self { langs: langs.to_vec(), lanes, ..Self::default() }
    }

    pub fn wants(&self, lang: Lang) -> bool {
        self.langs.is_empty() || self.langs.iter().any(|wanted| wanted.accepts(lang))
    }

    /// Adds an address that a link or a sitemap gave, with the language that it was said to be in.
    pub fn add(&mut self, mut visit: Visit, lang: Option<Lang>) {
        self.sessions.strip(&mut visit.url);
        let identity = identity(&visit);
        if !is_page(&visit.url) || self.queued.contains(&identity) {
            return;
        } else if self.queued.len() >= MAX_WAITING + self.taken.len() {
            self.has_overflowed = true;
            return;
        }
        self.queued.insert(identity);
        let lane = match lang.or_else(|| marked_language(visit.url.as_str(), &self.langs)) {
            Some(lang) if !self.wants(lang) => &mut self.foreign,
            lang => {
                let own = self
                    .langs
                    .iter()
                    .position(|wanted| lang.is_some_and(|lang| wanted.accepts(lang)));
                &mut self.lanes[own.unwrap_or(self.langs.len())]
            }
        };
        lane.waiting.push_back(visit);
    }

    pub fn add_sitemap(&mut self, visit: Visit) {
        if self.sitemaps.len() < MAX_WAITING && self.sitemaps.insert(identity(&visit)) {
            match self.sitemaps.len() {
                ..=FIRST_SITEMAPS => self.hurry(visit),
                _ => self.late_sitemaps.push_back(visit),
            }
        }
    }

    /// Notes an address that only the limit on depth keeps from being added.
    pub fn note_deeper(&mut self, mut visit: Visit, lang: Option<Lang>) {
        self.sessions.strip(&mut visit.url);
        let lang = lang.or_else(|| marked_language(visit.url.as_str(), &self.langs));
        if is_page(&visit.url)
            && lang.is_none_or(|lang| self.wants(lang))
            && self.deeper.len() < MAX_WAITING
        {
            self.deeper.insert(identity(&visit));
        }
    }

    pub fn has_deeper(&self) -> bool {
        self.deeper.iter().any(|it| !self.taken.contains(it) && !self.queued.contains(it))
    }

    /// Puts an address next, unless it was fetched already.
    pub fn hurry(&mut self, visit: Visit) {
        if !self.taken.contains(&identity(&visit)) && self.urgent.len() < MAX_WAITING {
            match visit.purpose {
                Purpose::Sitemap | Purpose::Seed if visit.redirects == 0 => {
                    self.urgent.push_back(visit)
                }
                _ => self.urgent.push_front(visit),
            }
        }
    }

    /// Follows a redirect, even back to an address that led to it, or to another spelling of one.
    pub fn redirect(&mut self, from: &Visit, to: Visit) -> Result<(), &'static str> {
        self.trail.truncate(from.redirects.into());
        self.trail.push(from.clone());
        let laps = self.trail.iter().filter(|hop| hop.url == to.url).count();
        if to.redirects > MAX_REDIRECTS || laps > MAX_LAPS {
            return Err("redirects without end");
        }
        if self.trail.iter().any(|hop| identity(hop) == identity(&to)) {
            self.taken.remove(&identity(&to));
        }
        self.hurry(to);
        Ok(())
    }

    /// Whether redirects have led back to this visit.
    pub fn is_circling(&self, visit: &Visit) -> bool {
        visit.redirects > 0 && self.trail.iter().any(|hop| hop.url == visit.url)
    }

    /// `is_lost` allows a few pages in other languages, which may link to the wanted ones.
    pub fn next(&mut self, is_lost: bool) -> Option<Visit> {
        loop {
            let behind = self
                .lanes
                .iter_mut()
                .filter(|lane| !lane.waiting.is_empty())
                .min_by_key(|lane| lane.taken);
            let (mut visit, lane) = match (self.urgent.pop_front(), behind) {
                (Some(visit), _) => (visit, None),
                (None, Some(lane)) => (lane.waiting.pop_front()?, Some(lane)),
                (None, None) if let Some(sitemap) = self.late_sitemaps.pop_front() => {
                    (sitemap, None)
                }
                (None, None) if is_lost && self.foreign.taken < DETOURS => {
                    (self.foreign.waiting.pop_front()?, Some(&mut self.foreign))
                }
                (None, None) => return None,
            };
            let is_barren = |kind: &u64| {
                self.harvests.get(kind).is_some_and(|&[new, stale]| stale >= BARREN + 4 * new)
            };
            let is_linked = visit.purpose.is_page() && visit.purpose != Purpose::Seed;
            if is_linked && visit.redirects == 0 {
                self.sessions.strip(&mut visit.url);
            }
            if self.taken.contains(&identity(&visit)) {
                continue;
            } else if is_linked && kinds(&visit.url).iter().any(is_barren) {
                self.skipped += 1;
            } else {
                self.taken.insert(identity(&visit));
                lane.into_iter().for_each(|lane| lane.taken += 1);
                return Some(visit);
            }
        }
    }

    /// Notes whether a page had new text, and whether it was in a wanted language.
    pub fn record(&mut self, url: &Url, is_new: bool, is_wanted: bool) {
        for (kind, is_good) in kinds(url).into_iter().zip([is_new, is_wanted]) {
            self.harvests.entry(kind).or_default()[usize::from(!is_good)] += 1;
        }
    }

    pub fn foreign(&self) -> u64 {
        self.foreign.waiting.len() as u64
    }
}

fn identity(visit: &Visit) -> u64 {
    let address = canonical_with_secrets(visit.url.as_str());
    xxh3_64(format!("{} {address}", visit.variant()).as_bytes())
}

/// An address less its numbers and its parameters' values, which is all that a trap varies; and its
/// top folder, which is usually in one language.
fn kinds(url: &Url) -> [u64; 2] {
    let mut names: Vec<_> = url.query_pairs().map(|(name, _)| name).collect();
    names.sort();
    names.dedup();
    let path: String = url.path().chars().filter(|c| !c.is_ascii_digit()).collect();
    let folder = url.path()[1..].split_once('/').map_or(url.as_str(), |(folder, _)| folder);
    let host = url.authority();
    [format!("{host}{path}?{}", names.join("&")), format!("{host} {folder}")]
        .map(|kind| xxh3_64(kind.as_bytes()))
}

/// Whether an address could be a document: no asset, and no path that grows by repeating itself.
fn is_page(url: &Url) -> bool {
    let segments: Vec<&str> = url.path().split('/').collect();
    let extension =
        segments[segments.len() - 1].rsplit_once('.').map_or("", |(_, extension)| extension);
    url.as_str().len() <= MAX_ADDRESS
        && !ASSETS.split(' ').any(|asset| asset.eq_ignore_ascii_case(extension))
        && segments
            .iter()
            .all(|segment| segments.iter().filter(|other| *other == segment).count() <= 3)
}
