//! What the report keeps of a run: every count, and a sample of everything else.

use std::collections::BTreeMap;

use diglot_core::{Evidence, Flags, Lang, Loss, PagePair, Reason, SentencePair};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::sample::Sample;

// How many of each thing a report shows. The corpora of a run share the last three.
const EXAMPLES: usize = 12;
const SITES: usize = 50;
const LIST_ROWS: usize = 300;
const PAGE_PAIRS: usize = 200;
const SENTENCE_PAIRS: usize = 15_000;
/// Of one page pair.
const BEADS: usize = 200;
/// Of one text or address.
const TEXT_BYTES: usize = 1500;

pub(super) const BINS: usize = 20;

pub(super) fn cut(text: &str) -> String {
    match text.len() <= TEXT_BYTES {
        true => text.to_owned(),
        false => format!("{}…", &text[..text.floor_char_boundary(TEXT_BYTES)]),
    }
}

/// Losses by reason, each with its count and examples.
#[derive(Default)]
pub struct Losses(pub(super) BTreeMap<Reason, (u64, Sample<Loss>)>);

impl Losses {
    /// Counts a loss.
    pub fn add(&mut self, loss: &Loss) {
        let (total, examples) =
            self.0.entry(loss.reason).or_insert_with(|| (0, Sample::new(EXAMPLES)));
        *total += u64::from(loss.count);
        let key = xxh3_64_with_seed(loss.detail.as_bytes(), xxh3_64(loss.place.as_bytes()));
        examples.offer(key, || loss.clone());
    }

    pub(super) fn settle(&mut self) {
        self.0.values_mut().for_each(|(_, examples)| examples.settle());
    }
}

/// What became of a sentence pair.
#[derive(Clone, Copy)]
pub struct Fate {
    /// Why it was not written, if it was not.
    pub dropped: Option<Reason>,
    /// The same, had the user made no decision on it.
    pub undecided: Option<Reason>,
}

pub(super) struct PairView {
    pub id: u64,
    pub texts: [String; 2],
    pub urls: [String; 2],
    pub score: f32,
    pub flags: Flags,
    pub fate: Fate,
}

/// A page pair, side by side.
pub struct PageView {
    /// The pages.
    pub pair: PagePair,
    /// Why they are not kept as a pair, if they are not.
    pub dropped: Option<Reason>,
    /// Their beads, in the order of the source.
    pub beads: Vec<BeadView>,
}

/// A row of a [`PageView`].
pub struct BeadView {
    /// The id of its texts.
    pub id: u64,
    /// The texts, of which one is empty if it is unmatched.
    pub texts: [String; 2],
    /// The probability that they translate each other.
    pub score: f32,
    /// What to know before relying on it.
    pub flags: Flags,
    /// Why it was not written, if it was not.
    pub dropped: Option<Reason>,
}

/// What one site gave.
pub struct SiteYield {
    /// Its name.
    pub name: String,
    /// The pages that were considered, the page pairs and the sentence pairs written.
    pub counts: [u64; 3],
}

/// Something that a site's owner may want to mend.
pub struct List {
    pub(super) title: &'static str,
    pub(super) meaning: &'static str,
    pub(super) file: String,
    pub(super) columns: &'static [&'static str],
    pub(super) rows: Sample<Vec<String>>,
}

impl List {
    /// An empty list, all of which will be in `file`.
    pub fn new(
        title: &'static str,
        meaning: &'static str,
        file: String,
        columns: &'static [&'static str],
    ) -> Self {
        Self { title, meaning, file, columns, rows: Sample::new(LIST_ROWS) }
    }

    /// Adds a row. Rows that have the same first cell are shown together.
    pub fn add(&mut self, cells: &[&str]) {
        self.rows
            .offer(xxh3_64(cells[0].as_bytes()), || cells.iter().map(|cell| cut(cell)).collect());
    }
}

