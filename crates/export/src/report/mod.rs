//! `report.html`: what a run found and lost, and a way to review it.
//!
//! `findings` collects counts and samples in bounded memory. `overview` turns them into markup, and
//! `data` into the JSON from which the scripts in `front/` build what can be searched and judged.
//! `diglot review` serves the same page without samples, and answers the scripts' questions itself.

mod data;
mod findings;
mod frames;
mod lists;
mod overview;
mod sample;
mod views;

use maud::{PreEscaped, html};
use serde::Serialize;

pub use self::findings::{CorpusReport, Fate, Losses, SiteYield};
pub use self::lists::{List, Topic};
pub use self::views::{PageHead, Row, State};
use crate::decisions::Decision;
use crate::html;

/// With some room below ten million.
const MAX_BYTES: usize = 9_500_000;
/// Enough to bring any sample down to nothing.
const MAX_SHRINKS: usize = 40;

/// One script, each part of which needs only those before it.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("front/basics.js"),
    include_str!("front/search.js"),
    include_str!("front/decisions.js"),
    include_str!("front/embedded.js"),
    include_str!("front/served.js"),
    include_str!("front/items.js"),
    include_str!("front/list.js"),
    include_str!("front/editors.js"),
    include_str!("front/owner.js"),
    include_str!("front/views.js"),
    include_str!("front/commands.js"),
);

/// What `diglot review` tells the script of a run.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Served {
    /// The name of every corpus. The page is of one.
    pub corpora: Vec<String>,
    /// The names of that one's sites.
    pub sites: Vec<String>,
    /// The flags that its rows have.
    pub flags: Vec<String>,
    /// The reasons for which they are dropped.
    pub reasons: Vec<&'static str>,
    /// Whether it is one page pair, as two documents are.
    pub is_single: bool,
}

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
    pub decisions: Option<Vec<Decision>>,
    /// The files written.
    pub files: Vec<String>,
    /// The settings, as TOML.
    pub settings: String,
}

impl Report {
    /// The whole page. Its samples shrink until it is under 10 MB.
    pub fn html(mut self) -> String {
        let mut page = self.render(None);
        for _ in 0..MAX_SHRINKS {
            if page.len() <= MAX_BYTES {
                break;
            }
            let share = 0.9 * MAX_BYTES as f64 / page.len() as f64;
            self.corpora.iter_mut().for_each(|corpus| corpus.shrink(share));
            page = self.render(None);
        }
        page
    }

    /// The page that `diglot review` serves.
    pub fn served(mut self, served: &Served) -> String {
        self.render(Some(served))
    }

    fn render(&mut self, served: Option<&Served>) -> String {
        self.records.settle();
        self.corpora.iter_mut().for_each(CorpusReport::settle);
        let body = html! {
            (frames::navigation())
            noscript { p.notice { "The overview needs no script. Searching and reviewing do." } }
            div #overview role="tabpanel" {
                @for (number, corpus) in self.corpora.iter().enumerate() {
                    div data-corpus=(corpus.name) hidden[number > 0] { (overview::corpus(self, corpus)) }
                }
                (overview::run(self))
            }
            (frames::panels())
            script #data type="application/json" { (PreEscaped(data::json(self, served))) }
            script { (PreEscaped(SCRIPT)) }
        };
        let names: Vec<&str> = self.corpora.iter().map(|corpus| &*corpus.name).collect();
        let title = match names[..] {
            [_, _, _, _, ..] => format!("{} corpora", names.len()),
            _ => names.join(", "),
        };
        let policy = if served.is_some() { html::SERVED } else { html::ALONE };
        html::page_under(policy, &title, &self.subject, include_str!("front/report.css"), body)
    }
}
