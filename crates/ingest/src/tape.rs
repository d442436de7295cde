//! A stream in which a reader can look ahead, and so check a record before it moves past it.

use std::io::{self, BufRead, Read};

use memchr::memmem::Finder;

use crate::limits::MAX_RECORD;

/// Inflating is fastest with much room to write into.
const CHUNK: usize = 256 << 10;
const HUGE: usize = 8 << 20;

/// A buffered stream that stops at a fault, and goes on once the fault is taken.
pub(crate) struct Tape<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    offset: u64,
    ended: bool,
    fault: Option<io::Error>,
    resumes: bool,
}

impl<'a> Tape<'a> {
    /// A stream that ends at its first fault.
    pub fn new(input: impl Read + 'a) -> Self {
        let (input, buffer) = (Box::new(input), Vec::new());
        Self {
            input,
            buffer,
            start: 0,
            end: 0,
            offset: 0,
            ended: false,
            fault: None,
            resumes: false,
        }
    }

    /// A stream that finds its own way past a fault.
    pub fn resuming(input: impl Read + 'a) -> Self {
        Self { resumes: true, ..Self::new(input) }
    }

    /// How many bytes have been consumed.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The next `count` bytes, or those before the end or a fault.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        let ahead = self.ahead(count);
        &ahead[..count.min(ahead.len())]
    }

    /// Like `peek`, with whatever else is already at hand.
    pub fn ahead(&mut self, count: usize) -> &[u8] {
        while self.end - self.start < count && !self.ended && self.fault.is_none() {
            if self.end == self.buffer.len() {
                self.make_room();
            }
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(read) => self.end += read,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => (self.fault, self.ended) = (Some(cause), !self.resumes),
            }
        }
        &self.buffer[self.start..self.end]
    }

    fn make_room(&mut self) {
        let size = self.buffer.len();
        if size >= CHUNK && self.start > size / 4 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        } else {
            // Most files of a mirror are small, and doubling would overshoot on the largest records.
            let more = if size < 64 * CHUNK { size.max(16 << 10) } else { size / 4 };
            if size == self.buffer.capacity() {
                // A huge record is moved once, since each move leaves a hole in the address space.
                let largest = (self.start + MAX_RECORD + CHUNK).saturating_sub(size);
                self.buffer.reserve_exact(if size < HUGE { more } else { more.max(largest) });
            }
            self.buffer.resize(self.buffer.capacity().min(size + more), 0);
        }
    }

    /// How far ahead `search` first succeeds, within `limit` bytes.
    pub fn find(&mut self, limit: usize, search: impl Fn(&[u8]) -> Option<usize>) -> Option<usize> {
        let mut wanted = 1;
        loop {
            let ahead = self.ahead(wanted);
            let found = search(&ahead[..limit.min(ahead.len())]);
            if found.is_some() || ahead.len() < wanted || ahead.len() >= limit {
                return found;
            }
            wanted = limit.min(2 * ahead.len());
        }
    }

    /// Moves to the next `mark`. False if the end or a fault comes first.
    pub fn skip_to(&mut self, mark: &[u8]) -> bool {
        let finder = Finder::new(mark);
        loop {
            let ahead = self.ahead(mark.len());
            let (found, length) = (finder.find(ahead), ahead.len());
            if found.is_some() || length < mark.len() {
                self.consume(found.unwrap_or(length));
                return found.is_some();
            }
            self.consume(length + 1 - mark.len());
        }
    }

    /// Moves past the bytes that `passes` accepts, and returns the next.
    pub fn skip_while(&mut self, mut passes: impl FnMut(u8) -> bool) -> Option<u8> {
        loop {
            let ahead = self.ahead(1);
            let passed = ahead.iter().take_while(|&&byte| passes(byte)).count();
            let next = ahead.get(passed).copied();
            self.consume(passed);
            if next.is_some() || passed == 0 {
                return next;
            }
        }
    }

    /// The fault that ends what can be seen, if one does.
    pub fn take_fault(&mut self) -> Option<io::Error> {
        self.fault.take()
    }
}

impl Read for Tape<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(into)?;
        self.consume(read);
        Ok(read)
    }
}

impl BufRead for Tape<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ahead(1).is_empty()
            && let Some(fault) = self.take_fault()
        {
            return Err(fault);
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn consume(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }
}
