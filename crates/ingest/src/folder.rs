//! Mirrors and other folders, and the addresses of the files in them.
//!
//! A mirror's `HOST/PATH` is `http://HOST/PATH`. Any other file is `file://FOLDER/PATH`, after the
//! last name of the folder that was given. That keeps the files of two folders apart, lets links
//! from the root resolve, and does not change when the folder moves.

use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use diglot_address::{is_host, site};
use diglot_core::Reason;

use crate::read_file;
use crate::sink::{Halt, Sink};

pub(crate) fn read(folder: &Path, sink: &mut Sink) -> Result<(), Halt> {
    let root = folder.canonicalize()?;
    let (root_name, root_url) = (name(&root), root_address(&root));
    for entry in entries(folder)? {
        let top = name(&entry.path());
        // Within a host's folder, `socket.io` is a path.
        let is_mirror = is_host(&top)
            && entry.path().is_dir()
            && (!is_host(&root_name) || site(&top) == site(&root_name));
        let url = if is_mirror { format!("http://{top}") } else { format!("{root_url}/{top}") };
        visit(&entry, &url, &root, sink)?;
    }
    Ok(())
}

/// The address of a file that was named by itself.
pub(crate) fn lone_address(file: &Path) -> String {
    let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    format!("{}/{}", root_address(&folder.canonicalize().unwrap_or_default()), name(file))
}

fn visit(entry: &DirEntry, url: &str, root: &Path, sink: &mut Sink) -> Result<(), Halt> {
    let path = entry.path();
    let mut read = || {
        let kind = entry.file_type()?;
        if kind.is_dir() {
            entries(&path)?.iter().try_for_each(|entry| {
                visit(entry, &format!("{url}/{}", name(&entry.path())), root, sink)
            })
        } else if kind.is_file() || (path.is_file() && path.canonicalize()?.starts_with(root)) {
            read_file(&path, url, false, sink)
        } else {
            sink.lose(Reason::NotText, url, "not a file, nor a link to a file inside the folder")
        }
    };
    let outcome = read();
    sink.survive(&path.to_string_lossy(), outcome)
}

/// What a folder holds, by name, without hidden entries such as `.git`.
fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

fn root_address(folder: &Path) -> String {
    let name = name(folder);
    if is_host(&name) {
        return format!("http://{name}");
    }
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let label = words.collect::<Vec<_>>().join("-").to_lowercase();
    // A host that is a number would be taken for an IP address.
    let prefix = if label.starts_with(char::is_alphabetic) { "" } else { "folder" };
    format!("file://{prefix}{label}")
}

/// The last part of a path, fit to stand in an address. A `?` stays, since wget keeps queries.
fn name(path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.file_name().unwrap_or_default().as_encoded_bytes().utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii_control() || c == '#' || c == '\\' {
                name += &format!("%{:02X}", c as u8);
            } else {
                name.push(c);
            }
        }
        name.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    name
}
