//! What the script is told, as JSON.

use std::collections::BTreeMap;

use diglot_core::{Flags, Reason};
use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::views::SharedHead;
use super::{CorpusReport, List, PageHead, Report, Row, Served, State};
use crate::decisions::Decision;
use crate::figures::thousandths;

#[derive(Serialize)]
struct Data<'a> {
    /// Tells this run's unsaved decisions from another's in the browser's storage.
    key: String,
    served: Option<&'a Served>,
    decisions: &'a Option<Vec<Decision>>,
    /// Of the reasons and the flags.
    meanings: BTreeMap<String, &'static str>,
    corpora: Vec<Corpus<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Corpus<'a> {
    name: &'a str,
    langs: [String; 2],
    threshold: u16,
    lists: &'a [List],
    /// Each once, with the position of a page pair that has it. The random sample comes first.
    rows: Vec<(&'a Row<'a>, usize)>,
    drawn: usize,
    pair_count: u64,
    /// The doubtful first, each with the positions of its rows. Then those that are only named.
    pages: Vec<(&'a PageHead, Option<Vec<usize>>)>,
    page_count: u64,
}

fn corpus<'a>(corpus: &'a CorpusReport) -> Corpus<'a> {
    let mut pages = Vec::from_iter(corpus.pages.iter().map(|(head, _)| (head, None)));
    let mut by_urls: HashMap<_, usize> = pages.iter().map(|it| &it.0.urls).zip(0..).collect();
    let (mut rows, mut by_id) = (Vec::new(), HashMap::default());
    let mut add = |row: &'a Row<'a>, page: usize| {
        *by_id.entry((row.id, row.state == State::Made)).or_insert_with(|| {
            rows.push((row, page));
            rows.len() - 1
        })
    };
    let mut drawn = 0;
    for (row, SharedHead(head)) in corpus.pairs.iter() {
        let page = *by_urls.entry(&head.urls).or_insert_with(|| {
            pages.push((head, None));
            pages.len() - 1
        });
        drawn = drawn.max(1 + add(row, page));
    }
    for (page, (_, own)) in corpus.pages.iter().enumerate() {
        pages[page].1 = Some(own.iter().map(|row| add(row, page)).collect());
    }
    Corpus {
        name: &corpus.name,
        langs: corpus.langs.map(|lang| lang.to_string()),
        threshold: thousandths(corpus.min_score),
        lists: &corpus.lists,
        rows,
        drawn,
        pair_count: corpus.pairs.offered,
        pages,
        page_count: corpus.pages.offered,
    }
}

/// JSON that can stand in a script element: without a `<`, no text can end the element or open a comment.
pub(super) fn json(report: &Report, served: Option<&Served>) -> String {
    let names = Vec::from_iter(report.corpora.iter().map(|corpus| &corpus.name));
    let identity = format!("{:?}", (&report.subject, report.pages, names, &report.decisions));
    let reasons = Reason::ALL.iter().map(|reason| (reason.name().to_owned(), reason.meaning()));
    let flags = Flags::all().names().zip(Flags::all().iter().map(Flags::meaning));
    let data = Data {
        key: format!("diglot-{:016x}", xxh3_64(identity.as_bytes())),
        served,
        decisions: &report.decisions,
        meanings: reasons.chain(flags).collect(),
        corpora: report.corpora.iter().map(corpus).collect(),
    };
    serde_json::to_string(&data)
        .expect("the data has only strings for keys")
        .replace('<', "\\u003c")
}
