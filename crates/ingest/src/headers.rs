//! The `Name: value` lines that open both WARC records and HTTP messages.

use std::io::{self, BufRead};

use crate::stream::read_line;

/// The most bytes of one line, and of one set of headers, that are kept.
pub(crate) const MAX_HEADERS: u64 = 256 << 10;

/// A set of headers, whose buffers serve one record after another.
#[derive(Default)]
pub(crate) struct Headers {
    text: String,
    line: Vec<u8>,
    /// Where in `text` each header starts, has its colon and ends.
    fields: Vec<[usize; 3]>,
}

impl Headers {
    /// Reads up to and including the blank line.
    pub fn read(&mut self, input: &mut dyn BufRead) -> io::Result<()> {
        self.text.clear();
        self.fields.clear();
        while read_line(input, &mut self.line, MAX_HEADERS)? {
            let line = String::from_utf8_lossy(self.line.trim_ascii_end());
            let start = self.text.len();
            if line.is_empty() {
                break;
            } else if start as u64 > MAX_HEADERS {
                continue;
            }
            self.text.push_str(&line);
            match (self.fields.last_mut(), line.find(':')) {
                (Some([.., end]), _) if line.starts_with([' ', '\t']) => *end = self.text.len(),
                (_, Some(colon)) => self.fields.push([start, start + colon, self.text.len()]),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        (self.fields.iter())
            .filter(move |&&[start, colon, _]| self.text[start..colon].eq_ignore_ascii_case(name))
            .map(|&[_, colon, end]| self.text[colon + 1..end].trim())
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.all(name).next()
    }
}
