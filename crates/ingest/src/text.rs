//! A text file of any size as a stream of UTF-8, however it was saved.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use diglot_core::encoding::{self, SAMPLE};
use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::compression::decompress;
use crate::limits::{Allowance, MAX_WHOLE, over};
use crate::tape::Tape;
use crate::workbook::{self, Workbook};

/// How many bytes are decoded at a time, and so what a reader sees of a file's opening.
pub(crate) const CHUNK: usize = 1 << 16;

/// Text from a file in any encoding, compressed or not, or the cells of a workbook.
/// NULs and undecodable bytes become U+FFFD.
pub struct Text {
    tape: Tape<'static>,
    /// None once the input has ended.
    decoder: Option<Decoder>,
    /// Whether all has been ASCII so far, which leaves the encoding open.
    is_ascii: bool,
    declared: Option<&'static Encoding>,
    decoded: String,
    position: usize,
    /// Whether lines end in a bare carriage return, which is then read as `\n`.
    bare_returns: bool,
}

impl Text {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut tape = unpacked(path)?;
        if workbook::is_package(tape.peek(4)) {
            return Ok(Self::of(Workbook::open(tape)?.texts()?.concat()));
        }
        Ok(Self::new(tape))
    }

    pub(crate) fn of(text: String) -> Self {
        Self::new(Tape::new(io::Cursor::new(text)))
    }

    pub(crate) fn new(mut tape: Tape<'static>) -> Self {
        let opening = tape.peek(CHUNK);
        let bare_returns = has_bare_returns(opening);
        let declared = encoding::declared_in_xml(opening);
        Self {
            tape,
            decoder: Some(UTF_8.new_decoder_without_bom_handling()),
            is_ascii: true,
            declared,
            decoded: String::with_capacity(CHUNK),
            position: 0,
            bare_returns,
        }
    }

    /// A whole file.
    pub fn read_all(path: &Path) -> io::Result<String> {
        Self::open(path)?.rest()
    }

    /// All that is still to be read.
    pub fn rest(mut self) -> io::Result<String> {
        let mut text = String::new();
        while let length @ 1.. = self.fill_buf()?.len() {
            if text.len() + length > MAX_WHOLE {
                return Err(over(MAX_WHOLE, "the text"));
            }
            text.push_str(&self.decoded[self.decoded.ceil_char_boundary(self.position)..]);
            self.consume(length);
        }
        Ok(text)
    }
}

/// The bytes of a file, or of standard input for `-`, without any compression.
pub(crate) fn unpacked(path: &Path) -> io::Result<Tape<'static>> {
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let allowance = Allowance::new();
    Ok(decompress(Tape::new(allowance.earning(file)), &allowance).unwrap_or_else(|plain| *plain))
}

pub(crate) fn has_bare_returns(opening: &[u8]) -> bool {
    opening.contains(&b'\r') && !opening.contains(&b'\n')
}

/// A NUL here and there is damage. UTF-16 has one in each line end, and binary files about as many.
fn is_binary(text: &str) -> bool {
    let runs = text.as_bytes().chunk_by(|a, b| a == b).filter(|run| run[0] == 0).count();
    runs > 4 && 2 * runs >= text.matches('\n').count()
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.decoded.len()
            && let Some(decoder) = &mut self.decoder
        {
            if self.is_ascii && !self.tape.peek(CHUNK).is_ascii() {
                let encoding =
                    encoding::choose(self.tape.peek(CHUNK + SAMPLE), self.declared, || None);
                (*decoder, self.is_ascii) = (encoding.new_decoder_with_bom_removal(), false);
            }
            let is_first = self.tape.offset() == 0;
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
                if is_first && is_binary(&self.decoded) {
                    let cause = "this is not text, or is UTF-16 with no byte order mark";
                    return Err(io::Error::other(cause));
                }
                self.decoded = self.decoded.replace('\0', "\u{fffd}");
                self.decoded.reserve(CHUNK.saturating_sub(self.decoded.len()));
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
