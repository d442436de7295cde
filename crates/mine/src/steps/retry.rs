//! Work that rests on passing trouble, and so must not count as done.

use diglot_job::Result;
use diglot_job::outside::Unanswered;

use super::plan::Plan;
use super::spill::Index;
use super::{Run, read};

/// Asks the translator for what it once left blank. If it has an answer now, all that was learned
/// and mined without that is discarded.
pub(super) fn blanks(run: &Run) -> Result<()> {
    let unanswered = Unanswered::read(run.work.folder())?;
    if !run.outside.answers(&unanswered)? {
        return Ok(());
    }
    for step in ["learn", "pool", "mine", "compare", "gather", "dedup", "render"] {
        run.work.find(step)?.iter().try_for_each(|file| file.discard())?;
    }
    unanswered.forget()
}

/// The warning for the sentences that are still blank.
pub(super) fn warning(run: &Run) -> Result<Option<String>> {
    let count = Unanswered::read(run.work.folder())?.count();
    Ok(Unanswered::warning(count).filter(|_| run.outside.knowledge().translator.is_some()))
}

/// Makes a finished run on a cluster unfinished again, if its tasks may do better this time.
pub(crate) fn reopen(run: &Run) -> Result<()> {
    let plan = Plan::open(run)?;
    if !plan.is_provisional() && warning(run)?.is_none() {
        return Ok(());
    }
    plan.discard()?;
    for file in read::files(run)? {
        if file.index::<Index>()?.tally.is_provisional {
            file.discard()?;
        }
    }
    Ok(())
}
