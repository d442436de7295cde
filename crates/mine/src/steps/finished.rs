//! Whether the output is that of the settings and inputs as they are now.

use diglot_job::{Result, hash};
use diglot_store::StepFile;

use super::Run;

/// A hash of what was merged, that of the outside knowledge, and the files written.
type Index = (u128, u128, Vec<String>);

/// Its own key is 0, so that a later run replaces it.
fn marker(run: &Run) -> StepFile {
    run.work.keep("run", None, 0)
}

/// A hash of all that the output depends on.
pub(super) fn key(run: &Run, shards: &[StepFile]) -> u128 {
    let shards = Vec::from_iter(shards.iter().map(|file| file.key));
    hash(&(&run.settings.formats, run.settings.split, run.filter.key(), shards))
}

/// Notes that merging these shards has `written` these files.
pub(super) fn mark(run: &Run, shards: &[StepFile], written: &[String]) -> Result<()> {
    marker(run).write(|_| Ok((key(run, shards), run.outside.key, written))).map(drop)
}

/// Whether the output is what merging these shards would give.
pub(super) fn is_current(run: &Run, shards: &[StepFile]) -> bool {
    marker(run).index().is_ok_and(|(known, _, written): Index| {
        known == key(run, shards)
            && written.iter().all(|name| run.settings.output.join(name).exists())
    })
}

/// What stood for the outside knowledge, if this build has finished a run here.
pub(super) fn outside_key(run: &Run) -> Option<u128> {
    marker(run).index().ok().map(|(_, key, _): Index| key)
}
