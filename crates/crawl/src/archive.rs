//! The WARC file that a crawl writes, which is also all that it needs to carry on.
//!
//! A crawl that starts again takes each answer from the archive if it is there, and so comes back
//! to where it stopped with no request. Each record is a gzip member, written at one go.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use diglot_address::{redact, site};
use diglot_core::Headers;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::fetch::Response;
use crate::secrets::{is_secret_header, token_digest};

const SOFTWARE: &str = "software: diglot";
/// Names the language that was asked for, where one address has several.
const VARIANT: &str = "Diglot-Accept-Language";
const TOKENS: &str = "Diglot-Token-Digest";

/// One WARC record, not compressed.
pub struct Record(pub Vec<u8>);

impl Record {
    fn new(kind: &str, fields: &str, block: &[u8]) -> Self {
        let now = SystemTime::now();
        let id = format!("{:032x}", xxh3_128(format!("{now:?}{fields}").as_bytes()));
        let id = [
            &id[..8],
            &id[8..12],
            &format!("4{}", &id[13..16]),
            &format!("8{}", &id[17..20]),
            &id[20..],
        ]
        .join("-");
        let digest: String = ring::digest::digest(&ring::digest::SHA256, block)
            .as_ref()
            .iter()
            .map(|b| format!("{b:02x}"))
            .collect();
        let head = format!(
            "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{id}>\r\nWARC-Date: {}\r\n{fields}\
             WARC-Block-Digest: sha256:{digest}\r\nContent-Length: {}\r\n\r\n",
            humantime::format_rfc3339_seconds(now),
            block.len()
        );
        Self([head.as_bytes(), block, b"\r\n\r\n"].concat())
    }

    pub fn of_response(url: &str, variant: &str, response: &Response) -> Self {
        let reason = ureq::http::StatusCode::from_u16(response.status)
            .ok()
            .and_then(|s| s.canonical_reason());
        let mut head = format!("HTTP/1.1 {} {}\r\n", response.status, reason.unwrap_or("Unknown"));
        for (name, value) in &response.headers {
            if !is_secret_header(name) && !matches!(&**name, "transfer-encoding" | "content-length")
            {
                head += &format!("{name}: {}\r\n", redact(value));
            }
        }
        head += &format!("content-length: {}\r\n\r\n", response.body.len());
        let mut fields = format!(
            "WARC-Target-URI: {}\r\nContent-Type: application/http; msgtype=response\r\n",
            redact(url)
        );
        fields.extend(response.truncated.map(|why| format!("WARC-Truncated: {why}\r\n")));
        fields.extend((!variant.is_empty()).then(|| format!("{VARIANT}: {variant}\r\n")));
        fields.extend(token_digest(url).map(|digest| format!("{TOKENS}: {digest}\r\n")));
        Self::new("response", &fields, &[head.as_bytes(), &response.body].concat())
    }

    /// Reads one gzip member.
    pub fn unzip(input: impl BufRead) -> io::Result<Self> {
        const MAX_RECORD: u64 = 256 << 20;
        let mut bytes = Vec::new();
        GzDecoder::new(input).take(MAX_RECORD).read_to_end(&mut bytes)?;
        if bytes.starts_with(b"WARC/") {
            Ok(Self(bytes))
        } else {
            Err(io::Error::other("not a WARC record"))
        }
    }

    pub fn field(&self, name: &str) -> Option<String> {
        Headers::split(&self.0).0.get(name).map(str::to_owned)
    }

    pub fn date(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(&self.field("WARC-Date")?).ok()
    }

    pub fn response(&self) -> Response {
        let (head, body) = Headers::split(Headers::split(&self.0).1);
        Response {
            status: head.status().unwrap_or(0),
            headers: head
                .iter()
                .map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned()))
                .collect(),
            body: body.strip_suffix(b"\r\n\r\n").unwrap_or(body).to_vec(),
            truncated: self.field("WARC-Truncated").map(|_| "unspecified"),
        }
    }
}

fn key(url: &str, variant: &str, tokens: &str) -> u64 {
    xxh3_64(format!("{variant} {tokens} {}", redact(url)).as_bytes())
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

pub struct Archive {
    file: Mutex<File>,
    /// Where the records of earlier runs start.
    earlier: HashMap<u64, u64>,
    /// Those of their addresses that this run has not asked for, each with a hash of its site.
    unasked: Mutex<HashMap<u64, u64>>,
}

impl Archive {
    /// Opens an archive that diglot began, or begins one. A record that a kill cut short is removed.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another crawl is writing this archive"));
        }
        let (mut reader, mut earlier, mut end) = (BufReader::new(&file), HashMap::new(), 0);
        let mut unasked = HashMap::new();
        while !reader.fill_buf()?.is_empty() {
            match Record::unzip(&mut reader) {
                Ok(record)
                    if end > 0 || Headers::split(&record.0).1.starts_with(SOFTWARE.as_bytes()) =>
                {
                    let [url, variant, tokens] = ["WARC-Target-URI", VARIANT, TOKENS]
                        .map(|name| record.field(name).unwrap_or_default());
                    // Recorded settings ask for an address without its tokens.
                    earlier.extend([&*tokens, ""].map(|it| (key(&url, &variant, it), end)));
                    if !url.is_empty() {
                        unasked.insert(key(&url, "", ""), xxh3_64(site(&url).as_bytes()));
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
        let archive = Self { file: Mutex::new(file), earlier, unasked: Mutex::new(unasked) };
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

    fn find(&self, url: &str, variant: &str) -> Option<u64> {
        self.earlier.get(&key(url, variant, &token_digest(url).unwrap_or_default())).copied()
    }

    pub fn has(&self, url: &str, variant: &str) -> bool {
        !self.earlier.is_empty() && self.find(url, variant).is_some()
    }

    /// All that was not asked for, but on the sites whose crawl was cut short before it could be.
    pub fn strays<'a>(self, unfinished: impl Iterator<Item = &'a str>) -> Strays {
        let unfinished: HashSet<u64> = unfinished.map(|site| xxh3_64(site.as_bytes())).collect();
        let unasked = self.unasked.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
        Strays(unasked.filter(|(_, site)| !unfinished.contains(site)).map(|(url, _)| url).collect())
    }

    /// The answer that an earlier run got.
    pub fn get(&self, url: &str, variant: &str) -> io::Result<Option<Record>> {
        self.unasked.lock().unwrap_or_else(PoisonError::into_inner).remove(&key(url, "", ""));
        let Some(start) = self.find(url, variant) else { return Ok(None) };
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        Record::unzip(BufReader::new(&*file)).map(Some)
    }

    pub fn add(&self, record: &Record) -> io::Result<()> {
        let mut member = GzEncoder::new(Vec::new(), flate2::Compression::new(4));
        member.write_all(&record.0)?;
        let member = member.finish()?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let end = file.seek(SeekFrom::End(0))?;
        file.write_all(&member).inspect_err(|_| drop(file.set_len(end)))
    }
}
