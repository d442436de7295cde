//! Which pairs make the dev and test sets, and which must then stay out of the training set.
//!
//! Pages come in the order of a hash of their addresses, so the same input gives the same sets.

use std::fmt;

use diglot_core::{Flags, Lang, SentencePair, letters_id, split_sentences, text_length};
use diglot_job::settings::Split;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// What a pair must have to be a reference: a sure score, and more length than a label.
const MIN_SCORE: f32 = 0.9;
const MIN_LENGTH: u32 = 20;
/// A page is long if it would fill more than this share of a set, and has more pairs than this.
const LONG_SHARE: usize = 5;
const LONG_PAIRS: usize = 20;
/// What joins a title to the name of its site or section.
const SEPARATORS: [&str; 5] = [" - ", " – ", " — ", " | ", ": "];
/// How many long pages are kept in reserve.
const RESERVE: usize = 256;

/// One of the sets into which a corpus is dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The set to train on.
    Train,
    /// The set for choosing between models.
    Dev,
    /// The set for the final measurement.
    Test,
}

impl Part {
    pub(crate) const ALL: [Self; 3] = [Self::Train, Self::Dev, Self::Test];

    /// Its name in the names of files.
    pub fn name(self) -> &'static str {
        ["train", "dev", "test"][self as usize]
    }

    pub(crate) fn is_asked_for(self, split: Option<Split>) -> bool {
        let Split { dev, test, .. } = split.unwrap_or_default();
        [true, dev > 0, test > 0][self as usize]
    }
}

/// How the written pairs of a corpus were dealt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sizes {
    /// The training set.
    pub train: u64,
    /// The dev set.
    pub dev: u64,
    /// The test set.
    pub test: u64,
    /// The pairs that are in none, since they share a page or a sentence with dev or test.
    pub held_back: u64,
}

impl Sizes {
    pub(crate) fn of(&mut self, part: Option<Part>) -> &mut u64 {
        match part {
            Some(Part::Train) => &mut self.train,
            Some(Part::Dev) => &mut self.dev,
            Some(Part::Test) => &mut self.test,
            None => &mut self.held_back,
        }
    }

    /// A warning, if a set is smaller than was `asked`.
    pub fn shortfall(&self, asked: Split) -> Option<String> {
        (self.dev + self.test < asked.dev.saturating_add(asked.test) as u64).then(|| {
            format!(
                "--split found only {} dev and {} test pairs. They must be sentences with no flag and a \
                 score of {MIN_SCORE} or more, on pages that hold at most half of the corpus",
                self.dev, self.test
            )
        })
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { train, dev, test, held_back } = self;
        write!(f, "Split: {train} train, {dev} dev, {test} test")?;
        match held_back {
            0 => Ok(()),
            _ => write!(
                f,
                "; {held_back} in none, as they share a page or a sentence with dev or test"
            ),
        }
    }
}

/// The pages and sentences of the dev and test sets of all corpora.
#[derive(Default)]
pub(crate) struct Held {
    pages: HashMap<u64, Part>,
    sentences: HashMap<u64, Part>,
}

impl Held {
    /// The pages under which a pair is written, unless it has no addresses.
    pub fn pages(pair: &SentencePair) -> impl Iterator<Item = u64> {
        pair.urls().into_iter().filter(|url| !url.is_empty()).map(|url| xxh3_64(url.as_bytes()))
    }

    /// Each side as a whole, and each of its sentences.
    fn sentences(pair: &SentencePair, langs: [Lang; 2]) -> impl Iterator<Item = u64> {
        [&*pair.src, &pair.trg].into_iter().zip(langs).flat_map(|(text, lang)| {
            let parts = split_sentences(text, lang).filter(|it| it.len() < text.len());
            parts.map(|it| &text[it]).chain([text]).filter_map(letters_id)
        })
    }

    /// Whether training on a pair would give some of them away, on any of its pages or as a part of
    /// its texts, such as a title before the site's name.
    pub fn touches(&self, pair: &SentencePair, langs: [Lang; 2]) -> bool {
        let mut urls = pair.origins.iter().flat_map(|it| [&it.src_url, &it.trg_url]);
        let parts = [&pair.src, &pair.trg].into_iter().flat_map(|text| {
            SEPARATORS.iter().filter_map(|it| text.rsplit_once(it)).flat_map(<[&str; 2]>::from)
        });
        let mut texts = Self::sentences(pair, langs).chain(parts.filter_map(letters_id));
        !self.sentences.is_empty()
            && (urls.any(|url| self.pages.contains_key(&xxh3_64(url.as_bytes())))
                || texts.any(|it| self.sentences.contains_key(&it)))
    }
}

