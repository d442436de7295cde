//! The file that keeps a translator's finished work.
//!
//! After a first line that names the format, each line is the hash of a sentence, a tab and its
//! translation. Lines are only ever appended, so a kill costs at most the last one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::error::{At, Result};

const SIGNATURE: &str = "# diglot translations 1\n";

pub(super) struct Translations {
    path: PathBuf,
    /// Open for appending, once the file has been read.
    file: Option<File>,
    by_hash: HashMap<u128, String>,
}

impl Translations {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None, by_hash: HashMap::default() }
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
        if whole > 0 && !text.starts_with(SIGNATURE) {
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
            file.write_all(SIGNATURE.as_bytes()).at(&self.path)?;
        }
        let rows = text.lines().filter_map(|line| line.split_once('\t'));
        self.by_hash = rows
            .filter_map(|(hash, text)| Some((u128::from_str_radix(hash, 16).ok()?, text.into())))
            .collect();
        self.file = Some(file);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.by_hash.len()
    }

    pub fn get(&self, sentence: &str) -> Option<&str> {
        self.by_hash.get(&xxh3_128(sentence.as_bytes())).map(String::as_str)
    }

    pub fn add(&mut self, sentences: &[&str], translations: Vec<String>) -> Result<()> {
        let mut lines = String::new();
        for (sentence, translation) in sentences.iter().zip(translations) {
            let hash = xxh3_128(sentence.as_bytes());
            lines += &format!("{hash:032x}\t{translation}\n");
            self.by_hash.insert(hash, translation);
        }
        self.file.iter_mut().try_for_each(|file| file.write_all(lines.as_bytes())).at(&self.path)
    }
}
