//! A page's bytes become text, with what its header and its markup declare.

mod mojibake;

use std::borrow::Cow;
use std::iter::once_with;

use diglot_core::encoding;
use encoding_rs::Encoding;

pub(crate) use self::mojibake::repair;
use crate::html::{Tag, Token, Tokenizer};

/// Browsers look for `<meta>` in 1,024 bytes, but start again if they meet it later.
const PRESCAN: usize = 16 << 10;

pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    content_type: &str,
    url: &str,
) -> (Cow<'a, str>, &'static Encoding) {
    // Most pages are UTF-8, and are never searched for a declaration.
    let in_markup = once_with(|| prescan(bytes).or_else(|| encoding::declared_in_xml(bytes)));
    let declared = charset(content_type).into_iter().chain(in_markup.flatten());
    let domain = || diglot_address::site(url).rsplit('.').next().map(str::to_owned);
    let encoding = encoding::choose(bytes, declared, domain);
    (repair(encoding.decode_with_bom_removal(bytes).0), encoding)
}

/// Escapes a link's query in the encoding of its page, as a browser does. A path is always UTF-8.
pub(crate) fn encode_query(href: &mut String, encoding: &'static Encoding) {
    let end = href.find('#').unwrap_or(href.len());
    let Some(start) = href[..end].find('?') else { return };
    let mut query = String::new();
    for c in href[start..end].chars() {
        match encoding.encode(c.encode_utf8(&mut [0; 4])) {
            _ if c.is_ascii() => query.push(c),
            (_, _, true) => query += &format!("%26%23{}%3B", u32::from(c)),
            (bytes, ..) => query.extend(bytes.iter().map(|byte| format!("%{byte:02X}"))),
        }
    }
    href.replace_range(start..end, &query);
}

/// The text of a page that came with no headers.
pub fn decode_page(bytes: &[u8]) -> String {
    decode(bytes, "", "").0.into_owned()
}

/// The encoding that a `Content-Type` names.
fn charset(content_type: &str) -> Option<&'static Encoding> {
    let content_type = content_type.to_ascii_lowercase();
    let value = content_type.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    encoding::named(value.split([';', ',', '"', '\'', ' ']).find(|part| !part.is_empty())?)
}

/// The encoding that a `<meta>` names.
fn prescan(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(PRESCAN)]);
    let mut tokens = Tokenizer::new(&head);
    let mut found = None;
    while let (None, Some(token)) = (found, tokens.next()) {
        if let Token::Start { tag: Tag::META, .. } = token {
            found = match tokens.attribute("charset") {
                Some(value) => encoding::named(&value),
                None => tokens.http_equiv("content-type").and_then(|value| charset(&value)),
            };
        }
    }
    // A label that could be read as ASCII is wrong if it says UTF-16.
    found.map(Encoding::output_encoding)
}
