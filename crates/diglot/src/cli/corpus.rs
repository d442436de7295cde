//! The one corpus that `align` and `score` write.

use std::io::IsTerminal;
use std::path::Path;

use diglot_export::PairWriter;

use super::output::Output;
use crate::{Error, Format, Lang, Settings};

/// The format of a command that writes one, if the settings name just one.
pub fn only_format(settings: &Settings) -> Option<Format> {
    <[Format; 1]>::try_from(&settings.formats[..]).ok().map(|[format]| format)
}

/// Starts a corpus in the file at `path`, or on standard output. The names of Moses files begin with `path`.
pub fn open(
    path: Option<&Path>,
    format: Format,
    langs: [Lang; 2],
    extra_columns: &[String],
) -> anyhow::Result<PairWriter<Output>> {
    let needs_file = || Error::Settings(format!("--format {format} needs -o FILE"));
    let files = match (&format.extensions(langs)[..], path.filter(|&path| path != "-")) {
        ([_], None) if !format.is_printable() && std::io::stdout().is_terminal() => {
            Err(needs_file())?
        }
        ([_], path) => vec![Output::open(path)?],
        (_, None) => Err(needs_file())?,
        (extensions, Some(path)) => {
            let files =
                extensions.iter().map(|it| Output::open(Some(&path.with_added_extension(it))));
            files.collect::<Result<_, _>>()?
        }
    };
    Ok(PairWriter::new(format, langs, extra_columns, files)?)
}

pub fn finish(writer: PairWriter<Output>) -> anyhow::Result<()> {
    writer.finish()?.into_iter().try_for_each(Output::finish)
}
