//! One spelling for all the ways of writing an address.

use std::fmt;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use url::{ParseError, Url};

use crate::secrets::redact;

/// Parameters that identify a visitor or a campaign, not a page. So does any `utm_*`.
const VISITOR_PARAMETERS: &str = "_ga _gl cfid cftoken dclid fbclid gclid igshid jsessionid \
    mc_cid mc_eid msclkid oscsid phpsessid session_id sessionid yclid zenid";

/// The spelling that addresses of one page share.
///
/// It disregards `https`, `www`, a default port, the fragment, an index file, a trailing slash,
/// needless percent-encoding, tracking and session parameters, secrets, and the order of the query.
pub fn canonical(url: &str) -> String {
    // A link to a page still has the secrets that the page's own address has lost.
    canonical_with_secrets(&redact(url))
}

/// The spelling that two pages share, whichever of them is named first.
pub fn canonical_pair(urls: [&str; 2]) -> [String; 2] {
    let mut pair = urls.map(canonical);
    pair.sort();
    pair
}

/// The [`canonical`] address for a crawler, to which two tokens may be two pages.
pub fn canonical_with_secrets(url: &str) -> String {
    Address::parse(url).map_or_else(|| url.trim().to_owned(), |address| address.to_string())
}

/// The absolute address that `href` names on the page `base`, without its fragment.
///
/// `None` if it cannot name a page, as with `mailto:` and `javascript:`.
pub fn resolve(base: &str, href: &str) -> Option<String> {
    let mut url = Url::options().base_url(parse_url(base).as_ref()).parse(href).ok()?;
    url.set_fragment(None);
    (!url.cannot_be_a_base()).then(|| url.into())
}

/// Parses an address that may lack its scheme, as those in records often do.
pub(crate) fn parse_url(url: &str) -> Option<Url> {
    match Url::parse(url) {
        Ok(url) if !url.cannot_be_a_base() => Some(url),
        _ if url.starts_with('/') && !url.starts_with("//") => {
            Url::parse(&format!("file://{url}")).ok()
        }
        // `example.org:8080/a` parses as a scheme and an opaque path.
        Ok(_) | Err(ParseError::RelativeUrlWithoutBase) => {
            Url::parse(&format!("http://{}", url.trim())).ok().filter(|url| url.username() == "")
        }
        Err(_) => None,
    }
}

/// A canonical address in parts.
#[derive(Clone)]
pub(crate) struct Address {
    pub scheme: String,
    pub host: String,
    pub port: Option<u16>,
    pub segments: Vec<String>,
    /// Sorted by name and value.
    pub query: Vec<(String, String)>,
}

impl Address {
    pub fn parse(url: &str) -> Option<Self> {
        let url = parse_url(url)?;
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let segments = url.path().split('/').map(without_visitor).filter(|part| !part.is_empty());
        let mut query: Vec<_> = (url.query().unwrap_or_default().split('&'))
            .map(|parameter| parameter.split_once('=').unwrap_or((parameter, "")))
            .filter(|&(name, value)| !name.is_empty() && !names_visitor(name, value))
            .map(|(name, value)| (unescape(name), unescape(&value.replace('+', " "))))
            .collect();
        query.sort_unstable();
        Some(Self {
            scheme: if url.scheme() == "https" { "http" } else { url.scheme() }.to_owned(),
            host: host.strip_prefix("www.").unwrap_or(host).to_owned(),
            port: url.port(),
            segments: segments.map(unescape).collect(),
            query,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.scheme, self.host)?;
        if let Some(port) = self.port {
            write!(f, ":{port}")?;
        }
        let segments = match self.segments.split_last() {
            Some((file, folders)) if is_index_file(file) => folders,
            _ => &self.segments,
        };
        segments.iter().try_for_each(|segment| f.write_str("/").and(f.write_str(segment)))?;
        for (i, (name, value)) in self.query.iter().enumerate() {
            write!(f, "{}{name}={value}", if i == 0 { '?' } else { '&' })?;
        }
        Ok(())
    }
}

fn is_index_file(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| {
        is_listed("index default", stem)
            && is_listed("html htm php asp aspx jsp shtml xhtml cfm", extension)
    })
}

/// Whether `word`, in any case, is one of the space-separated words of `list`.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

fn names_visitor(name: &str, value: &str) -> bool {
    // A short `sid` is as likely to number a story or a section.
    name.starts_with("utm_")
        || is_listed(VISITOR_PARAMETERS, name)
        || (name.eq_ignore_ascii_case("sid") && value.len() >= 16)
}

/// A path segment less a parameter such as `;jsessionid=A1`.
fn without_visitor(segment: &str) -> &str {
    let Some((name, parameter)) = segment.split_once(';') else { return segment };
    match parameter.split_once('=') {
        Some((key, value)) if key == "sid" || names_visitor(key, value) => name,
        _ => segment,
    }
}

/// Undoes percent-encoding, except of delimiters, controls and bytes that are not UTF-8.
fn unescape(part: &str) -> String {
    if !part.contains(['%', ' ']) {
        return part.to_owned();
    }
    let bytes: Vec<u8> = percent_decode_str(part).collect();
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii_control() || " %/\\?#&=+".contains(c) {
                text.push_str(percent_encode_byte(c as u8));
            } else {
                text.push(c);
            }
        }
        text.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
    }
    text
}
