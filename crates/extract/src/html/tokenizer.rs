//! Cuts markup into text and tags, by the rules of the HTML standard.
//!
//! Tokens borrow from the page, and character references are decoded only where they are used.
//! On 48 MB of LibreOffice's help, html5gum took 0.66 CPU s or more to feed a callback that only
//! counted, while all of extraction takes 0.27 with this tokenizer.

use std::borrow::Cow;

use diglot_core::find_byte;
use memchr::{memchr, memchr_iter, memmem};

use super::tag::Tag;

#[derive(Clone, Copy)]
pub enum Token<'a> {
    /// Text whose character references are not yet decoded.
    Text(&'a str),
    /// A start tag. Its attributes are the tokenizer's until the next token.
    Start {
        tag: Tag,
        self_closing: bool,
    },
    End(Tag),
}

pub struct Tokenizer<'a> {
    html: &'a str,
    at: usize,
    /// Whether it is in SVG or MathML, where a CDATA section may hold `>`. The caller knows.
    pub in_foreign: bool,
    /// The last tag's name and attributes, as written.
    name: &'a [u8],
    attributes: Vec<(&'a [u8], &'a str)>,
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let start = self.at;
            match self.rest() {
                [] => return None,
                [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
                    let (tag, self_closing) = self.tag(1)?;
                    return Some(Token::Start { tag, self_closing });
                }
                [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => {
                    return Some(Token::End(self.tag(2)?.0));
                }
                [b'<', b'!', b'-', b'-', comment @ ..] => self.at += 4 + comment_length(comment),
                rest @ [b'<', b'!', ..] if self.in_foreign && rest.starts_with(b"<![CDATA[") => {
                    self.at += memmem::find(rest, b"]]>").map_or(rest.len(), |end| end + 3);
                }
                rest @ ([b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..]) => {
                    self.at += memchr(b'>', rest).map_or(rest.len(), |end| end + 1);
                }
                [_, rest @ ..] => {
                    self.at += 1 + find_byte(rest, &[b'<'..=b'<']).unwrap_or(rest.len());
                    return Some(Token::Text(&self.html[start..self.at]));
                }
            }
        }
    }
}

impl<'a> Tokenizer<'a> {
    /// The markup that has been read.
    pub fn behind(&self) -> &'a str {
        &self.html[..self.at]
    }

    pub fn new(html: &'a str) -> Self {
        Self { html, at: 0, in_foreign: false, name: &[], attributes: Vec::with_capacity(16) }
    }

    /// The decoded value of an attribute of the last start tag.
    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.attributes.iter();
        let &(_, value) = attributes.find(|(it, _)| it.eq_ignore_ascii_case(name.as_bytes()))?;
        Some(if value.contains('&') { htmlize::unescape_attribute(value) } else { value.into() })
    }

    /// The name of the last tag, as written.
    pub fn name(&self) -> &'a [u8] {
        self.name
    }

    /// The attributes of the last start tag, as written.
    pub fn attributes(&self) -> &[(&'a [u8], &'a str)] {
        &self.attributes
    }

    /// The value that the last start tag, a `<meta>`, gives to an HTTP header.
    pub fn http_equiv(&self, header: &str) -> Option<Cow<'a, str>> {
        self.attribute("http-equiv").filter(|name| name.eq_ignore_ascii_case(header))?;
        self.attribute("content")
    }

    /// Takes all up to the end tag of the element just started, as text. Only the caller knows
    /// when to: `<title>` holds markup in SVG and none elsewhere.
    pub fn raw_text(&mut self) -> &'a str {
        let (start, rest, name) = (self.at, self.rest(), self.name);
        let is_script = name.eq_ignore_ascii_case(b"script");
        let is_named = |bytes: &[u8]| {
            bytes.get(name.len()).is_some_and(|&byte| ends_name(byte))
                && bytes[..name.len()].eq_ignore_ascii_case(name)
        };
        // Within `<!--`, a script may write out a whole script element.
        let (mut in_comment, mut nested, mut searched) = (false, false, 0);
        let end = memchr_iter(b'<', rest).find(|&at| {
            if in_comment && rest[searched..at].windows(3).any(|three| three == b"-->") {
                (in_comment, nested) = (false, false);
            }
            searched = at;
            match &rest[at + 1..] {
                [b'/', tag @ ..] if is_named(tag) => return !std::mem::take(&mut nested),
                [b'!', b'-', b'-', ..] => in_comment = is_script,
                tag => nested |= in_comment && is_named(tag),
            }
            false
        });
        self.at += end.unwrap_or(rest.len());
        &self.html[start..self.at]
    }

    fn rest(&self) -> &'a [u8] {
        &self.html.as_bytes()[self.at..]
    }

    /// Reads a tag whose name starts `offset` bytes on, and whether it closes itself. A tag that
    /// the page ends within is dropped.
    fn tag(&mut self, offset: usize) -> Option<(Tag, bool)> {
        let bytes = self.html.as_bytes();
        let start = std::mem::replace(&mut self.at, bytes.len()) + offset;
        let mut at = find(bytes, start, ends_name)?;
        self.name = &bytes[start..at];
        self.attributes.clear();
        loop {
            let gap = at;
            at = find(bytes, at, |byte| byte != b'/' && !byte.is_ascii_whitespace())?;
            if bytes[at] == b'>' {
                self.at = at + 1;
                return Some((Tag::new(self.name), at > gap && bytes[at - 1] == b'/'));
            }
            at = self.read_attribute(at)?;
        }
    }

    /// Reads the attribute at `start`, and returns its end.
    fn read_attribute(&mut self, start: usize) -> Option<usize> {
        let bytes = self.html.as_bytes();
        let skip_space = |from| find(bytes, from, |byte| !byte.is_ascii_whitespace());
        let ends = [b'\t'..=b'\n', b'\x0c'..=b'\r', b' '..=b' ', b'/'..=b'/', b'='..=b'>'];
        let name_end = start + 1 + find_byte(&bytes[start + 1..], &ends)?;
        let after_name = skip_space(name_end)?;
        let (value, end) = if bytes[after_name] == b'=' {
            let at = skip_space(after_name + 1)?;
            if let quote @ (b'"' | b'\'') = bytes[at] {
                let end = at + 1 + find_byte(&bytes[at + 1..], &[quote..=quote])?;
                (at + 1..end, end + 1)
            } else {
                let end = find(bytes, at, |byte| byte == b'>' || byte.is_ascii_whitespace())?;
                (at..end, end)
            }
        } else {
            (0..0, after_name)
        };
        self.attributes.push((&bytes[start..name_end], &self.html[value]));
        Some(end)
    }
}

fn find(bytes: &[u8], from: usize, stops: impl Fn(u8) -> bool) -> Option<usize> {
    bytes[from..].iter().position(|&byte| stops(byte)).map(|offset| from + offset)
}

fn ends_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\x0c' | b'\r' | b'/' | b'>')
}

/// The length of what follows `<!--`, to the end of the comment.
fn comment_length(bytes: &[u8]) -> usize {
    let closes = |&at: &usize| {
        matches!(bytes[..at], [] | [b'-'] | [.., b'-', b'-'] | [.., b'-', b'-', b'!'])
    };
    memchr_iter(b'>', bytes).find(closes).map_or(bytes.len(), |at| at + 1)
}
