//! The coverage of crawls, as text for a terminal and as a page.

use std::fmt;

use maud::{Markup, html};

use crate::html::{self, Tone};

/// The plot shows this many sets of teams, and sums the rest.
const MAX_OVERLAPS: usize = 31;
/// The longest bar in a terminal, in characters.
const BAR: u64 = 40;

/// What there is to say about some crawls.
pub struct Report {
    /// The inputs' names.
    pub subtitle: String,
    /// The figures that matter most, each with its label.
    pub figures: Vec<(Cell, &'static str)>,
    /// The result in a sentence, and then what qualifies it.
    pub headline: Vec<String>,
    /// The teams' names.
    pub teams: Vec<String>,
    /// Sets of teams and the pages that just they found, most first.
    pub overlaps: Vec<(Vec<usize>, u64)>,
    /// The plot follows the first of these.
    pub tables: Vec<Table>,
}

/// A table whose first column holds names, and whose others hold numbers.
pub struct Table {
    /// Its heading.
    pub title: &'static str,
    /// The columns' headings.
    pub headings: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<Cell>>,
    /// What stands under it.
    pub notes: Vec<String>,
}

/// A value, which is a dash if it is missing.
#[derive(Clone)]
pub enum Cell {
    /// Words, perhaps from a crawl.
    Text(String),
    /// A number that is shown whole.
    Count(Option<f64>),
    /// A number that is shown with a decimal.
    Decimal(Option<f64>),
    /// A part of 1, shown as a percentage.
    Share(Option<f64>),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match *self {
            Self::Text(ref text) => printable(text),
            Self::Count(Some(number)) if number >= 1e12 => format!("{number:.1e}"),
            Self::Count(Some(number)) => html::count(number.round() as u64),
            Self::Decimal(Some(number)) => format!("{number:.1}"),
            Self::Share(Some(share)) => html::percent(share),
            _ => "-".to_owned(),
        })
    }
}

/// Text that cannot steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Report {
    /// The report for a terminal.
    pub fn text(&self) -> String {
        let mut parts = vec![self.headline.iter().map(|line| printable(line) + "\n").collect()];
        for (index, table) in self.tables.iter().enumerate() {
            parts.push(table.text());
            parts.extend((index == 0 && self.teams.len() > 1).then(|| self.plot_text()));
        }
        parts.join("\n")
    }

    /// The report as a page that stands alone.
    pub fn page(&self) -> String {
        let figures: Vec<_> = self.figures.iter().map(|it| (it.0.to_string(), it.1)).collect();
        let body = html! {
            (html::tiles(&figures))
            section {
                @for (index, line) in self.headline.iter().enumerate() { p.lead[index == 0] { (line) } }
            }
            @for (index, table) in self.tables.iter().enumerate() {
                (html::section(table.title, table.markup()))
                @if index == 0 && self.teams.len() > 1 { (html::section("Overlap", self.plot())) }
            }
        };
        html::page("Crawl coverage", &self.subtitle, include_str!("coverage.css"), body)
    }

    /// The sets that the plot shows, and a sentence on the others if there are any.
    fn plotted(&self) -> (&[(Vec<usize>, u64)], Option<String>) {
        let (shown, rest) = self.overlaps.split_at(self.overlaps.len().min(MAX_OVERLAPS));
        let [sets, pages] = [rest.len() as u64, rest.iter().map(|it| it.1).sum()].map(html::count);
        (shown, (!rest.is_empty()).then(|| format!("Smaller sets: {sets}, with {pages} pages.")))
    }

    fn plot_text(&self) -> String {
        let (shown, rest) = self.plotted();
        let most = shown.first().map_or(1, |it| it.1);
        let mut text =
            "Overlap (pages that just these teams found, in the order above)\n".to_owned();
        for (teams, pages) in shown {
            let dot = |team| if teams.contains(&team) { "x " } else { ". " };
            let dots: String = (0..self.teams.len()).map(dot).collect();
            let bar = "#".repeat((BAR * pages).div_ceil(most) as usize);
            text +=
                &format!("  {dots} {:>1$}  {bar}\n", html::count(*pages), html::count(most).len());
        }
        text + &rest.map(|rest| format!("  {rest}\n")).unwrap_or_default()
    }

    /// An UpSet plot on its side: a row for each set of teams, with a dot for each member.
    fn plot(&self) -> Markup {
        let (shown, rest) = self.plotted();
        let most = shown.first().map_or(1, |it| it.1);
        html! {
            p.muted { "Each row counts the pages that the marked teams found and the others did not." }
            div.scroll tabindex="0" { table.upset {
                thead { tr {
                    @for team in &self.teams { th.team scope="col" title=(team) { (html::text(team)) } }
                    th.number scope="col" { "Pages" }
                    td {}
                } }
                tbody { @for (teams, pages) in shown { tr {
                    @for team in 0..self.teams.len() {
                        @let found = teams.contains(&team);
                        td.dot.found[found].after[teams.first() < Some(&team) && Some(&team) <= teams.last()]
                            .before[teams.first() <= Some(&team) && Some(&team) < teams.last()] {
                            i role="img" aria-label=(if found { "found" } else { "missed" }) {}
                        }
                    }
                    td.number { (html::count(*pages)) }
                    @let tone = if teams.len() > 1 { Tone::Kept } else { Tone::Plain };
                    td.length { (html::bar(&[(html::share(*pages, most), tone)])) }
                } } }
            } }
            @if let Some(rest) = rest { p.muted { (rest) } }
        }
    }
}

impl Table {
    fn text(&self) -> String {
        let headings = self.headings.iter().map(|it| Cell::Text(it.clone())).collect();
        let rows = || [&headings].into_iter().chain(&self.rows);
        let width = |column: usize| rows().map(|row| row[column].to_string().chars().count()).max();
        let widths: Vec<_> = (0..self.headings.len()).filter_map(width).collect();
        let mut text = format!("{}\n", self.title);
        for row in rows() {
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let cell = cell.to_string();
                let padding = " ".repeat(width - cell.chars().count());
                let [left, right] = if column == 0 { [cell, padding] } else { [padding, cell] };
                text.extend(["  ", &left, &right]);
            }
            text.push('\n');
        }
        text.extend(self.notes.iter().map(|note| format!("  {}\n", printable(note))));
        text
    }

    fn markup(&self) -> Markup {
        let headings: Vec<_> = self.headings.iter().map(String::as_str).collect();
        let cell = |cell: &Cell| match *cell {
            Cell::Share(Some(share)) => {
                html! { span.share { (html::bar(&[(share, Tone::Kept)])) span { (cell) } } }
            }
            _ => html::text(&cell.to_string()),
        };
        html! {
            (html::table(&headings, 1, self.rows.iter().map(|row| row.iter().map(cell).collect())))
            @for note in &self.notes { p.muted { (note) } }
        }
    }
}
