//! The addresses of files.
//!
//! A mirror's `HOST/PATH` is `http://HOST/PATH`. Any other file is `file://FOLDER/PATH`, after the
//! last name of the folder that was given. That keeps the files of two folders apart, lets links
//! from the root resolve, and does not change when the folder moves.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use diglot_address::is_host;
use percent_encoding::percent_encode_byte;

/// How many folder names the addresses of files begin with.
///
/// One is the rule. `en/docs` and `fr/docs` need two, or their files would have the same addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Naming {
    ancestors: usize,
}

impl Naming {
    /// The naming that keeps all of `inputs` apart.
    pub fn of(inputs: &[PathBuf]) -> Self {
        let folders: BTreeSet<_> =
            inputs.iter().filter(|path| *path != "-").map(|p| home(p)).collect();
        let parts = |&ancestors: &usize| {
            let tails =
                folders.iter().map(|it| it.iter().rev().take(ancestors + 1).collect::<Vec<_>>());
            tails.collect::<BTreeSet<_>>().len() == folders.len()
        };
        Self { ancestors: (0..).find(parts).unwrap_or_default() }
    }

    /// The address of a folder that was given, or of the folder of a file that was.
    pub(crate) fn root(self, input: &Path) -> String {
        let folder = home(input);
        let mut names: Vec<_> = folder.ancestors().take(self.ancestors + 1).map(name).collect();
        if let Some(host) = host(&names[0]) {
            return format!("http://{host}");
        }
        let top = label(&names.pop().unwrap_or_default());
        names.iter().rev().fold(top, |url, name| format!("{url}/{name}"))
    }
}

fn home(input: &Path) -> PathBuf {
    let parent = input.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    (if input.is_dir() { input } else { parent }).canonicalize().unwrap_or_default()
}

fn label(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let label = words.collect::<Vec<_>>().join("-").to_lowercase();
    // A host that is a number would be taken for an IP address.
    let prefix = if label.starts_with(char::is_alphabetic) { "" } else { "folder" };
    format!("file://{prefix}{label}")
}

/// The host that a folder is named after. HTTrack writes `_` before a port, and wget on Windows `+`.
pub(crate) fn host(folder: &str) -> Option<String> {
    Some(folder.replace(['_', '+'], ":")).filter(|host| is_host(host))
}

/// The address of an entry in the archive whose own address is `archive`.
pub(crate) fn entry(archive: &str, path: &[String]) -> String {
    // A mirror is often packed with a folder or two around it.
    let folders = path[..path.len() - 1].iter().take(3);
    let mirror = folders.enumerate().find_map(|(at, folder)| Some((host(folder)?, at)));
    let (root, path) = match mirror {
        Some((host, at)) => (format!("http://{host}"), &path[at + 1..]),
        None => {
            let endings = [".zip", ".tar", ".tgz"];
            let bare = endings.iter().find_map(|ending| archive.strip_suffix(ending));
            (bare.unwrap_or(archive).to_owned(), path)
        }
    };
    format!("{root}/{}", path.join("/"))
}

/// The last part of a path, fit to stand in an address.
pub(crate) fn name(path: &Path) -> String {
    escape(path.file_name().unwrap_or_default().as_encoded_bytes())
}

/// A name, fit to stand in an address. A `?` stays, since wget keeps queries.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii_control() || c == '#' || c == '\\' {
                name += percent_encode_byte(c as u8);
            } else {
                name.push(c);
            }
        }
        name.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
    }
    name
}
