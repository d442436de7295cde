//! What a site's owner would want to mend, as files and in the report.

use std::cell::LazyCell;
use std::path::Path;

use diglot_address::{canonical, marked_language, unmarked};
use diglot_core::{Cause, Draft, Flags, Lang, Loss, Reason, SentencePair};
use diglot_export::report::{List, Topic};
use diglot_export::{write_row, write_sheet_row};
use diglot_job::{At, Result};
use diglot_measure::recall::Bare;
use diglot_store::{OutputFolder, Sorter};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::outdated::{self, Gap, Lag};
use crate::steps::settle::Settled;

/// Lagging pages that are sorted in memory.
const LAGS: usize = 1 << 12;

pub(super) struct Lists {
    /// In the order of [`Topic::ALL`].
    files: Vec<(Draft, List)>,
    /// By the bits of the coverage, which are in its order, and the addresses.
    lags: Sorter<(u32, [String; 2]), Vec<Gap>>,
}

fn add(files: &mut [(Draft, List)], topic: Topic, cells: &[&str]) -> Result<()> {
    let (file, list) = &mut files[topic as usize];
    list.add(cells);
    write_sheet_row(file, cells).at(file.path())
}

impl Lists {
    pub fn create(output: &mut OutputFolder, corpus: &str, work: &Path) -> Result<Self> {
        let create = |topic: Topic| {
            let mut file = output.draft(&topic.file(corpus))?;
            write_row(&mut file, &Vec::from_iter(topic.columns())).at(output.path())?;
            Ok((file, List::new(topic, corpus)))
        };
        let files = Topic::ALL.into_iter().map(create).collect::<Result<_>>()?;
        Ok(Self { files, lags: Sorter::new(work, LAGS) })
    }

    pub fn add(&mut self, Listed { rows, lags }: Listed) -> Result<()> {
        for (topic, cells) in &rows {
            add(&mut self.files, *topic, &Vec::from_iter(cells.iter().map(String::as_str)))?;
        }
        lags.into_iter().try_for_each(|Lag { urls, coverage, gaps }| {
            self.lags.push((coverage.to_bits(), urls), gaps)
        })
    }

    pub fn finish(mut self) -> Result<(Vec<Draft>, Vec<List>)> {
        let mut worst_first = self.lags.finish()?;
        while let Some(((bits, [src_url, trg_url]), gaps)) = worst_first.pop()? {
            let coverage = format!("{:.3}", f32::from_bits(bits));
            let [missing, extra, differing] = outdated::counts(&gaps).map(|it| it.to_string());
            let cells = [&*src_url, &trg_url, &coverage, &missing, &extra, &differing];
            add(&mut self.files, Topic::Outdated, &cells)?;
            for Gap { fault, texts: [src, trg] } in &gaps {
                add(&mut self.files, Topic::Gaps, &[&src_url, &trg_url, fault.name(), src, trg])?;
            }
        }
        Ok(self.files.into_iter().unzip())
    }
}

/// What one site adds to the lists.
#[derive(Serialize, Deserialize)]
pub(super) struct Listed {
    rows: Vec<(Topic, Vec<String>)>,
    lags: Vec<Lag>,
}

impl Listed {
    pub fn of(site: &Settled, langs: [Lang; 2]) -> Self {
        let mut rows = Vec::new();
        let mut add =
            |topic, cells: &[&str]| rows.push((topic, cells.iter().map(|&it| it.into()).collect()));
        let choosers: HashSet<&String> = site.remarks.choosers.iter().collect();
        let is_text = |loss: &&Loss| !choosers.contains(&loss.place);
        for loss in lacking_translation(site, langs).filter(is_text) {
            add(Topic::NoTranslation, &[&loss.place, loss.reason.name(), &loss.detail]);
        }
        for loss in site.losses.iter().filter(|loss| loss.reason == Reason::Untranslated) {
            add(Topic::Untranslated, &[&loss.place, &loss.detail]);
        }
        // Their score or `--drop` may keep them from the corpus, and the owner still wants them.
        let aligned = site.pairs.iter().filter(|it| {
            matches!(it.fate.dropped, None | Some(Reason::Flagged | Reason::LowScore))
        });
        for pair in aligned.map(|it| &it.pair).filter(|it| it.flags.contains(Flags::NUMBERS_DIFFER))
        {
            add(Topic::Figures, &[&pair.src, &pair.trg, pair.urls()[0], pair.urls()[1]]);
        }
        for pair in translated_twice(site) {
            add(Topic::TwoWays, &[&pair.src, &pair.trg, &pair.count.to_string(), pair.urls()[1]]);
        }
        for [url, markup] in &site.remarks.by_machine {
            add(Topic::MachineTranslated, &[url, markup]);
        }
        let lags = outdated::lags(site, langs).filter(|it| !choosers.contains(&it.urls[0]));
        Self { rows, lags: lags.collect() }
    }
}

