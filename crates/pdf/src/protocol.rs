//! What a reader and its worker say to each other: messages, each behind a mark and its length.

use std::io::{self, Read, Write};

use diglot_core::{Block, Reason};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Blocks and reasons are stored by position, so both ends must be of one version.
const MARK: &[u8] = concat!("diglot-pdf ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

/// The text of a PDF.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Text {
    /// What runs across the pages: the running text, and then the footnotes. Blocks have no language
    /// yet, and their white space is not yet cleaned.
    pub body: Vec<Block>,
    /// The left and the right text, if two languages stand side by side.
    pub sides: [Vec<Block>; 2],
    /// The running heads and feet, each once.
    pub running: Vec<Block>,
    /// The pages, counted from 1, that could not be decoded, or whose text is not language.
    pub bad_pages: Vec<u32>,
    /// The pages that are only pictures.
    pub scans: Vec<u32>,
    /// How many pages there are.
    pub page_count: u32,
}

/// Why a PDF gave no text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    /// The kind of loss.
    pub reason: Reason,
    /// The cause in words.
    pub detail: String,
    /// Whether the worker failed and not the file, so that another attempt may succeed.
    pub is_passing: bool,
}

impl Failure {
    pub(crate) fn new(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into(), is_passing: false }
    }

    pub(crate) fn passing(reason: Reason, detail: impl Into<String>) -> Self {
        Self { is_passing: true, ..Self::new(reason, detail) }
    }
}

/// What Tesseract found on a page.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recognised {
    pub page: u32,
    pub hocr: String,
}

/// A page in shades of grey, row by row.
#[derive(Serialize, Deserialize)]
pub(crate) struct Picture {
    pub pixels: Vec<u8>,
    pub width: usize,
    pub dpi: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// The text of a PDF, which the other requests then concern.
    Read(Vec<u8>),
    Draw(u32),
    /// The text again, with these pages in order.
    Amend(Vec<Recognised>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Text(Text),
    Picture(Option<Picture>),
    Failure(Failure),
}

pub(crate) fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    out.write_all(MARK)?;
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(&bytes)?;
    out.flush()
}

pub(crate) fn receive<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<T> {
    let (mut mark, mut length, mut bytes) = ([0; MARK.len()], [0; 8], Vec::new());
    input.read_exact(&mut mark)?;
    if mark != MARK {
        return Err(io::ErrorKind::InvalidData.into());
    }
    input.read_exact(&mut length)?;
    input.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
