//! The overview and the owner's lists, of the outputs as they were last written.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use diglot_core::{Lang, Loss, Reason};
use diglot_export::report::{CorpusReport, Fate, List, Losses, Report, SiteYield, Topic};
use diglot_ingest::table::Rows;
use diglot_job::accounts::corpus_name;
use diglot_job::input::subject;
use diglot_job::{At, Result, Settings};
use diglot_store::SUMMARY;
use foldhash::HashSet;
use serde::Deserialize;

use crate::corpus::Site;

/// Of each reason on each site, so many rows may become its examples.
const EXAMPLES: usize = 12;

/// What is needed of `summary.json`, whichever release wrote it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub files: Vec<String>,
    pages: u64,
    sites: u64,
    dropped: Dropped,
    languages: BTreeMap<String, u64>,
    corpora: Vec<Accounts>,
    warnings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Accounts {
    name: String,
    dropped: Dropped,
    why_empty: Option<String>,
}

/// By stage, and then by reason.
type Dropped = BTreeMap<String, BTreeMap<String, u64>>;

fn set_totals(losses: &mut Losses, dropped: &Dropped) {
    for (name, &total) in dropped.values().flatten() {
        Reason::from_name(name).into_iter().for_each(|reason| losses.set_total(reason, total));
    }
}

impl Summary {
    pub fn read(output: &Path) -> Result<Self> {
        let path = &output.join(SUMMARY);
        serde_json::from_slice(&fs::read(path).at(path)?).at(path)
    }

    /// The report on one corpus, without samples.
    pub fn report(self, settings: &Settings, langs: [Lang; 2], sites: &[Site]) -> Result<Report> {
        let name = corpus_name(langs);
        let mut corpus = CorpusReport::new(name.clone(), langs, settings.min_score, 1);
        let mut seen = HashSet::default();
        seen.reserve(sites.iter().map(|site| site.ids.len()).sum());
        sites.iter().for_each(|site| add_site(&mut corpus, site, &mut seen));
        if let Some(accounts) = self.corpora.into_iter().find(|it| it.name == name) {
            set_totals(&mut corpus.losses, &accounts.dropped);
            corpus.notices.extend(accounts.why_empty);
        }
        for topic in Topic::ALL.into_iter().filter(|topic| self.files.contains(&topic.file(&name)))
        {
            corpus.lists.extend(list(&settings.output, topic, &name)?);
        }
        let mut records = Losses::default();
        set_totals(&mut records, &self.dropped);
        Ok(Report {
            subject: subject(&settings.inputs),
            notices: self.warnings,
            pages: self.pages,
            sites: self.sites,
            records,
            languages: self.languages.into_iter().collect(),
            corpora: vec![corpus],
            decisions: None,
            files: self.files,
            settings: settings.to_show(),
        })
    }
}

/// A pair that was `seen` on an earlier site is counted there.
fn add_site(report: &mut CorpusReport, site: &Site, seen: &mut HashSet<u64>) {
    let Site { name, outcomes: site, ids } = site;
    let mut written = 0;
    for (bead, &id) in site.beads.iter().zip(ids) {
        let Some(score) = bead.score else { continue };
        if seen.insert(id) {
            let undecided = bead.undecided.map_or(bead.dropped, |it| it.dropped);
            report.count_pair(&bead.texts[0], score, Fate { dropped: bead.dropped, undecided });
            written += u64::from(bead.dropped.is_none());
        }
    }
    let kept = site.page_pairs.iter().filter(|pages| pages.dropped.is_none());
    let mut examples = BTreeMap::<Reason, Vec<u32>>::new();
    for (pages, &unit) in
        kept.clone().flat_map(|pages| pages.beads.iter().map(move |it| (pages, it)))
    {
        let Some((bead, reason)) =
            site.beads.get(unit as usize).and_then(|it| Some((it, it.dropped?)))
        else {
            continue;
        };
        let known = examples.entry(reason).or_default();
        if known.len() < EXAMPLES && !known.contains(&unit) {
            known.push(unit);
            report.losses.add(&Loss::of_pair(
                reason,
                &*pages.src_url,
                [&bead.texts[0], &bead.texts[1]],
            ));
        }
    }
    site.losses.iter().for_each(|loss| report.losses.add(loss));
    let paired: u64 = kept.clone().map(|it| if it.src_url == it.trg_url { 1 } else { 2 }).sum();
    let pages = paired + site.losses.iter().map(|loss| u64::from(loss.count)).sum::<u64>();
    if pages > 0 {
        let counts = [pages, kept.clone().count() as u64, written];
        report.add_site(SiteYield { name: name.to_owned(), counts }, kept.map(|it| it.evidence));
    }
}

/// None if the user has removed its file.
fn list(output: &Path, topic: Topic, corpus: &str) -> Result<Option<List>> {
    let (path, mut list) = (&output.join(topic.file(corpus)), List::new(topic, corpus));
    let Ok(file) = File::open(path) else { return Ok(None) };
    for row in Rows::new(BufReader::new(file), b'\t', false).skip(1) {
        let mut cells = row.at(path)?.cells;
        cells.resize(topic.columns().count(), String::new());
        list.add(&Vec::from_iter(cells.iter().map(|cell| unguarded(cell))));
    }
    Ok(Some(list))
}

/// A cell without the apostrophe that keeps a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@', '"']))
        .unwrap_or(cell)
}
