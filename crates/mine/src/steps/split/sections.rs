//! The openings of a site's pages, dealt by address into sections that fit in memory.

use diglot_address::{canonical, language_code};
use diglot_core::{Document, Lang};
use diglot_job::Result;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::heaps::Heaps;
use crate::steps::Run;
use crate::steps::site::Site;
use crate::steps::spill::PAGE_WEIGHT;

/// The least text of a page that is worth scouting with. A site that has too many pages for that is
/// scouted in sections.
const MIN_SCOUTED_BYTES: u64 = 1000;

/// A number that an address shares with those that differ only in language.
pub fn neutral_hash(url: &str, langs: &[Lang]) -> u64 {
    let url = canonical(url);
    let words = url.split(|c: char| !c.is_alphanumeric());
    // Two letters may be a region, as in `fr-ca`, or a country's domain.
    let neutral = words.filter(|word| {
        word.parse::<u8>().is_ok() || (word.len() > 2 && language_code(word, langs).is_none())
    });
    xxh3_64(neutral.collect::<Vec<_>>().join("/").as_bytes())
}

/// For each section, a heap of its source pages and then one of its others.
pub struct Sections(Heaps);

impl Sections {
    /// Each has about the weight `limit`.
    pub fn new(run: &Run, site: &Site, limit: u64, left_out: &HashSet<&String>) -> Result<Self> {
        let pages = site.pages().saturating_sub(left_out.len() as u64).max(1);
        let count = (pages * (PAGE_WEIGHT + MIN_SCOUTED_BYTES)).div_ceil(limit);
        let (share, langs) = (limit * count / pages - PAGE_WEIGHT, &run.settings.langs);
        let deal = |page: Document| {
            let section = (neutral_hash(&page.url, langs) % count) as usize;
            let heap = 2 * section + usize::from(!langs[0].accepts(page.lang));
            (!left_out.contains(&page.url)).then(|| (heap, abridge(page, share as usize)))
        };
        Heaps::new(&run.work, site, 2 * count as usize, deal).map(Self)
    }

    pub fn count(&self) -> usize {
        self.0.count() / 2
    }

    /// The source pages of one section, and the other pages of another.
    pub fn load(&self, [src, trg]: [usize; 2]) -> Result<Vec<Document>> {
        self.0.load(&[2 * src, 2 * trg + 1])
    }
}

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
