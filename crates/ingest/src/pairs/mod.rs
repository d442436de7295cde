//! Reading sentence pairs that something else aligned, from a table or TMX, told apart by content.

pub(crate) mod tmx;
mod tsv;

use std::io::{self, BufRead};
use std::ops::Range;
use std::path::Path;

use diglot_core::{Flags, Lang, Loss, Reason, SentencePair};

use crate::Text;
use crate::limits::is_too_large;
use crate::sink::conceal;
use crate::table::{Row, Rows};

/// A pair as a file has it, not yet scored.
pub struct ListedPair {
    /// Its texts, and what the file says of them.
    pub pair: SentencePair,
    /// The cells of the columns that mean nothing to diglot.
    pub extra: Vec<String>,
    /// In a table, the numbers of its lines.
    pub(crate) lines: Range<usize>,
}

/// What the units of a TMX have that a pair lacks.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// Inline tags.
    pub tags: bool,
    /// Authors, dates, notes or properties.
    pub fields: bool,
}

impl ListedPair {
    fn new([src, trg]: [String; 2]) -> Self {
        let pair = SentencePair { src, trg, bead: (1, 1), count: 1, ..SentencePair::default() };
        Self { pair, extra: Vec::new(), lines: 0..0 }
    }

    fn set_bead(&mut self, text: &str) {
        let sizes = text.split_once(':').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        self.pair.bead = sizes.unwrap_or((1, 1));
    }

    fn set_count(&mut self, text: &str) {
        self.pair.count = text.parse().unwrap_or(1);
    }
}

/// The flag of a name that diglot wrote, and none for any other.
fn flag(name: &str) -> Flags {
    Flags::from_name(&name.trim().to_uppercase().replace('-', "_")).unwrap_or_default()
}

/// A file of pairs in two languages.
pub struct PairReader {
    format: Format,
    place: String,
    langs: [Lang; 2],
    /// Units of a memory read.
    position: u64,
    /// What has been left out of those.
    pub extras: Extras,
}

enum Format {
    Table(Box<Rows<Text>>, tsv::Layout),
    Memory(Box<tmx::TranslationUnits<Text>>),
}

impl PairReader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, langs: [Lang; 2]) -> io::Result<Self> {
        let mut text = Text::open(path)?;
        let opening = String::from_utf8_lossy(text.fill_buf()?);
        let format = if is_tmx(&opening) {
            Format::Memory(Box::new(tmx::TranslationUnits::new(text)))
        } else if let Some(layout) = tsv::Layout::of(&opening, langs) {
            Format::Table(Box::new(Rows::new(text, layout.separator, layout.is_quoted)), layout)
        } else if opening.trim().is_empty() {
            return Err(io::Error::other("the file has no text"));
        } else {
            return Err(io::Error::other(
                "expected TMX, or two columns of text with a tab, comma or semicolon between",
            ));
        };
        Ok(Self {
            format,
            place: path.display().to_string(),
            langs,
            position: 0,
            extras: Extras::default(),
        })
    }

    /// The names of the cells in [`ListedPair::extra`].
    pub fn extra_columns(&self) -> Vec<String> {
        match &self.format {
            Format::Table(_, layout) => layout.extra.iter().map(|(_, name)| name.clone()).collect(),
            Format::Memory(_) => Vec::new(),
        }
    }

    pub(crate) fn header_line(&self) -> Option<usize> {
        let Format::Table(_, layout) = &self.format else { return None };
        layout.header.as_ref().map(|header| header.line)
    }

    pub(crate) fn separator(&self) -> u8 {
        if let Format::Table(_, layout) = &self.format { layout.separator } else { b'\t' }
    }

    /// The next pair, or why a record holds none.
    pub fn read(&mut self) -> io::Result<Option<Result<ListedPair, Loss>>> {
        let mut record = match self.read_record() {
            Err(error) if is_too_large(&error) => {
                Some(Err(Loss::new(Reason::OverLimit, &self.place, error.to_string())))
            }
            record => record?,
        };
        if let Some(Ok(ListedPair { pair, extra, .. })) = &mut record {
            let urls = pair.origins.iter_mut().flat_map(|it| [&mut it.src_url, &mut it.trg_url]);
            urls.chain(extra.iter_mut().filter(|cell| is_address(cell))).for_each(conceal);
        }
        Ok(record)
    }

    fn read_record(&mut self) -> io::Result<Option<Result<ListedPair, Loss>>> {
        let Self { format, place, langs, position, extras } = self;
        Ok(match format {
            Format::Table(rows, layout) => tsv::next(rows, layout)?
                .map(|row| row.map_err(|fault| Loss::new(Reason::Damaged, &*place, fault))),
            Format::Memory(units) => units.next()?.map(|unit| {
                *position += 1;
                *extras = Extras {
                    tags: extras.tags | unit.extras.tags,
                    fields: extras.fields | unit.extras.fields,
                };
                let lacking = || format!("unit {position} lacks {} or {}", langs[0], langs[1]);
                unit.row(*langs).ok_or_else(|| Loss::new(Reason::WrongLanguage, &*place, lacking()))
            }),
        })
    }
}

/// Whether a cell looks like the address of a page.
pub fn is_address(cell: &str) -> bool {
    let has_scheme = ["http://", "https://", "file://"].iter().any(|it| cell.starts_with(it));
    has_scheme || (!cell.contains(' ') && cell.contains('/') && cell.contains(['.', ':']))
}

/// Whether a file that opens like this is a translation memory.
pub fn is_tmx(opening: &str) -> bool {
    opening.trim_start().starts_with('<') && opening.contains("<tmx")
}

/// Text as a block holds it: trimmed, with single spaces and no control characters.
pub fn tidy(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let words = text.split(|c: char| c == ' ' || c.is_control()).filter(|word| !word.is_empty());
    diglot_core::mend_letters(&words.collect::<Vec<_>>().join(" ")).into_owned()
}

/// Calls `each` with every segment of a TMX file, or with every line or cell of any other.
pub fn for_each_text(path: &Path, mut each: impl FnMut(&str)) -> io::Result<()> {
    let mut text = Text::open(path)?;
    if is_tmx(&String::from_utf8_lossy(text.fill_buf()?)) {
        let mut units = tmx::TranslationUnits::new(text);
        while let Some(unit) = units.next()? {
            unit.variants.iter().for_each(|variant| each(&variant.text));
        }
        return Ok(());
    }
    for row in Rows::new(text, b'\t', false) {
        let Row { line, cells } = row?;
        if cells.iter().any(|cell| cell.contains('\u{fffd}')) {
            return Err(undecodable(&format!("line {line}")));
        }
        cells.iter().flat_map(|cell| cell.split('\r')).for_each(&mut each);
    }
    Ok(())
}

pub(crate) fn undecodable(what: &str) -> io::Error {
    io::Error::other(format!("{what} cannot be decoded; save the file as UTF-8"))
}
