//! The look that all of diglot's pages share.
//!
//! A page is one file that loads nothing. It is built with maud, which escapes all that is not
//! markup in the source, so crawled text cannot become an element.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Nothing may be fetched, even if a fault let some markup through.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
/// Whom a page may ask for data: no one, or the server that it came from.
pub(crate) const ALONE: &str = "'none'";
pub(crate) const SERVED: &str = "'self'";

/// A whole document. `style` is added to the shared style sheet.
pub(crate) fn page(title: &str, subtitle: &str, style: &'static str, body: Markup) -> String {
    page_under(ALONE, title, subtitle, style, body)
}

/// The same, if it may ask these `sources` for data.
pub(crate) fn page_under(
    sources: &str,
    title: &str,
    subtitle: &str,
    style: &'static str,
    body: Markup,
) -> String {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content={ (POLICY) "; connect-src " (sources) };
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="referrer" content="no-referrer";
                link rel="icon" href="data:,";
                title { (title) " · diglot" }
                style { (PreEscaped(include_str!("style.css"))) (PreEscaped(style)) }
            }
            body {
                header { p.brand { "diglot" } h1 { (title) } p.muted { bdi { (subtitle) } } }
                main { (body) }
                footer.muted { "diglot " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    document.into_string() + "\n"
}

/// A card with a heading.
pub(crate) fn section(heading: &str, body: Markup) -> Markup {
    html! { section { h2 { (heading) } (body) } }
}

/// Headline figures, each over its label.
pub(crate) fn tiles(figures: &[(String, &str)]) -> Markup {
    html! {
        dl.tiles {
            @for (figure, label) in figures { div { dt { (label) } dd { (figure) } } }
        }
    }
}

/// A table that scrolls in a narrow window. Columns from `first_number` on are set to the right.
pub(crate) fn table(
    headings: &[&str],
    first_number: usize,
    rows: impl IntoIterator<Item = Vec<Markup>>,
) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table {
                thead { tr {
                    @for (column, heading) in headings.iter().enumerate() {
                        th.number[column >= first_number] scope="col" { (heading) }
                    }
                } }
                tbody {
                    @for row in rows { tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.number[column >= first_number] { (cell) }
                        }
                    } }
                }
            }
        }
    }
}

/// What the colour of a bar says.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Kept,
    Lost,
    Plain,
}

/// A bar of parts laid end to end, each a share of the whole width.
pub(crate) fn bar(parts: &[(f64, Tone)]) -> Markup {
    html! {
        span.bar aria-hidden="true" {
            @for &(share, tone) in parts.iter().filter(|(share, _)| *share > 0.0) {
                @let class = match tone { Tone::Kept => "kept", Tone::Lost => "lost", Tone::Plain => "plain" };
                i class=(class) style=(format!("width:{:.2}%", 100.0 * share.min(1.0))) {}
            }
        }
    }
}

/// One line of a bar chart.
pub(crate) fn chart_row(label: Markup, bar: Markup, figure: Markup) -> Markup {
    html! { span.row { span.label { (label) } (bar) span.number { (figure) } } }
}

/// Text from a crawl, whose direction must not leak into what stands around it.
pub(crate) fn text(text: &str) -> Markup {
    html! { bdi { (text) } }
}

/// An address. Only a web address becomes a link, so none can run a script or open a local file.
pub(crate) fn address(url: &str) -> Markup {
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    html! {
        @if is_web { a.address dir="ltr" href=(url) target="_blank" { (url) } }
        @else { span.address dir="ltr" { (url) } }
    }
}

/// A count with its thousands parted.
pub(crate) fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `part` of `whole`, and nothing of nothing.
pub(crate) fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A share as a percentage.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_web_address_is_a_link_and_none_is_markup() {
        assert!(!address("javascript:alert(1)").0.contains("href"));
        let link = address(r#"http://a.example/"><script>"#).0;
        assert!(link.contains(r#"href="http://a.example/&quot;&gt;&lt;script&gt;""#), "{link}");
    }

    #[test]
    fn thousands_are_parted() {
        assert_eq!([0, 999, 1000, 1_234_567].map(count), ["0", "999", "1,000", "1,234,567"]);
    }
}
