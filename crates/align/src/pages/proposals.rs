//! Page pairs that something other than their text speaks for: the user, addresses and links.

use std::collections::BTreeMap;

use diglot_address::{Twin, canonical, resolve, twins};
use diglot_core::{Document, Evidence, Lang, LinkKind};
use foldhash::HashMap;

use super::fallbacks::third_language;
use super::page::{DistinctPage, Part};
use crate::Options;
use crate::text::{SRC, TRG};

/// A page that more pages than this name as their translation is a home page, not a twin.
const MAX_SUITORS: u32 = 3;

/// A page's number on its side, and the number of one of its copies.
type Place = (u32, usize);

/// What speaks for a pair of pages, and for which of their copies.
#[derive(Clone, Copy, Default)]
pub struct Proposal {
    pub evidence: Evidence,
    pub copies: [usize; 2],
    /// The [`Twin::strength`] of its addresses, if they speak for it.
    pub strength: f32,
}

impl Proposal {
    /// Whether anything but their text speaks for the pages.
    pub fn is_made(&self) -> bool {
        !(self.evidence - Evidence::CONTENT).is_empty()
    }
}

/// The proposals for a site, by source page and target page.
pub fn propose(pages: &[Vec<DistinctPage>; 2], options: &Options) -> BTreeMap<[u32; 2], Proposal> {
    let documents: [Vec<(Place, &Document)>; 2] = pages.each_ref().map(|pages| {
        let copies = (0..).zip(pages).filter(|(_, page)| page.part != Part::Spare).flat_map(
            |(number, page)| {
                // A copy in a third language's place must not speak for its original.
                let speaks = |&(copy, document): &(usize, &&Document)| {
                    copy == 0 || third_language(document, options.langs).is_none()
                };
                page.copies
                    .iter()
                    .enumerate()
                    .filter(speaks)
                    .map(move |(copy, &document)| ((number, copy), document))
            },
        );
        copies.collect()
    });
    let mut proposals = BTreeMap::new();
    let mut add = |evidence, [src, trg]: [Place; 2]| {
        let first = Proposal { evidence, copies: [src.1, trg.1], strength: 0.0 };
        proposals.entry([src.0, trg.0]).or_insert(first).evidence |= evidence;
    };
    let has_links =
        documents.iter().flatten().any(|(_, d)| d.links.iter().any(|l| l.lang.is_some()));
    let use_links = has_links && options.evidence.contains(Evidence::LINKS);
    if use_links || !options.given.is_empty() {
        let index: [HashMap<String, Place>; 2] = documents.each_ref().map(|documents| {
            documents
                .iter()
                .rev()
                .map(|&(place, document)| (canonical(&document.url), place))
                .collect()
        });
        for given in &options.given {
            let urls = [&given.src_url, &given.trg_url].map(|url| canonical(url));
            let find =
                |src: usize| Some([*index[SRC].get(&urls[src])?, *index[TRG].get(&urls[1 - src])?]);
            find(0).or(find(1)).into_iter().for_each(|places| add(Evidence::GIVEN, places));
        }
        if use_links {
            linked(pages, options.langs, &documents, &index)
                .into_iter()
                .for_each(|p| add(Evidence::LINKS, p));
        }
    }
    if options.evidence.contains(Evidence::URL) {
        let [src, trg]: [Vec<&str>; 2] =
            documents.each_ref().map(|documents| documents.iter().map(|(_, d)| &*d.url).collect());
        let mut twins = twins(&src, &trg, options.langs);
        // Of a page's copies, the one with the best address speaks for it.
        twins.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        for Twin { source, target, strength } in twins {
            let (src, trg) = (documents[SRC][source].0, documents[TRG][target].0);
            let first = Proposal { copies: [src.1, trg.1], ..Proposal::default() };
            let proposal = proposals.entry([src.0, trg.0]).or_insert(first);
            if !proposal.evidence.contains(Evidence::URL) {
                // A doubtful address takes nothing from other evidence.
                let is_alone = proposal.evidence.is_empty();
                proposal.strength = if is_alone { strength } else { strength.max(-2.0) };
                proposal.evidence |= Evidence::URL;
            }
        }
    }
    proposals
}

/// The pairs in which one page names the other as being in the other language.
fn linked(
    pages: &[Vec<DistinctPage>; 2],
    langs: [Lang; 2],
    documents: &[Vec<(Place, &Document)>; 2],
    index: &[HashMap<String, Place>; 2],
) -> Vec<[Place; 2]> {
    let mut pairs = Vec::new();
    for (side, other) in [(SRC, TRG), (TRG, SRC)] {
        let mut named: Vec<(Place, Place)> = Vec::new();
        for &(place, document) in &documents[side] {
            let base = document.base.as_ref().and_then(|base| resolve(&document.url, base));
            let switches = document.links.iter().filter(|link| {
                link.kind != LinkKind::Image
                    && link.lang.is_some_and(|l| langs[other].same_language(l))
            });
            let urls = switches
                .filter_map(|link| resolve(base.as_ref().unwrap_or(&document.url), &link.href));
            named
                .extend(urls.filter_map(|url| Some((place, *index[other].get(&canonical(&url))?))));
        }
        named.sort_unstable();
        named.dedup_by_key(|(from, to)| (from.0, to.0));
        let mut suitors = vec![0; pages[other].len()];
        named.iter().for_each(|(_, to)| suitors[to.0 as usize] += 1);
        named.retain(|(_, to)| suitors[to.0 as usize] <= MAX_SUITORS);
        pairs.extend(
            named.into_iter().map(|(from, to)| if side == SRC { [from, to] } else { [to, from] }),
        );
    }
    pairs
}
