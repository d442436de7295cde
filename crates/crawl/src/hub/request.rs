//! Asking the hub: redirects, where the token may go, and trying again.

use std::io::ErrorKind;
use std::thread;
use std::time::Duration;

use ureq::http::Response;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, Body};
use url::Url;

use super::{Error, Hub, failure};
use crate::wire::Wire;
use crate::{client, proxy};

const ATTEMPTS: u32 = 5;
const MAX_REDIRECTS: usize = 10;
/// The hub counts a client's requests over five minutes.
const MAX_WAIT: Duration = Duration::from_secs(301);

/// Why an attempt failed.
pub enum Fault {
    /// Another may succeed, after the wait that the hub asked for.
    Passing(String, Option<Duration>),
    Final(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

/// A client that leaves redirects and the choice of a proxy to each request.
pub fn agent() -> Agent {
    let config = client::settings().proxy(None).max_redirects(0).build();
    Agent::with_parts(config.clone(), Wire::new(config), DefaultResolver::default())
}

impl Hub {
    /// Asks for `url` and hands the answer to `read`, again while either meets passing trouble.
    pub(super) fn get<T>(
        &self,
        agent: &Agent,
        url: &str,
        mut read: impl FnMut(Response<Body>) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        if self.offline {
            return Err(failure(url, "it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        let mut attempt = 1;
        loop {
            match self.follow(agent, url).and_then(&mut read) {
                Ok(value) => return Ok(value),
                Err(Fault::Final(error)) => return Err(error),
                Err(Fault::Passing(cause, asked))
                    if attempt == ATTEMPTS || asked > Some(MAX_WAIT) =>
                {
                    return Err(failure(url, cause));
                }
                Err(Fault::Passing(_, asked)) => {
                    thread::sleep(
                        asked.unwrap_or_default().max(self.first_wait * (1 << (attempt - 1))),
                    );
                }
            }
            attempt += 1;
        }
    }

    /// The client's own redirects would compare hosts and not ports before passing on the token.
    fn follow(&self, agent: &Agent, url: &str) -> Result<Response<Body>, Fault> {
        let mut next = Url::parse(url).map_err(|error| failure(url, error))?;
        let hub = next.origin();
        for _ in 0..=MAX_REDIRECTS {
            let proxy =
                proxy::named(next.scheme() == "https").map_err(|error| failure(url, error))?;
            let mut request = agent.get(next.as_str()).config().proxy(proxy).build();
            if let Some(token) = self.token.as_ref().filter(|_| next.origin() == hub) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|error| unreached(url, &error))?;
            match (response.status().as_u16(), header(&response, "location")) {
                (300..400, Some(to)) => {
                    next = next.join(to).map_err(|error| failure(url, error))?
                }
                (status @ (408 | 429 | 500..), _) => {
                    return Err(Fault::Passing(format!("status {status}"), asked_wait(&response)));
                }
                _ => return Ok(response),
            }
        }
        Err(failure(url, "too many redirects").into())
    }
}

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// From `Retry-After`, or from the hub's own `RateLimit: "api";r=0;t=55`.
fn asked_wait(response: &Response<Body>) -> Option<Duration> {
    let reset = || {
        let limit = header(response, "ratelimit").filter(|_| response.status() == 429)?;
        limit.split(';').find_map(|part| part.trim().strip_prefix("t="))
    };
    header(response, "retry-after").or_else(reset)?.trim().parse().ok().map(Duration::from_secs)
}

/// A connection that breaks is tried again. A machine with no network is told so at once.
fn unreached(url: &str, error: &ureq::Error) -> Fault {
    use ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    let cause =
        format!("the hub cannot be reached ({error}); HF_HUB_OFFLINE=1 uses only the cache");
    match error {
        ureq::Error::Io(it)
            if matches!(it.kind(), ConnectionAborted | ConnectionReset | UnexpectedEof) =>
        {
            Fault::Passing(cause, None)
        }
        _ => failure(url, cause).into(),
    }
}
