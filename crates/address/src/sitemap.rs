//! The lists in which a site names its own addresses.

use diglot_core::{Lang, Link, LinkKind};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// A sitemap, an index of sitemaps, an RSS or Atom feed, or a list with an address on each line.
#[derive(Debug, Default, PartialEq)]
pub struct Sitemap {
    /// The pages that it lists, each with its declared alternates.
    pub pages: Vec<(String, Vec<Link>)>,
    /// The further sitemaps that it lists.
    pub sitemaps: Vec<String>,
    /// Whether it is malformed or cut short, so that only the entries before the fault are here.
    pub is_damaged: bool,
}

impl Sitemap {
    /// Reads uncompressed text, unless it is in none of these formats.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with('<') { Self::from_xml(text) } else { Self::from_lines(text) }
    }

    fn from_lines(text: &str) -> Option<Self> {
        let is_address = |line: &&str| line.starts_with("http://") || line.starts_with("https://");
        let lines = text.lines().map(str::trim).filter(is_address);
        let pages = lines.map(|line| (line.to_owned(), Vec::new()));
        is_address(&text).then(|| Self { pages: pages.collect(), ..Self::default() })
    }

    fn from_xml(xml: &str) -> Option<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let (mut sitemap, mut url, mut links) = (Self::default(), String::new(), Vec::new());
        // How deep entries lie, once the root has told. An image's `loc` lies deeper than its page's.
        let (mut depth, mut entries, mut in_url) = (0, None, false);
        // Some sites write the address straight into the entry, with no `loc`.
        let mut bare = String::new();
        loop {
            let text =
                if in_url { Some(&mut url) } else { (entries == Some(depth)).then_some(&mut bare) };
            match reader.read_event() {
                Ok(Event::Start(element)) => {
                    depth += 1;
                    let name = element.local_name().into_inner();
                    match (entries, name) {
                        (None, "urlset" | "sitemapindex" | "feed" | "RDF") => entries = Some(2),
                        (None, "rss") => entries = Some(3),
                        (None, _) => return None,
                        (Some(level), "loc" | "link") if depth == level + 1 => {
                            match link(&element) {
                                Some(link) if link.lang.is_some() => links.push(link),
                                Some(link) if url.is_empty() && name == "link" => url = link.href,
                                _ => in_url = url.is_empty(),
                            }
                        }
                        _ => {}
                    }
                }
                Ok(Event::End(element)) => {
                    if entries == Some(depth) {
                        let (url, links) = (std::mem::take(&mut url), std::mem::take(&mut links));
                        let bare = std::mem::take(&mut bare);
                        let url = if url.is_empty() { bare } else { url };
                        sitemap.add(element.local_name().into_inner(), url.trim(), links);
                    }
                    (depth, in_url) = (depth - 1, false);
                }
                Ok(Event::Text(piece)) if let Some(text) = text => text.push_str(&piece),
                Ok(Event::CData(piece)) if let Some(text) = text => text.push_str(&piece),
                Ok(Event::GeneralRef(name)) if let Some(text) = text => {
                    *text += &unescaped(&format!("&{};", &*name))
                }
                Ok(Event::Eof) if depth == 0 => return entries.map(|_| sitemap),
                Ok(Event::Eof) | Err(_) => {
                    return entries.map(|_| Self { is_damaged: true, ..sitemap });
                }
                Ok(_) => {}
            }
        }
    }

    fn add(&mut self, element: &str, url: &str, links: Vec<Link>) {
        match (element, links.first()) {
            ("sitemap", _) if !url.is_empty() => self.sitemaps.push(url.to_owned()),
            ("url" | "item" | "entry", _) if !url.is_empty() => {
                self.pages.push((url.to_owned(), links))
            }
            // An Atom entry may have no link but those with a language.
            ("entry", Some(first)) => self.pages.push((first.href.clone(), links)),
            _ => {}
        }
    }
}

/// The alternate that an element names. Atom implies the relation, and `x-default` is no language.
fn link(element: &BytesStart) -> Option<Link> {
    let attribute = |name: &str| {
        let mut attributes = element.attributes();
        let found =
            attributes.with_checks(false).flatten().find(|it| it.key.into_inner() == name)?;
        Some(unescaped(found.value.trim()))
    };
    let lang = match attribute("hreflang") {
        Some(tag) => Some(tag.parse::<Lang>().ok()?),
        None => None,
    };
    let is_alternate = attribute("rel").is_none_or(|rel| rel.eq_ignore_ascii_case("alternate"));
    let href = attribute("href").filter(|_| is_alternate)?;
    Some(Link { href, kind: LinkKind::Alternate, lang })
}

/// Sitemaps often leave the `&` of a query as it is.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}
