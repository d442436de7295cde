//! Finding the sites of a crawl that are worth mining.

mod ranking;

use std::ops::ControlFlow;
use std::path::PathBuf;

use diglot_core::Lang;
use diglot_ingest::index;
use diglot_job::reader::{Outcome, Reader, thread_pool};
use diglot_job::{At, Event, Result, Step};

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
        let mut add_row = |row| {
            ranking.add_row(row);
            notify(Event::Advanced(1));
        };
        let bad_lines =
            if input.is_dir() { None } else { index::read(input, &mut add_row).at(input)? };
        match bad_lines {
            Some(0) => continue,
            Some(count) => notify(Event::Warning(&format!(
                "{}: skipped {count} lines that are no rows",
                input.display()
            ))),
            // Its first bytes are gone.
            None if input == "-" => {
                return Err(std::io::Error::other(
                    "standard input must be an index; give an archive as a file",
                ))
                .at(input);
            }
            None => {
                _ = reader.read(
                    input,
                    |batch| batch,
                    |batch| {
                        for outcome in batch {
                            match outcome {
                                Outcome::Page(page, _) => ranking.add(page.url, page.lang),
                                Outcome::Warning(warning) => notify(Event::Warning(&warning)),
                                Outcome::Loss(_) | Outcome::Sitemap(..) => {}
                            }
                            notify(Event::Advanced(1));
                        }
                        ControlFlow::<()>::Continue(())
                    },
                )?
            }
        }
    }
    Ok(ranking.finish())
}
