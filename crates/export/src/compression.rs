//! Text files, compressed as they are written.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::Path;

use flate2::write::GzEncoder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Gzip => ".gz",
            Self::Zstd => ".zst",
        }
    }

    /// A name without its suffix, and the compression that the suffix stands for.
    pub fn split(name: &str) -> (&str, Self) {
        let strip = |it: Self| Some((name.strip_suffix(it.suffix())?, it));
        strip(Self::Gzip).or(strip(Self::Zstd)).unwrap_or((name, Self::None))
    }
}

/// A writer that compresses, or that does not.
#[expect(missing_docs, reason = "their names say all")]
pub enum Compressed<W: Write> {
    Plain(W),
    Gzip(Box<BufWriter<GzEncoder<W>>>),
    Zstd(BufWriter<zstd::Encoder<'static, W>>),
}

impl<W: Write> Compressed<W> {
    /// Compresses if the name of the file ends in `.gz` or `.zst`.
    pub fn for_file(out: W, path: &Path) -> io::Result<Self> {
        Self::new(out, Compression::split(&path.to_string_lossy().to_ascii_lowercase()).1)
    }

    pub(crate) fn new(out: W, compression: Compression) -> io::Result<Self> {
        Ok(match compression {
            Compression::None => Self::Plain(out),
            Compression::Gzip => Self::Gzip(Box::new(BufWriter::new(GzEncoder::new(
                out,
                flate2::Compression::new(3),
            )))),
            Compression::Zstd => Self::Zstd(BufWriter::new(zstd::Encoder::new(out, 0)?)),
        })
    }

    /// Ends the stream, and gives its writer back.
    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Plain(out) => Ok(out),
            Self::Gzip(out) => out.into_inner().map_err(IntoInnerError::into_error)?.finish(),
            Self::Zstd(out) => out.into_inner().map_err(IntoInnerError::into_error)?.finish(),
        }
    }
}

impl<W: Write> Write for Compressed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(out) => out.write_all(bytes),
            Self::Gzip(out) => in_blocks(out, bytes),
            Self::Zstd(out) => in_blocks(out, bytes),
        }
    }

    /// Only [`Self::finish`] empties an encoder, so that the bytes do not depend on flushing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hands an encoder only full buffers, so that the bytes do not depend on the sizes of the writes.
fn in_blocks(out: &mut BufWriter<impl Write>, bytes: &[u8]) -> io::Result<()> {
    let (first, rest) = bytes.split_at(bytes.len().min(out.capacity() - out.buffer().len()));
    out.write_all(first)?;
    rest.chunks(out.capacity()).try_for_each(|block| out.write_all(block))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_do_not_depend_on_the_sizes_of_the_writes() {
        let text = String::from_iter((0..200_000_u64).map(|n| format!("{} ", n * n % 7919)));
        for compression in [Compression::Gzip, Compression::Zstd] {
            let written = [7, 8192, 10_000, text.len()].map(|size| {
                let mut out = Compressed::new(Vec::new(), compression).unwrap();
                text.as_bytes().chunks(size).for_each(|part| out.write_all(part).unwrap());
                out.finish().unwrap()
            });
            assert!(written.iter().all(|bytes| *bytes == written[0]));
        }
    }
}
