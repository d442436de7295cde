//! One request, bounded in time and size.

use std::array;
use std::io::{self, Read};
use std::time::{Duration, Instant, SystemTime};

use diglot_core::encoding;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use percent_encoding::percent_decode_str;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, Proxy};
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_64;

use crate::guard::{Guard, refusal};
use crate::secrets::basic_authorization;
use crate::wire::Wire;
use crate::{client, proxy};

/// What a server answered. The body is as it was sent, less any chunking.
#[derive(Clone, Debug, Default)]
pub struct Response {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// Why the body is not whole, in WARC's words.
    pub truncated: Option<&'static str>,
}

impl Response {
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |(it, _)| it == name).map(|(_, value)| value.as_str())
    }

    pub fn header<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }

    /// Where a redirect leads.
    pub fn location(&self) -> Option<&str> {
        self.header("location").filter(|_| (300..400).contains(&self.status))
    }

    /// Whether asking again later may give a better answer.
    pub fn is_transient(&self) -> bool {
        matches!(self.status, 407 | 408 | 425 | 429 | 500..)
            || (self.status == 403 && self.header("retry-after").is_some())
    }

    /// The start of the body without its compression, unless that is damaged. Servers name codings
    /// that they did not apply and serve gzip files, so the bytes have the first word.
    pub fn decoded(&self, max_bytes: u64) -> Option<Vec<u8>> {
        let mut coding = self.header("content-encoding").map(str::to_ascii_lowercase);
        let mut body = self.body.clone();
        for _ in 0..2 {
            let packed = &body[..];
            let decoder: Box<dyn Read> = match (packed, coding.take().as_deref()) {
                ([0x1f, 0x8b, ..], _) => Box::new(MultiGzDecoder::new(packed)),
                ([0x28, 0xb5, 0x2f, 0xfd, ..], _) => Box::new(zstd::Decoder::new(packed).ok()?),
                _ if str::from_utf8(packed).is_ok() => break,
                ([0x78, ..], Some("deflate")) => Box::new(ZlibDecoder::new(packed)),
                (_, Some("deflate")) => Box::new(DeflateDecoder::new(packed)),
                (_, Some("br")) => Box::new(brotli_decompressor::Decompressor::new(packed, 4096)),
                _ => break,
            };
            let mut unpacked = Vec::new();
            let outcome = decoder.take(max_bytes).read_to_end(&mut unpacked);
            body = (outcome.is_ok() || self.truncated.is_some()).then_some(unpacked)?;
        }
        Some(body)
    }

    /// The same as text.
    pub fn text(&self, max_bytes: u64) -> Option<String> {
        let bytes = self.decoded(max_bytes)?;
        let encoding = encoding::choose(&bytes, encoding::declared_in_xml(&bytes), || None);
        Some(encoding.decode(&bytes).0.into_owned())
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        let until_date =
            || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
        value.parse().ok().map(Duration::from_secs).or_else(until_date)
    }
}

pub struct Request<'a> {
    pub url: &'a Url,
    pub headers: Vec<(&'static str, String)>,
    pub timeout: Duration,
    pub max_bytes: u64,
    /// Whether it may go to a private address.
    pub is_local: bool,
}

/// ureq tidies a pool in time that grows with the square of its connections. With 200 hosts in one
/// pool that took a third of the crawl's CPU time, so the hosts are spread over this many.
const POOLS: usize = 16;

/// Follows no redirect and keeps no cookie: those are the crawler's decisions.
pub struct Fetcher {
    pub guard: Guard,
    guarded: [Agent; POOLS],
    open: [Agent; POOLS],
    /// For `http` and for `https`.
    proxies: [Option<Proxy>; 2],
}

impl Fetcher {
    /// Fails if the environment names a proxy that cannot be used.
    pub fn new(user_agent: &str) -> io::Result<Self> {
        let config = client::settings()
            .user_agent(user_agent)
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections(32)
            .build();
        let (guard, wire) = (Guard::new(), || Wire::new(config.clone()));
        Ok(Self {
            guarded: array::from_fn(|_| Agent::with_parts(config.clone(), wire(), guard.clone())),
            open: array::from_fn(|_| {
                Agent::with_parts(config.clone(), wire(), DefaultResolver::default())
            }),
            guard,
            proxies: [proxy::named(false)?, proxy::named(true)?],
        })
    }

    pub fn has_proxy(&self) -> bool {
        self.proxies.iter().any(Option::is_some)
    }

    /// `stop` is asked between the pieces of a body.
    pub fn get(&self, request: &Request, stop: &dyn Fn() -> bool) -> Result<Response, ureq::Error> {
        let Request { url, timeout, max_bytes, is_local, .. } = *request;
        let host = url.host_str().unwrap_or_default();
        let pool = xxh3_64(host.as_bytes()) as usize % POOLS;
        let agent = if is_local { &self.open[pool] } else { &self.guarded[pool] };
        let proxy = self.proxies[usize::from(url.scheme() == "https")].clone();
        // A proxy resolves the name itself, out of the guard's sight.
        if !is_local && proxy.is_some() && self.guard.is_local(host) {
            return Err(refusal());
        }
        let start = Instant::now();
        let address = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..]);
        let mut call =
            agent.get(address).config().proxy(proxy).timeout_global(Some(timeout)).build();
        // ureq would send a user and a password with their escapes.
        if !url.username().is_empty() || url.password().is_some() {
            let [user, password] = [url.username(), url.password().unwrap_or_default()]
                .map(|part| Vec::from_iter(percent_decode_str(part)));
            call = call.header("authorization", basic_authorization(&user, &password));
        }
        let (head, mut body) = request
            .headers
            .iter()
            .fold(call, |call, (name, value)| call.header(*name, value))
            .call()?
            .into_parts();
        let headers = head.headers.iter().map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into())
        });
        let mut response = Response {
            status: head.status.as_u16(),
            headers: headers.collect(),
            ..Response::default()
        };
        let (mut reader, mut piece) = (body.as_reader(), [0; 16 << 10]);
        response.truncated = loop {
            match reader.read(&mut piece) {
                Ok(0) => break None,
                Ok(count) => response.body.extend(&piece[..count]),
                Err(cause) => match cause.into() {
                    ureq::Error::Timeout(_) => break Some("time"),
                    _ if start.elapsed() >= timeout => break Some("time"),
                    cause => return Err(cause),
                },
            }
            if response.body.len() as u64 > max_bytes {
                response.body.truncate(max_bytes as usize);
                break Some("length");
            } else if stop() {
                return Err(io::Error::other("interrupted").into());
            }
        };
        Ok(response)
    }
}
