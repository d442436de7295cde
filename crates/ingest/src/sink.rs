//! Where readers put what they find.

use std::io;
use std::ops::ControlFlow;

use diglot_core::{Capture, Loss, Reason};

use crate::{Item, MAX_RECORD};

/// Why a reader stopped before the end.
pub(crate) enum Halt {
    /// The caller wants no more.
    Asked,
    /// The stream failed.
    Unreadable(io::Error),
}

impl From<io::Error> for Halt {
    fn from(cause: io::Error) -> Self {
        Self::Unreadable(cause)
    }
}

/// The caller's function, made to work with `?`.
pub(crate) struct Sink<'a>(&'a mut dyn FnMut(Item) -> ControlFlow<()>);

impl<'a> Sink<'a> {
    pub fn new(sink: &'a mut dyn FnMut(Item) -> ControlFlow<()>) -> Self {
        Self(sink)
    }

    pub fn record(&mut self, record: Result<Capture, Loss>) -> Result<(), Halt> {
        self.send(record.map_or_else(Item::Loss, Item::Capture))
    }

    pub fn lose(&mut self, reason: Reason, place: &str, detail: &str) -> Result<(), Halt> {
        self.record(Err(Loss::new(reason, place, detail)))
    }

    /// Counts and reports a stream that failed part of the way through.
    pub fn survive(&mut self, place: &str, outcome: Result<(), Halt>) -> Result<(), Halt> {
        let Err(Halt::Unreadable(cause)) = outcome else { return outcome };
        self.lose(Reason::Damaged, place, &cause.to_string())?;
        self.send(Item::Warning(format!("{place} could not be read to its end: {cause}")))
    }

    fn send(&mut self, item: Item) -> Result<(), Halt> {
        if (self.0)(item).is_break() { Err(Halt::Asked) } else { Ok(()) }
    }
}

/// The loss of a record that is larger than [`MAX_RECORD`].
pub(crate) fn too_large(place: &str) -> Loss {
    Loss::new(Reason::OverLimit, place, format!("larger than {} MiB", MAX_RECORD >> 20))
}
