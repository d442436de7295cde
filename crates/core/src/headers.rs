//! The `Name: value` lines that open both WARC records and HTTP messages.

use std::borrow::Cow;

use memchr::memchr_iter;

/// A first line and the headers under it.
#[derive(Default)]
pub struct Headers {
    text: String,
    /// Where in `text` each header starts, has its colon and ends.
    fields: Vec<[usize; 3]>,
}

impl Headers {
    /// The most bytes of one set of headers.
    pub const MAX_LENGTH: usize = 256 << 10;

    /// The length of the headers that open `bytes`, with their blank line.
    pub fn length(bytes: &[u8]) -> Option<usize> {
        memchr_iter(b'\n', bytes).find_map(|at| match bytes[at + 1..] {
            [b'\n', ..] => Some(at + 2),
            [b'\r', b'\n', ..] => Some(at + 3),
            _ => None,
        })
    }

    /// The headers that open a message, and what follows them.
    pub fn split(message: &[u8]) -> (Self, &[u8]) {
        let head = &message[..message.len().min(Self::MAX_LENGTH)];
        let (head, body) = message.split_at(Self::length(head).unwrap_or(head.len()));
        (Self::parse(head), body)
    }

    /// Reads all of `bytes` as headers. An indented line continues the one before it.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        let (mut fields, mut start) = (Vec::<[usize; 3]>::with_capacity(24), 0);
        for line in text.split_inclusive('\n') {
            let end = start + line.len();
            match (fields.last_mut(), line.find(':')) {
                (Some(last), _) if line.starts_with([' ', '\t']) => last[2] = end,
                (_, Some(colon)) => fields.push([start, start + colon, end]),
                _ => {}
            }
            start = end;
        }
        Self { text: text.into_owned(), fields }
    }

    /// The status code in the first line of an HTTP response.
    pub fn status(&self) -> Option<u16> {
        self.text.lines().next()?.split_whitespace().nth(1)?.parse().ok()
    }

    /// Each name with its value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.fields.iter()).map(|&[start, colon, end]| {
            (&self.text[start..colon], self.text[colon + 1..end].trim())
        })
    }

    /// The values of a header, whose name may be in any case.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        (self.fields.iter())
            .filter(move |&&[start, colon, _]| self.text[start..colon].eq_ignore_ascii_case(name))
            .map(|&[_, colon, end]| self.text[colon + 1..end].trim())
    }

    /// The first value of a header.
    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }
}
