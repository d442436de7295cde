//! A site that is too big for memory, cut into pieces that keep twins together.
//!
//! Cutting by address would part the twins that only links or content can find. So the site is first
//! scouted: its pages are cut short until all fit, and paired as usual. Each piece then takes whole
//! pages, together with the twins that they were found to have.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use diglot_address::{canonical, language_code};
use diglot_align::{DEFAULT_MIN_PAGE_SCORE, Mined};
use diglot_core::{Cause, Document, Evidence, Lang, PagePair};
use diglot_job::{Error, Result};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Run;
use super::shard::for_each_corpus;
use super::site::Site;
use super::spill::{PAGE_WEIGHT, weight};

/// The least text of a page that is worth scouting with. A site that has too many pages for that is
/// scouted in sections.
const MIN_SCOUTED_BYTES: u64 = 1000;

/// A number that an address shares with those that differ only in language.
fn neutral_hash(url: &str, langs: &[Lang]) -> u64 {
    let url = canonical(url);
    let words = url.split(|c: char| !c.is_alphanumeric());
    // Two letters may be a region, as in `fr-ca`, or a country's domain.
    let neutral = words.filter(|word| {
        word.parse::<u8>().is_ok() || (word.len() > 2 && language_code(word, langs).is_none())
    });
    xxh3_64(neutral.collect::<Vec<_>>().join("/").as_bytes())
}

/// Some of a site's pages, dealt by address into sections whose openings fit in memory.
struct Sections<'a> {
    run: &'a Run<'a>,
    site: &'a Site,
    left_out: &'a HashSet<String>,
    count: u64,
    /// The bytes that are kept of each page.
    share: u64,
}

impl<'a> Sections<'a> {
    fn new(run: &'a Run, site: &'a Site, limit: u64, left_out: &'a HashSet<String>) -> Self {
        let pages = site.pages().saturating_sub(left_out.len() as u64).max(1);
        let count = (pages * (PAGE_WEIGHT + MIN_SCOUTED_BYTES)).div_ceil(limit);
        Self { run, site, left_out, count, share: limit * count / pages - PAGE_WEIGHT }
    }

    /// The openings of the source pages of one section, and of the other pages of another.
    fn abridged(&self, [src, trg]: [u64; 2]) -> Result<Vec<Document>> {
        let langs = &self.run.settings.langs;
        self.site.documents(&self.run.work, |page| {
            let section = if langs[0].accepts(page.lang) { src } else { trg };
            let is_wanted = !self.left_out.contains(&page.url)
                && neutral_hash(&page.url, langs) % self.count == section;
            is_wanted.then(|| abridge(page, self.share as usize))
        })
    }

    /// Pairs those openings, and notes for each page the one that it should go with.
    fn scout(&self, sections: [u64; 2], leaders: &mut Leaders) -> Result<()> {
        for_each_corpus(self.run, self.site, self.abridged(sections)?, |_, documents, options| {
            let Mined { harvest, contenders, losses, .. } =
                diglot_align::mine(documents, options, self.run.outside.knowledge())
                    .map_err(Error::Outside)?;
            leaders.extend(losses.into_iter().filter_map(|loss| match loss.cause {
                Cause::SameAs(kept) => Some((loss.place, (kept, SURE))),
                _ => None,
            }));
            let cosines: HashMap<_, _> =
                contenders.iter().map(|it| ((&it.src_url, &it.trg_url), it.cosine)).collect();
            for PagePair { src_url, trg_url, score, evidence } in
                harvest.pages.iter().map(|it| &it.pair)
            {
                // A score is on the scale of its own sections, where the true twin may be missing.
                let cosine = cosines.get(&(src_url, trg_url)).copied().flatten().unwrap_or(0.0);
                let is_sure = *evidence != Evidence::CONTENT && *score >= DEFAULT_MIN_PAGE_SCORE;
                let strength = if is_sure { SURE } else { cosine };
                if leaders.get(trg_url).is_none_or(|(_, best)| strength > *best) {
                    leaders.insert(trg_url.clone(), (src_url.clone(), strength));
                }
            }
            Ok(())
        })
        .map(drop)
    }
}

/// For a page, the page that it should go with, and their cosine or else [`SURE`].
type Leaders = HashMap<String, (String, f32)>;
const SURE: f32 = 2.0;

/// A page with only the first bytes of its content.
fn abridge(mut page: Document, mut room: usize) -> Document {
    let has_content = page.blocks.iter().any(|block| !block.is_boilerplate());
    page.blocks.retain_mut(|block| {
        let is_kept = room > 0 && !(has_content && block.is_boilerplate());
        if is_kept {
            block.text.truncate(block.text.ceil_char_boundary(room));
            block.text.shrink_to_fit();
            room = room.saturating_sub(block.text.len());
        }
        is_kept
    });
    page.blocks.shrink_to_fit();
    page.markup = Default::default();
    page
}

/// As much of a site as fits in memory, to learn from.
pub(super) fn sample(run: &Run, site: &Site, limit: u64) -> Result<Vec<Document>> {
    Sections::new(run, site, limit, &HashSet::default()).abridged([0, 0])
}

fn leaders(run: &Run, site: &Site, limit: u64) -> Result<Leaders> {
    let (mut leaders, mut settled) = (Leaders::default(), HashSet::default());
    let all = Sections::new(run, site, limit, &settled);
    (0..all.count).try_for_each(|section| all.scout([section; 2], &mut leaders))?;
    if all.count > 1 {
        // What addresses and links have not settled may have its twin in any section.
        let sure = leaders.iter().filter(|(_, (_, strength))| *strength == SURE);
        settled.extend(sure.flat_map(|(page, (leader, _))| [page.clone(), leader.clone()]));
        let rest = Sections::new(run, site, limit, &settled);
        let mut crossings =
            (0..rest.count).flat_map(|src| (0..rest.count).map(move |trg| [src, trg]));
        crossings.try_for_each(|sections| rest.scout(sections, &mut leaders))?;
    }
    Ok(leaders)
}

/// The addresses of each piece of a site.
pub(super) fn pieces(run: &Run, site: &Site, limit: u64) -> Result<Vec<HashSet<String>>> {
    let (leaders, weights) =
        (leaders(run, site, limit)?, Mutex::new(BTreeMap::<String, u64>::new()));
    site.documents(&run.work, |page| {
        let own = weight(&page);
        *weights.lock().unwrap_or_else(PoisonError::into_inner).entry(page.url).or_default() += own;
        None
    })?;

    // A duplicate follows the page that stands for it, and a target follows its source.
    let mut groups = BTreeMap::<(u64, &str), (Vec<&String>, u64)>::new();
    let weights = weights.into_inner().unwrap_or_else(PoisonError::into_inner);
    for (url, weight) in &weights {
        let leader = (0..3).fold(url, |url, _| leaders.get(url).map_or(url, |(leader, _)| leader));
        // This order also keeps together the twins by address that scouting did not pair.
        let group = groups.entry((neutral_hash(leader, &run.settings.langs), leader)).or_default();
        group.0.push(url);
        group.1 += weight;
    }
    let (mut pieces, mut room) = (Vec::<HashSet<String>>::new(), 0);
    let even = site.weight().div_ceil(site.weight().div_ceil(limit));
    for (urls, weight) in groups.into_values() {
        if room == 0 {
            pieces.push(HashSet::default());
            room = even;
        }
        room = room.saturating_sub(weight);
        pieces.last_mut().into_iter().for_each(|piece| piece.extend(urls.iter().copied().cloned()));
    }
    Ok(pieces)
}
