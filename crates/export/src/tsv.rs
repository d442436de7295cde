//! Tab-separated tables: a header, then one unquoted line a row.

use std::io::{self, Write};

use diglot_core::{Loss, PagePair, SentencePair};

use crate::escape;

/// Writes sentence pairs. The first four columns are Bitextor's.
pub struct TsvWriter<W>(W);

impl<W: Write> TsvWriter<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        Self::with_columns(out, &[])
    }

    /// Writes a header that ends with further columns, which [`Self::write_with`] fills.
    pub fn with_columns(mut out: W, names: &[String]) -> io::Result<Self> {
        out.write_all(b"src_url\ttrg_url\tsrc_text\ttrg_text\tscore\tid\tbead\tflags\tcount")?;
        end_row(&mut out, names)?;
        Ok(Self(out))
    }

    /// Writes one pair, under the addresses of its best-scored origin.
    pub fn write(&mut self, id: u64, pair: &SentencePair) -> io::Result<()> {
        self.write_with(id, pair, &[])
    }

    /// Writes one pair and its cells in the further columns.
    pub fn write_with(&mut self, id: u64, pair: &SentencePair, cells: &[String]) -> io::Result<()> {
        let SentencePair { src, trg, score, bead, count, .. } = pair;
        let (src_url, trg_url) =
            pair.origins.first().map_or(("", ""), |origin| (&origin.src_url, &origin.trg_url));
        leading_cells(&mut self.0, &[src_url, trg_url, src, trg])?;
        let flags = list(pair.flags.names());
        write!(self.0, "{score:.3}\t{id:016x}\t{}:{}\t{flags}\t{count}", bead.0, bead.1)?;
        end_row(&mut self.0, cells)
    }
}

/// Writes page pairs in the order given.
pub fn write_page_pairs(mut out: impl Write, pairs: &[PagePair]) -> io::Result<()> {
    out.write_all(b"src_url\ttrg_url\tscore\tevidence\n")?;
    pairs.iter().try_for_each(|pair| {
        leading_cells(&mut out, &[&pair.src_url, &pair.trg_url])?;
        writeln!(out, "{:.3}\t{}", pair.score, list(pair.evidence.names()))
    })
}

/// Writes what was dropped, so that it can be looked up by address or by text.
pub struct LossWriter<W>(W);

impl<W: Write> LossWriter<W> {
    /// Writes the header.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(b"langs\treason\tplace\tdetail\tcount\n")?;
        Ok(Self(out))
    }

    /// Writes one loss. `langs` names the corpus that it is missing from, and is empty for all.
    pub fn write(&mut self, langs: &str, loss: &Loss) -> io::Result<()> {
        leading_cells(&mut self.0, &[langs, loss.reason.name(), &loss.place, &loss.detail])?;
        writeln!(self.0, "{}", loss.count)
    }
}

/// Writes one row of any table.
pub fn write_row(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    let (last, others) = cells.split_last().unwrap_or((&"", &[]));
    leading_cells(out, others)?;
    escape::cell(out, last)?;
    out.write_all(b"\n")
}

fn leading_cells(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    cells.iter().try_for_each(|cell| {
        escape::cell(out, cell)?;
        out.write_all(b"\t")
    })
}

fn end_row(out: &mut impl Write, cells: &[String]) -> io::Result<()> {
    for cell in cells {
        out.write_all(b"\t")?;
        escape::cell(out, cell)?;
    }
    out.write_all(b"\n")
}

fn list(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(",")
}
