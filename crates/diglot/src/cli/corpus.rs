//! The one corpus that `align` and `score` write.

use std::fs;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use diglot_export::{PairWriter, promised_format};
use diglot_job::At;
use diglot_job::accounts::{Dropped, corpus_name};
use diglot_job::pairing::two_langs;
use diglot_publish::{Files, Part, Spool, outdated_parts, publish};

use super::output::Output;
use super::sources::Sources;
use super::{earlier, say};
use crate::{Error, Format, Lang, Reason, SentencePair, Settings, pair_id};

/// The format of a command that writes one, if the settings name just one.
pub fn only_format(settings: &Settings) -> Option<Format> {
    <[Format; 1]>::try_from(&settings.formats[..]).ok().map(|[format]| format)
}

/// The `chosen` format, or else that of the file's name, which may not promise one that diglot lacks.
pub fn format(path: &Path, chosen: Option<Format>) -> Result<Format, Error> {
    let format = Format::for_file(path, chosen);
    let name = path
        .to_string_lossy()
        .to_lowercase()
        .replace(".xlf", ".xliff")
        .replace(".context.jsonl", ".context");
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
fn files(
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

/// Refuses what the settings ask for and cannot be written to `path`, before any work is done.
pub fn check(path: &Path, format: Format, settings: &Settings) -> Result<(), Error> {
    Err(Error::Settings(match (path == "-", settings.split) {
        (true, _) if format == Format::DATASET => "--format dataset needs -o FOLDER".to_owned(),
        (true, Some(_)) => "--split writes several files, so it needs -o FILE".to_owned(),
        (_, Some(_)) if format.holds_pages() => {
            format!("--split deals sentence pairs, and --format {format} holds whole pages")
        }
        _ => return Ok(()),
    }))
}

/// Whether it is the languages that kept most pairs out, and not their meaning.
pub fn has_wrong_languages(written: u64, dropped: &Dropped) -> bool {
    dropped.count(Reason::WrongLanguage) > written + dropped.count(Reason::LowScore)
}

/// The name that `-o` gave, after which the parts are named. Standard output is `-`.
pub struct Place<'a> {
    pub path: &'a Path,
    pub sources: &'a Sources,
}

impl Files for Place<'_> {
    type File = Output;

    /// The training set of `a.tsv` is `a.train.tsv`.
    fn part(&mut self, langs: [Lang; 2], part: Part, format: Format) -> Result<Vec<Output>, Error> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let at = match &format.extensions(langs)[..] {
            [own] => name.to_ascii_lowercase().rfind(&format!(".{own}")).or(name.rfind('.')),
            _ => None,
        };
        let (stem, extension) = name.split_at(at.unwrap_or(name.len()));
        let path = self.path.with_file_name(format!("{stem}.{}{extension}", part.name()));
        files(Some(&path), format, langs, self.sources)
    }

    fn in_dataset(&mut self, name: &str) -> Result<Output, Error> {
        let path = self.path.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).at(self.path)?;
        Output::open(Some(&path), self.sources)
    }
}

/// A corpus that is being written, with any parts of it that the settings ask for.
pub struct Corpus<'a> {
    /// None for a data set, which has only parts.
    pub whole: Option<PairWriter<Output>>,
    spool: Option<Spool>,
    place: Place<'a>,
    settings: Settings,
    pub written: u64,
}

impl<'a> Corpus<'a> {
    pub fn create(
        place: Place<'a>,
        format: Format,
        extra_columns: &[String],
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let (langs, mut settings) = (two_langs(&settings.langs)?, settings.clone());
        (settings.formats, settings.output) = (vec![format], place.path.to_owned());
        let whole = match format {
            Format::DATASET => None,
            _ => {
                let files = files(Some(place.path), format, langs, place.sources)?;
                Some(PairWriter::new(format, langs, extra_columns, files)?)
            }
        };
        let folder =
            place.path.ancestors().find(|it| it.is_dir()).map_or(".".into(), PathBuf::from);
        let spool = Spool::new(&settings, langs, extra_columns, &folder);
        Ok(Self { whole, spool, place, settings, written: 0 })
    }

    pub fn write(&mut self, pair: &SentencePair, extra: &[String]) -> anyhow::Result<()> {
        let id = pair_id(pair);
        self.written += 1;
        self.whole.iter_mut().try_for_each(|whole| whole.write(id, pair, extra))?;
        Ok(self.spool.iter_mut().try_for_each(|spool| spool.add(id, pair, extra))?)
    }

    /// Puts the files in place, unless the input `is_empty` and they would replace an earlier result.
    pub fn finish(mut self, is_empty: bool) -> anyhow::Result<()> {
        let (mut files, sizes) =
            publish(Vec::from_iter(self.spool), &self.settings, &mut self.place)?;
        files.extend(self.whole.map(PairWriter::finish).transpose()?.into_iter().flatten());
        files.iter().try_for_each(|file| file.spare_if(is_empty))?;
        if self.settings.formats == [Format::DATASET] {
            let folder = self.place.path.join(corpus_name(two_langs(&self.settings.langs)?));
            outdated_parts(self.settings.split)
                .try_for_each(|it| earlier::remove(&folder.join(it)))?;
        }
        for file in files {
            file.finish_by(|it| earlier::replace(it, self.written > 0))?;
        }
        if let Some((asked, sizes)) = self.settings.split.zip(sizes.first()) {
            sizes.shortfall(asked).inspect(|warning| say(format_args!("warning: {warning}")));
            say(sizes);
        }
        Ok(())
    }
}
