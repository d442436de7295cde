//! The read step: each input, or each bundle of them, becomes a spill.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use diglot_crawl::Strays;
use diglot_job::input::{is_stream, stamp};
use diglot_job::reader::{Outcome, Reader, boilerplate_model};
use diglot_job::{Event, Result, Settings, hash};
use diglot_store::{Chunk, StepFile, Writer};
use xxhash_rust::xxh3::xxh3_64;

use super::spill::{Index, Part, STEP, sort_by_site};
use super::{Run, fetch};

/// So many inputs have a spill each. As many again come in twos, then in fours, and so on.
const SINGLE_INPUTS: usize = 1024;

/// The inputs of each spill. A bundle ends where a name's hash says so, so that a new input changes
/// only its own bundle.
fn bundles(inputs: &[PathBuf]) -> Vec<&[PathBuf]> {
    let mut position = 0;
    let ends_bundle = |input: &PathBuf| {
        position += 1;
        let size = usize::div_ceil(position, SINGLE_INPUTS).next_power_of_two() as u64;
        xxh3_64(input.as_os_str().as_encoded_bytes()).is_multiple_of(size)
    };
    inputs.split_inclusive(ends_bundle).collect()
}

/// What reads the inputs of a run, and names their spills.
struct Spiller<'a> {
    run: &'a Run<'a>,
    reader: Reader<'a>,
    /// A hash of what every spill depends on besides its inputs.
    choices: u128,
    strays: Strays,
}

impl<'a> Spiller<'a> {
    fn new(run: &'a Run) -> Result<Self> {
        let Settings { langs, crawl, boilerplate_model: chosen, inline_tags, .. } = run.settings;
        let model = boilerplate_model(chosen.as_deref())?;
        let checksum = chosen.as_ref().map(|_| model.checksum());
        let mut reader = Reader::new(&run.threads, langs, &run.files, Some(model))
            .with_ocr(run.ocr.clone(), run.notify);
        (reader.skip, reader.inline_tags) = (run.skip.clone(), *inline_tags);
        reader.masks = run.settings.masks();
        let ocr = run.ocr.as_ref().map(|ocr| ocr.stamp);
        let choices = hash(&(
            langs,
            checksum,
            ocr,
            inline_tags,
            &crawl.skip,
            reader.masks,
            format!("{:?}", reader.naming),
        ));
        Ok(Self { run, choices, reader, strays: fetch::strays(run)? })
    }

    fn file(&self, bundle: &[PathBuf]) -> Result<StepFile> {
        let stamps = bundle.iter().map(|input| stamp(input)).collect::<Result<Vec<_>>>()?;
        let strays = bundle.contains(&self.run.archive()).then_some(&self.strays);
        Ok(self.run.work.file(STEP, &(self.choices, stamps, strays)))
    }

    fn write(&self, bundle: &[PathBuf], file: &StepFile) -> Result<Index> {
        file.write(|writer| {
            let mut index = Index::default();
            bundle.iter().try_for_each(|input| self.spill(input, writer, &mut index))?;
            // A folder that was away for a while may be just as it was by the next run.
            if !bundle.iter().any(|input| is_stream(input)) {
                index.tally.is_provisional |= self.file(bundle)?.key != file.key;
            }
            Ok(index)
        })
    }

    fn spill(&self, input: &Path, writer: &mut Writer, index: &mut Index) -> Result<()> {
        let is_archive = input == self.run.archive();
        let prepare = |mut batch: Vec<Outcome>| {
            batch.retain(|outcome| match outcome {
                _ if !is_archive => true,
                Outcome::Page(page, _) => !self.strays.contains(&page.url),
                Outcome::Loss(loss) | Outcome::Sitemap(loss, _) => {
                    !self.strays.contains(&loss.place)
                }
                Outcome::Warning(_) => true,
            });
            sort_by_site(batch)
        };
        let before = (index.tally.texts, index.tally.warnings.len());
        let mut store = |(parts, batch): (Vec<(String, Part<Chunk>)>, Index)| {
            for (domain, Part { pages, weight, documents, losses, listings }) in parts {
                let mut put =
                    |chunk: Option<Chunk>| chunk.map(|chunk| writer.put(&chunk)).transpose();
                let (documents, losses, listings) = (put(documents)?, put(losses)?, put(listings)?);
                index.parts.push((domain, Part { pages, weight, documents, losses, listings }));
            }
            (self.run.notify)(Event::Advanced(batch.tally.languages.values().sum()));
            index.alternates.extend(batch.alternates);
            index.tally.add_batch(batch.tally);
            self.run.settings.hooks.check().and(index.tally.check(self.run.settings))
        };
        let consume = |batch| store(batch).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        self.reader.read(input, prepare, consume)?.break_value().map_or(Ok(()), Err)?;
        if !is_archive && before == (index.tally.texts, index.tally.warnings.len()) {
            index.tally.warn(format!("{} has no page with any text", input.display()));
        }
        Ok(())
    }
}

/// The spills that the inputs have, or will have once they are read.
pub(super) fn files(run: &Run) -> Result<Vec<StepFile>> {
    let spiller = Spiller::new(run)?;
    bundles(&run.files).into_iter().map(|bundle| spiller.file(bundle)).collect()
}

/// Reads the bundles at the wanted positions that no earlier run has read in full, and returns their spills.
pub(super) fn some(run: &Run, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<StepFile>> {
    let spiller = Spiller::new(run)?;
    let read = |bundle: &[PathBuf]| {
        let file = spiller.file(bundle)?;
        if file.exists() && !file.index::<Index>()?.tally.is_provisional {
            (run.notify)(Event::Reused);
        } else {
            spiller.write(bundle, &file)?;
        }
        Ok(file)
    };
    let bundles = bundles(&run.files).into_iter().enumerate();
    bundles.filter(|&(position, _)| is_wanted(position)).map(|(_, bundle)| read(bundle)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn many_inputs_make_few_spills_and_a_new_one_changes_few() {
        let mut inputs: Vec<PathBuf> =
            (0..100_000).map(|n| format!("{n:06}.warc.gz").into()).collect();
        let before: BTreeSet<Vec<PathBuf>> =
            bundles(&inputs).into_iter().map(<[_]>::to_vec).collect();
        assert!(before.len() < 5000 && before.iter().map(Vec::len).sum::<usize>() == inputs.len());
        inputs.insert(500, "new.warc.gz".into());
        assert!(
            bundles(&inputs).into_iter().filter(|bundle| !before.contains(*bundle)).count() < 12
        );
    }
}
