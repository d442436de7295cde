//! HTTrack's mirrors, in which files have new names and links are rewritten to match.
//!
//! The list in `hts-cache/new.txt` knows every file. Without it, a comment in each page gives that
//! page's address, and shows where the files without one belong.

use std::collections::HashMap;
use std::mem;

use diglot_address::resolve;
use diglot_core::{Body, Capture, Loss, Reason};
use memchr::{memchr, memmem};

use crate::http;

/// The list's path within a mirror.
pub(crate) const LIST: &str = "hts-cache/new.txt";

/// How far into a page its comment may stand.
pub(crate) const HEAD: usize = 8192;

/// How many bytes of files may wait for the list, in an archive that has to be read in order.
const MAX_WAITING: usize = 64 << 20;

/// Whether a file is one that HTTrack keeps for itself.
pub(crate) fn is_own(url: &str) -> bool {
    url.contains("/hts-cache/") || url.ends_with("/hts-log.txt")
}

/// What is known of the mirrors in an input.
#[derive(Default)]
pub(crate) struct Mirror {
    /// By path, from the host's folder on.
    listed: HashMap<String, Listed>,
    /// The real address of each folder that has none by its name.
    roots: HashMap<String, String>,
    waiting: Vec<(String, Capture)>,
    waiting_bytes: usize,
}

struct Listed {
    url: String,
    status: u16,
}

impl Mirror {
    pub fn learn(&mut self, list: &[u8]) {
        for line in String::from_utf8_lossy(list).lines() {
            let fields: Vec<_> = line.split('\t').collect();
            let [_, _, _, status, _, _, _, url, file, ..] = fields[..] else { continue };
            let (url, file) = (with_scheme(url), file.replace('\\', "/").replace("%20", " "));
            let (Ok(status), Some(path)) = (status.parse(), within_host(&file, &url)) else {
                continue;
            };
            // A file whose type was not yet known is listed as `name.7.delayed`.
            let stem = path.strip_suffix(".delayed").and_then(|name| name.rsplit_once('.'));
            let path = stem.map_or_else(|| path.to_owned(), |(stem, _)| format!("{stem}.html"));
            // An update lists unchanged files as 304, and resumed ones as 206.
            let status = if matches!(status, 200..300 | 304) { 200 } else { status };
            if status == 200 || !self.listed.contains_key(&path) {
                self.listed.insert(path, Listed { url, status });
            }
        }
    }

    /// Learns from a page's comment, if it has one, what the folder above it is a copy of.
    pub fn learn_root(&mut self, local: &str, page: &[u8]) {
        if !local.starts_with("file:") {
            return;
        }
        let Some(real) = commented_address(&page[..page.len().min(HEAD)]) else { return };
        let real = resolve(&real, ".").unwrap_or_default();
        let (mut local, mut real) = (parent(local).0, parent(&real).0);
        while parent(local).1 == parent(real).1 && real.matches('/').count() > 2 {
            (local, real) = (parent(local).0, parent(real).0);
        }
        self.roots.entry(local.to_owned()).or_insert_with(|| real.to_owned());
    }

    fn rooted(&self, local: &str) -> Option<String> {
        let mut folders = local.rmatch_indices('/').map(|(at, _)| local.split_at(at));
        folders.find_map(|(folder, rest)| Some(format!("{}{rest}", self.roots.get(folder)?)))
    }

    /// Keeps a file until [`Self::release`]. False once no more should wait.
    pub fn hold(&mut self, path: &str, capture: Capture) -> bool {
        self.waiting_bytes += capture.body.as_bytes().len() + 2 * path.len() + 256;
        self.learn_root(&capture.url, capture.body.as_bytes());
        self.waiting.push((path.replace('\\', "/"), capture));
        self.waiting_bytes < MAX_WAITING
    }

    /// The files that were held, under their real addresses.
    pub fn release(&mut self) -> Vec<Result<Capture, Loss>> {
        self.waiting_bytes = 0;
        let waiting = mem::take(&mut self.waiting);
        waiting.into_iter().map(|(path, capture)| self.restore(&path, capture)).collect()
    }

    fn restore(&self, path: &str, mut capture: Capture) -> Result<Capture, Loss> {
        let bytes = capture.body.as_bytes();
        let head = &bytes[..bytes.len().min(HEAD)];
        if memmem::find(head, b"<!-- Mirror and index made by HTTrack").is_some() {
            return Err(Loss::new(Reason::NotText, capture.url, "HTTrack's own index"));
        }
        let tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let listed = [path].into_iter().chain(tails).find_map(|tail| self.listed.get(tail));
        let url = match (listed, commented_address(head)) {
            (Some(Listed { url, status: 200 }), _) => url.clone(),
            (Some(Listed { url, status }), _) => return Err(http::refusal(url, *status, None)),
            (None, Some(url)) => url,
            (None, None) => {
                capture.url = self.rooted(&capture.url).unwrap_or(capture.url);
                return Ok(capture);
            }
        };
        let local = within_host(path, &url).and_then(|path| path.split_once('/'));
        capture.base = local.and_then(|(_, path)| resolve(&url, &format!("/{path}")));
        if let Some(base) = capture
            .base
            .as_ref()
            .filter(|_| !bytes.starts_with(b"%PDF-") && !bytes.starts_with(b"PK"))
        {
            capture.body = Body::Bytes(self.restore_links(bytes, base));
        }
        capture.url = url;
        Ok(capture)
    }

    /// Points the links to listed files at their real addresses.
    fn restore_links(&self, html: &[u8], base: &str) -> Vec<u8> {
        const OPENING: &[u8] = b"href=\"";
        let (mut restored, mut rest) = (Vec::with_capacity(html.len()), html);
        while let Some(at) = memmem::find(rest, OPENING) {
            let (before, link) = rest.split_at(at + OPENING.len());
            let (href, after) = link.split_at(memchr(b'"', link).unwrap_or(0));
            let real =
                self.target(base, href).map(|url| url.replace('&', "&amp;").replace('"', "%22"));
            restored.extend_from_slice(before);
            restored.extend_from_slice(real.as_ref().map_or(href, String::as_bytes));
            rest = after;
        }
        restored.extend_from_slice(rest);
        restored
    }

    fn target(&self, base: &str, href: &[u8]) -> Option<&str> {
        let href = str::from_utf8(href)
            .ok()
            .filter(|href| !href.contains("//") && !href.starts_with('#'))?;
        let local = resolve(base, href.split('?').next()?)?;
        let path = local.split_once("://")?.1.replace(':', "_").replace("%20", " ");
        self.listed.get(&path).map(|listed| &*listed.url)
    }
}

/// An address without its last name, and that name.
fn parent(url: &str) -> (&str, &str) {
    url.rsplit_once('/').unwrap_or_default()
}

fn commented_address(head: &[u8]) -> Option<String> {
    const OPENING: &[u8] = b"<!-- Mirrored from ";
    let rest = &head[memmem::find(head, OPENING)? + OPENING.len()..];
    Some(with_scheme(&String::from_utf8_lossy(&rest[..memmem::find(rest, b" by HTTrack")?])))
}

fn with_scheme(url: &str) -> String {
    let has_scheme = url.split('/').next().is_some_and(|first| first.ends_with(':'));
    if has_scheme { url.to_owned() } else { format!("http://{url}") }
}

/// The end of `path`, from the folder that is named after the host of `url`.
fn within_host<'a>(path: &'a str, url: &str) -> Option<&'a str> {
    let folder = format!("{}/", url.split('/').nth(2)?.replace(':', "_"));
    path.rfind(&folder).map(|at| &path[at..])
}
