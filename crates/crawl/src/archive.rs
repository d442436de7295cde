//! The WARC file that a crawl writes, which is also all that it needs to carry on.
//!
//! A crawl that starts again takes each answer from the archive if it is there, and so comes back
//! to where it stopped with no request. Each record is a gzip member, written at one go. A newer
//! answer is added at the end, and the one that it replaces is taken out when the archive is closed.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use diglot_address::{redact, site};
use diglot_core::{Draft, Headers};
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use crate::record::Record;
use crate::record::{TOKENS, VARIANT};
use crate::secrets::token_digest;

const SOFTWARE: &str = "software: diglot";
/// Marks a record that stands in the place of the last one for its address.
const REPLACES: &str = "Diglot-Replaces";
/// Marks the notes by which a refresh carries on: `begun`, or the key of an unchanged answer.
const REFRESH: &str = "Diglot-Refresh";
/// A refresh that was left for longer starts again.
const REFRESH_LIFE: Duration = Duration::from_secs(7 * 86_400);

fn key(url: &str, variant: &str, tokens: &str) -> u64 {
    xxh3_64(format!("{variant} {tokens} {}", redact(url)).as_bytes())
}

fn key_of(url: &str, variant: &str) -> u64 {
    key(url, variant, &token_digest(url).unwrap_or_default())
}

fn subject(record: &Record) -> [String; 3] {
    ["WARC-Target-URI", VARIANT, TOKENS].map(|name| record.field(name).unwrap_or_default())
}

/// The addresses in an archive that a crawl did not come to, since only earlier ones did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Strays(BTreeSet<u64>);

impl Strays {
    /// Whether this address is one.
    pub fn contains(&self, url: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&key(url, "", ""))
    }
}

/// What is known of the records, each by where it starts.
#[derive(Default)]
struct Index {
    latest: HashMap<u64, u64>,
    /// By a hash of their site, the addresses of earlier runs that this run has not asked for.
    unasked: HashMap<u64, HashSet<u64>>,
    obsolete: BTreeSet<u64>,
    notes: Vec<u64>,
    /// The keys that the refresh under way has seen to. None if there is no such refresh.
    refreshed: Option<HashSet<u64>>,
}

impl Index {
    fn enter(&mut self, record: &Record, start: u64) {
        let [url, variant, tokens] = subject(record);
        let own = match record.field(REFRESH) {
            None => {
                let own = key(&url, &variant, &tokens);
                let replaced = self.latest.insert(own, start);
                self.obsolete.extend(replaced.filter(|_| record.field(REPLACES).is_some()));
                // Recorded settings ask for an address without its tokens.
                self.latest.insert(key(&url, &variant, ""), start);
                Some(own)
            }
            Some(note) => {
                self.notes.push(start);
                if note == "begun" {
                    self.refreshed = record.is_younger_than(REFRESH_LIFE).then(HashSet::new);
                }
                note.parse().ok()
            }
        };
        self.refreshed.iter_mut().for_each(|refreshed| refreshed.extend(own));
    }
}

