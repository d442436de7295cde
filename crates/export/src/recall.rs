//! The page of `recall`.

use maud::{Markup, html};

use crate::html::{self, Tone, count, percent, share};

/// The lost pairs that are shown for one stage.
const MAX_EXAMPLES: usize = 100;

/// Known pairs, followed through a run.
pub struct Study<'a> {
    /// The name of the corpus, such as `en-fr`.
    pub corpus: &'a str,
    /// What it comes to, a sentence each.
    pub conclusions: Vec<String>,
    /// The whole key, and then each stage.
    pub stages: Vec<Step>,
    /// Each part that was tested alone, with the pairs that it got right and that it was given.
    pub alone: Vec<(&'static str, u64, u64)>,
    /// The same as `stages`, for an index. It may be empty.
    pub common_crawl: Vec<Step>,
}

/// One stage of a funnel.
pub struct Step {
    /// What holds of the pairs that got past it.
    pub meaning: &'static str,
    /// Those pairs, the distinct ones and their domains.
    pub counts: [u64; 3],
    /// The pairs that it lost.
    pub lost: u64,
    /// Why, in words.
    pub causes: String,
    /// Which.
    pub examples: Vec<Example>,
}

/// A lost pair.
pub struct Example {
    /// Its addresses.
    pub urls: [String; 2],
    /// The kind of cause.
    pub cause: &'static str,
    /// The page or text concerned.
    pub detail: String,
}

impl Study<'_> {
    /// The whole page.
    pub fn html(&self) -> String {
        let [whole, found] = [self.stages.first(), self.stages.last()]
            .map(|step| step.map_or([0; 3], |step| step.counts));
        let tiles = [
            (percent(share(found[0], whole[0])), "recall"),
            (count(whole[0]), "known pairs"),
            (count(whole[0] - found[0]), "lost"),
            (count(whole[2]), "domains"),
        ];
        let alone = html! {
            @for &(name, passed, given) in &self.alone {
                (html::chart_row(
                    html! { (name) },
                    html::bar(&[(share(passed, given), Tone::Kept)]),
                    html! { (count(passed)) span.muted { " of " (count(given)) } },
                ))
            }
        };
        let body = html! {
            (html::tiles(&tiles))
            (html::section("Where the known pairs went", html! {
                @for line in &self.conclusions { p { (line) } }
                (funnel(&self.stages))
            }))
            (html::section("Each part alone", alone))
            @if !self.common_crawl.is_empty() {
                (html::section("In Common Crawl", funnel(&self.common_crawl)))
            }
        };
        html::page("Recall", self.corpus, "", body)
    }
}

fn funnel(steps: &[Step]) -> Markup {
    let whole = steps.first().map_or(0, |step| step.counts[0]);
    let row = |step: &Step| {
        let parts =
            [(share(step.counts[0], whole), Tone::Kept), (share(step.lost, whole), Tone::Lost)];
        let figure = html! {
            @if step.lost > 0 { span.muted { "−" (count(step.lost)) " → " } }
            (count(step.counts[0]))
        };
        html::chart_row(html! { (step.meaning) }, html::bar(&parts), figure)
    };
    let figures = steps.iter().map(|step| {
        let counts = step.counts.into_iter().chain([step.lost]).map(|it| html! { (count(it)) });
        [html! { (step.meaning) }, html! { (step.causes) }].into_iter().chain(counts).collect()
    });
    html! {
        @for step in steps {
            @if step.examples.is_empty() { (row(step)) } @else {
                details { summary { (row(step)) } (examples(&step.examples)) }
            }
        }
        h3 { "In figures" }
        (html::table(&["Stage", "Causes of loss", "Pairs", "Distinct", "Domains", "Lost"], 2, figures))
    }
}

fn examples(all: &[Example]) -> Markup {
    let rows = all.iter().take(MAX_EXAMPLES).map(|Example { urls, cause, detail }| {
        let pages = html! { (html::address(&urls[0])) br; (html::address(&urls[1])) };
        vec![pages, html! { (cause) }, html::text(detail)]
    });
    html! {
        (html::table(&["Pages", "Cause", "Detail"], 3, rows))
        @if all.len() > MAX_EXAMPLES {
            p.muted { "The first " (MAX_EXAMPLES) " of " (count(all.len() as u64)) ". " code { "--json" } " lists them all." }
        }
    }
}
