//! The lines of a table, read in step with the pairs that they hold.

use std::io;

use super::verbatim::Verbatim;
use super::{Content, Piece};
use crate::pairs::{ListedPair, PairReader};

pub(super) struct Lines {
    pairs: PairReader,
    /// The next pair whose lines have not been read.
    ahead: Option<ListedPair>,
    /// The number of the next line.
    line: usize,
    /// The bytes of the header, once it has been read.
    header: Option<Vec<u8>>,
}

impl Lines {
    pub fn new(pairs: PairReader) -> io::Result<Self> {
        let mut lines = Self { pairs, ahead: None, line: 1, header: None };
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
        let is_pair = self.ahead.as_ref().is_some_and(|it| it.lines.start <= line);
        let pair = if is_pair { self.advance()? } else { None };
        self.line = pair.as_ref().map_or(0, |it| it.lines.end).max(line + 1);
        (line..self.line).try_for_each(|_| input.line(&mut bytes).map(drop))?;
        let header = self.pairs.header_line();
        if header == Some(line) {
            self.header = Some(bytes.clone());
        }
        let content = match pair {
            Some(ListedPair { pair, .. }) => Content::Unit(vec![[pair.src, pair.trg]]),
            None if header >= Some(line) || bytes.trim_ascii().is_empty() => Content::Frame,
            None => Content::Unit(Vec::new()),
        };
        Ok((!bytes.is_empty()).then_some(Piece { bytes, content }))
    }

    /// A further cell, with the reason of a row or the heading of that column.
    pub fn remark(&self, row: &[u8], reason: Option<&str>) -> Option<(usize, String)> {
        let cell = reason.or((self.header.as_deref() == Some(row)).then_some("rejected"))?;
        let end = row.iter().rposition(|byte| !b"\r\n".contains(byte))? + 1;
        Some((end, format!("{}{cell}", char::from(self.pairs.separator()))))
    }
}