pub struct Archive {
    path: PathBuf,
    file: Mutex<File>,
    index: Mutex<Index>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Archive {
    /// Opens an archive that diglot began, or begins one. A record that a kill cut short is removed.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another crawl is writing this archive"));
        }
        let (mut reader, mut index, mut end) = (BufReader::new(&file), Index::default(), 0);
        while !reader.fill_buf()?.is_empty() {
            match Record::unzip(&mut reader) {
                Ok(record)
                    if end > 0 || Headers::split(&record.0).1.starts_with(SOFTWARE.as_bytes()) =>
                {
                    index.enter(&record, end);
                    if let Some(url) = record.field("WARC-Target-URI") {
                        let site = xxh3_64(site(&url).as_bytes());
                        index.unasked.entry(site).or_default().insert(key(&url, "", ""));
                    }
                }
                Err(cause) if end > 0 && cause.kind() == io::ErrorKind::UnexpectedEof => {
                    file.set_len(end)?;
                    break;
                }
                Err(cause) if end > 0 => {
                    return Err(io::Error::other(format!("damaged at byte {end}: {cause}")));
                }
                _ => {
                    return Err(io::Error::other(
                        "diglot did not write this file and will not add to it",
                    ));
                }
            }
            end = reader.stream_position()?;
        }
        let archive = Self { path: path.to_owned(), file: file.into(), index: index.into() };
        if end == 0 {
            let about = format!(
                "{SOFTWARE}/{}\r\nformat: WARC File Format 1.1\r\n",
                env!("CARGO_PKG_VERSION")
            );
            archive.add(&Record::new(
                "warcinfo",
                "Content-Type: application/warc-fields\r\n",
                about.as_bytes(),
            ))?;
        }
        Ok(archive)
    }

    pub fn has(&self, url: &str, variant: &str) -> bool {
        let key = key_of(url, variant);
        lock(&self.index).latest.contains_key(&key)
    }

    /// The last answer that was got, to which this run has then come.
    pub fn get(&self, url: &str, variant: &str) -> io::Result<Option<Record>> {
        let (site, key) = (xxh3_64(site(url).as_bytes()), key(url, "", ""));
        lock(&self.index).unasked.entry(site).and_modify(|unasked| _ = unasked.remove(&key));
        self.peek(url, variant)
    }

    /// The last answer that was got, which may stay a stray.
    pub fn peek(&self, url: &str, variant: &str) -> io::Result<Option<Record>> {
        let key = key_of(url, variant);
        let start = lock(&self.index).latest.get(&key).copied();
        start.map(|start| self.read(start)).transpose()
    }

    fn read(&self, start: u64) -> io::Result<Record> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(start))?;
        Record::unzip(BufReader::new(&*file))
    }

    /// The addresses of a site's pages that this run has not come to.
    pub fn unasked_pages(&self, site: &str) -> io::Result<Vec<String>> {
        let index = lock(&self.index);
        let keys = index.unasked.get(&xxh3_64(site.as_bytes())).into_iter().flatten();
        let starts: BTreeSet<u64> = keys.filter_map(|key| index.latest.get(key).copied()).collect();
        drop(index);
        let mut pages = Vec::new();
        for start in starts {
            let record = self.read(start)?;
            let is_page = record.field("WARC-Type").is_some_and(|kind| kind == "response")
                && record.response().status == 200;
            pages.extend(record.field("WARC-Target-URI").filter(|_| is_page));
        }
        Ok(pages)
    }

    pub fn add(&self, record: &Record) -> io::Result<()> {
        let mut member = GzEncoder::new(Vec::new(), flate2::Compression::new(4));
        member.write_all(&record.0)?;
        let member = member.finish()?;
        let mut file = lock(&self.file);
        let end = file.seek(SeekFrom::End(0))?;
        file.write_all(&member).inspect_err(|_| drop(file.set_len(end)))?;
        lock(&self.index).enter(record, end);
        Ok(())
    }

    /// Adds a record in the place of any for the same address.
    pub fn put(&self, mut record: Record) -> io::Result<()> {
        let [url, variant, tokens] = subject(&record);
        let key = key(&url, &variant, &tokens);
        let is_known = lock(&self.index).latest.contains_key(&key);
        record.mark(REPLACES, is_known);
        self.add(&record)
    }

    /// Begins a refresh, unless one that was cut short can be carried on.
    pub fn begin_refresh(&self) -> io::Result<()> {
        let is_under_way = lock(&self.index).refreshed.is_some();
        if is_under_way { Ok(()) } else { self.note("begun") }
    }

    /// Whether the refresh under way has seen to an address.
    pub fn is_refreshed(&self, url: &str, variant: &str) -> bool {
        let key = key_of(url, variant);
        lock(&self.index).refreshed.as_ref().is_some_and(|refreshed| refreshed.contains(&key))
    }

    pub fn note_unchanged(&self, url: &str, variant: &str) -> io::Result<()> {
        self.note(&key_of(url, variant).to_string())
    }

    fn note(&self, note: &str) -> io::Result<()> {
        self.add(&Record::new("metadata", &format!("{REFRESH}: {note}\r\n"), b""))
    }

    pub fn end_refresh(&self) {
        let index = &mut *lock(&self.index);
        index.obsolete.extend(index.notes.drain(..));
    }

    /// Takes the obsolete records out, and returns all that was not asked for, but on the sites
    /// whose crawl was cut short before it could be.
    pub fn close<'a>(self, unfinished: impl Iterator<Item = &'a str>) -> io::Result<Strays> {
        let Index { mut unasked, obsolete, .. } = std::mem::take(&mut *lock(&self.index));
        if !obsolete.is_empty() {
            let (file, path) = (lock(&self.file), self.path.canonicalize()?);
            let mut draft = Draft::create(path).map_err(io::Error::other)?;
            let (mut reader, mut copied) = (BufReader::new(&*file), 0);
            reader.rewind()?;
            for start in obsolete {
                io::copy(&mut reader.by_ref().take(start - copied), &mut draft)?;
                Record::unzip(&mut reader)?;
                copied = reader.stream_position()?;
            }
            io::copy(&mut reader, &mut draft)?;
            draft.sync().and_then(|()| draft.publish()).map_err(io::Error::other)?;
        }
        unfinished.for_each(|site| _ = unasked.remove(&xxh3_64(site.as_bytes())));
        Ok(Strays(unasked.into_values().flatten().collect()))
    }
}
