//! `diglot inspect split`.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use diglot_job::{At, Error, Result, hash};
use serde_json::value::RawValue;

use super::json;
use super::records::{Records, scheme_and_host};
use crate::cli::say;

/// Well under the 256 open files that macOS allows by default.
const OPEN_FILES: usize = 128;
const NAME_BYTES: usize = 240;

type Files = HashMap<PathBuf, BufWriter<File>>;
/// How often each record stands in a file, by its hash.
type Counts = HashMap<u128, u32>;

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
    let lock = File::open(folder).ok();
    if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
        return Err(Error::Busy(folder.to_owned()).into());
    }
    let (mut files, mut earlier, mut known) = (Files::new(), HashMap::new(), 0);
    records.each_with("url", |record, url| {
        let path = folder.join(file_name(scheme_and_host(&url).1));
        let line = json::line(record.json);
        let counts = match earlier.entry(path.clone()) {
            Entry::Occupied(counts) => counts.into_mut(),
            Entry::Vacant(slot) => slot.insert(count_records(&path).at(&path)?),
        };
        if !counts.is_empty()
            && let Some(count @ 1..) = counts.get_mut(&hash(&line.as_bytes()))
        {
            (*count, known) = (*count - 1, known + 1);
            return Ok(());
        }
        if files.len() == OPEN_FILES && !files.contains_key(&path) {
            close(&mut files)?;
        }
        let file = match files.entry(path.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => slot.insert(BufWriter::new(
                File::options().append(true).create(true).open(&path).at(&path)?,
            )),
        };
        Ok(writeln!(file, "{line}").at(&path)?)
    })?;
    if known > 0 {
        say(format_args!("Records that were there already: {known}"));
    }
    Ok(close(&mut files)?)
}

/// The records that a file holds from earlier runs. One that a kill cut short is removed.
fn count_records(path: &Path) -> io::Result<Counts> {
    let (mut counts, mut line, mut whole) = (Counts::new(), Vec::new(), 0);
    if !path.exists() {
        return Ok(counts);
    }
    let mut reader = BufReader::new(File::open(path)?);
    while reader.read_until(b'\n', &mut line)? > 0 {
        whole += line.len() as u64;
        if line.pop_if(|byte| *byte == b'\n').is_none() {
            if serde_json::from_slice::<&RawValue>(&line).is_err_and(|error| error.is_eof()) {
                File::options().write(true).open(path)?.set_len(whole - line.len() as u64)?;
            } else {
                File::options().append(true).open(path)?.write_all(b"\n")?;
                reader.skip_until(b'\n')?;
            }
        }
        *counts.entry(hash(&line)).or_default() += 1;
        line.clear();
    }
    Ok(counts)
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
