//! The parts of the report that need no script.

use std::cmp::Reverse;

use diglot_core::{Cause, Evidence, Loss, Stage};
use maud::{Markup, html};

use super::findings::{BINS, cut};
use super::{CorpusReport, Losses, Report};
use crate::html::{self, Tone, count, percent, share};

const LANGUAGES: usize = 10;
const NOTICES: usize = 8;

/// What one corpus found, and where the rest went.
pub(super) fn corpus(report: &Report, corpus: &CorpusReport) -> Markup {
    let [pages, page_pairs, pairs] = corpus.totals;
    let paired = pages.saturating_sub(lost(&corpus.losses, Stage::Page));
    let unit = if corpus.counts_characters() { "characters" } else { "words" };
    let length = format!("{unit} in {}", corpus.langs[0]);
    let tiles = [
        (count(pairs), "sentence pairs"),
        (count(corpus.source_length), &*length),
        (count(page_pairs), if page_pairs == 1 { "page pair" } else { "page pairs" }),
        (percent(share(paired, pages)), "of pages paired"),
        (count(report.sites), if report.sites == 1 { "site" } else { "sites" }),
    ];
    let notices = corpus.notices.iter().chain(&report.notices);
    let more = notices.clone().count().saturating_sub(NOTICES);
    html! {
        (html::tiles(&tiles))
        @for notice in notices.take(NOTICES) { p.notice { (html::text(&cut(notice))) } }
        @if more > 0 { p.notice { (more) " more warnings are in summary.json." } }
        (html::section("Where the rest went", html! {
            p.muted { "Open a loss for examples. losses.tsv lists them all." }
            @if !report.records.0.is_empty() { (losses("Records", "Pages", report.pages, &report.records, &[Stage::Record])) }
            (losses("Pages", "Paired", paired, &corpus.losses, &[Stage::Page]))
            @if !corpus.missed.is_empty() { p.muted.aside { (corpus.missed) "." } }
            (losses("Sentences and sentence pairs", "Written", pairs, &corpus.losses, &[Stage::Sentence, Stage::Pair]))
        }))
        div.columns {
            @if !report.languages.is_empty() { (html::section("Languages of the pages", languages(report))) }
            @if page_pairs > 0 { (html::section("What paired the pages", evidence(corpus))) }
            @if !corpus.licences.is_empty() { (html::section("Licences of the sentence pairs", licences(corpus))) }
        }
        @if corpus.sites.offered > 0 { (html::section("Yield per site", sites(corpus))) }
        @if corpus.histogram != [0; BINS] { (html::section("Scores, and what each threshold keeps", histogram(corpus))) }
    }
}

/// What all the corpora share.
pub(super) fn run(report: &Report) -> Markup {
    html::section(
        "Files",
        html! {
            p.files { @for file in &report.files { a href={ "./" (file) } { (file) } " " } }
            details { summary { "Settings" } pre { (cut(&report.settings)) } }
        },
    )
}

fn lost(losses: &Losses, stage: Stage) -> u64 {
    losses.0.iter().filter(|(reason, _)| reason.stage() == stage).map(|(_, (count, _))| count).sum()
}

fn counted_row(label: Markup, part: u64, whole: u64, tone: Tone) -> Markup {
    let figure = html! { (count(part)) span.share.muted { (percent(share(part, whole))) } };
    html::chart_row(label, html::bar(&[(share(part, whole), tone)]), figure)
}

fn losses(things: &str, fate: &str, kept: u64, losses: &Losses, stages: &[Stage]) -> Markup {
    let mut reasons: Vec<_> =
        losses.0.iter().filter(|(it, _)| stages.contains(&it.stage())).collect();
    reasons.sort_by_key(|(_, (count, _))| Reverse(*count));
    let whole = kept + reasons.iter().map(|(_, (count, _))| count).sum::<u64>();
    html! {
        @if whole > 0 {
            h3 { (things) span.muted { " " (count(whole)) } }
            (counted_row(html! { strong { (fate) } }, kept, whole, Tone::Kept))
        }
        @for (&reason, (total, examples)) in reasons {
            details {
                summary { (counted_row(html! { (reason.name()) " " small.muted { (reason.meaning()) } }, *total, whole, Tone::Lost)) }

                ul.examples {
                    @for loss in examples.iter() { (example(loss)) }
                    @if examples.offered == 0 { li.muted { "See losses.tsv." } }
                }
            }
        }
    }
}

