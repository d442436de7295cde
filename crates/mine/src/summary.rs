//! The accounts of a run, which `summary.json` holds.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use diglot_core::{Lang, Reason};
use diglot_crawl::SiteReport;
use diglot_job::accounts::{Dropped, by_size, counted};
use diglot_job::{Settings, Step};
use diglot_measure::recall::Missed;
use diglot_publish::Sizes;
use serde::Serialize;

use crate::doubts::Doubts;

/// What a run found, and where the rest went.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this layout.
    pub format: u32,
    /// The version of diglot.
    pub version: &'static str,
    /// The settings of the run, less their secrets.
    pub settings: Settings,
    /// The files written, relative to the output folder.
    pub files: Vec<String>,
    /// The XXH3 of each but the summary, by which a later run knows whether it was edited.
    pub checksums: BTreeMap<String, String>,
    /// What became of each site that was crawled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub crawl: Vec<SiteReport>,
    /// Records in the inputs: the pages and the dropped records.
    pub records: u64,
    /// Records that are pages.
    pub pages: u64,
    /// Records that are not.
    pub dropped: Dropped,
    /// Sites that have a page.
    pub sites: u64,
    /// Pages by language tag.
    pub languages: BTreeMap<String, u64>,
    /// The accounts of each pair of languages.
    pub corpora: Vec<Corpus>,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    /// How long each step took.
    pub seconds: BTreeMap<Step, f64>,
}

/// The accounts of one pair of languages.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Corpus {
    /// The name of its files, such as `en-fr`.
    pub name: String,
    /// All pages but those in the run's other languages: the paired and the dropped.
    pub pages: u64,
    /// Page pairs written.
    pub page_pairs: u64,
    /// Those of them that are one page, which holds both languages.
    pub bilingual_pages: u64,
    /// How many more page pairs there may be among the pages left unpaired.
    pub missed: Missed,
    /// Sentence pairs that alignment proposed: the written and the dropped.
    pub aligned: u64,
    /// Sentence pairs written.
    pub sentence_pairs: u64,
    /// Those of them that have the flag `opted-out`.
    pub opted_out: u64,
    /// Those that have each licence.
    pub licences: BTreeMap<String, u64>,
    /// How they were dealt into training, dev and test sets, if they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split: Option<Sizes>,
    /// How they differ from those of the last run, if this one was a refresh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// The best score of a sentence pair, written or not.
    pub best_score: Option<f32>,
    /// The share of the paired pages' prose, in each language, that has a counterpart.
    pub coverage: Option<[f64; 2]>,
    /// The sites that look unrelated or partly translated, or give weak evidence.
    pub doubts: Doubts,
    /// Pages, sentences and sentence pairs that were dropped.
    pub dropped: Dropped,
    /// If there is no sentence pair, the stage that came up empty and why.
    pub why_empty: Option<String>,
}

impl Corpus {
    /// The counts of the licences in words, if any pair has one.
    pub(crate) fn describe_licences(&self) -> Option<String> {
        let counts = self.licences.iter().map(|(id, &pairs)| (id.as_str(), pairs));
        let rest = self.sentence_pairs - self.licences.values().sum::<u64>();
        let counts = counts.chain((rest > 0).then_some(("with none", rest)));
        (!self.licences.is_empty()).then(|| format!("Pairs by licence: {}", by_size(counts, 6)))
    }
}

/// How many sentence pairs a refresh has brought, altered and taken away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Pairs that the last run had nothing like.
    pub new: u64,
    /// Pairs in which one side, or only numbers, are other than they were.
    pub changed: u64,
    /// Pairs of the last run that nothing stands for.
    pub gone: u64,
}

impl Summary {
    pub(crate) const FORMAT: u32 = 1;

    fn languages_seen(&self) -> String {
        let counts = self.languages.iter().map(|(tag, &pages)| (tag.as_str(), pages));
        by_size(counts.map(|(tag, pages)| (if tag == "und" { "with none" } else { tag }, pages)), 6)
    }

    /// The pages whose main language is `lang`.
    fn pages_in(&self, lang: Lang) -> u64 {
        let is_in = |tag: &str| tag.parse().is_ok_and(|it| lang.accepts(it));
        self.languages.iter().filter(|it| is_in(it.0)).map(|it| it.1).sum()
    }

    fn has_only_inputs(&self, extensions: &[&str]) -> bool {
        let has = |path: &PathBuf| {
            path.extension().is_some_and(|it| extensions.iter().any(|&own| it == own))
        };
        self.settings.inputs.iter().all(has)
    }

    /// What a reader needs to square the pages of `corpus` with those of the run.
    fn reconcile(&self, corpus: &Corpus, langs: [Lang; 2]) -> impl Iterator<Item = String> {
        let elsewhere = self.pages.saturating_sub(corpus.pages);
        let elsewhere = (elsewhere > 0)
            .then(|| format!("{} left to the run's other languages", counted(elsewhere, "page")));
        let apart = corpus.page_pairs - corpus.bilingual_pages;
        let fewer = langs.into_iter().find(|&lang| self.pages_in(lang) < apart).map(|lang| {
            format!(
                "Some paired pages are only partly in {lang}, so {lang} is not their main language."
            )
        });
        elsewhere.into_iter().chain(fewer)
    }

