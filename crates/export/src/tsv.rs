//! Tab-separated tables: a header, then one unquoted line a row.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use diglot_core::{Document, Loss, PagePair, SentencePair};

use crate::{escape, figures};

/// The columns of sentence pairs. The first four are Bitextor's.
pub(crate) const COLUMNS: [&str; 9] =
    ["src_url", "trg_url", "src_text", "trg_text", "score", "id", "bead", "flags", "count"];
/// What Parquet and XLSX add to those.
pub(crate) const DATE_COLUMNS: [&str; 2] = ["src_date", "trg_date"];
/// It follows even the columns of the user's own table, so that those keep their places.
pub(crate) const LAST_COLUMN: &str = "licence";
/// The columns of Bitextor's `sent`, in which the score is named after the aligner.
pub(crate) const SENT_COLUMNS: [&str; 8] = [
    "src_url",
    "trg_url",
    "src_text",
    "trg_text",
    "diglot_score",
    "length_ratio",
    "src_num_tokens",
    "trg_num_tokens",
];
/// The columns of Bitextor's `documents`.
pub(crate) const DOCUMENT_COLUMNS: [&str; 4] = ["src_url", "trg_url", "src_doc", "trg_doc"];
/// The columns that [`write_page_pair`] fills.
pub const PAGE_COLUMNS: [&str; 4] = ["src_url", "trg_url", "score", "evidence"];
/// The columns that [`write_loss`] fills.
pub const LOSS_COLUMNS: [&str; 5] = ["langs", "reason", "place", "detail", "count"];

/// Writes one pair, under the addresses of its best-scored origin.
pub(crate) fn write_pair(
    out: &mut impl Write,
    id: u64,
    pair: &SentencePair,
    extra: &[String],
) -> io::Result<()> {
    let (SentencePair { src, trg, score, bead, count, .. }, [src_url, trg_url]) =
        (pair, pair.urls());
    leading_cells(out, &[src_url, trg_url, src, trg])?;
    figures::score(out, *score)?;
    out.write_all(b"\t")?;
    figures::id(out, id)?;
    out.write_all(b"\t")?;
    figures::bead(out, *bead)?;
    out.write_all(b"\t")?;
    leading_cells(out, &[&list(pair.flags.names())])?;
    figures::count(out, *count)?;
    for cell in last_cells(pair, extra) {
        out.write_all(b"\t")?;
        escape::cell(out, cell)?;
    }
    out.write_all(b"\n")
}

fn last_cells<'a>(pair: &'a SentencePair, extra: &'a [String]) -> impl Iterator<Item = &'a str> {
    extra.iter().map(String::as_str).chain([pair.licence.as_deref().unwrap_or_default()])
}

/// The cells of a pair in the [`COLUMNS`], the [`DATE_COLUMNS`], the extra ones and the last.
pub(crate) fn dated_cells(id: u64, pair: &SentencePair, extra: &[String]) -> Vec<String> {
    let (SentencePair { src, trg, score, bead, count, .. }, [src_url, trg_url]) =
        (pair, pair.urls());
    let figures = [
        format!("{score:.3}"),
        format!("{id:016x}"),
        format!("{}:{}", bead.0, bead.1),
        list(pair.flags.names()),
        count.to_string(),
    ];
    let dates = pair.dates.iter().map(|date| date.as_deref().unwrap_or_default());
    let texts = [src_url, trg_url, src, trg].into_iter().map(escape::clean);
    texts.chain(figures).chain(dates.chain(last_cells(pair, extra)).map(escape::clean)).collect()
}

pub(crate) fn write_sent(out: &mut impl Write, pair: &SentencePair) -> io::Result<()> {
    let (SentencePair { src, trg, score, .. }, [src_url, trg_url]) = (pair, pair.urls());
    leading_cells(out, &[src_url, trg_url, src, trg])?;
    let ratio = src.chars().count() as f64 / trg.chars().count().max(1) as f64;
    let [src_tokens, trg_tokens] = [src, trg].map(|text| text.split_whitespace().count());
    writeln!(out, "{score:.3}\t{ratio:.3}\t{src_tokens}\t{trg_tokens}")
}

/// Writes two pages, each a block a line in base64.
pub(crate) fn write_documents(out: &mut impl Write, pages: [&Document; 2]) -> io::Result<()> {
    let [src, trg] = pages.map(|page| {
        BASE64_STANDARD
            .encode(page.blocks.iter().flat_map(|it| [&it.text, "\n"]).collect::<String>())
    });
    write_row(out, &[&pages[0].url, &pages[1].url, &src, &trg])
}

/// Writes one page pair.
pub fn write_page_pair(out: &mut impl Write, pair: &PagePair) -> io::Result<()> {
    sheet_cells(out, &[&pair.src_url, &pair.trg_url])?;
    writeln!(out, "{:.3}\t{}", pair.score, list(pair.evidence.names()))
}

/// Writes one loss. `langs` names the corpus that it is missing from, and is empty for all.
pub fn write_loss(out: &mut impl Write, langs: &str, loss: &Loss) -> io::Result<()> {
    sheet_cells(out, &[langs, loss.reason.name(), &loss.place, &loss.detail])?;
    figures::count(out, loss.count)?;
    out.write_all(b"\n")
}

/// Writes one row of any table.
pub fn write_row(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    let (last, others) = cells.split_last().unwrap_or((&"", &[]));
    leading_cells(out, others)?;
    escape::cell(out, last)?;
    out.write_all(b"\n")
}

/// Writes one row of a table that people open in a spreadsheet.
pub fn write_sheet_row(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    let (last, others) = cells.split_last().unwrap_or((&"", &[]));
    sheet_cells(out, others)?;
    escape::sheet_cell(out, last)?;
    out.write_all(b"\n")
}

fn sheet_cells(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    cells.iter().try_for_each(|cell| {
        escape::sheet_cell(out, cell)?;
        out.write_all(b"\t")
    })
}

fn leading_cells(out: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    cells.iter().try_for_each(|cell| {
        escape::cell(out, cell)?;
        out.write_all(b"\t")
    })
}

pub(crate) fn list(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(",")
}
