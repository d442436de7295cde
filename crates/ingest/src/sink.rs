//! Where readers put what they find, and what they remember from one file of an input to the next.

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;

use diglot_core::{Capture, Loss, Reason};

use crate::httrack::Mirror;
use crate::item::Item;
use crate::media::Wanted;
use crate::revisits::Originals;

/// The caller wants no more.
pub(crate) struct Stop;

/// Whether to go on reading.
pub(crate) type Flow = Result<(), Stop>;

/// The caller's function, made to work with `?`.
pub(crate) struct Sink<'a> {
    caller: &'a mut dyn FnMut(Item) -> ControlFlow<()>,
    pub wanted: Wanted,
    pub originals: Originals,
    pub mirror: Mirror,
}

impl<'a> Sink<'a> {
    pub fn new(caller: &'a mut dyn FnMut(Item) -> ControlFlow<()>, wanted: Wanted) -> Self {
        Self { caller, wanted, originals: Originals::default(), mirror: Mirror::default() }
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
        self.record(Err(Loss { count, ..Loss::new(reason, place, cause) }))
    }

    /// Reports a file that failed in one place.
    pub fn fail(&mut self, file: &str, offset: u64, cause: io::Error) -> Flow {
        let mut damage = Damage::default();
        damage.note(offset, cause);
        self.report(file, damage)
    }

    pub fn send(&mut self, item: Item) -> Flow {
        if (self.caller)(item).is_break() { Err(Stop) } else { Ok(()) }
    }
}

/// The places at which one file could not be read.
#[derive(Default)]
pub(crate) struct Damage {
    first: Option<(u64, String)>,
    count: u32,
    over_limit: bool,
}

impl Damage {
    pub fn note(&mut self, offset: u64, cause: io::Error) {
        self.count = self.count.saturating_add(1);
        let over_limit = matches!(cause.kind(), ErrorKind::FileTooLarge | ErrorKind::OutOfMemory);
        // A limit ends the file, which matters more than what went before.
        if self.first.is_none() || over_limit {
            (self.first, self.over_limit) = (Some((offset, cause.to_string())), over_limit);
        }
    }
}
