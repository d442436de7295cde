//! What became of one page in a finished run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use diglot_core::personal::mask_address;
use diglot_core::{Contender, Document, Evidence, Lang, Loss, PagePair, Reason, Stage};
use diglot_job::Result;
use diglot_job::accounts::{by_size, corpus_name, counted};
use diglot_measure::recall::Findings;
use diglot_store::record::RunRecord;

use crate::findings::findings;

/// The story of the page at `url`, a line at a time, or what the run lacks to tell it.
pub fn explain(output: &Path, url: &str) -> Result<Result<Vec<String>, String>> {
    let run = &RunRecord::open(output)?;
    // A file has an address of its own in the run, which ends as its path does.
    let file = Path::new(url).canonicalize().ok().filter(|path| path.is_file());
    let hosts = file
        .iter()
        .flat_map(|path| path.iter())
        .map(|name| run.home(&format!("http://{}/", name.display())));
    let site = hosts.chain(file.as_ref().map(|_| run.home("file://local/"))).find(|it| run.has(it));
    let (site, mut lines) = (site.unwrap_or_else(|| run.home(url)), Vec::new());
    for (position, &langs) in run.corpora.iter().enumerate() {
        let spell = |findings: &Findings| {
            let url = file.as_deref().and_then(|it| findings.address_of_file(it)).unwrap_or(url);
            let mut masked = url.to_owned();
            mask_address(&mut masked);
            if findings.locate(&masked).is_some() { masked } else { url.to_owned() }
        };
        let (findings, _) = findings(run, &site, position, |outline| vec![spell(outline)])?;
        let url = &spell(&findings);
        let Some(place) = findings.locate(url) else {
            return Ok(Err(if findings.is_empty() {
                format!(
                    "the run has no record of {url}, nor of any page on {site}; give an address as losses.tsv spells it, or the path of a file"
                )
            } else {
                format!("the run has pages of {site}, but no record of {url}")
            }));
        };
        if position == 0 {
            lines.extend(records(&findings, url, place));
        }
        if !findings.captures(place).is_empty() {
            lines.push(format!("\n{}", corpus_name(langs)));
            lines.extend(fate(&findings, place).iter().map(|line| format!("  {line}")));
        }
    }
    Ok(Ok(lines))
}

fn records(findings: &Findings, asked: &str, place: &str) -> Vec<String> {
    let mut lines = vec![place.to_owned()];
    if diglot_address::canonical(asked) != diglot_address::canonical(place) {
        lines.push(format!("  {asked} redirects here"));
    }
    let dropped = findings.losses(place).iter().filter(|loss| loss.reason.stage() == Stage::Record);
    lines.extend(dropped.map(|loss| format!("  Record dropped: {}", why(loss))));
    lines.extend(findings.captures(place).iter().map(|page| format!("  {}", languages(page))));
    lines
}

fn why(Loss { reason, detail, .. }: &Loss) -> String {
    // A page without a twin has only its language for a detail, which is told already.
    let is_news = !detail.is_empty() && *reason != Reason::NoTwin;
    let detail = if is_news { format!(": {detail}") } else { String::new() };
    format!("{} ({}){detail}", reason.name(), reason.meaning())
}

fn languages(page: &Document) -> String {
    let mut blocks = BTreeMap::<String, u64>::new();
    page.blocks.iter().for_each(|block| *blocks.entry(block.lang.to_string()).or_default() += 1);
    let mut line = format!("Language: {}", page.lang);
    if let Some(declared) = page.declared.filter(|&lang| lang != Lang::UND) {
        _ = write!(line, ", labelled {declared}");
    }
    if !blocks.is_empty() {
        _ = write!(line, "; blocks: {}", by_size(blocks.iter().map(|(tag, &n)| (&**tag, n)), 5));
    }
    page.date.iter().for_each(|date| _ = write!(line, "; captured {date}"));
    line
}

fn evidence(evidence: Evidence) -> String {
    evidence.names().collect::<Vec<_>>().join(", ")
}

/// What one corpus made of a page.
fn fate(findings: &Findings, place: &str) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(findings.page_loss(place).map(|loss| format!("Page dropped: {}", why(loss))));
    let url = findings.standing(place);
    if url != place {
        lines.push(format!("What follows is of {url}"));
        lines.extend(findings.page_loss(url).map(|loss| format!("Page dropped: {}", why(loss))));
    }
    lines.extend(findings.duplicates(url).iter().map(|copy| format!("Duplicate: {copy}")));
    let other = |src: &str, trg: &str| (if src == url { trg } else { src }).to_owned();
    let twins = findings.twins(url);
    if let Some(PagePair { src_url, trg_url, score, evidence: by }) = twins {
        let twin = other(src_url, trg_url);
        lines.push(format!("Paired with {twin}: score {score:.3}, by {}", evidence(*by)));
    } else if lines.is_empty() {
        lines.push("It is in another of the run's languages".to_owned());
    }

    let mut contenders: Vec<&Contender> = findings.contenders(url).collect();
    let rank = |it: &Contender| [it.score, it.cosine].map(|figure| figure.unwrap_or(-1.0));
    contenders.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    lines.extend(
        (!contenders.is_empty())
            .then(|| "Candidates: score (- if not tried), likeness of words, evidence".to_owned()),
    );
    for Contender { src_url, trg_url, score, cosine, evidence: by } in contenders {
        let figure = |it: &Option<f32>| it.map_or("    -".to_owned(), |it| format!("{it:.3}"));
        let candidate = other(src_url, trg_url);
        let rival = findings.twins(&candidate).filter(|&theirs| Some(theirs) != twins);
        let taken = rival.map_or(String::new(), |PagePair { src_url, trg_url, score, .. }| {
            let rival = if *src_url == candidate { trg_url } else { src_url };
            format!(", paired with {rival} at {score:.3}")
        });
        let (score, cosine, by) = (figure(score), figure(cosine), evidence(*by));
        lines.push(format!("  {score}  {cosine}  {by}  {candidate}{taken}"));
    }
    lines.extend(twins.into_iter().flat_map(|twins| sentences(findings, twins)));
    lines
}

fn sentences(findings: &Findings, twins: &PagePair) -> Vec<String> {
    let (written, dropped): (Vec<_>, Vec<_>) =
        findings.beads(twins).partition(|it| it.dropped.is_none());
    let written = counted(written.len() as u64, "sentence pair");
    let mut lines = vec![format!("{written} written, {} dropped", dropped.len())];
    for bead in dropped {
        let score = bead.score.map_or(String::new(), |score| format!(" ({score:.3})"));
        let reason = bead.dropped.map_or("", Reason::name);
        lines.push(format!("  {reason}{score}: {}", bead.texts.join(Loss::BETWEEN_SIDES)));
    }
    lines
}
