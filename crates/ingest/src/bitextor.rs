//! Documents in base64, as Bitextor's tools keep them: LETT files and warc2text's folders.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use diglot_core::{Body, Capture};
use serde_json::Value;

use crate::compression::decompress;
use crate::limits::{Allowance, too_large};
use crate::lines::{self, Refusal};
use crate::sink::{Damage, Flow, Sink};
use crate::tape::Tape;

/// Whether `head` opens with LETT's columns: language, media type, encoding, address, HTML.
pub(crate) fn is_lett(head: &[u8]) -> bool {
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\r".contains(byte);
    matches!(columns(line)[..], [lang, kind, _, url, html, ..]
        if lang.len() < 12 && kind.contains(&b'/') && url.contains(&b'.') && html.iter().all(is_base64))
}

fn columns(line: &[u8]) -> Vec<&[u8]> {
    line.splitn(7, |&byte| byte == b'\t').collect()
}

pub(crate) fn parse_lett(line: &[u8]) -> Result<Capture, Refusal> {
    let [lang, kind, encoding, url, html, ref rest @ ..] = columns(line)[..] else {
        return Err(Refusal::Malformed("a LETT line needs six columns".to_owned()));
    };
    let [lang, kind, encoding, url] = [lang, kind, encoding, url].map(String::from_utf8_lossy);
    let body = match rest.first() {
        Some(text) if html.is_empty() => decode(text, Body::Text)?,
        _ => decode(html, Body::Html)?,
    };
    Ok(Capture {
        url: url.into_owned(),
        content_type: Some(format!("{kind}; charset={}", encoding.trim_start_matches("charset="))),
        language: Some(lang.into_owned()),
        body,
        ..Capture::default()
    })
}

/// These tools convert text to UTF-8, and leave the charset that it declares as it was.
fn decode(base64: &[u8], decoded: fn(String) -> Body) -> Result<Body, Refusal> {
    let digits = base64.trim_ascii();
    let padding = digits.iter().rev().take_while(|&&byte| byte == b'=').count();
    let bytes = (STANDARD_NO_PAD.decode(&digits[..digits.len() - padding]))
        .map_err(|cause| Refusal::Malformed(format!("bad base64: {cause}")))?;
    if bytes.starts_with(b"%PDF-") {
        return Ok(Body::Bytes(bytes));
    }
    Ok(String::from_utf8(bytes).map_or_else(|other| Body::Bytes(other.into_bytes()), decoded))
}

/// A line of one of warc2text's columns: base64, or with `--jsonl` an object or a string.
fn decode_cell(line: &[u8], decoded: fn(String) -> Body) -> Result<Body, Refusal> {
    let body = match line.first() {
        Some(b'{' | b'"') => decoded(field(line, ["p", "h"])?),
        _ => decode(line, decoded)?,
    };
    Ok(if let Body::Text(text) = body { Body::Text(without_paragraph_numbers(text)) } else { body })
}

/// The string that a line of JSON is, or has under one of the `names`.
fn field<const N: usize>(line: &[u8], names: [&str; N]) -> Result<String, Refusal> {
    let json: Value = serde_json::from_str(&String::from_utf8_lossy(line))
        .map_err(|cause| Refusal::Malformed(cause.to_string()))?;
    let text = json.as_str().or_else(|| names.iter().find_map(|name| json[name].as_str()));
    let lacking = || Refusal::Malformed(format!("the record has no `{}`", names[0]));
    text.map(str::to_owned).ok_or_else(lacking)
}

/// Takes off the tab and the `1:6` that `--paragraph-identification` puts after every line.
pub(crate) fn without_paragraph_numbers(text: String) -> String {
    let is_number = |number: &str| number.split(':').all(|part| part.parse::<u32>().is_ok());
    let lines = text.lines().filter(|line| !line.is_empty());
    let bare = lines.map(|line| line.rsplit_once('\t').filter(|it| is_number(it.1)).map(|it| it.0));
    bare.collect::<Option<Vec<_>>>().map(|lines| lines.join("\n")).unwrap_or(text)
}

/// A folder of warc2text's, whose files are the columns of one table.
pub(crate) struct Columns {
    urls: PathBuf,
    documents: PathBuf,
    decoded: fn(String) -> Body,
}

impl Columns {
    pub fn find(folder: &Path) -> Option<Self> {
        let column = |name| {
            let endings = ["gz", "zst", "xz", "jsonl.gz", "jsonl.zst"];
            let paths = endings.map(|ending| folder.join(format!("{name}.{ending}")));
            paths.into_iter().find(|path| path.symlink_metadata().is_ok_and(|it| it.is_file()))
        };
        let urls = column("url").or_else(|| column("metadata"))?;
        if let Some(documents) = column("html") {
            return Some(Self { urls, documents, decoded: Body::Html });
        }
        let documents = column("text").or_else(|| column("plain_text"))?;
        Some(Self { urls, documents, decoded: Body::Text })
    }

    /// Whether `file`, in the same folder, is one of the columns.
    pub fn includes(file: &Path) -> bool {
        let names = ["url", "html", "text", "plain_text", "mime", "file", "date", "metadata"];
        file.file_prefix().is_some_and(|stem| names.iter().any(|name| stem == *name))
    }

    pub fn read(&self, sink: &mut Sink) -> Flow {
        let file = self.documents.to_string_lossy();
        let open = |path| -> io::Result<_> {
            let allowance = Allowance::new();
            let input = Tape::new(allowance.earning(File::open(path)?));
            Ok(decompress(input, &allowance).unwrap_or_else(|plain| *plain))
        };
        let (mut urls, mut documents) = match (open(&self.urls), open(&self.documents)) {
            (Ok(urls), Ok(documents)) => (urls, documents),
            (Err(cause), _) | (_, Err(cause)) => return sink.fail(&file, 0, cause),
        };
        let mut number = 0_u64;
        while !urls.peek(1).is_empty() && !documents.peek(1).is_empty() {
            number += 1;
            let place = || format!("{file}, line {number}");
            let line = lines::next(&mut urls, |line| match line.first() {
                Some(b'{') => field(line, ["u"]),
                _ => Ok(String::from_utf8_lossy(line).into_owned()),
            });
            let body = lines::next(&mut documents, |line| decode_cell(line, self.decoded));
            match line.zip(body) {
                None => sink.record(Err(too_large(&place())))?,
                Some((Err(refusal), _) | (_, Err(refusal))) => {
                    sink.send(lines::item(Err(refusal), &place))?
                }
                Some((Ok(line), Ok(body))) => addresses(&line).into_iter().try_for_each(|url| {
                    sink.record(Ok(Capture { url, body: body.clone(), ..Capture::default() }))
                })?,
            }
        }
        // Past a fault the lines of the two files no longer belong together.
        let is_uneven = urls.peek(1).len() != documents.peek(1).len();
        let uneven = || io::Error::other("it has not as many lines as the file of addresses");
        let mut damage = Damage::default();
        if let Some(cause) = documents.take_fault().or(urls.take_fault()).or(is_uneven.then(uneven))
        {
            damage.note(documents.offset(), cause);
        }
        sink.report(&file, damage)
    }
}

/// The addresses on a line, of which the first may be bare and any may hold spaces.
fn addresses(line: &str) -> Vec<String> {
    let mut urls = Vec::<String>::new();
    for word in line.trim().split(' ') {
        match urls.last_mut() {
            Some(url) if url.contains("://") && !word.contains("://") => {
                *url += &format!(" {word}")
            }
            _ => urls.push(word.to_owned()),
        }
    }
    urls
}
