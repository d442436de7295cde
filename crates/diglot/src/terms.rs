//! Drawing a glossary from a file of pairs or a finished run.

use std::path::Path;

use diglot_core::Lang;
use diglot_extract::langid::identify;
use diglot_ingest::pairs::{PairReader, tidy};
use diglot_job::accounts::{Dropped, Skipped, counted};
use diglot_job::pairing::two_langs;
use diglot_job::reader::thread_pool;
use diglot_job::{At, Event, Result, Settings};
use diglot_store::record::RunRecord;
use diglot_terms::{Bitext, MAX_WORDS, Term};
use foldhash::HashSet;

/// What [`terms`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glossary {
    /// The language of the terms, and that of their translations.
    pub langs: [Lang; 2],
    /// A row for each translation of each term, best first.
    pub terms: Vec<Term>,
}

/// The terms of a file of pairs or of a run's folder, or else the translations of the `wanted`.
///
/// Of the settings it takes `langs`, which a run can do without, `strict` and `threads`.
pub fn terms(
    path: &Path,
    wanted: Option<&[String]>,
    settings: &Settings,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Glossary> {
    let warn = |warning: &str| notify(Event::Warning(warning));
    let (langs, pairs) = if path.is_dir() {
        read_run(path, &settings.langs)?
    } else {
        read_file(path, settings, &warn)?
    };
    let terms = thread_pool(settings.threads)?.install(|| {
        let bitext = Bitext::new(&pairs, langs);
        if let count @ 1.. = bitext.too_long() {
            warn(&format!("left out {} of over {MAX_WORDS} words", counted(count as u64, "pair")));
        }
        wanted.map_or_else(|| bitext.glossary(), |wanted| bitext.look_up(&distinct(wanted)))
    });
    Ok(Glossary { langs, terms })
}

fn distinct(terms: &[String]) -> Vec<String> {
    let mut seen = HashSet::default();
    let terms = terms.iter().map(|term| tidy(term));
    terms.filter(|term| !term.is_empty() && seen.insert(term.clone())).collect()
}

type Pairs = ([Lang; 2], Vec<[String; 2]>);

fn read_file(path: &Path, settings: &Settings, warn: &dyn Fn(&str)) -> Result<Pairs> {
    if path != "-" {
        std::fs::metadata(path).at(path)?;
    }
    let langs = two_langs(&settings.langs)?;
    let mut reader = PairReader::open(path, langs, identify).at(path)?;
    let (mut skipped, mut dropped) = (Skipped::new(settings.strict, warn), Dropped::default());
    let mut pairs = Vec::new();
    while let Some(record) = reader.read().at(path)? {
        match record {
            Ok(row) => pairs.push([row.pair.src, row.pair.trg]),
            Err(loss) => {
                dropped.add(&loss);
                skipped.add(loss)?;
            }
        }
    }
    dropped.to_string().lines().for_each(|line| warn(line.trim()));
    Ok((langs, pairs))
}

/// The pairs that a run kept, with the first of the `named` languages as their source.
fn read_run(folder: &Path, named: &[Lang]) -> Result<Pairs> {
    let run = RunRecord::open(folder)?;
    let corpus = run.corpus(named)?;
    let (mut langs, mut pairs) = (run.corpora[corpus], Vec::new());
    for site in run.site_names() {
        run.read_site(site, corpus, |part| {
            let beads = part.outcomes.into_iter().flat_map(|it| it.beads);
            let kept = beads.filter(|bead| bead.dropped.is_none() && bead.score.is_some());
            pairs.extend(kept.map(|bead| bead.texts.map(String::from)));
        })?;
    }
    if named == [langs[1], langs[0]] {
        langs.reverse();
        pairs.iter_mut().for_each(|pair| pair.reverse());
    }
    Ok((langs, pairs))
}
