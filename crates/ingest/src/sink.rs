//! Where readers put what they find, and what they remember from one file of an input to the next.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;

use diglot_address::redact;
use diglot_core::{Capture, Cause, Loss, Reason};

use crate::httrack::Mirror;
use crate::item::Item;
use crate::media::Wanted;
use crate::revisits::Originals;
use crate::segments::Segments;

/// The caller wants no more.
pub(crate) struct Stop;

/// Whether to go on reading.
pub(crate) type Flow = Result<(), Stop>;

/// The caller's function, made to work with `?`.
pub(crate) struct Sink<'a> {
    caller: &'a mut dyn FnMut(Item) -> ControlFlow<()>,
    pub wanted: Wanted,
    pub originals: Originals,
    pub segments: Segments,
    pub mirror: Mirror,
}

impl<'a> Sink<'a> {
    pub fn new(caller: &'a mut dyn FnMut(Item) -> ControlFlow<()>, wanted: Wanted) -> Self {
        let (originals, segments, mirror) = Default::default();
        Self { caller, wanted, originals, segments, mirror }
    }

    pub fn record(&mut self, record: Result<Capture, Loss>) -> Flow {
        self.send(record.map_or_else(Item::Loss, Item::Capture))
    }

    pub fn lose(&mut self, reason: Reason, place: &str, detail: &str) -> Flow {
        self.record(Err(Loss::new(reason, place, detail)))
    }

    /// Reports the files that waited for an HTTrack list.
    pub fn release(&mut self) -> Flow {
        self.mirror.release().into_iter().try_for_each(|record| self.record(record))
    }

    /// Reports all the damage to one file as one warning and one loss.
    pub fn report(&mut self, file: &str, damage: Damage) -> Flow {
        let Some((offset, cause)) = damage.first else { return Ok(()) };
        let (place, count) = (format!("{file}, byte {offset}"), damage.count);
        let places = if count == 1 { "place" } else { "places" };
        let summary = format!("{count} damaged {places} in all; whatever could be read was kept");
        self.send(Item::Warning(format!("{place}: {cause} ({summary})")))?;
        let reason = if damage.over_limit { Reason::OverLimit } else { Reason::Damaged };
        let facts = if damage.is_passing { Cause::Passing } else { Cause::None };
        self.record(Err(Loss { count, ..Loss::new(reason, place, cause).because(facts) }))
    }

    /// Reports a file that failed in one place.
    pub fn fail(&mut self, file: &str, offset: u64, cause: io::Error) -> Flow {
        let mut damage = Damage::default();
        damage.note(offset, cause);
        self.report(file, damage)
    }

    /// Every item passes here, so no later stage sees the secrets of an address.
    pub fn send(&mut self, mut item: Item) -> Flow {
        match &mut item {
            Item::Capture(capture) if self.wanted != Wanted::Verbatim => conceal(&mut capture.url),
            Item::Loss(Loss { place, detail, cause, .. }) => {
                [place, detail].into_iter().for_each(conceal);
                if let Cause::MovedTo(target) = cause {
                    conceal(target);
                }
            }
            Item::Warning(warning) => conceal(warning),
            Item::Capture(_) | Item::Json { .. } => {}
        }
        if (self.caller)(item).is_break() { Err(Stop) } else { Ok(()) }
    }
}

pub(crate) fn conceal(text: &mut String) {
    if let Cow::Owned(shown) = redact(text) {
        *text = shown;
    }
}

/// The places at which one file could not be read.
#[derive(Default)]
pub(crate) struct Damage {
    first: Option<(u64, String)>,
    count: u32,
    over_limit: bool,
    /// Whether the system failed to give the bytes, which may be sound.
    is_passing: bool,
}

impl Damage {
    pub fn note(&mut self, offset: u64, cause: io::Error) {
        self.count = self.count.saturating_add(1);
        self.is_passing |= cause.raw_os_error().is_some();
        let over_limit = matches!(cause.kind(), ErrorKind::FileTooLarge | ErrorKind::OutOfMemory);
        // A limit ends the file, which matters more than what went before.
        if self.first.is_none() || over_limit {
            (self.first, self.over_limit) = (Some((offset, cause.to_string())), over_limit);
        }
    }
}
