//! What an INPUT is: an address, a stream, or a file or folder that can be stamped.

use std::fs;
use std::hash::Hash;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use diglot_address::redact;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::error::{At, Error, Result};

/// The address that an input is, if it is one.
pub fn address(input: &Path) -> Option<&str> {
    let is_web = |text: &&str| {
        text.split_once("://")
            .is_some_and(|(scheme, _)| matches!(&*scheme.to_ascii_lowercase(), "http" | "https"))
    };
    input.to_str().filter(is_web)
}

/// An input as it may be shown or recorded.
pub fn shown(input: &Path) -> PathBuf {
    let address = input.to_str().filter(|text| text.contains("://"));
    address.map_or_else(|| input.to_owned(), |address| redact(address).into_owned().into())
}

/// Some inputs in a few words.
pub fn subject(inputs: &[PathBuf]) -> String {
    let (named, others) = inputs.split_at(inputs.len().min(3));
    let named = named.iter().map(|input| shown(input).display().to_string());
    let more = (!others.is_empty()).then(|| format!("and {} more", others.len()));
    Vec::from_iter(named.chain(more)).join(", ")
}

/// Whether an input can be read only once.
pub fn is_stream(input: &Path) -> bool {
    input == "-" || fs::metadata(input).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds a mistyped name, and an output folder that would be read as input.
pub fn check(input: &Path, output: &Path) -> Result<()> {
    if is_stream(input) {
        return Ok(());
    }
    let root = fs::canonicalize(input).at(input)?;
    // The output folder may not exist yet, so its nearest ancestor that does stands for it.
    let nearest =
        path::absolute(output).at(output)?.ancestors().find_map(|p| p.canonicalize().ok());
    if nearest.is_some_and(|folder| folder.starts_with(&root)) {
        let (output, input) = (output.display(), input.display());
        return Err(Error::Settings(format!(
            "the output folder {output} lies inside the input {input}, and would be read as input"
        )));
    }
    Ok(())
}

/// Changes when any file of an input does.
pub fn stamp(input: &Path) -> Result<u128> {
    let mut hasher = Xxh3::new();
    input.hash(&mut hasher);
    if is_stream(input) {
        (SystemTime::now(), std::process::id()).hash(&mut hasher);
        return Ok(hasher.digest128());
    }
    // Names within the input, since the nodes of a cluster may mount it in different places.
    let root = fs::canonicalize(input).at(input)?;
    // What cannot be listed here cannot be read later either, and is reported then.
    for entry in WalkDir::new(&root).sort_by_file_name().into_iter().flatten() {
        let state = entry.metadata().ok().map(|file| (file.len(), version(entry.path(), &file)));
        (entry.path().strip_prefix(&root).ok(), state).hash(&mut hasher);
    }
    Ok(hasher.digest128())
}

/// The time of a file's last change, which unlike its date no program can set. Hashing the content
/// would cost a second reading, and `status` a first.
#[cfg(unix)]
fn version(_: &Path, file: &fs::Metadata) -> impl Hash + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.ctime(), file.ctime_nsec(), file.modified().ok())
}

/// The content, where the system does not tell when a file was changed.
#[cfg(not(unix))]
fn version(path: &Path, file: &fs::Metadata) -> impl Hash + use<> {
    file.is_file().then(|| diglot_core::checksum(path).ok())
}
