//! Telling the user of the records that a command passes over.

use diglot_job::accounts::{Skipped, counted};

use super::say;

pub fn start(strict: bool) -> Skipped<'static> {
    Skipped::new(strict, &|warning| say(format_args!("warning: {warning}")))
}

pub fn report(skipped: &Skipped) {
    if let Some(reasons) = skipped.reasons() {
        say(format_args!("{} dropped: {reasons}", counted(skipped.count(), "record")));
    }
}
