//! The answers to the page's questions, which `front/served.js` in the export crate asks.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use diglot_core::Flags;
use diglot_export::decisions::Decision;
use diglot_export::report::Served;
use diglot_job::accounts::corpus_name;
use diglot_job::{At, Error, Event, Result, Settings};
use diglot_store::record::RunRecord;
use diglot_store::{FOLDER, SUMMARY};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::corpus::{Corpus, Site};
use crate::log::{Log, Stamp, stamp};
use crate::overview::Summary;
use crate::query::{Query, Search};

/// The lists that are kept as they were found, for a few tabs to read on in.
const LISTS: usize = 8;
/// The sites that are offered by name. A search for its address finds any other.
const SITES: usize = 2000;

/// Writes the outputs of the run again, and says in a few lines what came of it.
pub type Writer = Box<dyn Fn() -> Result<String> + Send>;

/// The body of any question. Each uses some of it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    corpus: String,
    query: Query,
    /// Names a list while it is being read.
    list: String,
    from: usize,
    count: usize,
    position: Option<usize>,
    /// That of the log, as the tab has it.
    version: Option<u64>,
    decision: Decision,
}

pub struct Session {
    settings: Settings,
    writer: Writer,
    log: Log,
    /// Of the summary, when the corpora were loaded.
    stamp: Stamp,
    corpora: BTreeMap<String, Loaded>,
    lists: VecDeque<(String, Vec<u32>)>,
    /// Keeps a second review out of the folder.
    _lock: File,
}

struct Loaded {
    corpus: Corpus,
    page: String,
    /// The [`Log::layout`] that the corpus has been given.
    layout: Option<u128>,
}

fn lock(output: &Path) -> Result<File> {
    let path = &output.join(FOLDER).join("review.lock");
    let lock = File::create(path).at(path)?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        let output = output.display();
        return Err(Error::Input(format!("{output}: another `diglot review` has it open").into()));
    }
    Ok(lock)
}

/// Fails if a review has this output folder open.
pub fn check_not_open(output: &Path) -> Result<()> {
    if output.join(FOLDER).is_dir() { lock(output).map(drop) } else { Ok(()) }
}

impl Session {
    pub fn open(settings: Settings, writer: Writer, notify: &dyn Fn(Event)) -> Result<Self> {
        let output = &settings.output;
        RunRecord::open(output)?;
        Summary::read(output)?;
        let lock = lock(output)?;
        let log = Log::open(&settings, notify)?;
        let (corpora, lists) = Default::default();
        Ok(Self { settings, writer, log, stamp: None, corpora, lists, _lock: lock })
    }

    fn summary_stamp(&self) -> Stamp {
        stamp(&self.settings.output.join(SUMMARY))
    }

    /// The page on the corpus of this name, or on the first. It shows any run that has ended since.
    pub fn page(&mut self, name: &str) -> Result<String> {
        if self.stamp != self.summary_stamp() {
            (self.stamp, self.corpora, self.lists) =
                (self.summary_stamp(), BTreeMap::new(), VecDeque::new());
        }
        let names = Vec::from_iter(
            RunRecord::open(&self.settings.output)?.corpora.into_iter().map(corpus_name),
        );
        let name = names.iter().find(|it| *it == name).or(names.first());
        Ok(load(&mut self.corpora, name.map_or("", |it| it), &self.settings, &self.log)?
            .page
            .clone())
    }

