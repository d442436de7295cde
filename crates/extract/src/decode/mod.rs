//! Bytes become text, by a browser's rules: the byte order mark, the header, `<meta>`, a guess.
//!
//! Some rules are added. Valid UTF-8 is UTF-8 whatever it is labelled, since other encodings almost
//! never give it by chance; that also spares most pages a copy and a search for their label. And a
//! label is overruled when it gives plain nonsense that a guess does not.

mod mojibake;
mod oddity;

use std::borrow::Cow;
use std::cell::LazyCell;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

pub(crate) use self::mojibake::repair;
use self::oddity::oddities;
use crate::html::{Tag, Token, Tokenizer};

/// Browsers look for `<meta>` in 1,024 bytes, but start again if they meet it later.
const PRESCAN: usize = 16 << 10;

/// How many bytes a guess rests on, from the first that is not ASCII.
const SAMPLE: usize = 64 << 10;

pub(crate) fn decode<'a>(bytes: &'a [u8], content_type: &str, url: &str) -> Cow<'a, str> {
    let (marked, bytes) = match Encoding::for_bom(bytes) {
        Some((encoding, length)) => (Some(encoding), &bytes[length..]),
        None => (None, bytes),
    };
    // UTF-16 and ISO-2022-JP can pass for UTF-8, but for their NUL and escape bytes.
    if marked.is_none_or(|marked| marked == UTF_8)
        && memchr::memchr2(0, 0x1b, bytes).is_none()
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return repair(text);
    }
    // A template's UTF-8 mark often stands before text in another encoding, so it is only a label.
    let wide = marked.filter(|&marked| marked != UTF_8).or_else(|| unmarked_utf16(bytes));
    let encoding = wide.unwrap_or_else(|| choose(bytes, [marked, charset(content_type)], url));
    repair(encoding.decode_without_bom_handling(bytes).0)
}

/// The text of a page that came with no headers.
pub fn decode_page(bytes: &[u8]) -> String {
    decode(bytes, "", "").into_owned()
}

/// UTF-16 with no byte order mark, by the NUL halves of its ASCII characters.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = &bytes[..bytes.len().min(2048)].as_chunks::<2>().0;
    let [high, low] = [0, 1].map(|half| units.iter().filter(|unit| unit[half] == 0).count());
    let is_wide = |zeros: usize, others: usize| 10 * zeros > units.len() && zeros > 4 * others;
    is_wide(low, high).then_some(UTF_16LE).or(is_wide(high, low).then_some(UTF_16BE))
}

/// The first label that is not plainly wrong, or else a guess.
fn choose(bytes: &[u8], labels: [Option<&'static Encoding>; 2], url: &str) -> &'static Encoding {
    let start =
        Encoding::ascii_valid_up_to(bytes).min(memchr::memchr(0x1b, bytes).unwrap_or(usize::MAX));
    let sample = &bytes[start.saturating_sub(2)..bytes.len().min(start + SAMPLE)];
    let nonsense =
        |encoding: &'static Encoding| oddities(&encoding.decode_without_bom_handling(sample).0);
    // A cut or a stray byte does not stop a page from being UTF-8.
    let (mut valid, mut invalid) = (0, 0);
    for chunk in sample.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    if valid > 3 * invalid {
        return UTF_8;
    }
    let guessed = LazyCell::new(|| guess(sample, url));
    let labels = labels.into_iter().flatten().map(Encoding::output_encoding);
    let mut labels = labels.chain(std::iter::once_with(|| prescan(bytes)).flatten());
    let holds = |&label: &&'static Encoding| match nonsense(label) {
        0 => true,
        count => label != UTF_8 && count < 2 + 3 * nonsense(*guessed),
    };
    labels.find(holds).unwrap_or_else(|| *guessed)
}

/// The encoding that a `Content-Type` names.
fn charset(content_type: &str) -> Option<&'static Encoding> {
    let content_type = content_type.to_ascii_lowercase();
    let value = content_type.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    label(value.split([';', ',', '"', '\'', ' ']).find(|part| !part.is_empty())?)
}

fn label(label: &str) -> Option<&'static Encoding> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())?;
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding })
}

/// The encoding that a `<meta>` or the XML declaration names.
fn prescan(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(PRESCAN)]);
    let mut tokens = Tokenizer::new(&head);
    let mut found = None;
    while let (None, Some(token)) = (found, tokens.next()) {
        if let Token::Start { tag: Tag::META, .. } = token {
            found = match tokens.attribute("charset") {
                Some(value) => label(&value),
                None => tokens.http_equiv("content-type").and_then(|value| charset(&value)),
            };
        }
    }
    let in_declaration = || {
        let declaration = head.strip_prefix("<?xml")?.split('>').next()?;
        label(declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?)
    };
    // A label that could be read as ASCII is wrong if it says UTF-16.
    found.or_else(in_declaration).map(Encoding::output_encoding)
}

fn guess(sample: &[u8], url: &str) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    // Never the last bytes, or a page cut within a character would rule out its own encoding.
    detector.feed(sample, false);
    let site = diglot_address::site(url);
    // The detector panics on anything but a lower-case label.
    let country =
        site.rsplit('.').next().filter(|tld| tld.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}
