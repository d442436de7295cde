//! A site that is too big for memory, cut into pieces that keep twins together.
//!
//! Cutting by address would part the twins that only links or content can find. So the site is first
//! scouted: its pages are cut short until all fit, and paired as usual. Each piece then takes whole
//! pages, together with the twins that they were found to have.

use std::collections::BTreeMap;

use diglot_address::{canonical, language_code};
use diglot_core::{Document, Lang, Reason};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Run;
use super::shard::for_each_corpus;
use super::site::Site;
use super::spill::{PAGE_WEIGHT, weight};
use crate::error::{Error, Result};

/// The least text of a page that is worth scouting with. A site that has too many pages for that is
/// first cut by address, into sections.
const MIN_SCOUTED_BYTES: u64 = 1000;

fn section_count(site: &Site, limit: u64) -> u64 {
    (site.pages() * (PAGE_WEIGHT + MIN_SCOUTED_BYTES)).div_ceil(limit)
}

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

/// The openings of the pages of one section of a site, which together weigh about `limit`.
pub(super) fn abridged(run: &Run, site: &Site, limit: u64, section: u64) -> Result<Vec<Document>> {
    let sections = section_count(site, limit);
    let share =
        (limit * sections / site.pages()).saturating_sub(PAGE_WEIGHT).max(MIN_SCOUTED_BYTES);
    site.documents(run.work.folder(), |mut page| {
        let has_content = page.blocks.iter().any(|block| !block.is_boilerplate());
        let mut room = share as usize;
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
        (sections == 1 || neutral_hash(&page.url, &run.settings.langs) % sections == section)
            .then_some(page)
    })
}

/// The addresses of each piece of a site.
pub(super) fn pieces(run: &Run, site: &Site, limit: u64) -> Result<Vec<HashSet<String>>> {
    let mut leaders: HashMap<String, String> = HashMap::default();
    for section in 0..section_count(site, limit) {
        for_each_corpus(
            run,
            site,
            abridged(run, site, limit, section)?,
            |_, documents, options| {
                let scouted = diglot_align::mine(documents, options, run.outside.knowledge())
                    .map_err(Error::Outside)?;
                let copies =
                    scouted.losses.into_iter().filter(|loss| loss.reason == Reason::Duplicate);
                leaders.extend(copies.map(|loss| (loss.place, loss.detail)));
                leaders.extend(
                    scouted.harvest.pages.into_iter().map(|it| (it.pair.trg_url, it.pair.src_url)),
                );
                Ok(())
            },
        )?;
    }
    let weights = std::sync::Mutex::new(BTreeMap::<String, u64>::new());
    site.documents(run.work.folder(), |page| {
        let own = weight(&page);
        *weights
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner)
            .entry(page.url)
            .or_default() += own;
        None
    })?;

    // A duplicate follows the page that stands for it, and a target follows its source.
    let mut groups = BTreeMap::<(u64, &str), (Vec<&String>, u64)>::new();
    let weights = weights.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
    for (url, weight) in &weights {
        let leader = (0..3).fold(url, |url, _| leaders.get(url).unwrap_or(url));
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
