//! `diglot inspect split`.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use diglot_job::{At, Error, Result};

use super::json;
use super::records::{Records, scheme_and_host};

/// Well under the 256 open files that macOS allows by default.
const OPEN_FILES: usize = 128;
const NAME_BYTES: usize = 240;

type Files = HashMap<PathBuf, BufWriter<File>>;

pub fn run(records: &Records, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).at(folder)?;
    // A file that grows as it is read would never end.
    let home = folder.canonicalize().at(folder)?;
    for input in records.inputs.iter().flat_map(|input| input.canonicalize()) {
        let is_output = input.parent() == Some(&home) && input.extension() == Some("json".as_ref());
        if is_output || home.starts_with(&input) {
            let cause =
                format!("{} could be written while it is read; give another -o", input.display());
            return Err(Error::Settings(cause).into());
        }
    }
    let mut files = Files::new();
    records.each_with("url", |record, url| {
        let path = folder.join(file_name(scheme_and_host(&url).1));
        if files.len() == OPEN_FILES && !files.contains_key(&path) {
            close(&mut files)?;
        }
        let file = match files.entry(path.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => slot.insert(BufWriter::new(
                File::options().append(true).create(true).open(&path).at(&path)?,
            )),
        };
        Ok(writeln!(file, "{}", json::line(record.json)).at(&path)?)
    })?;
    Ok(close(&mut files)?)
}

fn close(files: &mut Files) -> Result<()> {
    files.drain().try_for_each(|(path, mut file)| file.flush().at(&path))
}

/// A name within the folder, whatever the host holds.
fn file_name(host: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || ".-".contains(c) || (c == ':' && cfg!(unix));
    let name = host.replace(|c| !is_safe(c), "_");
    let name = if name.is_empty() { "_" } else { &name[..name.floor_char_boundary(NAME_BYTES)] };
    format!("{name}.json")
}
