//! A run of chunks, then a chunk that is their index, then where that lies.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use diglot_core::Draft;
use diglot_job::{At, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chunk::{Chunk, Span, damaged};
use crate::series::{Series, SeriesReader, SeriesWriter};

/// A file of chunks, which may not exist yet. One that does was finished.
#[derive(Clone, Debug)]
pub struct ChunkFile(pub(crate) PathBuf);

impl ChunkFile {
    /// Whether it is there.
    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    /// Removes it, so that its step is done again.
    pub fn discard(&self) -> Result<()> {
        if self.exists() { std::fs::remove_file(&self.0).at(&self.0) } else { Ok(()) }
    }

    pub(crate) fn index_chunk(&self) -> Result<Chunk> {
        let read = |mut file: File| {
            let end = file.metadata()?.len().checked_sub(Span::SIZE as u64).ok_or_else(damaged)?;
            let mut trailer = [0; Span::SIZE];
            file.seek(SeekFrom::Start(end))?;
            file.read_exact(&mut trailer)?;
            let span = Span::from_trailer(trailer);
            if span.end() == end { span.chunk(&file) } else { Err(damaged()) }
        };
        File::open(&self.0).and_then(read).at(&self.0)
    }

    /// Its index, if that was made by [`Chunk::new`].
    pub fn index<T: DeserializeOwned>(&self) -> Result<T> {
        self.index_chunk()?.value().at(&self.0)
    }

    /// One chunk as it is stored, to be put in another file.
    pub fn chunk(&self, span: Span) -> Result<Chunk> {
        File::open(&self.0).and_then(|file| span.chunk(&file)).at(&self.0)
    }

    /// The value in a chunk that [`Chunk::new`] made.
    pub fn get<T: DeserializeOwned>(&self, span: Span) -> Result<T> {
        self.chunk(span)?.value().at(&self.0)
    }

    /// The values of a series.
    pub fn series<T: DeserializeOwned>(&self, series: Series) -> SeriesReader<T> {
        SeriesReader::new(self.path().into(), None, series)
    }

    /// The value in a chunk that [`Chunk::named`] made.
    pub(crate) fn get_named<T: DeserializeOwned>(&self, span: Span) -> Result<T> {
        self.chunk(span)?.named_value().at(&self.0)
    }

    pub(crate) fn create(&self) -> Result<Writer> {
        Ok(Writer { draft: Draft::create(self.0.clone())?, path: self.0.clone(), offset: 0 })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn fault<T>(&self, cause: io::Error) -> Result<T> {
        Err(cause).at(&self.0)
    }
}

/// Appends chunks to a [`ChunkFile`].
pub struct Writer {
    draft: Draft,
    path: PathBuf,
    offset: u64,
}

impl Writer {
    /// Appends a chunk, and says where it lies.
    pub fn put(&mut self, chunk: &Chunk) -> Result<Span> {
        self.draft.write_all(chunk.bytes()).at(&self.path)?;
        let span = chunk.span(self.offset);
        self.offset = span.end();
        Ok(span)
    }

    /// Starts a series.
    pub fn series(&mut self) -> SeriesWriter<'_> {
        SeriesWriter::new(&mut self.draft, &self.path, &mut self.offset)
    }

    /// Appends some values as a series, and says where that lies.
    pub fn put_all(&mut self, values: &[impl Serialize]) -> Result<Series> {
        let mut series = self.series();
        values.iter().try_for_each(|value| series.push(value))?;
        series.finish()
    }

    /// Ends the file with its index. It is still to be published.
    pub(crate) fn finish(mut self, index: &Chunk) -> Result<Draft> {
        let span = self.put(index)?;
        self.draft.write_all(&span.to_trailer()).at(&self.path)?;
        Ok(self.draft)
    }
}
