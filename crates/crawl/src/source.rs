//! Where the answer for a visit comes from: the archive, or the site if the archive's will not do.

use std::io;

use diglot_address::REDACTED;

use crate::cookies::Jar;
use crate::fetch::Response;
use crate::frontier::{Purpose, Visit};
use crate::gate::{Answer, Asking, Gate, RULES_LIFE};
use crate::record::{BY_COOKIE, Record};
use crate::shared::Crawl;

/// The headers by which a page may opt out with no change to its body.
const TERMS: [&str; 2] = ["tdm-reservation", "x-robots-tag"];

pub struct Obtained {
    pub record: Record,
    pub response: Response,
    /// Whether the archive has yet to be given it.
    pub is_new: bool,
    /// The good copy whose place it would take.
    pub replaces: Option<Box<Obtained>>,
}

impl Obtained {
    pub fn new(visit: &Visit, response: Response) -> Self {
        let mut record = Record::of_response(visit.url.as_str(), &visit.variant(), &response);
        if matches!(visit.purpose, Purpose::Probe | Purpose::Reservations) {
            record.set_aside();
        }
        Self { record, response, is_new: true, replaces: None }
    }

    fn archived(record: Record) -> Self {
        Self { response: record.response(), record, is_new: false, replaces: None }
    }
}

pub enum Outcome {
    Got(Obtained),
    Failed(u16),
    Later,
}

pub fn is_refusal(status: u16) -> bool {
    matches!(status, 401 | 403 | 429 | 451)
}

/// `is_circling` says that redirects have come back to the visit, so that cookies may now tell.
pub fn obtain(
    (crawl, gate): (&Crawl, &mut Gate),
    visit: &Visit,
    cookies: Jar,
    is_circling: bool,
) -> io::Result<Outcome> {
    let (url, variant) = (visit.url.as_str(), &visit.variant());
    let known = match visit.purpose {
        Purpose::Stray => crawl.archive.peek(url, variant)?,
        _ => crawl.archive.get(url, variant)?,
    };
    let known = known.map(Obtained::archived);
    let is_sound = known.as_ref().is_some_and(|known| is_sound(known, visit, gate.room()));
    let is_to_refresh = crawl.is_to_refresh(&visit.url, variant);
    // Without its secret or its cookie, an address would get another answer than it did.
    let has_cookies = !cookies.is_empty();
    let lacks_cookie = |known: &Obtained| !has_cookies && known.record.field(BY_COOKIE).is_some();
    let will_do = (is_sound && !is_to_refresh && !is_circling)
        || url.contains(REDACTED)
        || known.as_ref().is_some_and(lacks_cookie);
    let known = match known {
        Some(known) if will_do => return Ok(Outcome::Got(known)),
        known => known,
    };

    let mut headers = vec![("accept-encoding", "gzip".to_owned())];
    headers.extend((!variant.is_empty()).then(|| ("accept-language", variant.clone())));
    if let Some(known) = known.as_ref().filter(|it| is_sound && it.response.status == 200) {
        for (given, asked) in [("etag", "if-none-match"), ("last-modified", "if-modified-since")] {
            headers.extend(known.response.header(given).map(|value| (asked, value.to_owned())));
        }
    }
    let answer = gate.send(&visit.url, Asking { headers, cookies, max_bytes: None });
    let (response, known) = match (answer, known) {
        (Answer::Later, _) => return Ok(Outcome::Later),
        (Answer::Failed(status), None) => return Ok(Outcome::Failed(status)),
        (Answer::Failed(_), Some(known)) => return Ok(Outcome::Got(known)),
        (Answer::Got(new), Some(mut known)) if new.status == 304 => {
            let cookies = new.headers.iter().filter(|(name, _)| name == "set-cookie");
            known.response.headers.extend(cookies.cloned());
            match with_new_terms(&known.response, &new) {
                Some(response) => (response, None),
                None => {
                    crawl.archive.note_unchanged(url, variant)?;
                    return Ok(Outcome::Got(known));
                }
            }
        }
        (Answer::Got(new), Some(known)) if adds_nothing(&new, &known.response) => {
            return Ok(Outcome::Got(known));
        }
        (Answer::Got(new), known) => (new, known),
    };
    let mut obtained = Obtained::new(visit, response);
    obtained.record.mark(BY_COOKIE, has_cookies);
    let is_good = |it: &Obtained| it.response.status < 400 && it.response.truncated.is_none();
    obtained.replaces = known.filter(is_good).map(Box::new);
    // A page that is the same in every language is mined once.
    let usual = if variant.is_empty() { None } else { crawl.archive.peek(url, "")? };
    if usual.is_some_and(|usual| usual.response().body == obtained.response.body) {
        obtained.record.set_aside();
    }
    Ok(Outcome::Got(obtained))
}

/// Whether an archived answer is all that the site would give, with `room` bytes to give it in.
fn is_sound(Obtained { record, response, .. }: &Obtained, visit: &Visit, room: u64) -> bool {
    let is_whole = match response.truncated {
        Some("time") => false,
        Some("length") => response.body.len() as u64 >= room,
        _ => true,
    };
    // A refusal may have been a rate limit, or for want of a password.
    is_whole
        && !response.is_transient()
        && !is_refusal(response.status)
        && (visit.purpose != Purpose::Reservations || record.is_younger_than(RULES_LIFE))
}

/// Whether an answer is the same refusal again, or breaks off sooner than the old one.
fn adds_nothing(new: &Response, old: &Response) -> bool {
    let is_shorter =
        new.truncated.is_some() && (old.truncated.is_none() || new.body.len() <= old.body.len());
    new.status == old.status && (is_refusal(new.status) || is_shorter)
}

/// The old answer under the terms of a 304, if that names any others.
fn with_new_terms(old: &Response, unchanged: &Response) -> Option<Response> {
    let differs =
        |name: &&str| unchanged.header(name).is_some() && unchanged.all(name).ne(old.all(name));
    let changed: Vec<&str> = TERMS.into_iter().filter(differs).collect();
    let is_changed = |header: &&(String, String)| changed.contains(&&*header.0);
    let kept = old.headers.iter().filter(|header| !is_changed(header));
    let headers = kept.chain(unchanged.headers.iter().filter(is_changed)).cloned();
    (!changed.is_empty()).then(|| Response { headers: headers.collect(), ..old.clone() })
}
