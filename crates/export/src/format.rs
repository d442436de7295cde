//! The formats of a corpus, and their names.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use diglot_core::Lang;
use serde::{Deserialize, Serialize};

use crate::compression::Compression;

/// A format for sentence pairs, such as `tmx`, `moses.gz` or `parquet`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Format {
    pub(crate) layout: Layout,
    pub(crate) compression: Compression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Tmx,
    Xliff,
    Tsv,
    Moses,
    Jsonl,
    Sent,
    Documents,
    Context,
    Parquet,
    Xlsx,
    Dataset,
}

const LAYOUTS: [(Layout, &str); 11] = [
    (Layout::Tmx, "tmx"),
    (Layout::Xliff, "xliff"),
    (Layout::Tsv, "tsv"),
    (Layout::Moses, "moses"),
    (Layout::Jsonl, "jsonl"),
    (Layout::Sent, "sent"),
    (Layout::Documents, "documents"),
    (Layout::Context, "context"),
    (Layout::Parquet, "parquet"),
    (Layout::Xlsx, "xlsx"),
    (Layout::Dataset, "dataset"),
];

/// Extensions that promise a certain format, unlike `.txt` or `.out`.
const PROMISES: &str = "7z arrow br bz2 csv db doc docx epub feather htm html json lz4 md mo ods odt \
    parquet pdf po pot pptx rtf sdltm sdlxliff sqlite tar tbx tgz tmx ttx xlf xliff xls xlsx xml xz \
    yaml yml zip";

/// The format that a file's name promises, under any compression.
pub fn promised_format(path: &Path) -> Option<&'static str> {
    let name = path.to_string_lossy().to_ascii_lowercase();
    let extension = Compression::split(&name).0.rsplit_once('.')?.1;
    PROMISES.split(' ').find(|&known| known == extension)
}

/// A name that is no format's.
#[derive(Debug)]
pub struct ParseFormatError(String);

impl fmt::Display for ParseFormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = LAYOUTS.map(|(_, name)| name).join(", ");
        write!(
            f,
            "`{}` is no format; expected one of {names}, of which all but the last three may end in .gz or .zst",
            self.0
        )
    }
}

impl std::error::Error for ParseFormatError {}

impl Format {
    /// Uncompressed TMX.
    pub const TMX: Self = Self { layout: Layout::Tmx, compression: Compression::None };
    /// Uncompressed TSV.
    pub const TSV: Self = Self { layout: Layout::Tsv, compression: Compression::None };
    /// A folder of Parquet files with a card. A [`PairWriter`](crate::PairWriter) writes one of the files.
    pub const DATASET: Self = Self { layout: Layout::Dataset, compression: Compression::None };

    /// The format for a file: `chosen`, or else the one that its name ends in, or else TSV. A name
    /// that ends in `.gz` or `.zst` asks for compression in any case.
    pub fn for_file(path: &Path, chosen: Option<Self>) -> Self {
        let name = path.to_string_lossy().to_ascii_lowercase();
        let (stem, compression) = Compression::split(&name);
        let stem =
            stem.strip_suffix(".jsonl").filter(|it| it.ends_with(".context")).unwrap_or(stem);
        let named = stem.rsplit_once('.').and_then(|(_, extension)| extension.parse().ok());
        let format = chosen.or(named).unwrap_or(Self::TSV);
        match format.compression {
            Compression::None if format.is_text() => Self { compression, ..format },
            _ => format,
        }
    }

    /// What the names of its files end in: one, or for Moses one a language.
    pub fn extensions(self, langs: [Lang; 2]) -> Vec<String> {
        match self.layout {
            Layout::Moses => {
                langs.map(|lang| format!("{lang}{}", self.compression.suffix())).into()
            }
            Layout::Xliff => vec![format!("xlf{}", self.compression.suffix())],
            Layout::Context => vec![format!("context.jsonl{}", self.compression.suffix())],
            _ => vec![self.to_string()],
        }
    }

    /// Whether it holds the texts of page pairs, and not sentence pairs.
    pub fn holds_pages(self) -> bool {
        matches!(self.layout, Layout::Documents | Layout::Context)
    }

    /// Whether it holds those as beads.
    pub fn holds_beads(self) -> bool {
        self.layout == Layout::Context
    }

    /// Whether one unit can hold more than two languages.
    pub fn is_multilingual(self) -> bool {
        self.layout == Layout::Tmx
    }

    /// Whether it can be shown on a terminal.
    pub fn is_printable(self) -> bool {
        self.is_text() && self.compression == Compression::None
    }

    fn is_text(self) -> bool {
        !matches!(self.layout, Layout::Parquet | Layout::Xlsx | Layout::Dataset)
    }
}

impl FromStr for Format {
    type Err = ParseFormatError;

    fn from_str(text: &str) -> Result<Self, ParseFormatError> {
        let lower = text.trim().to_ascii_lowercase();
        let (name, compression) = Compression::split(&lower);
        let name = if name == "xlf" { "xliff" } else { name };
        let known = LAYOUTS.iter().find(|(_, known)| *known == name);
        let format = known.map(|&(layout, _)| Self { layout, compression });
        let is_sound = |format: &Self| format.is_text() || compression == Compression::None;
        format.filter(is_sound).ok_or_else(|| ParseFormatError(text.to_owned()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", LAYOUTS[self.layout as usize].1, self.compression.suffix())
    }
}

impl TryFrom<String> for Format {
    type Error = ParseFormatError;

    fn try_from(text: String) -> Result<Self, ParseFormatError> {
        text.parse()
    }
}

impl From<Format> for String {
    fn from(format: Format) -> Self {
        format.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back_and_only_text_is_compressed() {
        for (_, name) in LAYOUTS {
            assert_eq!(name.parse::<Format>().unwrap().to_string(), name);
        }
        assert_eq!("Moses.ZST".parse::<Format>().unwrap().to_string(), "moses.zst");
        assert!("xlsx.gz".parse::<Format>().is_err());
        let of = |name, chosen| Format::for_file(Path::new(name), chosen).to_string();
        assert_eq!(
            [of("a.TMX.gz", None), of("a.txt", None), of("a.gz", Some(Format::TMX))],
            ["tmx.gz", "tsv", "tmx.gz"]
        );
    }
}
