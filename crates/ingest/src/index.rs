//! The indexes of crawls: CDX and CDXJ lines, and Common Crawl's Parquet table.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use serde::Deserialize;

use crate::text::Text;

/// No row of an index is longer.
const MAX_LINE: u64 = 1 << 20;

/// A capture, as an index lists it.
#[derive(Debug, Default, Deserialize)]
pub struct Entry {
    /// Its address.
    pub url: String,
    /// Its HTTP status.
    pub status: Option<String>,
    /// Its ISO 639-3 languages with commas between, the main one first.
    pub languages: Option<String>,
}

/// Hands each row of an index to `sink`, and returns how many lines were no rows. `None` if the
/// file is no index.
pub fn read(path: &Path, sink: &mut dyn FnMut(Entry)) -> io::Result<Option<u64>> {
    let mut magic = Vec::new();
    if path != "-" {
        File::open(path)?.take(4).read_to_end(&mut magic)?;
    }
    if magic == b"PAR1" {
        return read_table(File::open(path)?, sink).map(|()| Some(0)).map_err(io::Error::other);
    }
    let (mut text, mut line) = (Text::open(path)?, String::new());
    let mut next = |line: &mut String| {
        line.clear();
        (&mut text).take(MAX_LINE).read_line(line).map(|length| length > 0)
    };
    match next(&mut line) {
        // An archive of pictures, say, does not even open with text.
        Err(cause) if cause.raw_os_error().is_none() => return Ok(None),
        first => first?,
    };
    let legend: Option<Vec<String>> =
        line.trim().strip_prefix("CDX ").map(|it| it.split(' ').map(str::to_owned).collect());
    if legend.is_none() {
        let Some(first) = parse(&line, None) else { return Ok(None) };
        sink(first);
    }
    let mut bad = 0;
    while next(&mut line)? {
        parse(line.trim_end(), legend.as_deref())
            .map_or_else(|| bad += u64::from(!line.trim().is_empty()), &mut *sink);
    }
    Ok(Some(bad))
}

/// A line of CDX with its `legend`, or else of CDXJ or of the index server's JSON.
fn parse(line: &str, legend: Option<&[String]>) -> Option<Entry> {
    if let Some(legend) = legend {
        let field = |letter| {
            line.split(' ').nth(legend.iter().position(|it| it == letter)?).map(str::to_owned)
        };
        return Some(Entry { url: field("a")?, status: field("s"), languages: None });
    }
    let (key, json) = line.split_at(line.find("{\"")?);
    let is_index = if key.is_empty() {
        json.contains("\"urlkey\"")
    } else {
        key.split_whitespace().count() == 2
    };
    serde_json::from_str(json).ok().filter(|_| is_index)
}

fn read_table(file: File, sink: &mut dyn FnMut(Entry)) -> parquet::errors::Result<()> {
    let reader = SerializedFileReader::new(file)?;
    let schema = reader.metadata().file_metadata().schema();
    let is_needed = |name: &str| matches!(name, "url" | "fetch_status" | "content_languages");
    let columns: Vec<_> =
        schema.get_fields().iter().filter(|column| is_needed(column.name())).cloned().collect();
    if !columns.iter().any(|column| column.name() == "url") {
        return Err(parquet::errors::ParquetError::General(
            "the table has no column `url`".to_owned(),
        ));
    }
    for record in reader
        .get_row_iter(Some(Type::group_type_builder(schema.name()).with_fields(columns).build()?))?
    {
        let mut row = Entry::default();
        for (name, field) in record?.into_columns() {
            match (&*name, field) {
                (_, Field::Null) => {}
                ("url", Field::Str(url)) => row.url = url,
                ("content_languages", Field::Str(codes)) => row.languages = Some(codes),
                ("fetch_status", status) => row.status = Some(status.to_string()),
                _ => {}
            }
        }
        sink(row);
    }
    Ok(())
}
