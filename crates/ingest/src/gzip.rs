//! Gzip files, read past damage.
//!
//! flate2's reader of many members stops at the first bad one. Here a member is held back until its
//! checksum holds, and after a bad one the next is sought from where the bad one began, since a
//! decoder that has gone astray runs on into its neighbours.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};

use flate2::{Decompress, FlushDecompress, Status};
use memchr::memmem;

use crate::tape::Tape;

/// The magic number, and the only method there is.
pub(crate) const MAGIC: &[u8] = b"\x1f\x8b\x08";

/// How much of a member is held back, before and after inflating.
const HELD: usize = 2 << 20;

/// The content of all members. Each bad stretch is one error, after which reading goes on.
pub(crate) struct Members<'a> {
    input: Tape<'a>,
    /// The member under way, and where it began.
    member: Option<(Decompress, u64)>,
    /// A buffer of `HELD` bytes, and how many of them are content.
    held: Cursor<Vec<u8>>,
    length: usize,
    fault: Option<io::Error>,
}

impl<'a> Members<'a> {
    pub fn new(input: Tape<'a>) -> Self {
        Self { input, member: None, held: Cursor::new(vec![0; HELD]), length: 0, fault: None }
    }

    /// Inflates up to the end of a member or of the buffer. False at the end of the file.
    fn advance(&mut self) -> bool {
        // Tape archivers pad with zeros.
        if self.member.is_none() && self.input.skip_while(|byte| byte == 0).is_none() {
            self.fault = self.input.take_fault();
            return self.fault.is_some();
        }
        let fresh = || (Decompress::new_gzip(15), self.input.offset());
        let (mut inflater, began) = self.member.take().unwrap_or_else(fresh);
        self.held.set_position(0);
        self.length = 0;
        let mut used = 0;
        let is_cut = loop {
            let before = (inflater.total_in(), inflater.total_out());
            let input = &self.input.ahead(used + 1)[used..];
            let is_cut = input.is_empty();
            let room = &mut self.held.get_mut()[self.length..];
            let status = inflater.decompress(input, room, FlushDecompress::None);
            used += (inflater.total_in() - before.0) as usize;
            self.length += (inflater.total_out() - before.1) as usize;
            match status {
                Ok(Status::StreamEnd) => {}
                Ok(_) if self.length == HELD || used >= HELD => {
                    self.member = Some((inflater, began))
                }
                Ok(_) if before != (inflater.total_in(), inflater.total_out()) => continue,
                _ => break is_cut,
            }
            self.input.consume(used);
            return true;
        };
        let skipped = self.input.peek(1).len();
        self.input.consume(skipped);
        let is_last = !self.input.skip_to(MAGIC);
        // What precedes a cut is sound, and so is the start of a file that was gzipped whole.
        // Otherwise the last record begun is the likeliest to be garbled.
        if !(is_last && (is_cut || began == 0)) {
            let content = &self.held.get_ref()[..self.length];
            self.length = memmem::rfind(content, b"\nWARC/").map_or(0, |end| end + 1);
        }
        let (kind, state) = match is_cut && is_last {
            true => (ErrorKind::UnexpectedEof, "cut short"),
            false => (ErrorKind::InvalidData, "corrupt"),
        };
        let own = io::Error::new(kind, format!("the gzip member at byte {began} is {state}"));
        self.fault = is_last.then(|| self.input.take_fault()).flatten().or(Some(own));
        true
    }
}

impl Read for Members<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.held.position() as usize == self.length {
            if let Some(fault) = self.fault.take() {
                return Err(fault);
            } else if !self.advance() {
                return Ok(0);
            }
        }
        let count = into.len().min(self.length - self.held.position() as usize);
        self.held.read(&mut into[..count])
    }
}
