//! A run of one document and its translation, which are aligned as `diglot align` would.

use std::io;

use diglot_align::{Mined, Segments};
use diglot_core::{Document, Lang, Loss, Reason};
use diglot_job::{At, Error, Result, pairing};

use super::Run;
use super::plan::Plan;
use super::site::Site;

pub(super) fn read(run: &Run, plan: &Plan, site: &Site) -> Result<[Document; 2]> {
    Ok([document(run, plan, site, 0)?, document(run, plan, site, 1)?])
}

pub(super) fn align(run: &Run, documents: &[Document; 2], langs: [Lang; 2]) -> Result<Mined> {
    let (options, knowledge) = (pairing::options(run.settings, langs)?, run.outside.knowledge());
    let aligned =
        diglot_align::align(&[documents.each_ref()], Segments::Blocks, &options, knowledge);
    let mut harvest = aligned.map_err(Error::Outside)?.remove(0).harvest;
    harvest.pages[0].apart =
        Vec::from(documents.each_ref().map(|it| Loss::new(Reason::WeakTwin, &it.url, "")));
    Ok(Mined { harvest, ..Mined::default() })
}

/// One of the inputs. If it holds several pages, they follow each other.
fn document(run: &Run, plan: &Plan, site: &Site, side: usize) -> Result<Document> {
    let mut own = site.clone();
    own.parts.retain(|(spill, _)| *spill == plan.spills()[side]);
    let whole = own.documents(&run.work, |_| true)?.into_iter().reduce(|mut whole, page| {
        whole.blocks.extend(page.blocks);
        whole.markup.extend(page.markup);
        whole
    });
    if let Some(whole) = whole.filter(|it| !it.blocks.is_empty()) {
        return Ok(whole);
    }
    let loss = own.dropped_records(&run.work)?.into_iter().next();
    let cause = loss.map(|loss| format!("{} ({})", loss.reason.meaning(), loss.detail));
    Err(io::Error::other(cause.unwrap_or("the file has no text".to_owned()))).at(&run.files[side])
}
