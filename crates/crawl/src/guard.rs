//! Keeps a public site from steering the crawler to a private address.
//!
//! The check sits in the resolver, so it sees the very addresses that would be connected to,
//! whether a link, a redirect or a changing DNS record led there.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::{fmt, io};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

type Lookup = dyn Fn(&str, u16) -> io::Result<Vec<SocketAddr>> + Send + Sync;

/// A resolver that gives only public addresses.
#[derive(Clone)]
pub struct Guard(Arc<Lookup>);

impl Guard {
    pub fn new() -> Self {
        Self(Arc::new(|host, port| Ok((host, port).to_socket_addrs()?.collect())))
    }

    fn lookup(&self, host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
        self.0(host.trim_matches(['[', ']']), port)
    }

    /// Whether a host is known to have private addresses and no other.
    pub fn is_local(&self, host: &str) -> bool {
        self.lookup(host, 80)
            .is_ok_and(|found| !found.is_empty() && !found.iter().any(|a| is_public(a.ip())))
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Guard")
    }
}

pub fn refusal() -> ureq::Error {
    io::Error::new(
        io::ErrorKind::PermissionDenied,
        "a public site may not lead to a private address",
    )
    .into()
}

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let host = uri.host().ok_or(ureq::Error::HostNotFound)?;
        let port =
            uri.port_u16().unwrap_or(if uri.scheme_str() == Some("https") { 443 } else { 80 });
        // The user's own proxy is usually private. What goes through it is checked beforehand.
        let proxy = config.proxy().filter(|proxy| proxy.uri() == uri);
        let port = proxy.map_or(port, |proxy| proxy.port());
        let allowed =
            self.lookup(host, port)?.into_iter().filter(|a| proxy.is_some() || is_public(a.ip()));
        let mut addresses = self.empty();
        allowed.take(16).for_each(|address| addresses.push(address));
        if addresses.is_empty() { Err(refusal()) } else { Ok(addresses) }
    }
}

fn is_public(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => !matches!(
            ip.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..128, ..]
                | [169, 254, ..]
                | [172, 16..32, ..]
                | [192, 168, ..]
                | [192, 0, 0, _]
                | [198, 18 | 19, ..]
        ),
        IpAddr::V6(ip) => match ip.segments() {
            // Mapped, NAT64 and 6to4 addresses each carry an IPv4 address.
            [0, 0, 0, 0, 0, 0xffff, high, low]
            | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
            | [0x2002, high, low, ..] => {
                is_public(IpAddr::V4((u32::from(high) << 16 | u32::from(low)).into()))
            }
            [first, ..] => first >> 13 == 1,
        },
    }
}

#[cfg(test)]
mod tests {
    use ureq::unversioned::transport::time::Duration;

    use super::*;

    /// Only the resolver is asked, so no packet is sent.
    fn resolve(answers: &'static [&'static str]) -> Option<Vec<IpAddr>> {
        let answer = |_: &str, port| {
            Ok(answers.iter().map(|ip| SocketAddr::new(ip.parse().unwrap(), port)).collect())
        };
        let config = ureq::Agent::config_builder().proxy(None).build();
        let timeout = NextTimeout {
            after: Duration::NotHappening,
            reason: ureq::Timeout::Resolve,
            per_read: None,
            per_write: None,
        };
        let found = Guard(Arc::new(answer)).resolve(
            &Uri::from_static("http://site.example/"),
            &config,
            timeout,
        );
        found.ok().map(|found| found.iter().map(SocketAddr::ip).collect())
    }

    #[test]
    fn a_name_resolves_to_its_public_addresses_alone() {
        static PRIVATE: [&str; 11] = [
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.31.0.1",
            "192.168.0.1",
            "169.254.1.1",
            "100.64.0.1",
            "::1",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
        ];
        assert!(PRIVATE.chunks(1).all(|answer| resolve(answer).is_none()));
        let public = ["203.0.113.7", "2001:db8::1"].map(|ip| ip.parse().unwrap());
        assert_eq!(resolve(&["10.0.0.1", "203.0.113.7", "2001:db8::1"]), Some(public.to_vec()));
    }
}
