//! A memory cut into the bytes of its units and what stands between them, so that some units can
//! be taken out and all else written back as it came.

mod po;
mod sheets;
mod table;
mod verbatim;
mod xml;

use std::io::{self, Write};
use std::path::Path;

use diglot_core::Lang;

use self::verbatim::Verbatim;
use crate::Text;
use crate::pairs::tsv::Place;
use crate::pairs::{Identify, PairReader, Units, is_tmx, other_languages};

/// A stretch of a memory.
pub struct Piece {
    /// In the file's encoding, but for UTF-16, which is held as UTF-8.
    bytes: Vec<u8>,
    /// What it is.
    pub content: Content,
    /// In a table, where it stands.
    place: Place,
}

impl Piece {
    fn new(bytes: Vec<u8>, content: Content) -> Self {
        Self { bytes, content, place: Place::default() }
    }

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
    /// Whether each of the [`Files`] has had a unit of the current part.
    has_units: [bool; 2],
}

enum Format {
    Xml(xml::Units),
    Po(po::Entries),
    Table(Box<table::Lines>),
    Workbook(Box<sheets::Sheets>),
}

impl Memory {
    /// Opens a file, whose format is told by its content.
    pub fn open(path: &Path, langs: [Lang; 2], identify: Identify) -> io::Result<Self> {
        let mut input = Verbatim::open(path)?;
        let opening = input.opening()?;
        let format = if is_tmx(&opening) || xml::is_xliff(&opening) {
            Format::Xml(xml::Units::new(&opening, langs)?)
        } else if po::is_po(&opening) {
            Format::Po(po::Entries::new(&opening, langs)?)
        } else if opening.starts_with("PK\u{3}\u{4}") {
            Format::Workbook(Box::new(sheets::Sheets::open(path, langs, identify)?))
        } else {
            let pairs = PairReader::of_text(Text::open(path)?, path, langs, identify)?;
            Format::Table(Box::new(table::Lines::new(pairs)?))
        };
        Ok(Self { input, format, has_units: [false; 2] })
    }

    /// The pairs of a text for which [`is_catalogue`] holds. Each plural form is one.
    pub(crate) fn catalogue(text: Text, langs: [Lang; 2]) -> io::Result<Units> {
        let mut input = Verbatim::decoded(text);
        let opening = input.opening()?;
        let format = match xml::is_xliff(&opening) {
            true => Format::Xml(xml::Units::new(&opening, langs)?),
            false => Format::Po(po::Entries::new(&opening, langs)?),
        };
        let mut memory = Self { input, format, has_units: [false; 2] };
        let pairs = |piece: io::Result<Piece>| match piece.map(|it| it.content) {
            Ok(Content::Unit(pairs)) if pairs.is_empty() => vec![Ok(None)],
            Ok(Content::Unit(pairs)) => {
                let is_whole = |texts: &[String; 2]| !texts.iter().any(String::is_empty);
                pairs.into_iter().map(|texts| Ok(Some(texts).filter(is_whole))).collect()
            }
            Ok(Content::Frame) => Vec::new(),
            Err(error) => vec![Err(error)],
        };
        Ok(Box::new(std::iter::from_fn(move || memory.read().transpose()).flat_map(pairs)))
    }

    /// The next piece, or none at the end.
    pub fn read(&mut self) -> io::Result<Option<Piece>> {
        if let Some(bytes) = self.input.mark.take() {
            return Ok(Some(Piece::new(bytes, Content::Frame)));
        }
        match &mut self.format {
            Format::Xml(units) => units.read(&mut self.input),
            Format::Po(entries) => entries.read(&mut self.input),
            Format::Table(lines) => lines.read(&mut self.input),
            Format::Workbook(sheets) => sheets.read(),
        }
    }

    /// Writes a piece as it came. A frame goes to the rejects too.
    pub fn keep(&mut self, piece: Piece, files: &mut Files) -> io::Result<()> {
        if let Content::Unit(_) = piece.content {
            self.has_units[0] = true;
            return files[0].write_all(&self.input.restore(piece.bytes));
        }
        let additions = match &self.format {
            Format::Table(lines) => [None, lines.heading(&piece)],
            Format::Xml(units) if let Some(filler) = units.filler(&piece.bytes) => {
                std::mem::take(&mut self.has_units).map(|has| (!has).then(|| filler.clone()))
            }
            _ => [None, None],
        };
        files.iter_mut().zip(additions).try_for_each(|(file, addition)| {
            file.write_all(&self.inserting(addition.unwrap_or_default(), &piece))
        })
    }

    /// Writes a unit to the rejects with its `reason`, which must be plain ASCII words.
    pub fn reject(
        &mut self,
        unit: Piece,
        reason: &str,
        [_, rejects]: &mut Files,
    ) -> io::Result<()> {
        self.has_units[1] = true;
        let remark = match &mut self.format {
            Format::Xml(units) => units.remark(&unit.bytes, reason),
            Format::Po(_) => po::remark(&unit.bytes, reason),
            Format::Table(lines) => lines.remark(&unit, reason),
            Format::Workbook(sheets) => {
                sheets.reject(&unit.place, reason);
                return Ok(());
            }
        };
        rejects.write_all(&self.inserting(remark, &unit))
    }

    /// Ends the files. Those of a workbook are only written now.
    pub fn finish(self, files: &mut Files) -> io::Result<()> {
        let Format::Workbook(sheets) = self.format else { return Ok(()) };
        files.iter_mut().zip(sheets.divide()?).try_for_each(|(file, bytes)| file.write_all(&bytes))
    }

    fn inserting(&self, (at, remark): (usize, String), Piece { bytes, .. }: &Piece) -> Vec<u8> {
        self.input.restore([&bytes[..at], remark.as_bytes(), &bytes[at..]].concat())
    }
}

/// Whether a text that opens like this is XLIFF or PO.
pub(crate) fn is_catalogue(opening: &str) -> bool {
    !is_tmx(opening) && (xml::is_xliff(opening) || po::is_po(opening))
}

/// Where the units that are kept go, and where the rejects go.
pub type Files<'a> = [&'a mut dyn Write; 2];

/// Which way round a file that states its languages is read. A file that states others is an error,
/// since all its units would look wrong.
fn is_reversed(stated: [Option<Lang>; 2], langs: [Lang; 2]) -> io::Result<bool> {
    let fits = |order: [usize; 2]| {
        (0..2).all(|side| stated[side].is_none_or(|it| it.same_language(langs[order[side]])))
    };
    if fits([0, 1]) || fits([1, 0]) {
        return Ok(!fits([0, 1]));
    }
    Err(other_languages("file", &Vec::from_iter(stated.into_iter().flatten()), langs))
}
