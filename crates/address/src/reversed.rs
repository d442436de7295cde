//! The spelling by which crawl-eval tells binaries apart. Its hashes are kept in users' files, so it
//! cannot follow [`canonical`](crate::canonical).

use std::fmt::Write;
use std::net::Ipv4Addr;

use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::canonical::is_listed;

const SESSION_NAMES: &str = "sid phpsessid sessionid";
const ADVERT_NAMES: &str = "KEY RAW MTC ADID KWID CAMPGID ADGRPID";

/// An address with its host reversed, as in `com.example.www:http/a/b.pdf?x=1`.
///
/// It disregards the user, the port, the fragment, repeated and trailing slashes, percent-encoding
/// in the path, session and tracking parameters, and the order of the query.
pub fn reversed(url: &str) -> String {
    let Some((scheme, rest)) = url.trim().split_once("://") else { return url.to_owned() };
    let rest = without_fragment(rest);
    let rest = rest.strip_suffix(['?', '&', '.']).unwrap_or(&rest);
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let mut spelling = format!("{}:{}", host(authority), scheme.to_ascii_lowercase());
    let query = parameters(query);
    let bare = spelling.len();
    for segment in path.split('/').map(without_session).filter(|segment| !segment.is_empty()) {
        spelling.push('/');
        for byte in percent_decode_str(&segment.replace('+', " ")) {
            if byte.is_ascii_graphic() && !b"%/?#".contains(&byte) {
                spelling.push(byte.into());
            } else {
                spelling += &percent_encode_byte(byte).to_ascii_lowercase();
            }
        }
    }
    if spelling.len() == bare || (path.ends_with('/') && !query.is_empty()) {
        spelling.push('/');
    }
    for (i, (name, value)) in query.iter().enumerate() {
        _ = write!(spelling, "{}{name}={value}", if i == 0 { '?' } else { '&' });
    }
    spelling
}

/// A query that follows the fragment stays, and so does the route of a `.gov/#!` address.
fn without_fragment(url: &str) -> String {
    match url.split_once('#') {
        None => url.to_owned(),
        Some((site, route)) if site.ends_with(".gov/") && route.starts_with('!') => url.to_owned(),
        Some((before, fragment)) => {
            format!("{before}{}", fragment.find(['?', '&']).map_or("", |at| &fragment[at..]))
        }
    }
}

fn host(authority: &str) -> String {
    let host = authority.rsplit('@').next().unwrap_or_default();
    let port = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
    let host = port.map_or(host, |(host, _)| host).to_lowercase();
    if host.parse::<Ipv4Addr>().is_ok() {
        return host;
    }
    host.rsplit('.').collect::<Vec<_>>().join(".")
}

fn parameters(query: &str) -> Vec<(&str, &str)> {
    let mut parts: Vec<&str> = query.split('&').filter(|part| !part.is_empty()).collect();
    parts.pop_if(|last| !last.contains('='));
    let pairs = parts.iter().map(|part| without_session(part));
    let pairs = pairs.map(|part| part.split_once('=').unwrap_or((part, "")));
    let mut pairs: Vec<_> =
        pairs.filter(|(name, _)| !is_session(name) && !is_tracker(name)).collect();
    pairs.sort_unstable();
    pairs
}

fn without_session(part: &str) -> &str {
    let session = part.rsplit_once(';').filter(|(_, parameter)| {
        parameter.split_once('=').is_some_and(|(name, _)| is_session(name))
    });
    session.map_or(part, |(rest, _)| rest)
}

fn is_session(name: &str) -> bool {
    let name = name.strip_prefix('_').unwrap_or(name).to_ascii_lowercase();
    let mut stems = ["", "l", "j", "bv_"].iter().filter_map(|prefix| name.strip_prefix(prefix));
    stems.any(|stem| is_listed(SESSION_NAMES, stem))
}

fn is_tracker(name: &str) -> bool {
    let advert = name.strip_prefix("OV").or(name.strip_prefix("YSM"));
    name.starts_with("utm")
        || name.starts_with("WT.")
        || advert.is_some_and(|rest| ADVERT_NAMES.split(' ').any(|it| rest.starts_with(it)))
}

#[cfg(test)]
mod tests {
    use super::reversed;

    #[test]
    fn spells_addresses_as_crawl_eval_does() {
        for (url, expected) in [
            ("http://me@WWW.A.example:81//x//y/?b=2&a=1#top", "example.a.www:http/x/y/?a=1&b=2"),
            ("https://a.example", "example.a:https/"),
            ("http://10.0.0.1/é+%2f.pdf;JSESSIONID=1?q=1", "10.0.0.1:http/%c3%a9%20%2f.pdf?q=1"),
            ("http://a.example/x?_bv_sid=1&WT.mc=2&OVKEY=3&k&n=4&", "example.a:http/x?k=&n=4"),
            ("http://a.example/x?newsid=7", "example.a:http/x?newsid=7"),
            ("no address", "no address"),
        ] {
            assert_eq!(reversed(url), expected);
        }
    }
}
