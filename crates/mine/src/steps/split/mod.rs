//! A site that is too big for memory, cut into pieces that keep twins together.
//!
//! Cutting by address would part the twins that only links or content can find. So the site is first
//! scouted: its pages are cut short until all fit, and paired as usual. Each piece then takes whole
//! pages, together with the twins that they were found to have and the rivals of those.

mod groups;
mod heaps;
mod sections;
mod suitors;

use diglot_align::{Knowledge, Lexicon, Mined};
use diglot_core::{Cause, Document};
use diglot_job::{Error, Result};
use foldhash::{HashMap, HashSet};

use self::groups::Groups;
use self::heaps::Heaps;
use self::sections::{Sections, neutral_hash};
use self::suitors::Suitors;
use super::shard::for_each_corpus;
use super::site::Site;
use super::spill::weight;
use super::{Run, learn};

/// Groups of pages are joined up to such a weight that so many fill a piece.
const GROUPS_PER_PIECE: u64 = 8;

/// What the openings of a site's pages have shown.
struct Scout<'a> {
    run: &'a Run<'a>,
    site: &'a Site,
    /// For each duplicate, the page that stands for it.
    originals: HashMap<String, String>,
    /// For each corpus, its likely pairs and what they taught.
    corpora: Vec<(Suitors, Lexicon)>,
}

impl<'a> Scout<'a> {
    fn over(run: &'a Run, site: &'a Site, limit: u64) -> Result<Self> {
        let corpora = run.settings.lang_pairs().map(|_| Default::default()).collect();
        let mut scout = Self { run, site, originals: HashMap::default(), corpora };
        let all = Sections::new(run, site, limit, &HashSet::default())?;
        (0..all.count()).try_for_each(|section| scout.pair(all.load([section; 2])?))?;
        if all.count() > 1 {
            // What addresses and links have not settled may have its twin in any section.
            let settled = scout.corpora.iter().flat_map(|(suitors, _)| suitors.settled());
            let rest =
                Sections::new(run, site, limit, &settled.chain(scout.originals.keys()).collect())?;
            for src in 0..rest.count() {
                (0..rest.count()).try_for_each(|trg| scout.survey(rest.load([src, trg])?))?;
            }
        }
        Ok(scout)
    }

    /// Pairs some pages as usual.
    fn pair(&mut self, pages: Vec<Document>) -> Result<()> {
        let mask = for_each_corpus(self.run, self.site, pages, |corpus, pages, options| {
            let mined = diglot_align::mine(pages, options, self.run.outside.knowledge());
            let Mined { contenders, losses, lexicon, .. } = mined.map_err(Error::Outside)?;
            self.originals.extend(losses.into_iter().filter_map(|loss| match loss.cause {
                Cause::SameAs(kept) => Some((loss.place, kept)),
                _ => None,
            }));
            let (suitors, taught) = &mut self.corpora[corpus];
            contenders.into_iter().for_each(|pair| suitors.add(pair));
            *taught = learn::sum([std::mem::take(taught), lexicon].into_iter().map(Ok))?;
            Ok(())
        });
        mask.map(drop)
    }

    /// Compares some pages by what has been taught, and learns no more: this is done for every two sections.
    fn survey(&mut self, pages: Vec<Document>) -> Result<()> {
        let mask = for_each_corpus(self.run, self.site, pages, |corpus, pages, options| {
            let ((suitors, taught), nothing) = (&mut self.corpora[corpus], Lexicon::default());
            let knowledge =
                Knowledge { pool: Some((taught, &nothing)), ..self.run.outside.knowledge() };
            let pairs = diglot_align::survey(pages, options, knowledge).map_err(Error::Outside)?;
            pairs.into_iter().for_each(|pair| suitors.add(pair));
            Ok(())
        });
        mask.map(drop)
    }

    /// Each target with each of its sources, the likeliest first. A page that is parted from its twin is
    /// easily paired with a sibling, so the less likely ones should be in its piece too.
    fn ties(&self) -> impl Iterator<Item = [&String; 2]> {
        let mut ties = Vec::from_iter(self.corpora.iter().flat_map(|(suitors, _)| suitors.pairs()));
        ties.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        ties.into_iter().map(|(_, urls)| urls)
    }
}

/// As much of a site as fits in memory, to learn from.
pub(super) fn sample(run: &Run, site: &Site, limit: u64) -> Result<Vec<Document>> {
    Sections::new(run, site, limit, &HashSet::default())?.load([0, 0])
}

/// A heap for each piece of a site.
pub(super) fn pieces(run: &Run, site: &Site, limit: u64) -> Result<Heaps> {
    let scout = Scout::over(run, site, limit)?;
    let weigh = |page: Document| (weight(&page), page.url);
    let parts = site.map_parts(&run.work, |it| Ok(Vec::from_iter(it.into_iter().map(weigh))))?;

    let even = site.weight().div_ceil(site.weight().div_ceil(limit));
    let mut groups = Groups::default();
    parts.iter().flatten().for_each(|(weight, url)| groups.add(url, *weight));
    scout.originals.iter().for_each(|urls| groups.identify(urls.into()));
    scout.ties().for_each(|urls| groups.join(urls, even / GROUPS_PER_PIECE));
    let mut groups = groups.finish();
    // This order also keeps together the twins by address that scouting did not pair.
    groups.sort_by_cached_key(|(urls, _)| (neutral_hash(urls[0], &run.settings.langs), urls[0]));

    let (mut pieces, mut count, mut room) = (HashMap::default(), 0, 0);
    for (urls, weight) in groups {
        if room == 0 {
            (count, room) = (count + 1, even);
        }
        room = room.saturating_sub(weight);
        pieces.extend(urls.into_iter().map(|url| (url, count - 1)));
    }
    Heaps::new(&run.work, site, count, |page| Some((pieces[&*page.url], page)))
}
