//! The one corpus that `align` and `score` write.

use std::io::IsTerminal;
use std::path::Path;

use diglot_export::{PairWriter, promised_format};

use super::earlier;
use super::output::Output;
use super::sources::Sources;
use crate::{Error, Format, Lang, Settings};

/// The format of a command that writes one, if the settings name just one.
pub fn only_format(settings: &Settings) -> Option<Format> {
    <[Format; 1]>::try_from(&settings.formats[..]).ok().map(|[format]| format)
}

/// The `chosen` format, or else that of the file's name, which may not promise one that diglot lacks.
pub fn format(path: &Path, chosen: Option<Format>) -> Result<Format, Error> {
    let format = Format::for_file(path, chosen);
    let name = path.to_string_lossy().to_lowercase().replace(".xlf", ".xliff");
    let is_kept = || name.ends_with(&format!(".{format}"));
    if chosen.is_none() && promised_format(path).is_some() && !is_kept() {
        return Err(Error::Settings(format!(
            "{}: diglot does not write that format; end the name in .tmx, .xlf, .tsv, .jsonl, .parquet \
             or, for a spreadsheet, .xlsx, or give --format",
            path.display()
        )));
    }
    Ok(format)
}

/// Starts the files of a corpus at `path`, or on standard output. The names of Moses files begin with `path`.
pub fn files(
    path: Option<&Path>,
    format: Format,
    langs: [Lang; 2],
    sources: &Sources,
) -> Result<Vec<Output>, Error> {
    let needs_file = || Error::Settings(format!("--format {format} needs -o FILE"));
    match (&format.extensions(langs)[..], path.filter(|&path| path != "-")) {
        ([_], None) if !format.is_printable() && std::io::stdout().is_terminal() => {
            Err(needs_file())
        }
        ([_], path) => Ok(vec![Output::open(path, sources)?]),
        (_, None) => Err(needs_file()),
        (extensions, Some(path)) => {
            let paths = extensions.iter().map(|it| path.with_added_extension(it));
            paths.map(|path| Output::open(Some(&path), sources)).collect()
        }
    }
}

/// Puts the files in place, unless the input `is_empty` and they would replace an earlier result.
pub fn finish(writer: PairWriter<Output>, written: u64, is_empty: bool) -> anyhow::Result<()> {
    let files = writer.finish()?;
    files.iter().try_for_each(|file| file.spare_if(is_empty))?;
    files.into_iter().try_for_each(|file| file.finish_by(|it| earlier::replace(it, written > 0)))
}
