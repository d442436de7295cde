//! One writer for every format.

use std::io::{self, Write};
use std::mem::take;

use diglot_core::{Document, Lang, SentencePair};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::compression::Compressed;
use crate::context::{self, Context};
use crate::format::{Format, Layout};
use crate::parquet::Parquet;
use crate::xlsx::Xlsx;
use crate::{jsonl, tmx, tsv, write_row, xliff};

/// Writes a corpus in one [`Format`].
pub struct PairWriter<W: Write + Send> {
    target: Target<W>,
    layout: Layout,
    /// Spelled once, since every pair needs them.
    langs: [String; 2],
    extra_columns: Vec<String>,
    written: u64,
}

enum Target<W: Write + Send> {
    Text(Vec<Compressed<W>>),
    Parquet(Box<Parquet<W>>),
    Xlsx(Box<Xlsx<W>>),
    Pairs(Vec<(u64, SentencePair)>),
}

/// A stretch of a corpus that was written apart, to be [appended](PairWriter::append) in its turn.
#[derive(Serialize, Deserialize)]
pub struct Fragment {
    /// The bytes for each file, not yet compressed.
    texts: Vec<ByteBuf>,
    /// Or the pairs themselves, where their bytes depend on those before them.
    pairs: Vec<(u64, SentencePair)>,
}

impl Fragment {
    /// What `fill` writes to a corpus that has no extra columns.
    pub fn new(
        format: Format,
        langs: [Lang; 2],
        fill: impl FnOnce(&mut PairWriter<&mut Vec<u8>>) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (layout, mut texts) = (format.layout, Vec::new());
        let target = match layout {
            // XLIFF numbers its units.
            Layout::Xliff | Layout::Parquet | Layout::Xlsx | Layout::Dataset => {
                Target::Pairs(Vec::new())
            }
            _ => {
                texts.resize(format.extensions(langs).len(), ByteBuf::new());
                Target::Text(texts.iter_mut().map(|it| Compressed::Plain(&mut **it)).collect())
            }
        };
        let langs = langs.map(|lang| lang.to_string());
        let mut writer = PairWriter { target, layout, langs, extra_columns: vec![], written: 0 };
        fill(&mut writer)?;
        let pairs =
            if let Target::Pairs(pairs) = &mut writer.target { take(pairs) } else { vec![] };
        drop(writer);
        Ok(Self { texts, pairs })
    }
}

impl<W: Write + Send> PairWriter<W> {
    /// Starts `files`, one for each of the format's [extensions](Format::extensions). Formats that
    /// have columns get the `extra_columns` among them.
    pub fn new(
        format: Format,
        langs: [Lang; 2],
        extra_columns: &[String],
        mut files: Vec<W>,
    ) -> io::Result<Self> {
        let extra = || extra_columns.iter().map(String::as_str).chain([tsv::LAST_COLUMN]);
        let dated =
            || tsv::COLUMNS.into_iter().chain(tsv::DATE_COLUMNS).chain(extra()).collect::<Vec<_>>();
        let target = match format.layout {
            Layout::Parquet | Layout::Dataset => {
                Target::Parquet(Box::new(Parquet::new(files.remove(0), &dated())?))
            }
            Layout::Xlsx => Target::Xlsx(Box::new(Xlsx::new(files.remove(0), &dated())?)),
            layout => {
                let files = files.into_iter().map(|file| Compressed::new(file, format.compression));
                let mut files = files.collect::<io::Result<Vec<_>>>()?;
                let out = &mut files[0];
                match layout {
                    Layout::Tmx => tmx::write_header(out, langs[0])?,
                    Layout::Xliff => xliff::write_header(out, langs)?,
                    Layout::Tsv => {
                        write_row(out, &Vec::from_iter(tsv::COLUMNS.into_iter().chain(extra())))?
                    }
                    Layout::Sent => write_row(out, &tsv::SENT_COLUMNS)?,
                    Layout::Documents => write_row(out, &tsv::DOCUMENT_COLUMNS)?,
                    _ => {}
                }
                Target::Text(files)
            }
        };
        let langs = langs.map(|lang| lang.to_string());
        Ok(Self {
            target,
            layout: format.layout,
            langs,
            extra_columns: extra_columns.to_vec(),
            written: 0,
        })
    }

