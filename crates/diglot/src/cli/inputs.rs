//! The INPUT arguments that most commands take.

use std::io;
use std::path::{Path, PathBuf};

use diglot_ingest::table;
use diglot_job::{At, Result};

use super::sources::Sources;

#[derive(clap::Args)]
pub struct Inputs {
    /// Archives, mirrors, records or documents, as files or folders; - is standard input
    #[arg(required_unless_present = "list", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A file that names further inputs, one a line
    #[arg(long = "inputs", value_name = "FILE")]
    list: Option<PathBuf>,
}

impl Inputs {
    /// Its [`Self::paths`], and the same with the list as what an output may not replace.
    pub fn with_sources(self) -> Result<(Vec<PathBuf>, Sources)> {
        let (list, paths) = (Sources::of(&self.list), self.paths()?);
        let sources = list.and(&paths);
        Ok((paths, sources))
    }

    /// The arguments, and then the inputs of the list.
    pub fn paths(mut self) -> Result<Vec<PathBuf>> {
        let Some(list) = &self.list else { return Ok(self.inputs) };
        let mut rows = table::read(list, 1).at(list)?.peekable();
        if rows.peek().is_none() {
            return Err(io::Error::other("the list names no input")).at(list);
        }
        for row in rows {
            let row = row.at(list)?;
            let Some(name) = row.cells.iter().find(|cell| !cell.is_empty()) else { continue };
            let missing = || io::Error::other(format!("line {}: there is no {name}", row.line));
            self.inputs.push(locate(name, list).ok_or_else(missing).at(list)?);
        }
        Ok(self.inputs)
    }
}

/// Finds a file that a list names: from the current folder, or else from the list's own.
pub fn locate(name: &str, list: &Path) -> Option<PathBuf> {
    let places = [PathBuf::from(name), list.parent()?.join(name)];
    places.into_iter().find(|path| diglot_job::input::address(path).is_some() || path.exists())
}
