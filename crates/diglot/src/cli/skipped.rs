//! Telling the user of the records that a command passes over.

use diglot_job::accounts::Skipped;

use super::say;

pub fn start(strict: bool) -> Skipped<'static> {
    Skipped::new(strict, &|warning| say(format_args!("warning: {warning}")))
}

pub fn report(skipped: &Skipped) {
    skipped.reasons().iter().for_each(|reasons| say(format_args!("Records dropped: {reasons}")));
}
