//! A text file whose bytes must come out as they went in.
//!
//! Decoding and encoding again would lose a stray byte. So the bytes are cut as they are, at ASCII
//! marks, and only UTF-16 is converted, which loses nothing.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use diglot_core::encoding;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::limits::{MAX_RECORD, over};
use crate::lines::BOM;
use crate::tape::Tape;
use crate::text::{self, CHUNK, Text};

pub(super) struct Verbatim {
    bytes: Box<dyn BufRead>,
    /// That of the file if it is UTF-16, and else that of its pieces that are not UTF-8.
    encoding: &'static Encoding,
    /// The byte that ends a line.
    line_end: u8,
    /// The byte order mark, which belongs to no unit.
    pub mark: Option<Vec<u8>>,
}

impl Verbatim {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut tape = text::unpacked(path)?;
        let opening = tape.peek(CHUNK);
        let encoding = encoding::choose(opening, encoding::declared_in_xml(opening), || None);
        let line_end = if text::has_bare_returns(opening) { b'\r' } else { b'\n' };
        let is_wide = encoding == UTF_16LE || encoding == UTF_16BE;
        let mark = (is_wide || opening.starts_with(BOM)).then(|| BOM.to_vec());
        if is_wide {
            return Ok(Self {
                bytes: Box::new(Text::open(path)?),
                encoding,
                line_end: b'\n',
                mark,
            });
        }
        tape.consume(mark.as_ref().map_or(0, Vec::len));
        Ok(Self { bytes: Box::new(BufReader::new(Checked(tape))), encoding, line_end, mark })
    }

    /// One whose bytes need not come out again.
    pub fn decoded(text: Text) -> Self {
        Self { bytes: Box::new(text), encoding: UTF_8, line_end: b'\n', mark: None }
    }

    /// The start of the text, which is still to be read.
    pub fn opening(&mut self) -> io::Result<String> {
        let mut opening = Vec::new();
        (&mut self.bytes).take(CHUNK as u64).read_to_end(&mut opening)?;
        let text = self.decode(&opening);
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(io::Cursor::new(opening).chain(rest));
        Ok(text)
    }

    /// Appends up to the next `mark`, and says whether there was anything left.
    pub fn until(&mut self, mark: u8, piece: &mut Vec<u8>) -> io::Result<bool> {
        let count = (&mut self.bytes).take(MAX_RECORD as u64).read_until(mark, piece)?;
        if piece.len() >= MAX_RECORD { Err(over(MAX_RECORD, "a unit")) } else { Ok(count > 0) }
    }

    pub fn line(&mut self, piece: &mut Vec<u8>) -> io::Result<bool> {
        self.until(self.line_end, piece)
    }

    pub fn decode(&self, bytes: &[u8]) -> String {
        let is_utf_8 = self.encoding.output_encoding() == UTF_8 || str::from_utf8(bytes).is_ok();
        let encoding = if is_utf_8 { UTF_8 } else { self.encoding };
        encoding.decode_with_bom_removal(bytes).0.into_owned()
    }

    /// A piece in the file's encoding.
    pub fn restore(&self, bytes: Vec<u8>) -> Vec<u8> {
        let unit = match self.encoding {
            it if it == UTF_16LE => u16::to_le_bytes,
            it if it == UTF_16BE => u16::to_be_bytes,
            _ => return bytes,
        };
        String::from_utf8_lossy(&bytes).encode_utf16().flat_map(unit).collect()
    }
}

/// Fails where damaged compression would end the bytes early.
struct Checked(Tape<'static>);

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 => self.0.take_fault().map_or(Ok(0), Err),
            count => Ok(count),
        }
    }
}
