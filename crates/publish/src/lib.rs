//! The files that can be written only once a whole corpus is known: its training, dev and test sets,
//! and the data set with its card.

mod card;
mod holdout;
mod spool;

use std::io::Write;

use diglot_core::Lang;
use diglot_export::{Format, PairWriter};
use diglot_job::accounts::corpus_name;
use diglot_job::{At, Result, Settings};

use crate::card::Described;
pub use crate::card::outdated_parts;
use crate::holdout::Held;
pub use crate::holdout::{Part, Sizes};
pub use crate::spool::Spool;

/// Where a command puts these files.
pub trait Files {
    /// A file that is being written.
    type File: Write + Send;

    /// Starts one part of a corpus: a file for each of the format's extensions.
    fn part(&mut self, langs: [Lang; 2], part: Part, format: Format) -> Result<Vec<Self::File>>;

    /// Starts a file in the folder of the data set.
    fn in_dataset(&mut self, name: &str) -> Result<Self::File>;
}

/// Writes the parts of some corpora in the formats of the settings, and returns the files and the
/// sizes. What is held out of one corpus is held out of all, since a model may train on them together.
pub fn publish<F: Files>(
    spools: Vec<Spool>,
    settings: &Settings,
    files: &mut F,
) -> Result<(Vec<F::File>, Vec<Sizes>)> {
    let mut held = Held::default();
    let chosen = spools.into_iter().map(|spool| spool.choose(&mut held));
    let chosen = chosen.collect::<Result<Vec<_>>>()?;
    let (mut done, mut corpora) = (Vec::new(), Vec::new());
    for mut corpus in chosen {
        let (langs, mut writers) = (corpus.langs, Vec::new());
        for part in Part::ALL.into_iter().filter(|part| part.is_asked_for(settings.split)) {
            for &format in &settings.formats {
                let started = if format == Format::DATASET {
                    vec![files.in_dataset(&card::file(&corpus_name(langs), part))?]
                } else if settings.split.is_some() && !format.holds_pages() {
                    files.part(langs, part, format)?
                } else {
                    continue;
                };
                let writer = PairWriter::new(format, langs, &corpus.extra_columns, started);
                writers.push((part, writer.at(&settings.output)?));
            }
        }
        let mut described = Described::new(langs);
        while let Some((part, (id, pair, extra))) = corpus.next(&held)? {
            described.add(part, &pair);
            for (_, writer) in writers.iter_mut().filter(|it| Some(it.0) == part) {
                writer.write(id, &pair, &extra).at(&settings.output)?;
            }
        }
        for (_, writer) in writers {
            done.extend(writer.finish().at(&settings.output)?);
        }
        corpora.push(described);
    }
    if settings.formats.contains(&Format::DATASET) {
        let mut file = files.in_dataset(card::NAME)?;
        card::write(&mut file, &corpora, settings).at(&settings.output)?;
        done.push(file);
    }
    Ok((done, corpora.iter().map(|corpus| corpus.sizes).collect()))
}
