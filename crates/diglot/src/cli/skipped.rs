//! Telling the user of the records that a command passes over.

use super::say;
use crate::{Dropped, Error, Loss, Stage};

pub struct Skipped {
    strict: bool,
    dropped: Dropped,
    warned_of: String,
}

impl Skipped {
    pub fn new(strict: bool) -> Self {
        Self { strict, dropped: Dropped::default(), warned_of: String::new() }
    }

    pub fn warn(&mut self, warning: String) {
        say(format_args!("warning: {warning}"));
        self.warned_of = warning;
    }

    pub fn add(&mut self, loss: Loss) -> Result<(), Error> {
        if loss.reason.is_fault() && self.strict {
            return Err(Error::Strict(loss));
        } else if loss.reason.is_fault() && !self.warned_of.starts_with(&loss.place) {
            say(format_args!("warning: skipped {}: {}", loss.place, loss.detail));
        }
        self.dropped.add(&loss);
        Ok(())
    }

    pub fn report(&self) {
        if self.dropped.total(Stage::Record) > 0 {
            say(format_args!("Records dropped: {}", self.dropped.describe(Stage::Record)));
        }
    }
}