/// What the report says of one pair of languages.
pub struct CorpusReport {
    pub(super) name: String,
    pub(super) langs: [Lang; 2],
    pub(super) min_score: f32,
    /// What the user should read first.
    pub notices: Vec<String>,
    /// What is known of the page pairs that were missed.
    pub missed: String,
    /// The pages, sentences and sentence pairs that were dropped.
    pub losses: Losses,
    /// For the site's owner.
    pub lists: Vec<List>,
    /// The sums of the sites' counts.
    pub(super) totals: [u64; 3],
    pub(super) source_words: u64,
    pub(super) sites: Sample<SiteYield>,
    pub(super) evidence: BTreeMap<u8, (Evidence, u64)>,
    /// The pairs that only their score can keep out, in equal steps of score.
    pub(super) histogram: [u64; BINS],
    pub(super) pairs: Sample<PairView>,
    /// Each with the number of beads that it had before it was cut.
    pub(super) pages: Sample<(PageView, usize)>,
}

impl CorpusReport {
    /// An empty report on one of a run's `corpora`.
    pub fn new(name: String, langs: [Lang; 2], min_score: f32, corpora: usize) -> Self {
        Self {
            name,
            langs,
            min_score,
            notices: Vec::new(),
            missed: String::new(),
            losses: Losses::default(),
            lists: Vec::new(),
            totals: [0; 3],
            source_words: 0,
            sites: Sample::new(SITES),
            evidence: BTreeMap::new(),
            histogram: [0; BINS],
            pairs: Sample::new(SENTENCE_PAIRS / corpora),
            pages: Sample::new(PAGE_PAIRS / corpora),
        }
    }

    /// Adds a site, with the page pairs that are kept.
    pub fn add_site<'a>(
        &mut self,
        site: SiteYield,
        page_pairs: impl Iterator<Item = &'a PagePair>,
    ) {
        self.totals.iter_mut().zip(site.counts).for_each(|(total, count)| *total += count);
        let [pages, _, pairs] = site.counts;
        self.sites.offer(u64::MAX - 1 - (pairs << 24 | pages.min(0xff_ffff)), || site);
        for &PagePair { evidence, .. } in page_pairs {
            self.evidence.entry(evidence.bits()).or_insert((evidence, 0)).1 += 1;
        }
    }

    /// Adds sentence pairs, each with its id.
    pub fn add_pairs<'a>(&mut self, pairs: impl Iterator<Item = (u64, &'a SentencePair, Fate)>) {
        let count = |(id, pair, fate): (u64, &'a SentencePair, Fate)| {
            if fate.dropped.is_none() {
                self.source_words += words(&pair.src);
            }
            if matches!(fate.undecided, None | Some(Reason::LowScore)) {
                let bin = (1..BINS).filter(|&bin| pair.score >= bin as f32 / BINS as f32).count();
                self.histogram[bin] += 1;
            }
            (id, (id, pair, fate))
        };
        let sources = pairs.map(count).collect();
        self.pairs.offer_all(sources, |(id, pair, fate)| {
            let (texts, urls) = ([cut(&pair.src), cut(&pair.trg)], pair.urls().map(cut));
            PairView { id, texts, urls, score: pair.score, flags: pair.flags, fate }
        });
    }

    /// Adds page pairs, each with how sure the run is of it, from 0 to 1. The least sure are viewed.
    pub fn add_pages(
        &mut self,
        sureness: impl Iterator<Item = f32>,
        view: impl Fn(usize) -> PageView,
    ) {
        let keys = sureness.map(|sureness| (f64::from(sureness) * 1e9) as u64);
        self.pages.offer_all(keys.zip(0..).collect(), |position| {
            let mut view = view(position);
            let count = view.beads.len();
            view.beads.truncate(BEADS);
            view.beads.iter_mut().flat_map(|bead| &mut bead.texts).for_each(|text| {
                if text.len() > TEXT_BYTES {
                    *text = cut(text);
                }
            });
            (view, count)
        });
    }

    pub(super) fn settle(&mut self) {
        self.losses.settle();
        self.lists.iter_mut().for_each(|list| list.rows.settle());
        self.sites.settle();
        self.pairs.settle();
        self.pages.settle();
    }

    pub(super) fn shrink(&mut self) {
        self.losses.0.values_mut().for_each(|(_, examples)| examples.shrink());
        self.lists.iter_mut().for_each(|list| list.rows.shrink());
        self.pairs.shrink();
        self.pages.shrink();
    }
}

/// Words between spaces. Texts are trimmed and have no runs of them, so the spaces can be counted.
fn words(text: &str) -> u64 {
    1 + memchr::memchr_iter(b' ', text.as_bytes()).count() as u64
}
