//! The samples as JSON, for the script.

use diglot_core::Reason;
use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::findings::{PageView, PairView};
use super::{BeadView, CorpusReport, Report};
use crate::figures::thousandths;
use crate::tsv::list;

/// Id, source, target, score in thousandths, flags and why it was dropped. Rows are arrays, since
/// there are many thousands.
type PairCells<'a> = (String, &'a str, &'a str, u16, String, &'static str);

#[derive(Serialize)]
struct Data<'a> {
    /// Tells this run's unsaved decisions from another's in the browser's storage.
    key: String,
    decisions: &'a Option<Vec<[String; 5]>>,
    reasons: Vec<(&'static str, &'static str)>,
    corpora: Vec<Corpus<'a>>,
}

#[derive(Serialize)]
struct Corpus<'a> {
    langs: [String; 2],
    threshold: u16,
    urls: Vec<&'a str>,
    /// Each with two positions in `urls`, and whether it would be written without decisions.
    pairs: Vec<(PairCells<'a>, [usize; 2], bool)>,
    pair_count: u64,
    pages: Vec<PagePairData<'a>>,
    page_count: u64,
}

#[derive(Serialize)]
struct PagePairData<'a> {
    urls: [&'a str; 2],
    score: u16,
    evidence: String,
    dropped: &'static str,
    beads: Vec<PairCells<'a>>,
    bead_count: usize,
}

fn name(dropped: Option<Reason>) -> &'static str {
    dropped.map_or("", Reason::name)
}

fn corpus(corpus: &CorpusReport) -> Corpus<'_> {
    let (mut urls, mut positions) = (Vec::new(), HashMap::default());
    let pairs = corpus.pairs.iter().map(|PairView { id, texts, urls: own, score, flags, fate }| {
        let places = own.each_ref().map(|url| {
            *positions.entry(url).or_insert_with(|| {
                urls.push(url.as_str());
                urls.len() - 1
            })
        });
        let row = (
            format!("{id:016x}"),
            &*texts[0],
            &*texts[1],
            thousandths(*score),
            list(flags.names()),
            name(fate.dropped),
        );
        (row, places, fate.undecided.is_none())
    });
    let pairs = pairs.collect();
    let pages =
        corpus.pages.iter().map(|(PageView { pair, dropped, beads }, bead_count)| PagePairData {
            urls: [&pair.src_url, &pair.trg_url],
            score: thousandths(pair.score),
            evidence: list(pair.evidence.names()),
            dropped: name(*dropped),
            beads: Vec::from_iter(beads.iter().map(
                |BeadView { id, texts, score, flags, dropped }| {
                    (
                        format!("{id:016x}"),
                        &*texts[0],
                        &*texts[1],
                        thousandths(*score),
                        list(flags.names()),
                        name(*dropped),
                    )
                },
            )),
            bead_count: *bead_count,
        });
    Corpus {
        langs: corpus.langs.map(|lang| lang.to_string()),
        threshold: thousandths(corpus.min_score),
        urls,
        pairs,
        pair_count: corpus.pairs.offered,
        pages: pages.collect(),
        page_count: corpus.pages.offered,
    }
}

/// JSON that can stand in a script element: without a `<`, no text can end the element or open a comment.
pub(super) fn json(report: &Report) -> String {
    let identity = format!("{:?}", (&report.subject, report.pages, &report.decisions));
    let data = Data {
        key: format!("diglot-{:016x}", xxh3_64(identity.as_bytes())),
        decisions: &report.decisions,
        reasons: Reason::ALL.iter().map(|reason| (reason.name(), reason.meaning())).collect(),
        corpora: report.corpora.iter().map(corpus).collect(),
    };
    serde_json::to_string(&data)
        .expect("the data has only strings for keys")
        .replace('<', "\\u003c")
}
