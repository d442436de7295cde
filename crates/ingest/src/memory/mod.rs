//! A memory cut into the bytes of its units and what stands between them, so that some units can
//! be taken out and all else written back as it came.

mod po;
mod table;
mod verbatim;
mod xml;

use std::io;
use std::path::Path;

use diglot_core::Lang;

use self::verbatim::Verbatim;
use crate::pairs::{PairReader, is_tmx};

/// A stretch of a memory.
pub struct Piece {
    /// In the file's encoding, but for UTF-16, which is held as UTF-8.
    bytes: Vec<u8>,
    /// What it is.
    pub content: Content,
}

impl Piece {
    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }
}

/// What a [`Piece`] is.
pub enum Content {
    /// A header or anything else that a file of the format needs.
    Frame,
    /// The source and target of a unit, or of each of its plural forms. It has none if it waits for
    /// a translator, is in other languages, or cannot be read.
    Unit(Vec<[String; 2]>),
}

/// A TMX, XLIFF or PO file, or a table of pairs.
pub struct Memory {
    input: Verbatim,
    format: Format,
}

enum Format {
    Xml(xml::Units),
    Po(po::Entries),
    Table(Box<table::Lines>),
}

impl Memory {
    /// Opens a file, whose format is told by its content.
    pub fn open(path: &Path, langs: [Lang; 2]) -> io::Result<Self> {
        let mut input = Verbatim::open(path)?;
        let opening = input.opening()?;
        let format = if is_tmx(&opening) || xml::is_xliff(&opening) {
            Format::Xml(xml::Units::new(&opening, langs)?)
        } else if po::is_po(&opening) {
            Format::Po(po::Entries::new(&opening, langs)?)
        } else if opening.starts_with("PK\u{3}\u{4}") {
            return Err(io::Error::other(
                "a workbook cannot be written back unchanged; save it as CSV",
            ));
        } else {
            Format::Table(Box::new(table::Lines::new(PairReader::open(path, langs)?)?))
        };
        Ok(Self { input, format })
    }

    /// The next piece, or none at the end.
    pub fn read(&mut self) -> io::Result<Option<Piece>> {
        if let Some(bytes) = self.input.mark.take() {
            return Ok(Some(Piece { bytes, content: Content::Frame }));
        }
        match &mut self.format {
            Format::Xml(units) => units.read(&mut self.input),
            Format::Po(entries) => entries.read(&mut self.input),
            Format::Table(lines) => lines.read(&mut self.input),
        }
    }

    /// The bytes that a piece came in.
    pub fn unchanged(&self, piece: Piece) -> Vec<u8> {
        self.input.restore(piece.bytes)
    }

    /// The bytes of a piece for a file of rejects: a unit with its `reason`, which must be plain
    /// ASCII words, or a frame.
    pub fn rejected(&self, piece: &Piece, reason: &str) -> Vec<u8> {
        let is_unit = matches!(piece.content, Content::Unit(_));
        let insertion = match &self.format {
            Format::Xml(units) if is_unit => Some(units.remark(&piece.bytes, reason)),
            Format::Po(_) if is_unit => Some(po::remark(&piece.bytes, reason)),
            Format::Table(lines) => lines.remark(&piece.bytes, is_unit.then_some(reason)),
            _ => None,
        };
        let (at, remark) = insertion.unwrap_or_default();
        self.input.restore([&piece.bytes[..at], remark.as_bytes(), &piece.bytes[at..]].concat())
    }
}

/// Which way round a file that states its languages is read. A file that states others is an error,
/// since all its units would look wrong.
fn is_reversed(stated: [Option<Lang>; 2], langs: [Lang; 2]) -> io::Result<bool> {
    let fits = |order: [usize; 2]| {
        (0..2).all(|side| stated[side].is_none_or(|it| it.same_language(langs[order[side]])))
    };
    if fits([0, 1]) || fits([1, 0]) {
        return Ok(!fits([0, 1]));
    }
    let stated: Vec<String> = stated.iter().flatten().map(Lang::to_string).collect();
    let (stated, [src, trg]) = (stated.join(" and "), langs);
    Err(io::Error::other(format!("the file says that it has {stated}, but --langs is {src},{trg}")))
}