fn example(loss: &Loss) -> Markup {
    let (place, detail) = (&cut(&loss.place), &cut(&loss.detail));
    let sides = if let Cause::Texts(texts) = &loss.cause {
        &texts[..]
    } else {
        std::slice::from_ref(detail)
    };
    html! {
        li {
            @if loss.reason.stage() >= Stage::Sentence {
                div.sides { @for text in sides { span dir="auto" { (cut(text)) } } }
                (html::address(place))
            } @else {
                (html::address(place)) " " span.muted { (html::text(detail)) }
            }
        }
    }
}

fn languages(report: &Report) -> Markup {
    let mut languages: Vec<_> = report.languages.iter().collect();
    languages.sort_by_key(|(_, pages)| Reverse(*pages));
    let others: u64 = languages.iter().skip(LANGUAGES).map(|(_, pages)| pages).sum();
    html! {
        @for (tag, pages) in languages.iter().take(LANGUAGES) {
            @let label = if tag == "und" { "none" } else { tag };
            (counted_row(html! { (label) }, *pages, report.pages, Tone::Plain))
        }
        @if others > 0 { (counted_row(html! { "others" }, others, report.pages, Tone::Plain)) }
    }
}

fn evidence(corpus: &CorpusReport) -> Markup {
    let mut kinds: Vec<&(Evidence, u64)> = corpus.evidence.values().collect();
    kinds.sort_by_key(|(_, pairs)| Reverse(*pairs));
    html! {
        @for (evidence, pairs) in kinds {
            @let label = evidence.names().collect::<Vec<_>>().join(" + ");
            (counted_row(html! { (label) }, *pairs, corpus.totals[1], Tone::Plain))
        }
    }
}

fn licences(corpus: &CorpusReport) -> Markup {
    let mut licences = Vec::from_iter(&corpus.licences);
    licences.sort_by_key(|(_, pairs)| Reverse(*pairs));
    let whole = corpus.totals[2];
    let none = whole.saturating_sub(corpus.licences.values().sum());
    html! {
        @for (id, &pairs) in licences { (counted_row(html! { (id) }, pairs, whole, Tone::Plain)) }
        @if none > 0 { (counted_row(html! { "none stated" }, none, whole, Tone::Plain)) }
    }
}

fn sites(corpus: &CorpusReport) -> Markup {
    let most = corpus.sites.iter().next().map_or(0, |site| site.counts[2]);
    let rows = corpus.sites.iter().map(|site| {
        let name = if site.name.is_empty() { "local files".to_owned() } else { cut(&site.name) };
        let bar = html::bar(&[(share(site.counts[2], most), Tone::Kept)]);
        [html::text(&name), bar]
            .into_iter()
            .chain(site.counts.map(|it| html! { (count(it)) }))
            .collect()
    });
    let shown = corpus.sites.iter().len() as u64;
    html! {
        div.sites { (html::table(&["Site", "", "Pages", "Page pairs", "Sentence pairs"], 2, rows)) }
        @if shown < corpus.sites.offered { p.muted { "The " (shown) " richest of " (count(corpus.sites.offered)) " sites." } }
    }
}

fn histogram(corpus: &CorpusReport) -> Markup {
    let bins = &corpus.histogram;
    let (whole, highest) = (bins.iter().sum(), bins.iter().copied().max().unwrap_or(0));
    let threshold = |bin: usize| bin as f32 / BINS as f32;
    let kept = |bin: usize| bins[bin..].iter().sum::<u64>();
    let steps = [0, 4, 8, 10, 12, 14, 16, 18, 19];
    let row = |name: &str, cell: &dyn Fn(usize) -> String| {
        [html! { (name) }].into_iter().chain(steps.map(|bin| html! { (cell(bin)) })).collect()
    };
    let rows = [
        row("Pairs kept", &|bin| count(kept(bin))),
        row("Share", &|bin| percent(share(kept(bin), whole))),
    ];
    let thresholds = steps.map(|bin| threshold(bin).to_string());
    let headings: Vec<&str> =
        ["--min-score"].into_iter().chain(thresholds.iter().map(String::as_str)).collect();
    html! {
        div.histogram role="img" aria-label="Sentence pairs by score; the table below has the figures" {
            @for (bin, &pairs) in bins.iter().enumerate() {
                div title={ (count(pairs)) " pairs score " (threshold(bin)) " to " (threshold(bin + 1)) } {
                    @if pairs > 0 {
                        small { (count(pairs)) }
                        i.lost[threshold(bin) < corpus.min_score] style=(format!("height:{:.2}rem", 8.0 * share(pairs, highest).sqrt())) {}
                    }
                }
            }
        }
        div.axis.muted { span { "0" } span { "0.5" } span { "1" } }
        p.muted { "This run's threshold is " (corpus.min_score) ". Heights go by the square root, so that the few low scores show." }
        (html::table(&headings, 1, rows))
    }
}
