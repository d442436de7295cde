//! JSON Lines: an object a line, with `url`, `html` or `text`, and optionally `id` and `lang`.

use std::io::BufRead;

use diglot_core::{Body, Capture, Loss, Reason};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::MAX_RECORD;
use crate::sink::{Halt, Sink, too_large};
use crate::stream::{Source, read_line};

pub(crate) const BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Deserialize)]
struct Record<'a> {
    url: Option<String>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    lang: Option<String>,
    #[serde(default, deserialize_with = "lossy")]
    html: Option<String>,
    #[serde(default, deserialize_with = "lossy")]
    text: Option<String>,
}

/// Whether a stream that begins with `head` holds records. Mirrors hold other JSON too, so a file
/// that the user did not name must show a record's fields.
pub(crate) fn recognise(head: &[u8], source: Source) -> bool {
    if [".jsonl", ".ndjson"].iter().any(|extension| source.url.ends_with(extension)) {
        return true;
    }
    let Some(rest) = head.strip_prefix(b"{") else { return false };
    let line = String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or(rest));
    let has = |field| line.contains(field);
    if source.named {
        rest.trim_ascii_start().starts_with(b"\"")
    } else {
        has("\"url\"") && (has("\"html\"") || has("\"text\""))
    }
}

pub(crate) fn read(input: &mut dyn BufRead, file: &str, sink: &mut Sink) -> Result<(), Halt> {
    let mut line = Vec::new();
    let mut number = 0;
    while read_line(input, &mut line, MAX_RECORD + 1)? {
        number += 1;
        let place = || format!("{file}, line {number}");
        let json = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
        if line.len() as u64 > MAX_RECORD {
            sink.record(Err(too_large(&place())))?;
        } else if !json.is_empty() {
            sink.record(parse(json).map_err(|cause| Loss::new(Reason::Damaged, place(), cause)))?;
        }
    }
    Ok(())
}

fn parse(json: &[u8]) -> Result<Capture, String> {
    let record: Record = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
    let body = match (record.html, record.text) {
        (Some(html), Some(text)) if html.is_empty() => Body::Text(text),
        (Some(html), _) => Body::Html(html),
        (None, Some(text)) => Body::Text(text),
        (None, None) => return Err("the record has neither `html` nor `text`".to_owned()),
    };
    Ok(Capture {
        url: record.url.ok_or("the record has no `url`")?,
        id: record.id.map(|id| id.get().to_owned()),
        language: record.lang,
        body,
        ..Capture::default()
    })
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
            let text = str::from_utf8(bytes).map(str::to_owned);
            Ok(Some(text.unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned())))
        }
    }

    deserializer.deserialize_option(Text)
}
