//! Which site an address belongs to.

use std::net::Ipv4Addr;

use url::Host;

use crate::canonical::{is_listed, parse_url};

/// The site of local files, and of addresses with no host.
pub const LOCAL: &str = "local";

/// The registrable domain of an address: `example.co.uk` for `https://fr.example.co.uk/a`.
///
/// Tenants of a host such as `github.io` are sites of their own. So is each port of an IP address
/// or of `localhost`. All local files are one site.
pub fn site(url: &str) -> String {
    let Some(url) = parse_url(url).filter(|url| url.scheme() != "file") else {
        return LOCAL.to_owned();
    };
    match (url.host(), url.port()) {
        (None, _) => LOCAL.to_owned(),
        (Some(Host::Domain(name)), _) if name.contains('.') => {
            let name = name.trim_end_matches('.');
            domain(name).unwrap_or(name).to_owned()
        }
        (Some(host), Some(port)) => format!("{host}:{port}"),
        (Some(host), None) => host.to_string(),
    }
}

/// Whether an address is the home page of a whole site, and not of a folder or a subdomain.
pub fn is_home(address: &str) -> bool {
    let is_main = |host: &str| {
        let host = host.strip_prefix("www.").unwrap_or(host);
        domain(host).is_none_or(|domain| domain == host)
    };
    parse_url(address).is_some_and(|url| url.path() == "/" && url.domain().is_none_or(is_main))
}

/// Whether a folder's name reads as a host, with or without a port: `example.org`, not `docs.old`.
pub fn is_host(name: &str) -> bool {
    let host = match name.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => name,
    };
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    let has_suffix = host.rsplit_once('.').is_some_and(|(_, last)| {
        is_listed("example test invalid local localhost internal", last)
            || public_suffix(host).is_some_and(|(_, is_known)| is_known)
    });
    host == "localhost"
        || host.parse::<Ipv4Addr>().is_ok()
        || (has_suffix && host.split('.').all(is_label))
}

/// A host's public suffix, and whether the list has it.
///
/// The list is compiled into whatever function asks it, which takes ten seconds a time.
#[inline(never)]
pub(crate) fn public_suffix(host: &str) -> Option<(&str, bool)> {
    let suffix = psl::suffix(host.as_bytes())?;
    Some((host.get(host.len() - suffix.as_bytes().len()..)?, suffix.is_known()))
}

/// A host's public suffix with the label before it.
pub(crate) fn domain(host: &str) -> Option<&str> {
    let before = host.strip_suffix(public_suffix(host)?.0)?.strip_suffix('.')?;
    Some(&host[before.rfind('.').map_or(0, |dot| dot + 1)..])
}
