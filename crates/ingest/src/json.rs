//! JSON records, an object a line or all in one array: diglot's own layout, and that of CDR crawls.

use std::io::{self, BufRead};

use diglot_address::is_locale_file;
use diglot_core::{Body, Capture, Loss, Reason};
use encoding_rs::UTF_8;
use memchr::memmem;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::bitextor::without_paragraph_numbers;
use crate::item::Item;
use crate::limits::{MAX_RECORD, too_large};
use crate::lines::{self, Place, Refusal};
use crate::media::Wanted;
use crate::sink::{Damage, Flow, Sink};
use crate::source::Source;
use crate::tape::Tape;

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(default, deserialize_with = "first")]
    url: Option<String>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    lang: Option<String>,
    #[serde(default, deserialize_with = "lossy")]
    html: Option<String>,
    #[serde(default, deserialize_with = "lossy")]
    text: Option<String>,
    #[serde(default, deserialize_with = "first")]
    raw_content: Option<String>,
    #[serde(default, deserialize_with = "first")]
    content_type: Option<String>,
    #[serde(default, deserialize_with = "first")]
    team: Option<String>,
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    /// warc2text's names for the address, the markup, the text and the time. Beside `url` they may
    /// mean anything.
    #[serde(borrow)]
    u: Option<&'a RawValue>,
    #[serde(borrow)]
    h: Option<&'a RawValue>,
    #[serde(borrow)]
    p: Option<&'a RawValue>,
    #[serde(borrow)]
    ts: Option<&'a RawValue>,
}

/// Whether a stream that begins with `head` holds records. Mirrors hold other JSON too, so a file
/// that the user did not name must show a record's fields.
pub(crate) fn recognise(head: &[u8], source: Source) -> bool {
    if [".jsonl", ".ndjson"].iter().any(|extension| source.url.ends_with(extension)) {
        return true;
    }
    // A bad first line must not cost the lines that follow.
    let holds = |mark: &[u8]| memmem::find(head, mark).is_some();
    if !head.starts_with(b"<") && holds(b"\n{\"") && holds(b"\"raw_content\"") {
        return true;
    }
    let object = head.strip_prefix(b"[").unwrap_or(head).trim_ascii_start();
    let Some(rest) = object.strip_prefix(b"{") else { return false };
    let has = |field: &str| memmem::find(rest, field.as_bytes()).is_some();
    let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_line = head.starts_with(b"{") && memmem::find(first_line, b"\"url\"").is_some();
    let is_warc2text = head.starts_with(b"{\"") && has("\"u\":\"http");
    let has_address = has("\"url\":\"http") || has("\"url\": \"http");
    // `en.json` may hold a site's pages, or a program's strings.
    let are_strings = is_locale_file(source.url)
        && head.starts_with(b"{")
        && !(has_address
            || rest.starts_with(b"\"url\"")
            || has("\"html\"")
            || has("\"raw_content\""));
    // WordPress's answers have fields of these names too.
    let is_page =
        is_line && (has("\"html\"") || has("\"text\"")) && !source.url.contains("/wp-json/");
    rest.trim_ascii_start().starts_with(b"\"")
        && !are_strings
        && (source.named || has("\"raw_content\"") || is_warc2text || is_page)
}

pub(crate) fn read(input: &mut Tape, file: &str, sink: &mut Sink) -> Flow {
    let head = input.peek(4096);
    let head = head.strip_prefix(lines::BOM).unwrap_or(head).trim_ascii_start();
    if matches!(head, [b'[', ..] | [b'{', b'\r' | b'\n', ..]) {
        read_objects(input, file, sink)
    } else {
        let wanted = sink.wanted;
        lines::read(input, file, sink, |line, place| item(line, place, wanted))
    }
}

fn item(json: &[u8], place: Place, wanted: Wanted) -> Item {
    match wanted {
        Wanted::Verbatim => Item::Json { bytes: json.to_vec(), place: place() },
        _ => lines::item(parse(json, wanted), place),
    }
}

/// Reads objects that may span lines, such as those of an array, one at a time.
fn read_objects(input: &mut Tape, file: &str, sink: &mut Sink) -> Flow {
    let mut damage = Damage::default();
    loop {
        let is_over = input.skip_while(|byte| byte != b'{').is_none();
        let offset = input.offset();
        if is_over {
            let Some(fault) = input.take_fault() else { return sink.report(file, damage) };
            damage.note(offset, fault);
            continue;
        }
        let place = || format!("{file}, byte {offset}");
        let length = input.find(MAX_RECORD, |bytes| {
            let mut object = Object::default();
            bytes.iter().position(|&byte| object.ends_at(byte)).map(|last| last + 1)
        });
        if let Some(length) = length {
            sink.send(item(input.peek(length), &place, sink.wanted))?;
            input.consume(length);
            continue;
        }
        let mut object = Object::default();
        if input.skip_while(|byte| !object.ends_at(byte)).is_some() {
            sink.record(Err(too_large(&place())))?;
        } else {
            let cut = || io::Error::other("an object does not end");
            damage.note(offset, input.take_fault().unwrap_or_else(cut));
        }
    }
}