/// A pair that is good enough to be a reference.
#[derive(Serialize, Deserialize)]
pub(crate) struct Candidate {
    position: usize,
    id: u64,
    pages: Vec<u64>,
    sentences: Vec<u64>,
}

impl Candidate {
    pub fn new(position: usize, id: u64, pair: &SentencePair, langs: [Lang; 2]) -> Option<Self> {
        let is_good = pair.score >= MIN_SCORE
            && (pair.flags - Flags::MOVED).is_empty()
            && text_length(&pair.src) >= MIN_LENGTH;
        is_good.then(|| Self {
            position,
            id,
            pages: Held::pages(pair).collect(),
            sentences: Held::sentences(pair, langs).collect(),
        })
    }
}

/// The pairs of one page: how many there are, and the good ones.
struct Page(usize, Vec<Candidate>);

/// The dev and test sets of one corpus, as they fill.
pub(crate) struct Selection<'a> {
    held: &'a mut Held,
    /// How many more pairs each set wants.
    wanted: [(Part, usize); 2],
    /// How many more the training set may lose.
    room: usize,
    half: usize,
    long: usize,
    /// Long pages make a narrow set and cost much of the training set, so they come last.
    reserve: Vec<Page>,
    sentences: HashSet<u64>,
    parts: HashMap<usize, Part>,
}

impl<'a> Selection<'a> {
    pub fn new(Split { dev, test, .. }: Split, pairs: usize, held: &'a mut Held) -> Self {
        Self {
            held,
            wanted: [(Part::Dev, dev), (Part::Test, test)],
            room: pairs / 2,
            half: pairs / 2,
            long: (dev.max(test) / LONG_SHARE).max(LONG_PAIRS),
            reserve: Vec::new(),
            sentences: HashSet::default(),
            parts: HashMap::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.wanted.iter().all(|it| it.1 == 0)
    }

    pub fn offer(&mut self, pairs: Vec<Option<Candidate>>) {
        let page = Page(pairs.len(), pairs.into_iter().flatten().collect());
        if page.0 <= self.long.min(self.half) {
            self.take(page);
        } else if !page.1.is_empty() {
            self.reserve.insert(self.reserve.partition_point(|it| it.0 <= page.0), page);
            self.reserve.truncate(RESERVE);
        }
    }

    /// The part of each pair that is in one, by position.
    pub fn finish(mut self) -> HashMap<usize, Part> {
        for Page(pairs, mut good) in std::mem::take(&mut self.reserve) {
            if pairs <= self.half {
                self.take(Page(pairs, good));
                continue;
            }
            // One page that is most of the corpus cannot be held out whole.
            good.sort_by_key(|it| it.id);
            for pair in good {
                self.take(Page(1, vec![Candidate { pages: Vec::new(), ..pair }]));
            }
        }
        self.parts
    }

    /// Gives a page to the set that wants more, unless another corpus has settled where it goes.
    fn take(&mut self, Page(pairs, good): Page) {
        let pages = good.iter().flat_map(|it| &it.pages);
        let settled = pages.filter_map(|page| self.held.pages.get(page)).next().copied();
        let open = self.wanted.iter_mut().filter(|it| settled.is_none_or(|part| part == it.0));
        let Some((part, wanted)) = open.max_by_key(|it| it.1).filter(|_| pairs <= self.room) else {
            return;
        };
        let before = *wanted;
        for pair in good {
            let is_taken = |it: &u64| {
                self.sentences.contains(it)
                    || self.held.sentences.get(it).is_some_and(|other| other != part)
            };
            if *wanted > 0 && !pair.sentences.iter().any(is_taken) {
                *wanted -= 1;
                self.parts.insert(pair.position, *part);
                self.sentences.extend(&pair.sentences);
                self.held.sentences.extend(pair.sentences.iter().map(|&it| (it, *part)));
                self.held.pages.extend(pair.pages.iter().map(|&it| (it, *part)));
            }
        }
        self.room -= if *wanted < before { pairs } else { 0 };
    }
}
