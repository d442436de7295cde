//! Translations that are declared outside a page: in its HTTP headers, or in a sitemap.

use diglot_address::{Sitemap, resolve};
use diglot_core::{Capture, Link, LinkKind};
use memchr::memmem;

use crate::html::language;

/// The sitemap that a capture holds, if it is one. A plain list counts only under such a name.
pub fn sitemap(capture: &Capture) -> Option<Sitemap> {
    let bytes = capture.body.as_bytes();
    let head = &bytes[..bytes.len().min(1024)];
    let has_root =
        ["urlset", "sitemapindex"].iter().any(|root| memmem::find(head, root.as_bytes()).is_some());
    let is_named = capture.url.rsplit('/').next().is_some_and(|name| name.contains("sitemap"));
    (has_root || is_named).then(|| Sitemap::parse(&String::from_utf8_lossy(bytes)))?
}

/// The alternates in a capture's `Link` headers (RFC 8288), which no `<base>` applies to.
pub(crate) fn in_headers(capture: &Capture) -> Vec<Link> {
    let mut links = Vec::new();
    for value in capture.link_headers.iter().flat_map(|header| split(header, ',')) {
        let mut parts = split(value, ';');
        let target = parts.next().and_then(|part| part.strip_prefix('<')?.strip_suffix('>'));
        let parameters: Vec<_> = parts.filter_map(|part| part.split_once('=')).collect();
        let values = |wanted: &'static str| {
            let named =
                parameters.iter().filter(move |(name, _)| name.trim().eq_ignore_ascii_case(wanted));
            named.map(|(_, value)| value.trim().trim_matches(['"', '\'']))
        };
        let mut relations = values("rel").flat_map(str::split_ascii_whitespace);
        // With an anchor, the link is another resource's.
        if relations.any(|it| it.eq_ignore_ascii_case("alternate"))
            && values("anchor").next().is_none()
            && let Some(href) = target.and_then(|target| resolve(&capture.url, target))
        {
            let link =
                |lang| Link { href: href.clone(), kind: LinkKind::Alternate, lang: Some(lang) };
            links.extend(values("hreflang").filter_map(language).map(link));
        }
    }
    links
}

/// Splits at each `delimiter` that is outside quotes and angle brackets.
fn split(text: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let (mut closer, mut escaped) = (None, false);
    let is_delimiter = move |c: char| {
        match (closer, c) {
            _ if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(end), _) if c == end => closer = None,
            (None, '"') => closer = Some('"'),
            (None, '<') => closer = Some('>'),
            _ => {}
        }
        closer.is_none() && c == delimiter
    };
    text.split(is_delimiter).map(str::trim)
}
