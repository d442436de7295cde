//! What the report keeps of a run: every count, and a sample of everything else.

use std::collections::BTreeMap;
use std::sync::Arc;

use diglot_core::{Evidence, Lang, Loss, Reason};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::lists::List;
use super::sample::Sample;
use super::views::{PageHead, Row, SharedHead};

// How much of each thing a report shows.
const EXAMPLES: usize = 12;
const SITES: usize = 50;
const PAIR_BYTES: usize = 4_000_000;
const PAGE_BYTES: usize = 6_000_000;
/// So many corpora have that much each while they are merged, since some may turn out empty.
const FULL_CORPORA: usize = 8;
/// Of one text or address that is only shown, and not judged.
pub(super) const TEXT_BYTES: usize = 1500;

pub(super) const BINS: usize = 20;

pub(super) fn cut(text: &str) -> String {
    match text.len() <= TEXT_BYTES {
        true => text.to_owned(),
        false => format!("{}…", &text[..text.floor_char_boundary(TEXT_BYTES)]),
    }
}

/// Losses by reason, each with its count and examples.
#[derive(Default, Serialize, Deserialize)]
pub struct Losses(pub(super) BTreeMap<Reason, (u64, Sample<Loss>)>);

impl Losses {
    /// Counts a loss.
    pub fn add(&mut self, loss: &Loss) {
        let (total, examples) = self.of(loss.reason);
        *total += u64::from(loss.count);
        let key = xxh3_64_with_seed(loss.detail.as_bytes(), xxh3_64(loss.place.as_bytes()));
        examples.offer(key, 1, || loss.clone());
    }

    /// States how many a reason has in all, where only examples are added.
    pub fn set_total(&mut self, reason: Reason, total: u64) {
        self.of(reason).0 = total;
    }

    /// Adds those that were counted apart.
    pub fn extend(&mut self, later: Self) {
        for (reason, (count, sample)) in later.0 {
            let (total, examples) = self.of(reason);
            *total += count;
            examples.add(sample);
        }
    }

    /// How many each reason has.
    pub fn totals(&self) -> impl Iterator<Item = (Reason, u64)> {
        self.0.iter().map(|(&reason, &(total, _))| (reason, total))
    }

