//! Opening a file of pairs, whose format is told by its content.

use std::io::{self, BufRead};
use std::path::Path;

use diglot_core::Lang;

use crate::Text;
use crate::memory::{Memory, is_catalogue};
use crate::pairs::{Identify, PairReader};
use crate::text::unpacked;
use crate::workbook::{self, Workbook};

impl PairReader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, langs: [Lang; 2], identify: Identify) -> io::Result<Self> {
        let mut tape = unpacked(path)?;
        if workbook::is_package(tape.peek(4)) {
            return Self::of_sheets(Workbook::open(tape)?.texts()?, path, langs, identify);
        }
        let mut text = Text::new(tape);
        if is_catalogue(&String::from_utf8_lossy(text.fill_buf()?)) {
            return Ok(Self::of_units(Memory::catalogue(text, langs)?, path, langs));
        }
        Self::of_text(text, path, langs, identify)
    }
}
