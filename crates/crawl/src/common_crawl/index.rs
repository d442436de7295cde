//! Paged queries to the index server.
//!
//! A snapshot never changes, so each whole answer is kept in the archive as a `metadata` record.
//! A crawl that carries on then spends its time on what is left, and spares the server.

use std::fmt::Display;
use std::io;
use std::num::NonZeroU64;
use std::str::FromStr;

use diglot_core::Headers;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::ATTEMPTS;
use super::service::{Failure, Service};
use crate::archive::Record;
use crate::fetch::Response;

/// A line of the index. All its values are strings.
#[derive(Deserialize)]
pub struct Row {
    pub url: String,
    pub status: Option<String>,
    #[serde(rename = "mime-detected")]
    pub mime: Option<String>,
    pub languages: Option<String>,
    pub filename: String,
    #[serde(deserialize_with = "number")]
    pub offset: u64,
    #[serde(deserialize_with = "number")]
    pub length: NonZeroU64,
}

fn number<'de, D: Deserializer<'de>, N: FromStr<Err: Display>>(from: D) -> Result<N, D::Error> {
    <&str>::deserialize(from)?.parse().map_err(serde::de::Error::custom)
}

#[derive(Deserialize)]
struct Size {
    pages: u64,
}

/// Hands on the rows that match a `pattern` such as `example.org/docs/*`, and `None` for a line
/// that is no row. Says whether it has seen them all.
pub fn list(
    service: &mut Service,
    snapshot: &str,
    pattern: &str,
    each: &mut dyn FnMut(Option<Row>),
) -> io::Result<bool> {
    let index =
        format!("{}/{snapshot}-index", service.crawl.settings.cc_index.trim_end_matches('/'));
    let query = |more: (&str, &str)| {
        Url::parse_with_params(&index, [("url", pattern), ("output", "json"), more])
            .map_err(io::Error::other)
    };
    let size = |body: &[u8]| serde_json::from_slice::<Size>(body).ok();
    let count = query(("showNumPages", "true"))?;
    let pages = match answer(service, &count, |body| size(body).is_some())? {
        Ok(body) => size(&body).map_or(0, |size| size.pages),
        Err(failure) => {
            let doubt =
                matches!(failure, Failure::Status(_)).then_some(" (is that a snapshot's name?)");
            service.leave_open(&format!("the index of {snapshot}{}", doubt.unwrap_or("")), failure);
            return Ok(false);
        }
    };
    let mut is_whole = true;
    for page in 0..pages {
        // The server streams a page, so trouble on the way shows only in its last line.
        // A page with no rows is a 404.
        let ends_well = |body: &[u8]| rows(body).next_back().flatten().is_some();
        match answer(service, &query(("page", &page.to_string()))?, ends_well)? {
            Ok(body) => rows(&body).for_each(&mut *each),
            Err(Failure::Ended) => return Ok(false),
            Err(failure) => {
                service.leave_open(&format!("page {page} of the index"), failure);
                is_whole = false;
            }
        }
    }
    Ok(is_whole)
}

fn rows(body: &[u8]) -> impl DoubleEndedIterator<Item = Option<Row>> {
    let lines = body.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    lines.map(|line| serde_json::from_slice(line).ok())
}

/// The body of a whole answer, which is empty if nothing matches.
fn answer(
    service: &mut Service,
    query: &Url,
    is_whole: impl Fn(&[u8]) -> bool,
) -> io::Result<Result<Vec<u8>, Failure>> {
    let archive = &service.crawl.archive;
    if let Some(record) = archive.get(query.as_str(), "")? {
        return Ok(Ok(Headers::split(&record.0).1.trim_ascii().to_vec()));
    }
    let read = |Response { status, body, truncated, .. }| match status {
        200 if truncated.is_none() && is_whole(&body) => Ok(body),
        200 => Err(Failure::Passing("the answer breaks off".to_owned())),
        // Pages are cut before they are filtered, so an empty one is not the end.
        404 if String::from_utf8_lossy(&body).contains("No Captures") => Ok(Vec::new()),
        _ => Err(Failure::Status(status)),
    };
    let mut answer = service.get(query, None, read);
    for _ in 1..ATTEMPTS {
        let Err(Failure::Passing(_)) = answer else { break };
        answer = service.get(query, None, read);
    }
    if let Ok(body) = &answer {
        let uri = diglot_address::redact(query.as_str());
        let fields = format!("WARC-Target-URI: {uri}\r\nContent-Type: application/x-ndjson\r\n");
        archive.add(&Record::new("metadata", &fields, body))?;
    }
    Ok(answer)
}
