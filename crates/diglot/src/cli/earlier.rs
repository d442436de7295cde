//! The corpus that `-o` would replace, which may hold the user's corrections.
//!
//! One file has no folder to keep a ledger in, so its checksum is noted in the user's cache.

use std::fs;
use std::path::{Path, PathBuf};

use diglot_core::{Draft, checksum};
use diglot_job::{At, Result, cache_folder, hash};

use super::say;

/// Puts a corpus in place. The earlier one is kept if it has been edited since diglot wrote it, or
/// if the new one has no pairs.
pub fn replace(mut draft: Draft, has_pairs: bool) -> Result<()> {
    let (path, new) = (draft.path().to_owned(), draft.checksum()?);
    let read_note = || fs::read_to_string(note(&path)?).ok()?.parse::<u64>().ok();
    let has_content = fs::metadata(&path).is_ok_and(|file| file.len() > 0);
    if let Some(old) = checksum(&path).ok().filter(|&old| has_content && old != new) {
        if read_note().is_some_and(|written| written != old) {
            keep(&path, "has been edited")?;
        } else if !has_pairs {
            keep(&path, "would be replaced by a corpus with no pairs")?;
        }
    }
    draft.publish()?;
    // A home that cannot be written to is no reason to fail.
    if let Some(note) = note(&path) {
        _ = note.parent().map(fs::create_dir_all);
        _ = Draft::write_file(note, new.to_string().as_bytes());
    }
    Ok(())
}

fn note(path: &Path) -> Option<PathBuf> {
    let name = hash(&path.canonicalize().ok()?.as_os_str().as_encoded_bytes());
    Some(cache_folder().join(format!("written-1/{name:032x}")))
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
