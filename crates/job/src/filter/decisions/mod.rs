//! What a reviewer decided: pairs that are accepted, rejected or edited, and rows that are aligned anew.
//!
//! A row is known by its texts and a page pair by its canonical addresses, so decisions outlive a crawl.

mod file;
mod realign;
mod row;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use diglot_core::{BeadText, Harvest, Lang, PagePair, decompose, text_id, verbatim_id};
use diglot_export::decisions::{Decision, page_key};
use serde::{Deserialize, Serialize};

use self::realign::Realignments;
use crate::error::Result;
use crate::settings::Settings;

/// The file in a run's folder that `diglot review` keeps, and that every run there obeys.
pub const REVIEWED: &str = "review-decisions.tsv";

/// All the decisions of some files. Of two on one pair, the later holds.
#[derive(Clone, Default, Serialize)]
pub struct Decisions {
    /// By id, in the order made.
    sentences: BTreeMap<u64, Vec<Ruling>>,
    /// Whether each is accepted, by [`page_key`].
    pages: BTreeMap<u64, bool>,
    realignments: Realignments,
    /// The ids of the pairs that the reviewer made, which count as accepted.
    made: BTreeSet<u64>,
    /// Whether personal data that the reviewer types is masked, as that of the pages is.
    masks: bool,
    /// All of them, for a report to save again.
    #[serde(skip)]
    pub rows: Vec<Decision>,
    /// What the user should know about the files.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The decisions that concern one site.
#[derive(Serialize, Deserialize)]
pub struct Met {
    sentences: Vec<u64>,
    pages: Vec<u64>,
    realignments: Vec<usize>,
}

/// What is to become of a sentence pair.
#[derive(Clone, PartialEq, Serialize)]
pub enum Verdict {
    /// It is written.
    Accept,
    /// It is not.
    Reject,
    /// These texts are written in its place.
    Edit(Made),
}

/// A row in the reviewer's own texts, of which one may be empty.
#[derive(Clone, PartialEq, Serialize)]
pub struct Made {
    /// The id of the texts.
    pub id: u64,
    /// The source and the target.
    pub texts: [String; 2],
}

impl Made {
    fn new(texts: [&str; 2]) -> Self {
        Self { id: text_id(texts), texts: texts.map(str::to_owned) }
    }

    /// Whether it has only one side.
    pub fn is_stray(&self) -> bool {
        self.texts.iter().any(String::is_empty)
    }
}

#[derive(Clone, Serialize)]
struct Ruling {
    /// Its position among all the decisions.
    order: usize,
    scope: Scope,
    /// None takes back what was decided before.
    verdict: Option<Verdict>,
}

/// The corpus that a decision holds for, or all. An untranslated sentence has one id in every corpus.
#[derive(Clone, Copy, Serialize)]
struct Scope(Option<[Lang; 2]>);

impl Scope {
    fn covers(self, langs: [Lang; 2]) -> bool {
        let fit = |own: Lang, other: Lang| own.accepts(other) || other.accepts(own);
        self.0.is_none_or(|own| fit(own[0], langs[0]) && fit(own[1], langs[1]))
    }
}

/// The ids that a decision may know a pair by. In 0.1, decomposed accents gave it another.
fn names(id: u64, [src, trg]: [&str; 2]) -> impl Iterator<Item = u64> {
    let [a, b] = [src, trg].map(decompose);
    let spellings = [[&*a, trg], [src, &b], [&a, &b]];
    let former = spellings.map(|texts| (texts != [src, trg]).then(|| verbatim_id(texts)));
    [id].into_iter().chain(former.into_iter().flatten())
}

fn key(pair: &PagePair) -> u64 {
    page_key([&pair.src_url, &pair.trg_url])
}

impl Decisions {
    /// None yet, for a run with these settings.
    pub fn new(settings: &Settings) -> Self {
        Self { masks: settings.masks(), ..Self::default() }
    }

    /// Reads the files that the settings name, in order.
    pub fn read(settings: &Settings) -> Result<Self> {
        let mut decisions = Self::new(settings);
        settings.decisions.iter().try_for_each(|path| decisions.add_file(path))?;
        Ok(decisions)
    }

    /// Adds those that `diglot review` keeps in an output folder, unless they are among the `given`.
    pub fn add_reviewed(&mut self, output: &Path, given: &[PathBuf]) -> Result<()> {
        let path = output.join(REVIEWED);
        let Ok(full) = path.canonicalize() else { return Ok(()) };
        let is_given = given.iter().any(|it| it.canonicalize().is_ok_and(|it| it == full));
        if is_given { Ok(()) } else { self.add_file(&path) }
    }

