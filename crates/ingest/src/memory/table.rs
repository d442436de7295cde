//! The lines of a table, read in step with the pairs that they hold.

use std::io;

use super::verbatim::Verbatim;
use super::{Content, Piece};
use crate::pairs::tsv::Place;
use crate::pairs::{ListedPair, PairReader};

pub(super) struct Lines {
    pairs: PairReader,
    /// The next pair whose lines have not been read.
    ahead: Option<ListedPair>,
    /// The number of the next line.
    line: usize,
    header: Option<Place>,
    separator: char,
    /// The cells before that of a reason.
    width: usize,
}

impl Lines {
    pub fn new(pairs: PairReader) -> io::Result<Self> {
        let layout = pairs.tables().next().map(|table| &table.layout);
        let header = layout.and_then(|it| it.header.clone());
        let header = header.map(|(lines, cells)| Place { sheet: 0, lines, width: cells.len() });
        let (separator, width) = layout.map_or(('\t', 0), |it| (it.separator.into(), it.widest));
        let mut lines = Self { pairs, ahead: None, line: 1, header, separator, width };
        lines.advance()?;
        Ok(lines)
    }

    fn advance(&mut self) -> io::Result<Option<ListedPair>> {
        loop {
            match self.pairs.read()? {
                Some(Err(_)) => {}
                next => return Ok(std::mem::replace(&mut self.ahead, next.and_then(Result::ok))),
            }
        }
    }

    pub fn read(&mut self, input: &mut Verbatim) -> io::Result<Option<Piece>> {
        let (mut bytes, line) = (Vec::new(), self.line);
        let is_pair = self.ahead.as_ref().is_some_and(|it| it.place.lines.start <= line);
        let pair = if is_pair { self.advance()? } else { None };
        let header = self.header.as_ref().filter(|it| it.lines.start >= line);
        let place =
            pair.as_ref().map(|it| &it.place).or(header.filter(|it| it.lines.start == line));
        let place = place.cloned().unwrap_or_default();
        self.line = place.lines.end.max(line + 1);
        (line..self.line).try_for_each(|_| input.line(&mut bytes).map(drop))?;
        let content = match pair {
            Some(ListedPair { pair, .. }) => Content::Unit(vec![[pair.src, pair.trg]]),
            None if header.is_some() || bytes.trim_ascii().is_empty() => Content::Frame,
            None => Content::Unit(Vec::new()),
        };
        Ok((!bytes.is_empty()).then_some(Piece { bytes, content, place }))
    }

    /// The heading of the reasons, if a frame is the header.
    pub fn heading(&self, frame: &Piece) -> Option<(usize, String)> {
        (frame.place.width > 0).then(|| self.remark(frame, "rejected"))
    }

    /// A further cell, after any empty ones that a short row lacks.
    pub fn remark(&self, Piece { bytes, place, .. }: &Piece, cell: &str) -> (usize, String) {
        let end = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |at| at + 1);
        let gap = self.separator.to_string().repeat(1 + self.width.saturating_sub(place.width));
        (end, gap + cell)
    }
}
