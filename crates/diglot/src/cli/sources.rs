//! The files that a command reads, and so may not write.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::{Error, Settings};

/// Files and folders by their real paths.
#[derive(Default)]
pub struct Sources(HashSet<PathBuf>);

impl Sources {
    pub fn of(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self::default().and(paths)
    }

    /// The files that some settings name, other than the inputs.
    pub fn named_by(settings: &Settings) -> Self {
        Self::of(&settings.exclude)
            .and(&settings.known)
            .and(&settings.lexicon)
            .and(&settings.boilerplate_model)
    }

    pub fn and(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let real =
            |path: &Path| if path == "-" { "/dev/stdin".as_ref() } else { path }.canonicalize();
        self.0.extend(paths.into_iter().flat_map(|path| real(path.as_ref())));
        self
    }

    /// Refuses an output that is one of them, or is among the files of one.
    pub fn spare(&self, output: &Path) -> Result<(), Error> {
        let real = output.canonicalize().ok().filter(|real| real.is_file() && output != "-");
        if real.is_some_and(|real| real.ancestors().any(|it| self.0.contains(it))) {
            let cause = "is read as input, and would be replaced; write to another file";
            return Err(Error::Settings(format!("{} {cause}", output.display())));
        }
        Ok(())
    }
}
