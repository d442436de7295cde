//! The rows of a workbook. They have no bytes of their own, so it is copied once all are judged.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use diglot_core::Lang;

use super::{Content, Piece};
use crate::pairs::tsv::Place;
use crate::pairs::{Identify, ListedPair, PairReader};
use crate::text::unpacked;
use crate::workbook::Workbook;
use crate::workbook::rewrite::Rejected;

pub(super) struct Sheets {
    workbook: Workbook,
    pairs: PairReader,
    /// By sheet.
    rejected: BTreeMap<usize, Rejected>,
    /// Rows that hold no pair, and are still to be counted.
    unread: u32,
}

impl Sheets {
    pub fn open(path: &Path, langs: [Lang; 2], identify: Identify) -> io::Result<Self> {
        let mut workbook = Workbook::open(unpacked(path)?)?;
        let pairs = PairReader::of_sheets(workbook.texts()?, path, langs, identify)?;
        let rejected = BTreeMap::from_iter(pairs.tables().map(|table| {
            let header = table.layout.header.as_ref().map_or(0, |(lines, _)| lines.start);
            (table.sheet, Rejected { header, column: table.layout.widest, rows: BTreeMap::new() })
        }));
        Ok(Self { workbook, pairs, rejected, unread: 0 })
    }

    pub fn read(&mut self) -> io::Result<Option<Piece>> {
        while self.unread == 0 {
            match self.pairs.read()? {
                Some(Ok(ListedPair { pair, place, .. })) => {
                    let content = Content::Unit(vec![[pair.src, pair.trg]]);
                    return Ok(Some(Piece { bytes: Vec::new(), content, place }));
                }
                Some(Err(loss)) => self.unread = loss.count,
                None => return Ok(None),
            }
        }
        self.unread -= 1;
        Ok(Some(Piece::new(Vec::new(), Content::Unit(Vec::new()))))
    }

    pub fn reject(&mut self, place: &Place, reason: &str) {
        let sheet = self.rejected.entry(place.sheet).or_default();
        sheet.rows.insert(place.lines.start, format!("{reason} in row {}", place.lines.start));
        sheet.column = sheet.column.max(place.width);
    }

    /// The workbook without its rejects, and one of those.
    pub fn divide(mut self) -> io::Result<[Vec<u8>; 2]> {
        self.workbook.divide(&self.rejected)
    }
}