/// The losses of the pages that have no translation.
fn lacking_translation(site: &Settled, langs: [Lang; 2]) -> impl Iterator<Item = &Loss> {
    let having =
        |reasons: &'static [Reason]| site.losses.iter().filter(|it| reasons.contains(&it.reason));
    let third_language = move |url: &str| {
        marked_language(url, &langs).filter(|&it| !langs.iter().any(|lang| lang.same_language(it)))
    };
    // A page of the site's German part that was left in English needs no French twin. But `/uk/`
    // and `/it/` are such parts only if the site has other languages there.
    let parts: HashSet<Lang> =
        having(&[Reason::OtherLanguage]).filter_map(|it| third_language(&it.place)).collect();
    let is_elsewhere = move |url: &str| third_language(url).is_some_and(|it| parts.contains(&it));
    let lonely: HashSet<&str> = having(&[Reason::NoTwin, Reason::WeakTwin, Reason::RejectedTwin])
        .map(|it| &*it.place)
        .collect();
    let versions = LazyCell::new(move || Versions::new(site, langs));
    site.losses.iter().filter(move |loss| match (loss.reason, &loss.cause) {
        // A copy lacks a translation too, unless it is only another spelling of the address.
        (Reason::Duplicate, Cause::SameAs(first)) => {
            canonical(first) != canonical(&loss.place)
                && !is_elsewhere(&loss.place)
                && (lonely.contains(&**first) || versions.are_missing(&loss.place, first))
        }
        (Reason::NoTwin | Reason::WeakTwin, _) => !is_elsewhere(&loss.place),
        (reason, _) => reason == Reason::RejectedTwin,
    })
}

/// How many of a site's addresses differ only in their markers of the two languages.
struct Versions {
    langs: [Lang; 2],
    counts: HashMap<String, u32>,
    /// The pages whose twins have several addresses, one with no version. Such a site translates its addresses.
    renamed: HashSet<String>,
}

impl Versions {
    fn new(site: &Settled, langs: [Lang; 2]) -> Self {
        let paired = site.harvest.pages.iter().flat_map(|it| [&it.pair.src_url, &it.pair.trg_url]);
        let urls: HashSet<&String> = paired.chain(site.losses.iter().map(|it| &it.place)).collect();
        let mut versions = Self { langs, counts: HashMap::default(), renamed: HashSet::default() };
        for url in urls {
            *versions.counts.entry(versions.stem(url)).or_default() += 1;
        }
        let mut copied = HashSet::default();
        for Loss { place, cause, .. } in &site.losses {
            if let Cause::SameAs(first) = cause
                && (versions.is_lone(place) || versions.is_lone(first))
            {
                copied.insert(first);
            }
        }
        let twins = site.kept().map(|it| (&it.pair.src_url, &it.pair.trg_url));
        let renamed = twins.flat_map(|(a, b)| [(a, b), (b, a)]).filter(|it| copied.contains(it.1));
        versions.renamed = renamed.map(|(page, _)| page.clone()).collect();
        versions
    }

    fn stem(&self, url: &str) -> String {
        let marked =
            marked_language(url, &self.langs).filter(|&it| self.langs[1].same_language(it));
        unmarked(url, self.langs[usize::from(marked.is_some())])
    }

    fn has_version(&self, url: &str) -> bool {
        self.counts.get(&self.stem(url)).is_some_and(|&count| count > 1)
    }

    /// An address with a query is mostly only a view of some page, and needs no version.
    fn is_lone(&self, url: &str) -> bool {
        !url.contains('?') && !self.has_version(url)
    }

    /// Whether a `copy` has no version at its address, though the page that it copies has.
    fn are_missing(&self, copy: &str, first: &str) -> bool {
        self.is_lone(copy) && self.has_version(first) && !self.renamed.contains(first)
    }
}

/// The written pairs whose source has another translation too, by source and the commonest first.
fn translated_twice(site: &Settled) -> Vec<&SentencePair> {
    let hashed = site.written().map(|it| (xxh3_64(it.pair.src.as_bytes()), &it.pair));
    let hashed: Vec<(u64, &SentencePair)> = hashed.collect();
    let mut counts: HashMap<u64, u32> = HashMap::default();
    counts.reserve(hashed.len());
    hashed.iter().for_each(|&(hash, _)| *counts.entry(hash).or_default() += 1);
    let mut pairs: Vec<_> = hashed.iter().filter(|it| counts[&it.0] > 1).map(|it| it.1).collect();
    pairs.sort_by(|a, b| a.src.cmp(&b.src).then(b.count.cmp(&a.count)));
    let differ = |ways: &&[&SentencePair]| {
        let first = Bare::new(&ways[0].trg);
        ways[1..].iter().any(|other| Bare::new(&other.trg) != first)
    };
    pairs.chunk_by(|a, b| a.src == b.src).filter(differ).flatten().copied().collect()
}
