//! Bytes become text, by a browser's rules: the byte order mark, the header, `<meta>`, a guess.
//!
//! One rule is added. Valid UTF-8 is UTF-8 whatever it is labelled, since other encodings almost
//! never give it by chance. That also spares most pages a copy and a search for their label.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252, X_USER_DEFINED};

use crate::html::{Tag, Token, Tokenizer};

/// Browsers look for `<meta>` in 1,024 bytes, but start again if they meet it later.
const PRESCAN: usize = 16 << 10;

/// How many bytes a guess rests on, from the first that is not ASCII.
const SAMPLE: usize = 64 << 10;

pub(crate) fn decode<'a>(bytes: &'a [u8], content_type: &str, url: &str) -> Cow<'a, str> {
    if let Some((encoding, bom)) = Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[bom..]).0;
    }
    // UTF-16 and ISO-2022-JP can pass for UTF-8, but for their NUL and escape bytes.
    if memchr::memchr2(0, 0x1b, bytes).is_none()
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return text;
    }
    let encoding = charset(content_type).or_else(|| prescan(bytes));
    encoding.unwrap_or_else(|| guess(bytes, url)).decode_without_bom_handling(bytes).0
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

fn guess(bytes: &[u8], url: &str) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    // Never the last bytes, or a page cut within a character would rule out its own encoding.
    detector.feed(&bytes[..end], false);
    let site = diglot_address::site(url);
    // The detector panics on anything but a lower-case label.
    let country =
        site.rsplit('.').next().filter(|tld| tld.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}
