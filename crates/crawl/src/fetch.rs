//! One request, bounded in time and size.

use std::array;
use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use ureq::Agent;
use ureq::unversioned::transport::DefaultConnector;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use crate::client;
use crate::guard::{Guard, refusal};

/// What a server answered. The body is as it was sent, less any chunking.
#[derive(Debug, Default)]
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
        matches!(self.status, 408 | 429 | 500 | 502..=504 | 509)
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
}

impl Fetcher {
    pub fn new(user_agent: &str) -> Self {
        let config = client::settings()
            .user_agent(user_agent)
            .max_redirects(0)
            .max_idle_connections(32)
            .build();
        let guard = Guard::new();
        let guarded = array::from_fn(|_| {
            Agent::with_parts(config.clone(), DefaultConnector::new(), guard.clone())
        });
        Self { guard, guarded, open: array::from_fn(|_| config.clone().into()) }
    }

    /// `stop` is asked between the pieces of a body.
    pub fn get(&self, request: &Request, stop: &dyn Fn() -> bool) -> Result<Response, ureq::Error> {
        let Request { url, timeout, max_bytes, is_local, .. } = *request;
        let host = url.host_str().unwrap_or_default();
        let pool = xxh3_64(host.as_bytes()) as usize % POOLS;
        let agent = if is_local { &self.open[pool] } else { &self.guarded[pool] };
        // A proxy resolves the name itself, out of the guard's sight.
        if !is_local && agent.config().proxy().is_some() && self.guard.is_local(host) {
            return Err(refusal());
        }
        let start = Instant::now();
        let call = agent.get(url.as_str()).config().timeout_global(Some(timeout)).build();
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
                Err(_) if start.elapsed() >= timeout => break Some("time"),
                Err(cause) => return Err(cause.into()),
            }
            if response.body.len() as u64 > max_bytes {
                response.body.truncate(max_bytes as usize);
                break Some("length");
            } else if stop() {
                return Err(std::io::Error::other("interrupted").into());
            }
        };
        Ok(response)
    }
}
