//! The training, dev and test sets and the data set, in a run's folder.

use diglot_core::{Draft, Lang};
use diglot_export::Format;
use diglot_job::Result;
use diglot_job::accounts::corpus_name;
use diglot_publish::{Files, Part, publish};
use diglot_store::{DATASET, OutputFolder};

use super::corpus::CorpusFiles;
use super::drafts;
use crate::steps::Run;
use crate::summary::Summary;

struct Folder<'a, 'b>(&'a mut OutputFolder<'b>);

impl Files for Folder<'_, '_> {
    type File = Draft;

    fn part(&mut self, langs: [Lang; 2], part: Part, format: Format) -> Result<Vec<Draft>> {
        drafts(self.0, &format!("{}.{}", corpus_name(langs), part.name()), format, langs)
    }

    fn in_dataset(&mut self, name: &str) -> Result<Draft> {
        self.0.draft(&format!("{DATASET}{name}"))
    }
}

/// Writes those that the settings ask for, and enters their sizes in the accounts.
pub(super) fn write(
    run: &Run,
    corpora: &mut [CorpusFiles],
    output: &mut OutputFolder,
    summary: &mut Summary,
) -> Result<Vec<Draft>> {
    let spools = corpora.iter_mut().filter_map(|corpus| corpus.spool.take()).collect();
    let (drafts, sizes) = publish(spools, run.settings, &mut Folder(output))?;
    let Some(asked) = run.settings.split else { return Ok(drafts) };
    for (CorpusFiles { accounts, .. }, sizes) in corpora.iter_mut().zip(sizes) {
        accounts.split = Some(sizes);
        if let Some(warning) = sizes.shortfall(asked) {
            run.warn(summary, format!("{}: {warning}", accounts.name));
        }
    }
    Ok(drafts)
}
