//! Pages that stand where a translation should, and show their original instead.
//!
//! Generators and content systems fall back to the original, under a translated menu and often a
//! translated notice. Such a page must be taken neither for a translation nor for the original.

use diglot_address::{marked_language, unmarked};
use diglot_core::{BlockKind, Document, Lang, Loss, Reason};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::hashed::{Hashed, count_holders};
use super::sides::{FURNITURE_PAGES, declared_side, prose_weight};

/// A page that repeats this share of its original's own text is not translated.
const REPEATED: f32 = 0.9;
/// The share of a page that must be in the other language for that to be worth finding out.
const SUSPECT: f32 = 0.2;

/// The language, other than the two, for which a page's address and label both say that it stands.
pub fn third_language(page: &Document, langs: [Lang; 2]) -> Option<Lang> {
    // A file that states no language may stand in the folder of a rare one, such as `content/id/`.
    let in_folder = || {
        let codes = page.url.split('/').skip(3).filter(|name| name.len() == 2);
        codes.filter_map(|name| name.parse().ok()).find(|lang: &Lang| lang.is_known_code())
    };
    let is_third = |&it: &Lang| !langs.iter().any(|lang| lang.same_language(it));
    let declared = page.declared.or_else(in_folder).filter(is_third)?;
    marked_language(&page.url, &[declared]).filter(|marked| marked.same_language(declared))
}

/// For each page, its loss if it is a fallback.
pub fn fallbacks(pages: &[Hashed], langs: [Lang; 2]) -> Vec<Option<Loss>> {
    let side_of = |lang: Lang| langs.iter().position(|wanted| wanted.accepts(lang));
    // The side whose text a page holds though it stands for another language, and that language.
    let suspicion = |Hashed { document: page, .. }: &Hashed| match declared_side(page, langs) {
        _ if langs[0].same_language(langs[1]) || page.blocks[0].key.is_some() => None,
        Some(side) => (page.share_of(langs[1 - side]) > SUSPECT).then_some((1 - side, langs[side])),
        None => side_of(page.lang).zip(third_language(page, langs)),
    };
    let suspects: Vec<Option<(usize, Lang)>> = pages.par_iter().map(suspicion).collect();
    let originals = [0, 1].map(|side| {
        let is_original = |&(Hashed { document: page, .. }, suspect): &(&Hashed, &Option<_>)| {
            suspect.is_none() && declared_side(page, langs).or(side_of(page.lang)) == Some(side)
        };
        let is_needed = suspects.iter().flatten().any(|&(held, _)| held == side);
        let own = pages.iter().zip(&suspects).filter(|_| is_needed).filter(is_original);
        Originals::new(own.map(|(page, _)| page).collect(), langs[side])
    });
    let loss = |(page, suspect): (&Hashed, &Option<(usize, Lang)>)| {
        let url = &page.document.url;
        let (side, stands_for) = (*suspect)?;
        let original = originals[side].by_address.get(&unmarked(url, stands_for))?;
        if stands_for != langs[1 - side] {
            let detail = format!(
                "it is the {stands_for} version, though its text is still in {}",
                langs[side]
            );
            return Some(Loss::new(Reason::OtherLanguage, url, detail));
        }
        let is_repeated = originals[side].share_repeated(original, page) >= REPEATED;
        is_repeated.then(|| {
            Loss::new(Reason::Untranslated, url, format!("the text is in {}", langs[side]))
        })
    };
    pages.par_iter().zip(&suspects).map(loss).collect()
}

/// The pages of one side that may have fallbacks.
struct Originals<'a> {
    lang: Lang,
    by_address: HashMap<String, &'a Hashed<'a>>,
    /// How many distinct pages hold each block.
    holders: HashMap<u64, u32>,
}

impl<'a> Originals<'a> {
    fn new(mut pages: Vec<&'a Hashed<'a>>, lang: Lang) -> Self {
        pages.sort_by_key(|page| (&page.document.url, &page.document.date));
        let distinct: HashSet<&Vec<u64>> = pages.iter().map(|page| &page.hashes).collect();
        let addressed: Vec<_> =
            pages.par_iter().map(|&page| (unmarked(&page.document.url, lang), page)).collect();
        Self { lang, by_address: addressed.into_iter().collect(), holders: count_holders(distinct) }
    }

    /// How much of what is the original's own stands in `page` as it is.
    fn share_repeated(&self, original: &Hashed, page: &Hashed) -> f32 {
        let left: HashSet<u64> =
            page.blocks().filter(|it| self.lang.accepts(it.0.lang)).map(|it| it.1).collect();
        let (mut repeated, mut all) = (0.0, f32::MIN_POSITIVE);
        for (block, hash) in original.blocks() {
            let holders = self.holders[&hash];
            let is_frame = holders >= if block.is_boilerplate() { 2 } else { FURNITURE_PAGES };
            if !is_frame && block.kind != BlockKind::Code && block.lang != Lang::UND {
                let weight = prose_weight(block) / holders as f32;
                all += weight;
                repeated += if left.contains(&hash) { weight } else { 0.0 };
            }
        }
        repeated / all
    }
}
