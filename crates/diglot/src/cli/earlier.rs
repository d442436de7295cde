//! The corpus that `-o` would replace, which may hold the user's corrections.
//!
//! One file has no folder to keep a ledger in, so the user's cache has an empty file named for the
//! checksum of each corpus that diglot wrote.

use std::fs;
use std::path::{Path, PathBuf};

use diglot_core::{Draft, checksum};
use diglot_job::{At, Result, cache_folder};

use super::output::has_content;
use super::say;

/// Puts a corpus in place. The earlier file is kept unless it is just as diglot wrote it, and also
/// if the new one has no pairs.
pub fn replace(mut draft: Draft, has_pairs: bool) -> Result<()> {
    let (path, new) = (draft.path().to_owned(), draft.checksum()?);
    if let Some(old) = checksum(&path).ok().filter(|&old| has_content(&path) && old != new) {
        if !note(old).exists() {
            keep(&path, "is not as diglot wrote it")?;
        } else if !has_pairs {
            keep(&path, "would be replaced by a corpus with no pairs")?;
        }
    }
    draft.publish()?;
    // Without the note, the next run only keeps one copy too many.
    _ = note(new).parent().map(fs::create_dir_all);
    _ = fs::write(note(new), "");
    Ok(())
}

/// Removes a file that this run does not write again, if it is just as diglot wrote it.
pub fn remove(path: &Path) -> Result<()> {
    let is_own = checksum(path).is_ok_and(|old| note(old).exists());
    if is_own { fs::remove_file(path).at(path) } else { Ok(()) }
}

fn note(checksum: u64) -> PathBuf {
    cache_folder().join(format!("written-1/{checksum:016x}"))
}

/// Copies `a.tmx` to `kept-1.a.tmx`, or the next free number.
fn keep(path: &Path, why: &str) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut names = (1_u64..).map(|number| path.with_file_name(format!("kept-{number}.{name}")));
    let kept = names.find(|kept| kept.symlink_metadata().is_err()).unwrap_or_default();
    // A copy leaves the file in place, with its permissions, should the run be killed now.
    fs::copy(path, &kept).at(&kept)?;
    say(format_args!("warning: {} {why}, and so is kept as {}", path.display(), kept.display()));
    Ok(())
}
