//! Parquet tables.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

/// Rows that are held in memory, and then written as a group.
const GROUP_ROWS: usize = 1 << 16;

pub(crate) struct Parquet<W: Write + Send> {
    /// It would turn an error of the output, such as a closed pipe, into mere words.
    file: SerializedFileWriter<Vec<u8>>,
    out: W,
    columns: Vec<Vec<String>>,
}

impl<W: Write + Send> Parquet<W> {
    /// Every column holds strings, but for `score` and `count`.
    pub fn new(out: W, names: &[&str]) -> io::Result<Self> {
        let field = |&name: &&str| {
            let builder = match name {
                "score" => Type::primitive_type_builder(name, Physical::DOUBLE),
                "count" => Type::primitive_type_builder(name, Physical::INT64),
                _ => Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                    .with_logical_type(Some(LogicalType::String)),
            };
            builder.with_repetition(Repetition::REQUIRED).build().map(Arc::new)
        };
        let fields = names.iter().map(field).collect::<Result<_, _>>()?;
        let schema = Type::group_type_builder("pairs").with_fields(fields).build()?;
        let properties =
            WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
        let file =
            SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self { file, out, columns: vec![Vec::new(); names.len()] })
    }

    pub fn write(&mut self, cells: Vec<String>) -> io::Result<()> {
        self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        if self.columns[0].len() == GROUP_ROWS {
            self.write_group()?;
            self.pass_on()?;
        }
        Ok(())
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        fn numbers<T: std::str::FromStr + Default>(cells: impl Iterator<Item = String>) -> Vec<T> {
            cells.map(|cell| cell.parse().unwrap_or_default()).collect()
        }
        let mut group = self.file.next_row_group()?;
        for cells in self.columns.iter_mut().map(|column| column.drain(..)) {
            let Some(mut column) = group.next_column()? else { break };
            match column.untyped() {
                ColumnWriter::DoubleColumnWriter(it) => {
                    it.write_batch(&numbers(cells), None, None)?
                }
                ColumnWriter::Int64ColumnWriter(it) => {
                    it.write_batch(&numbers(cells), None, None)?
                }
                ColumnWriter::ByteArrayColumnWriter(it) => {
                    let texts: Vec<ByteArray> =
                        cells.map(|cell| cell.into_bytes().into()).collect();
                    it.write_batch(&texts, None, None)?
                }
                _ => unreachable!("the schema has no other type"),
            };
            column.close()?;
        }
        group.close().map(drop)
    }

    /// Moves what has been encoded to the output.
    fn pass_on(&mut self) -> io::Result<()> {
        self.out.write_all(&std::mem::take(self.file.inner_mut()))
    }

    pub fn finish(mut self) -> io::Result<W> {
        if !self.columns[0].is_empty() {
            self.write_group()?;
        }
        self.file.finish()?;
        self.pass_on().map(|()| self.out)
    }
}
