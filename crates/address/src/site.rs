//! Which site an address belongs to.

use std::net::Ipv4Addr;

use url::Host;

use crate::canonical::{is_listed, parse_url};

/// The site of local files, and of addresses with no host.
const LOCAL: &str = "local";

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
            psl::domain_str(name).unwrap_or(name).to_owned()
        }
        (Some(host), Some(port)) => format!("{host}:{port}"),
        (Some(host), None) => host.to_string(),
    }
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
            || psl::suffix(host.as_bytes()).is_some_and(|suffix| suffix.is_known())
    });
    host == "localhost"
        || host.parse::<Ipv4Addr>().is_ok()
        || (has_suffix && host.split('.').all(is_label))
}