    fn ruling(&self, id: u64, langs: [Lang; 2]) -> Option<&Ruling> {
        self.sentences.get(&id)?.iter().rfind(|ruling| ruling.scope.covers(langs))
    }

    /// What was last decided on the row with this id.
    pub fn verdict(&self, id: u64, langs: [Lang; 2]) -> Option<&Verdict> {
        self.ruling(id, langs)?.verdict.as_ref()
    }

    /// Whether the sentence pair with this id and these texts is to be written, if that was decided.
    pub fn on_sentences(&self, id: u64, texts: [&str; 2], langs: [Lang; 2]) -> Option<bool> {
        if self.sentences.is_empty() && self.made.is_empty() {
            return None;
        }
        let verdict = names(id, texts).find_map(|id| self.verdict(id, langs));
        verdict.map(|it| *it != Verdict::Reject).or(self.made.contains(&id).then_some(true))
    }

    /// Whether a page pair was accepted, if it was judged.
    pub fn on_pages(&self, pair: &PagePair) -> Option<bool> {
        if self.pages.is_empty() {
            return None;
        }
        self.on_page_key(key(pair))
    }

    /// The same, by its [`page_key`].
    pub fn on_page_key(&self, key: u64) -> Option<bool> {
        self.pages.get(&key).copied()
    }

    /// The wordings that a row was given, in turn: a later edit may name what an earlier one made.
    pub fn edits(&self, id: u64, langs: [Lang; 2]) -> impl Iterator<Item = &Made> {
        let edit = move |id: u64, first: usize| match self.ruling(id, langs)? {
            Ruling { order, verdict: Some(Verdict::Edit(made)), .. } if *order >= first => {
                Some((*order, made))
            }
            _ => None,
        };
        let edits = std::iter::successors(edit(id, 0), move |(order, it)| edit(it.id, order + 1));
        edits.map(|(_, made)| made)
    }

    /// Whether the row with this id is edited, merged or split anywhere.
    pub fn corrects(&self, id: u64, langs: [Lang; 2]) -> bool {
        self.realignments.concern(id) || self.edits(id, langs).next().is_some()
    }

    /// Merges, splits and pairs the `rows` of one page pair, each of which has its id. `make` is given
    /// each new row, the first of those that it replaces, and whether it takes that one's very place.
    pub fn realign<T>(
        &self,
        rows: &mut Vec<(u64, T)>,
        langs: [Lang; 2],
        make: impl FnMut(&Made, &T, bool) -> T,
    ) {
        self.realignments.apply(rows, langs, make);
    }

    /// Every row that an edit, a merge, a split or a pairing may make.
    pub fn rows_made(&self) -> impl Iterator<Item = &Made> {
        let edits = self.sentences.values().flatten().filter_map(|it| match &it.verdict {
            Some(Verdict::Edit(made)) => Some(made),
            _ => None,
        });
        edits.chain(self.realignments.rows_made())
    }

    /// Those that concern a harvest, whose units have these `ids`.
    pub fn met_in(&self, ids: &[u64], harvest: &Harvest) -> Met {
        let units = ids.iter().zip(&harvest.units).filter(|_| !self.sentences.is_empty());
        let names =
            units.flat_map(|(&id, BeadText { texts: [src, trg], .. })| names(id, [src, trg]));
        let pages = harvest.pages.iter().filter(|it| self.on_pages(&it.pair).is_some());
        Met {
            sentences: names.filter(|id| self.sentences.contains_key(id)).collect(),
            pages: pages.map(|it| key(&it.pair)).collect(),
            realignments: self.realignments.met_in(ids),
        }
    }

    /// Forgets some, so that those which concern no pair are left.
    pub fn strike(&mut self, met: &Met) {
        met.sentences.iter().for_each(|id| _ = self.sentences.remove(id));
        met.pages.iter().for_each(|key| _ = self.pages.remove(key));
        self.realignments.strike(&met.realignments);
    }

    /// How many there are on sentence pairs, and on page pairs.
    pub fn counts(&self) -> [usize; 2] {
        let stands = |rulings: &&Vec<Ruling>| rulings.last().is_some_and(|it| it.verdict.is_some());
        let verdicts = self.sentences.values().filter(stands).count();
        [verdicts + self.realignments.count(), self.pages.len()]
    }
}