    /// Names the first stage that left `corpus` with nothing.
    pub(crate) fn explain_empty(&self, corpus: &Corpus, langs: [Lang; 2]) -> Option<String> {
        let seen = |lang| self.pages_in(lang) > 0;
        let languages = format!("Pages by language: {}.", self.languages_seen());
        Some(if corpus.sentence_pairs > 0 {
            return None;
        } else if self.pages == 0 {
            let are_pairs = self.has_only_inputs(&["tmx", "xlf", "xliff", "tsv", "csv"]);
            let hint = if are_pairs {
                " For a file of pairs, use `diglot score` or `diglot clean`."
            } else {
                ""
            };
            format!("Reading found no page in {}.{hint}", counted(self.records, "record"))
        } else if let (0, Some(lang)) = (corpus.page_pairs, langs.iter().find(|&&l| !seen(l))) {
            let is_list = self.pages == 1 && self.has_only_inputs(&["txt"]);
            let hint = if is_list { " A list of inputs goes after --inputs." } else { "" };
            format!("Language identification found no page in {lang}. {languages}{hint}")
        } else if corpus.page_pairs == 0 && corpus.dropped.count(Reason::RejectedTwin) > 0 {
            "Every page pair that scored well enough was rejected in review.".to_owned()
        } else if corpus.page_pairs == 0 {
            let hint = if corpus.dropped.count(Reason::WeakTwin) > 0 {
                " A lower --min-page-score keeps the weak ones."
            } else if self.sites > 1 {
                " If the translations are on another host, join the hosts with --site."
            } else {
                ""
            };
            format!("Page pairing found no twins. {languages}{hint}")
        } else if corpus.dropped.count(Reason::Known) > 0 {
            "Nothing is new: --known has every pair that would be written.".to_owned()
        } else if corpus.best_score.is_some_and(|best| best >= self.settings.min_score) {
            "--drop, --decisions or --exclude left out every sentence pair that scored well enough."
                .to_owned()
        } else if let Some(best) = corpus.best_score {
            format!(
                "The threshold dropped {}: the best score was {best:.3}, and --min-score is {}.",
                counted(corpus.dropped.count(Reason::LowScore), "sentence pair"),
                self.settings.min_score
            )
        } else if corpus.aligned > 0 {
            "The rules dropped every sentence pair; --keep turns a rule off.".to_owned()
        } else {
            format!("Sentence alignment found no translation in the paired pages. {languages}")
        })
    }
}

/// A few lines for people.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.crawl.iter().try_for_each(|site| writeln!(f, "{site}"))?;
        write!(f, "{} on {}", counted(self.pages, "page"), counted(self.sites, "site"))?;
        match self.pages {
            0 => writeln!(f)?,
            _ => writeln!(f, ", by main language: {}", self.languages_seen())?,
        }
        self.dropped.fmt(f)?;
        if let (scans @ 1.., false) = (self.dropped.count(Reason::Scan), self.settings.ocr) {
            writeln!(
                f,
                "  {} had only pictures of pages. --ocr reads them.",
                counted(scans, "PDF")
            )?;
        }
        for (corpus, langs) in self.corpora.iter().zip(self.settings.lang_pairs()) {
            let mut pages = counted(corpus.page_pairs, "page pair");
            if corpus.bilingual_pages > 0 {
                pages += &format!(" ({} within one page)", corpus.bilingual_pages);
            }
            let sentences = counted(corpus.sentence_pairs, "sentence pair");
            writeln!(f, "{}: kept {pages} and {sentences}", corpus.name)?;
            self.reconcile(corpus, langs).try_for_each(|line| writeln!(f, "  {line}"))?;
            if let Some(Changes { new, changed, gone }) = corpus.changes {
                writeln!(f, "  Since the last run: {new} new, {changed} changed, {gone} gone")?;
            }
            corpus.dropped.fmt(f)?;
            corpus.split.iter().try_for_each(|sizes| writeln!(f, "  {sizes}"))?;
            corpus.describe_licences().iter().try_for_each(|line| writeln!(f, "  {line}"))?;
            if corpus.opted_out > 0 {
                let pairs = counted(corpus.opted_out, "sentence pair");
                let advice = "--drop opted-out leaves them out";
                writeln!(
                    f,
                    "  Pages that are reserved against text mining gave {pairs}; {advice}."
                )?;
            }
            if corpus.missed.at_most > 0 {
                writeln!(f, "  {}", corpus.missed)?;
            }
            let mut remarks = corpus.doubts.sentences().chain(corpus.why_empty.clone());
            remarks.try_for_each(|remark| writeln!(f, "  {remark}"))?;
        }
        Ok(())
    }
}
