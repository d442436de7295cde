//! The parts of a zip file, read into memory within one budget.

use std::io::{Cursor, Read};

use diglot_core::Reason;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::decode::decode_page;
use crate::refusal::Refusal;

/// The most that the text parts of one document may expand to. Pictures are never unpacked.
const MAX_UNPACKED: u64 = 256 << 20;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    budget: u64,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        let archive = ZipArchive::new(Cursor::new(bytes));
        let archive = archive.map_err(|error| Refusal::new(Reason::Damaged, error))?;
        Ok(Self { archive, budget: MAX_UNPACKED })
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    /// Counts so many bytes of text against the budget.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.budget = self.budget.checked_sub(bytes as u64).ok_or_else(too_big)?;
        Ok(())
    }

    /// The decoded text of a part; empty if there is no such part.
    pub fn text(&mut self, name: &str) -> Result<String, Refusal> {
        let damaged = |error: &dyn ToString| {
            Refusal::new(Reason::Damaged, format!("{name}: {}", error.to_string()))
        };
        let part = match self.archive.by_name(name) {
            Ok(part) if part.size() > self.budget => return Err(too_big()),
            Ok(part) => part,
            Err(ZipError::FileNotFound) => return Ok(String::new()),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err(Refusal::new(Reason::Encrypted, name));
            }
            Err(error) => return Err(damaged(&error)),
        };
        // The stated size may lie, so the budget holds while reading too.
        let mut bytes = Vec::with_capacity(part.size() as usize);
        part.take(self.budget + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        self.spend(bytes.len())?;
        Ok(String::from_utf8(bytes).unwrap_or_else(|other| decode_page(other.as_bytes())))
    }
}

fn too_big() -> Refusal {
    Refusal::new(Reason::OverLimit, "unpacks to more than 256 MiB of text")
}

/// The name in the zip file of what `href` points at from the part named `from`.
pub fn part_name(from: &str, href: &str) -> String {
    let href = percent_decode_str(href).decode_utf8_lossy();
    let mut steps: Vec<&str> =
        if href.starts_with('/') { vec![] } else { from.split('/').collect() };
    steps.pop();
    for step in href.split('/').filter(|step| !matches!(*step, "." | "")) {
        if step == ".." { _ = steps.pop() } else { steps.push(step) }
    }
    steps.join("/")
}