    fn of(&mut self, reason: Reason) -> &mut (u64, Sample<Loss>) {
        self.0.entry(reason).or_insert_with(|| (0, Sample::new(EXAMPLES)))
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

/// What one site gave.
#[derive(Serialize, Deserialize)]
pub struct SiteYield {
    /// Its name.
    pub name: String,
    /// The pages that were considered, the page pairs and the sentence pairs written.
    pub counts: [u64; 3],
}

/// What the report says of one pair of languages.
#[derive(Serialize, Deserialize)]
pub struct CorpusReport {
    pub(super) name: String,
    pub(super) langs: [Lang; 2],
    pub(super) min_score: f32,
    /// What the user should read first.
    pub notices: Vec<String>,
    /// What is known of the page pairs that were missed.
    pub missed: String,
    /// How many of the written pairs have each licence.
    pub licences: BTreeMap<String, u64>,
    /// The pages, sentences and sentence pairs that were dropped.
    pub losses: Losses,
    /// For the site's owner.
    #[serde(skip)]
    pub lists: Vec<List>,
    /// The sums of the sites' counts.
    pub(super) totals: [u64; 3],
    /// Words, or characters where no spaces part the words.
    pub(super) source_length: u64,
    pub(super) sites: Sample<SiteYield>,
    pub(super) evidence: BTreeMap<u8, (Evidence, u64)>,
    /// The pairs that only their score can keep out, in equal steps of score.
    pub(super) histogram: [u64; BINS],
    /// Drawn at random, each with a page pair that has it.
    pub(super) pairs: Sample<(Row<'static>, SharedHead)>,
    /// The most doubtful, whole.
    pub(super) pages: Sample<(PageHead, Vec<Row<'static>>)>,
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
            licences: BTreeMap::new(),
            losses: Losses::default(),
            lists: Vec::new(),
            totals: [0; 3],
            source_length: 0,
            sites: Sample::new(SITES),
            evidence: BTreeMap::new(),
            histogram: [0; BINS],
            pairs: Sample::new(PAIR_BYTES / corpora.div_ceil(FULL_CORPORA)),
            pages: Sample::new(PAGE_BYTES / corpora.div_ceil(FULL_CORPORA)),
        }
    }

    /// An empty report for later sites, which makes no sample that this one has no room for.
    pub fn sequel(&self) -> Self {
        let (pairs, pages) = (self.pairs.sequel(), self.pages.sequel());
        Self { pairs, pages, ..Self::new(self.name.clone(), self.langs, self.min_score, 1) }
    }

    /// Adds the counts and samples of `later` sites.
    pub fn extend(&mut self, later: Self) {
        let counts = self.totals.iter_mut().chain(&mut self.histogram);
        counts.zip(later.totals.iter().chain(&later.histogram)).for_each(|(sum, it)| *sum += it);
        self.source_length += later.source_length;
        for (bits, (evidence, count)) in later.evidence {
            self.evidence.entry(bits).or_insert((evidence, 0)).1 += count;
        }
        self.losses.extend(later.losses);
        self.sites.add(later.sites);
        self.pairs.add(later.pairs);
        self.pages.add(later.pages);
    }

    /// Adds a site, with the evidence of each page pair that is kept.
    pub fn add_site(&mut self, site: SiteYield, page_pairs: impl Iterator<Item = Evidence>) {
        self.totals.iter_mut().zip(site.counts).for_each(|(total, count)| *total += count);
        let [pages, _, pairs] = site.counts;
        self.sites.offer(u64::MAX - 1 - (pairs << 24 | pages.min(0xff_ffff)), 1, || site);
        for evidence in page_pairs {
            self.evidence.entry(evidence.bits()).or_insert((evidence, 0)).1 += 1;
        }
    }

    /// Counts a sentence pair that has this source text.
    pub fn count_pair(&mut self, src: &str, score: f32, fate: Fate) {
        if fate.dropped.is_none() {
            self.source_length +=
                if self.counts_characters() { characters(src) } else { words(src) };
        }
        if matches!(fate.undecided, None | Some(Reason::LowScore)) {
            let bin = (1..BINS).filter(|&bin| score >= bin as f32 / BINS as f32).count();
            self.histogram[bin] += 1;
        }
    }

    /// Translators measure these languages in characters.
    pub(super) fn counts_characters(&self) -> bool {
        ["zh", "yue", "ja", "th", "lo", "km", "my", "bo", "dz"].contains(&self.langs[0].language())
    }

    /// Offers distinct rows to the random sample, each with a page pair that has it. Strays, copies and
    /// rows without words show only within their pages.
    pub fn add_pairs<'a>(&mut self, rows: impl Iterator<Item = (Row<'a>, &'a PageHead)>) {
        let is_pair = |row: &Row| {
            !matches!(row.dropped, Some(Reason::Unmatched | Reason::Copy | Reason::NoWords))
        };
        let sources = rows.filter(|it| is_pair(&it.0)).map(|it| (it.0.id, it.0.weight(), it));
        let mut heads = BTreeMap::new();
        self.pairs.offer_all(sources.collect(), |(row, head)| {
            let head = heads.entry(&head.urls).or_insert_with(|| Arc::new(head.clone()));
            (row.into_owned(), SharedHead(head.clone()))
        });
    }

    /// Offers page pairs, whose `rows` are asked for by position.
    pub fn add_pages<'a, R: Iterator<Item = Row<'a>>>(
        &mut self,
        heads: &[PageHead],
        rows: impl Fn(usize) -> R,
    ) {
        let source = |(position, head): (usize, &PageHead)| {
            (head.sureness().into(), rows(position).map(|row| row.weight()).sum(), position)
        };
        self.pages.offer_all(heads.iter().enumerate().map(source).collect(), |position| {
            (heads[position].clone(), rows(position).map(Row::into_owned).collect())
        });
    }

    pub(super) fn settle(&mut self) {
        self.losses.settle();
        self.lists.iter_mut().for_each(|list| list.rows.settle());
        self.sites.settle();
        self.pairs.settle();
        self.pages.settle();
    }

    /// Keeps this share of every sample.
    pub(super) fn shrink(&mut self, share: f64) {
        self.losses.0.values_mut().for_each(|(_, examples)| examples.shrink(share.sqrt()));
        self.lists.iter_mut().for_each(|list| list.rows.shrink(share));
        self.pairs.shrink(share);
        self.pages.shrink(share);
    }
}

fn characters(text: &str) -> u64 {
    text.chars().filter(|c| !c.is_whitespace()).count() as u64
}

/// Words between spaces. Texts are trimmed and have no runs of them, so the spaces can be counted.
fn words(text: &str) -> u64 {
    1 + memchr::memchr_iter(b' ', text.as_bytes()).count() as u64
}