/// Follows an object byte by byte to its closing brace.
#[derive(Default)]
struct Object {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Object {
    fn ends_at(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            // No string holds a line break, so a lost quote does not spoil the lines that follow.
            b'\n' => self.in_string = false,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}

fn parse(json: &[u8], wanted: Wanted) -> Result<Capture, Refusal> {
    let malformed = |cause: &str| Refusal::Malformed(cause.to_owned());
    let json =
        str::from_utf8(json).map_err(|_| malformed("it is not in UTF-8, as JSON must be"))?;
    let mut record: Record = serde_json::from_str(json).map_err(|e| malformed(&e.to_string()))?;
    if let (None, Some(url)) = (&record.url, record.u) {
        (record.url, record.timestamp) = (first_string(url), record.ts);
        record.html = record.h.and_then(first_string);
        record.text = record.p.and_then(first_string).map(without_paragraph_numbers);
    }
    let url = record.url.ok_or_else(|| malformed("the record has no `url`"))?;
    let is_crawl =
        record.raw_content.is_some() || record.content_type.is_some() || record.team.is_some();
    let body = match (record.html, record.text) {
        (Some(html), Some(text)) if html.is_empty() => Body::Text(text),
        (Some(html), _) => Body::Html(html),
        (None, Some(text)) => Body::Text(text),
        (None, None) if is_crawl => {
            crawled(&url, record.content_type.as_deref(), record.raw_content, wanted)
                .map_err(Refusal::Lost)?
        }
        (None, None) => return Err(malformed("the record has no `html`, `text` or `raw_content`")),
    };
    let id = record.id.map(|id| id.get().replace(['\n', '\r'], ""));
    let date = record.timestamp.and_then(date);
    let Record { team, lang: language, content_type, .. } = record;
    Ok(Capture { url, id, team, date, language, content_type, body, ..Capture::default() })
}

/// A CDR record's time of capture: milliseconds since 1970, or RFC 3339 in UTC.
fn date(timestamp: &RawValue) -> Option<String> {
    const YEAR_10000: u64 = 253_402_300_800_000;
    let text = timestamp.get().trim_matches('"');
    let time = match text.parse() {
        Ok(milliseconds @ ..YEAR_10000) => {
            std::time::UNIX_EPOCH + std::time::Duration::from_millis(milliseconds)
        }
        _ => humantime::parse_rfc3339(text).ok()?,
    };
    Some(humantime::format_rfc3339_seconds(time).to_string())
}

/// The body of a CDR record, which seldom holds more of a binary than where it is stored.
fn crawled(
    url: &str,
    content_type: Option<&str>,
    content: Option<String>,
    wanted: Wanted,
) -> Result<Body, Loss> {
    wanted.admit(url, content_type)?;
    let kind = content_type.unwrap_or_default().to_ascii_lowercase();
    let takes_all = wanted != Wanted::Documents;
    match content {
        Some(html) if kind.contains("html") || (kind.is_empty() && !takes_all) => {
            Ok(Body::Html(html))
        }
        Some(text) if kind.starts_with("text") && !kind.contains("xml") => Ok(Body::Text(text)),
        Some(other) if takes_all => Ok(Body::Bytes(other.into())),
        None if takes_all && !kind.starts_with("text") && !kind.contains("html") => {
            Ok(Body::default())
        }
        Some(_) => Err(Loss::new(Reason::NotText, url, kind)),
        None => Err(Loss::new(Reason::NotText, url, "the record has no content")),
    }
}

/// The string that a field of a CDR record holds, alone or as the first item of a list.
pub fn first_string(field: &RawValue) -> Option<String> {
    first(&mut serde_json::Deserializer::from_str(field.get())).ok().flatten()
}

/// Reads a string, or the first item of a list.
fn first<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let mut json = <&RawValue>::deserialize(deserializer)?.get();
    if let Some(items) = json.strip_prefix('[') {
        json = if items.trim_start() == "]" { "null" } else { items };
    }
    lossy(&mut serde_json::Deserializer::from_str(json)).map_err(serde::de::Error::custom)
}

/// Reads a string that may hold half a surrogate pair, as Python and JavaScript write them.
fn lossy<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    struct Text;

    impl<'de> serde::de::Visitor<'de> for Text {
        type Value = Option<String>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_none<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
            inner.deserialize_bytes(self)
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
            Ok(Some(UTF_8.decode_without_bom_handling(bytes).0.into_owned()))
        }
    }

    deserializer.deserialize_option(Text)
}
