//! `report.html`: what a run found and lost, and a way to review it.
//!
//! `findings` collects counts and samples in bounded memory. `overview` turns them into markup, and
//! `data` into the JSON from which `review.js` builds the lists that can be searched and judged.

mod data;
mod findings;
mod overview;
mod sample;

use maud::{Markup, PreEscaped, html};

pub use self::findings::{BeadView, CorpusReport, Fate, List, Losses, PageView, SiteYield};
use crate::html;

/// With some room below ten million.
const MAX_BYTES: usize = 9_500_000;
/// Enough to bring any sample down to nothing.
const MAX_SHRINKS: usize = 40;

/// All that the report says.
#[derive(Default)]
pub struct Report {
    /// The inputs, in a few words.
    pub subject: String,
    /// What the user should read first, such as warnings.
    pub notices: Vec<String>,
    /// Records that are pages.
    pub pages: u64,
    /// Sites that have a page.
    pub sites: u64,
    /// The records that are not pages.
    pub records: Losses,
    /// Pages by language tag.
    pub languages: Vec<(String, u64)>,
    /// One for each pair of languages.
    pub corpora: Vec<CorpusReport>,
    /// The decisions that the run obeyed, as rows of their file. None if they are too many to show.
    pub decisions: Option<Vec<[String; 5]>>,
    /// The files written.
    pub files: Vec<String>,
    /// The settings, as TOML.
    pub settings: String,
}

const TABS: [(&str, &str); 5] = [
    ("overview", "Overview"),
    ("pages", "Page pairs"),
    ("sentences", "Sentence pairs"),
    ("precision", "Precision"),
    ("owner", "For the site's owner"),
];

impl Report {
    /// The whole page. Its samples shrink until it is under 10 MB.
    pub fn html(mut self) -> String {
        self.records.settle();
        self.corpora.iter_mut().for_each(CorpusReport::settle);
        let mut page = self.render();
        for _ in 0..MAX_SHRINKS {
            if page.len() <= MAX_BYTES {
                break;
            }
            self.corpora.iter_mut().for_each(CorpusReport::shrink);
            page = self.render();
        }
        page
    }

    fn render(&self) -> String {
        let each = |part: fn(&Self, &CorpusReport) -> Markup| {
            html! {
                @for (number, corpus) in self.corpora.iter().enumerate() {
                    div data-corpus=(number) hidden[number > 0] { (part(self, corpus)) }
                }
            }
        };
        let body = html! {
            nav {
                div role="tablist" {
                    @for (number, (name, label)) in TABS.iter().enumerate() {
                        button role="tab" data-tab=(name) aria-controls=(name) title={ "Key " (number + 1) } { (label) }
                    }
                }
                select #corpus aria-label="Corpus" hidden[self.corpora.len() < 2] {
                    @for corpus in &self.corpora { option { (corpus.name) } }
                }
                button #save title="Key S" hidden { "Save decisions" }
            }
            noscript { p.notice { "The overview needs no script. Searching and reviewing do." } }
            p #saved .notice role="status" hidden {}
            div #overview role="tabpanel" { (each(overview::corpus)) (overview::run(self)) }
            (review_panels())
            div #owner role="tabpanel" hidden { (each(overview::lists)) }
            script #data type="application/json" { (PreEscaped(data::json(self))) }
            script { (PreEscaped(include_str!("review.js"))) }
        };
        let names: Vec<&str> = self.corpora.iter().map(|corpus| &*corpus.name).collect();
        let title = match names[..] {
            [_, _, _, _, ..] => format!("{} corpora", names.len()),
            _ => names.join(", "),
        };
        html::page(&title, &self.subject, include_str!("report.css"), body)
    }
}

/// The frames that the script fills.
fn review_panels() -> Markup {
    let keys = |more: Markup| {
        html! {
            p.keys.muted {
                kbd { "J" } kbd { "K" } " move " kbd { "A" } " accept " kbd { "R" } " reject "
                kbd { "U" } " undo " (more) kbd { "S" } " save"
            }
        }
    };
    let searchable = |id: &str, label: &str, orders: &[&str], more: Markup| {
        html! {
            div #(id) role="tabpanel" hidden { section {
                div.tools {
                    input type="search" aria-label=(label) placeholder=(label) dir="auto";
                    select aria-label="Which, and in what order" { @for order in orders { option { (order) } } }
                }
                p.about.muted role="status" {}
                (keys(html! { (more) kbd { "/" } " search " }))
                div.list {}
                button.more { "Show more" }
            } }
        }
    };
    html! {
        (searchable("pages", "Search addresses and text", &["Doubtful first", "Kept", "Not kept"], html! { kbd { "Enter" } " open " }))
        (searchable("sentences", "Search either language", &["Doubtful first", "Written, at random", "Not written", "Flagged"], html! {}))
        div #precision role="tabpanel" hidden { section {
            h2 { "How many of the pairs are right?" }
            p.about.lead role="status" {}
            p.muted {
                "These pairs were drawn at random from those that the run would write without your decisions. "
                "Judge them in order: the figure counts up to the first that you skip, so that picking cannot bias it."
            }
            (keys(html! {}))
            div.list {}
            button.more { "Show more" }
        } }
    }
}
