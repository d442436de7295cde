//! Reading sentence pairs that something else aligned, from a table or a memory.

mod columns;
mod terms;
pub(crate) mod tmx;
pub(crate) mod tsv;

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::Path;

use diglot_core::{Flags, Lang, Loss, Reason, SentencePair};

pub use self::columns::{Identify, are_swapped, is_key, language_of};
pub use self::terms::listed_terms;
use self::tsv::{Place, Table};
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
    /// In a table, where it stands.
    pub(crate) place: Place,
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
        Self { pair, extra: Vec::new(), place: Place::default() }
    }

    fn set_bead(&mut self, text: &str) {
        let sizes = text.split_once(':').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        self.pair.bead = sizes.unwrap_or((1, 1));
    }

    fn set_licence(&mut self, text: &str) {
        self.pair.licence = Some(tidy(text)).filter(|it| !it.is_empty());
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
    /// The names of the cells in [`ListedPair::extra`].
    pub extra_columns: Vec<String>,
    /// The sheets that hold text but no pairs, until they have been reported.
    passed_over: VecDeque<Loss>,
}

enum Format {
    /// Those that are still to be read. Only a workbook has several.
    Tables(VecDeque<Table>),
    Memory(Box<tmx::TranslationUnits<Text>>),
    Units(Units),
}

/// The texts of each unit of XLIFF or PO, or none where it has no finished pair.
pub(crate) type Units = Box<dyn Iterator<Item = io::Result<Option<[String; 2]>>>>;

impl PairReader {
    /// A reader of TMX or of a table.
    pub(crate) fn of_text(
        mut text: Text,
        path: &Path,
        langs: [Lang; 2],
        identify: Identify,
    ) -> io::Result<Self> {
        let format = if is_tmx(&String::from_utf8_lossy(text.fill_buf()?)) {
            Format::Memory(Box::new(tmx::TranslationUnits::new(text)))
        } else {
            Format::Tables([Table::new(text, None, langs, identify)?].into())
        };
        Ok(Self::new(format, path, langs))
    }

    pub(crate) fn of_units(units: Units, path: &Path, langs: [Lang; 2]) -> Self {
        Self::new(Format::Units(units), path, langs)
    }

    /// Each sheet has a layout of its own. Beside one that plainly holds the languages, one that
    /// does not is taken for a cover or for notes.
    pub(crate) fn of_sheets(
        sheets: Vec<String>,
        path: &Path,
        langs: [Lang; 2],
        identify: Identify,
    ) -> io::Result<Self> {
        let filled = sheets.into_iter().enumerate().filter(|it| !it.1.trim().is_empty());
        let mut sheets = Vec::from_iter(filled.map(|(number, text)| {
            let rows = text.lines().filter(|line| !line.trim().is_empty()).count() as u32;
            (number, rows, Table::new(Text::of(text), Some(number), langs, identify))
        }));
        let is_sure = sheets.iter().any(|it| it.2.as_ref().is_ok_and(|it| it.layout.is_sure));
        if sheets.iter().all(|it| it.2.is_err()) {
            let error = sheets.pop().and_then(|it| it.2.err());
            return Err(error.unwrap_or_else(|| io::Error::other("the file has no text")));
        }
        let (mut tables, mut passed_over) = (VecDeque::new(), VecDeque::new());
        for (number, count, table) in sheets {
            match table {
                Ok(table) if table.layout.is_sure == is_sure => tables.push_back(table),
                _ => {
                    let ([src, trg], place) = (langs, path.display().to_string());
                    let detail = format!("sheet {} has no columns in {src} and {trg}", number + 1);
                    let loss = Loss::new(Reason::WrongLanguage, place, detail);
                    passed_over.push_back(Loss { count, ..loss });
                }
            }
        }
        Ok(Self { passed_over, ..Self::new(Format::Tables(tables), path, langs) })
    }

    fn new(mut format: Format, path: &Path, langs: [Lang; 2]) -> Self {
        let extra_columns = match &mut format {
            Format::Tables(tables) => tsv::share_extra_columns(tables.make_contiguous()),
            Format::Memory(_) | Format::Units(_) => Vec::new(),
        };
        Self {
            format,
            place: path.display().to_string(),
            langs,
            position: 0,
            extras: Extras::default(),
            extra_columns,
            passed_over: VecDeque::new(),
        }
    }

    /// The tables that are still to be read.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Table> {
        let tables = if let Format::Tables(tables) = &self.format { Some(tables) } else { None };
        tables.into_iter().flatten()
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
        let Self { format, place, langs, position, extras, passed_over, .. } = self;
        Ok(match format {
            Format::Tables(tables) => loop {
                let Some(table) = tables.front_mut() else {
                    break passed_over.pop_front().map(Err);
                };
                match table.next()? {
                    Some(row) => {
                        break Some(
                            row.map_err(|fault| Loss::new(Reason::Damaged, &*place, fault)),
                        );
                    }
                    None => drop(tables.pop_front()),
                }
            },
            Format::Units(units) => units.next().transpose()?.map(|texts| {
                let lacking = || format!("a unit has no finished {} or {}", langs[0], langs[1]);
                let pair = texts.map(ListedPair::new);
                pair.ok_or_else(|| Loss::new(Reason::WrongLanguage, &*place, lacking()))
            }),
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

/// The error for a `part` of a file that states other languages than were asked for.
pub(crate) fn other_languages(part: &str, stated: &[Lang], [src, trg]: [Lang; 2]) -> io::Error {
    let stated = Vec::from_iter(stated.iter().map(Lang::to_string)).join(" and ");
    io::Error::other(format!("the {part} says that it has {stated}, but --langs is {src},{trg}"))
}

pub(crate) fn undecodable(what: &str) -> io::Error {
    io::Error::other(format!("{what} cannot be decoded; save the file as UTF-8"))
}
