//! The empty frames that the script fills.

use maud::{Markup, html};

const TABS: [(&str, &str); 5] = [
    ("overview", "Overview"),
    ("pages", "Page pairs"),
    ("sentences", "Sentence pairs"),
    ("precision", "Precision"),
    ("owner", "For the site's owner"),
];

pub(super) fn navigation() -> Markup {
    html! {
        nav {
            div role="tablist" {
                @for (number, (name, label)) in TABS.iter().enumerate() {
                    button role="tab" data-tab=(name) aria-controls=(name) title={ "Key " (number + 1) } { (label) }
                }
            }
            select #corpus aria-label="Corpus" hidden {}
            button #save title="Key S" hidden {}
        }
    }
}

pub(super) fn panels() -> Markup {
    html! {
        div #pages role="tabpanel" hidden {
            section #page-list {
                (filters("Search the pages' text, or part of an address such as /news/", html! {}))
                (list())
            }
            section #page hidden {
                div.tools {
                    button #back title="Escape" { "← All page pairs" }
                    input name="find" type="search" aria-label="Find in this page" placeholder="Find in this page" dir="auto";
                }
                div.head {}
                (list())
            }
        }
        div #sentences role="tabpanel" hidden { section {
            (filters("Search either language: words, or a \"phrase\"", html! { select name="flag" aria-label="Flag" {} }))
            (list())
        } }
        div #precision role="tabpanel" hidden { section {
            h2 { "How many of the pairs are right?" }
            p.figure.lead role="status" {}
            p.muted {
                "These pairs were drawn at random from those that the run would write without your decisions. "
                "Judge them in order: the figure counts up to the first that you skip, so that picking cannot bias it. "
                "A pair that you correct counts as wrong."
            }
            (list())
        } }
        div #owner role="tabpanel" hidden {}
        div #dock {
            p #meanings .muted hidden {}
            p #toast role="status" hidden {}
            div #commands role="toolbar" aria-label="Commands" hidden {}
        }
    }
}

fn filters(label: &str, own: Markup) -> Markup {
    let score = |name: &str, label: &str, usual: &str| {
        html! { input name=(name) type="number" min="0" max="1" step="0.05" aria-label=(label) placeholder=(usual); }
    };
    html! {
        div.tools { input name="text" type="search" aria-label=(label) placeholder=(label) dir="auto"; }
        div.tools.filters {
            select name="fate" aria-label="Fate" {}
            (own)
            select name="site" aria-label="Site" {}
            span.range { "Score " (score("min", "Lowest score", "0")) " to " (score("max", "Highest score", "1")) }
            select name="order" aria-label="Order" {}
        }
    }
}

fn list() -> Markup {
    html! {
        div.status {
            p.about.muted role="status" {}
            label.jump.muted { "Go to " input name="jump" type="number" min="1" placeholder="row"; }
        }
        button.earlier hidden { "Show earlier" }
        div.list {}
        button.more hidden { "Show more" }
    }
}
