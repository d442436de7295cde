//! A text file of any size as a stream of UTF-8, however it was saved.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

use crate::limits::Allowance;
use crate::stream::decompress;
use crate::tape::Tape;

const CHUNK: usize = 1 << 16;

/// Text from a file in UTF-8 or UTF-16, compressed or not. Undecodable bytes become U+FFFD.
pub struct Text {
    tape: Tape<'static>,
    /// None once the input has ended.
    decoder: Option<Decoder>,
    decoded: String,
    position: usize,
    /// Whether lines end in a bare carriage return, which is then read as `\n`.
    bare_returns: bool,
}

impl Text {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let allowance = Allowance::new();
        let tape = decompress(Tape::new(allowance.earning(file)), &allowance);
        let mut tape = tape.unwrap_or_else(|plain| *plain);
        // A byte order mark overrules this guess.
        let encoding = match tape.peek(4) {
            [0, 1..=255, 0, ..] => UTF_16BE,
            [1..=255, 0, _, 0] => UTF_16LE,
            _ => UTF_8,
        };
        let opening = tape.peek(CHUNK);
        let bare_returns = opening.contains(&b'\r') && !opening.contains(&b'\n');
        let decoded = String::with_capacity(CHUNK);
        Ok(Self { tape, decoder: Some(encoding.new_decoder()), decoded, position: 0, bare_returns })
    }

    /// A whole file.
    pub fn read_all(path: &Path) -> io::Result<String> {
        io::read_to_string(Self::open(path)?)
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.decoded.len()
            && let Some(decoder) = &mut self.decoder
        {
            self.decoded.clear();
            self.position = 0;
            let bytes = self.tape.peek(CHUNK);
            let is_last = bytes.is_empty();
            let (_, read, _) = decoder.decode_to_string(bytes, &mut self.decoded, is_last);
            self.tape.consume(read);
            if self.bare_returns {
                self.decoded = self.decoded.replace('\r', "\n");
                self.decoded.reserve(CHUNK.saturating_sub(self.decoded.len()));
            }
            if is_last {
                self.decoder = None;
                self.tape.take_fault().map_or(Ok(()), Err)?;
            } else if self.decoded.contains('\0') {
                return Err(io::Error::other("this is not text in UTF-8 or UTF-16"));
            }
        }
        Ok(&self.decoded.as_bytes()[self.position..])
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(buffer)?;
        self.consume(read);
        Ok(read)
    }
}
