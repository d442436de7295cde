//! Where a command prints its result.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use diglot_core::Draft;
use diglot_export::{Compressed, promised_format};
use diglot_job::{At, Error, Result};

use super::sources::Sources;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The file given with `-o`, which a failed run leaves as it was, or else standard output.
pub enum Output {
    File(Box<Compressed<Draft>>, PathBuf),
    Stream(BufWriter<Box<dyn Write + Send>>),
}

impl Output {
    pub fn stdout() -> Self {
        Self::stream(io::stdout())
    }

    fn stream(stream: impl Write + Send + 'static) -> Self {
        Self::Stream(BufWriter::with_capacity(1 << 16, Box::new(stream)))
    }

    /// Takes the bytes as they come, whatever the file's name.
    pub fn open(path: Option<&Path>, sources: &Sources) -> Result<Self> {
        Self::wrapped(path, sources, |draft, _| Ok(Compressed::Plain(draft)))
    }

    /// Compresses the bytes if the file's name says so.
    pub fn compressed(path: &Path, sources: &Sources) -> Result<Self> {
        Self::wrapped(Some(path), sources, Compressed::for_file)
    }

    fn wrapped(
        path: Option<&Path>,
        sources: &Sources,
        wrap: fn(Draft, &Path) -> io::Result<Compressed<Draft>>,
    ) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::stdout()) };
        sources.spare(path)?;
        Ok(match replaceable(path) {
            Some(file) => {
                Self::File(wrap(Draft::create(file)?, path).at(path)?.into(), path.into())
            }
            None => Self::stream(File::create(path).at(path)?),
        })
    }

    /// For text, which is compressed if the file's name says so. The name may promise no other
    /// format than one of its `own`.
    pub fn text(path: Option<&Path>, sources: &Sources, own: &[&str]) -> Result<Self> {
        if let Some(path) = path
            && let Some(format) = promised_format(path).filter(|format| !own.contains(format))
        {
            let (path, instead) = (path.display(), own.first().unwrap_or(&"txt"));
            return Err(Error::Settings(format!(
                "{path}: this would not be a .{format} file; end its name in .{instead}"
            )));
        }
        Self::wrapped(path, sources, Compressed::for_file)
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.finish_by(|draft| Ok(draft.publish()?))
    }

    /// Has `publish` put a file in place.
    pub fn finish_by(self, publish: impl FnOnce(Draft) -> Result<()>) -> anyhow::Result<()> {
        match self {
            Self::File(out, path) => Ok(publish(out.finish().at(&path)?)?),
            Self::Stream(mut stream) => Ok(stream.flush()?),
        }
    }

    /// Like [`Self::finish`], but an input that `is_empty` does not replace an earlier result.
    pub fn finish_unless(self, is_empty: bool) -> anyhow::Result<()> {
        self.spare_if(is_empty)?;
        self.finish()
    }

    /// Fails if the input `is_empty` and there is an earlier result to lose.
    pub fn spare_if(&self, is_empty: bool) -> Result<()> {
        match self {
            Self::File(_, path) if is_empty && has_content(path) => {
                let cause = "the input gave nothing, so this earlier result is left as it is";
                Err(io::Error::other(cause)).at(path)
            }
            _ => Ok(()),
        }
    }
}

pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// The file that a path leads to through any links. A device, a pipe or a descriptor such as
/// `/dev/stdout` has none, and must be written through.
fn replaceable(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            return (path.is_file() || !path.exists()).then_some(path);
        };
        let folder = path.parent()?;
        if folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc")) {
            return None;
        }
        path = folder.join(target);
    }
    None
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File(out, path) => out.write_all(bytes).at(path).map_err(io::Error::other),
            Self::Stream(stream) => stream.write_all(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Stream(stream) = self { stream.flush() } else { Ok(()) }
    }
}
