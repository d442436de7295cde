//! The proxy that the environment names.
//!
//! ureq reads these variables too, but passes over one that it cannot parse, and so goes direct.

use std::{env, io};

use ureq::Proxy;

fn variable(name: &str) -> Option<(String, String)> {
    [name.to_ascii_lowercase(), name.to_owned()].into_iter().find_map(|name| {
        let value = env::var_os(&name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

/// The proxy for `https` addresses, or for `http` ones. One that is named for the other kind alone
/// serves both, since whoever names a proxy does not expect to be seen without it.
pub fn named(is_https: bool) -> io::Result<Option<Proxy>> {
    let mut names = ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"];
    if is_https {
        names.reverse();
    }
    let Some((name, value)) = names.into_iter().find_map(variable) else { return Ok(None) };
    let exempt = variable("NO_PROXY").unwrap_or_default().1;
    parse(&value, &exempt).map(Some).map_err(|_| {
        let known = "an http, https, socks4, socks4a, socks5 or socks5h address";
        io::Error::new(io::ErrorKind::InvalidInput, format!("the proxy in {name} is not {known}"))
    })
}

fn parse(address: &str, exempt: &str) -> Result<Proxy, ureq::Error> {
    let given = Proxy::new(address)?;
    let mut proxy = Proxy::builder(given.protocol()).host(given.host()).port(given.port());
    proxy = given.username().into_iter().fold(proxy, |proxy, name| proxy.username(name));
    proxy = given.password().into_iter().fold(proxy, |proxy, word| proxy.password(word));
    for host in exempt.split([',', ' ']).filter(|host| !host.is_empty()) {
        // As in curl, a domain stands for itself and all under it.
        let domain = host.trim_start_matches('.');
        proxy = proxy.no_proxy(domain).no_proxy(&format!(".{domain}"));
    }
    proxy.build()
}