    /// Writes one pair, with its cells in the extra columns.
    pub fn write(&mut self, id: u64, pair: &SentencePair, extra: &[String]) -> io::Result<()> {
        self.written += 1;
        let files = match &mut self.target {
            Target::Parquet(table) => return table.write(tsv::dated_cells(id, pair, extra)),
            Target::Xlsx(book) => return book.write(tsv::dated_cells(id, pair, extra)),
            Target::Pairs(pairs) => {
                pairs.push((id, pair.clone()));
                return Ok(());
            }
            Target::Text(files) => files,
        };
        match self.layout {
            Layout::Tmx => tmx::write_pair(&mut files[0], &self.langs, id, pair),
            Layout::Xliff => xliff::write_pair(&mut files[0], self.written, id, pair),
            Layout::Tsv => tsv::write_pair(&mut files[0], id, pair, extra),
            Layout::Sent => tsv::write_sent(&mut files[0], pair),
            Layout::Jsonl => jsonl::write(
                &mut files[0],
                &self.langs,
                id,
                pair,
                self.extra_columns.iter().zip(extra),
            ),
            Layout::Moses => files
                .iter_mut()
                .zip([&pair.src, &pair.trg])
                .try_for_each(|(out, text)| write_row(out, &[text])),
            _ => Ok(()),
        }
    }

    /// Writes the texts of a page pair, if the format [holds pages](Format::holds_pages).
    pub fn write_pages(&mut self, pages: [&Document; 2]) -> io::Result<()> {
        match (&mut self.target, self.layout) {
            (Target::Text(files), Layout::Documents) => tsv::write_documents(&mut files[0], pages),
            _ => Ok(()),
        }
    }

    /// Writes the beads of a page pair, if the format [holds beads](Format::holds_beads).
    pub fn write_context(&mut self, pages: &Context) -> io::Result<()> {
        match (&mut self.target, self.layout) {
            (Target::Text(files), Layout::Context) => {
                context::write(&mut files[0], &self.langs, pages)
            }
            _ => Ok(()),
        }
    }

    /// Writes pairs that share their source text as one unit, if the format
    /// [is multilingual](Format::is_multilingual). Each comes with its target language and its id.
    pub fn write_together(&mut self, pairs: &[(Lang, u64, &SentencePair)]) -> io::Result<()> {
        match (&mut self.target, self.layout) {
            (Target::Text(files), Layout::Tmx) => {
                tmx::write_together(&mut files[0], &self.langs[0], pairs)
            }
            _ => Ok(()),
        }
    }

    /// Writes a fragment in the same format.
    pub fn append(&mut self, Fragment { texts, pairs }: &Fragment) -> io::Result<()> {
        if let Target::Text(files) = &mut self.target {
            files.iter_mut().zip(texts).try_for_each(|(file, text)| file.write_all(text))?;
        }
        pairs.iter().try_for_each(|(id, pair)| self.write(*id, pair, &[]))
    }

    /// Ends the files, and gives them back.
    pub fn finish(self) -> io::Result<Vec<W>> {
        match self.target {
            Target::Parquet(table) => Ok(vec![table.finish()?]),
            Target::Xlsx(book) => Ok(vec![book.finish()?]),
            Target::Pairs(_) => Ok(Vec::new()),
            Target::Text(mut files) => {
                match self.layout {
                    Layout::Tmx => files[0].write_all(tmx::FOOTER)?,
                    Layout::Xliff => files[0].write_all(xliff::FOOTER)?,
                    _ => {}
                }
                files.into_iter().map(Compressed::finish).collect()
            }
        }
    }
}