    /// The path of a file that the run wrote, if it has this name.
    pub fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        let is_listed = Summary::read(&self.settings.output)?.files.iter().any(|it| it == name);
        let is_inside = name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
        Ok((is_listed && is_inside).then(|| self.settings.output.join(name)))
    }

    /// None if there is no such question.
    pub fn answer(&mut self, topic: &str, question: Question) -> Result<Option<Value>> {
        self.log.refresh()?;
        Ok(Some(match topic {
            "rows" | "pages" => self.list(topic == "rows", question)?,
            "page" => {
                let Loaded { corpus, .. } =
                    load(&mut self.corpora, &question.corpus, &self.settings, &self.log)?;
                json!(question.position.and_then(|at| corpus.pages.get(at)).map(|page| {
                    (
                        &page.head,
                        Vec::from_iter(
                            page.rows().iter().map(|&it| &corpus.units[it as usize].row),
                        ),
                    )
                }))
            }
            "sync" | "decide" | "undo" => {
                let is_behind = question.version != Some(self.log.version);
                let decision = match topic {
                    "decide" => self.log.decide(question.decision, question.version)?,
                    "undo" => self.log.undo()?,
                    _ => None,
                };
                json!({
                    "decision": decision,
                    "log": is_behind.then(|| self.log.own()),
                    "version": self.log.version,
                    "isUnwritten": self.log.stamp > self.summary_stamp(),
                })
            }
            "write" => (self.writer)()?.into(),
            _ => return Ok(None),
        }))
    }

    fn list(&mut self, is_of_rows: bool, question: Question) -> Result<Value> {
        let Question { corpus, query, list, from, count, .. } = question;
        let Loaded { corpus, .. } = load(&mut self.corpora, &corpus, &self.settings, &self.log)?;
        let known = self.lists.iter().position(|(name, _)| *name == list && !list.is_empty());
        let found = known.and_then(|at| self.lists.remove(at)).map_or_else(
            || {
                let search = Search::new(&query, corpus, &self.log.all);
                if is_of_rows { search.rows(self.settings.min_score) } else { search.pages() }
            },
            |(_, found)| found,
        );
        let thing = |&at: &u32| match is_of_rows {
            true => {
                let unit = corpus.units.get(at as usize)?;
                Some(json!((&unit.row, &corpus.pages[unit.page? as usize].head, unit.page)))
            }
            false => Some(json!((&corpus.pages.get(at as usize)?.head, at))),
        };
        let things = Vec::from_iter(found.iter().skip(from).take(count).filter_map(thing));
        let answer = json!({"total": found.len(), "things": things});
        self.lists.push_front((list, found));
        self.lists.truncate(LISTS);
        Ok(answer)
    }
}

/// The corpus of this name, with the latest decisions applied.
fn load<'a>(
    corpora: &'a mut BTreeMap<String, Loaded>,
    name: &str,
    settings: &Settings,
    log: &Log,
) -> Result<&'a Loaded> {
    let loaded = match corpora.entry(name.to_owned()) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(Loaded::read(name, settings, log)?),
    };
    let layout = log.layout();
    if loaded.layout.replace(layout) != Some(layout) {
        loaded.corpus.apply(&log.all);
    }
    Ok(loaded)
}

impl Loaded {
    fn read(name: &str, settings: &Settings, log: &Log) -> Result<Self> {
        let record = RunRecord::open(&settings.output)?;
        let names = Vec::from_iter(record.corpora.iter().copied().map(corpus_name));
        let none = || Error::Settings(format!("the run has no corpus {name}; load the page again"));
        let position = names.iter().position(|it| it == name).ok_or_else(none)?;
        let langs = record.corpora[position];
        let sites: Vec<Site> = record.outcomes(position)?.into_par_iter().map(Site::new).collect();
        let mut report = Summary::read(&settings.output)?.report(settings, langs, &sites)?;
        report.decisions = Some(log.given.rows.clone());

        let corpus = Corpus::new(langs, sites);
        let rows = || corpus.units.iter().map(|unit| &unit.row);
        let flags: Flags = rows().map(|row| row.flags).collect();
        let mut reasons = BTreeSet::new();
        reasons.extend(
            rows()
                .filter_map(|row| row.dropped)
                .chain(corpus.pages.iter().filter_map(|it| it.head.dropped)),
        );
        let sites = BTreeSet::from_iter(corpus.pages.iter().map(|page| &page.head.site));
        let served = Served {
            corpora: names,
            sites: sites.into_iter().take(SITES).cloned().collect(),
            flags: flags.names().collect(),
            reasons: reasons.into_iter().map(|reason| reason.name()).collect(),
            is_single: settings.twins,
        };
        Ok(Self { page: report.served(&served), corpus, layout: None })
    }
}
