//! Finding the sites of a crawl that are worth mining.

mod ranking;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use diglot_core::Lang;
use diglot_ingest::index;
use diglot_job::reader::{Outcome, Reader, thread_pool};
use diglot_job::{At, Event, Result, Step};
use walkdir::{DirEntry, WalkDir};

pub use self::ranking::Prospect;
pub(crate) use self::ranking::{Ranking, is_page};

/// Ranks the sites in crawls or their indexes by how much parallel text they promise.
pub fn discover(
    inputs: &[PathBuf],
    langs: [Lang; 2],
    threads: usize,
    notify: &(dyn Fn(Event) + Sync),
) -> Result<Vec<Prospect>> {
    let pool = thread_pool(threads)?;
    let reader = Reader::new(&pool, &langs, inputs, None);
    let mut ranking = Ranking::new(langs);
    notify(Event::Started { step: Step::Read, pages: None });
    for input in inputs {
        let (mut others, mut has_index) = (Vec::new(), false);
        for file in files(input) {
            match read_index(&file, &mut ranking, notify) {
                Ok(true) => has_index = true,
                Ok(false) => others.push(file),
                // One bad file of a folder costs only itself.
                Err(error) if file != *input => notify(Event::Warning(&error.to_string())),
                Err(error) => return Err(error),
            }
        }
        if !has_index && input == "-" {
            // Its first bytes are gone.
            let cause = "standard input must be an index; give an archive as a file";
            return Err(std::io::Error::other(cause)).at(input);
        }
        // Beside indexes, archives count. Loose files, such as `cluster.idx`, are no site's pages.
        for crawl in if has_index { &others } else { std::slice::from_ref(input) } {
            let take = |batch: Vec<Outcome>| {
                for outcome in batch {
                    match outcome {
                        Outcome::Page(page, _) if has_index && page.url.starts_with("file:") => {}
                        Outcome::Page(page, _) => ranking.add(page.url, page.lang),
                        Outcome::Warning(warning) => notify(Event::Warning(&warning)),
                        Outcome::Loss(_) | Outcome::Sitemap(..) => {}
                    }
                    notify(Event::Advanced(1));
                }
                ControlFlow::<()>::Continue(())
            };
            _ = reader.read(crawl, |batch| batch, take)?;
        }
    }
    Ok(ranking.finish())
}

/// The input itself, or the files in it by name, which is the order of an index's shards.
fn files(input: &Path) -> Vec<PathBuf> {
    if !input.is_dir() {
        return vec![input.to_owned()];
    }
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(input).sort_by_file_name().into_iter().filter_entry(is_shown);
    entries.flatten().map(DirEntry::into_path).filter(|path| path.is_file()).collect()
}

/// Adds the rows of a file to the ranking, and says whether it is an index.
fn read_index(file: &Path, ranking: &mut Ranking, notify: &dyn Fn(Event)) -> Result<bool> {
    let mut add_row = |row| {
        ranking.add_row(row);
        notify(Event::Advanced(1));
    };
    let bad_lines = index::read(file, &mut add_row).at(file)?;
    if let Some(count @ 1..) = bad_lines {
        let warning = format!("{}: skipped {count} lines that are no rows", file.display());
        notify(Event::Warning(&warning));
    }
    Ok(bad_lines.is_some())
}
