//! Files with a record on each line.

use std::io::BufRead;

use diglot_core::{Capture, Loss, Reason};
use memchr::memchr2;

use crate::item::Item;
use crate::limits::{MAX_RECORD, too_large};
use crate::sink::{Damage, Flow, Sink};
use crate::tape::Tape;

pub(crate) const BOM: &[u8] = b"\xef\xbb\xbf";

/// Why a record is not a capture.
pub(crate) enum Refusal {
    /// It is malformed, and is known only by its position.
    Malformed(String),
    Lost(Loss),
}

/// Spells out where a record stands, which few records need.
pub(crate) type Place<'a> = &'a dyn Fn() -> String;

pub(crate) fn item(record: Result<Capture, Refusal>, place: Place) -> Item {
    match record {
        Ok(capture) => Item::Capture(capture),
        Err(Refusal::Malformed(cause)) => Item::Loss(Loss::new(Reason::Damaged, place(), cause)),
        Err(Refusal::Lost(loss)) => Item::Loss(loss),
    }
}

/// Moves past the next line, and returns what `read` makes of it. `None` if it is too long.
pub(crate) fn next<T>(input: &mut Tape, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
    let end = input.find(MAX_RECORD + 1, |bytes| memchr2(b'\n', b'\r', bytes));
    let line = input.peek(end.unwrap_or(MAX_RECORD + 1));
    let length = line.len();
    let result = (length <= MAX_RECORD).then(|| read(line.strip_prefix(BOM).unwrap_or(line)));
    input.consume(length);
    input.skip_while(|byte| byte != b'\n' && byte != b'\r');
    let ending = input.peek(2);
    let ending = if ending == b"\r\n" { 2 } else { ending.len().min(1) };
    input.consume(ending);
    result
}

/// Reads each line that is not blank with `parse`.
pub(crate) fn read(
    input: &mut Tape,
    file: &str,
    sink: &mut Sink,
    parse: impl Fn(&[u8], Place) -> Item,
) -> Flow {
    let (mut damage, mut number) = (Damage::default(), 0_u64);
    loop {
        if input.peek(1).is_empty() {
            let Some(fault) = input.take_fault() else { return sink.report(file, damage) };
            damage.note(input.offset(), fault);
            continue;
        }
        number += 1;
        let place = || format!("{file}, line {number}");
        match next(input, |line| (!line.trim_ascii().is_empty()).then(|| parse(line, &place))) {
            None => sink.record(Err(too_large(&place())))?,
            Some(Some(item)) => sink.send(item)?,
            Some(None) => {}
        }
    }
}
