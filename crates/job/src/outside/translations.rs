//! The file that keeps a translator's finished work.
//!
//! After a first line that names the format, each line is the hash of a sentence, a tab and its
//! translation. Lines are only ever appended, so a kill costs at most the last one. A line
//! `# files HASH` says what the translator's own files held when the lines after it were written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{At, Result};

const FORMAT: &str = "# diglot translations ";
const VERSION: u32 = 1;
const FILES: &str = "# files ";

pub(super) struct Translations {
    path: PathBuf,
    /// The line that stands for the translator's files as they are now.
    files: String,
    /// Open for appending, once the file has been read.
    file: Option<File>,
    by_hash: HashMap<u128, String>,
}

impl Translations {
    pub fn new(path: PathBuf, files: u64) -> Self {
        Self {
            path,
            files: format!("{FILES}{files:016x}"),
            file: None,
            by_hash: HashMap::default(),
        }
    }

    /// Reads the file, or starts it, unless that is done.
    pub fn load(&mut self) -> Result<()> {
        if self.file.is_some() {
            return Ok(());
        }
        self.path.parent().map_or(Ok(()), fs::create_dir_all).at(&self.path)?;
        let mut file = File::options().create(true).append(true).open(&self.path).at(&self.path)?;
        let bytes = fs::read(&self.path).at(&self.path)?;
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let text = String::from_utf8_lossy(&bytes[..whole]);
        // A first line that names no version is damaged, which does the others no harm.
        let version = text.lines().next().and_then(|it| it.strip_prefix(FORMAT)?.parse().ok());
        if version > Some(VERSION) {
            return Err(io::Error::other("not in a format that this version knows")).at(&self.path);
        }
        if whole < bytes.len() {
            File::options()
                .write(true)
                .open(&self.path)
                .and_then(|f| f.set_len(whole as u64))
                .at(&self.path)?;
        }
        if whole == 0 {
            writeln!(file, "{FORMAT}{VERSION}").at(&self.path)?;
        }
        // The lines before the first such line are as good as those after it.
        let mut files = text.lines().find(|line| line.starts_with(FILES));
        for line in text.lines() {
            if line.starts_with(FILES) {
                files = Some(line);
            } else if let Some((hash, translation)) = line.split_once('\t')
                && let Ok(hash) = u128::from_str_radix(hash, 16)
                && !translation.is_empty()
                && files.is_none_or(|files| files == self.files)
            {
                self.by_hash.insert(hash, translation.to_owned());
            }
        }
        if files != Some(&self.files) {
            file.write_all(format!("{}\n", self.files).as_bytes()).at(&self.path)?;
        }
        self.file = Some(file);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.by_hash.values().filter(|translation| !translation.is_empty()).count()
    }

    pub fn get(&self, sentence: &str) -> Option<&str> {
        self.by_hash.get(&xxh3_128(sentence.as_bytes())).map(String::as_str)
    }

    pub fn add(&mut self, sentences: &[&str], translations: Vec<String>) -> Result<()> {
        let mut lines = String::new();
        for (sentence, translation) in sentences.iter().zip(translations) {
            let hash = xxh3_128(sentence.as_bytes());
            // A blank answer may be that of a service that is down, so only this run keeps it.
            if !translation.is_empty() {
                lines += &format!("{hash:032x}\t{translation}\n");
            }
            self.by_hash.insert(hash, translation);
        }
        self.file.iter_mut().try_for_each(|file| file.write_all(lines.as_bytes())).at(&self.path)
    }
}
